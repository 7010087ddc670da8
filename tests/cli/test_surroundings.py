"""The process among closed and full streams, signals and odd files."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from build import ROOT, run

PROGRAM = Path(sys.executable).with_name("akash-sim")
BID, FIX = "bid sdl.yaml good.yaml", "bid sdl.yaml bad.yaml --fix bad.yaml"
FILES = {
    "sdl.yaml": "sdl_examples/a100-40gi.yaml",
    "good.yaml": "provider_examples/ram-token-fixed.yaml",
    "bad.yaml": "provider_examples/ram-token-missing.yaml",
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, example in FILES.items():
        shutil.copy(ROOT / example, name)


def in_a_shell(line, before=":"):
    command = ["sh", "-c", f'{before}; exec "$0" {line}', PROGRAM]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        (f"{BID} >/dev/full", 2, "No space left"),
        ("--help >/dev/full", 2, "No space left"),
        ("order absent.yaml 2>/dev/full", 2, ""),
        ("order --no-such-flag 2>/dev/full", 2, ""),
        ("order - <&-", 2, "is empty"),
        (f"{BID} >&-", 0, ""),
        ("market sdl.yaml good.yaml 2>&-", 0, ""),
    ],
)
def test_a_stream_that_fails_never_reads_as_a_decline(line, status, said):
    done = in_a_shell(line)
    assert (done.returncode, said in done.stderr, "Exception" in done.stderr) == (
        status,
        True,
        False,
    )


def test_a_working_directory_that_is_gone_is_named():
    gone = 'here=$PWD; mkdir gone; cd gone; rmdir "$here/gone"'
    done = in_a_shell('diff "$here/good.yaml" "$here/bad.yaml" --draws 1', gone)
    assert (done.returncode, "working directory" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "start",
    ["logs", "ray", "test", f"{BID} --price-script", f"{BID} --fix", "order sdl.yaml", "check -f"],
)
def test_a_password_in_a_url_is_never_printed(start):
    result = run(*start.split(), "http://operator:hunter2@127.0.0.1:1/file")
    assert (result.exit_code, "hunter2" in result.output) == (2, False)


def test_a_signal_during_a_fix_leaves_no_draft():
    program = (
        "import os, sys; from akash_sim.cli import main\n"
        "sys.addaudithook(lambda event, _: event == 'os.rename' and os.kill(os.getpid(), 15))\n"
        "main()"
    )
    done = subprocess.run([sys.executable, "-B", "-c", program, *FIX.split()])
    assert (done.returncode, {path.name for path in Path().iterdir()}) == (143, set(FILES))


def test_a_signal_just_as_the_price_script_starts_stops_it_too():
    Path("price.sh").write_text("#!/bin/sh\nexec sleep 9\n")
    program = """
import signal, subprocess
from akash_sim.cli import main
start = subprocess.Popen.__init__
def started(process, *given, **named):
    start(process, *given, **named)
    print(process.pid, flush=True)
    signal.raise_signal(signal.SIGTERM)
subprocess.Popen.__init__ = started
main()
"""
    command = [sys.executable, "-c", program, *BID.split(), "--price-script", "price.sh"]
    done = subprocess.run(command, stdout=subprocess.PIPE)
    assert done.returncode == 143
    with pytest.raises(ProcessLookupError):
        os.kill(int(done.stdout), 0)


def test_a_signal_stops_the_price_script_too():
    Path("price.sh").write_text(f"#!/bin/sh\necho $$ > {Path.cwd()}/pid\nexec sleep 9\n")
    with subprocess.Popen([PROGRAM, *BID.split(), "--price-script", "price.sh"]) as process:
        while process.poll() is None and not (Path("pid").exists() and Path("pid").read_text()):
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def test_a_hard_link_is_left_as_it_is():
    os.link("bad.yaml", "link.yaml")
    result = run(*FIX.split())
    assert (result.exit_code, "hard link" in result.output) == (2, True)
    assert Path("bad.yaml").samefile("link.yaml")


def test_a_fix_keeps_utf_32():
    Path("bad.yaml").write_text(Path("bad.yaml").read_text(), "utf-32")
    assert run(*FIX.split()).exit_code == 0
    assert "a100/ram/40Gi" in Path("bad.yaml").read_text("utf-32")


def test_sarif_takes_any_file_name_and_has_what_code_scanning_asks_for():
    name = os.fsdecode(b"caf\xe9.yaml")
    shutil.copy("bad.yaml", name)
    sarif = json.loads(run("check", name, "--format", "sarif").stdout)
    (only,) = sarif["runs"]
    assert (
        only["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        == "caf%E9.yaml"
    )
    assert sarif["$schema"].endswith("sarif-2.1.0.json")
    assert all(rule["fullDescription"]["text"] for rule in only["tool"]["driver"]["rules"])
