"""The answer of `logs` as JSON."""

from attrs import asdict

from akash_sim.commands.bid.json import group_report
from akash_sim.commands.logs.report import LoggedOrder, LogReport, Trace
from akash_sim.output import json as values
from akash_sim.output.json import Json, json_of


@json_of.register(LogReport)
def _log_report(report: LogReport) -> Json:
    lines = report.lines
    return {
        "orders": list(map(_order, report.orders)),
        "causes": [
            {
                "gate": cause.gate and cause.gate.value,
                "message": cause.message,
                "blocker": cause.blocker,
                "orders": cause.orders,
                "example": cause.example,
                "findings": values.findings(cause.findings),
            }
            for cause in report.causes
        ],
        "traces": list(map(_trace, report.traces)),
        "lines": {
            "total": lines.total,
            "cut_short": lines.cut_short,
            "unknown_style": lines.unknown_style,
        },
        "minutes": report.minutes,
        "findings": values.findings(report.findings),
        "assumptions": list(report.assumptions),
    }


def _order(order: LoggedOrder) -> Json:
    return {
        "id": order.id,
        "verdict": order.verdict.value,
        "stopped_at": order.stopped_at and order.stopped_at.value,
        "message": order.message,
        "price": order.price,
        "fate": order.fate and order.fate.value,
    }


def _trace(trace: Trace) -> Json:
    return {
        "id": trace.order.id,
        "events": [asdict(event) for event in trace.events],
        "findings": values.findings(trace.findings),
        "replay": trace.replay and group_report(trace.replay.groups[0]),
    }
