"""The answer of `test`: the count, a line for each test, then each that did not pass in full."""

from itertools import groupby

from attrs import evolve

from akash_sim.model.finding import Severity
from akash_sim.model.fix import Side
from akash_sim.model.report import GroupReport
from akash_sim.model.scenario import Judged, Result, ScenarioReport
from akash_sim.model.wording import counted
from akash_sim.render.bid import write_bid, write_verdict
from akash_sim.render.diff import write_sdl
from akash_sim.render.findings import write_findings
from akash_sim.render.fixes import write_fix
from akash_sim.render.page import Page, Style

_LEADS = {
    Result.PASSED: ("PASS", Style.GOOD),
    Result.FAILED: ("FAIL", Style.BAD),
    Result.UNKNOWN: ("UNKNOWN", Style.DOUBT),
    Result.ERROR: ("ERROR", Style.BAD),
}
_COUNTS = {
    Result.PASSED: "passed",
    Result.FAILED: "failed",
    Result.UNKNOWN: "that the inputs cannot settle",
    Result.ERROR: "with bad input",
}


def write_scenarios(page: Page, report: ScenarioReport, verbose: bool) -> None:
    counts = [f"{n} {words}" for result, words in _COUNTS.items() if (n := report.count(result))]
    lead, style = _LEADS[report.result]
    summary = f"{counted(len(report.tests), 'test')}: {', '.join(counts)}"
    page.paragraph(summary, f"{lead}  ", style=style)

    for file, tests in groupby(report.tests, key=lambda test: test.file):
        page.gap()
        page.line(file)
        for test in tests:
            tried = (
                f" ({counted(test.orders, 'order')})" if test.is_property and test.orders else ""
            )
            page.paragraph(test.name + tried, f"  {test.result:9}", style=_LEADS[test.result][1])

    for test in (each for each in report.tests if each.result is not Result.PASSED):
        page.gap()
        lead, style = _LEADS[test.result]
        page.paragraph(f"{test.name} ({test.span})", f"{lead}  ", style=style)
        with page.indented():
            write_details(page, test, verbose)

    if any(test.counterexample and not test.saved_as for test in report.tests):
        page.gap()
        page.paragraph("To keep each counterexample as an example, pass `--save`.")
    if any(test.is_property for test in report.tests):
        page.gap()
        page.labelled("seed", [str(report.seed)])


def write_details(page: Page, test: Judged, verbose: bool) -> None:
    for remark in test.remarks:
        page.paragraph(remark, hang=2)
    write_findings(page, test.faults)
    if test.bid and verbose:
        page.gap()
        write_bid(page, test.bid, verbose)
    elif test.bid:
        for group in test.bid.groups:
            _write_in_brief(page, group, test.is_property)
    if test.counterexample:
        write_sdl(page, test.counterexample, test.saved_as, lead="")


def _write_in_brief(page: Page, group: GroupReport, is_property: bool) -> None:
    page.gap()
    write_verdict(page, group)
    errors = [each for each in group.findings if each.severity is Severity.ERROR]
    write_findings(page, errors or group.findings)
    for fix in group.fixes:
        if is_property and Side.TENANT in fix.sides:
            continue  # the SDL was made up here, so a fix for the tenant is of no use
        write_fix(page, evolve(fix, file=None), verbose=False)
