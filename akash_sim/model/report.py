"""What each command answers. Text and JSON are both drawn from these."""

from collections.abc import Callable
from decimal import Decimal

from attrs import field

from akash_sim.model.attributes import Attributes
from akash_sim.model.decision import Decision, Gate, Status, Verdict
from akash_sim.model.finding import Code, Finding, Severity
from akash_sim.model.fix import Fix
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.kinds import Kind
from akash_sim.model.money import Coin
from akash_sim.model.order import Order
from akash_sim.model.placement import RoomLeft
from akash_sim.model.provider import Provider
from akash_sim.model.rules import ClientRules
from akash_sim.records import frozen


@frozen
class InputRead:
    """A file, URL or command that was read, and what it was taken for."""

    name: str
    kind: Kind


@frozen
class FixResult:
    """What `--fix` did. The rest of the report is of the file as it is afterwards."""

    file: str
    applied: Fix | None
    awaits_upgrade: bool  # another input has the attributes that are on the chain now
    registered_by: str  # the command that puts this file's there


@frozen(kw_only=True)
class GroupReport:
    """One placement group, which is one order, at one provider."""

    decision: Decision
    headline: str
    findings: tuple[Finding, ...]
    failure_message: str | None  # what the provider logs if it reaches `stopped_at`
    usd_per_month: Decimal | None
    fixes: tuple[Fix, ...] = ()
    room_left: RoomLeft | None = None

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
    """What `bid` answers. The reasons for a verdict are the findings of its `groups`."""

    groups: tuple[GroupReport, ...]
    findings: tuple[Finding, ...]  # about the files, and so about every group
    assumptions: tuple[str, ...]
    not_checked: tuple[str, ...]
    client: ClientRules
    provider: Provider
    sources: tuple[InputRead, ...]
    fixing: FixResult | None = None

    @property
    def verdict(self) -> Verdict:
        return Verdict.overall(group.verdict for group in self.groups)


@frozen(kw_only=True)
class OrderReport:
    """What `order` answers: an order for each placement group."""

    orders: tuple[Order, ...]
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]


@frozen(kw_only=True)
class InventoryReport:
    """What `inventory` answers. Its `provider` is what `decide` takes."""

    provider: Provider
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]
    sources: tuple[InputRead, ...]
    gpu_table: GpuTable = field(repr=False)
    # The text of a provider file that decides as the sources do, and holds no secret.
    snapshot: Callable[[], str] = field(repr=False, eq=False)


@frozen(kw_only=True)
class Probe:
    """A small order that was run through the engine."""

    title: str
    verdict: Verdict
    stopped_at: Gate | None
    headline: str
    price: Coin | None
    usd_per_month: Decimal | None
    via_console: bool | None  # whether it would also get a bid from Console; None if unknown
    would_run: bool


@frozen(kw_only=True)
class CheckReport:
    """What `check` answers. `probes` are the small orders that were tried."""

    findings: tuple[Finding, ...]
    fixes: tuple[Fix, ...]
    probes: tuple[Probe, ...]
    strict: bool
    ignored: int
    assumptions: tuple[str, ...]
    not_checked: tuple[str, ...]
    provider: Provider
    sources: tuple[InputRead, ...]
    fixing: FixResult | None = None

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    @property
    def passed(self) -> bool:
        return not self.count(Severity.ERROR) and not (self.strict and self.count(Severity.WARNING))


@frozen(kw_only=True)
class AttributesReport:
    """What `attributes` answers: the list for the hardware, and doubts about it."""

    attributes: Attributes
    findings: tuple[Finding, ...]


@frozen
class Explanation:
    code: Code
    topic: str
    meaning: str
    remedy: str


@frozen
class ExplainReport:
    """What `explain` answers."""

    explanations: tuple[Explanation, ...]
