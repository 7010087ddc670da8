"""What `check` shows: the findings, their fixes, and what the provider sells."""

from collections.abc import Iterator

from attrs import evolve

from akash_sim.commands.check.report import CheckReport, Probe
from akash_sim.diagnose.running.start_up import STOPS_EVERY_BID
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, Severity
from akash_sim.model.wording import counted
from akash_sim.output import document_of
from akash_sim.output.document import Content, Labelled, Paragraph, Rank, Section, Table
from akash_sim.output.sections import (
    finding_sections,
    fix_result_section,
    fix_with_its_flag,
    footer,
    inputs_read,
    pass_or_fail,
)

_UNSOLD = (Code.GPU_UNSOLD, Code.STORAGE_UNSOLD)
_VIA_CONSOLE = {True: "yes", False: "no", None: "unknown"}


@document_of.register(CheckReport)
def check_view(report: CheckReport, verbose: bool) -> Iterator[Content]:
    yield fix_result_section(report.fixing, report.fixes)
    yield pass_or_fail(report.passed, _summary(report), is_in_doubt=_shows_no_bid(report))
    yield finding_sections(report.findings, lambda finding: _beside_the_fixes(finding, report))
    yield map(fix_with_its_flag, report.fixes)

    when = "once it runs" if report.provider.components_down else "when idle"
    if _failing(report) & {Code.WALLET_EMPTY, Code.RPC_FAULT}:
        when = "once that is mended"
    headers = [f"{when}, an order of", "gets", "a month", "via Console"]
    table = Table(headers, list(map(_row, report.probes)))
    unsold = [_row(probe) for probe in report.probes if probe.stopped_at or not probe.would_run]
    yield Section(table, Rank.ERROR if unsold else None, gist=Table(headers, unsold))
    if any(probe.verdict is Verdict.BID and probe.via_console is False for probe in report.probes):
        yield Paragraph("Console's orders need its auditor's signature: see `--audit-ready`.")

    simulated = Labelled("simulated", [f"provider {report.provider.rules.version}"])
    yield footer(
        [inputs_read(report.sources), simulated],
        Labelled("assumed", report.assumptions),
        Labelled("not checked", report.not_checked),
    )


def _shows_no_bid(report: CheckReport) -> bool:
    return bool(report.probes) and all(probe.verdict is Verdict.UNKNOWN for probe in report.probes)


def _failing(report: CheckReport) -> set[Code]:
    return {finding.code for finding in report.findings if finding.severity is Severity.ERROR}


def _summary(report: CheckReport) -> str:
    errors, warnings = report.count(Severity.ERROR), report.count(Severity.WARNING)
    summary = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
    summary += f", {report.ignored} ignored" if report.ignored else ""

    failing = _failing(report)
    if failing == {Code.NOT_AUDIT_READY}:
        return f"{summary}; not ready for an audit"
    if failing.intersection(STOPS_EVERY_BID):
        return f"{summary}; the provider is not in a state to bid"
    if Code.SOLD_FOR_NOTHING in failing:
        return f"{summary}; GPUs are given away"
    if errors:
        return f"{summary}; something that is meant for sale cannot be sold"
    if warnings and report.strict:
        return f"{summary}; --strict allows none"
    if _shows_no_bid(report):
        return f"{summary}; these inputs cannot show that anything gets a bid"
    return summary


def _beside_the_fixes(finding: Finding, report: CheckReport) -> Finding:
    """Return the finding without its list of keys to add, where a tested diff has them all."""
    keys = finding.keys_to_write
    are_written = (any(fix.writes(key) for fix in report.fixes) for key in keys)
    if finding.code in _UNSOLD and keys and all(are_written):
        return evolve(finding, help=["add the keys of the fix below"])
    return finding


def _row(probe: Probe) -> list[str]:
    answer = {Verdict.BID: "a bid", Verdict.UNKNOWN: "unknown"}.get(probe.verdict)
    answer = (answer or f"no: {probe.stopped_at}") + ("" if probe.would_run else ", Pending")
    monthly = "" if probe.usd_per_month is None else f"${probe.usd_per_month}"
    return [probe.title, answer, monthly, _VIA_CONSOLE[probe.via_console]]
