"""Build the site into `web/dist`. Its market is the snapshot that is named, or else the example."""

import json
import shutil
import subprocess
import sys
from datetime import datetime
from importlib.metadata import distribution, version
from pathlib import Path
from string import Template
from zipfile import ZIP_DEFLATED, ZipFile

import akash_sim

WEB = Path(__file__).parent
MODULES = WEB / "node_modules"
EXAMPLE_MARKET = WEB.parent / "examples" / "market.json"

# What the page imports beside akash-sim itself. Each works without a compiled part.
LIBRARIES = ("attrs", "lazy-loader", "packaging", "pyyaml", "tabulate")
RUNTIME = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")  # fetched by the worker
RUNTIME_SCRIPTS = ("pyodide.mjs", "pyodide.asm.mjs")


def build(site: Path, market: Path = EXAMPLE_MARKET) -> None:
    akash_sim.load_providers(market)  # so that a damaged snapshot fails here, and not in a browser
    label = market_label(market)
    shutil.rmtree(site, ignore_errors=True)
    (site / "pyodide").mkdir(parents=True)
    for name in (*RUNTIME, *RUNTIME_SCRIPTS):
        shutil.copyfile(MODULES / "pyodide" / name, site / "pyodide" / name)
    shutil.copyfile(market, site / "market.json")
    shutil.copyfile(WEB / "icon.svg", site / "icon.svg")
    pack_python(site / "packages.zip")

    fetched = ["market.json", "packages.zip", *(f"pyodide/{name}" for name in RUNTIME)]
    bundle(site, sum((site / name).stat().st_size for name in fetched))
    page = Template((WEB / "index.html").read_text("utf-8"))
    html = page.substitute(market=label, version=version("akash-sim"))
    (site / "index.html").write_text(html, "utf-8")
    (site / "licences.txt").write_text(licences(), "utf-8")


def market_label(market: Path) -> str:
    saved = json.loads(market.read_bytes())
    taken = datetime.fromisoformat(saved["taken"])
    spelt = f"{taken.day} {taken:%b %Y}" + ("" if saved["invented"] else f", {taken:%H:%M %Z}")
    time = f'<time datetime="{taken.isoformat()}">{spelt}</time>'
    if saved["invented"]:
        return f'<p class="market doubt">Invented market of {time}, not real prices</p>'
    return f'<p class="market">The market on {time}</p>'


def pack_python(path: Path) -> None:
    own = Path(akash_sim.__file__).parent
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=9, strict_timestamps=False) as archive:
        for file in sorted(own.rglob("*")):
            if file.is_file() and file.suffix != ".pyc":
                archive.write(file, file.relative_to(own.parent))
        for name in LIBRARIES:
            for listed in distribution(name).files or ():
                if listed.suffix == ".py":
                    archive.write(listed.locate(), listed)


def bundle(site: Path, engine_bytes: int) -> None:
    entries = (WEB / "src" / name for name in ("main.ts", "worker.ts", "page.css"))
    flags = "--bundle", "--minify", "--format=esm", "--loader:.yaml=text", "--log-level=warning"
    own = f"--outdir={site}", f"--define:ENGINE_BYTES={engine_bytes}"
    subprocess.run([MODULES / ".bin" / "esbuild", *entries, *flags, *own], check=True)


def licences() -> str:
    """Return the notices of what the site holds of other people's work."""
    notices = [
        "Pyodide is under the Mozilla Public License 2.0, and Python under the PSF's license."
    ]
    for name in LIBRARIES:
        files = (file for file in distribution(name).files or () if "LICENSE" in file.name)
        notices += (f"{name}\n\n{file.read_text()}" for file in files)
    listing = ["npm", "ls", "--omit=dev", "--all", "--parseable"]
    for folder in subprocess.check_output(listing, cwd=WEB, text=True).splitlines()[1:]:
        name = folder.rpartition("node_modules/")[2]
        notices += (
            f"{name}\n\n{file.read_text('utf-8')}" for file in Path(folder).glob("LICENSE*")
        )
    return "\n\n----\n\n".join(notices)


if __name__ == "__main__":
    try:
        build(WEB / "dist", *map(Path, sys.argv[1:]))
    except akash_sim.InputError as error:
        sys.exit(akash_sim.to_text(error))
