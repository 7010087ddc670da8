/** What the page asks of a worker, and what comes back. `akash_sim/page` is the other side. */

/** A file as text, or as it was dropped. */
export type Given = { name: string; text: string } | { name: string; blob: Blob };

export interface Question {
  kind: "findings" | "verdicts" | "advice" | "provider" | "check";
  files: Given[];
  client?: string;
  choice?: string;
  /** Also give the report as `--format json` prints it. */
  json?: boolean;
}

/** An underline. Lines count from 1, and columns count characters from 0. */
export interface Mark {
  file: string;
  line: number;
  from: number;
  to: number;
  severity: "error" | "warning" | "note";
  message: string;
}

export type Texts = Record<string, string>;

export interface Answer {
  html: string;
  marks: Mark[];
  /** The files as each fix leaves them, by the number on its button. */
  fixes: Texts[];
  /** The text of dropped files that the editor can show. */
  opened: Texts;
  markdown: string;
  report: unknown;
}

export type Message =
  | { type: "progress"; share: number }
  | { type: "ready" }
  | { type: "answer"; answer: Answer }
  | { type: "failed"; cause: string };
