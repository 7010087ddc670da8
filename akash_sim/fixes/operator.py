"""What the operator could change. Nothing here claims hardware, a place or a signature."""

from collections.abc import Iterable, Iterator, Sequence

from akash_sim.diagnose import bid
from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.hardware import spelling
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.hardware.spelling import Mistake, advertising
from akash_sim.engine.gpus import intended_keys, may_suit
from akash_sim.engine.stock_script import mapped_rate
from akash_sim.model import reasons
from akash_sim.model.attributes import RAM_CLASS, Attribute, unmet, value_of
from akash_sim.model.cluster import Supply
from akash_sim.model.fix import (
    Advertise,
    Change,
    Configure,
    Proposal,
    Respell,
    Rewrite,
    Safety,
    Side,
)
from akash_sim.model.gpu import GpuKey, keys_of
from akash_sim.model.order import Unit
from akash_sim.model.provider import DEFAULT_DEPOSIT, Provider, ScalePricing, StockScript
from akash_sim.model.quantity import format_duration
from akash_sim.model.reasons import Reason
from akash_sim.source.edits import Editor
from akash_sim.source.tree import Scalar


def _proposal(title: str, safety: Safety, changes: Iterable[Change]) -> Proposal:
    return Proposal(title, Side.OPERATOR, safety, tuple(changes))


NO_DEBUGGING = _proposal(
    "remove `debug_bid_script`", Safety.SAFE, [Configure("debug_bid_script", None)]
)


def for_reason(reason: Reason, case: Case) -> Iterator[Proposal]:
    """Propose what the operator could do about a reason, best first."""
    provider = case.provider
    match reason:
        case reasons.GpuNotAdvertised(unit):
            yield from _for_gpus(unit, case)
        case reasons.VolumeNotAdvertised(_, volume):
            yield from completing_slot(
                bid.storage.plans_for(case)[volume.attributes], case.hardware
            )
        case reasons.AttributeUnmet(wanted):
            yield from _for_attribute(wanted, case)
        case reasons.AboveCeiling() if isinstance(provider.pricing, StockScript):
            models = {offer.gpu.model for offer in case.decision.offer or () if offer.gpu}
            names = bid.prices.misspelt_entries(provider.pricing, case.hardware)
            used = {old: new for old, new in names.items() if new.partition(".")[0] in models}
            yield from renaming_entries(used, provider.pricing)
        case reasons.DebugOutput():
            yield NO_DEBUGGING
        case reasons.IpOperatorOff() if isinstance(provider.cluster.leased_ips, Supply):
            yield _proposal(
                "turn on `ipoperator`", Safety.UNSAFE, [Configure("ipoperator", "true")]
            )
        case reasons.WindowTooShort(asked):
            window = Configure("reclamationWindow", format_duration(asked.nanoseconds))
            yield _proposal(f"promise {window.text} of notice", Safety.UNSAFE, [window])
        case reasons.DepositRefused():
            yield depositing_the_minimum(reason)
        case _:
            pass


def depositing_the_minimum(refusal: reasons.DepositRefused) -> Proposal:
    deposit = Configure(refusal.setting.name, DEFAULT_DEPOSIT.text)
    return _proposal("deposit the chain's minimum", Safety.UNSAFE, [deposit])


def respelling(mistakes: Sequence[Mistake]) -> Proposal:
    changes = (
        Advertise(mistake.meant)
        if mistake.is_for_the_audit
        else Respell(mistake.attribute.key, mistake.meant)
        for mistake in mistakes
    )
    title = f"spell the {mistakes[0].key.model} {'keys' if mistakes[1:] else 'key'} as orders do"
    return _proposal(title, Safety.SAFE, changes)


def _is_priced(key: GpuKey, provider: Provider) -> bool:
    script = provider.pricing
    rate = mapped_rate(key, script) if isinstance(script, StockScript) else None
    return bool(rate and rate.usd)


