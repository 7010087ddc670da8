"""The command for the catalogue of findings."""

from typing import Annotated

import typer

from akash_sim import api
from akash_sim.cli.output import ExplainFormat, answer
from akash_sim.model.finding import Code


def _codes() -> list[str]:
    return [code.value for code in Code]


def explain(
    code: Annotated[
        str | None,
        typer.Argument(
            metavar="[CODE]", help="Without one, all are listed.", autocompletion=_codes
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
    answer(lambda: api.explain(code), output)
