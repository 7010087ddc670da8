"""Printing an answer, and the exit status that goes with it."""

import json
import os
import shutil
import sys
import traceback
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import NoReturn, TextIO

import typer

from akash_sim.model.decision import Verdict
from akash_sim.model.finding import InputError
from akash_sim.model.report import BidReport, InventoryReport
from akash_sim.render import Report, to_json, to_text
from akash_sim.render.page import DEFAULT_WIDTH

_EXIT_STATUS = {Verdict.BID: 0, Verdict.DECLINE: 1, Verdict.UNKNOWN: 3}
_BAD_INPUT = 2
_OUR_FAULT = 70
_NARROWEST, _WIDEST = 60, 100


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


class InventoryFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    YAML = "yaml"


def answer(
    ask: Callable[[], Report], output: Format | InventoryFormat, verbose: bool = False
) -> NoReturn:
    report: Report
    try:
        report = ask()
        status = _EXIT_STATUS[report.verdict] if isinstance(report, BidReport) else 0
    except InputError as error:
        report, status = error, _BAD_INPUT

    if output == Format.JSON:
        _write(sys.stdout, json.dumps(to_json(report), indent=2) + "\n")
    elif output is InventoryFormat.YAML and isinstance(report, InventoryReport):
        _write(sys.stdout, report.snapshot())
        if report.findings:
            _write_text(sys.stderr, InputError(*report.findings))
    else:
        _write_text(sys.stderr if status == _BAD_INPUT else sys.stdout, report, verbose)
    raise typer.Exit(status)


def _write_text(stream: TextIO, report: Report, verbose: bool = False) -> None:
    colour = stream.isatty() and not os.environ.get("NO_COLOR")
    _write(stream, to_text(report, verbose=verbose, width=_width(stream), colour=colour))


def _width(stream: TextIO) -> int:
    if not stream.isatty():
        return DEFAULT_WIDTH
    return max(_NARROWEST, min(shutil.get_terminal_size().columns, _WIDEST))


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    try:
        typer.echo(text.encode(encoding, "backslashreplace").decode(encoding), stream, nl=False)
    except BrokenPipeError:
        # The reader has gone, as `head` does. That must not turn a bid into exit status 1.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def guarded(command: Callable[[], object]) -> None:
    """A fault of ours must never read as a decline, nor print what the files hold."""
    try:
        command()
    except Exception as fault:
        frames = traceback.extract_tb(fault.__traceback__)[-3:]
        places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
        typer.echo(
            f"akash-sim failed through a fault of its own: {type(fault).__name__} at {places}\n"
            "This says nothing about the bid. Please report it.",
            err=True,
        )
        sys.exit(_OUR_FAULT)
