"""What `inventory` answers."""

from collections.abc import Callable

from attrs import field

from akash_sim.model.finding import Finding, Report
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.provider import Provider
from akash_sim.model.report import InputRead
from akash_sim.records import frozen


@frozen(kw_only=True)
class InventoryReport(Report):
    """What `inventory` answers. Its `provider` is what `decide` takes."""

    provider: Provider
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]
    sources: tuple[InputRead, ...]
    gpu_table: GpuTable = field(repr=False)
    # The text of a provider file that decides as the sources do, and holds no secret.
    snapshot: Callable[[], str] = field(repr=False, eq=False)
