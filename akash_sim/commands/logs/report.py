"""What `logs` answers."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from attrs import field

from akash_sim.commands.bid.report import BidReport
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Code, Finding, Report, Severity
from akash_sim.records import frozen

# A healthy provider declines most orders. These declines come from a slip in its own settings.
_OWN_DECLINES = (
    Code.GPU_KEY_MISSING_RAM_TOKEN,
    Code.GPU_KEY_OUT_OF_ORDER,
    Code.GPU_INTERFACE_MISSPELT,
    Code.GPU_KEY_MISSPELT,
    Code.LABEL_AS_ATTRIBUTE,
    Code.VALUE_NOT_TRUE,
    Code.STORAGE_SLOT_INCOMPLETE,
    Code.GPU_NOT_INSTALLED,
    Code.PRICING_FAILS,
    Code.SCRIPT_TOO_OLD,
    Code.BID_DEPOSIT,
)


class Fate(StrEnum):
    """What became of a bid."""

    WON = "won"
    LOST = "lost"
    CLOSED = "closed"  # the tenant closed the order
    TIMED_OUT = "timed-out"


class LeaseState(StrEnum):
    """How a lease stands at the end of the log."""

    WON = "won"  # and no manifest has come yet
    RUNNING = "running"
    FAILING = "failing"
    CLOSED = "closed"


class LeaseCause(StrEnum):
    """Why a lease was closed, or is failing."""

    NO_MANIFEST = "no-manifest"
    WRONG_MANIFEST = "wrong-manifest"
    REFUSED = "refused-by-kubernetes"
    HOSTNAME = "hostname-taken"
    NOT_READY = "not-ready"
    OUT_OF_FUNDS = "out-of-funds"
    ESCROW_CLOSED = "escrow-closed"
    NOT_LOGGED = "not-logged"


@frozen(kw_only=True)
class LoggedLease:
    """What became of one lease, as the log tells it."""

    id: str  # that of its order
    state: LeaseState
    cause: LeaseCause | None  # None: it is well
    detail: str | None  # the error, or the service that has no replica

    @property
    def dseq(self) -> str:
        return self.id.split("/")[1]


@frozen(kw_only=True)
class LoggedOrder:
    """What became of one order, as the log tells it."""

    id: str  # or such as `line 7`, where `wanted` and `have` come with no order
    verdict: Verdict  # unknown if the log does not show how it ended
    stopped_at: Gate | None
    message: str  # the one that says why it got no bid, or else the last step that it took
    price: str | None  # as logged, with its denomination
    fate: Fate | None


@frozen(kw_only=True)
class Cause:
    """One cause of declines. The log names the gate, and a replay may name more."""

    gate: Gate | None
    message: str
    blocker: str | None  # what the orders ask for, if a replay shows it
    orders: int
    example: str  # the id of the last of them
    findings: tuple[Finding, ...]
    dseq: str | None = None  # of the example, if the log names it


@frozen(kw_only=True)
class LineCounts:
    """How many lines a log has, and how many could not be used."""

    total: int
    unknown_style: int
    cut_short: int
    first_skipped: str | None  # a file and line

    @property
    def understood(self) -> int:
        return self.total - self.unknown_style - self.cut_short


@frozen
class Event:
    """One line of the log about an order."""

    file: str
    line: int
    time: str
    text: str


@frozen(kw_only=True)
class Trace:
    """One order in full."""

    order: LoggedOrder
    events: tuple[Event, ...]
    findings: tuple[Finding, ...]
    replay: BidReport | None  # None: no line or file shows what it asks for


@frozen(kw_only=True)
class LogReport(Report):
    """What `logs` answers."""

    orders: Iterable[LoggedOrder] = field(repr=False)  # as often as needed; they are kept packed
    verdicts: dict[Verdict, int]
    fates: dict[Fate, int]
    causes: tuple[Cause, ...]
    traces: tuple[Trace, ...]
    lines: LineCounts
    minutes: int  # from the first line to the last
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]
    leases: tuple[LoggedLease, ...] = field(default=(), repr=False)
    strict: bool = False

    @property
    def errors(self) -> tuple[Finding, ...]:
        """The errors that are the provider's to mend. An ordinary decline is none."""
        declines = (finding for cause in self.causes for finding in cause.findings)
        own = (*self.findings, *(finding for finding in declines if finding.code in _OWN_DECLINES))
        return tuple(finding for finding in own if finding.severity is Severity.ERROR)

    @property
    def passed(self) -> bool:
        return not (self.strict and self.errors)

    def _findings_of_rows(self) -> Iterator[Finding]:
        for cause in self.causes:
            yield from cause.findings
        for trace in self.traces:
            yield from (*trace.findings, *(trace.replay.all_findings if trace.replay else ()))
