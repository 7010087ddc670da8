"""The command line of `attributes`."""

from typing import Any

import akash_sim
from akash_sim.cli.options import LIVE, Files, with_options
from akash_sim.cli.output import AS_A_FILE, Output


@with_options(*LIVE, "values", "provider_version", "gpu_table", "node", formats={"text": AS_A_FILE})
def command(output: Output, files: Files = None, **options: Any) -> None:
    """Print the complete `attributes:` list for the hardware, to paste into Helm's values.

    Give the values too, and the attributes that are not about hardware are kept.

    \b
    Examples:
      akash-sim attributes provider.yaml --kube
      lspci -nn | akash-sim attributes -
    """
    output.print(akash_sim.attributes(*files or (), **options))
