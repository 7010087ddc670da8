"""Learning one provider's prices from its bids, however it rounds, drifts or changes them.

The range is what the errors of past forecasts were: each bid is held against the others.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from attrs import evolve

from akash_sim.model.history import Bid
from akash_sim.model.order import Order, OrderId
from akash_sim.model.quote import LearntPrices, Rates, Scatter
from akash_sim.model.shape import CPU, ENDPOINT, MEMORY, card_in, shape_of, storage_part
from akash_sim.quotes.defaults import BASE
from akash_sim.quotes.regression import Regression, regress
from akash_sim.quotes.sample import Array, Sample
from akash_sim.quotes.table import bids_since_a_table_ended, exact_table
from akash_sim.records import frozen

_ALWAYS = (BASE, CPU, MEMORY, ENDPOINT, storage_part(None))
_MOST_BIDS, _FEWEST_IN_A_WINDOW = 240, 16
_WORTH_A_LOOK = 0.003  # a smaller error in the newest bids is no sign of a change
_NO_KNEE = 1e-3  # so that every error is a share of the price
_MEMORIES = (30, 8, 2)  # how many bids a drifting level is taken from
_SAME_MOMENT = 100  # blocks: a tenant's order comes later than that after the last bid
_HALF_LIFE = 60  # bids
_TAIL = 0.03  # of past errors, left outside the range on either side
_ALWAYS_COVERED = 4  # the newest errors, which may be the first sign of new prices
_OLD_CARD = 0.2  # the standard error of a card's rate that dates from before a change


@frozen(eq=False)
class _Forecast:
    """One way to foretell the bids, and how it did on each."""

    regression: Regression
    knee: float
    errors: Array
    level: float = 1  # that of the newest bids against the rates

    @property
    def badness(self) -> float:
        """The typical error in uact, on a log scale, so that knees compare."""
        if not len(self.errors):
            return math.inf
        typical = np.average(np.abs(self.errors), weights=_recency(len(self.errors)))
        return math.log(typical + 1e-9) + float(
            np.log(np.hypot(self.knee, self.regression.fitted)).mean()
        )


def learn(bids: Sequence[Bid], orders: Mapping[OrderId | None, Order]) -> LearntPrices:
    """Learn from a provider's bids, the oldest first. `orders` may hold those that they were on."""
    table = exact_table(bids)
    recent = bids[-min(_MOST_BIDS, table.bids if table else _MOST_BIDS) :]
    floor = _floor(recent)
    recent = [bid for bid in recent if bid.price > floor]
    sample = Sample.of(recent if table else _since_the_last_change(recent), _ALWAYS)

    forecast = _best_forecast(sample)
    rates, doubt = forecast.regression.rates, forecast.regression.doubt
    estimate = sample.as_rates(rates * forecast.level, doubt * forecast.level, floor, bool(floor))
    return LearntPrices(
        table=table,
        estimate=_with_old_cards(estimate, bids),
        scatter=_scatter(forecast),
        charged=_shares_charged(bids, orders),
    )


def _floor(bids: Sequence[Bid]) -> float:
    """Return the lowest price if it seems to be a minimum: several shapes always get just that."""
    lowest = min(bid.price for bid in bids)
    at_it = {bid.shape for bid in bids if bid.price == lowest}
    above = {bid.shape for bid in bids if bid.price > lowest}
    is_minimum = len(at_it) > 2 and len(above) > 2 and at_it.isdisjoint(above)
    return math.nextafter(float(lowest), math.inf) if is_minimum else 0


