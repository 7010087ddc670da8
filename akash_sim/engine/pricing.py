"""The two price gates: does the strategy give a price, and is it within the ceiling?"""

from collections.abc import Mapping
from decimal import Decimal

from attrs import evolve

from akash_sim.engine import custom_script, stock_script
from akash_sim.engine.capacity import Reservation
from akash_sim.engine.gpus import intended_keys, last_of_each_model
from akash_sim.engine.scale import lowest_random_price, scale_price
from akash_sim.model import reasons
from akash_sim.model.decision import Gate, Offer, Status, Step
from akash_sim.model.missing import Missing
from akash_sim.model.money import UACT, UAKT, USDC_DENOMS, Coin
from akash_sim.model.order import Order, Unit
from akash_sim.model.provider import (
    CustomScript,
    DoesNotStart,
    Overcommit,
    Pricing,
    Provider,
    RandomPricing,
    Rate,
    ScalePricing,
    ScriptNotDecoded,
    ScriptWithoutUact,
    StockScript,
)
from akash_sim.model.reasons import BadPrice, Reason
from akash_sim.records import frozen


@frozen
class Quote:
    pricing: Step
    max_price: Step
    price: Coin | None = None


@frozen
class _Priced:
    """What a strategy gives. A script that refuses a low ceiling still names its price."""

    amount: Decimal | None = None
    failures: tuple[Reason, ...] = ()
    doubts: tuple[Reason, ...] = ()


_DEPENDS_ON_CARD = _Priced(doubts=(reasons.DependsOnCard(),))


def quote(order: Order, provider: Provider, reservation: Reservation) -> Quote:
    priced = _price(provider.pricing, order, provider, reservation.offer)
    price = None if priced.amount is None else Coin(priced.amount, order.denom)
    pricing = Step.of(Gate.PRICING, priced.failures, priced.doubts)

    # A card that was never chosen is no doubt of its own: it follows from the capacity gate.
    if reservation.step.status is Status.FAIL and pricing.reasons == _DEPENDS_ON_CARD.doubts:
        pricing = Step(Gate.PRICING, Status.SKIPPED, priced.doubts)

    if pricing.status in (Status.FAIL, Status.SKIPPED):
        max_price = Step(Gate.MAX_PRICE, Status.SKIPPED)
    elif price is None:
        max_price = Step(Gate.MAX_PRICE, pricing.status, pricing.reasons)
    elif price.amount > order.ceiling.amount:
        max_price = Step.of(Gate.MAX_PRICE, [reasons.AboveCeiling(price, order.ceiling)])
    else:
        max_price = Step.of(Gate.MAX_PRICE)
    return Quote(pricing, max_price, price)


def _price(
    pricing: Pricing | Missing, order: Order, provider: Provider, offer: tuple[Offer, ...] | None
) -> _Priced:
    match pricing:
        case ScalePricing():
            result = scale_price(order, pricing)
            return _Priced(result) if isinstance(result, Decimal) else _Priced(failures=(*result,))
        case RandomPricing():
            return _Priced(lowest_random_price(order))
        case StockScript():
            return _stock_price(pricing, order, provider, offer)
        case ScriptWithoutUact() if order.denom == UACT:
            return _Priced(failures=(reasons.DenomNotSupported(UACT, pricing),))
        case ScriptWithoutUact():
            return _price(pricing.otherwise, order, provider, offer)
        case CustomScript():
            return _custom_price(pricing, order, provider, offer)
        case DoesNotStart() | ScriptNotDecoded():
            return _Priced(failures=(pricing,))
        case Missing():
            return _Priced(doubts=(pricing,))


