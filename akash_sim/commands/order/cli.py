"""The command line of `order`."""

from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import CLIENT, with_options
from akash_sim.cli.output import Output


@with_options(*CLIENT, "provider_version", "akt_usd", "insecure", "timeout")
def command(
    output: Output,
    sdl: Annotated[
        str, typer.Argument(metavar="SDL", help="Or orders from the chain; - is standard input.")
    ],
    **options: Any,
) -> None:
    """Which orders and attribute keys does this SDL make?

    Exit status: 0 the client accepts the SDL, 2 it refuses it.

    \b
    Example:
      akash-sim order deploy.yaml
    """
    output.print(akash_sim.order(sdl, **options))
