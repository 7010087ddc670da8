"""The answer of `ray` as JSON."""

from akash_sim.commands.ray.report import DemandReport, RayReport, RaySdlReport
from akash_sim.output.json import Json, fields, json_of


@json_of.register(RayReport)
def _report(report: RayReport) -> Json:
    rest = fields(report, "findings", "assumptions")
    return {"verdict": report.verdict, "demands": map(_demand, report.demands), **rest}


def _demand(demand: DemandReport) -> Json:
    return {
        **fields(demand, "demand", "verdict"),
        "reported_by_ray": demand.is_reported,
        "nodes": [{"names": names, "outcome": outcome} for names, outcome in demand.nodes],
        **fields(demand, "waiting_helps", "autoscaling_helps", "autoscaling_is_off", "findings"),
        "fixes": [fields(fix, "title", "diff", "outcome", "verdict_after") for fix in demand.fixes],
    }


@json_of.register(RaySdlReport)
def _sdl_report(report: RaySdlReport) -> Json:
    return fields(report, "sdl", "findings")
