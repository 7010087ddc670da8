"""The web page in Chromium, on a market of 60 invented providers."""

import gzip
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

import akash_sim

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests" / "support"))

EDITS = 15
# From the key that is pressed to each panel's new answer, by the page's own clock.
STOPWATCH = """() => {
  window.times = {};
  addEventListener("keydown", () => { times = {pressed: performance.now()}; }, true);
  for (const name of ["findings", "results"]) {
    const panel = document.querySelector(`#tenant .${name}`);
    const note = () => { times[name] ??= performance.now() - times.pressed; };
    new MutationObserver(note).observe(panel, {childList: true});
  }
}"""


def wait_for_advice(page):
    from browser import PATIENCE, settled

    settled(page)
    page.get_by_text("Looking for changes").wait_for(state="detached", timeout=PATIENCE)


def edits(page, sdl):
    """Return the median and the longest time of each panel, over edits at the SDL's end."""
    from browser import write

    write(page, sdl.read_text().rstrip() + " #")
    times = []
    for _ in range(EDITS + 2):
        wait_for_advice(page)
        times.append(page.evaluate("times"))
        page.keyboard.press("x")
    by_panel = ([each[name] for each in times[2:]] for name in ("findings", "results"))
    return [f"{statistics.median(ms):.0f} ms, at most {max(ms):.0f}" for ms in by_panel]


def main():
    from browser import build_site, chromium, hosted, settled
    from invented import Market

    with tempfile.TemporaryDirectory() as name:
        market = Path(name, "market.json")
        akash_sim.market(*Market.drawn(providers=60, auctions=1500).files(), save=market)
        site = build_site(Path(name, "site"), market)
        with hosted(site) as server, chromium() as browser:
            page, started = browser.new_page(), time.monotonic()
            page.goto(server.url)
            page.locator("#tenant .cm-content").wait_for()
            rows = [("the editor is there after", f"{time.monotonic() - started:.1f} s")]
            settled(page)
            rows.append(("the first verdicts after", f"{time.monotonic() - started:.1f} s"))
            wait_for_advice(page)

            paths = {path.removeprefix("/site/") or "index.html" for path in server.asked}
            size = sum(len(gzip.compress((site / path).read_bytes(), 6)) for path in paths)
            rows.append(("first visit, with gzip", f"{size / 1e6:.1f} MB"))
            page.evaluate(STOPWATCH)
            for sdl in ("examples/model-server.yaml", "sdl_examples/database.yaml"):
                findings, verdicts = edits(page, ROOT / sdl)
                rows += (f"{sdl}: findings", findings), (f"{sdl}: verdicts", verdicts)
    print(tabulate(rows, ["The page", "Measured"], "github"))


if __name__ == "__main__":
    main()
