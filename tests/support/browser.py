"""The built site on loopback, and a real Chromium to drive it."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from runpy import run_path

from playwright.sync_api import sync_playwright

from build import ROOT

WEB = ROOT / "web"
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
PATIENCE = 60_000  # milliseconds; the tests time nothing
_PASTE = """(editor, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  editor.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""


def build_site(folder, *market):
    run_path(str(WEB / "build.py"))["build"](folder, *market)
    return folder


class _Handler(SimpleHTTPRequestHandler):
    def log_request(self, code="-", size="-"):
        self.server.asked.append(self.path)

    def log_message(self, *arguments):
        pass


@contextmanager
def hosted(site):
    """Serve a site in a folder of its origin, as GitHub Pages does."""
    handler = partial(_Handler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/{site.name}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        yield browser
        browser.close()


def settled(page, tab="tenant"):
    """Wait for the answers to what a tab now holds, and return the panel of its results."""
    results = page.locator(f"#{tab} .results[aria-busy=false]")
    results.wait_for(timeout=PATIENCE)
    return results


def write(page, text, tab="tenant"):
    """Put a text in the editor, as pasting over all of it does."""
    page.locator(f"#{tab} .cm-content").focus()
    page.keyboard.press("Control+a")
    page.locator(f"#{tab} .cm-content").evaluate(_PASTE, text)
