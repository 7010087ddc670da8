"""What `logs` answers."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from attrs import field

from akash_sim.commands.bid.report import BidReport
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Finding, Report
from akash_sim.records import frozen


class Fate(StrEnum):
    """What became of a bid."""

    WON = "won"
    LOST = "lost"
    CLOSED = "closed"  # the tenant closed the order
    TIMED_OUT = "timed-out"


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

    def _findings_of_rows(self) -> Iterator[Finding]:
        for cause in self.causes:
            yield from cause.findings
        for trace in self.traces:
            yield from (*trace.findings, *(trace.replay.all_findings if trace.replay else ()))
