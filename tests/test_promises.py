"""The public API, flags, finding codes and JSON only grow, and each command explains itself."""

import shlex

import pytest
from typer.testing import CliRunner

from akash_sim.cli import app
from build import ROOT, run
from promises import commands, promises

PINNED = set((ROOT / "tests" / "stored" / "promises.txt").read_text().splitlines())
COMMANDS = commands()


def test_no_promise_is_broken():
    assert sorted(PINNED - set(promises())) == []


def test_a_new_name_is_pinned_once_it_is_public():
    assert sorted(set(promises()) - PINNED) == []


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_the_command_would_take(name):
    lines = run(name, "--help").stdout.partition("Example")[2].splitlines()
    examples = [line.partition(f"akash-sim {name} ")[2] for line in lines]
    assert any(examples)
    for example in filter(None, examples):
        COMMANDS[name].make_context(name, shlex.split(example.partition(" >")[0]))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("b", ["bid"]),
        ("bid --fo", ["--format"]),
        ("check --format s", ["sarif"]),
        ("check --ignore gpu-uns", ["gpu-unsold"]),
        ("explain narrowing", ["narrowing-sticks"]),
    ],
)
def test_a_shell_can_complete(typed, offered):
    environment = {
        "_AKASH_SIM_COMPLETE": "complete_bash",
        "COMP_WORDS": f"akash-sim {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    result = CliRunner().invoke(app, env=environment, prog_name="akash-sim")
    assert result.stdout.split() == offered
