/** Small helpers for the document. */

export function part<Kind extends HTMLElement = HTMLElement>(
  within: ParentNode,
  selector: string,
): Kind {
  const found = within.querySelector<Kind>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function button(text: string, onClick: () => void): HTMLButtonElement {
  const made = document.createElement("button");
  made.textContent = text;
  made.onclick = onClick;
  return made;
}

export function download(name: string, text: string): void {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const pause = (ms: number) => new Promise((done) => setTimeout(done, ms));

let hiding: number | undefined;

/** Shows a short message, which a screen reader reads too. */
export function announce(text: string): void {
  const toast = part(document, "#toast");
  toast.textContent = text;
  clearTimeout(hiding);
  hiding = setTimeout(() => toast.replaceChildren(), 5000);
}

/** Calls back with the files that are dropped anywhere on the page, while an element is shown. */
export function onDrop(target: HTMLElement, take: (files: File[]) => void): void {
  const heed = (event: DragEvent) => {
    if (target.hidden || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation(); // or the editor would paste the file in as well
    target.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") take([...event.dataTransfer.files]);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, heed, { capture: true });
  }
}
