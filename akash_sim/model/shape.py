"""An order or a bid as the quantities that a provider charges for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from akash_sim.model.gpu import GpuKey
from akash_sim.model.order import Unit
from akash_sim.model.provider import EPHEMERAL
from akash_sim.model.quantity import GI

CPU, MEMORY, ENDPOINT, IP = "cpu", "memory", "endpoint", "ip"
_STORAGE, _GPU = "storage/", "gpu/"

Shape = tuple[tuple[str, float], ...]
"""How much there is of each part, by name: cores, gibibytes, routes, IPs and cards."""


def storage_part(storage_class: str | None) -> str:
    return _STORAGE + (storage_class or EPHEMERAL)


def gpu_part(key: GpuKey) -> str:
    """Name a card as it was asked for. A price script may charge each spelling differently."""
    return _GPU + "/".join((key.model, key.ram or "", key.interface or ""))


def is_storage(part: str) -> bool:
    return part.startswith(_STORAGE)


def card_in(part: str) -> GpuKey | None:
    if not part.startswith(_GPU):
        return None
    model, ram, interface, *_ = *part.removeprefix(_GPU).split("/"), "", ""
    return GpuKey("nvidia", model, ram or None, interface or None)


def shape_of(units: Iterable[Unit], cards: Mapping[int, GpuKey]) -> Shape:
    """Add up all replicas, as the stock script does. `cards` has the card of each unit, by id."""
    total: dict[str, float] = defaultdict(float)
    for unit in units:
        total[CPU] += unit.cpu * unit.count / 1000
        total[MEMORY] += unit.memory * unit.count / GI
        total[ENDPOINT] += len(unit.endpoints)
        total[IP] += len(unit.leased_ips)
        for volume in unit.volumes:
            total[storage_part(volume.storage_class)] += volume.size * unit.count / GI
        if unit.id in cards:
            total[gpu_part(cards[unit.id])] += unit.gpus * unit.count
    return tuple(sorted((part, amount) for part, amount in total.items() if amount))
