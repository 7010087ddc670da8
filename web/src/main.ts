/** Starts the page: its tabs, its workers, and the header. */

import { part } from "./dom";
import { Engine } from "./engine";
import { OperatorTab } from "./operator";
import { TenantTab } from "./tenant";

const DAY = 86_400_000;

function failed(cause: string): void {
  const alert = part(document, "#failed");
  alert.textContent = `The simulator has stopped: ${cause}. Download your files, and reload.`;
  alert.hidden = false;
}

function progress(share: number): void {
  for (const loading of document.querySelectorAll(".loading")) {
    part<HTMLProgressElement>(loading, "progress").value = 0.9 * share;
    if (share >= 1) part(loading, "span").textContent = "Starting the simulator…";
  }
}

// Two workers, so that a search for advice or a long log never holds up the findings.
const quick = new Engine({ progress, failed });
const slow = new Engine({ progress, failed });
new TenantTab(part(document, "#tenant"), quick, slow);
const operator = new OperatorTab(part(document, "#operator"), slow);

const switches = [...document.querySelectorAll<HTMLButtonElement>("nav [aria-controls]")];

function switchTo(id: string | null): void {
  for (const each of switches) {
    const own = each.getAttribute("aria-controls");
    each.ariaPressed = String(own === id);
    part(document, `#${own}`).hidden = own !== id;
  }
  if (id === "operator") operator.open();
}

for (const each of switches) each.onclick = () => switchTo(each.getAttribute("aria-controls"));

part(document, "#founding").onclick = () => {
  switchTo("operator");
  operator.showTheFoundingCase();
};

part(document, "#theme").onclick = () => {
  const { style } = document.documentElement;
  const bySystem = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || bySystem) === "dark" ? "light" : "dark";
};

// A snapshot that is no longer renewed must not pass for today's market.
for (const market of document.querySelectorAll(".market:not(.doubt)")) {
  const days = Math.floor(
    (Date.now() - Date.parse(part<HTMLTimeElement>(market, "time").dateTime)) / DAY,
  );
  if (days >= 2) {
    market.append(`, ${days} days old`);
    market.classList.add("doubt");
  }
}
