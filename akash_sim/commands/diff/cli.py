"""The command line of `diff`."""

from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import CLIENT, LIVE, PROVIDER, SCRIPT, with_options
from akash_sim.cli.output import Output
from akash_sim.cli.process import ExitStatus
from akash_sim.cli.progress import progress_bar

ForOneSide = Annotated[str | None, typer.Option(metavar="VERSION", help="For that side alone.")]


@with_options(
    *CLIENT,
    *PROVIDER,
    *SCRIPT,
    *LIVE,
    "draws",
    "tenant",
    verbose="Show every kind in full, every given order, and every input.",
)
def command(
    output: Output,
    old: Annotated[str, typer.Argument(metavar="OLD", help="As it is; - is standard input.")],
    new: Annotated[
        str | None,
        typer.Argument(metavar="NEW", help="As it would be. Leave it out to compare versions."),
    ] = None,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE...]", help="For both sides: a status, audits, kubectl."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on any change, simulated or not.")
    ] = False,
    max_price_change: Annotated[
        str | None,
        typer.Option(metavar="PERCENT", help="Fail if an order's price moves more, up or down."),
    ] = None,
    orders: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Try these too: an SDL, chain orders, or a folder."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeat a run.  [default: a new one]")
    ] = None,
    save: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write each SDL that is shown to this folder.")
    ] = None,
    old_provider_version: ForOneSide = None,
    new_provider_version: ForOneSide = None,
    old_client_version: ForOneSide = None,
    new_client_version: ForOneSide = None,
    **options: Any,
) -> None:
    """Which orders does a change of configuration or version lose, gain or reprice?

    Each kind of difference is shown once, with the smallest SDL that has it. Helm values alone
    will do: an order that had no blocker and now has one is lost. A changed key that is not
    simulated is named. OLD and NEW are each laid over the files of `-f`.

    Exit status: 0 no order is lost, 1 one is or a limit is passed, 2 bad input.

    \b
    Examples:
      akash-sim diff deployed.yaml provider.yaml status.json
      git show HEAD:provider.yaml | akash-sim diff - provider.yaml
      akash-sim diff provider.yaml --new-provider-version 0.16.5
    """
    with progress_bar("trying orders") as progress:
        report = akash_sim.diff(
            old,
            new,
            *files or (),
            orders=orders or (),
            seed=seed,
            strict=strict,
            max_price_change=max_price_change,
            save=save,
            old_provider_version=old_provider_version,
            new_provider_version=new_provider_version,
            old_client_version=old_client_version,
            new_client_version=new_client_version,
            progress=progress,
            **options,
        )
    output.print(report)
    raise typer.Exit(ExitStatus.YES if report.passed else ExitStatus.NO)
