"""The price table that a provider's recent bids fit to the last digit, if there is one."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from attrs import evolve

from akash_sim.model.history import Bid
from akash_sim.model.quote import Rates
from akash_sim.quotes.defaults import BASE, USD_PER_UACT
from akash_sim.quotes.sample import Array, Mask, Sample
from akash_sim.records import frozen

_LAST_DIGIT = 1e-6  # uact
_MOST_BIDS = 2000
# Shapes beyond those that any table would fit. Whole numbers fall in line by chance more often.
_SPARE, _SPARE_OF_WHOLE_NUMBERS = 2, 8
_FEWEST_PRICES = 3
_LONG_RUN = 40  # bids
_NEARLY_ZERO = 1e-11


@frozen(eq=False)
class _Table:
    """The rates that best fit some bids. With a minimum, the lowest bids only have to reach it."""

    sample: Sample
    floor: float
    rates: Array
    doubt: Array
    spare: int
    reach: int = 0  # how many bids fit it, counting those at the start that could not have failed

    @classmethod
    def of(cls, sample: Sample, has_floor: bool) -> "_Table":
        floor = float(sample.prices.min()) if has_floor else 0.0
        above = sample.rows(sample.prices > floor)
        # Scaled, so that bytes of disk and cards count alike, and padded to be square at least.
        scale = np.maximum(sample.amounts.max(axis=0), 1)
        padded = np.vstack([above.amounts / scale, np.zeros((len(scale), len(scale)))])
        left, sizes, directions = np.linalg.svd(padded, full_matrices=False)
        is_seen = sizes > _NEARLY_ZERO

        along = left[: len(above)].T @ above.prices / np.where(is_seen, sizes, np.inf)
        doubt = _LAST_DIGIT * directions / np.maximum(sizes, _NEARLY_ZERO)[:, None] / scale
        return cls(
            sample, floor, directions.T @ along / scale, doubt, above.shapes - int(is_seen.sum())
        )

    def fits(self, bids: Sample, within: float = 3 * _LAST_DIGIT) -> Mask:
        by_the_table = np.maximum(bids.amounts @ self.rates, self.floor)
        return np.isclose(by_the_table, bids.prices, rtol=1e-12, atol=within)

    def determines(self, bids: Sample) -> Mask:
        errors: Array = np.linalg.norm(bids.amounts @ self.doubt.T, axis=1)
        return errors < 1e-4 * bids.prices


def exact_table(bids: Sequence[Bid]) -> Rates | None:
    """Return the simplest table that explains the longest run of bids up to the newest."""
    best: _Table | None = None
    for fee in ((), (BASE,)):
        sample = Sample.of(bids[-_MOST_BIDS:], fee)
        for has_floor in (False, True):
            table = _since_the_last_change(sample, has_floor)
            if table and (best is None or len(table.sample) > len(best.sample)):
                best, whole = table, sample
            if best and len(best.sample) == len(sample):
                return _as_rates(best)
    return None if best is None or _has_exceptions(best, whole) else _as_rates(best)


def bids_since_a_table_ended(bids: Sequence[Bid]) -> int | None:
    """Count the newest bids, if they are few and a table held for a long run before them."""
    sample = Sample.of(bids[-2 * _LONG_RUN :])
    for count in range(1, len(sample) - _LONG_RUN):
        table = _Table.of(sample.rows(slice(-count)).last(_LONG_RUN), has_floor=False)
        if table.spare >= _SPARE_OF_WHOLE_NUMBERS and table.fits(table.sample).all():
            newest = sample.last(count)
            return None if table.fits(newest).any() else count
    return None


def _since_the_last_change(sample: Sample, has_floor: bool) -> _Table | None:
    def table_of(count: int) -> _Table:
        return _Table.of(sample.last(count), has_floor)

    def breaks(count: int) -> bool:
        table = table_of(count)
        return not table.fits(table.sample).all()

    counts = range(1, len(sample) + 1)
    count = bisect_left(counts, True, key=breaks) if breaks(len(sample)) else len(sample)
    table, reach = table_of(count), count
    if count < len(sample):
        # A bid from before the change fits too, if it is the only one with its card. So the run
        # starts at the oldest bid that could have failed to fit.
        count = 1 + bisect_left(counts[:count], table.spare, key=lambda n: table_of(n).spare)
        table = table_of(count)

    prices = table.sample.prices
    spare = _SPARE if (prices % 1).any() else _SPARE_OF_WHOLE_NUMBERS
    is_tested = table.spare >= spare and len(set(prices)) >= _FEWEST_PRICES
    return evolve(table, reach=reach) if is_tested and table.fits(table.sample).all() else None


def _has_exceptions(table: _Table, whole: Sample) -> bool:
    """Tell whether the bids before the run show discounts, and not just an older table."""
    before = whole.rows(slice(len(whole) - table.reach))
    older = before.rows(table.determines(before) & (before.prices > table.floor))
    fits, has = table.fits(older), older.amounts > 0
    if not fits.any():
        return False

    # Some rates are older than the run. If the others changed, a table held before that too.
    previous = _Table.of(before.last(_LONG_RUN), has_floor=bool(table.floor))
    if not previous.fits(previous.sample).all():
        return True
    # And then no bid fits that is older than a misfit, and has all of its parts.
    misfits = np.flatnonzero(~fits)
    return any((has[:index][fits[:index]] >= has[index]).all(axis=1).any() for index in misfits)


def _as_rates(table: _Table) -> Rates:
    sample = table.sample
    # An operator writes round dollars or scales, which then give the last digit too.
    as_written = np.round(table.rates * USD_PER_UACT, 4) / USD_PER_UACT, np.round(table.rates, 5)
    rounded = (evolve(table, rates=rates) for rates in as_written)
    rates = next(
        (tidy for tidy in rounded if tidy.fits(sample, 0.6 * _LAST_DIGIT).all()), table
    ).rates
    is_sure = sample.rows(sample.prices == table.floor).shapes > 1
    return sample.as_rates(rates, table.doubt, table.floor, is_sure)
