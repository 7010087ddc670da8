"""From learnt prices to the price of one shape of order, or to bounds on it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from attrs import evolve

from akash_sim.model.money import UACT, Coin
from akash_sim.model.quote import Basis, LearntPrices, Quote, Rates
from akash_sim.model.shape import CPU, MEMORY, Shape, card_in, is_storage
from akash_sim.quotes.defaults import BASE, default_rate
from akash_sim.records import frozen

_EXACT_WITHIN = 1e-4  # of the price
_FEWEST_BIDS = 3  # unless the card, on which there is a bid, makes most of the price
_SIGMAS = 2
# How far a card's rate may be from that of another spelling: with the same memory, or another.
_OTHER_SPELLING, _OTHER_MEMORY = 0.1, 0.3
_DEAREST = 3  # times the default rate, for a part on which there is no bid


@frozen
class Estimate:
    low: float
    high: float
    bids: int
    newest: int  # height
    is_exact: bool = False

    def quote(self) -> Quote:
        low, high = (Coin(Decimal(f"{end:.6f}"), UACT) for end in (self.low, self.high))
        basis = Basis.EXACT if self.is_exact else Basis.RANGE
        return Quote(basis=basis, low=low, high=high, bids=self.bids)


def estimate_for(shapes: Sequence[Shape], learnt: LearntPrices) -> Estimate | None:
    """Return what holds whichever of the shapes an order takes, as its card may be open."""
    charged = (_as_charged(shape, learnt) for shape in shapes)
    found = [
        _by_the_table(amounts, learnt.table) or _bounds(amounts, learnt) for amounts in charged
    ]
    return None if None in found else _covering(list(filter(None, found)))


def _covering(estimates: Sequence[Estimate]) -> Estimate | None:
    if not estimates:
        return None
    low, high = min(found.low for found in estimates), max(found.high for found in estimates)
    is_exact = all(found.is_exact for found in estimates) and math.isclose(low, high, rel_tol=1e-7)
    newest = min(found.newest for found in estimates)
    return Estimate(low, low if is_exact else high, estimates[0].bids, newest, is_exact)


def _as_charged(shape: Shape, learnt: LearntPrices) -> dict[str, float]:
    cpu, memory, storage = learnt.charged
    shares = {CPU: cpu, MEMORY: memory}
    amounts = {
        part: amount * (storage if is_storage(part) else shares.get(part, 1))
        for part, amount in shape
    }
    return {**amounts, BASE: 1}


def _sum(amounts: Mapping[str, float], rates: Rates) -> tuple[float, float]:
    """Return the price by these rates, and its standard error."""
    held = [(index, amounts[part]) for index, part in enumerate(rates.parts) if part in amounts]
    price = sum(rates.rates[index] * amount for index, amount in held)
    return price, math.hypot(
        *(sum(row[index] * amount for index, amount in held) for row in rates.doubt)
    )


def _newest(amounts: Mapping[str, float], rates: Rates) -> int:
    heights = dict(zip(rates.parts, rates.newest, strict=True))
    return min((heights[part] for part in amounts if card_in(part)), default=max(rates.newest))


def _by_the_table(amounts: Mapping[str, float], table: Rates | None) -> Estimate | None:
    if table is None or not amounts.keys() <= {*table.parts, BASE}:
        return None
    price, error = _sum(amounts, table)
    if not error < _EXACT_WITHIN * price:  # so it is no combination of the shapes that were seen
        return None
    if price < table.floor and not table.floor_is_sure:
        return Estimate(price, table.floor, table.bids, _newest(amounts, table))
    price = max(price, table.floor)
    return Estimate(price, price, table.bids, _newest(amounts, table), is_exact=True)


def _bounds(amounts: Mapping[str, float], learnt: LearntPrices) -> Estimate | None:
    rates = learnt.estimate
    unseen = [part for part in amounts if part not in rates.parts]
    if card := next(filter(card_in, unseen), None):
        return _covering(list(_by_other_spellings(card, amounts, learnt)))

    price, error = _sum(amounts, rates)
    cards, _ = _sum({part: amounts[part] for part in amounts if card_in(part)}, rates)
    at_most = sum(_DEAREST * default_rate(part) * amounts[part] for part in unseen)
    is_thin = rates.bids < _FEWEST_BIDS and 2 * cards < price
    if price <= 0 or is_thin or 2 * at_most > price:
        return None

    scatter = learnt.scatter
    middle = math.asinh(price / scatter.knee) + scatter.usual
    doubt = _SIGMAS * error / math.hypot(scatter.knee, price)
    ends = middle - math.hypot(scatter.below, doubt), middle + math.hypot(scatter.above, doubt)
    low, high = (max(rates.floor, scatter.knee * math.sinh(min(end, 50))) for end in ends)
    return Estimate(max(low, price / 100), high + at_most, rates.bids, _newest(amounts, rates))


def _by_other_spellings(
    part: str, amounts: Mapping[str, float], learnt: LearntPrices
) -> Iterator[Estimate]:
    """Yield bounds from each way in which the same model was asked for in a bid."""
    wanted = card_in(part)
    cards = {other: card_in(other) for other in learnt.estimate.parts}
    same_model = {
        other: card
        for other, card in cards.items()
        if card and wanted and card.model == wanted.model
    }
    same_memory = [
        other
        for other, card in same_model.items()
        if wanted and (None in (card.ram, wanted.ram) or card.ram == wanted.ram)
    ]
    margin = _OTHER_SPELLING if same_memory else _OTHER_MEMORY
    for other in same_memory or same_model:
        respelt = {name: amount for name, amount in amounts.items() if name != part}
        respelt[other] = respelt.get(other, 0) + amounts[part]
        if found := _bounds(respelt, learnt):
            yield evolve(found, low=found.low * (1 - margin), high=found.high * (1 + margin))