def advertising_keys(keys: Sequence[GpuKey], hardware: Hardware) -> Iterator[Proposal]:
    """Propose to advertise keys of one model. Those that a price entry covers are safe."""
    provider, attributes = hardware.provider, hardware.provider.known_attributes
    lacking = [key for key in keys if unmet((advertising(key),), provider.advertised)]
    if not lacking:
        return
    title, is_off = f"advertise the {lacking[0].model}", hardware.is_switched_off(lacking[0].model)
    unwritten = [key for key in lacking if value_of(attributes, advertising(key).key) is None]
    priced = [key for key in unwritten if _is_priced(key, provider) and not is_off]
    if priced:
        yield _proposal(title, Safety.SAFE, (Advertise(advertising(key)) for key in priced))
    if len(lacking) > len(priced):
        is_meant = is_off or priced == unwritten
        risk = "that was switched off" if is_meant else "without a price entry for it"
        changes = (Advertise(advertising(key)) for key in lacking)
        yield _proposal(f"{title} {risk}", Safety.UNSAFE, changes)


def _for_gpus(unit: Unit, case: Case) -> Iterator[Proposal]:
    if found := spelling.blocking_mistakes(unit.gpu_keys, case.advertised, case.hardware):
        yield respelling(found[1])
        return

    # With a choice of models, the one to advertise is the one that would be handed out.
    own = (placement for placement in case.decision.placements if placement.need.unit is unit)
    wanted = [placement.gpu for placement in own if placement.gpu] or intended_keys(unit)
    suited = (
        (card, key) for key in wanted for card in case.hardware.cards_seen if may_suit(card, key)
    )
    for card, key in suited:
        needed = GpuKey(card.vendor, card.model, key.ram, key.interface)
        if needed in keys_of(card):  # else the card's memory or interface is not known
            for proposal in advertising_keys(keys_of(card), case.hardware):
                if Advertise(advertising(needed)) in proposal.changes:
                    yield proposal


def completing_slot(plan: "bid.storage.SlotPlan", hardware: Hardware) -> Iterator[Proposal]:
    """Propose to carry out a plan for a storage slot, if the cluster has that storage."""
    name, pricing = value_of(plan.wanted, "class"), hardware.provider.pricing
    is_offered = hardware.offers_class(name)
    if is_offered is None:  # then a slot that is begun, or a StorageClass, is word enough
        is_offered = bool(plan.begun) or name in hardware.provider.cluster.classes.known
    if not is_offered:
        return

    title = f"complete storage slot {plan.slot}" if plan.begun else f"advertise `{name}` storage"
    is_unpriced = isinstance(pricing, ScalePricing) and name not in (*pricing.storage, RAM_CLASS)
    safety = Safety.UNSAFE if is_unpriced and not plan.begun else Safety.SAFE
    respelt = (Respell(old.key, new) for old, new in plan.respelt)
    yield _proposal(title, safety, (*respelt, *map(Advertise, plan.added)))


def _for_attribute(wanted: Attribute, case: Case) -> Iterator[Proposal]:
    for held in case.advertised:
        if is_same_but_for_spelling(held, wanted) and wanted.key == wanted.key.lower():
            # `True` is a slip. Other capitals may be what other tenants ask for.
            is_slip = held.value.lower() == wanted.value in ("true", "false")
            safety = Safety.SAFE if is_slip or held.value == wanted.value else Safety.ADVICE
            yield _proposal(f"respell `{held.key}`", safety, [Respell(held.key, wanted)])
    if wanted == Attribute("host", "akash"):
        yield _proposal("write `host: akash`", Safety.UNSAFE, [Advertise(wanted)])


def is_same_but_for_spelling(one: Attribute, other: Attribute) -> bool:
    keys = {attribute.key.lower().replace("_", "-") for attribute in (one, other)}
    return len(keys) == 1 and one.value.lower() == other.value.lower()


def renaming_entries(names: dict[str, str], script: StockScript) -> Iterator[Proposal]:
    span = next((script.gpus[name].span for name in names), None)
    node = Editor(span.source).lineage(span.start)[-1] if span and span.text else None
    if span and isinstance(node, Scalar):
        items = (item.partition("=") for item in node.text.split(","))
        text = ",".join(names.get(name, name) + sign + rate for name, sign, rate in items)
        yield _proposal(
            "give the price entry the card's name", Safety.UNSAFE, [Rewrite(span, text)]
        )
