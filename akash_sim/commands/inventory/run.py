"""Merging the inputs into one provider."""

from typing import Unpack

from akash_sim.commands.inventory.report import InventoryReport
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.running.cluster import about_the_cluster
from akash_sim.inputs.provider_file.snapshot import snapshot_writer
from akash_sim.loading.inputs import load_provider
from akash_sim.loading.options import File, Options, ProviderOptions
from akash_sim.model.finding import as_warnings
from akash_sim.model.gpu_table import built_in_table


def inventory(*files: File, **options: Unpack[ProviderOptions]) -> InventoryReport:
    """What the provider believes that it has. Raises `InputError`."""
    loaded = load_provider(files, Options(**options))
    known, idle = loaded.merged, loaded.options.idle
    provider, table = known.provider, known.table
    own_table = None if table is built_in_table() else table
    return InventoryReport(
        provider=provider,
        findings=as_warnings(
            about_the_cluster(known.hardware, [*loaded.findings, *known.findings])
        ),
        assumptions=tuple(assumptions.about_provider(provider, idle)),
        sources=loaded.sources,
        gpu_table=table,
        snapshot=snapshot_writer(known.facts, provider, own_table, idle),
    )
