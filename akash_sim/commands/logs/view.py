"""What `logs` shows: the count, the causes by rank, then each cause in full."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from akash_sim.commands.bid.view import bid_view, verdict_section
from akash_sim.commands.logs.report import (
    Cause,
    Fate,
    LeaseCause,
    LeaseState,
    LoggedLease,
    LoggedOrder,
    LogReport,
    Trace,
)
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Severity
from akash_sim.model.wording import counted, listed, span_of_minutes
from akash_sim.output import document_of
from akash_sim.output.document import (
    Bar,
    Content,
    Entry,
    Heading,
    Headline,
    Indented,
    Labelled,
    Paragraph,
    Rank,
    Section,
    Tone,
    Transcript,
)
from akash_sim.output.sections import (
    VERDICT_TONES,
    finding_sections,
    footer,
    pass_or_fail,
    rows_left_out,
)

_FATES = {
    Fate.WON: "won",
    Fate.LOST: "lost to another provider",
    Fate.CLOSED: "closed by the tenant",
    Fate.TIMED_OUT: "timed out",
}
_STATES = {
    LeaseState.RUNNING: "running",
    LeaseState.WON: "waiting for the manifest",
    LeaseState.FAILING: "failing",
    LeaseState.CLOSED: "closed",
}
_LEASE_CAUSES = {
    LeaseCause.NO_MANIFEST: "the tenant's manifest never came",
    LeaseCause.WRONG_MANIFEST: "the tenant sent the manifest of another SDL",
    LeaseCause.REFUSED: "Kubernetes refused the workload",
    LeaseCause.HOSTNAME: "the tenant's host name is taken or blocked",
    LeaseCause.NOT_READY: "a service had no ready replica",
    LeaseCause.OUT_OF_FUNDS: "the tenant ran out of funds",
    LeaseCause.ESCROW_CLOSED: "the tenant closed it, or ran out of funds",
    LeaseCause.NOT_LOGGED: "no cause is logged, so the tenant closed it or ran out of funds",
}
_MOST_CAUSES, _MOST_IN_FULL = 10, 5
_BAR = 10
_PADDING = re.compile(r"(?<=\.[0-9]{6})0+(?![0-9])")  # a price is logged with 18 decimals


@document_of.register(LogReport)
def log_view(report: LogReport, verbose: bool) -> Iterator[Content]:
    # A provider that is stuck loses every order, so that comes before the causes.
    urgent = [finding for finding in report.findings if finding.severity is Severity.ERROR]
    yield _strictly(report) if report.strict else None
    traces = (_trace(trace, report.leases) for trace in report.traces)
    yield traces if report.traces else _summary(report)
    yield finding_sections(urgent)
    yield None if report.traces else [_causes(report, verbose), _leases(report.leases)]
    yield finding_sections(finding for finding in report.findings if finding not in urgent)

    lines = report.lines
    skipped = {"cut short": lines.cut_short, "in no known style": lines.unknown_style}
    which = listed(f"{count:,} {why}" for why, count in skipped.items() if count)
    yield footer(
        Labelled("lines", [f"{lines.understood:,} of {lines.total:,} understood"]),
        Labelled("skipped", [f"{which}; the first is {lines.first_skipped}"] if which else []),
        Labelled("assumed", report.assumptions),
    )
    if any(cause.dseq for cause in report.causes) and not report.traces:
        yield Labelled("one order", ["add `--order DSEQ` for its lines and its whole replay"])


def _strictly(report: LogReport) -> Section:
    errors = counted(len(report.errors), "error")
    return pass_or_fail(report.passed, f"{errors} of the provider's own; a decline is no error")


def _leases(leases: Sequence[LoggedLease]) -> Iterator[Content]:
    """Yield how the leases stand, and what closed them or makes them fail, commonest first."""
    if not leases:
        return
    states = Counter(lease.state for lease in leases)
    counts = (f"{states[state]:,} {words}" for state, words in _STATES.items() if states[state])
    by_cause = defaultdict(list)
    for lease in leases:
        if lease.cause:
            by_cause[lease.cause].append(lease)
    ranked = sorted(by_cause.values(), key=len, reverse=True)
    digits, troubled = len(f"{max(map(len, ranked), default=0):,}"), sum(map(len, ranked))
    ranking = [
        Entry(
            [f"{len(alike):>{digits},}", Bar(len(alike), troubled, _BAR)],
            f"dseq {alike[-1].dseq}{' and others' * (len(alike) > 1)}: {_why(alike[-1])}",
        )
        for alike in ranked
    ]
    yield Section(
        Headline("LEASES", f"{len(leases):,} in the log: {', '.join(counts)}"), Rank.ERROR
    )
    yield Section(ranking, Rank.ERROR) if ranking else None


def _why(lease: LoggedLease) -> str:
    if lease.cause is LeaseCause.NOT_READY and lease.detail:
        return f"the service `{lease.detail}` had no ready replica"
    return _LEASE_CAUSES[lease.cause] if lease.cause else ""


def _summary(report: LogReport) -> Section:
    counts = report.verdicts
    parts = {
        "got a bid": counts[Verdict.BID],
        "declined": counts[Verdict.DECLINE],
        "without an outcome": counts[Verdict.UNKNOWN],
    }
    total = sum(counts.values())
    summary = f"{total:,} order{'s' * (total != 1)}"
    if total or report.minutes:
        summary += f" in {span_of_minutes(report.minutes)}"
    if total:
        summary += ": " + ", ".join(f"{count:,} {what}" for what, count in parts.items() if count)

    fates = [f"{report.fates[fate]:,} {_FATES[fate]}" for fate in Fate if fate in report.fates]
    details = Paragraph(f"of the bids: {', '.join(fates)}") if fates else None
    return Section(Headline("LOG", summary, details=details), Rank.VERDICT)


def _causes(report: LogReport, verbose: bool) -> Iterator[Content]:
    causes = report.causes if verbose else report.causes[:_MOST_CAUSES]
    if not causes:
        return
    digits, declined = len(f"{causes[0].orders:,}"), report.verdicts[Verdict.DECLINE]
    ranking = [
        Entry([f"{cause.orders:>{digits},}", Bar(cause.orders, declined, _BAR)], _describe(cause))
        for cause in causes
    ]
    last = rows_left_out(len(report.causes) - len(causes), "cause")
    yield Section([ranking, last], Rank.ERROR)

    explained = [cause for cause in causes if cause.findings]
    for cause in explained if verbose else explained[:_MOST_IN_FULL]:
        which = f"{cause.orders:,} orders, such as" if cause.orders > 1 else "1 order,"
        example = f"dseq {cause.dseq}" if cause.dseq else cause.example
        headline = Headline("DECLINED", f"{which} {example}: {cause.message}", Tone.BAD)
        yield Section([headline, Indented(finding_sections(cause.findings))])


def _trace(trace: Trace, leases: Sequence[LoggedLease]) -> Iterator[Content]:
    order, tone = trace.order, VERDICT_TONES[trace.order.verdict]
    outcome = _outcome(order)
    for lease in (lease for lease in leases if lease.id == order.id):
        outcome += f"; the lease is {_STATES[lease.state]}"
        outcome += f", as {_why(lease)}" if lease.cause else ""
    headline = Headline(order.verdict.upper(), f"{order.id}: {outcome}", tone)
    yield Section(headline, Rank.VERDICT)

    transcripts = (
        Transcript(file, [(event.line, f"{event.time} {event.text}") for event in events])
        for file, events in groupby(trace.events, key=lambda event: event.file)
    )
    yield Section(Indented(transcripts))
    yield finding_sections(trace.findings)
    if trace.replay:
        replay: Content = [Heading("replayed:"), Indented(bid_view(trace.replay, verbose=True))]
        verdict: Content = [Heading("replayed:"), verdict_section(trace.replay.groups[0])]
        yield Section(replay, Rank.DETAIL, gist=verdict)


def _describe(cause: Cause) -> str:
    what = f"asks for {cause.blocker}" if cause.blocker else cause.message
    return f"{cause.gate}: {what}" if cause.gate else what


def _outcome(order: LoggedOrder) -> str:
    if order.verdict is Verdict.BID:
        price = f" {_PADDING.sub('', order.price)}" if order.price else ""
        return f"the provider bid{price}" + (f"; {_FATES[order.fate]}" if order.fate else "")
    if order.verdict is Verdict.UNKNOWN:
        return f"the log shows no outcome after `{order.message or 'its start'}`"
    return f"stopped at {order.stopped_at}" if order.stopped_at else order.message
