"""Each speed target beside what it is held against: `python benchmarks/speed.py [SDL_FOLDER]`.

Figures that are compared are taken in turns, and a ratio is the median over the rounds. Best times
would flatter whichever side met a quiet moment.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import yaml
from tabulate import tabulate

import akash_sim
import generated
from akash_sim import Source
from akash_sim.sdl import read_sdl
from inputs import COMMAND, measured

ROOT = Path(__file__).parent.parent
FOUNDING_SDL = ROOT / "sdl_examples" / "a100-40gi.yaml"
FOUNDING_PROVIDER = ROOT / "provider_examples" / "ram-token-missing.yaml"

PEER = "@akashnetwork/chain-sdk@1.0.0-alpha.45"
PEER_PROGRAM = """\
import { readFileSync } from "node:fs";
import { generateManifest, yaml } from "@akashnetwork/chain-sdk";
process.exitCode = generateManifest(yaml.raw(readFileSync(process.argv[2], "utf8"))).ok ? 0 : 1;
"""
EMPTY_COMMAND = "import attrs, typer, yaml; typer.run(lambda: None)"


def row(work, figure, target, is_met):
    return work, figure, target, "yes" if is_met else "no"


def timed(*tasks, rounds):
    """For each, its seconds in every round."""
    times = [[] for _ in tasks]
    for _ in range(rounds):
        for task, own in zip(tasks, times, strict=True):
            started = time.perf_counter()
            task()
            own.append(time.perf_counter() - started)
    return times


def ratio(these, those):
    return median(this / that for this, that in zip(these, those, strict=True))


def installed_peer(folder):
    """The command that parses the founding SDL, or None without Node.js."""
    if not shutil.which("npm"):
        return None
    install = ["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--prefix", folder]
    subprocess.run([*install, PEER], check=True)
    (folder / "peer.mjs").write_text(PEER_PROGRAM)
    return ["node", folder / "peer.mjs", FOUNDING_SDL]


def start_up(folder):
    bid = [COMMAND, "bid", FOUNDING_SDL, FOUNDING_PROVIDER]
    peer_command = installed_peer(folder)
    ours, empty, peer = timed(
        lambda: measured(bid, expected=1),
        lambda: measured([sys.executable, "-c", EMPTY_COMMAND], expected=0),
        lambda: peer_command and measured(peer_command, expected=0),
        rounds=21,
    )
    work = f"`bid` on the founding case, {median(ours):.2f} s"
    if peer_command:
        faster = ratio(peer, ours)
        figure = f"{faster:.1f} times as fast as the peer ({median(peer):.2f} s)"
        yield row(work, figure, "2 times", faster >= 2)
    else:
        yield work, "the peer needs npm", "2 times", "not measured"
    slower = ratio(ours, empty)
    figure = f"{slower:.1f} times an empty command ({median(empty):.2f} s)"
    yield row("the same", figure, "1.5 times", slower <= 1.5)

    # A child starts out with its parent's peak memory, so a small process must be the parent.
    launch = "import sys, inputs; print(inputs.measured(sys.argv[1:], expected=1)[2])"
    here = Path(__file__).parent
    megabytes = float(subprocess.check_output([sys.executable, "-c", launch, *bid], cwd=here))
    yield row("the same", f"{megabytes:.0f} MB", "40 MB", megabytes < 40)


def accepted_texts(folder):
    for path in sorted(folder.rglob("*.y*ml")):
        text = path.read_text(encoding="utf-8", errors="replace")
        try:
            read_sdl(Source(path.name, text))
            yaml.compose(text, yaml.CSafeLoader)
        except (akash_sim.InputError, yaml.YAMLError):
            continue
        yield text


def reading(folder):
    texts = list(accepted_texts(folder))
    if not texts:
        sys.exit(f"{folder} holds no SDL that the client accepts")

    # No result is kept: the collector would walk PyYAML's trees, and that would count against it.
    def read():
        for text in texts:
            read_sdl(Source("deploy.yaml", text))

    def compose():
        for text in texts:
            yaml.compose(text, yaml.CSafeLoader)

    ours, composing = timed(read, compose, rounds=max(5, 1000 // len(texts)))
    work = f"SDL text to orders, {median(ours) / len(texts) * 1e6:,.0f} µs a file"
    slower = ratio(ours, composing)
    yield row(work, f"{slower:.1f} times `yaml.compose`", "2.5 times", slower <= 2.5)


def deciding():
    (order,) = akash_sim.order(generated.sdl()).orders

    def on(nodes, alike=True):
        values = generated.provider(nodes, full=nodes - 10, alike=alike)
        provider = akash_sim.inventory(values).provider
        assert akash_sim.decide(order, provider).verdict == "bid"
        return lambda: akash_sim.decide(order, provider)

    (ten,) = map(median, timed(on(10), rounds=2000))
    yield row("`decide` on 10 nodes", f"{ten * 1e6:.0f} µs", "250 µs", ten <= 250e-6)
    hundred, thousand, unlike = timed(on(100), on(1000), on(1000, alike=False), rounds=200)
    figure, is_met = f"{median(thousand) * 1e3:.1f} ms", median(thousand) <= 6e-3
    yield row("`decide` on 1,000 nodes, 990 of them full", figure, "6 ms", is_met)
    # A third of the 8 ms that the Go provider was measured to take.
    figure, is_met = f"{median(unlike) * 1e3:.1f} ms", median(unlike) <= 2.7e-3
    yield row("the same, with no two nodes alike", figure, "2.7 ms", is_met)
    yield scaling("nodes, in `decide`", ratio(thousand, hundred))


def whole_commands(folder):
    """With the reading of the files, the findings and the fixes."""
    sdl = folder / "deploy.yaml"
    sdl.write_text(generated.sdl().text)

    def on(nodes, *arguments):
        values = folder / f"provider-{nodes}.yaml"
        values.write_text(generated.provider(nodes, full=nodes // 2).text)
        return lambda: measured([COMMAND, *arguments, values], expected=0)

    for arguments in (["bid", sdl], ["check"]):
        few, many = timed(on(500, *arguments), on(5000, *arguments), rounds=3)
        yield scaling(f"nodes, in all of `{arguments[0]}`", ratio(many, few))


def scaling(what, slower):
    return row(f"ten times the {what}", f"{slower:.1f} times", "12 times", slower <= 12)


def market(folder):
    def run(orders, providers):
        files = folder / f"market-{orders}-{providers}"
        files.mkdir()
        for source in generated.market(orders, providers):
            (files / source.name).write_text(source.text)
        output, seconds, megabytes = measured([COMMAND, "market", files], expected=0)
        if f"{orders} orders" not in output or f"{providers} providers" not in output:
            sys.exit("market has left out some of its files")
        return seconds, megabytes

    (few_orders, _), (few_providers, _) = run(100, 100), run(1000, 10)
    seconds, megabytes = run(1000, 100)
    work = "`market`, 1,000 orders by 100 providers of 20 nodes"
    yield row(work, f"{seconds:.0f} s", "30 s", seconds <= 30)
    yield row("the same", f"{megabytes:.0f} MB", "500 MB", megabytes <= 500)
    yield scaling("orders", seconds / few_orders)
    yield scaling("providers", seconds / few_providers)


def main():
    sdl_folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "sdl_examples"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # An installed package has its bytecode cached, whatever this shell says.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        rows = [*start_up(folder), *reading(sdl_folder), *deciding(), *whole_commands(folder)]
        rows += market(folder)
    print(f"Python {platform.python_version()} on {platform.machine()}\n")
    print(tabulate(rows, ["Work", "Measured", "Target", "Met"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