def _custom_price(
    script: CustomScript, order: Order, provider: Provider, offer: tuple[Offer, ...] | None
) -> _Priced:
    if script.run is None:
        return _Priced(doubts=(Missing.SCRIPT_OUTPUT,))
    call = custom_script.call_for(order, provider, offer)
    if call is None:
        return _DEPENDS_ON_CARD
    match outcome := custom_script.price_in(script.run(call), order):
        case Decimal():
            return _Priced(outcome)
        case reasons.AboveCeiling(price):
            return _Priced(price.amount, (outcome,))
        case _:
            return _Priced(failures=(outcome,))


def _stock_price(
    script: StockScript, order: Order, provider: Provider, offer: tuple[Offer, ...] | None
) -> _Priced:
    chosen = {reserved.unit.id: reserved for reserved in offer or ()}
    rates = {
        unit.id: _possible_rates(unit, script, provider, chosen.get(unit.id))
        for unit in order.units
        if unit.gpus and unit.count
    }
    priced = _at_any_rates(script, order, provider, rates)
    return _Priced(
        priced.amount,
        (reasons.DebugOutput(script.debug), *priced.failures) if script.debug else priced.failures,
        (Missing.WHITELIST, *priced.doubts) if script.has_whitelist else priced.doubts,
    )


def _possible_rates(
    unit: Unit, script: StockScript, provider: Provider, offer: Offer | None
) -> list[Rate]:
    if not provider.rules.script_sees_reservation and (keys := intended_keys(unit)):
        return [stock_script.gpu_rate(evolve(keys[-1], interface=None), script)]
    possible = (offer.gpu,) if offer and offer.gpu else last_of_each_model(intended_keys(unit))
    return [rate for key in possible for rate in stock_script.possible_rates(key, script)]


def _at_any_rates(
    script: StockScript, order: Order, provider: Provider, rates: Mapping[int, list[Rate]]
) -> _Priced:
    """Return the result that holds whichever of its possible rates each unit gets."""
    if not all(rates.values()):
        return _DEPENDS_ON_CARD

    cheapest = {unit: min(possible, key=_rate_rank) for unit, possible in rates.items()}
    dearest = {unit: max(possible, key=_rate_rank) for unit, possible in rates.items()}
    low = _run_stock(script, order, provider, cheapest)
    if cheapest == dearest or low == _run_stock(script, order, provider, dearest):
        return low
    match low.failures:
        case (reasons.AboveCeiling(price, ceiling),):
            return _Priced(failures=(reasons.AboveCeiling(price, ceiling, is_lowest=True),))
        case _:
            return _DEPENDS_ON_CARD


def _rate_rank(rate: Rate) -> Decimal:
    """Rank a rate. An unreadable one makes a bid of zero, so it is the lowest of all."""
    return Decimal("-Infinity") if rate.usd is None else rate.usd


def _run_stock(
    script: StockScript, order: Order, provider: Provider, gpu_rates: Mapping[int, Rate]
) -> _Priced:
    levels = provider.overcommit if provider.rules.script_sees_reservation else Overcommit()
    lines = stock_script.charges(order, script, levels, gpu_rates)
    if order.denom not in (UACT, UAKT, *USDC_DENOMS):
        return _Priced(failures=(reasons.DenomNotSupported(order.denom),))
    if unreadable := [reasons.UnreadableRate(rate) for _, rate in lines if rate.usd is None]:
        return _Priced(failures=tuple(unreadable))

    usd = stock_script.monthly_usd(lines)
    if order.denom != UAKT:
        amount = stock_script.in_micro_usd(usd)
    elif provider.akt_usd is None:
        return _Priced(doubts=(Missing.AKT_USD,))
    else:
        amount = stock_script.in_uakt(usd, provider.akt_usd)

    if amount.printed <= 0:
        return _Priced(failures=(BadPrice.NEGATIVE if amount.printed else BadPrice.ZERO,))
    if amount.compared > order.ceiling.amount:
        too_low = reasons.AboveCeiling(Coin(amount.printed, order.denom), order.ceiling)
        return _Priced(amount.printed, (too_low,))
    return _Priced(amount.printed)
