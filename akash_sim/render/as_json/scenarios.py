"""The answer of `test`."""

from akash_sim.model.scenario import Judged, ScenarioReport
from akash_sim.render.as_json import values
from akash_sim.render.as_json.bid import group_report
from akash_sim.render.as_json.values import Json


def scenarios_report(report: ScenarioReport) -> Json:
    return {
        "result": report.result.value,
        "seed": report.seed,
        "tests": [_test(test) for test in report.tests],
    }


def _test(test: Judged) -> Json:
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
        "findings": [values.finding(each) for each in test.faults],
    }
