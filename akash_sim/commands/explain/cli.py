"""The command line of `explain`."""

from typing import Annotated

import typer

import akash_sim
from akash_sim.cli.options import codes, with_options
from akash_sim.cli.output import Output, OwnFormat
from akash_sim.commands.explain.view import as_markdown


@with_options(formats={"markdown": OwnFormat(as_markdown)})
def command(
    output: Output,
    code: Annotated[
        str | None,
        typer.Argument(metavar="[CODE]", help="Without one, all are listed.", autocompletion=codes),
    ] = None,
) -> None:
    """What does a finding mean, and what is to be done?

    \b
    Example:
      akash-sim explain gpu-key-missing-ram-token
    """
    output.print(akash_sim.explain(code))
