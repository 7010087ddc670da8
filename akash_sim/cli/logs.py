"""The command for a provider's log."""

from typing import Annotated

import typer

import akash_sim
from akash_sim.cli import options
from akash_sim.cli.live import with_live_sources
from akash_sim.cli.output import Format, print_report, refusing_bad_input
from akash_sim.cli.progress import progress_bar
from akash_sim.loading.options import Remote


@with_live_sources()
def logs(
    files: Annotated[
        list[str],
        typer.Argument(metavar="LOG [FILE...]", help="In any order; - is standard input."),
    ],
    output: options.FormatOption = Format.TEXT,
    verbose: Annotated[bool, typer.Option("-v", "--verbose", help="Explain every cause.")] = False,
    order: Annotated[
        str | None, typer.Option(metavar="DSEQ", help="Trace this one order in full.")
    ] = None,
    client_version: options.ClientVersion = None,
    provider_version: options.ProviderVersion = None,
    idle: options.Idle = False,
    akt_usd: options.AktUsd = None,
    gpu_table: options.GpuTable = None,
    owner: options.Owner = None,
    price_script: options.PriceScript = None,
    run_embedded_script: options.RunEmbeddedScript = False,
    *,
    remote: Remote,
) -> None:
    """Which orders did this provider's log lose, and why?

    The log alone often says enough. With the provider's files, its status or the orders from the
    chain, more declines are explained, and the log is held against the simulation.

    Exit status: 0 whatever the log shows, 2 bad input.

    \b
    Examples:
      kubectl -n akash-services logs akash-provider-0 | akash-sim logs -
      akash-sim logs provider.log provider.yaml status.json --order 24000103
    """
    with refusing_bad_input(output), progress_bar("reading the log") as progress:
        report = akash_sim.logs(
            *files,
            order=order,
            client_version=client_version,
            provider_version=provider_version,
            idle=idle,
            akt_usd=akt_usd,
            gpu_table=gpu_table,
            owner=owner,
            price_script=price_script,
            run_embedded_script=run_embedded_script,
            remote=remote,
            progress=progress,
        )
    print_report(report, output, verbose)
