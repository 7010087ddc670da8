"""What the tenant could change. Whatever shrinks the workload or lowers a guard is only advice."""

import re
from collections.abc import Iterable, Iterator

from akash_sim.diagnose import bid
from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.obstacles import nearest_visits
from akash_sim.diagnose.bid.order_slips import mistyped_auditor
from akash_sim.diagnose.hardware.spelling import advertising
from akash_sim.engine.gpus import intended_keys
from akash_sim.fixes.operator import is_same_but_for_spelling
from akash_sim.model import reasons
from akash_sim.model.attributes import Attribute, unmet, value_of
from akash_sim.model.cluster import Resource
from akash_sim.model.decision import Gate
from akash_sim.model.fix import AddBeside, Change, Drop, DropPath, Proposal, Rewrite, Safety, Side
from akash_sim.model.gpu import ANY_MODEL, keys_of
from akash_sim.model.limits import MAX_UNIT_PRICE
from akash_sim.model.missing import Missing
from akash_sim.model.order import CONSOLE_AUDITOR, TEE_TYPE, Unit, Volume
from akash_sim.model.placement import Shortage, UnitPlacement
from akash_sim.model.quantity import GI, MI
from akash_sim.model.reasons import Reason
from akash_sim.model.wording import counted, listed

_MODEL_WITH_RAM = re.compile(r"""["']?(\w+)/(\d+Gi)["']?""")


def _proposal(title: str, safety: Safety, changes: Iterable[Change]) -> Proposal:
    return Proposal(title, Side.TENANT, safety, tuple(changes))


def _advice(title: str, *changes: Change) -> Proposal:
    return _proposal(title, Safety.ADVICE, changes)


