"""Findings for a GPU or a kind of storage that the provider does not advertise."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import count

from attrs import evolve

from akash_sim.diagnose.attributes import pair, pairs
from akash_sim.diagnose.case import Case
from akash_sim.engine.gpus import intended_keys
from akash_sim.model import reasons
from akash_sim.model.attributes import (
    GPU_CAPABILITY,
    STORAGE_CAPABILITY,
    Attribute,
    Attributes,
    storage_slots,
    unmet,
)
from akash_sim.model.decision import Gate
from akash_sim.model.finding import Code, Finding, Note
from akash_sim.model.glob import glob_match
from akash_sim.model.gpu import ANY_MODEL, GpuKey, model_in
from akash_sim.model.missing import Missing
from akash_sim.model.order import Unit, Volume
from akash_sim.model.wording import listed, ticked, where

_MOST_KEYS_SHOWN = 6


def gpu_not_advertised(unit: Unit, case: Case) -> Finding:
    wanted, held = unit.gpu_keys, case.keys_held(unit)
    asks = "the order asks for any of:" if len(wanted) > 1 else "the order asks for:"
    asked = Note(asks, (key.key for key in wanted))
    if present := _with_another_value(wanted, case.advertised):
        return Finding(
            Code.GPU_NOT_ADVERTISED,
            f"`{pair(present)}` matches no order",
            present.span,
            notes=[asked],
            help=['change the value of this attribute to "true"'],
        )

    lacks = "neither has nor advertises" if held == [] else "does not advertise"
    respelt = [
        f"the tenant can write `{meant}`" for meant in _unknown(unit, case).values() if meant
    ]
    return Finding(
        Code.GPU_NOT_ADVERTISED,
        f"the provider {lacks} this GPU",
        wanted[0].span,
        notes=[
            asked,
            _advertised_instead(wanted, case.advertised),
            _cards_instead(case) if held == [] else None,
            *unknown_models(unit, case),
        ],
        help=[*respelt[:1], _gpu_keys_to_write(unit, held, case)],
    )


def _with_another_value(wanted: Attributes, advertised: Attributes) -> Attribute | None:
    patterns = [f"{GPU_CAPABILITY}/{key.key}" for key in wanted]
    present = (each for each in advertised if any(glob_match(p, each.key) for p in patterns))
    return next(present, None)


def _cards_instead(case: Case) -> str:
    cards = () if isinstance(case.cards, Missing) else case.cards
    kinds = dict.fromkeys(str(evolve(card, count=None)) for card in cards)
    return f"Its nodes have {listed(kinds, most=5) or 'no GPU'}."


def _advertised_instead(wanted: Attributes, advertised: Attributes) -> Note | str:
    """Any attribute that names the model is most likely an attempt at this key."""
    models = {(model_in(key.key) or "").lower() for key in wanted}
    named = [(model, each) for each in advertised if (model := model_in(each.key))]
    related = [each for model, each in named if model.lower() in models or ANY_MODEL in models]
    related.sort(key=lambda each: -SequenceMatcher(None, each.key, wanted[0].key).ratio())
    if related:
        why = "keys are compared as text"
        if ANY_MODEL in models:
            why = "`*` matches only a key that ends at the model"
        keys = (each.key for each in related[:_MOST_KEYS_SHOWN])
        return Note(f"{why}; the provider has{where(related[0].span)}:", keys)
    others = sorted({model for model, _ in named})
    return f"The provider advertises {ticked(others) if others else 'no GPU model'}."


def _unknown(unit: Unit, case: Case) -> dict[str, str | None]:
    """Models that neither the table nor a node knows, each with the one that may be meant."""
    held = set() if isinstance(case.cards, Missing) else {card.model for card in case.cards}
    known = {ANY_MODEL, *held, *case.table.models}
    models = (key.model for key in intended_keys(unit) if key.model and key.model not in known)
    return {model: case.table.respelt(model) for model in models}


def unknown_models(unit: Unit, case: Case) -> list[str]:
    return [
        f"`{model}` is not a model in {case.table.origin}" + (f"; `{meant}` is." if meant else ".")
        for model, meant in _unknown(unit, case).items()
    ][:2]


def _gpu_keys_to_write(unit: Unit, held: list[GpuKey] | Missing, case: Case) -> Note | None:
    meant = _unknown(unit, case)
    keys = [evolve(key, model=meant.get(key.model) or key.model) for key in intended_keys(unit)]
    if isinstance(held, Missing):
        text = "if the nodes have such a card, advertise it under `attributes`:"
    elif held:
        text, keys = "the nodes have such a card, so advertise it under `attributes`:", held
    else:
        text = "the tenant can ask for another card; a provider with this one needs:"

    spelt = (f"{GPU_CAPABILITY}/{key}".replace(ANY_MODEL, "MODEL") for key in dict.fromkeys(keys))
    lacking = unmet(tuple(Attribute(key, "true") for key in spelt), case.advertised)
    return Note(text, _as_helm_values(lacking)) if lacking else None


def _as_helm_values(attributes: Iterable[Attribute]) -> Iterator[str]:
    for attribute in attributes:
        yield f"- key: {attribute.key}"
        yield f'  value: "{attribute.value}"'


def volume_not_advertised(reason: reasons.VolumeNotAdvertised, case: Case) -> Finding:
    volume, wanted = reason.volume, reason.volume.attributes
    slots = storage_slots(case.advertised)
    rows = [f"slot {slot} has {pairs(attributes)}" for slot, attributes in slots.items()]
    advertised = Note("the provider advertises:", rows=rows[:_MOST_KEYS_SHOWN])

    pools = case.provider.cluster.pools
    has_no_pool = (
        volume.persistent and not isinstance(pools, Missing) and volume.storage_class not in pools
    )
    remedy = "if the nodes offer this storage, advertise it under `attributes`:"
    if has_no_pool:
        remedy = "the tenant can ask for another class; a provider with this one needs:"
    slot = _slot_for(volume, case)
    lacking = unmet(wanted, slots.get(slot, ()))
    keys = _as_helm_values(
        evolve(each, key=f"{STORAGE_CAPABILITY}/{slot}/{each.key}") for each in lacking
    )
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
