"""Findings for a kind of storage that the provider does not advertise, or only by half."""

from collections.abc import Iterable
from itertools import count

from attrs import evolve

from akash_sim.diagnose.bid.case import Case
from akash_sim.model import reasons
from akash_sim.model.attributes import (
    STORAGE_CAPABILITY,
    Attribute,
    Attributes,
    format_attributes,
    storage_slots,
    unmet,
    value_of,
)
from akash_sim.model.decision import Gate
from akash_sim.model.finding import Code, Finding, Note, attributes_to_write
from akash_sim.model.missing import Missing
from akash_sim.records import frozen

_MOST_SLOTS_SHOWN = 6


@frozen
class SlotPlan:
    """What it takes for one slot to hold all that a kind of volume needs."""

    slot: str
    wanted: Attributes
    begun: Attribute | None  # the slot's `class`, if it has one already
    respelt: tuple[tuple[Attribute, Attribute], ...]  # as it is, and as it should be
    added: Attributes

    @property
    def to_write(self) -> Attributes:
        return (*(meant for _, meant in self.respelt), *self.added)


def plan_slots(kinds: Iterable[Attributes], advertised: Attributes) -> dict[Attributes, SlotPlan]:
    """Plan a slot for each kind of volume. An incomplete slot is finished, and none is shared."""
    slots = storage_slots(advertised)
    free = dict(slots)
    unused = (str(number) for number in count(1) if str(number) not in slots)
    plans = {}
    for wanted in dict.fromkeys(kinds):
        begun = (slot for slot, held in free.items() if _is_part(held, wanted))
        slot = min(begun, key=lambda name: not value_of(slots[name], "class"), default=None)
        slot = slot or next(unused)
        held = {attribute.key: attribute for attribute in free.pop(slot, ())}

        respelt, added = [], []
        for attribute in unmet(wanted, tuple(held.values())):
            meant = _in_slot(slot, attribute)
            stray = next((name for name, rest in free.items() if rest == (attribute,)), None)
            if attribute.key in held:
                respelt.append((_in_slot(slot, held[attribute.key]), meant))
            elif stray and held and attribute.key == "persistent":
                respelt.append((_in_slot(stray, free.pop(stray)[0]), meant))
            else:
                added.append(meant)
        first = _in_slot(slot, held["class"]) if "class" in held else None
        plans[wanted] = SlotPlan(slot, wanted, first, tuple(respelt), tuple(added))
    return plans


def _is_part(held: Attributes, wanted: Attributes) -> bool:
    """Tell whether a slot holds only what is wanted. `True` and `Beta3` count, as slips."""
    lowered = tuple(evolve(attribute, value=attribute.value.lower()) for attribute in held)
    return not unmet(lowered, wanted)


def _in_slot(slot: str, attribute: Attribute) -> Attribute:
    return evolve(attribute, key=f"{STORAGE_CAPABILITY}/{slot}/{attribute.key}")


def plans_for(case: Case) -> dict[Attributes, SlotPlan]:
    found = case.decision.step(Gate.CAPABILITIES).reasons
    volumes = (cause.volume for cause in found if isinstance(cause, reasons.VolumeNotAdvertised))
    return plan_slots((volume.attributes for volume in volumes), case.advertised)


def incomplete_slot(plan: SlotPlan) -> Finding:
    code, span = Code.STORAGE_SLOT_INCOMPLETE, plan.begun.span if plan.begun else None
    message = f"storage slot {plan.slot} has a `class`, but no `persistent`"
    for written, meant in plan.respelt[:1]:
        if written.key == meant.key:
            code, span = Code.VALUE_NOT_TRUE, written.span
            message = f'the value must be "{meant.value}", not "{written.value}"'
        else:
            message = f"`class` is in storage slot {plan.slot}, and `persistent` in another"
    note = f"A volume needs one slot with {format_attributes(plan.wanted)}."
    remedy = attributes_to_write("write:", plan.to_write)
    return Finding(code, message, span, notes=[note], help=[remedy])


def volume_not_advertised(reason: reasons.VolumeNotAdvertised, case: Case) -> Finding:
    volume, wanted = reason.volume, reason.volume.attributes
    plan, pools = plans_for(case)[wanted], case.provider.cluster.pools
    is_absent = not isinstance(pools, Missing) and volume.storage_class not in pools
    # Where the inputs show why it has none, that has a finding of its own.
    is_hidden = case.provider.cluster.classes.shows_a_remedy(volume.storage_class or "")
    has_no_pool = volume.persistent and is_absent and not is_hidden
    if plan.begun and not has_no_pool:
        return incomplete_slot(plan)

    slots = storage_slots(case.advertised)
    rows = [
        f"slot {slot} has {format_attributes(attributes)}" for slot, attributes in slots.items()
    ]
    advertised = Note("the provider advertises:", rows=rows[:_MOST_SLOTS_SHOWN])
    remedy = "if the nodes offer this storage, advertise it under `attributes`:"
    if has_no_pool:
        remedy = "the tenant can ask for another class; a provider with this one needs:"
    return Finding(
        Code.STORAGE_NOT_ADVERTISED,
        "the provider does not advertise this storage",
        wanted[0].span,
        notes=[
            f"The volume needs one slot with {format_attributes(wanted)}.",
            advertised if rows else "The provider advertises no storage.",
            "Nor does the cluster have a pool of that class." if has_no_pool else None,
        ],
        help=[attributes_to_write(remedy, plan.to_write)],
    )
