"""The answer of `ray`."""

from akash_sim.model.ray import RayReport, RaySdlReport
from akash_sim.render.as_json import values
from akash_sim.render.as_json.values import Json


def ray_report(report: RayReport) -> Json:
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
                "findings": list(map(values.finding, each.findings)),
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
        "findings": list(map(values.finding, report.findings)),
        "assumptions": list(report.assumptions),
    }


def sdl_report(report: RaySdlReport) -> Json:
    return {"sdl": report.sdl, "findings": [values.finding(each) for each in report.findings]}
