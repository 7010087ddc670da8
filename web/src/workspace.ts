/** The files of one tab, one of which is in the editor. They live in memory, and nowhere else. */

import { EditorState } from "@codemirror/state";
import { changeTo, Editor } from "./editor";
import type { Given, Mark, Texts } from "./protocol";

/** A file's text, or its bytes. It is the user's own unless it is an example, untouched by hand. */
interface Held {
  content: EditorState | Blob;
  isOwn: boolean;
}

export class Workspace {
  /** The file in the editor. */
  current = "";
  /** Called when a text has changed, and when only the list or the current file has. */
  onEdit = () => {};
  onList = () => {};

  private readonly editor: Editor;
  private files = new Map<string, Held>();
  /** The files before each step since the last typing. */
  private earlier: Map<string, Held>[] = [];
  private marks: Mark[] = [];
  private isApplying = false;

  constructor(host: HTMLElement) {
    this.editor = new Editor(host, () => {
      const isOwn = !this.isApplying || Boolean(this.files.get(this.current)?.isOwn);
      this.files.set(this.current, { content: this.editor.view.state, isOwn });
      if (this.isApplying) return;
      this.earlier = []; // undoing a step now would take the typing with it
      this.changed();
    });
    addEventListener("beforeunload", (event) => this.hasOwnFiles && event.preventDefault());
  }

  get names(): string[] {
    return [...this.files.keys()];
  }

  get canUndo(): boolean {
    return this.earlier.length > 0;
  }

  get hasOwnFiles(): boolean {
    return [...this.files.values()].some((held) => held.isOwn);
  }

  get given(): Given[] {
    return [...this.files].map(([name, { content }]) =>
      content instanceof Blob ? { name, blob: content } : { name, text: content.sliceDoc() },
    );
  }

  textOf(name: string): string | undefined {
    return this.stateOf(name)?.sliceDoc();
  }

  /** Adds files and shows the first. An example goes, and so does a file of the same name. */
  add(added: [string, string | Blob][], keepsOwn = true): void {
    this.remember();
    this.files = new Map([...this.files].filter(([, held]) => keepsOwn && held.isOwn));
    for (const [name, given] of added) {
      const isOwn = given instanceof Blob;
      this.files.set(name, { content: isOwn ? given : this.editor.stateFor(name, given), isOwn });
    }
    this.changed(added[0]?.[0]);
  }

  remove(name: string): void {
    this.remember();
    this.files.delete(name);
    this.changed();
  }

  /** Takes the text of dropped files. Nothing has changed by that. */
  open(texts: Texts): void {
    for (const [name, text] of Object.entries(texts)) {
      this.files.set(name, { content: this.editor.stateFor(name, text), isOwn: true });
      if (name === this.current) this.show(name);
    }
  }

  show(name: string, line?: number, takesFocus = true): void {
    if (!this.files.has(name)) return;
    const state = this.stateOf(name);
    this.current = name;
    if (state) {
      this.editor.view.setState(state);
      this.underline(this.marks);
    }
    this.onList();
    if (line && state) this.editor.goTo(line, takesFocus);
  }

  underline(marks: Mark[]): void {
    this.marks = marks;
    this.editor.underline(marks.filter((mark) => mark.file === this.current));
  }

  /** Gives files new texts, as one step that the editor's own undo knows too. */
  rewrite(texts: Texts): void {
    this.remember();
    this.isApplying = true;
    for (const [name, text] of Object.entries(texts)) {
      this.show(name);
      this.editor.view.dispatch(changeTo(this.editor.view.state, text));
    }
    this.isApplying = false;
    this.changed();
  }

  undo(): void {
    this.files = this.earlier.pop() ?? this.files;
    this.changed(this.current);
  }

  private stateOf(name: string): EditorState | undefined {
    const content = this.files.get(name)?.content;
    return content instanceof EditorState ? content : undefined;
  }

  private remember(): void {
    if (this.files.size) this.earlier.push(new Map(this.files));
  }

  /** Tells of a change, after putting `toShow` or some other file in the editor if need be. */
  private changed(toShow?: string): void {
    this.marks = [];
    const wanted = toShow ?? this.current;
    if (!this.files.has(wanted)) this.show(this.names[0] ?? "");
    else if (toShow) this.show(toShow);
    this.onList();
    this.onEdit();
  }
}
