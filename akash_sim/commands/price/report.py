"""What `price` answers."""

from decimal import Decimal
from typing import NamedTuple

from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Finding, Report
from akash_sim.model.fix import Fix
from akash_sim.model.history import SourceAge
from akash_sim.model.money import Coin
from akash_sim.model.order import Order
from akash_sim.model.quote import CardPrice, Quote
from akash_sim.model.report import FixResult
from akash_sim.records import frozen


@frozen
class ProviderQuote:
    """What one provider will probably ask for an order."""

    provider: str  # its address
    name: str  # its host, if an input gives that
    quote: Quote


@frozen(kw_only=True)
class QuotedOrder:
    """An order, and a quote from every provider that has bids, the cheapest first."""

    order: Order
    quotes: tuple[ProviderQuote, ...]
    market: CardPrice | None = None  # what the whole market asks for its cards


@frozen(kw_only=True)
class Standing:
    """The operator's price for one small order, beside those of the others."""

    title: str
    gpus: int
    price: Coin | None
    others: tuple[ProviderQuote, ...]  # that have a figure, the cheapest first
    market: CardPrice | None


@frozen(kw_only=True)
class PastAuction:
    """A past order, as the operator's provider would have met it when idle."""

    order: Order
    verdict: Verdict
    stopped_at: Gate | None
    price: Coin | None
    rank: int | None  # among the bids, 1 being the cheapest; None without a bid
    rivals: int


class Spread(NamedTuple):
    """The range that holds nine replays in ten, and their middle."""

    low: Decimal
    middle: Decimal
    high: Decimal


@frozen(kw_only=True)
class PriceLevel:
    """What the auctions come to with every price at some share of what it is."""

    percent: int
    bids: int
    cheapest: int
    wins: Spread
    income: Spread  # dollars, over the whole period


@frozen(kw_only=True)
class AddedNodes:
    """What more nodes would have added, at the present prices."""

    title: str
    bids: int
    wins: Spread
    income: Spread


@frozen(kw_only=True)
class Replay:
    """The past auctions, run again with the operator's provider among the bidders."""

    auctions: tuple[PastAuction, ...]
    minutes: int  # from the first of them to the newest block
    leased: int
    contested: int  # leases for which there was more than one bid
    won_by_cheapest: int  # of those
    levels: tuple[PriceLevel, ...]  # none if no lease is known, or no bid is certain
    added: AddedNodes | None


@frozen(kw_only=True)
class PriceReport(Report):
    """What `price` answers. An operator gets `standings` and a `replay`."""

    orders: tuple[QuotedOrder, ...]
    standings: tuple[Standing, ...]
    replay: Replay | None
    fixes: tuple[Fix, ...]
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]
    ages: tuple[SourceAge, ...]
    fixing: FixResult | None = None
