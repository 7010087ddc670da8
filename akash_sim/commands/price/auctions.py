"""Past auctions, and what their leases show of how tenants choose."""

import random
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from akash_sim.model.history import PRICING_BOT, Bid, History, Lease
from akash_sim.model.money import UACT
from akash_sim.model.order import Order
from akash_sim.model.quantity import MI
from akash_sim.records import frozen

# A bid's band is by its price over that of the cheapest: the same, up to 10% more, and so on.
_BANDS = (1.000001, 1.1, 1.5, 2.5)
# The wins and losses that a band has before any lease: a dearer bid needs proof of its chances.
_CHEAPEST_AT_FIRST, _DEARER_AT_FIRST = (0.5, 0.5), (0.1, 1.0)
_LEAST_WHOLE = 0.95

Field = tuple[int, tuple[int, ...]]
"""The band of one bid, and how many of all the bids are in each band."""


@frozen
class Auction:
    order: Order
    bids: tuple[Bid, ...]
    lease: Lease | None

    @property
    def height(self) -> int:
        return self.bids[0].height

    @property
    def paid(self) -> float | None:
        winner = self.lease and self.lease.provider
        return next((float(bid.price) for bid in self.bids if bid.provider == winner), None)


def auctions_in(history: History, orders: Iterable[Order]) -> tuple[list[Auction], int]:
    """Return the orders that have bids, in time order. Also count the pricing bot's, left out."""
    bids = defaultdict(list)
    for bid in history.bids:
        bids[bid.order].append(bid)
    leases = {
        bid.order: Lease(bid.order, bid.provider, bid.height, None)
        for bid in history.bids
        if bid.is_running
    }
    leases |= {lease.order: lease for lease in history.leases}

    by_id = {order.id: order for order in orders if order.id and order.denom == UACT}
    found = [
        Auction(order, tuple(bids[id]), leases.get(id)) for id, order in by_id.items() if id in bids
    ]
    real = [auction for auction in found if not _is_the_bots(auction)]
    return sorted(real, key=lambda auction: auction.height), len(found) - len(real)


def with_all_their_bids(auctions: Sequence[Auction], owner: str | None) -> list[Auction]:
    """Return the auctions that can be replayed. A rival's bid that is lacking would look like none.

    One that lacks its winner's bid is plainly partial. Where many are, so are the others.
    """
    whole = [auction for auction in auctions if not auction.lease or auction.paid is not None]
    has_rivals = any(bid.provider != owner for auction in auctions for bid in auction.bids)
    return whole if has_rivals and len(whole) >= _LEAST_WHOLE * len(auctions) else []


def _is_the_bots(auction: Auction) -> bool:
    """Tell the pricing bot by its address, or by the order that only it makes."""
    order, (unit, *others) = auction.order, auction.order.units
    sizes = unit.cpu, unit.memory, [volume.size for volume in unit.volumes], unit.gpus
    is_like_it = sizes == (100, 256 * MI, [256 * MI], 1) and not others and not auction.lease
    return is_like_it or bool(order.id and order.id.owner == PRICING_BOT)


def field_of(price: float, rivals: Sequence[float]) -> Field:
    cheapest = min([price, *rivals])
    bands = Counter(bisect_left(_BANDS, bid / cheapest) for bid in (price, *rivals))
    return bisect_left(_BANDS, price / cheapest), tuple(
        bands[band] for band in range(len(_BANDS) + 1)
    )


@frozen
class Choices:
    """How many bids of each band there were where a tenant had a choice, and how many won."""

    bids: tuple[int, ...]
    wins: tuple[int, ...]

    @classmethod
    def of(cls, auctions: Iterable[Auction]) -> "Choices":
        bids, wins = [0] * (len(_BANDS) + 1), [0] * (len(_BANDS) + 1)
        for auction in auctions:
            prices = [float(bid.price) for bid in auction.bids]
            if auction.paid is not None and len(prices) > 1:
                prices.remove(auction.paid)
                band, counts = field_of(auction.paid, prices)
                wins[band] += 1
                bids = [so_far + count for so_far, count in zip(bids, counts, strict=True)]
        return cls(tuple(bids), tuple(wins))

    def draw_appeal(self, chance: random.Random) -> list[float]:
        """Draw how much each band appeals, within what so few or so many leases allow."""
        rates = []
        for band, (bids, wins) in enumerate(zip(self.bids, self.wins, strict=True)):
            won, lost = _DEARER_AT_FIRST if band else _CHEAPEST_AT_FIRST
            rates.append(1e-9 + chance.betavariate(wins + won, bids - wins + lost))
        # A higher price never helps, so what a dearer band has won, a cheaper one would have too.
        proven = [rate if wins else 0 for rate, wins in zip(rates, self.wins, strict=True)]
        at_least = (max(rate, *proven[band:]) for band, rate in enumerate(rates))
        return list(accumulate(at_least, min))
