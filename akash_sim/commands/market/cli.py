"""The command line of `market`."""

from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import CLIENT, LIVE, PROVIDER, SCRIPT, with_options
from akash_sim.cli.output import Output, OwnFormat
from akash_sim.cli.progress import progress_bar


@with_options(
    *CLIENT,
    *PROVIDER,
    *SCRIPT,
    *LIVE,
    "tenant",
    "keep",
    formats={"csv": OwnFormat(lambda report: akash_sim.to_csv(report))},
    verbose="Cut no list short.",
    live="Ask Console, the providers and the chain; or the one provider given.",
)
def command(
    output: Output,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE...", help="SDLs, orders, providers, bids; or folders."),
    ] = None,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a market snapshot, for use offline.")
    ] = None,
    **options: Any,
) -> None:
    """Of many providers and orders, who bids on what, and which change gains most?

    One SDL gets its candidates and their prices, and the changes that would gain more. One provider
    gets the orders that it loses, by cause, and what would win them. A file that cannot be read is
    left out.

    Exit status: 0 whoever bids, 2 bad input.

    \b
    Examples:
      akash-sim market deploy.yaml --live
      akash-sim market --live --save market.json
      akash-sim market orders.json provider.yaml status.json
      akash-sim market sdls/ providers/ --format csv > market.csv
    """
    with progress_bar(
        "asking providers" if options["remote"].live else "deciding orders"
    ) as progress:
        report = akash_sim.market(*files or (), save=save, progress=progress, **options)
    output.print(report)
