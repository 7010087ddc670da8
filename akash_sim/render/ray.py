"""The answer of `ray`: for each demand its verdict, the nodes, the causes and the fixes."""

from akash_sim.model.decision import RayVerdict
from akash_sim.model.finding import Note
from akash_sim.model.ray import DemandReport, RayReport
from akash_sim.render.findings import write_findings, write_note
from akash_sim.render.fixes import write_diff_lines
from akash_sim.render.page import Page, Style

_STYLES = {RayVerdict.PLACED: Style.GOOD, RayVerdict.UNKNOWN: Style.DOUBT}
_HELPS = {True: "can help", False: "cannot help", None: "may or may not help"}
_WOULD_HELP = {True: "would help", False: "would not help", None: "might help"}
_MOST_NODES = 8


def write_ray(page: Page, report: RayReport, verbose: bool) -> None:
    if not report.demands:
        page.paragraph("there is nothing to place", "UNKNOWN  ", style=Style.DOUBT)
    for demand in report.demands:
        _write_demand(page, demand, verbose)
    write_findings(page, report.findings)
    page.gap()
    page.labelled("assumed", report.assumptions)


def _write_demand(page: Page, demand: DemandReport, verbose: bool) -> None:
    page.gap()
    style = _STYLES.get(demand.verdict, Style.BAD)
    reported = ", as Ray itself reports" if demand.is_reported else ""
    page.paragraph(demand.demand + reported, f"{demand.verdict.upper()}  ", style=style)
    if demand.verdict is RayVerdict.PENDING:
        waiting, scaling = _HELPS[demand.waiting_helps], _HELPS[demand.autoscaling_helps]
        if demand.autoscaling_is_off:
            scaling = f"is off; turning it on {_WOULD_HELP[demand.autoscaling_helps]}"
        page.paragraph(f"Waiting {waiting}. Autoscaling {scaling}.", "  ")
    if demand.nodes:
        shown = demand.nodes if verbose else demand.nodes[:_MOST_NODES]
        rows = [f"{names}: {said}" for names, said in shown]
        if shown != demand.nodes:
            rows.append("and more, which -v shows")
        write_note(page, Note("by node:", rows=rows))
    write_findings(page, demand.findings)
    for fix in demand.fixes:
        page.gap()
        page.paragraph(fix.title, "fix: ", hang=2, style=Style.GOOD)
        page.paragraph(f"tested: {fix.outcome}", "  ")
        write_diff_lines(page, fix.diffs)
