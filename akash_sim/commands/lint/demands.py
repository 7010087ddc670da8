"""What an order asks for that few providers have, or none: cards, regions, auditors, a price."""

import math
from collections.abc import Iterator
from decimal import Decimal

from akash_sim.diagnose.bid import capacity, order_slips
from akash_sim.engine.gpus import intended_keys, key_as_meant
from akash_sim.engine.stock_script import charges, in_micro_usd, monthly_usd
from akash_sim.inputs.pricing import default_script
from akash_sim.model.attributes import Attribute
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.fix import Proposal, Rename, Rewrite, Safety, Side
from akash_sim.model.gpu import ANY_MODEL, card_names
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.money import UACT
from akash_sim.model.order import CONSOLE_AUDITOR, Order, Unit
from akash_sim.model.places import OLD_REGION_KEY, REGION_KEY, REGIONS
from akash_sim.model.provider import Overcommit, Rate
from akash_sim.model.rules import DEFAULT_PROVIDER
from akash_sim.model.wording import listed, nearest
from akash_sim.sdl import chain

# Dollars a month for a card. Real bids of 2026 on an H100 began at $1,461, and an H200 costs more.
# Any other has the stock script's least rate.
_CARD_PRICES = dict.fromkeys(("h100", "h200", "h200nvl"), Decimal(1461))
_ANY_CARD_PRICE = Decimal(100)


def about_demands(orders: tuple[Order, ...], table: GpuTable) -> Iterator[Finding]:
    yield from chain.denom_warnings(orders, DEFAULT_PROVIDER)
    yield from capacity.volume_warnings(orders, DEFAULT_PROVIDER)
    yield from order_slips.misspelt_models(orders, table)
    yield from order_slips.misspelt_auditors(orders)
    for order in orders:
        for unit in order.units:
            yield from _unknown_cards(unit, table)
        yield from filter(None, map(_unknown_region, order.attributes))
        yield from _unknown_auditors(order)
        yield from _low_ceiling(order)


def _unknown_cards(unit: Unit, table: GpuTable) -> Iterator[Finding]:
    has_a_known_one = any(key.model in (ANY_MODEL, *table.models) for key in intended_keys(unit))
    for attribute in unit.gpu_keys:
        key = key_as_meant(attribute.key)
        if key is None or key.model in (ANY_MODEL, "", "undefined"):
            continue
        variants = sorted(table.pairings(key.model))
        if not variants and not table.respelt(key.model):
            close = nearest(key.model, table.models)
            remedy = "pass a newer table as `--gpu-table`, if the card is new"
            yield Finding(
                Code.GPU_MODEL_UNKNOWN,
                f"`{key.model}` is not in {table.origin}",
                attribute.span,
                severity=Severity.NOTE if has_a_known_one else Severity.WARNING,
                help=[
                    f"the nearest name is `{close}`, which is another card; {remedy}"
                    if close
                    else remedy
                ],
            )
        elif variants and not any(
            key.ram in (None, ram) and key.interface in (None, bus) for ram, bus in variants
        ):
            remedy = f"it comes as {listed((' '.join(variant) for variant in variants), 'or')}"
            message = f"{table.origin} has no {card_names((key,))}"
            yield warning(Code.GPU_RAM_MISSPELT, message, attribute.span, remedy)


def _unknown_region(wanted: Attribute) -> Finding | None:
    is_known = wanted.key == REGION_KEY and wanted.value in REGIONS
    if wanted.key not in (REGION_KEY, OLD_REGION_KEY) or is_known or wanted.span is None:
        return None
    message = f"`{wanted.value}` is not the code of a region"
    if wanted.key == OLD_REGION_KEY:
        message = f"`{OLD_REGION_KEY}` is from older guides; audited providers have `{REGION_KEY}`"
    close = nearest(wanted.value, REGIONS)
    if close is None:
        remedy = f"write `{REGION_KEY}` with a code such as `eu-central` or `na-us-west`"
        return warning(Code.REGION_UNKNOWN, message, wanted.span, remedy)

    is_only_case = wanted.key == REGION_KEY and wanted.value.lower() == close
    changes = Rewrite(wanted.span, close), Rename(wanted.span, REGION_KEY)
    remedy = f"write `{REGION_KEY}: {close}`"
    mend = Proposal(remedy, Side.TENANT, Safety.SAFE if is_only_case else Safety.UNSAFE, changes)
    return warning(Code.REGION_UNKNOWN, message, wanted.span, remedy, proposals=(mend,))


def _unknown_auditors(order: Order) -> Iterator[Finding]:
    signed_by = order.signed_by
    misnamed = dict(order_slips.misnamed_auditors(signed_by))
    for address, span in signed_by.places.items():
        is_needed = address in signed_by.all_of or CONSOLE_AUDITOR not in signed_by.any_of
        if is_needed and address != CONSOLE_AUDITOR and span not in misnamed:
            message = (
                "Console knows no auditor at this address, so few providers have its signature"
            )
            remedy = Note("unless it is your own, write the network's:", [CONSOLE_AUDITOR])
            yield warning(Code.AUDITOR_MISSPELT, message, span, remedy)


def _low_ceiling(order: Order) -> Iterator[Finding]:
    """Warn below half of the usual price. The cheapest real bid that is known was just that."""
    rates = {unit.id: Rate("", _card_price(unit)) for unit in order.units if unit.gpus}
    usual = monthly_usd(charges(order, default_script(), Overcommit(), rates))
    ceiling = order.ceiling.usd_per_month()
    if order.denom != UACT or ceiling is None or 2 * ceiling >= usual:
        return
    unit = max(order.units, key=lambda unit: (unit.gpus, unit.cpu))
    shortfall = in_micro_usd(2 * usual).printed - order.ceiling.amount
    amount = math.ceil(unit.price.amount + shortfall / max(unit.count, 1))
    yield warning(
        Code.CEILING_TOO_LOW,
        f"the ceiling is ${ceiling:,} a month, and such an order costs about ${usual:,.0f} or more",
        unit.origin.price,
        f"try an `amount` of {amount}; it is only a limit, and you pay the bid that you accept",
    )


def _card_price(unit: Unit) -> Decimal:
    prices = (_CARD_PRICES.get(key.model, _ANY_CARD_PRICE) for key in intended_keys(unit))
    return min(prices, default=_ANY_CARD_PRICE)
