/** The YAML editor. It knows texts, underlines and lines, and nothing of Akash. */

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Text, type TransactionSpec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Mark } from "./protocol";

const underline = (colour: string) => ({
  backgroundImage: "none",
  textDecoration: `underline wavy var(${colour})`,
  textUnderlineOffset: "3px",
});

const look = [
  EditorView.theme({
    "&": { height: "100%" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
    ".cm-content": { caretColor: "var(--ink)", padding: "8px 0" },
    ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-tooltip, .cm-panels": { background: "var(--sunken)", color: "var(--ink)" },
    ".cm-lint-marker": { width: "0.7em", height: "0.7em", marginTop: "0.42em" },
    ".cm-lintRange-error": underline("--bad"),
    ".cm-lintRange-warning": underline("--doubt"),
    ".cm-lintRange-info": underline("--muted"),
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: "var(--accent)" },
      { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
    ]),
  ),
];

export class Editor {
  readonly view: EditorView;

  constructor(
    host: HTMLElement,
    private readonly onEdit: () => void,
  ) {
    // In a shadow root CodeMirror needs no <style> element, which the page's policy forbids.
    const root = host.attachShadow({ mode: "open" });
    this.view = new EditorView({ root, parent: root });
  }

  stateFor(name: string, text: string): EditorState {
    // A file that is mended here keeps its line breaks, if they are all of one kind.
    const isCrLf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
    return EditorState.create({
      doc: text,
      extensions: [
        isCrLf ? crLf : [],
        lineNumbers(),
        lintGutter(),
        history(),
        yaml(),
        look,
        placeholder("Paste here"),
        EditorView.lineWrapping,
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
        EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
        EditorView.updateListener.of((update) => update.docChanged && this.onEdit()),
      ],
    });
  }

  underline(marks: Mark[]): void {
    const { state } = this.view;
    const diagnostics = marks.map(
      (mark): Diagnostic => ({
        from: offsetOf(state.doc, mark.line, mark.from),
        to: offsetOf(state.doc, mark.line, mark.to),
        severity: mark.severity === "note" ? "info" : mark.severity,
        message: mark.message,
      }),
    );
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  goTo(line: number, takesFocus: boolean): void {
    const anchor = offsetOf(this.view.state.doc, line, 0);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.view.dispatch({ selection: { anchor }, effects });
    if (takesFocus) this.view.focus();
  }
}

const crLf = [
  EditorState.lineSeparator.of("\r\n"),
  EditorView.clipboardInputFilter.of((text) => text.replace(/\r?\n/g, "\r\n")),
];

function offsetOf(text: Text, line: number, column: number): number {
  const found = text.line(Math.min(line, text.lines));
  return found.from + [...found.text].slice(0, column).join("").length;
}

/** Returns the one change that makes a state's text into `text`, as a step that can be undone. */
export function changeTo(state: EditorState, text: string): TransactionSpec {
  const target = state.toText(text);
  const [before, after] = [state.doc.toString(), target.toString()];
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return {
    changes: {
      from: head,
      to: before.length - tail,
      insert: target.slice(head, after.length - tail),
    },
    selection: { anchor: head, head: after.length - tail },
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
  };
}
