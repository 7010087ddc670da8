/** The files of one tab, one of which is in the editor. They live in memory, and nowhere else. */

import { EditorState } from "@codemirror/state";
import { changeTo, Editor } from "./editor";
import type { Given, Mark, Texts } from "./protocol";

export class Workspace {
  /** The file in the editor. */
  current = "";
  /** Called when a text has changed, and when only the list or the current file has. */
  onEdit = () => {};
  onList = () => {};

  private readonly editor: Editor;
  private files = new Map<string, EditorState | Blob>();
  private beforeFixes: Texts[] = [];
  private marks: Mark[] = [];
  private isApplying = false;

  constructor(host: HTMLElement) {
    this.editor = new Editor(host, () => {
      this.files.set(this.current, this.editor.view.state);
      if (this.isApplying) return;
      this.beforeFixes = []; // undoing a fix now would take the typing with it
      this.changed();
    });
  }

  get names(): string[] {
    return [...this.files.keys()];
  }

  get canUndo(): boolean {
    return this.beforeFixes.length > 0;
  }

  get given(): Given[] {
    return [...this.files].map(([name, held]) =>
      held instanceof EditorState ? { name, text: held.sliceDoc() } : { name, blob: held },
    );
  }

  textOf(name: string): string | undefined {
    const held = this.files.get(name);
    return held instanceof EditorState ? held.sliceDoc() : undefined;
  }

  /** Adds files, each in place of one with its name, and shows the first. */
  add(added: [string, string | Blob][], keepOthers = true): void {
    if (!keepOthers) this.files.clear();
    for (const [name, content] of added) {
      this.files.set(name, content instanceof Blob ? content : this.editor.stateFor(name, content));
    }
    this.beforeFixes = [];
    this.show(added[0]?.[0] ?? this.current);
    this.changed();
  }

  remove(name: string): void {
    this.files.delete(name);
    this.current = this.names[0] ?? "";
    this.add([]);
  }

  /** Takes the text of dropped files. Nothing has changed by that. */
  open(texts: Texts): void {
    for (const [name, text] of Object.entries(texts)) {
      this.files.set(name, this.editor.stateFor(name, text));
      if (name === this.current) this.show(name);
    }
  }

  show(name: string, line?: number, takesFocus = true): void {
    if (!this.files.has(name)) return;
    const held = this.files.get(name);
    this.current = name;
    if (held instanceof EditorState) {
      this.editor.view.setState(held);
      this.underline(this.marks);
    }
    this.onList();
    if (line && held instanceof EditorState) this.editor.goTo(line, takesFocus);
  }

  underline(marks: Mark[]): void {
    this.marks = marks;
    this.editor.underline(marks.filter((mark) => mark.file === this.current));
  }

  applyFix(edited: Texts): void {
    const before = Object.keys(edited).map((name) => [name, this.textOf(name)]);
    this.beforeFixes.push(Object.fromEntries(before));
    this.rewrite(edited);
  }

  undoFix(): void {
    this.rewrite(this.beforeFixes.pop() ?? {});
  }

  private rewrite(texts: Texts): void {
    this.isApplying = true;
    for (const [name, text] of Object.entries(texts)) {
      if (this.textOf(name) === undefined) this.files.set(name, this.editor.stateFor(name, text));
      this.show(name);
      this.editor.view.dispatch(changeTo(this.editor.view.state, text));
    }
    this.isApplying = false;
    this.changed();
  }

  private changed(): void {
    this.marks = [];
    this.onList();
    this.onEdit();
  }
}
