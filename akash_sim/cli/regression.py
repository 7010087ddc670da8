"""The commands for regression tests."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

import akash_sim
from akash_sim.api.options import CONSOLE_URL, DEFAULT_DRAWS, DEFAULT_TIMEOUT, Remote
from akash_sim.cli import options
from akash_sim.cli.output import Format, ScenarioFormat, answer
from akash_sim.cli.progress import progress_bar
from akash_sim.model.comparison import DiffReport
from akash_sim.model.scenario import ScenarioReport

Draws = Annotated[
    int, typer.Option(metavar="N", help="How many orders to draw after those on the edges.")
]
ForOneSide = Annotated[str | None, typer.Option(metavar="VERSION", help="For that side alone.")]


@contextmanager
def _leaving_no_cache() -> Iterator[None]:
    """Hypothesis would make a `.hypothesis` folder among the user's files."""
    with TemporaryDirectory() as folder:
        os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", folder)
        yield


def _no_other_file(path: str | None) -> str | None:
    """`--junit scenarios/*.yaml` is an easy slip, and would cost the first of them."""
    if path and Path(path).is_file() and Path(path).suffix.lower() != ".xml":
        raise typer.BadParameter(f"{path!r} exists and is no .xml file, so it is not replaced")
    return path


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
    draws: Draws = DEFAULT_DRAWS,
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
    live: options.Live = False,
    provider_url: options.ProviderUrl = None,
    console_url: options.ConsoleUrl = CONSOLE_URL,
    kube: options.Kube = False,
    context: options.Context = None,
    insecure: options.Insecure = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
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
    remote = Remote(
        live=live,
        provider_url=provider_url,
        console_url=console_url,
        kube=kube,
        context=context,
        insecure=insecure,
        timeout=timeout,
    )

    def compare() -> DiffReport:
        with _leaving_no_cache(), progress_bar("trying orders") as progress:
            return akash_sim.diff(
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

    answer(compare, output, verbose)


def run_scenarios(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Scenario files, or folders of them.")
    ],
    output: Annotated[
        ScenarioFormat,
        typer.Option("--format", help="Text for people; the others for programs and CI."),
    ] = ScenarioFormat.TEXT,
    verbose: Annotated[
        bool, typer.Option("-v", "--verbose", help="Show every gate and node of a failure.")
    ] = False,
    junit: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", callback=_no_other_file, help="Write JUnit XML to this file as well."
        ),
    ] = None,
    save: Annotated[
        bool, typer.Option("--save", help="Add each counterexample to its file as an example.")
    ] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="Another one draws other orders.")] = 0,
    draws: Draws = DEFAULT_DRAWS,
    provider_version: options.ProviderVersion = None,
    client_version: options.ClientVersion = None,
    idle: options.Idle = False,
    akt_usd: options.AktUsd = None,
    gpu_table: options.GpuTable = None,
    via_console: options.ViaConsole = False,
    price_script: options.PriceScript = None,
    run_embedded_script: options.RunEmbeddedScript = False,
    tenant: options.Tenant = None,
) -> None:
    """Run the examples and properties in scenario files. An option beats a file's setting.

    Exit status: 0 all pass, 1 one fails, 2 bad input, 3 the inputs cannot settle one.

    \b
    A scenario file:
      format_version: 1
      provider: [provider.yaml, status.json]
      examples:
        - {sdl: deploy.yaml, expect: {verdict: bid}}
      properties:
        - every-card-gets-a-bid
        - every-bid-can-run
        - {property: no-bid-below, usd_per_month: 900, per_gpu: a100}

    \b
    Example:
      akash-sim test scenarios/ --junit report.xml
    """

    def run() -> ScenarioReport:
        with _leaving_no_cache(), progress_bar("running tests") as progress:
            return akash_sim.run_scenarios(
                *paths,
                seed=seed,
                draws=draws,
                save=save,
                provider_version=provider_version,
                client_version=client_version,
                idle=idle,
                akt_usd=akt_usd,
                gpu_table=gpu_table,
                via_console=via_console,
                price_script=price_script,
                run_embedded_script=run_embedded_script,
                tenant=tenant,
                progress=progress,
            )

    answer(run, output, verbose, junit=junit)
