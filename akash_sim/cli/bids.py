"""The commands for one SDL."""

from typing import Annotated

import typer

import akash_sim
from akash_sim.cli import options
from akash_sim.cli.live import with_live_sources
from akash_sim.cli.output import ExitStatus, Format, print_report, refusing_bad_input
from akash_sim.loading.options import DEFAULT_TIMEOUT, Remote
from akash_sim.model.decision import Verdict

_EXIT_STATUS = {
    Verdict.BID: ExitStatus.YES,
    Verdict.DECLINE: ExitStatus.NO,
    Verdict.UNKNOWN: ExitStatus.UNKNOWN,
}


@with_live_sources()
def bid(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SDL PROVIDER [FILE...]",
            help="Files or URLs in any order; - is standard input.",
        ),
    ] = None,
    output: options.FormatOption = Format.TEXT,
    verbose: Annotated[
        bool, typer.Option("-v", "--verbose", help="Show every gate and node.")
    ] = False,
    client_version: options.ClientVersion = None,
    provider_version: options.ProviderVersion = None,
    idle: options.Idle = False,
    akt_usd: options.AktUsd = None,
    gpu_table: options.GpuTable = None,
    via_console: options.ViaConsole = False,
    after_upgrade: options.AfterUpgrade = False,
    fix: options.Fix = None,
    unsafe_fixes: options.UnsafeFixes = False,
    owner: options.Owner = None,
    node: options.Node = None,
    price_script: options.PriceScript = None,
    run_embedded_script: options.RunEmbeddedScript = False,
    tenant: options.Tenant = None,
    *,
    remote: Remote,
) -> None:
    """Would this provider bid on this SDL, at what price, and if not, why?

    Orders from the chain can stand for the SDL. For the provider, give whatever you have: Helm
    values, its status, its chain, audit or Console record, or the output of kubectl.

    Exit status: 0 bids, 1 declines, 2 bad input, 3 the inputs cannot settle it.

    \b
    Examples:
      akash-sim bid deploy.yaml provider.yaml status.json
      akash-sim bid deploy.yaml provider.yaml --kube --fix provider.yaml
    """
    with refusing_bad_input(output):
        report = akash_sim.bid(
            *files or (),
            client_version=client_version,
            provider_version=provider_version,
            idle=idle,
            akt_usd=akt_usd,
            gpu_table=gpu_table,
            via_console=via_console,
            after_upgrade=after_upgrade,
            fix=fix,
            unsafe_fixes=unsafe_fixes,
            owner=owner,
            node=node,
            price_script=price_script,
            run_embedded_script=run_embedded_script,
            tenant=tenant,
            remote=remote,
        )
    print_report(report, output, verbose)
    raise typer.Exit(_EXIT_STATUS[report.verdict])


def order(
    sdl: Annotated[
        str, typer.Argument(metavar="SDL", help="Or orders from the chain; - is standard input.")
    ],
    output: options.FormatOption = Format.TEXT,
    client_version: options.ClientVersion = None,
    provider_version: options.ProviderVersion = None,
    via_console: options.ViaConsole = False,
    insecure: options.Insecure = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Which orders and attribute keys does this SDL make?

    Exit status: 0 the client accepts the SDL, 2 it refuses it.

    \b
    Example:
      akash-sim order deploy.yaml
    """
    with refusing_bad_input(output):
        report = akash_sim.order(
            sdl,
            client_version=client_version,
            provider_version=provider_version,
            via_console=via_console,
            remote=Remote(insecure=insecure, timeout=timeout),
        )
    print_report(report, output)
