"""Checks of the attributes against the cards and the pools, and of those against the attributes."""

import re
from collections.abc import Iterator

from attrs import evolve

from akash_sim.diagnose.bid.capacity import why_no_pool
from akash_sim.diagnose.bid.storage import incomplete_slot, plan_slots
from akash_sim.diagnose.hardware import spelling
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.hardware.spelling import advertising, claimed_keys
from akash_sim.engine.gpus import may_suit
from akash_sim.fixes.operator import advertising_keys, completing_slot, respelling
from akash_sim.model.attributes import RAM_CLASS, Attribute, slot_for_class, unmet
from akash_sim.model.finding import Code, Finding, Note, Severity, attributes_to_write, warning
from akash_sim.model.gpu import GpuKey, card_names, keys_of
from akash_sim.model.missing import Missing
from akash_sim.model.order import PERSISTENT_CLASSES
from akash_sim.model.provider import Provider
from akash_sim.model.wording import listed, nearest, ticked

_ABOUT_A_GPU = re.compile(r"gpu.*/model/", re.IGNORECASE)

_CLASSES = (*PERSISTENT_CLASSES, RAM_CLASS)


def check_gpus(hardware: Hardware) -> Iterator[Finding]:
    attributes, claims = hardware.provider.known_attributes, claimed_keys(hardware)
    absent = {attribute: key for attribute, key in claims.items() if _is_absent(key, hardware)}

    present = tuple(attribute for attribute in claims if attribute not in absent)
    found = (
        mistake
        for mistake in spelling.mistakes_in(present, hardware)
        if not (mistake.is_for_the_audit and mistake.meant in attributes)
    )
    for mistakes in spelling.by_cause(found):
        # Beside the right key, a wrong one only clutters the list.
        is_sold = all(mistake.meant in attributes for mistake in mistakes)
        finding = spelling.misspelt(mistakes, Severity.WARNING if is_sold else Severity.ERROR)
        if is_sold:
            finding = evolve(finding, help=["take it out, as the right key is there already"])
        yield evolve(finding, proposals=(respelling(mistakes),))

    for model in dict.fromkeys(key.model for key in claims.values()):
        if of_model := {attribute: key for attribute, key in absent.items() if key.model == model}:
            yield _not_installed(of_model, hardware)
        elif hardware.model_named(model) is None:
            first = next(attribute for attribute, key in claims.items() if key.model == model)
            yield _unknown_model(model, first, hardware)
    yield from _unmatchable(claims, hardware)
    yield from _unsold(set(claims.values()), hardware)


def _unmatchable(claims: dict[Attribute, GpuKey], hardware: Hardware) -> Iterator[Finding]:
    """Warn of keys that are plainly about a GPU, with more wrong than a known slip."""

    def is_unmatchable(attribute: Attribute) -> bool:
        if key := claims.get(attribute):
            return hardware.table.only_vendor(key.model) not in (None, key.vendor)
        return attribute.value == "true" and bool(_ABOUT_A_GPU.search(attribute.key))

    if wrong := list(filter(is_unmatchable, hardware.provider.known_attributes)):
        form = "capabilities/gpu/vendor/nvidia/model/a100/ram/80Gi/interface/sxm"
        others = [attribute.key for attribute in wrong[1:]]
        yield warning(
            Code.GPU_KEY_MISSPELT,
            "no card can match this key",
            wrong[0].span,
            notes=[Note("nor these:", others) if others else None],
            remedy=Note("write the card's own vendor, and `sxm` or `pcie`, as in:", [form]),
        )


def _is_absent(key: GpuKey, hardware: Hardware) -> bool:
    """Tell whether the card is surely absent. An unseen GPU, reported apart, may be this one."""
    if hardware.may_have(key) or any(may_suit(card, key) for card in hardware.host_cards):
        return False
    has_unnamed = hardware.provider.cluster.has_unnamed_gpus
    has_unnamed |= any(host.cards for host in hardware.provider.hosts) and not hardware.host_cards
    return not has_unnamed


def _not_installed(claims: dict[Attribute, GpuKey], hardware: Hardware) -> Finding:
    attribute, key = next(iter(claims.items()))
    cards = listed(map(str, hardware.cards_for_sale), most=5) or "no GPU"
    return Finding(
        Code.GPU_NOT_INSTALLED,
        f"the provider advertises {card_names((key,))}, and no node has one",
        attribute.span,
        notes=[f"The nodes have {cards}. Orders for it get `insufficient capacity`."],
        help=[Note("unless its node is only away, take out:", (claim.key for claim in claims))],
    )


