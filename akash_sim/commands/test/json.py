"""The answer of `test` as JSON."""

from akash_sim.commands.bid.json import group_report
from akash_sim.commands.test.report import ScenarioReport, ScenarioResult
from akash_sim.output import json as values
from akash_sim.output.json import Json, json_of


@json_of.register(ScenarioReport)
def _scenarios_report(report: ScenarioReport) -> Json:
    return {
        "result": report.result.value,
        "seed": report.seed,
        "tests": [_test(test) for test in report.tests],
    }


def _test(test: ScenarioResult) -> Json:
    bid = test.bid
    return {
        "name": test.name,
        "kind": "property" if test.is_property else "example",
        "location": values.location(test.span),
        "result": test.result.value,
        "remarks": list(test.remarks),
        "orders": test.orders,
        "counterexample": test.counterexample and test.counterexample.text,
        "saved_as": test.saved_as,
        "groups": [group_report(each, bid.findings) for each in bid.groups] if bid else [],
        "findings": values.findings(test.faults),
    }
