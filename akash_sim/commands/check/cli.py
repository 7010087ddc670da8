"""The command line of `check`."""

from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import (
    FIXES,
    LIVE,
    PROVIDER,
    SCRIPT,
    Files,
    Ignored,
    Strict,
    with_options,
)
from akash_sim.cli.output import FOR_CI, Output
from akash_sim.cli.process import ExitStatus


@with_options(*PROVIDER, *FIXES, *SCRIPT, *LIVE, "node", "tenant", "rpc_url", formats=FOR_CI)
def command(
    output: Output,
    files: Files = None,
    strict: Strict = False,
    ignore: Ignored = None,
    audit_ready: Annotated[
        bool, typer.Option("--audit-ready", help="Check for all that the auditor asks.")
    ] = False,
    **options: Any,
) -> None:
    """Is this provider ready to earn: do its attributes, hardware and prices agree?

    It checks what the inputs allow, and says what more it could check with others.

    Exit status: 0 no error, 1 something that is meant for sale cannot be sold, 2 bad input.

    \b
    Examples:
      akash-sim check provider.yaml --kube
      akash-sim check provider.yaml status.json --fix provider.yaml
    """
    report = akash_sim.check(
        *files or (), strict=strict, ignore=ignore or (), audit_ready=audit_ready, **options
    )
    output.print(report)
    raise typer.Exit(ExitStatus.YES if report.passed else ExitStatus.NO)
