"""The command that runs scenario files."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import akash_sim
from akash_sim.cli import options
from akash_sim.cli.hypothesis_cache import leaving_no_cache
from akash_sim.cli.output import ExitStatus, Format, print_file, print_report
from akash_sim.cli.progress import progress_bar
from akash_sim.loading.options import DEFAULT_DRAWS
from akash_sim.model.finding import InputError, usage
from akash_sim.model.scenario import Result, ScenarioReport
from akash_sim.render.junit import to_junit

_EXIT_STATUS = {
    Result.PASSED: ExitStatus.YES,
    Result.FAILED: ExitStatus.NO,
    Result.ERROR: ExitStatus.BAD_INPUT,
    Result.UNKNOWN: ExitStatus.UNKNOWN,
}


class ScenarioFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    JUNIT = "junit"


def _no_other_file(path: str | None) -> str | None:
    """`--junit scenarios/*.yaml` is an easy slip, and would cost the first of them."""
    if path and Path(path).is_file() and Path(path).suffix.lower() != ".xml":
        raise typer.BadParameter(f"{path!r} exists and is no .xml file, so it is not replaced")
    return path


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
    draws: options.Draws = DEFAULT_DRAWS,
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
    A scenario file, whose paths start at its own folder:
      format_version: 1
      provider: [../provider.yaml, ../status.json, ../nodes.txt]
      examples:
        - {sdl: ../deploy.yaml, expect: {verdict: bid}}
      properties:
        - every-card-gets-a-bid
        - every-bid-can-run
        - {property: no-bid-below, usd_per_month: 900, per_gpu: a100}

    \b
    Example:
      akash-sim test scenarios/ --junit report.xml
    """
    report: ScenarioReport | InputError
    try:
        with leaving_no_cache(), progress_bar("running tests") as progress:
            report = akash_sim.run_scenarios(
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
    except InputError as error:
        report = error

    if output is ScenarioFormat.JUNIT:
        print_file(to_junit(report))
    else:
        print_report(report, output, verbose)
    if junit is not None:
        _save(junit, to_junit(report))
    raise typer.Exit(
        _EXIT_STATUS[Result.ERROR if isinstance(report, InputError) else report.result]
    )


def _save(path: str, text: str) -> None:
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")
    except OSError as error:
        print_report(usage(f"cannot write `{path}`: {error.strerror}"), Format.TEXT)
        raise typer.Exit(ExitStatus.BAD_INPUT) from None
