"""What `watch` shows: a line for each change, and after the first round how things stand."""

from collections.abc import Iterator

from akash_sim.commands.watch.report import WatchReport
from akash_sim.model.finding import Severity
from akash_sim.model.wording import counted, listed
from akash_sim.output import document_of
from akash_sim.output.document import Content, Line, Rank, Section


@document_of.register(WatchReport)
def watch_view(report: WatchReport, verbose: bool) -> Content:
    rows: list[tuple[str, str, str | None]] = [
        (change.kind, change.text, change.command) for change in report.changes
    ]
    if report.number == 1:
        rows += (("assumed", text, None) for text in report.assumptions)
        rows += (("unchecked", text, None) for text in report.not_checked)
    if report.number == 1 or verbose:
        rows.append(("now", "; ".join(_state(report)), None))

    moment = f"{report.finished:%Y-%m-%dT%H:%M:%SZ}"
    lines = [
        Line(f"{moment}  {label:<9}  {text}{'; see:' if command else ''}", command or "")
        for label, text, command in rows
    ]
    return Section(lines, Rank.VERDICT) if lines else None


def _state(report: WatchReport) -> Iterator[str]:
    if down := [source for source, is_up in report.sources_up.items() if not is_up]:
        yield f"{listed(down)} cannot be read, so faults may go unseen"
    severities = [finding.severity for finding in report.findings]
    errors, warnings = severities.count(Severity.ERROR), severities.count(Severity.WARNING)
    yield f"{counted(errors, 'error')} and {counted(warnings, 'warning')}"
    if report.sellable:
        offers = counted(len(report.sellable), "kind")
        yield f"{sum(report.sellable.values())} of {offers} of small order would get a bid"
    else:
        yield "these inputs make no bid certain, so no miss can be counted"
    tally = report.tally
    orders, bids = counted(tally.orders.total(), "order"), counted(tally.bids.total(), "bid")
    yield f"{orders}, {bids}, {tally.missed} missed"
