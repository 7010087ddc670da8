"""What `diff` answers."""

from collections.abc import Iterator
from decimal import Decimal

from akash_sim.model.finding import Finding, Report
from akash_sim.model.money import Coin
from akash_sim.model.report import GroupReport, InputRead
from akash_sim.model.rules import ClientRules, ProviderRules
from akash_sim.records import frozen
from akash_sim.source.text import Source
from akash_sim.workloads.answers import Change


@frozen
class SideResult:
    """What becomes of an order on one side."""

    group: GroupReport | None  # None: the client or the chain refuses the SDL
    refusal: tuple[Finding, ...] = ()

    @property
    def verdict(self) -> str:
        return self.group.verdict if self.group else "refused"

    @property
    def price(self) -> Coin | None:
        return self.group.price if self.group else None

    @property
    def usd_per_month(self) -> Decimal | None:
        return self.group.usd_per_month if self.group else None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.group.findings if self.group else self.refusal


@frozen(kw_only=True)
class Difference:
    """One kind of difference, with the smallest order that shows it."""

    change: Change
    title: str
    sdl: Source | None  # None: only a given order shows it, and no SDL that was made here
    old: SideResult
    new: SideResult
    repriced_part: str | None = None
    other_keys: tuple[str, ...] = ()  # ways to ask for the same card that fare alike
    given_orders: tuple[str, ...] = ()
    saved_as: str | None = None


@frozen(kw_only=True)
class Configuration:
    """One side of a comparison."""

    name: str
    provider: ProviderRules
    client: ClientRules
    bids: int  # of the orders that were tried
    unknowns: int
    arguments: tuple[str, ...]  # with which `bid` decides an SDL as this side does


@frozen(kw_only=True)
class Tried:
    """How many different orders were tried that at least one side's client and chain accept."""

    edges: int
    drawn: int
    given: int

    @property
    def total(self) -> int:
        return self.edges + self.drawn + self.given


@frozen
class ChangedKey:
    """A Helm value that differs, and whose effect is not simulated. Its text may be secret."""

    name: str
    change: str  # `added`, `removed` or `changed`


@frozen(kw_only=True)
class DiffReport(Report):
    """What `diff` answers."""

    old: Configuration
    new: Configuration
    differences: tuple[Difference, ...]
    tried: Tried
    seed: int
    strict: bool
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]
    not_compared: tuple[str, ...]
    sources: tuple[InputRead, ...]
    not_simulated: tuple[ChangedKey, ...] = ()
    stops_provider: bool = False  # the new side cannot start, so every order is lost
    largest_price_change: Decimal | None = None  # in percent, up or down; None if none is known
    max_price_change: Decimal | None = None

    def count(self, change: Change) -> int:
        return sum(difference.change is change for difference in self.differences)

    @property
    def exceeds_price_limit(self) -> bool:
        """Whether a price has moved by more than the limit, or by an amount that is not known."""
        if self.max_price_change is None:
            return False
        repriced = (found for found in self.differences if found.change is Change.REPRICED)
        is_unmeasured = any(
            percent_change(found.old.price, found.new.price) is None for found in repriced
        )
        is_unmeasured |= any("price" in key.name for key in self.not_simulated)
        return is_unmeasured or abs(self.largest_price_change or Decimal(0)) > self.max_price_change

    @property
    def passed(self) -> bool:
        if self.stops_provider or self.count(Change.LOST) or self.exceeds_price_limit:
            return False
        return not (self.strict and (self.differences or self.not_simulated))

    def _findings_of_rows(self) -> Iterator[Finding]:
        for difference in self.differences:
            yield from (*difference.old.findings, *difference.new.findings)


def percent_change(old: Coin | None, new: Coin | None) -> Decimal | None:
    if not (old and new and old.amount and old.denom == new.denom):
        return None
    return (new.amount - old.amount) * 100 / old.amount
