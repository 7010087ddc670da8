"""A command imports only what it runs. How long that takes is the benchmark's to show."""

import subprocess
import sys

import pytest

import akash_sim
from akash_sim.diagnose import bid as bid_diagnoses
from build import ROOT, run

LIST_MODULES = """\
import atexit, sys
from akash_sim.cli import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""


def imported_by(*arguments):
    command = [sys.executable, "-c", LIST_MODULES, *arguments]
    return set(subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr.split())


def test_bid_imports_no_heavy_library_and_no_other_command():
    modules = imported_by(
        "bid", "sdl_examples/a100-40gi.yaml", "provider_examples/ram-token-missing.yaml"
    )
    assert "akash_sim.fixes.search" in modules
    assert modules.isdisjoint(
        ["hypothesis", "httpx", "tabulate", "orjson", "rich", "tqdm", "hashlib"]
    )
    others = "commands.check", "commands.market", "commands.logs", "commands.diff", "commands.ray"
    assert modules.isdisjoint(f"akash_sim.{name}" for name in (*others, "inputs.formats.status"))


def test_a_bid_imports_no_fix_search_and_a_decline_only_its_own_diagnoses():
    sdl, folder = "sdl_examples/a100-40gi.yaml", "provider_examples"
    bid = imported_by("bid", sdl, f"{folder}/ram-token-fixed.yaml")
    decline = imported_by("bid", sdl, f"{folder}/ram-token-missing.yaml")

    diagnoses = {f"akash_sim.diagnose.bid.{name}" for name in bid_diagnoses.__all__}
    assert bid.isdisjoint({"akash_sim.fixes", *diagnoses})
    assert decline & diagnoses == {"akash_sim.diagnose.bid.gpus"}


def test_help_does_without_hypothesis():
    modules = imported_by("--help")
    assert "akash_sim.commands.diff.cli" in modules
    assert "hypothesis" not in modules


def test_a_mistyped_command_gets_the_nearest():
    result = run("chekc")
    assert result.exit_code == 2
    assert "Did you mean 'check'?" in result.stderr


def test_a_name_that_is_not_public_is_no_attribute():
    assert "bid" in dir(akash_sim)
    with pytest.raises(AttributeError):
        akash_sim.read_sdl  # noqa: B018
