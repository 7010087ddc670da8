"""What the public market shows: past bids and leases, and what was learnt from them."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from decimal import Decimal

from attrs import field

from akash_sim.model.order import Order, OrderId
from akash_sim.model.quote import CardPrice, LearntPrices
from akash_sim.model.shape import Shape
from akash_sim.records import frozen

SECONDS_PER_BLOCK = 5.895  # as the chain ran from July to October 2026
# Console's bot orders every card once a day to learn its price, and takes no lease.
PRICING_BOT = "akash1pas6v0905jgyznpvnjhg7tsthuyqek60gkz7uf"


@frozen
class Bid:
    """A bid in uact."""

    order: OrderId
    provider: str
    price: Decimal  # a block, for the whole group
    height: int
    shape: Shape  # as the provider's script saw it: after overcommit, and with one card chosen
    is_running: bool = False  # so it has won, even if no lease is given


@frozen
class Lease:
    order: OrderId
    provider: str
    start: int
    end: int | None  # None while it runs


@frozen
class SourceAge:
    """When a live source gave its answer."""

    name: str
    fetched: datetime


@frozen(kw_only=True)
class Dated:
    """What a market snapshot says of itself."""

    taken: datetime
    is_invented: bool = False


@frozen(kw_only=True, eq=False)
class History:
    """What one input, or all of them together, tell of the market's past."""

    bids: tuple[Bid, ...] = ()
    leases: tuple[Lease, ...] = ()
    card_prices: tuple[CardPrice, ...] = ()
    learnt: Mapping[str, LearntPrices] = field(factory=dict)  # by provider, from a snapshot
    learnt_until: int = 0  # the height up to which those prices know the bids
    hosts: Mapping[str, str] = field(factory=dict)  # by provider
    # The orders behind the bids. Only a replay needs them, so a snapshot's are read on demand.
    orders: Callable[[], tuple[Order, ...]] = tuple
    height: int = 0  # the newest block that the input knows of
    dated: Dated | None = None

    @property
    def has_prices(self) -> bool:
        return bool(self.bids or self.learnt or self.card_prices)


def joined(histories: Iterable[History]) -> History:
    """Join what several inputs tell. A bid or a lease that is in more than one counts once."""
    parts = sorted(histories, key=lambda part: part.height)
    bids = {(bid.order, bid.provider): bid for part in parts for bid in part.bids}
    leases: dict[OrderId, Lease] = {}
    for lease in (lease for part in parts for lease in part.leases):
        if lease.end is not None or lease.order not in leases:
            leases[lease.order] = lease
    return History(
        bids=tuple(sorted(bids.values(), key=lambda bid: bid.height)),
        leases=tuple(leases.values()),
        card_prices=tuple(
            {price.card: price for part in parts for price in part.card_prices}.values()
        ),
        learnt={owner: prices for part in parts for owner, prices in part.learnt.items()},
        learnt_until=max((part.learnt_until for part in parts), default=0),
        hosts={owner: host for part in parts for owner, host in part.hosts.items()},
        orders=lambda: tuple(order for part in parts for order in part.orders()),
        height=max((part.height for part in parts), default=0),
        dated=next((part.dated for part in reversed(parts) if part.dated), None),
    )
