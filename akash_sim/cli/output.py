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

from akash_sim.api.options import usage
from akash_sim.model.comparison import DiffReport
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Finding, InputError
from akash_sim.model.market import MarketReport
from akash_sim.model.ray import RayReport, RaySdlReport, RayVerdict
from akash_sim.model.report import (
    AttributesReport,
    BidReport,
    CheckReport,
    ExplainReport,
    InventoryReport,
)
from akash_sim.model.scenario import Result, ScenarioReport
from akash_sim.render import Report, to_json, to_text
from akash_sim.render.explain import as_markdown
from akash_sim.render.for_ci import to_annotations, to_sarif
from akash_sim.render.market_data import market_as_csv
from akash_sim.render.page import DEFAULT_WIDTH

_EXIT_STATUS = {Verdict.BID: 0, Verdict.DECLINE: 1, Verdict.UNKNOWN: 3}
_BAD_INPUT = 2
_OUR_FAULT = 70
_TEST_STATUS = {Result.PASSED: 0, Result.FAILED: 1, Result.ERROR: _BAD_INPUT, Result.UNKNOWN: 3}
_NARROWEST, _WIDEST = 60, 100


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


class InventoryFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    YAML = "yaml"


class CheckFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"


class ScenarioFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    JUNIT = "junit"


class MarketFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"


class ExplainFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


def answer(
    ask: Callable[[], Report], output: str, verbose: bool = False, junit: str | None = None
) -> NoReturn:
    report: Report
    try:
        report = ask()
    except InputError as error:
        report = error

    if (printed := _for_programs(report, output)) is not None:
        _write(sys.stdout, printed)
    else:
        _write_text(sys.stderr if isinstance(report, InputError) else sys.stdout, report, verbose)
    if warnings := _beside_a_file(report, output):
        _write_text(sys.stderr, InputError(*warnings))
    if junit is not None and isinstance(report, ScenarioReport | InputError):
        _write_file(junit, _as_junit(report))
    raise typer.Exit(_status(report))


def _beside_a_file(report: Report, output: str) -> tuple[Finding, ...]:
    """Where standard output is a file to keep, the warnings go to standard error."""
    match output, report:
        case (
            (InventoryFormat.YAML, InventoryReport() as kept)
            | (MarketFormat.CSV, MarketReport() as kept)
            | (Format.TEXT, AttributesReport() | RaySdlReport() as kept)
        ):
            return kept.findings
        case _:
            return ()


def _as_junit(report: ScenarioReport | InputError) -> str:
    from akash_sim.render.junit import to_junit  # no other command needs XML

    return to_junit(report)


def _write_file(path: str, text: str) -> None:
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")
    except OSError as error:
        _write_text(sys.stderr, usage(f"cannot write `{path}`: {error.strerror}"))
        raise typer.Exit(_BAD_INPUT) from None


def _status(report: Report) -> int:
    match report:
        case BidReport():
            return _EXIT_STATUS[report.verdict]
        case CheckReport() | DiffReport():
            return 0 if report.passed else 1
        case RayReport():
            return {RayVerdict.PLACED: 0, RayVerdict.UNKNOWN: 3}.get(report.verdict, 1)
        case ScenarioReport():
            return _TEST_STATUS[report.result]
        case InputError():
            return _BAD_INPUT
        case _:
            return 0


def _for_programs(report: Report, output: str) -> str | None:
    match output, report:
        case Format.JSON, _:
            return json.dumps(to_json(report), indent=2) + "\n"
        case InventoryFormat.YAML, InventoryReport() as inventory:
            return inventory.snapshot()
        case ExplainFormat.MARKDOWN, ExplainReport() as explained:
            return as_markdown(explained)
        case CheckFormat.SARIF, CheckReport() | InputError() as checked:
            first = checked.sources[0].name if isinstance(checked, CheckReport) else None
            return json.dumps(to_sarif(checked.findings, first), indent=2) + "\n"
        case CheckFormat.GITHUB, CheckReport() | InputError() as checked:
            return to_annotations(checked.findings)
        case MarketFormat.CSV, MarketReport() as market:
            return market_as_csv(market)
        case ScenarioFormat.JUNIT, ScenarioReport() | InputError() as tested:
            return _as_junit(tested)
        case _:
            return None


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
