"""What `market` answers."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from attrs import field

from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Finding, Report
from akash_sim.model.history import SourceAge
from akash_sim.model.money import Coin
from akash_sim.model.order import Order
from akash_sim.model.quote import Quote
from akash_sim.records import frozen
from akash_sim.source.diff import FileDiff, unified
from akash_sim.source.text import Span


@frozen(eq=False)
class MarketOrder:
    """An order on the market."""

    file: str
    order: Order
    is_alone: bool  # in its file

    @property
    def name(self) -> str:
        return self.file if self.is_alone else f"{self.file}: {self.order.title}"


@frozen(eq=False)
class MarketProvider:
    """A provider on the market."""

    name: str  # its host, or else its address or its file
    owner: str | None
    is_online: bool  # unless Console found it offline


@frozen
class MarketCell:
    """One order at one provider, as `bid` has it."""

    verdict: Verdict
    stopped_at: Gate | None
    price: Coin | None
    usd_per_month: Decimal | None
    quote: Quote | None = field(default=None, repr=False)  # where `price` is not known
    likely: Verdict | None = field(default=None, repr=False)  # by that quote and the ceiling

    @property
    def is_out(self) -> bool:
        """Whether the provider declines, or by its quote will."""
        return Verdict.DECLINE in (self.verdict, self.likely)

    @property
    def asks(self) -> tuple[Coin, Coin] | None:
        """The least and the most that the provider will ask, by its price or by its quote."""
        if self.price:
            return self.price, self.price
        quote = self.quote
        return (quote.low, quote.high) if quote and quote.low and quote.high else None


@frozen
class Tally:
    """A count of bids."""

    certain: int = 0
    open: int = 0  # those that the inputs cannot settle

    @property
    def total(self) -> int:
        return self.certain + self.open


@frozen
class Stage:
    """One requirement of an order, and how many of the providers that are online pass it."""

    requirement: str
    gate: Gate
    alone: Tally
    in_turn: Tally  # with all the requirements before it


@frozen
class Candidate:
    """A provider that is online, and would or might bid."""

    seller: MarketProvider
    cell: MarketCell
    hidden: Finding | None = None  # why a tenant on Console never sees that bid
    room: Mapping[str, int] | None = None  # the replicas that each node takes, if that is known
    passes_all_but_price: bool = False  # no other gate is in doubt


@frozen
class Ceiling:
    """The lowest ceiling that covers the prices of some number of providers."""

    bids: int
    total: Coin  # a block, for the whole group
    amount: int | None  # to write in the SDL, where the group has only one price


@frozen
class NearMiss:
    """A provider that only one blocker keeps from bidding."""

    seller: MarketProvider
    blocker: str
    finding: Finding


@frozen(kw_only=True)
class Gain:
    """A change, and what was seen with it made. It counts providers for a tenant, else orders."""

    title: str
    diffs: tuple[FileDiff, ...]
    gained: Tally
    lost: int
    usd_per_month: Decimal | None = None  # more in all bids together, for an operator
    losses: tuple[str, ...] = field(default=(), repr=False)  # what the workload no longer has
    # As a span, so that a copy of the report has none of its secrets.
    _sdl: Span | None = field(default=None, eq=False, repr=False)

    @property
    def sdl(self) -> str | None:
        """The whole SDL as edited, secrets and all. None for an operator's change."""
        return self._sdl.text if self._sdl else None

    @property
    def diff(self) -> str | None:
        """The edits as a unified diff. None if the change is no edit, and was only supposed."""
        return unified(self.diffs) or None


@frozen(kw_only=True)
class OrderView:
    """The market as one order meets it."""

    listing: MarketOrder
    funnel: tuple[Stage, ...]
    near_misses: tuple[NearMiss, ...]
    unsettled: tuple[tuple[str, int], ...]  # each fact that is lacking, and for how many providers
    changes: tuple[Gain, ...]  # first those that keep the workload
    candidates: tuple[Candidate, ...] = field(default=(), repr=False)  # the best first
    ceilings: tuple[Ceiling, ...] = field(default=(), repr=False)  # for one, three and all bids
    is_searched: bool = field(default=False, repr=False)  # for changes, of which it may have none


@frozen(kw_only=True)
class Loss:
    """The orders that one blocker costs a provider."""

    blocker: str
    finding: Finding  # of the first of the orders
    listings: tuple[MarketOrder, ...]
    alone: int  # the orders that have no other blocker
    cards: tuple[tuple[str, int], ...]  # those that they ask for in vain, the most wanted first


@frozen(kw_only=True)
class ProviderView:
    """The market as one provider meets it."""

    seller: MarketProvider
    losses: tuple[Loss, ...]
    unsettled: tuple[tuple[str, int], ...]
    changes: tuple[Gain, ...]
    together: Gain | None  # every change that lowers no price
    has_values: bool  # without Helm values, there is nothing to edit and no price to lower
    untried: tuple[str, ...]  # the titles of the edits that could not be written


@frozen(kw_only=True)
class MarketReport(Report):
    """What `market` answers."""

    listings: tuple[MarketOrder, ...]
    sellers: tuple[MarketProvider, ...]
    cells: tuple[tuple[MarketCell, ...], ...]  # a row for each listing, a column for each seller
    by_order: tuple[OrderView, ...]  # where there is one SDL, or one order
    by_provider: ProviderView | None  # where there is one provider, or only one is online
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]
    ages: tuple[SourceAge, ...] = field(default=(), repr=False)  # of the live sources
    saved: str | None = field(default=None, repr=False)  # the snapshot that was written

    def row(self, listing: MarketOrder) -> list[tuple[MarketProvider, MarketCell]]:
        return list(zip(self.sellers, self.cells[self.listings.index(listing)], strict=True))

    def _findings_of_rows(self) -> Iterator[Finding]:
        yield from (miss.finding for view in self.by_order for miss in view.near_misses)
        if self.by_provider:
            yield from (loss.finding for loss in self.by_provider.losses)


def tally(verdicts: list[Verdict]) -> Tally:
    return Tally(verdicts.count(Verdict.BID), verdicts.count(Verdict.UNKNOWN))
