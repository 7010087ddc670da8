"""Merging the inputs into one provider."""

from collections.abc import Callable
from typing import Unpack

from attrs import field

from akash_sim.diagnose import assumptions
from akash_sim.diagnose.running.cluster import about_the_cluster
from akash_sim.inputs.provider_file.snapshot import snapshot_writer
from akash_sim.loading.inputs import load_provider
from akash_sim.loading.options import File, Options, ProviderOptions
from akash_sim.model.finding import Finding, Report, as_warnings
from akash_sim.model.gpu_table import GpuTable, built_in_table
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
    # It takes `without=["prices", "names"]`, for a file that is to be shown in public.
    snapshot: Callable[..., str] = field(repr=False, eq=False)


def inventory(*files: File, **options: Unpack[ProviderOptions]) -> InventoryReport:
    """Return what the provider believes that it has. Raises `InputError`."""
    loaded = load_provider(files, Options(**options))
    merged, idle = loaded.merged, loaded.options.idle
    provider, table = merged.provider, merged.table
    own_table = None if table is built_in_table() else table
    findings = about_the_cluster(merged.hardware, [*loaded.findings, *merged.findings])
    return InventoryReport(
        provider=loaded.with_origin(provider),
        findings=as_warnings(findings),
        assumptions=tuple(assumptions.about_provider(provider, idle)),
        sources=loaded.sources,
        gpu_table=table,
        snapshot=snapshot_writer(merged.facts, provider, own_table, idle),
    )