def for_reason(reason: Reason, case: Case) -> Iterator[Proposal]:
    """Propose what the tenant could do about a reason, best first."""
    signed_by = case.order.signed_by
    match reason:
        case reasons.GpuNotAdvertised(unit):
            yield from _respelling(unit, case)
            yield from _another_gpu(unit, case)
        case reasons.MalformedGpuKey(unit):
            yield from _respelling(unit, case)
        case reasons.VolumeNotAdvertised(unit, volume):
            yield from _another_volume(unit, volume, case)
        case reasons.NoPool(name):
            for unit, volume in _volumes_of_class(name, case)[:1]:
                yield from _another_volume(unit, volume, case)
        case reasons.PoolTooSmall(name, asked, free):
            for _, volume in _volumes_of_class(name, case)[:1]:
                size = _size(volume.size * free // asked)
                if size and volume.span:
                    yield _advice(f"ask for {size} of `{name}`", Rewrite(volume.span, size))
        case reasons.Unplaced(placement):
            yield from _for_placement(placement, case)
        case reasons.NoSuchCard(need):
            yield from _another_gpu(need.unit, case)
        case reasons.ClusterTooSmall(Resource() as resource, asked, free):
            yield from _within_the_total(Shortage(resource, asked, free), case)
        case reasons.AttributeUnmet(wanted):
            yield from _for_attribute(wanted, case)
        case reasons.NotSigned() if signed_by.span and not signed_by.by_console:
            yield from _the_auditor_meant(case)
            yield _advice("accept a provider that is not audited", Drop(signed_by.span))
        case reasons.AboveCeiling():
            unit, amount = bid.prices.least_amount(reason, case.order)
            if unit.origin.price and amount <= MAX_UNIT_PRICE:
                raised = Rewrite(unit.origin.price, str(amount))
                yield _proposal(f"raise the ceiling to {amount}", Safety.UNSAFE, [raised])
        case _:
            pass


def for_any_provider(reason: Reason) -> Iterator[Proposal]:
    """Propose what is of use only where there are many providers to choose from."""
    if not isinstance(reason, reasons.GpuNotAdvertised | reasons.NoSuchCard):
        return
    unit = reason.unit if isinstance(reason, reasons.GpuNotAdvertised) else reason.need.unit
    span = unit.gpu_keys[0].span
    if span and all(key.model != ANY_MODEL for key in intended_keys(unit)):
        details = Drop(span, beside="ram"), Drop(span, beside="interface")
        yield _advice("accept any NVIDIA card", Rewrite(span, ANY_MODEL, "model"), *details)


def _respelling(unit: Unit, case: Case) -> Iterator[Proposal]:
    changes: list[Change] = []
    for span in (key.span for key in unit.gpu_keys):
        if span and (joined := _MODEL_WITH_RAM.fullmatch(span.text)):
            changes += Rewrite(span, joined[1]), AddBeside(span, "ram", joined[2])
    for attribute, written, meant in bid.gpus.misspelt_in_order(unit, case):
        if attribute.span and meant.model != written.model:
            changes.append(Rewrite(attribute.span, meant.model, beside="model"))
        if attribute.span and meant.ram and meant.ram != written.ram:
            changes.append(Rewrite(attribute.span, meant.ram, beside="ram"))
    if changes:
        yield _proposal("spell the card as providers do", Safety.SAFE, changes)


def _another_gpu(unit: Unit, case: Case) -> Iterator[Proposal]:
    """Propose the same model without its details, else another that is on sale, else no GPU."""
    span, wanted = unit.gpu_keys[0].span, intended_keys(unit)
    on_sale = [
        card
        for card in case.hardware.cards_seen
        if card.vendor == "nvidia" and not unmet((advertising(keys_of(card)[0]),), case.advertised)
    ]
    models = {key.model for key in wanted}
    for card in sorted(on_sale, key=lambda card: card.model not in models)[:1]:
        if span and ANY_MODEL not in models:
            details = Drop(span, beside="ram"), Drop(span, beside="interface")
            yield _advice(f"ask for any {card.model}", Rewrite(span, card.model, "model"), *details)
    if unit.origin.gpu and not on_sale and case.cards == ():
        yield _advice("do without a GPU", Drop(unit.origin.gpu, levels=1))


def _volumes_of_class(name: str, case: Case) -> list[tuple[Unit, Volume]]:
    return [
        (unit, volume)
        for unit in case.order.units
        for volume in unit.volumes
        if volume.persistent and volume.storage_class == name
    ]


def _another_volume(unit: Unit, volume: Volume, case: Case) -> Iterator[Proposal]:
    slots = case.provider.advertised_storage
    names = (value_of(slot, "class") for slot in slots if value_of(slot, "persistent") == "true")
    # Where the pools are not known, the provider's word for a class is all there is.
    possible = (name for name in names if name and case.hardware.offers_class(name) is not False)
    other = next((name for name in possible if name != volume.storage_class), None)
    span = volume.attributes[0].span
    if volume.persistent and other and span:
        yield _advice(f"ask for the class `{other}`", Rewrite(span, other, beside="class"))
    if volume.span:
        mounts = (
            DropPath(volume.span.source, ("services", service, "params", "storage", volume.name))
            for service in unit.origin.services
        )
        dropped = Drop(volume.span, levels=1)
        yield _advice(f"do without the volume `{volume.name}`", dropped, *mounts)


def _the_auditor_meant(case: Case) -> Iterator[Proposal]:
    audits = case.provider.audits
    has_signed = not isinstance(audits, Missing) and CONSOLE_AUDITOR in audits
    if has_signed and (mistyped := mistyped_auditor(case.order.signed_by)):
        named = Rewrite(mistyped, CONSOLE_AUDITOR)
        yield _proposal("name Console's auditor", Safety.UNSAFE, [named])


def _for_attribute(wanted: Attribute, case: Case) -> Iterator[Proposal]:
    if wanted.span is None or wanted.key == TEE_TYPE:
        return
    for held in case.advertised:
        is_slip = held.key == wanted.key and held.value == held.value.lower()
        if is_slip and is_same_but_for_spelling(held, wanted):
            respelt = Rewrite(wanted.span, held.value)
            yield _proposal(f"write `{held.value}`", Safety.SAFE, [respelt])
    yield _advice(f"do not require `{wanted.key}`", Drop(wanted.span))


def _for_placement(placement: UnitPlacement, case: Case) -> Iterator[Proposal]:
    """Propose to shrink a unit that does not fit. If several do not, any cut would be a guess."""
    unit, nearest = placement.need.unit, nearest_visits(placement)
    failures = case.decision.step(Gate.CAPACITY).reasons
    if not nearest or sum(isinstance(reason, reasons.Unplaced) for reason in failures) > 1:
        return
    if placement.placed and unit.origin.count and len(unit.origin.services) == 1:
        fewer = Rewrite(unit.origin.count, str(placement.placed))
        yield _advice(f"ask for {counted(placement.placed, 'replica')}", fewer)
        return

    if nearest[0].lacks_the_card:
        yield from _another_gpu(unit, case)
        return
    shortages = nearest[0].shortages
    cuts = [cut for shortage in shortages if (cut := _cut(shortage, unit, case))]
    if cuts and len(cuts) == len(shortages):
        title = f"ask for {listed(what for what, _ in cuts)}"
        yield _advice(title, *(change for _, change in cuts))


def _within_the_total(shortage: Shortage, case: Case) -> Iterator[Proposal]:
    """Propose to ask for no more than the nodes have free in sum. That may still not fit."""
    unit, *others = case.order.units
    fitting = shortage.free * unit.count // shortage.asked
    if others or len(unit.origin.services) != 1:
        return
    if fitting and unit.origin.count:
        fewer = Rewrite(unit.origin.count, str(fitting))
        yield _advice(f"ask for {counted(fitting, 'replica')}", fewer)
    elif unit.count == 1 and (cut := _cut(shortage, unit, case)):
        yield _advice(f"ask for at most {cut[0]} (all nodes together have that free)", cut[1])


def _cut(shortage: Shortage, unit: Unit, case: Case) -> tuple[str, Rewrite] | None:
    lacking, levels, origin = shortage.asked - shortage.free, case.provider.overcommit, unit.origin
    disks = (volume for volume in unit.volumes if not volume.attributes)
    disk = max(disks, key=lambda volume: volume.size, default=None)
    if shortage.resource is Resource.CPU:
        millicores = unit.cpu - lacking * levels.cpu
        span, text = origin.cpu, _cores(millicores)
    elif shortage.resource is Resource.GPU:
        span, text = origin.gpu, str(shortage.free) if shortage.free else None
    elif shortage.resource is Resource.MEMORY:
        span, text = origin.memory, _size(unit.memory - lacking * levels.memory)
    elif shortage.resource is Resource.EPHEMERAL and disk:
        span, text = disk.span, _size(disk.size - lacking * levels.storage)
    else:
        return None
    what = "GPU" if text == "1" else shortage.resource.value
    return (f"{text} {what}", Rewrite(span, text)) if span and text else None


def _cores(millicores: int) -> str | None:
    """Spell a CPU amount. A fraction goes in millicores, as the client reads decimals as floats."""
    if millicores <= 0:
        return None
    return f"{millicores}m" if millicores % 1000 else str(millicores // 1000)


def _size(most: int) -> str | None:
    if most >= GI:
        return f"{most // GI}Gi"
    if most >= MI:
        return f"{most // MI}Mi"
    return None
