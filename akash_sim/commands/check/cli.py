"""The command line of `check`."""

from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import FIXES, LIVE, PROVIDER, SCRIPT, Files, codes, with_options
from akash_sim.cli.output import Output, OwnFormat, as_json_text
from akash_sim.cli.process import ExitStatus

_FORMATS = {
    "sarif": OwnFormat(
        lambda report: as_json_text(akash_sim.to_sarif(report)), holds_findings=True
    ),
    "github": OwnFormat(lambda report: akash_sim.to_annotations(report), holds_findings=True),
}


@with_options(*PROVIDER, *FIXES, *SCRIPT, *LIVE, "node", "tenant", formats=_FORMATS)
def command(
    output: Output,
    files: Files = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a warning too.")] = False,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="Leave out findings of this code.", autocompletion=codes),
    ] = None,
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
