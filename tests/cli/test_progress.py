"""`market` shows that it is at work while its inputs are read."""

import os
import select
import subprocess
import sys

import pytest

from build import SAMPLES, sample

pty = pytest.importorskip("pty")


def test_a_terminal_is_told_while_a_list_is_read():
    screen, terminal = pty.openpty()
    program = "from akash_sim.cli import app; app()"
    command = [sys.executable, "-c", program, "market", SAMPLES / "deploy.yaml", "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal, text=True
    ) as market:
        # The list is held back until something shows, as if it were slow to read.
        is_shown, _, _ = select.select([screen], [], [], 30)
        shown = os.read(screen, 1000) if is_shown else b""
        answer, _ = market.communicate(sample("console-providers.json").text)
    os.close(screen)
    os.close(terminal)

    assert b"reading the inputs" in shown
    assert (market.returncode, answer[:5]) == (0, "ORDER")
