/** The tab "Will it get bids?" */

import lowCeiling from "../../examples/h100.yaml";
import modelServer from "../../examples/model-server.yaml";
import database from "../../sdl_examples/database.yaml";
import slips from "../../sdl_examples/slips.yaml";
import web from "../../sdl_examples/web.yaml";
import { announce, onDrop, part, pause } from "./dom";
import type { Engine } from "./engine";
import type { Answer, Question, Texts } from "./protocol";
import { Tab } from "./tab";

const NAME = "deploy.yaml";
const LARGEST = 2 ** 20;
const EXAMPLES: Texts = { modelServer, web, database, lowCeiling, slips };

// Milliseconds without typing before each step. The market's answers hold up the next findings.
const BEFORE_FINDINGS = 40;
const BEFORE_VERDICTS = 120;

export class TenantTab extends Tab {
  private readonly client = part<HTMLSelectElement>(this.root, ".client");

  constructor(
    root: HTMLElement,
    private readonly quick: Engine,
    slow: Engine,
  ) {
    super(root, slow);
    this.client.onchange = () => this.restart();
    const examples = part<HTMLSelectElement>(root, ".examples");
    examples.onchange = () => {
      this.replaceWith(EXAMPLES[examples.value]);
      examples.value = "";
    };
    onDrop(root, async ([file]) => {
      if (file && file.size > LARGEST) announce(`${file.name} is over the limit of 1 MiB.`);
      else if (file) this.replaceWith(await this.textOf(file));
    });
    this.workspace.add([[NAME, modelServer]]);
  }

  protected async refresh(isCurrent: () => boolean): Promise<void> {
    await pause(BEFORE_FINDINGS);
    const findings = await this.quick.ask(this.question("findings"), isCurrent);
    if (!findings) return;
    this.show(part(this.root, ".findings"), findings);
    this.workspace.underline(findings.marks);

    await pause(BEFORE_VERDICTS);
    const verdicts = await this.quick.ask(this.question("verdicts"), isCurrent);
    if (!verdicts) return;
    this.show(this.results, verdicts);
    this.workspace.underline(merged(findings, verdicts));

    const advice = await this.slow.ask(this.reportQuestion(), isCurrent);
    if (advice) this.addAdvice(advice);
  }

  protected reportQuestion(): Question {
    return this.question("advice");
  }

  protected override async press(pressed: HTMLButtonElement): Promise<void> {
    const { choice } = pressed.dataset;
    if (!choice) return super.press(pressed);
    if (this.results.ariaBusy === "true") return;
    const question = { ...this.question("provider"), choice };
    const answer = await this.quick.ask(question, this.whileUnchanged());
    if (!answer) return;
    part(this.root, "#provider-name").textContent = pressed.textContent;
    this.show(part(this.root, ".provider"), answer);
    part<HTMLDialogElement>(this.root, "dialog").showModal();
  }

  private question(kind: Question["kind"]): Question {
    return { kind, files: this.workspace.given, client: this.client.value };
  }

  /** Puts in another SDL as a fix would, so that what was typed is not lost. */
  private replaceWith(text: string | undefined): void {
    if (text === undefined) return;
    this.workspace.rewrite({ [NAME]: text });
    this.workspace.show(NAME, 1, false);
  }

  private async textOf(blob: File): Promise<string | undefined> {
    const bytes = await blob.arrayBuffer().catch(() => Uint8Array.of(0xff)); // a folder, say
    const files = [{ name: NAME, blob: new Blob([bytes]) }];
    const text = (await this.quick.ask({ kind: "check", files }, () => true))?.opened[NAME];
    if (text === undefined) announce(`${blob.name} is not a text file.`);
    return text;
  }

  /** Fills in only the advice, so that focus and open folds stay as they are. */
  private addAdvice(advice: Answer): void {
    const parsed = document.createElement("template");
    parsed.innerHTML = advice.html;
    const fresh = [...parsed.content.querySelectorAll(".advice")];
    for (const waiting of this.results.querySelectorAll(".advice")) {
      waiting.replaceWith(fresh.shift() ?? "");
    }
    this.keep(this.results, advice);
  }
}

function merged(...answers: Answer[]): Answer["marks"] {
  const marks = answers.flatMap((answer) => answer.marks);
  return [...new Map(marks.map((mark) => [`${mark.line} ${mark.from}`, mark])).values()];
}
