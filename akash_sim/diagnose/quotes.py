"""Quotes in words: what one comes to, what it rests on, and how it stands against the ceiling."""

from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal

from akash_sim.diagnose import bid
from akash_sim.diagnose.bid.ceiling import low_ceiling
from akash_sim.model import reasons
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.gpu import ANY_MODEL
from akash_sim.model.history import History, SourceAge
from akash_sim.model.money import HOURS_PER_MONTH, Coin
from akash_sim.model.order import Order
from akash_sim.model.quote import Basis, CardPrice, Quote
from akash_sim.model.wording import counted, span_of_minutes


def dollars(low: Decimal, high: Decimal) -> str:
    """Spell an amount or a range, without cents where those would only be noise."""
    places = 0 if low != high and high - low >= 10 and not 0 < abs(low) < 1 else 2
    ends = dict.fromkeys(f"{'-' * (end < 0)}${abs(end):,.{places}f}" for end in (low, high))
    return " to ".join(ends)


def monthly(price: Coin) -> Decimal:
    return price.usd_per_month() or Decimal(0)


def per_gpu_hour(price: Coin, gpus: int) -> Decimal:
    """Return the whole order's price in dollars for each hour of each of its GPUs."""
    return round(monthly(price) / HOURS_PER_MONTH / gpus, 2)


def cost(low: Coin, high: Coin, gpus: int) -> str:
    text = f"{dollars(monthly(low), monthly(high))} a month"
    if gpus:
        text += f", {dollars(per_gpu_hour(low, gpus), per_gpu_hour(high, gpus))} a GPU-hour"
    return text


def evidence(quote: Quote) -> str:
    """Say what a quote rests on, or why there is none."""
    if quote.basis is Basis.NONE:
        why = (
            f"its {counted(quote.bids, 'bid')} cannot tell"
            if quote.bids
            else "no bid of its is known"
        )
        return f"no quote, as {why}" + (f"; {at_others(quote.market)}" if quote.market else "")
    kind = "exact" if quote.basis is Basis.EXACT else "a range"
    age = span_of_minutes(quote.age_minutes or 0)
    newest = "the newest for this card" if quote.gpus else "the newest"
    return f"{kind}, from {counted(quote.bids, 'bid')}, {newest} {age} old"


def at_others(market: CardPrice) -> str:
    card = "such cards" if market.card.model == ANY_MODEL else f"the {market.card.model}"
    return f"the market's range for {card} is {dollars(market.low, market.high)} a GPU-hour"


def describe_quote(quote: Quote) -> str:
    if quote.low is None or quote.high is None:
        return evidence(quote)
    return f"{cost(quote.low, quote.high, quote.gpus)}: {evidence(quote)}"


def about_the_ceiling(order: Order, quote: Quote | None) -> Iterator[Finding]:
    """Warn if a price that is not known is probably above the ceiling, or may be."""
    if quote is None or quote.high is None:
        yield from low_ceiling(order)
    elif (
        likely := quote.likely(order.ceiling)
    ) is not Verdict.BID and order.denom == quote.high.denom:
        unit, amount = bid.prices.least_amount(
            reasons.AboveCeiling(quote.high, order.ceiling), order
        )
        how = "is probably" if likely else "may be"
        yield warning(
            Code.QUOTE_ABOVE_CEILING,
            f"the provider's price {how} above the ceiling of ${monthly(order.ceiling):,} a month",
            unit.origin.price,
            f"an `amount` of {amount} covers the quote; you pay only the bid that you accept",
        )


def about_history(history: History | None) -> list[str]:
    """Return what is assumed wherever quotes are given."""
    if history is None:
        return []
    assumed = []
    if dated := history.dated:
        what = (
            "an invented market, which is no guide to real prices"
            if dated.is_invented
            else "the market"
        )
        assumed.append(f"{what}, as of {dated.taken:%Y-%m-%d %H:%M} UTC")
    if history.has_prices:
        assumed += [
            "providers price as they have done; ages count from the newest block in the inputs",
            "a month is 429,909 blocks; the chain has been running 3.8% faster than that",
        ]
    return assumed


def describe_age(source: SourceAge) -> str:
    minutes = int((datetime.now(UTC) - source.fetched).total_seconds() // 60)
    when = f"{span_of_minutes(minutes)} ago, from the cache" if minutes else "just now"
    return f"{source.name}: {when}"
