"""The command line of `logs`."""

from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import LIVE, PROVIDER, SCRIPT, with_options
from akash_sim.cli.output import Output
from akash_sim.cli.process import ExitStatus
from akash_sim.cli.progress import progress_bar


@with_options(*PROVIDER, *SCRIPT, *LIVE, "client_version", verbose="Explain every cause.")
def command(
    output: Output,
    files: Annotated[
        list[str],
        typer.Argument(metavar="LOG [FILE...]", help="In any order; - is standard input."),
    ],
    order: Annotated[
        str | None, typer.Option(metavar="DSEQ", help="Trace this one order in full.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on an error that is the provider's to mend.")
    ] = False,
    **options: Any,
) -> None:
    """Which orders and leases did this provider lose, and why? Is it well?

    The log alone often says enough. With the provider's files, its status or the orders from the
    chain, more declines are explained, and the log is held against the simulation.

    Exit status: 0 whatever the log shows, 1 an error under --strict, 2 bad input.

    \b
    Examples:
      kubectl -n akash-services logs akash-provider-0 | akash-sim logs -
      akash-sim logs provider.log provider.yaml status.json --order 24000103
    """
    with progress_bar("reading the log") as progress:
        report = akash_sim.logs(*files, order=order, strict=strict, progress=progress, **options)
    output.print(report)
    raise typer.Exit(ExitStatus.YES if report.passed else ExitStatus.NO)
