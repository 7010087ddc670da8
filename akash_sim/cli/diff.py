"""The command that compares two configurations."""

from typing import Annotated

import typer

import akash_sim
from akash_sim.cli import options
from akash_sim.cli.hypothesis_cache import leaving_no_cache
from akash_sim.cli.live import with_live_sources
from akash_sim.cli.output import ExitStatus, Format, print_report, refusing_bad_input
from akash_sim.cli.progress import progress_bar
from akash_sim.loading.options import DEFAULT_DRAWS, Remote

ForOneSide = Annotated[str | None, typer.Option(metavar="VERSION", help="For that side alone.")]


@with_live_sources()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="As it is; - is standard input.")],
    new: Annotated[
        str | None,
        typer.Argument(metavar="NEW", help="As it would be. Leave it out to compare versions."),
    ] = None,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE...]", help="For both sides: a status, audits, kubectl."),
    ] = None,
    output: options.FormatOption = Format.TEXT,
    verbose: Annotated[
        bool, typer.Option("-v", "--verbose", help="Name every given order, and every input.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on a gain or a new price too.")
    ] = False,
    orders: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Try these too: an SDL, chain orders, or a folder."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeat a run.  [default: a new one]")
    ] = None,
    draws: options.Draws = DEFAULT_DRAWS,
    save: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write each SDL that is shown to this folder.")
    ] = None,
    provider_version: options.ProviderVersion = None,
    old_provider_version: ForOneSide = None,
    new_provider_version: ForOneSide = None,
    client_version: options.ClientVersion = None,
    old_client_version: ForOneSide = None,
    new_client_version: ForOneSide = None,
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
    """Which orders does a change of configuration or version lose, gain or reprice?

    Each kind of difference is shown once, with the smallest SDL that has it. Helm values alone
    will do: an order that had no blocker and now has one is lost.

    Exit status: 0 no order is lost, 1 one is, 2 bad input.

    \b
    Examples:
      akash-sim diff deployed.yaml provider.yaml status.json
      git show HEAD:provider.yaml | akash-sim diff - provider.yaml
      akash-sim diff provider.yaml --new-provider-version 0.16.5
    """
    with refusing_bad_input(output), leaving_no_cache(), progress_bar("trying orders") as progress:
        report = akash_sim.diff(
            old,
            new,
            *files or (),
            orders=orders or (),
            seed=seed,
            draws=draws,
            strict=strict,
            save=save,
            provider_version=provider_version,
            old_provider_version=old_provider_version,
            new_provider_version=new_provider_version,
            client_version=client_version,
            old_client_version=old_client_version,
            new_client_version=new_client_version,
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
    print_report(report, output, verbose)
    raise typer.Exit(ExitStatus.YES if report.passed else ExitStatus.NO)
