"""The answer of `test` as JUnit XML, with a suite for each scenario file."""

from collections.abc import Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from akash_sim.commands.test.report import ScenarioReport, ScenarioResult
from akash_sim.commands.test.view import details
from akash_sim.model.finding import InputError
from akash_sim.output import to_text
from akash_sim.output.document import blocks_of
from akash_sim.output.text import inert, write_text
from akash_sim.workloads.expectation import Result

_TAGS = {Result.FAILED: "failure", Result.ERROR: "error", Result.UNKNOWN: "skipped"}


def to_junit(report: ScenarioReport | InputError) -> str:
    """Return what `test --format junit` prints.

    A scenario file that cannot be read is an error in the report, so that CI shows it.
    """
    root = _refusal(report) if isinstance(report, InputError) else _suites(report)
    indent(root)
    # In ASCII, with character references, it is right whatever the encoding of the output.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "us-ascii").decode()}\n'


def _suites(report: ScenarioReport) -> Element:
    root = Element("testsuites", _counts(report.tests), name="akash-sim")
    for file, grouped in groupby(report.tests, key=lambda test: test.file):
        tests = list(grouped)
        suite = SubElement(root, "testsuite", _counts(tests), name=inert(file))
        suite.extend(map(_case, tests))
    return root


def _counts(tests: Sequence[ScenarioResult]) -> dict[str, str]:
    results = [test.result for test in tests]
    return {
        "tests": str(len(tests)),
        "failures": str(results.count(Result.FAILED)),
        "errors": str(results.count(Result.ERROR)),
        "skipped": str(results.count(Result.UNKNOWN)),
        "time": f"{sum(test.seconds for test in tests):.3f}",
    }


def _case(test: ScenarioResult) -> Element:
    name, file = inert(test.name), inert(test.file)
    line, time = str(test.span.line), f"{test.seconds:.3f}"
    case = Element("testcase", name=name, classname=file, file=file, line=line, time=time)
    if test.result in _TAGS:
        message = "; ".join((*test.remarks, *(fault.message for fault in test.faults[:1])))
        text = write_text(blocks_of(details(test, verbose=False)))
        SubElement(case, _TAGS[test.result], message=inert(message)).text = text
    return case


def _refusal(error: InputError) -> Element:
    counts = {"name": "akash-sim", "tests": "1", "failures": "0", "errors": "1", "skipped": "0"}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts)
    case = SubElement(
        suite, "testcase", name="the scenario files can be read", classname="akash-sim"
    )
    SubElement(case, "error", message=inert(error.findings[0].message)).text = to_text(error)
    return root
