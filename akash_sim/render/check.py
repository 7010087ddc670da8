"""The answer of `check` as text."""

from attrs import evolve

from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, Severity
from akash_sim.model.report import CheckReport, Probe
from akash_sim.model.wording import counted
from akash_sim.render.findings import write_findings
from akash_sim.render.fixes import write_fix, write_fixing
from akash_sim.render.inventory import write_sources
from akash_sim.render.page import Page, Style

_UNSOLD = (Code.GPU_UNSOLD, Code.STORAGE_UNSOLD)
_VIA_CONSOLE = {True: "yes", False: "no", None: "unknown"}


def write_check(page: Page, report: CheckReport) -> None:
    write_fixing(page, report.fixing, report.fixes)
    errors, warnings = report.count(Severity.ERROR), report.count(Severity.WARNING)
    summary = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
    summary += f", {report.ignored} ignored" if report.ignored else ""
    failing = {each.code for each in report.findings if each.severity is Severity.ERROR}
    if failing == {Code.NOT_AUDIT_READY}:
        summary += "; not ready for an audit"
    elif errors:
        summary += "; something that is meant for sale cannot be sold"
    elif warnings and report.strict:
        summary += "; --strict allows none"
    elif report.probes and all(each.verdict is Verdict.UNKNOWN for each in report.probes):
        summary += "; these inputs cannot show that anything gets a bid"
    lead, style = ("PASS  ", Style.GOOD) if report.passed else ("FAIL  ", Style.BAD)
    page.paragraph(summary, lead, style=style)

    write_findings(page, (_beside_the_fixes(each, report) for each in report.findings))
    for fix in report.fixes:
        write_fix(page, fix)

    page.gap()
    page.table(
        ["when idle, an order of", "gets", "a month", "via Console"], map(_row, report.probes)
    )
    if any(probe.verdict is Verdict.BID and probe.via_console is False for probe in report.probes):
        page.paragraph("Console's orders need its auditor's signature: see `--audit-ready`.")
    page.gap()
    write_sources(page, report.sources)
    page.labelled("simulated", [f"provider {report.provider.rules.version}"])
    page.labelled("assumed", report.assumptions)
    page.labelled("not checked", report.not_checked)


def _beside_the_fixes(finding: Finding, report: CheckReport) -> Finding:
    """A list of keys to add is left out where a tested diff has them all."""
    keys = finding.keys_to_write
    if (
        finding.code in _UNSOLD
        and keys
        and all(any(fix.writes(key) for fix in report.fixes) for key in keys)
    ):
        return evolve(finding, help=["add the keys of the fix below"])
    return finding


def _row(probe: Probe) -> list[str]:
    answer = {Verdict.BID: "a bid", Verdict.UNKNOWN: "unknown"}.get(probe.verdict)
    answer = (answer or f"no: {probe.stopped_at}") + ("" if probe.would_run else ", Pending")
    monthly = "" if probe.usd_per_month is None else f"${probe.usd_per_month}"
    return [probe.title, answer, monthly, _VIA_CONSOLE[probe.via_console]]
