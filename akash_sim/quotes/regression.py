"""Rates for bids that fit no table: least squares, held near the defaults where bids say little."""

import numpy as np

from akash_sim.model.shape import card_in
from akash_sim.quotes.defaults import BASE, default_rate
from akash_sim.quotes.sample import Array, Mask, Sample
from akash_sim.records import frozen

_ROUNDS = 4  # the weights depend on the fit, and the fit on the weights
_FIRST_NOISE, _LEAST_NOISE = 0.1, 1e-8
_SPREAD_OF_RATES = 0.8  # real providers are from half to 2.5 times the defaults
_MOST_LEVERAGE = 0.9  # beyond it a bid sets its own rate, and so tests nothing


@frozen(eq=False)
class Regression:
    rates: Array
    doubt: Array
    fitted: Array  # the price of each bid by the rates
    without_itself: Array  # the same, had that bid not been seen
    is_tested: Mask
    spare: float


def regress(sample: Sample, prices: Array, knee: float) -> Regression:
    """Fit rates to prices whose errors are a share of the price above `knee`, and flat below it."""
    amounts, count = sample.amounts, len(sample)
    expected, spread = _before_any_bid(sample, prices)
    noise = first = _FIRST_NOISE * float(np.min(prices / np.hypot(knee, prices)))
    fitted = prices
    for _ in range(_ROUNDS):
        errors = noise * np.hypot(knee, fitted)
        design = np.vstack([amounts * spread / errors[:, None], np.eye(len(spread))])
        left, sizes, directions = np.linalg.svd(design, full_matrices=False)
        surprise = (prices - amounts @ expected) / errors
        rates = expected + spread * (directions.T @ (left[:count].T @ surprise / sizes))

        fitted = np.maximum(amounts @ rates, prices / 10)
        leverage = (left[:count] ** 2).sum(axis=1)
        spare = max(0.0, count - float(leverage.sum()))
        guess = (1 + spare) ** -3  # the weight of the first guess, which bids soon outweigh
        squares = float((((prices - fitted) / np.hypot(knee, fitted)) ** 2).sum())
        noise = max(_LEAST_NOISE, ((squares + guess * first**2) / (spare + guess)) ** 0.5)

    left_out = prices - (prices - fitted) / (1 - np.minimum(leverage, _MOST_LEVERAGE))
    return Regression(
        rates=rates,
        doubt=directions / sizes[:, None] * spread,
        fitted=fitted,
        without_itself=np.maximum(left_out, fitted / 3),
        is_tested=leverage < _MOST_LEVERAGE,
        spare=spare,
    )


def _before_any_bid(sample: Sample, prices: Array) -> tuple[Array, Array]:
    """Return what each rate is expected to be at this provider's level, and its spread."""
    defaults = np.array([default_rate(part) for part in sample.parts])
    is_card = np.array([card_in(part) is not None for part in sample.parts])
    by_default = sample.amounts @ defaults
    is_plain = ~sample.amounts[:, is_card].any(axis=1) & (by_default > 0)
    level = float(np.median(prices[is_plain] / by_default[is_plain])) if is_plain.any() else 1.0

    expected = level * defaults
    spread = np.where(is_card, 10 * prices.max(), _SPREAD_OF_RATES * expected)
    spread[sample.parts.index(BASE)] = 0.5 + 0.3 * min(10, prices.min())
    return expected, spread
