"""The answer of `logs`: the count, the causes by rank, then each cause in full."""

import re
from itertools import groupby

from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code
from akash_sim.model.log import Cause, Fate, LoggedOrder, LogReport, Trace
from akash_sim.model.wording import counted, listed, span_of_minutes
from akash_sim.render.bars import bar
from akash_sim.render.bid import VERDICT_STYLES, write_bid
from akash_sim.render.findings import write_findings
from akash_sim.render.page import Page, Style

_FATES = {
    Fate.WON: "won",
    Fate.LOST: "lost to another provider",
    Fate.CLOSED: "closed by the tenant",
    Fate.TIMED_OUT: "timed out",
}
_ABOUT_HEALTH = (Code.ORDERS_STALL, Code.NO_ORDER_ARRIVES)
_MOST_CAUSES, _MOST_IN_FULL = 10, 5
_BAR = 10
_PADDING = re.compile(r"(?<=\.[0-9]{6})0+(?![0-9])")  # a price is logged with 18 decimals


def write_log(page: Page, report: LogReport, verbose: bool) -> None:
    # A provider that is stuck loses every order, so that comes before the causes.
    urgent = [each for each in report.findings if each.code in _ABOUT_HEALTH]
    for trace in report.traces:
        _write_trace(page, trace)
    if not report.traces:
        _write_summary(page, report)
    write_findings(page, urgent)
    if not report.traces:
        _write_causes(page, report, verbose)
    write_findings(page, (each for each in report.findings if each not in urgent))

    page.gap()
    lines = report.lines
    skipped = {"cut short": lines.cut_short, "in no known style": lines.unknown_style}
    which = listed(f"{count:,} {words}" for words, count in skipped.items() if count)
    page.labelled("lines", [f"{lines.total:,}"])
    page.labelled("skipped", [f"{which}; the first is {lines.first_skipped}"] if which else [])
    page.labelled("assumed", report.assumptions)
    if any("/" in cause.example for cause in report.causes) and not report.traces:
        page.labelled("one order", ["add `--order DSEQ` for its lines and its whole replay"])


def _write_summary(page: Page, report: LogReport) -> None:
    counts = report.verdicts
    parts = {
        "got a bid": counts[Verdict.BID],
        "declined": counts[Verdict.DECLINE],
        "without an outcome": counts[Verdict.UNKNOWN],
    }
    total = sum(counts.values())
    summary = f"{total:,} order{'s' * (total != 1)} in {span_of_minutes(report.minutes)}"
    outcomes = ", ".join(f"{count:,} {words}" for words, count in parts.items() if count)
    page.paragraph(f"{summary}: {outcomes}" if total else summary, "LOG  ", style=Style.INFO)
    if report.fates:
        fates = (f"{report.fates[fate]:,} {_FATES[fate]}" for fate in Fate if fate in report.fates)
        page.paragraph(f"of the bids: {', '.join(fates)}", " " * 5)


def _write_causes(page: Page, report: LogReport, verbose: bool) -> None:
    causes = report.causes if verbose else report.causes[:_MOST_CAUSES]
    page.gap()
    width = len(f"{causes[0].orders:,}") if causes else 0
    for cause in causes:
        drawn = bar(cause.orders, report.verdicts[Verdict.DECLINE], _BAR)
        page.paragraph(_describe(cause), f"{cause.orders:>{width},}  {drawn}  ")
    if more := len(report.causes) - len(causes):
        page.line(f"and {counted(more, 'more cause')}, which -v shows")

    explained = [cause for cause in causes if cause.findings]
    for cause in explained if verbose else explained[:_MOST_IN_FULL]:
        page.gap()
        which = f"{cause.orders:,} orders, such as" if cause.orders > 1 else "1 order,"
        example = f"dseq {cause.example.split('/')[1]}" if "/" in cause.example else cause.example
        page.paragraph(f"{which} {example}: {cause.message}", "DECLINED  ", style=Style.BAD)
        with page.indented():
            write_findings(page, cause.findings)


def _describe(cause: Cause) -> str:
    what = f"asks for {cause.blocker}" if cause.blocker else cause.message
    return f"{cause.gate}: {what}" if cause.gate else what


def _write_trace(page: Page, trace: Trace) -> None:
    order = trace.order
    page.gap()
    lead = f"{order.verdict.upper()}  "
    page.paragraph(f"{order.id}: {_outcome(order)}", lead, style=VERDICT_STYLES[order.verdict])
    page.gap()
    width = max(len(str(event.line)) for event in trace.events)
    for file, events in groupby(trace.events, key=lambda event: event.file):
        page.line(file, "  --> ", Style.INFO)
        for event in events:
            page.paragraph(
                f"{event.time} {event.text}", f"  {event.line:{width}} | ", style=Style.INFO
            )
    write_findings(page, trace.findings)
    if trace.replay:
        page.gap()
        page.line("", "replayed:", Style.STRONG)
        with page.indented():
            write_bid(page, trace.replay, verbose=True)


def _outcome(order: LoggedOrder) -> str:
    if order.verdict is Verdict.BID:
        price = f" {_PADDING.sub('', order.price)}" if order.price else ""
        return f"the provider bid{price}" + (f"; {_FATES[order.fate]}" if order.fate else "")
    if order.verdict is Verdict.UNKNOWN:
        return f"the log shows no outcome after `{order.message or 'its start'}`"
    return f"stopped at {order.stopped_at}" if order.stopped_at else order.message
