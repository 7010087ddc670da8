"""The answer of `ray` as JSON."""

from akash_sim.commands.ray.report import RayReport, RaySdlReport
from akash_sim.output import json as values
from akash_sim.output.json import Json, json_of


@json_of.register(RayReport)
def _ray_report(report: RayReport) -> Json:
    return {
        "verdict": report.verdict.value,
        "demands": [
            {
                "demand": each.demand,
                "verdict": each.verdict.value,
                "reported_by_ray": each.is_reported,
                "nodes": [{"names": names, "outcome": said} for names, said in each.nodes],
                "waiting_helps": each.waiting_helps,
                "autoscaling_helps": each.autoscaling_helps,
                "autoscaling_is_off": each.autoscaling_is_off,
                "findings": values.findings(each.findings),
                "fixes": [
                    {
                        "title": fix.title,
                        "diff": fix.diff,
                        "outcome": fix.outcome,
                        "verdict_after": fix.verdict_after and fix.verdict_after.value,
                    }
                    for fix in each.fixes
                ],
            }
            for each in report.demands
        ],
        "findings": values.findings(report.findings),
        "assumptions": list(report.assumptions),
    }


@json_of.register(RaySdlReport)
def _sdl_report(report: RaySdlReport) -> Json:
    return {"sdl": report.sdl, "findings": values.findings(report.findings)}
