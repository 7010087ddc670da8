/** A worker and its queue. A question that a newer one has overtaken gets no answer. */

import type { Answer, Message, Question } from "./protocol";

interface Job {
  question: Question;
  isCurrent: () => boolean;
  settle: (answer: Answer | null) => void;
}

export interface Watcher {
  progress?: (share: number) => void;
  failed: (cause: string) => void;
}

export class Engine {
  private worker: Worker | undefined;
  private isReady = false;
  private running: Job | undefined;
  private waiting: Job[] = [];

  constructor(private readonly watcher: Watcher) {}

  start(): void {
    if (this.worker) return;
    // Only a worker made from a blob inherits the page's content security policy.
    const script = `import ${JSON.stringify(new URL("worker.js", import.meta.url).href)};`;
    const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    this.worker = new Worker(url, { type: "module" });
    this.worker.onmessage = ({ data }: MessageEvent<Message>) => this.receive(data);
    this.worker.onerror = () => this.watcher.failed("its script could not be loaded");
  }

  /** Resolves to null if the question is no longer current when its turn or its answer comes. */
  ask(question: Question, isCurrent: () => boolean): Promise<Answer | null> {
    return new Promise((settle) => {
      this.waiting.push({ question, isCurrent, settle });
      this.start();
      this.runNext();
    });
  }

  private receive(message: Message): void {
    if (message.type === "progress") this.watcher.progress?.(message.share);
    if (message.type === "failed") this.watcher.failed(message.cause);
    if (message.type === "ready") this.isReady = true;
    if (message.type === "answer") {
      this.running?.settle(this.running.isCurrent() ? message.answer : null);
      this.running = undefined;
    }
    this.runNext();
  }

  private runNext(): void {
    while (this.isReady && !this.running) {
      const job = this.waiting.shift();
      if (!job) return;
      if (job.isCurrent()) {
        this.running = job;
        this.worker?.postMessage(job.question);
      } else {
        job.settle(null);
      }
    }
  }
}
