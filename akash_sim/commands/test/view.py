"""What `test` shows: the count, a line for each test, then each that did not pass in full."""

from collections.abc import Iterator
from itertools import groupby

from attrs import evolve

from akash_sim.commands.bid.view import bid_view, verdict_section
from akash_sim.commands.test.report import ScenarioReport, ScenarioResult
from akash_sim.model.finding import Severity
from akash_sim.model.fix import Side
from akash_sim.model.report import GroupReport
from akash_sim.model.wording import counted
from akash_sim.output import document_of
from akash_sim.output.document import (
    Content,
    Entry,
    Headline,
    Indented,
    Item,
    Labelled,
    Line,
    Paragraph,
    Rank,
    Section,
    Tone,
)
from akash_sim.output.sections import finding_sections, fix_with_its_flag, footer, sdl_section
from akash_sim.workloads.expectation import Result

_LEADS = {
    Result.PASSED: ("PASS", Tone.GOOD),
    Result.FAILED: ("FAIL", Tone.BAD),
    Result.UNKNOWN: ("UNKNOWN", Tone.DOUBT),
    Result.ERROR: ("ERROR", Tone.BAD),
}
_COUNTS = {
    Result.PASSED: "passed",
    Result.FAILED: "failed",
    Result.UNKNOWN: "that the inputs cannot settle",
    Result.ERROR: "with bad input",
}


@document_of.register(ScenarioReport)
def scenarios_view(report: ScenarioReport, verbose: bool) -> Iterator[Content]:
    tally = {words: report.count(result) for result, words in _COUNTS.items()}
    counts = [f"{count} {words}" for words, count in tally.items() if count]
    summary = f"{counted(len(report.tests), 'test')}: {', '.join(counts)}"
    yield Section(_headline(report.result, summary), Rank.VERDICT)
    for file, tests in groupby(report.tests, key=lambda test: test.file):
        yield Section([Line(literal=file), Indented(map(_entry, tests))])

    for test in report.tests:
        if test.result is not Result.PASSED:
            headline = _headline(test.result, f"{test.name} ({test.span})")
            causes = [*test.faults, *(test.bid.all_findings if test.bid else ())]
            cause = [section.gist for section in finding_sections(causes[:1])]
            gist: Content = [headline, Indented([map(Item, test.remarks[:2]), cause])]
            yield Section([headline, Indented(details(test, verbose))], Rank.ERROR, gist)

    if any(test.counterexample and not test.saved_as for test in report.tests):
        yield Section(Paragraph("To keep each counterexample as an example, pass `--save`."))
    if any(test.is_property for test in report.tests):
        yield footer(None, Labelled("seed", [str(report.seed)]))


def _headline(result: Result, text: str) -> Headline:
    label, tone = _LEADS[result]
    return Headline(label, text, tone)


def _entry(test: ScenarioResult) -> Entry:
    tried = f" ({counted(test.orders, 'order')})" if test.is_property and test.orders else ""
    return Entry([f"{test.result:7}"], test.name + tried, _LEADS[test.result][1])


def details(test: ScenarioResult, verbose: bool) -> Iterator[Content]:
    """Yield why a test did not pass."""
    yield map(Item, test.remarks)
    yield finding_sections(test.faults)
    if test.bid and verbose:
        yield bid_view(test.bid, verbose)
    elif test.bid:
        yield (_blockers(group, test.is_property) for group in test.bid.groups)
    if test.counterexample:
        yield sdl_section(test.counterexample, test.saved_as)


def _blockers(group: GroupReport, is_property: bool) -> Iterator[Content]:
    errors = [finding for finding in group.findings if finding.severity is Severity.ERROR]
    yield verdict_section(group)
    yield finding_sections(errors or group.findings)
    for fix in group.fixes:
        # A property's SDL was made up here, so a fix for the tenant is of no use.
        if not (is_property and Side.TENANT in fix.sides):
            yield fix_with_its_flag(evolve(fix, file=None), verbose=False)
