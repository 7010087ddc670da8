"""A ceiling that is too low for what is asked, where no price and no bid is known."""

import math
from collections.abc import Iterator
from decimal import Decimal

from akash_sim.engine.gpus import intended_keys
from akash_sim.engine.stock_script import charges, in_micro_usd, monthly_usd
from akash_sim.inputs.pricing import default_script
from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.money import UACT
from akash_sim.model.order import Order, Unit
from akash_sim.model.provider import Overcommit, Rate

# Dollars a month for a card. Real bids of 2026 on an H100 began at $1,461, and an H200 costs more.
# Any other has the stock script's least rate.
_CARD_PRICES = dict.fromkeys(("h100", "h200", "h200nvl"), Decimal(1461))
_ANY_CARD_PRICE = Decimal(100)


def low_ceiling(order: Order) -> Iterator[Finding]:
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
