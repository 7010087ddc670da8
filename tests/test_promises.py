"""The public API, flags, finding codes and JSON only grow, and each command explains itself."""

import shlex
from hashlib import sha256

import pytest
from typer.testing import CliRunner

from akash_sim.cli import app
from build import run
from promises import PINNED, commands, promises

LINES = PINNED.read_text().splitlines()
# For each release, how many of the file's first lines it promised, and their SHA-256.
RELEASES = {"0.1.0": (1396, "7869af73ab399fce0321d39ac2bcf1a1fdbbe04ce4c028154f3dd3937f688682")}
COMMANDS = commands()


@pytest.mark.parametrize("release", RELEASES)
def test_no_released_line_has_left_the_file(release):
    count, digest = RELEASES[release]
    released = "".join(f"{line}\n" for line in LINES[:count])
    assert sha256(released.encode()).hexdigest() == digest


def test_no_promise_is_broken():
    assert sorted(set(LINES) - set(promises())) == []


def test_a_new_name_is_pinned_once_it_is_public():
    assert sorted(set(promises()) - set(LINES)) == []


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
