/** The tab "Check my provider". */

import noRamToken from "../../provider_examples/ram-token-missing.yaml";
import smallCluster from "../../provider_examples/small-cluster.yaml";
import a100 from "../../sdl_examples/a100-40gi.yaml";
import { announce, button, onDrop, part, pause } from "./dom";
import type { Engine } from "./engine";
import type { Question } from "./protocol";
import { Tab } from "./tab";

const LARGEST = 100 * 2 ** 20;
const BEFORE_CHECKING = 150; // milliseconds without typing

export class OperatorTab extends Tab {
  constructor(root: HTMLElement, slow: Engine) {
    super(root, slow);
    this.workspace.onList = () => this.listFiles();
    const picker = part<HTMLInputElement>(root, "[type=file]");
    picker.onchange = () => {
      void this.take([...(picker.files ?? [])]);
      picker.value = "";
    };
    part(root, ".pick").onclick = () => picker.click();
    part(root, ".paste").onclick = () => this.startAPaste();
    onDrop(root, (files) => this.take(files));
  }

  /** Shows an example if there is nothing yet. Until then this tab costs nothing. */
  open(): void {
    if (!this.workspace.names.length) this.workspace.add([["example.yaml", smallCluster]]);
  }

  showTheFoundingCase(): void {
    if (this.workspace.hasOwnFiles && !confirm("Close your files, and show the example?")) return;
    const files = Object.entries({ "example.yaml": noRamToken, "example-sdl.yaml": a100 });
    this.workspace.add(files, false);
  }

  protected async refresh(isCurrent: () => boolean): Promise<void> {
    await pause(BEFORE_CHECKING);
    const answer = await this.slow.ask(this.reportQuestion(), isCurrent);
    if (!answer) return;
    this.workspace.open(answer.opened);
    this.workspace.underline(answer.marks);
    this.show(this.results, answer);
  }

  protected reportQuestion(): Question {
    return { kind: "check", files: this.workspace.given };
  }

  private async take(files: File[]): Promise<void> {
    const tooLarge = files.find((file) => file.size > LARGEST);
    if (tooLarge) {
      announce(`${tooLarge.name} is over this page's limit of 100 MiB. The command line reads it.`);
    } else if (files.length) {
      // Copied now, as a browser refuses to read a file again once it has changed on disk.
      const copy = async (file: File): Promise<[string, Blob]> => [
        file.name,
        new Blob([await file.arrayBuffer()]),
      ];
      await Promise.all(files.map(copy)).then(
        (copies) => this.workspace.add(copies),
        () => announce("That cannot be read. Drop files, and not a folder."),
      );
    }
  }

  private startAPaste(): void {
    const taken = this.workspace.hasOwnFiles ? this.workspace.names : [];
    let number = 1;
    while (taken.includes(`pasted-${number}.txt`)) number++;
    this.workspace.add([[`pasted-${number}.txt`, ""]]);
    this.workspace.show(this.workspace.current, 1);
  }

  private listFiles(): void {
    const { workspace } = this;
    const list = part(this.root, ".files");
    const hadFocus = list.contains(document.activeElement);
    const items = workspace.names.map((name) => {
      const show = button(name, () => workspace.show(name));
      const close = button("×", () => this.close(name));
      show.ariaPressed = String(name === workspace.current);
      close.ariaLabel = `Close ${name}`;
      const item = document.createElement("li");
      item.append(show, close);
      return item;
    });
    list.replaceChildren(...items);
    if (hadFocus) part(list, "[aria-pressed=true]").focus();

    const isText = workspace.textOf(workspace.current) !== undefined;
    part(this.root, ".editor").hidden = !isText;
    part(this.root, "[data-action=download]").hidden = !isText;
    part(this.root, ".unshown").hidden = isText;
  }

  private close(name: string): void {
    if (this.workspace.names.length > 1) this.workspace.remove(name);
    else this.workspace.add([["pasted-1.txt", ""]], false);
  }
}
