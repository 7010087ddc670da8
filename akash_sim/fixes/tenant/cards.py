"""Proposals about the GPU: its spelling, and other cards that could run the same program."""

import re
from collections.abc import Iterator

from attrs import evolve

from akash_sim.diagnose import bid
from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.order_slips import respelling_the_model
from akash_sim.diagnose.hardware.spelling import advertising
from akash_sim.engine.capacity import reserve
from akash_sim.engine.gpus import intended_keys
from akash_sim.fixes.tenant.proposals import is_too_little, proposal, sacrifice
from akash_sim.model.attributes import Attribute, by_key, unmet
from akash_sim.model.decision import Status
from akash_sim.model.fix import (
    AddBeside,
    AddItem,
    Change,
    Cost,
    Drop,
    Keep,
    Proposal,
    Rewrite,
    Safety,
)
from akash_sim.model.gpu import ANY_MODEL, Card, GpuKey, model_in, ram_meant
from akash_sim.model.order import Unit
from akash_sim.model.quantity import GI, TI, format_bytes, kubernetes_quantity

_MODEL_WITH_RAM = re.compile(r"""["']?(\w+)/(\d+Gi)["']?""")
_RAM = re.compile("/ram/([^/]+)")
# Gibibytes of common cards that the GPU table lacks, from NVIDIA's data sheets.
_OTHER_CARDS = {"a10": 24, "a30": 24, "b200": 180, "b300": 288, "l4": 24, "l40": 48, "l40s": 48}
_LARGE = 80 * GI  # only such a card is worth a try in place of one whose memory is not known
_MOST_CARDS = 8  # each is put to the provider's nodes


def respelling(unit: Unit, case: Case) -> Iterator[Proposal]:
    changes: list[Change] = []
    for span in (key.span for key in unit.gpu_keys):
        if span and (joined := _MODEL_WITH_RAM.fullmatch(span.text)):
            changes += Rewrite(span, joined[1]), AddBeside(span, "ram", joined[2])
    for key in unit.gpu_keys:  # Console leaves a size as it is written
        typed = _RAM.search(key.key)
        if key.span and typed and (ram := ram_meant(typed[1])) and ram != typed[1]:
            changes.append(Rewrite(key.span, ram, beside="ram"))
    for attribute, written, meant in bid.gpus.misspelt_in_order(unit, case):
        if meant.model != written.model:
            changes += respelling_the_model(attribute, meant.model, case.table)
        if attribute.span and meant.ram and meant.ram != written.ram:
            changes.append(Rewrite(attribute.span, meant.ram, beside="ram"))
    if changes:
        yield proposal("spell the card as providers do", Safety.SAFE, changes)


def another_card(unit: Unit, case: Case, *, only_with_room: bool = False) -> Iterator[Proposal]:
    """Propose to accept one more of the cards on sale, the smallest that will do first."""
    wanted = intended_keys(unit)
    on_sale = [card for card in case.hardware.cards_seen if card.vendor == "nvidia"]
    if unit.origin.gpu and case.cards == ():
        dropped, touched = [Drop(unit.origin.gpu, levels=1)], (Keep.GPU_MEMORY, Keep.GPU_COUNT)
        yield sacrifice("do without a GPU", dropped, "the GPU", Keep.GPU_MODEL, *touched)
    if not wanted or any(key.model == ANY_MODEL for key in wanted):
        return

    # With no `ram`, the program may have been tried only on the model's largest variant.
    needed = min(max(_sizes(key, case), default=0) for key in wanted)
    keys = dict.fromkeys(key for card in on_sale if (key := _key_for(card, needed, case)))
    options = [(key, option) for key in keys if (option := _accepting(key, needed, unit, case))]
    options.sort(
        key=lambda pair: (pair[1].cost, abs(_least_memory(pair[0], case) - (needed or TI)))
    )

    with_room = [option for key, option in options[:_MOST_CARDS] if _has_room(key, unit, case)]
    yield from with_room or ([] if only_with_room else [option for _, option in options[:1]])


def _sizes(key: GpuKey, case: Case) -> list[int]:
    """Return the bytes of memory that a card which suits the key may have, as far as is known."""
    model = case.hardware.model_named(key.model) or key.model
    rams = {ram for ram, _ in case.table.pairings(model)}
    rams |= {card.ram for card in case.hardware.cards_seen if card.model == model and card.ram}
    if not rams and model in _OTHER_CARDS:
        rams = {f"{_OTHER_CARDS[model]}Gi"}
    return list(filter(None, map(kubernetes_quantity, [key.ram] if key.ram else rams)))


def _least_memory(key: GpuKey, case: Case) -> int:
    return min(_sizes(key, case), default=0)


def _key_for(card: Card, needed: int, case: Case) -> GpuKey | None:
    """Return the key by which to ask for a card. It has `ram` if the model also comes smaller."""
    bare = GpuKey(card.vendor, card.model)
    exact = evolve(bare, ram=card.ram)
    is_telling = _least_memory(bare, case) < min(needed, _least_memory(exact, case))
    keys = (exact, bare) if is_telling else (bare, exact)
    return next((key for key in keys if not unmet((advertising(key),), case.advertised)), None)


def _accepting(key: GpuKey, needed: int, unit: Unit, case: Case) -> Proposal | None:
    wanted, memory = intended_keys(unit), _least_memory(key, case)
    span = unit.gpu_keys[-1].span
    is_too_small = is_too_little(memory, needed) if needed else memory < _LARGE
    if key in wanted or span is None or is_too_small:
        return None

    name = " ".join(filter(None, (key.model, key.ram)))
    same_model = [asked.span for asked in unit.gpu_keys if model_in(asked.key) == key.model]
    changes: list[Change]
    if same_model and (own := same_model[0]):  # the provider heeds only one `ram` for a model
        title, touches = f"accept any {name}", []
        size = Rewrite(own, key.ram, "ram") if key.ram else Drop(own, beside="ram")
        changes = [size, Drop(own, beside="interface")]
    else:
        title, touches = f"accept the {name} too", [Keep.GPU_MODEL]
        changes = [AddItem(span, (("model", key.model), *([("ram", key.ram)] if key.ram else [])))]

    if not needed:
        loss = f"GPU memory, if the card that it asks for has more than {format_bytes(memory)}"
        return sacrifice(title, changes, loss, Keep.GPU_MEMORY, *touches)
    if memory < needed:
        loss = f"GPU memory: a card may have {format_bytes(memory)}, not {format_bytes(needed)}"
        return sacrifice(title, changes, loss, Keep.GPU_MEMORY, *touches)
    if all(asked.interface == "sxm" for asked in wanted) and (
        case.table.only_interface(key.model) != "sxm"
    ):
        return sacrifice(title, changes, "the SXM interface", Keep.GPU_MODEL)
    if not key.ram and not same_model:
        title += f", which has {'at least ' * (len(_sizes(key, case)) > 1)}{format_bytes(memory)}"
    return proposal(title, Safety.ADVICE, changes, Cost.AS_GOOD, *touches)


def _has_room(key: GpuKey, unit: Unit, case: Case) -> bool:
    """Tell whether the order may fit if the unit takes this card as well."""
    others = [asked for asked in unit.gpu_attributes if model_in(asked.key) != key.model]
    wider = evolve(unit, gpu_attributes=by_key([*others, Attribute(str(key), "true")]))
    units = tuple(wider if other.id == unit.id else other for other in case.order.units)
    return reserve(evolve(case.order, units=units), case.provider).step.status is not Status.FAIL
