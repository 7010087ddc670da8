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

    def count(self, change: Change) -> int:
        return sum(difference.change is change for difference in self.differences)

    @property
    def passed(self) -> bool:
        return not (self.differences if self.strict else self.count(Change.LOST))

    def _findings_of_rows(self) -> Iterator[Finding]:
        for difference in self.differences:
            yield from (*difference.old.findings, *difference.new.findings)
