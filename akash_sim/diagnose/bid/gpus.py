"""Findings for a GPU key that the provider does not advertise, or that lacks the `ram` token.

An order for a 40Gi A100 asks for `a100/ram/40Gi`. Early clients wrote `a100/40Gi`, operators
copied that into their attributes and labels, and providers before 0.5 can place neither.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from attrs import evolve

from akash_sim.diagnose.bid.case import Case, keys_suited
from akash_sim.diagnose.hardware import spelling
from akash_sim.diagnose.hardware.spelling import advertising, meant_ram
from akash_sim.engine.gpus import has_malformed_ram, intended_keys, key_as_meant
from akash_sim.model.attributes import (
    GPU_CAPABILITY,
    Attribute,
    Attributes,
    format_attribute,
    glob_match,
    unmet,
)
from akash_sim.model.finding import Code, Finding, Note, Severity, attributes_to_write
from akash_sim.model.gpu import ANY_MODEL, GpuKey, key_with_ram_token, model_in
from akash_sim.model.missing import Missing
from akash_sim.model.order import Unit
from akash_sim.model.reasons import MalformedGpuKey
from akash_sim.model.rules import RAM_TOKEN_CLIENT, RAM_TOKEN_PROVIDER
from akash_sim.model.wording import listed, ticked, where
from akash_sim.source.edits import Editor, node_at_key
from akash_sim.source.tree import Scalar

_MOST_KEYS_SHOWN = 6


def gpu_not_advertised(unit: Unit, case: Case) -> Finding:
    wanted, held = unit.gpu_keys, case.keys_held(unit)
    mended = filter(None, map(_with_ram_token, wanted))
    if any(not unmet((key,), case.provider.advertised_gpus) for key in mended):
        return _order_lacks_token(unit, case)  # the token is all that keeps the two keys apart
    asks = "the order asks for any of:" if len(wanted) > 1 else "the order asks for:"
    asked = Note(asks, (key.key for key in wanted))
    if found := spelling.blocking_mistakes(wanted, case.advertised, case.hardware):
        blocked, mistakes = found
        return spelling.misspelt(mistakes, Severity.ERROR, blocked)
    if present := _with_another_value(wanted, case.advertised):
        return Finding(
            Code.GPU_NOT_ADVERTISED,
            f"`{format_attribute(present)}` matches no order",
            present.span,
            notes=[asked],
            help=['to sell this card, change the value of this attribute to "true"'],
        )
    if typo := next(misspelt_in_order(unit, case), None):
        return _order_misspelt(*typo, case)

    if held == []:
        held = _held_unseen(unit, case)
    lacks = "neither has nor advertises" if held == [] else "does not advertise"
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
        help=[_gpu_keys_to_write(unit, held, case)],
    )


def _held_unseen(unit: Unit, case: Case) -> list[GpuKey] | Missing:
    """Return the keys that suit a card which the inventory lacks. Why it does is said apart."""
    on_hosts = keys_suited(unit, case.hardware.host_cards)
    may_be_one = case.provider.cluster.has_unnamed_gpus and not case.hardware.host_cards
    return Missing.CARDS if may_be_one else on_hosts


def misspelt_in_order(unit: Unit, case: Case) -> Iterator[tuple[Attribute, GpuKey, GpuKey]]:
    """Yield each attribute that nearly names a real card, with its key as written and as meant."""
    for attribute in unit.gpu_keys:
        written = key_as_meant(attribute.key)
        if written is None or written.model == ANY_MODEL:
            continue
        model = case.hardware.model_named(written.model) or written.model
        typed = written.ram and (_ram_as_typed(attribute) or written.ram)
        ram = typed and meant_ram(typed, model, case.hardware)
        meant = evolve(written, model=model, ram=ram)
        if meant != written and ram != "0Gi":
            yield attribute, written, meant


def _ram_as_typed(key: Attribute) -> str | None:
    """Return the SDL's own `ram` where the key has `0Gi`, as a bare `ram: 40` is forty bytes."""
    if bare := re.search("/ram/([0-9]+)(?:/|$)", key.key):
        return bare[1]
    if "/ram/0Gi" not in key.key or key.span is None:
        return None
    card = Editor(key.span.source).lineage(key.span.start)[-2]
    ram = node_at_key(card, "ram")
    return ram.text if isinstance(ram, Scalar) else None


def _order_misspelt(attribute: Attribute, written: GpuKey, meant: GpuKey, case: Case) -> Finding:
    if written.model != meant.model:
        code, message = Code.GPU_MODEL_MISSPELT, f"no card is called `{written.model}`"
        remedy = f"the tenant can write `{meant.model}`, which is Akash's name for it"
    else:
        code, message = Code.GPU_RAM_MISSPELT, f"no {meant.model} has `{written.ram}` of memory"
        if has_malformed_ram(attribute.key):
            message = "this `ram` lacks its unit, so it is read as bytes, and no node takes the key"
        remedy = f"the tenant can write `ram: {meant.ram}`"
    is_sold = not unmet((advertising(meant),), case.advertised)
    heading = "the provider advertises:" if is_sold else "a provider needs:"
    notes = [Note("the order asks for:", [attribute.key]), Note(heading, [advertising(meant).key])]
    return Finding(code, message, attribute.span, notes=notes, help=[remedy])


