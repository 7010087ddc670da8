"""Proposals for an order that does not fit. Each cut is a loss, and none takes more than half."""

from collections.abc import Iterator

from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.obstacles import nearest_visits
from akash_sim.fixes.tenant.cards import another_card
from akash_sim.fixes.tenant.proposals import is_too_little, sacrifice
from akash_sim.model import reasons
from akash_sim.model.cluster import Resource
from akash_sim.model.decision import Gate
from akash_sim.model.fix import Keep, Proposal, Rewrite
from akash_sim.model.order import Unit, Volume
from akash_sim.model.placement import Shortage, UnitPlacement
from akash_sim.model.quantity import GI, MI, format_bytes, format_cpu
from akash_sim.model.wording import counted, listed
from akash_sim.records import frozen
from akash_sim.source.text import Span


@frozen
class _Cut:
    what: str  # is then asked for
    loss: str
    change: Rewrite
    touches: Keep


def volumes_of_class(name: str, case: Case) -> list[tuple[Unit, Volume]]:
    return [
        (unit, volume)
        for unit in case.order.units
        for volume in unit.volumes
        if volume.persistent and volume.storage_class == name
    ]


def within_the_pool(reason: reasons.PoolTooSmall, case: Case) -> Iterator[Proposal]:
    for _, volume in volumes_of_class(reason.storage_class, case)[:1]:
        left, what = volume.size * reason.free // reason.asked, f"of `{reason.storage_class}`"
        if cut := _smaller(volume.span, volume.size, left, what, Keep.STORAGE):
            yield _asking_for([cut])


def for_placement(placement: UnitPlacement, case: Case) -> Iterator[Proposal]:
    """Propose another card, or to shrink the unit. If several do not fit, a cut is a guess."""
    unit, nearest = placement.need.unit, nearest_visits(placement)
    failures = case.decision.step(Gate.CAPACITY).reasons
    if not nearest or sum(isinstance(reason, reasons.Unplaced) for reason in failures) > 1:
        return
    lacks_the_card = nearest[0].lacks_the_card and not placement.placed
    if unit.gpus:
        yield from another_card(unit, case, only_with_room=not lacks_the_card)
    if placement.placed:
        yield from _fewer_replicas(unit, placement.placed)
    elif not lacks_the_card:
        shortages = nearest[0].shortages
        cuts = [cut for shortage in shortages if (cut := _cut(shortage, unit, case))]
        if cuts and len(cuts) == len(shortages):
            yield _asking_for(cuts)


def within_the_total(shortage: Shortage, case: Case) -> Iterator[Proposal]:
    """Propose to ask for no more than the nodes have free in sum. That may still not fit."""
    unit, *others = case.order.units
    fitting = shortage.free * unit.count // shortage.asked
    if others:
        return
    if fitting:
        yield from _fewer_replicas(unit, fitting)
    elif unit.count == 1 and (cut := _cut(shortage, unit, case)):
        yield _asking_for([cut], "ask for at most {} (all nodes together have that free)")


def _fewer_replicas(unit: Unit, count: int) -> Iterator[Proposal]:
    span = unit.origin.count
    if span and len(unit.origin.services) == 1 and not is_too_little(count, unit.count):
        title, loss = (
            f"ask for {counted(count, 'replica')}",
            f"{unit.count - count} of {unit.count} replicas",
        )
        gpus = [Keep.GPU_COUNT] if unit.gpus else []
        yield sacrifice(title, [Rewrite(span, str(count))], loss, Keep.REPLICAS, *gpus)


def _asking_for(cuts: list[_Cut], title: str = "ask for {}") -> Proposal:
    what, loss = listed(cut.what for cut in cuts), listed(cut.loss for cut in cuts)
    touched = {cut.touches for cut in cuts}
    if Keep.GPU_COUNT in touched:
        touched.add(Keep.GPU_MEMORY)  # a model is spread over all the cards of its replica
    return sacrifice(title.format(what), (cut.change for cut in cuts), loss, *touched)


def _cut(shortage: Shortage, unit: Unit, case: Case) -> _Cut | None:
    lacking, levels, origin = shortage.asked - shortage.free, case.provider.overcommit, unit.origin
    disks = (volume for volume in unit.volumes if not volume.attributes)
    disk = max(disks, key=lambda volume: volume.size, default=None)
    what = shortage.resource.value

    if shortage.resource is Resource.CPU and origin.cpu:
        left = unit.cpu - lacking * levels.cpu
        # A fraction goes in millicores, as the Go client reads decimals as floats.
        text = f"{left}m" if left % 1000 else str(left // 1000)
        loss = f"{format_cpu(unit.cpu - left)} of {format_cpu(unit.cpu)} CPUs"
        cut = _Cut(f"{text} {what}", loss, Rewrite(origin.cpu, text), Keep.CPU)
        return None if is_too_little(left, unit.cpu) else cut
    if shortage.resource is Resource.GPU and origin.gpu:
        left = shortage.free
        loss = f"{unit.gpus - left} of {unit.gpus} GPUs"
        cut = _Cut(counted(left, "GPU"), loss, Rewrite(origin.gpu, str(left)), Keep.GPU_COUNT)
        return None if is_too_little(left, unit.gpus) else cut
    if shortage.resource is Resource.MEMORY:
        left = unit.memory - lacking * levels.memory
        return _smaller(origin.memory, unit.memory, left, what, Keep.MEMORY)
    if shortage.resource is Resource.EPHEMERAL and disk:
        left = disk.size - lacking * levels.storage
        return _smaller(disk.span, disk.size, left, what, Keep.STORAGE)
    return None


def _smaller(span: Span | None, asked: int, most: int, what: str, touches: Keep) -> _Cut | None:
    """Return the cut of a size to the most whole gibibytes, or else mebibytes, that fit."""
    step, suffix = (GI, "Gi") if most >= GI else (MI, "Mi")
    left, text = most // step * step, f"{most // step}{suffix}"
    if span is None or is_too_little(left, asked):
        return None
    loss = f"{format_bytes(asked - left)} of {what.removeprefix('of ')}"
    return _Cut(f"{text} {what}", loss, Rewrite(span, text), touches)