def _unknown_model(model: str, attribute: Attribute, hardware: Hardware) -> Finding:
    close = nearest(model, hardware.table.models, cutoff=0.8)
    return Finding(
        Code.GPU_MODEL_UNKNOWN,
        f"`{model}` is not a model in {hardware.table.origin}",
        attribute.span and attribute.span.narrowed_to(model),
        severity=Severity.WARNING,
        notes=["A provider has only the cards that its table names."],
        help=[
            f"did you mean `{close}`?" if close else None,
            "for a card that is newer than that, pass the current table as `--gpu-table`",
        ],
    )


def _unsold(claimed: set[GpuKey], hardware: Hardware) -> Iterator[Finding]:
    provider, on_sale = hardware.provider, {card.model for card in hardware.cards_for_sale}
    on_hosts_only = (card for card in hardware.host_cards if card.model not in on_sale)
    cards = (*hardware.cards_for_sale, *on_hosts_only)
    if isinstance(provider.attributes, Missing):
        return
    written = {attribute.key for attribute in provider.attributes}
    sells_some = any(may_suit(card, key) for card in cards for key in claimed)
    for model in dict.fromkeys(card.model for card in cards):
        keys = dict.fromkeys(key for card in cards if card.model == model for key in keys_of(card))
        unclaimed = [key for key in keys if key not in claimed]
        lacking = [key for key in unclaimed if advertising(key).key not in written]
        if not lacking:
            continue
        holder = "the nodes have" if model in on_sale else "a host has"
        message = f"{holder} {model} cards, and the provider does not advertise them"
        if len(unclaimed) < len(keys):
            message = f"some ways to ask for the {model} are not advertised, so they get no bid"
        nodes = provider.cluster.known_nodes
        spans = (node.cards_span for node in nodes for card in node.cards if card.model == model)
        yield Finding(
            Code.GPU_UNSOLD,
            message,
            next(spans, None),
            severity=Severity.WARNING if sells_some else Severity.ERROR,
            help=[attributes_to_write("add under `attributes`:", map(advertising, lacking))],
            quotes_line=False,
            proposals=tuple(advertising_keys(lacking, hardware)) if model in on_sale else (),
        )


def check_storage(hardware: Hardware) -> Iterator[Finding]:
    provider, claimed = hardware.provider, hardware.claimed_classes
    if isinstance(provider.attributes, Missing):
        return
    classes = provider.cluster.classes
    hidden = [
        name
        for name in PERSISTENT_CLASSES
        if name.startswith("beta") and name in classes.known and classes.shows_a_remedy(name)
        if hardware.offers_class(name) is False
    ]
    unsold = {
        name: slot_for_class(name)
        for name in _CLASSES
        if name in (*claimed, *hardware.classes_for_sale, *hidden)
        if all(unmet(slot_for_class(name), slot) for slot in provider.advertised_storage)
    }
    plans = plan_slots(unsold.values(), provider.attributes)

    for name, attribute in claimed.items():
        if name not in _CLASSES:
            message = "no SDL can ask for this storage class"
            remedy = f"the classes are {ticked(_CLASSES)}"
            yield Finding(Code.STORAGE_UNSOLD, message, attribute.span, help=[remedy])
        elif hardware.offers_class(name) is False:
            yield _without_pool(name, attribute, provider)
            if name not in hidden:
                unsold.pop(name, None)
    for name in (name for name in hidden if name not in claimed):
        cause, remedy_for_pool = why_no_pool(name, classes)
        message = f"the StorageClass `{name}` has no pool in the inventory"
        yield warning(Code.NO_STORAGE_POOL, message, None, remedy_for_pool, notes=[cause])

    for name, kind in unsold.items():
        plan = plans[kind]
        if plan.begun:
            finding = incomplete_slot(plan)
        else:
            finding = _unsold_class(name, plan.added, name in claimed)
        yield evolve(finding, proposals=tuple(completing_slot(plan, hardware)))


def _without_pool(name: str, attribute: Attribute, provider: Provider) -> Finding:
    pools = provider.cluster.pools
    if not isinstance(pools, Missing) and name in pools:
        return Finding(
            Code.STORAGE_NOT_MOUNTED,
            f"`{name}` is advertised and has a pool, but no node mounts it",
            attribute.span,
            help=["list it in the inventory operator's `cluster_storage`"],
        )
    cause, remedy = why_no_pool(name, provider.cluster.classes)
    message = f"`{name}` is advertised, but the cluster has no pool of that class"
    return Finding(Code.NO_STORAGE_POOL, message, attribute.span, notes=[cause], help=[remedy])


def _unsold_class(name: str, keys: tuple[Attribute, ...], is_claimed: bool) -> Finding:
    message = f"the cluster has `{name}` storage, and the provider does not advertise it"
    if is_claimed:
        message = f"the slot of `{name}` has a `persistent` that no volume of that class has"
    return Finding(
        Code.STORAGE_UNSOLD,
        message,
        severity=Severity.ERROR if is_claimed else Severity.WARNING,
        help=[attributes_to_write("add under `attributes`:", keys)],
    )
