"""What each command answers. Text and JSON are both drawn from these."""

from collections.abc import Callable
from decimal import Decimal

from attrs import field, frozen

from akash_sim.model.decision import Decision, Gate, Status, Verdict
from akash_sim.model.finding import Finding
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.kinds import Kind
from akash_sim.model.money import Coin
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.rules import ClientRules


@frozen
class Consulted:
    """A file, URL or command that was read, and what it was taken for."""

    name: str
    kind: Kind


@frozen(kw_only=True)
class GroupReport:
    """One placement group, which is one order, at one provider."""

    decision: Decision
    headline: str
    findings: tuple[Finding, ...]
    failure_message: str | None  # what the provider logs if it reaches `stopped_at`
    usd_per_month: Decimal | None

    @property
    def name(self) -> str:
        return self.decision.order.name

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict

    @property
    def stopped_at(self) -> Gate | None:
        return self.decision.stopped_at

    @property
    def price(self) -> Coin | None:
        return self.decision.price

    @property
    def log(self) -> str | None:
        """What the provider logs. None for a bid, or if an earlier gate may stop it first."""
        open_steps = (step for step in self.decision.steps if step.status is not Status.PASS)
        first = next(open_steps, None)
        return self.failure_message if first and first.status is Status.FAIL else None


@frozen(kw_only=True)
class BidReport:
    groups: tuple[GroupReport, ...]
    findings: tuple[Finding, ...]  # about the files, and so about every group
    assumptions: tuple[str, ...]
    not_checked: tuple[str, ...]
    client: ClientRules
    provider: Provider
    sources: tuple[Consulted, ...]

    @property
    def verdict(self) -> Verdict:
        return Verdict.overall(group.verdict for group in self.groups)


@frozen(kw_only=True)
class OrderReport:
    orders: tuple[Order, ...]
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]


@frozen(kw_only=True)
class InventoryReport:
    provider: Provider
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]
    sources: tuple[Consulted, ...]
    gpu_table: GpuTable = field(repr=False)
    # The text of a provider file that decides as the sources do, and holds no secret.
    snapshot: Callable[[], str] = field(repr=False, eq=False)
