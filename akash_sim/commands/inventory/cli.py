"""The command line of `inventory`."""

from typing import Annotated, Any

import typer
from attrs import evolve

import akash_sim
from akash_sim.cli.options import LIVE, PROVIDER, Files, with_options
from akash_sim.cli.output import Output, OwnFormat
from akash_sim.model.finding import usage

_SNAPSHOT = OwnFormat(lambda report: report.snapshot())


@with_options(*PROVIDER, *LIVE, "node", formats={"yaml": _SNAPSHOT})
def command(
    output: Output,
    files: Files = None,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="PARTS", help="Leave prices, names or both out of a snapshot."),
    ] = None,
    **options: Any,
) -> None:
    """What does the provider believe it has: nodes, cards, pools, IPs and attributes?

    `--format yaml` gives a snapshot: one provider file that decides as all these inputs do, and
    holds no secret.

    \b
    Examples:
      akash-sim inventory provider.yaml status.json
      akash-sim inventory provider.yaml --kube --format yaml > snapshot.yaml
      akash-sim inventory provider.yaml --kube --format yaml --without prices,names
    """
    if without and output.format != "yaml":
        raise usage("`--without` applies only to a snapshot", "add `--format yaml`")
    report = akash_sim.inventory(*files or (), **options)
    if without:
        text = report.snapshot(without=without)
        report = evolve(report, snapshot=lambda: text)
    output.print(report)
