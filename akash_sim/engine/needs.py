"""What a replica takes from its node and from the storage pools."""

import math
from collections.abc import Iterable

from akash_sim.engine.gpus import last_of_each_model, parse_key, placement_keys
from akash_sim.model.attributes import RAM_CLASS, value_of
from akash_sim.model.cluster import Resource
from akash_sim.model.gpu import GpuKey
from akash_sim.model.order import Order, Unit
from akash_sim.model.placement import Need
from akash_sim.model.provider import Provider
from akash_sim.model.quantity import MI
from akash_sim.model.rules import ProviderRules

_SIDECAR_CPU = 100
_SIDECAR_MEMORY = 64 * MI
_GPU_SIDECAR_MEMORY = 128 * MI
TEE_PLATFORM_LABELS = (
    "intel.feature.node.kubernetes.io/tdx",
    "amd.feature.node.kubernetes.io/snp",
)


def committed(amount: int, level: int) -> int:
    """Return what the provider sets aside for a request, in Go's own floating-point steps."""
    if level == 1:
        return amount
    share = float(amount) * (1.0 / level)
    return max(1, math.floor(share + 0.5))


def need_of(unit: Unit, order: Order, provider: Provider) -> Need:
    rules, levels = provider.rules, provider.overcommit
    group = unit.interconnect_group if rules.interconnect else None
    sidecar_cpu, sidecar_memory = _tee_overhead(order, provider)

    memory = committed(unit.memory, levels.memory) + sidecar_memory
    ephemeral = 0
    classes: tuple[str, ...] = ()
    for volume in unit.volumes:
        name = volume.storage_class
        if volume.persistent:
            classes += (name,) if name and name not in classes else ()
        elif name == RAM_CLASS and rules.ram_volumes_use_memory:
            memory += committed(volume.size, levels.storage)
        else:
            ephemeral += committed(volume.size, levels.storage)

    amounts = {
        Resource.CPU: committed(unit.cpu, levels.cpu) + sidecar_cpu,
        Resource.INTERCONNECT: unit.gpus if group is not None else 0,
        Resource.GPU: unit.gpus,
        Resource.MEMORY: memory,
        Resource.EPHEMERAL: ephemeral,
    }
    kept, dropped = _kept_and_dropped(unit, rules) if unit.gpu_attributes else ((), ())
    return Need(
        unit=unit,
        amounts={resource: amount for resource, amount in amounts.items() if amount},
        sidecar_cpu=sidecar_cpu,
        gpu_keys=kept,
        dropped_keys=dropped,
        storage_classes=classes,
        architecture=value_of(unit.cpu_attributes, "arch") if rules.cpu_architecture else None,
        interconnect_group=group,
        fabric=order.fabric_pin if group is not None else None,
    )


def _kept_and_dropped(
    unit: Unit, rules: ProviderRules
) -> tuple[tuple[GpuKey, ...], tuple[GpuKey, ...]]:
    keys = [key for wanted in placement_keys(unit, rules) if (key := parse_key(wanted.key, rules))]
    if len(keys) < 2:
        return tuple(keys), ()
    kept = last_of_each_model(keys)
    return kept, tuple(key for key in keys if key not in kept)


def pool_demand(units: Iterable[Unit], provider: Provider) -> dict[str, int]:
    """Return the bytes that all replicas draw, by storage class. Each has its own copy."""
    demand: dict[str, int] = {}
    for unit in units:
        for volume in unit.volumes:
            if volume.persistent and (name := volume.storage_class):
                size = committed(volume.size, provider.overcommit.storage)
                demand[name] = demand.get(name, 0) + size * unit.count
    return demand


def _tee_overhead(order: Order, provider: Provider) -> tuple[int, int]:
    if not (order.tee and provider.rules.tee):
        return 0, 0
    has_platform = any(
        label.key in TEE_PLATFORM_LABELS and label.value == "true"
        for node in provider.cluster.known_nodes
        for label in node.labels
    )
    on_gpu = order.tee == "cpu-gpu" and has_platform
    return _SIDECAR_CPU, _GPU_SIDECAR_MEMORY if on_gpu else _SIDECAR_MEMORY
