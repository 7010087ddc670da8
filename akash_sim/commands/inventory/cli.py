"""The command line of `inventory`."""

from typing import Any

import akash_sim
from akash_sim.cli.options import LIVE, PROVIDER, Files, with_options
from akash_sim.cli.output import Output, OwnFormat

_SNAPSHOT = OwnFormat(lambda report: report.snapshot())


@with_options(*PROVIDER, *LIVE, "node", formats={"yaml": _SNAPSHOT})
def command(output: Output, files: Files = None, **options: Any) -> None:
    """What does the provider believe it has: nodes, cards, pools, IPs and attributes?

    `--format yaml` gives a snapshot: one provider file that decides as all these inputs do, and
    holds no secret.

    \b
    Examples:
      akash-sim inventory provider.yaml status.json
      akash-sim inventory provider.yaml --kube --format yaml > snapshot.yaml
    """
    output.print(akash_sim.inventory(*files or (), **options))
