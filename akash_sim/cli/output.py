"""Printing an answer or a refusal."""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum, StrEnum
from typing import TextIO

import typer

import akash_sim
from akash_sim.model.finding import Finding, InputError
from akash_sim.render import to_text
from akash_sim.render.page import DEFAULT_WIDTH

_NARROWEST, _WIDEST = 60, 100


class Format(StrEnum):
    """Those that every command has."""

    TEXT = "text"
    JSON = "json"


class ExitStatus(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNKNOWN = 3


@contextmanager
def refusing_bad_input(output: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        print_report(error, output)
        raise typer.Exit(ExitStatus.BAD_INPUT) from None


def print_report(report: "akash_sim.Report", output: str, verbose: bool = False) -> None:
    """As JSON if `output` says so, and otherwise as text."""
    if output == Format.JSON:
        print_json(akash_sim.to_json(report))
    else:
        _write_text(sys.stderr if isinstance(report, InputError) else sys.stdout, report, verbose)


def print_json(document: object) -> None:
    print_file(json.dumps(document, indent=2) + "\n")


def print_file(text: str, warnings: Sequence[Finding] = ()) -> None:
    _write(sys.stdout, text)
    _warn(warnings)


def print_yaml_report(
    report: "akash_sim.AttributesReport | akash_sim.RaySdlReport", output: str
) -> None:
    """The text of these is a file too. Their JSON holds its own warnings."""
    print_report(report, output)
    if output == Format.TEXT:
        _warn(report.findings)


def _warn(findings: Sequence[Finding]) -> None:
    """Where standard output is a file to keep, the warnings go to standard error."""
    if findings:
        _write_text(sys.stderr, InputError(*findings))


def _write_text(stream: TextIO, report: "akash_sim.Report", verbose: bool = False) -> None:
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
