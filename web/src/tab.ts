/** What both tabs have: an editor, panels of answers, and the buttons around them. */

import { announce, download, part } from "./dom";
import type { Engine } from "./engine";
import type { Answer, Question } from "./protocol";
import { Workspace } from "./workspace";

export abstract class Tab {
  protected readonly workspace: Workspace;
  protected readonly results: HTMLElement;
  private readonly shown = new Map<HTMLElement, Answer>();
  private revision = 0;

  constructor(
    protected readonly root: HTMLElement,
    protected readonly slow: Engine,
  ) {
    this.workspace = new Workspace(part(root, ".editor"));
    this.results = part(root, ".results");
    this.workspace.onEdit = () => this.restart();
    root.addEventListener("click", (event) => {
      const pressed = (event.target as Element).closest("button");
      if (pressed) void this.press(pressed);
    });
  }

  /** Asks for every answer anew, for as long as the files stay as they are. */
  protected abstract refresh(isCurrent: () => boolean): Promise<void>;

  /** Returns the question whose answer is this tab's report. */
  protected abstract reportQuestion(): Question;

  protected restart(): void {
    this.revision++;
    this.shown.clear(); // so that no fix of an older text can be applied
    for (const panel of this.root.querySelectorAll("[aria-busy]")) panel.ariaBusy = "true";
    part(this.root, ".undo").hidden = !this.workspace.canUndo;
    void this.refresh(this.whileUnchanged());
  }

  protected whileUnchanged(): () => boolean {
    const { revision } = this;
    return () => revision === this.revision;
  }

  /** Shows an answer's HTML, in which akash-sim has escaped all text. */
  protected show(panel: HTMLElement, answer: Answer): void {
    panel.innerHTML = answer.html;
    panel.ariaBusy = "false";
    this.keep(panel, answer);
  }

  protected keep(panel: HTMLElement, answer: Answer): void {
    this.shown.set(panel, answer);
  }

  protected async press(pressed: HTMLButtonElement): Promise<void> {
    const { fix, file, line, action } = pressed.dataset;
    const panel = pressed.closest<HTMLElement>("[aria-busy]");
    const edited = fix && panel && this.shown.get(panel)?.fixes[Number(fix)];
    if (edited || file) pressed.closest("dialog")?.close();

    if (edited) {
      this.workspace.rewrite(edited);
      part(this.root, ".undo").focus({ preventScroll: true });
      announce(`Applied to ${Object.keys(edited).join(" and ")}. Undo is above the editor.`);
    } else if (file) {
      this.workspace.show(file, Number(line));
    } else if (action === "undo") {
      this.workspace.undo();
      part(this.root, "[data-action=download]").focus({ preventScroll: true });
    } else if (action === "download") {
      const { current } = this.workspace;
      download(current, this.workspace.textOf(current) ?? "");
    } else if (action === "markdown") {
      await this.copyMarkdown();
    } else if (action === "json") {
      const answer = await this.slow.ask({ ...this.reportQuestion(), json: true }, () => true);
      download("report.json", `${JSON.stringify(answer?.report, null, 2)}\n`);
    }
  }

  private async copyMarkdown(): Promise<void> {
    const markdown = this.shown.get(this.results)?.markdown;
    if (!markdown) return announce("The report is not ready yet.");
    await navigator.clipboard.writeText(markdown).then(
      () => announce("Copied as Markdown, without your secrets."),
      () => download("report.md", markdown),
    );
  }
}
