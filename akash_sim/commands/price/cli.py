"""The command line of `price`."""

from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import CLIENT, LIVE, PROVIDER, SCRIPT, Files, with_options
from akash_sim.cli.output import Output
from akash_sim.cli.progress import progress_bar


@with_options(
    *CLIENT,
    *(name for name in PROVIDER if name != "idle"),
    *SCRIPT,
    *LIVE,
    "fix",
    "unsafe_fixes",
    verbose="Cut no list short, and show every auction.",
    live="Fetch the newest auctions and GPU prices, and your own status.",
    fix="With --unsafe-fixes: write the better prices to these values.",
)
def command(
    output: Output,
    files: Files = None,
    add_node: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Replay again with these `nodes` added."),
    ] = None,
    **options: Any,
) -> None:
    """What will this order cost? How do my prices stand against the market?

    Give bids, a market snapshot or --live. With SDLs or orders, each provider gets a quote. With
    your Helm values and your nodes, past auctions are replayed at your prices and at others.

    Exit status: 0 it ran, 2 bad input.

    \b
    Examples:
      akash-sim price deploy.yaml --live
      akash-sim price provider.yaml --live --add-node new-node.yaml
    """
    with progress_bar("replaying auctions") as progress:
        report = akash_sim.price(*files or (), add_node=add_node, progress=progress, **options)
    output.print(report)
