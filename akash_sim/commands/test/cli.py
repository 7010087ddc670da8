"""The command line of `test`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import CLIENT, PROVIDER, SCRIPT, with_options
from akash_sim.cli.output import Output, OwnFormat
from akash_sim.cli.process import ExitStatus
from akash_sim.cli.progress import progress_bar
from akash_sim.commands.test.report import ScenarioReport
from akash_sim.model.finding import InputError, usage
from akash_sim.workloads.expectation import Result

_EXIT_STATUS = {
    Result.PASSED: ExitStatus.YES,
    Result.FAILED: ExitStatus.NO,
    Result.ERROR: ExitStatus.BAD_INPUT,
    Result.UNKNOWN: ExitStatus.UNKNOWN,
}


def _no_other_file(path: str | None) -> str | None:
    """Refuse to replace a file that is not XML, as the slip `--junit scenarios/*.yaml` would."""
    if path and Path(path).is_file() and Path(path).suffix.lower() != ".xml":
        raise typer.BadParameter(f"{path!r} exists and is no .xml file, so it is not replaced")
    return path


@with_options(
    *CLIENT,
    *PROVIDER,
    *SCRIPT,
    "draws",
    "tenant",
    formats={"junit": OwnFormat(lambda report: akash_sim.to_junit(report), holds_findings=True)},
    verbose="Show every gate and node of a failure.",
)
def command(
    output: Output,
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Scenario files, or folders of them.")
    ],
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
    **options: Any,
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
        with progress_bar("running tests") as progress:
            report = akash_sim.run_scenarios(
                *paths, seed=seed, save=save, progress=progress, **options
            )
    except InputError as error:
        report = error

    output.print(report)
    if junit is not None:
        _save(junit, akash_sim.to_junit(report))
    result = Result.ERROR if isinstance(report, InputError) else report.result
    raise typer.Exit(_EXIT_STATUS[result])


def _save(path: str, text: str) -> None:
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")
    except OSError as error:
        Output().print(usage(f"cannot write `{path}`: {error.strerror}"))
        raise typer.Exit(ExitStatus.BAD_INPUT) from None
