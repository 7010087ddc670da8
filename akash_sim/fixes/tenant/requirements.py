"""Proposals about what an order requires by name: attributes, auditors and storage classes."""

from collections.abc import Iterator

from akash_sim.diagnose import bid
from akash_sim.diagnose.bid import order_slips
from akash_sim.diagnose.bid.case import Case
from akash_sim.fixes.tenant.proposals import proposal, sacrifice
from akash_sim.model.attributes import RAM_CLASS, Attribute, format_attribute, value_of
from akash_sim.model.fix import (
    Change,
    Cost,
    Drop,
    DropPath,
    Keep,
    Proposal,
    Rename,
    Rewrite,
    Safety,
)
from akash_sim.model.missing import Missing
from akash_sim.model.order import CONSOLE_AUDITOR, TEE_TYPE, Unit, Volume
from akash_sim.model.places import PLACE_KEYS

_DISKS = {"beta1": "a spinning disk", "beta2": "an SSD", "beta3": "NVMe"}  # slowest first
_IN_CAPITALS = ("country", "city")  # as the audit guide writes their values


def for_attribute(wanted: Attribute, case: Case) -> Iterator[Proposal]:
    span = wanted.span
    if span is None or wanted.key == TEE_TYPE:
        return
    held = next(bid.attributes.spelt_otherwise(wanted, case.advertised), None)
    if held is None:
        places = [Keep.REGION] if wanted.key.lower().replace("_", "-") in PLACE_KEYS else []
        loss = f"the requirement `{format_attribute(wanted)}`"
        yield sacrifice(
            f"do not require `{wanted.key}`", [Drop(span)], loss, Keep.ATTRIBUTES, *places
        )
        return

    # Any other spelling may be this provider's alone, and shut out those that bid now.
    usual = held.value.upper() if held.key in _IN_CAPITALS else held.value.lower()
    is_usual = (held.key, held.value, wanted.value.lower()) == (wanted.key, usual, usual.lower())
    changes: list[Change] = [Rewrite(span, held.value), Rename(span, held.key)]
    spelt = held.value if held.key == wanted.key else format_attribute(held)
    yield proposal(f"write `{spelt}`", Safety.SAFE if is_usual else Safety.ADVICE, changes)


def for_auditors(case: Case) -> Iterator[Proposal]:
    audits, signed_by = case.provider.audits, case.order.signed_by
    has_signed = not isinstance(audits, Missing) and CONSOLE_AUDITOR in audits
    misnamed = [span for span, _ in order_slips.misnamed_auditors(signed_by)]
    if has_signed and misnamed:
        yield from map(order_slips.naming_consoles_auditor, misnamed)
        return

    others = [span for address, span in signed_by.places.items() if address != CONSOLE_AUDITOR]
    if has_signed and len(others) == 1 and CONSOLE_AUDITOR not in signed_by.places:
        named = [Rewrite(others[0], CONSOLE_AUDITOR)]
        yield sacrifice("trust Console's auditor instead", named, "your own auditor", Keep.AUDIT)
    if signed_by.span and not case.order.via_console:
        loss = "the audit: nobody vouches for what the provider says of itself"
        dropped = [Drop(signed_by.span)]
        yield sacrifice("accept a provider that is not audited", dropped, loss, Keep.AUDIT)


def another_volume(unit: Unit, volume: Volume, case: Case) -> Iterator[Proposal]:
    span = volume.attributes[0].span
    if volume.persistent and span and (other := _next_best_class(volume.storage_class, case)):
        title, changes = f"ask for the class `{other}`", [Rewrite(span, other, beside="class")]
        if other in _DISKS and _speed(other) >= _speed(volume.storage_class):
            yield proposal(title, Safety.ADVICE, changes, Cost.AS_GOOD)
            return
        loss = f"disk speed: `{other}` is {_DISKS.get(other, 'of any kind')}"
        yield sacrifice(title, changes, loss, Keep.STORAGE)

    if volume.span:
        mounts = (
            DropPath(volume.span.source, ("services", service, "params", "storage", volume.name))
            for service in unit.origin.services
        )
        loss = "the data that outlives a restart" if volume.persistent else "that volume"
        if volume.storage_class == RAM_CLASS:
            loss = "shared memory, without which programs such as PyTorch crash"
        dropped: list[Change] = [Drop(volume.span, levels=1), *mounts]
        yield sacrifice(f"do without the volume `{volume.name}`", dropped, loss, Keep.STORAGE)


def _speed(storage_class: str | None) -> int:
    """Rank a class. One that names no kind of disk is mostly an SSD."""
    return list(_DISKS).index(storage_class if storage_class in _DISKS else "beta2")


def _next_best_class(asked: str | None, case: Case) -> str | None:
    """Return the slowest class on sale that is as fast as the one asked for, else the fastest."""
    slots = case.provider.advertised_storage
    names = (value_of(slot, "class") for slot in slots if value_of(slot, "persistent") == "true")
    # Where the pools are not known, the provider's word for a class is all there is.
    possible = (name for name in names if name and case.hardware.offers_class(name) is not False)
    on_sale = sorted((name for name in possible if name != asked), key=_speed)
    as_fast = [name for name in on_sale if _speed(name) >= _speed(asked)]
    return next(iter(as_fast or reversed(on_sale)), None)