def _since_the_last_change(bids: Sequence[Bid]) -> Sequence[Bid]:
    """Return the newest bids: all of them, unless fewer foretell the very newest far better."""
    if (changed := bids_since_a_table_ended(bids) or 0) > 2:  # fewer may be a slip or a favour
        return bids[-changed:]
    sample = Sample.of(bids, _ALWAYS)

    def recent_error(count: int) -> float:
        window = sample.last(count)
        errors = []
        for knee in (_NO_KNEE, float(np.median(window.prices))):
            fit = regress(window, window.prices, knee)
            missed = np.abs(np.log(window.prices / fit.without_itself))[fit.is_tested]
            errors.append(
                missed[-_FEWEST_IN_A_WINDOW:].mean() if fit.spare > 5 and len(missed) else math.inf
            )
        return float(min(errors))

    best, least = len(bids), recent_error(len(bids))
    count = best
    while (count := count * 3 // 4) >= _FEWEST_IN_A_WINDOW:
        if least > _WORTH_A_LOOK and 2 * (error := recent_error(count)) < least:
            best, least = count, error
    return bids[-best:]


def _best_forecast(sample: Sample) -> _Forecast:
    best = _steady(sample, _NO_KNEE)
    if best.regression.spare < 8:  # too few bids to tell one kind of error from another
        return best
    knees = np.geomspace(sample.prices.min(), 10 * sample.prices.max(), 5)
    best = min(
        [best, *(_steady(sample, float(knee)) for knee in knees)], key=lambda way: way.badness
    )
    drifting = (
        _drifting(sample, knee, memory) for knee in {_NO_KNEE, best.knee} for memory in _MEMORIES
    )
    rival = min(drifting, key=lambda way: way.badness)
    return rival if rival.badness < best.badness - 0.1 else best


def _errors(prices: Array, forecasts: Array, knee: float) -> Array:
    return np.subtract(np.arcsinh(prices / knee), np.arcsinh(forecasts / knee))


def _steady(sample: Sample, knee: float) -> _Forecast:
    fit = regress(sample, sample.prices, knee)
    return _Forecast(fit, knee, _errors(sample.prices, fit.without_itself, knee)[fit.is_tested])


def _drifting(sample: Sample, knee: float, memory: int) -> _Forecast:
    """Foretell with rates whose common level moves, as it does when prices follow a token."""
    prices, heights, steps = sample.prices, sample.heights, np.arange(len(sample))
    nearness = np.exp(-np.abs(steps[:, None] - steps) / memory)
    levels = np.ones(len(sample))
    for _ in range(3):
        fit = regress(sample, prices / levels, knee)
        telling = fit.is_tested * fit.fitted**2 / (knee**2 + fit.fitted**2)
        offsets = np.log(prices / fit.without_itself)
        levels = _smoothed(offsets, nearness * telling * (1 - np.eye(len(sample))))

    is_earlier = heights[:, None] - heights >= _SAME_MOMENT
    forecasts = fit.without_itself * _smoothed(offsets, nearness * telling * is_earlier)
    errors = _errors(prices, forecasts, knee)[fit.is_tested & is_earlier.any(axis=1)]
    level = _smoothed(offsets, nearness[-1:] * telling)[0]
    return _Forecast(evolve(fit, fitted=fit.fitted * levels), knee, errors, float(level))


def _smoothed(logarithms: Array, weights: Array) -> Array:
    levels: Array = np.exp(weights @ logarithms / (weights.sum(axis=1) + 1e-300))
    return levels


def _recency(count: int) -> Array:
    return np.exp2(np.arange(1 - count, 1) / _HALF_LIFE)


def _scatter(forecast: _Forecast) -> Scatter:
    errors, knee = forecast.errors, forecast.knee
    # Few bids that agree are weak proof that the next one will.
    untested = 0.2 / (1 + forecast.regression.spare) ** 1.5 if knee == _NO_KNEE else 0
    if not len(errors):
        return Scatter(knee=knee, below=untested, usual=0, above=untested)

    shares, weights = [_TAIL, 0.5, 1 - _TAIL], _recency(len(errors))
    low, usual, high = np.quantile(errors, shares, weights=weights, method="inverted_cdf")
    newest = errors[-_ALWAYS_COVERED:]
    below, above = usual - min(low, newest.min()), max(high, newest.max()) - usual
    # A short past has not shown its extremes, and may have shown only one side of them.
    more = 4 * max(below, above) / (len(errors) + 3)
    return Scatter(
        knee=knee,
        below=math.hypot(below + more, untested),
        usual=float(usual),
        above=math.hypot(above + more, untested),
    )


def _with_old_cards(rates: Rates, bids: Sequence[Bid]) -> Rates:
    """Add a loose rate for each card whose last bid is older than those that were fitted."""
    for bid in reversed(bids):
        unknown = [(part, amount) for part, amount in bid.shape if part not in rates.parts]
        cards = [(part, amount) for part, amount in unknown if card_in(part)]
        if len(cards) != 1:
            continue
        ((card, count),), known = cards, dict(zip(rates.parts, rates.rates, strict=True))
        rest = sum(known.get(part, 0) * amount for part, amount in bid.shape)
        rate = max(0, float(bid.price) - rest) / count
        its_doubt = (*[0.0] * len(known), _OLD_CARD * float(bid.price) / count)
        rates = evolve(
            rates,
            parts=(*rates.parts, card),
            rates=(*rates.rates, rate),
            doubt=(*((*row, 0.0) for row in rates.doubt), its_doubt),
            newest=(*rates.newest, bid.height),
        )
    return rates


def _shares_charged(
    bids: Sequence[Bid], orders: Mapping[OrderId | None, Order]
) -> tuple[float, ...]:
    """Return how much of an order's CPU, memory and storage the newest offer has."""
    bid = next((bid for bid in reversed(bids) if bid.order in orders), None)
    if bid is None:
        return 1, 1, 1
    asked, offered = dict(shape_of(orders[bid.order].units, {})), dict(bid.shape)
    parts = CPU, MEMORY, storage_part(None)
    levels = (asked.get(part, 0) / max(offered.get(part) or math.inf, 1e-9) for part in parts)
    return tuple(1 / max(1, round(level)) for level in levels)  # the provider takes whole levels
