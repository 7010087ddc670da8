/** Runs akash-sim under Pyodide, away from the editor's thread. */

import type { PyodideInterface } from "pyodide";
import type { Message, Question } from "./protocol";

const FOLDER = "/dropped";
const here = (path: string) => new URL(path, import.meta.url).href;
const send = (message: Message) => postMessage(message);
const fail = (error: unknown) => send({ type: "failed", cause: String(error) });

/** Counts every byte that is fetched, as Pyodide reports neither progress nor a failed fetch. */
function reportProgress(): void {
  const plainFetch = globalThis.fetch;
  let fetched = 0;
  globalThis.fetch = async (...request) => {
    const response = await plainFetch(...request).catch(() => Response.error());
    if (!response.ok) {
      fail(`a part of it could not be fetched (HTTP ${response.status})`);
      return new Promise(() => {}); // so that this stays the cause that is shown
    }
    const count = (chunk: Uint8Array) => {
      fetched += chunk.length;
      send({ type: "progress", share: fetched / ENGINE_BYTES });
    };
    void response.clone().body?.pipeTo(new WritableStream({ write: count }));
    return response;
  };
}

async function start(): Promise<(question: Question) => Promise<string>> {
  const bytesOf = async (path: string) => (await fetch(here(path))).arrayBuffer();
  const loading = import(here("pyodide/pyodide.mjs")).then(
    (module): Promise<PyodideInterface> => module.loadPyodide({ indexURL: here("pyodide/") }),
  );
  const [python, packages, market] = await Promise.all([
    loading,
    bytesOf("packages.zip"),
    bytesOf("market.json"),
  ]);
  const { FS } = python;
  python.unpackArchive(packages, "zip", { extractDir: "/packages" });
  FS.writeFile("/market.json", new Uint8Array(market));
  FS.mkdir(FOLDER);
  FS.chdir(FOLDER);
  // A dropped file must never be imported, so the working folder leaves the path.
  python.runPython("import sys; sys.path = ['/packages', *filter(None, sys.path)]");
  const page = python.pyimport("akash_sim.page").Page("/market.json");

  return async (question) => {
    for (const file of question.files) {
      const content = "blob" in file ? new Uint8Array(await file.blob.arrayBuffer()) : file.text;
      FS.writeFile(`${FOLDER}/${file.name}`, content);
    }
    const answer = page.answer(JSON.stringify(question));
    for (const { name } of question.files) FS.unlink(`${FOLDER}/${name}`);
    return answer;
  };
}

addEventListener("unhandledrejection", (event) => fail(event.reason));
reportProgress();
start().then((ask) => {
  addEventListener("message", async ({ data }: MessageEvent<Question>) => {
    send({ type: "answer", answer: JSON.parse(await ask(data)) });
  });
  send({ type: "ready" });
}, fail);
