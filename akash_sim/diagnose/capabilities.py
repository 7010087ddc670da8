"""Findings for a GPU or a kind of storage that the provider does not advertise."""

from itertools import count

from attrs import evolve

from akash_sim.diagnose.attributes import pairs, where
from akash_sim.diagnose.case import Case
from akash_sim.model import reasons
from akash_sim.model.attributes import (
    GPU_CAPABILITY,
    STORAGE_CAPABILITY,
    Attributes,
    gpu_capabilities,
    storage_slots,
    unmet,
)
from akash_sim.model.decision import Gate
from akash_sim.model.finding import Code, Finding, Note
from akash_sim.model.glob import glob_match
from akash_sim.model.gpu import ANY_MODEL, GpuKey, key_with_ram_token, model_in
from akash_sim.model.missing import Missing
from akash_sim.model.order import Unit, Volume
from akash_sim.model.wording import listed, nearest, ticked
from akash_sim.source.secrets import shown_value

_MOST_KEYS_SHOWN = 6


def gpu_not_advertised(unit: Unit, case: Case) -> Finding:
    wanted, held = unit.gpu_keys, case.keys_held(unit)
    asks = "the order asks for any of:" if len(wanted) > 1 else "the order asks for:"
    lacks = "neither has nor advertises" if held == [] else "does not advertise"
    return Finding(
        Code.GPU_NOT_ADVERTISED,
        f"the provider {lacks} this GPU",
        wanted[0].span,
        notes=[
            Note(asks, (key.key for key in wanted)),
            _advertised_instead(wanted, gpu_capabilities(case.advertised)),
            _cards_instead(case) if held == [] else None,
            *unknown_models(unit, case),
        ],
        help=[_gpu_keys_to_write(wanted, held)],
    )


def _cards_instead(case: Case) -> str:
    cards = () if isinstance(case.cards, Missing) else case.cards
    kinds = dict.fromkeys(str(evolve(card, count=None)) for card in cards)
    return f"Its nodes have {listed(kinds, most=5) or 'no GPU'}."


def _advertised_instead(wanted: Attributes, offered: Attributes) -> Note | str:
    for attribute in offered:
        if any(glob_match(key.key, attribute.key) for key in wanted):
            value = shown_value(attribute.value, attribute.span)
            return f"The provider has that key{where(attribute)}, but with `{value}` for `true`."

    models = {model_in(key.key) for key in wanted}
    related = [each.key for each in offered if model_in(each.key) in models or ANY_MODEL in models]
    if related:
        text = "keys are compared as text, and the provider's nearest are:"
        if ANY_MODEL in models:
            text = "`*` matches only a key that ends at the model, and the provider has:"
        return Note(text, related[:_MOST_KEYS_SHOWN])
    others = sorted({model for each in offered if (model := model_in(each.key))})
    return f"The provider advertises {ticked(others) if others else 'no GPU model'}."


def unknown_models(unit: Unit, case: Case) -> list[str]:
    """A card that a node shows is real, even if the table lacks it."""
    held = set() if isinstance(case.cards, Missing) else {card.model for card in case.cards}
    notes = []
    for model in dict.fromkeys(model_in(key.key) for key in unit.gpu_keys):
        if model and model not in {ANY_MODEL, *held, *case.table.models}:
            close = nearest(model, case.table.models)
            hint = f" Did the tenant mean `{close}`?" if close else ""
            notes.append(f"`{model}` is not a model in {case.table.origin}.{hint}")
    return notes[:2]


def _gpu_keys_to_write(wanted: Attributes, held: list[GpuKey] | Missing) -> Note:
    keys = [key_with_ram_token(attribute.key) or attribute.key for attribute in wanted]
    if isinstance(held, Missing):
        text = 'if the nodes have such a card, advertise this with the value "true":'
    elif held:
        text = 'the nodes have such a card, so advertise this with the value "true":'
        keys = [str(key) for key in held]
    else:
        text = "the tenant can ask for another card; a provider with this one needs:"
    return Note(text, (f"{GPU_CAPABILITY}/{key.replace(ANY_MODEL, 'MODEL')}" for key in keys))


def volume_not_advertised(reason: reasons.VolumeNotAdvertised, case: Case) -> Finding:
    volume, wanted = reason.volume, reason.volume.attributes
    slots = storage_slots(case.advertised)
    rows = [f"slot {slot} has {pairs(attributes)}" for slot, attributes in slots.items()]
    advertised = Note("the provider advertises:", rows=rows[:_MOST_KEYS_SHOWN])

    pools = case.provider.cluster.pools
    has_no_pool = (
        volume.persistent and not isinstance(pools, Missing) and volume.storage_class not in pools
    )
    remedy = "if the nodes offer this storage, advertise under one slot number:"
    if has_no_pool:
        remedy = "the tenant can ask for another class; a provider with this one needs:"
    slot = _slot_for(volume, case)
    keys = [f'{STORAGE_CAPABILITY}/{slot}/{each.key}: "{each.value}"' for each in wanted]
    return Finding(
        Code.STORAGE_NOT_ADVERTISED,
        "the provider does not advertise this storage",
        wanted[0].span,
        notes=[
            f"The volume needs one slot with {pairs(wanted)}.",
            advertised if rows else "The provider advertises no storage.",
            "Nor does the cluster have a pool of that class." if has_no_pool else None,
        ],
        help=[Note(remedy, keys)],
    )


def _slot_for(volume: Volume, case: Case) -> str:
    """A slot that is only incomplete is finished. No two kinds of volume get the same number."""
    slots = storage_slots(case.advertised)
    unused = (str(number) for number in count(1) if str(number) not in slots)
    chosen: dict[Attributes, str] = {}
    for reason in case.decision.step(Gate.CAPABILITIES).reasons:
        if isinstance(reason, reasons.VolumeNotAdvertised):
            wanted = reason.volume.attributes
            free = (slot for slot in slots if slot not in chosen.values())
            unfinished = (slot for slot in free if not unmet(slots[slot], wanted))
            chosen[wanted] = chosen.get(wanted) or next(unfinished, None) or next(unused)
    return chosen[volume.attributes]
