"""The answer of `test` as JSON."""

from akash_sim.commands.bid.json import group_report
from akash_sim.commands.test.report import ScenarioReport, ScenarioResult
from akash_sim.output.json import Json, fields, json_of


@json_of.register(ScenarioReport)
def _report(report: ScenarioReport) -> Json:
    return {**fields(report, "result", "seed"), "tests": map(_test, report.tests)}


def _test(test: ScenarioResult) -> Json:
    bid = test.bid
    return {
        "name": test.name,
        "kind": "property" if test.is_property else "example",
        "location": test.span,
        **fields(test, "result", "remarks", "orders"),
        "counterexample": test.counterexample and test.counterexample.text,
        "saved_as": test.saved_as,
        "groups": [group_report(group, bid.findings) for group in bid.groups] if bid else [],
        "findings": test.faults,
    }
