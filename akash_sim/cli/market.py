"""The command for many orders and providers."""

from enum import StrEnum
from typing import Annotated

import typer

import akash_sim
from akash_sim.cli import options
from akash_sim.cli.live import with_live_sources
from akash_sim.cli.output import print_file, print_report, refusing_bad_input
from akash_sim.cli.progress import progress_bar, reading_shown
from akash_sim.loading.options import Remote
from akash_sim.render.market_csv import to_csv


class MarketFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"


@with_live_sources("Fetch Console's list of providers, or the one provider given.")
def market(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="SDLs, orders, providers and lists; or folders."),
    ],
    output: Annotated[
        MarketFormat, typer.Option("--format", help="Text for people; JSON and CSV for programs.")
    ] = MarketFormat.TEXT,
    verbose: Annotated[bool, typer.Option("-v", "--verbose", help="Cut no list short.")] = False,
    client_version: options.ClientVersion = None,
    provider_version: options.ProviderVersion = None,
    idle: options.Idle = False,
    akt_usd: options.AktUsd = None,
    gpu_table: options.GpuTable = None,
    via_console: options.ViaConsole = False,
    owner: options.Owner = None,
    price_script: options.PriceScript = None,
    run_embedded_script: options.RunEmbeddedScript = False,
    tenant: options.Tenant = None,
    *,
    remote: Remote,
) -> None:
    """Of many providers and orders, who bids on what, and which change gains most?

    One SDL gets its candidates, and the changes that would gain more. One provider gets the orders
    that it loses, by cause, and what would win them. A file that cannot be read is left out.

    Exit status: 0 whoever bids, 2 bad input.

    \b
    Examples:
      akash-sim market deploy.yaml --live
      akash-sim market orders.json provider.yaml status.json
      akash-sim market sdls/ providers/ --format csv > market.csv
    """
    with (
        refusing_bad_input(output),
        progress_bar("deciding orders") as bar,
        reading_shown(bar) as progress,
    ):
        report = akash_sim.market(
            *files,
            client_version=client_version,
            provider_version=provider_version,
            idle=idle,
            akt_usd=akt_usd,
            gpu_table=gpu_table,
            via_console=via_console,
            owner=owner,
            price_script=price_script,
            run_embedded_script=run_embedded_script,
            tenant=tenant,
            remote=remote,
            progress=progress,
        )
    if output is MarketFormat.CSV:
        print_file(to_csv(report), report.findings)
    else:
        print_report(report, output, verbose)
