"""A quote: what a provider will probably ask, learnt from its own bids. It is never a `price`."""

from decimal import Decimal
from enum import StrEnum

from akash_sim.model.decision import Verdict
from akash_sim.model.gpu import GpuKey
from akash_sim.model.money import Coin
from akash_sim.records import frozen


class Basis(StrEnum):
    """How far a provider's bids settle its price."""

    EXACT = "exact"  # they fit one table, and determine this order's price
    RANGE = "range"  # they bound it
    NONE = "none"  # they are too few, or none has this card


@frozen
class CardPrice:
    """What the whole market asks for a card, in dollars an hour, as Console sums it up."""

    card: GpuKey
    low: Decimal
    high: Decimal


@frozen(kw_only=True)
class Quote:
    """What one provider will probably ask for one order."""

    basis: Basis
    low: Coin | None = None
    high: Coin | None = None
    bids: int = 0  # that it rests on
    age_minutes: int | None = None  # of the newest of them, or of the newest for this card
    gpus: int = 0  # in the whole order
    market: CardPrice | None = None  # with no basis: what others ask for the card

    def likely(self, ceiling: Coin) -> Verdict | None:
        """Tell whether the price will be within a ceiling. None if it may fall on either side."""
        if self.low is None or self.high is None or ceiling.denom != self.low.denom:
            return None
        if self.high.amount <= ceiling.amount:
            return Verdict.BID
        return Verdict.DECLINE if self.low.amount > ceiling.amount else None


@frozen(kw_only=True)
class Rates:
    """A price as a sum of rates, and how well the bids determine it."""

    parts: tuple[str, ...]
    rates: tuple[float, ...]  # uact a block, for one of each part
    # A matrix that turns an order's amounts into a vector as long as its price is uncertain.
    doubt: tuple[tuple[float, ...], ...]
    newest: tuple[int, ...]  # the height of the last bid with each part
    bids: int
    floor: float = 0  # the least that the provider bids, if it seems to have a minimum
    floor_is_sure: bool = False  # more than one shape of order has met it


@frozen(kw_only=True)
class Scatter:
    """How far the next bid may fall from the rates: as a share above `knee`, and flat below it."""

    knee: float
    below: float
    usual: float
    above: float


@frozen(kw_only=True)
class LearntPrices:
    """All that a provider's bids tell of its prices."""

    table: Rates | None  # if its recent bids fit one to the last digit
    estimate: Rates
    scatter: Scatter
    # The share of the CPU, memory and storage that it charges for: less than 1 with overcommit.
    charged: tuple[float, ...] = (1, 1, 1)
