"""The answer of `logs` as JSON."""

from attrs import asdict

from akash_sim.commands.bid.json import group_report
from akash_sim.commands.logs.report import LogReport, Trace
from akash_sim.output.json import Json, fields, json_of


@json_of.register(LogReport)
def _report(report: LogReport) -> Json:
    of_an_order = "id", "verdict", "stopped_at", "message", "price", "fate"
    of_a_cause = "gate", "message", "blocker", "orders", "example", "findings"
    return {
        "orders": (fields(order, *of_an_order) for order in report.orders),
        "causes": (fields(cause, *of_a_cause) for cause in report.causes),
        "leases": (fields(lease, "id", "state", "cause", "detail") for lease in report.leases),
        "traces": map(_trace, report.traces),
        "lines": fields(report.lines, "total", "understood", "cut_short", "unknown_style"),
        **fields(report, "passed", "minutes", "findings", "assumptions"),
    }


def _trace(trace: Trace) -> Json:
    return {
        "id": trace.order.id,
        "events": map(asdict, trace.events),
        "findings": trace.findings,
        "replay": trace.replay and group_report(trace.replay.groups[0]),
    }
