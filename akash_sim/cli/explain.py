"""The command for the catalogue of findings."""

from enum import StrEnum
from typing import Annotated

import typer

import akash_sim
from akash_sim.cli import options
from akash_sim.cli.output import print_file, print_report, refusing_bad_input
from akash_sim.render.explain import as_markdown


class ExplainFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


def explain(
    code: Annotated[
        str | None,
        typer.Argument(
            metavar="[CODE]", help="Without one, all are listed.", autocompletion=options.codes
        ),
    ] = None,
    output: Annotated[
        ExplainFormat, typer.Option("--format", help="Text, JSON, or the table of the manual.")
    ] = ExplainFormat.TEXT,
) -> None:
    """What does a finding mean, and what is to be done?

    \b
    Example:
      akash-sim explain gpu-key-missing-ram-token
    """
    with refusing_bad_input(output):
        report = akash_sim.explain(code)
    if output is ExplainFormat.MARKDOWN:
        print_file(as_markdown(report))
    else:
        print_report(report, output)
