"""Printing an answer or a refusal."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TextIO

import typer

import akash_sim
from akash_sim.cli.process import discard
from akash_sim.model.finding import InputError, Report
from akash_sim.output import to_html, to_markdown, to_text
from akash_sim.output.json import to_json
from akash_sim.output.text import DEFAULT_WIDTH
from akash_sim.records import frozen

_NARROWEST, _WIDEST = 60, 100


class OwnFormat(NamedTuple):
    """A format that only one command has."""

    write: Callable[[Any], str]
    holds_findings: bool = False  # if not, warnings and errors go to standard error as text


AS_A_FILE = OwnFormat(to_text)
"""The format of text that is to be saved, and so has its warnings on standard error."""


def as_json_text(document: object) -> str:
    return json.dumps(document, indent=2) + "\n"


FOR_CI = {
    "sarif": OwnFormat(
        lambda report: as_json_text(akash_sim.to_sarif(report)), holds_findings=True
    ),
    "github": OwnFormat(lambda report: akash_sim.to_annotations(report), holds_findings=True),
}


def _text(report: Report, stream: TextIO, **detail: bool) -> str:
    colour = stream.isatty() and not os.environ.get("NO_COLOR")
    return to_text(report, width=_width(stream), colour=colour, **detail)


def _markdown(report: Report, stream: TextIO, **detail: bool) -> str:
    return to_markdown(report, **detail)


def _html(report: Report, stream: TextIO, **detail: bool) -> str:
    # A refusal goes to standard error, and so not into the file.
    is_refusal = isinstance(report, InputError)
    return _text(report, stream, **detail) if is_refusal else to_html(report, **detail)


# The writers of documents, which every command has beside JSON.
WRITERS = {"text": _text, "markdown": _markdown, "html": _html}


@frozen
class Output:
    """The way to print that the options ask for."""

    format: str = "text"
    verbose: bool = False
    brief: bool = False
    own_format: OwnFormat | None = None

    def print(self, report: Report) -> None:
        is_refusal, own = isinstance(report, InputError), self.own_format
        if self.format == "json":
            _write(sys.stdout, as_json_text(to_json(report)))
        elif own and not self.brief and (own.holds_findings or not is_refusal):
            _write(sys.stdout, own.write(report))
            # The answer is a file to keep, so the warnings about it go to standard error.
            if not own.holds_findings and (findings := getattr(report, "findings", ())):
                Output().print(InputError(*findings))
        else:
            stream = sys.stderr if is_refusal else sys.stdout
            write = _text if own and is_refusal else WRITERS[self.format]
            _write(stream, write(report, stream, verbose=self.verbose, brief=self.brief))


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
        discard(stream)
