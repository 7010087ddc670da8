"""The command line of `bid`."""

from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import CLIENT, FIXES, LIVE, PROVIDER, SCRIPT, with_options
from akash_sim.cli.output import Output
from akash_sim.cli.process import ExitStatus
from akash_sim.model.decision import Verdict

_EXIT_STATUS = {
    Verdict.BID: ExitStatus.YES,
    Verdict.DECLINE: ExitStatus.NO,
    Verdict.UNKNOWN: ExitStatus.UNKNOWN,
}


@with_options(
    *CLIENT,
    *PROVIDER,
    *FIXES,
    *SCRIPT,
    *LIVE,
    "node",
    "tenant",
    "keep",
    verbose="Show every gate and node.",
)
def command(
    output: Output,
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SDL PROVIDER [FILE...]",
            help="Files or URLs in any order; - is standard input.",
        ),
    ] = None,
    **options: Any,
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
    report = akash_sim.bid(*files or (), **options)
    output.print(report)
    raise typer.Exit(_EXIT_STATUS[report.verdict])