def _with_another_value(wanted: Attributes, advertised: Attributes) -> Attribute | None:
    for attribute in advertised:
        if any(glob_match(f"{GPU_CAPABILITY}/{key.key}", attribute.key) for key in wanted):
            return attribute
    return None


def _cards_instead(case: Case) -> str:
    cards = () if isinstance(case.cards, Missing) else case.cards
    kinds = dict.fromkeys(str(evolve(card, count=None)) for card in cards)
    return f"Its nodes have {listed(kinds, most=5) or 'no GPU'}."


def _advertised_instead(wanted: Attributes, advertised: Attributes) -> Note | str:
    """Say what is advertised instead. A key that names the model is most likely meant as this."""
    models = {(model_in(key.key) or "").lower() for key in wanted}
    named = [(model, held) for held in advertised if (model := model_in(held.key))]
    related = [held for model, held in named if model.lower() in models or ANY_MODEL in models]
    related.sort(key=lambda held: -SequenceMatcher(None, held.key, wanted[0].key).ratio())
    if related:
        why = "keys are compared as text"
        if ANY_MODEL in models:
            why = "`*` matches only a key that ends at the model"
        keys = (held.key for held in related[:_MOST_KEYS_SHOWN])
        return Note(f"{why}; the provider has{where(related[0].span)}:", keys)
    others = sorted({model for model, _ in named})
    return f"The provider advertises {ticked(others) if others else 'no GPU model'}."


def _models_meant(unit: Unit, case: Case) -> dict[str, str | None]:
    """Return the models that neither table nor node knows, each with the one that may be meant."""
    held = set() if isinstance(case.cards, Missing) else {card.model for card in case.cards}
    known = {ANY_MODEL, *held, *case.table.models}
    models = (key.model for key in intended_keys(unit) if key.model and key.model not in known)
    return {model: case.table.respelt(model) for model in models}


def unknown_models(unit: Unit, case: Case) -> list[str]:
    return [
        f"`{model}` is not a model in {case.table.origin}" + (f"; `{meant}` is." if meant else ".")
        for model, meant in _models_meant(unit, case).items()
    ][:2]


def _gpu_keys_to_write(unit: Unit, held: list[GpuKey] | Missing, case: Case) -> Note | None:
    meant = _models_meant(unit, case)
    keys = [evolve(key, model=meant.get(key.model) or key.model) for key in intended_keys(unit)]
    if isinstance(held, Missing):
        text = "if the nodes have such a card, advertise it under `attributes`:"
    elif held:
        holder = "the nodes have" if case.keys_held(unit) else "a host has"
        text, keys = f"{holder} such a card, so advertise it under `attributes`:", held
    else:
        text = "a provider that has this card needs:"

    spelt = (f"{GPU_CAPABILITY}/{key}".replace(ANY_MODEL, "MODEL") for key in dict.fromkeys(keys))
    lacking = unmet(tuple(Attribute(key, "true") for key in spelt), case.advertised)
    return attributes_to_write(text, lacking) if lacking else None


def about_memory_size(reason: MalformedGpuKey, case: Case) -> list[Finding]:
    """Return the findings for a key that cannot be placed, if its memory size is the cause."""
    key, rules = reason.attribute.key, case.provider.rules
    for typo in misspelt_in_order(reason.unit, case) if rules.gpu_key_details else ():
        if typo[0] == reason.attribute and typo[1].model == typo[2].model:
            return [_order_misspelt(*typo, case)]
    lacks_token = key_with_ram_token(key) is not None
    findings = [_order_lacks_token(reason.unit, case)] if lacks_token else []
    if not rules.gpu_key_details and (lacks_token or "/ram/" in key):
        message = f"provider {rules.version} cannot place a key with a memory size"
        note = (
            "With or without the `ram` token, every node fails on it, and the log says "
            "only `insufficient capacity`. No attribute or label changes that."
        )
        remedy = f"upgrade the provider to {RAM_TOKEN_PROVIDER} or later, or drop `ram`"
        findings.append(Finding(Code.PROVIDER_TOO_OLD, message, notes=[note], help=[remedy]))
    return findings


def _with_ram_token(attribute: Attribute) -> Attribute | None:
    key = key_with_ram_token(attribute.key)
    return evolve(attribute, key=key) if key else None


def _order_lacks_token(unit: Unit, case: Case) -> Finding:
    lacking = [key for key in unit.gpu_keys if _with_ram_token(key)]
    mended = tuple(filter(None, map(_with_ram_token, lacking)))
    is_sold = not unmet(mended, case.provider.advertised_gpus)
    heading = "the provider rightly advertises:" if is_sold else "it should ask for:"
    asked = Note("the order asks for:", (key.key for key in lacking))
    notes = [asked, Note(heading, (key.key for key in mended))]

    upgrade = f"the tenant needs client {RAM_TOKEN_CLIENT} or later"
    if not case.order.is_from_sdl:
        message = "the order's key lacks the `ram` token"
        remedy = f"{upgrade}, and `ram` as a key of its own"
    elif case.client.ram_token:
        message = "the SDL puts the memory size into `model`, so the key lacks the `ram` token"
        remedy = "write the model and its `ram` as two keys"
    else:
        message = f"client {case.client.version} leaves out the `ram` token"
        remedy = f"{upgrade}; no provider can place this key"
    return Finding(
        Code.ORDER_MISSING_RAM_TOKEN, message, lacking[0].span, notes=notes, help=[remedy]
    )
