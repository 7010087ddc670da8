"""From a setup to its report."""

from attrs import evolve

from akash_sim.model.decision import RayVerdict
from akash_sim.model.finding import Code, Finding, Severity, gravest_first
from akash_sim.model.ray import DemandReport, RayReport
from akash_sim.ray.cluster import Demand, Setup
from akash_sim.ray.decision import autoscaling_helps, fit, refusal, waiting_helps
from akash_sim.ray.diagnoses import about_the_cluster, diagnose
from akash_sim.ray.remedies import tested
from akash_sim.ray.wording import by_node, describe_demand

_MOST_DEMANDS = 20
_NO_DEMAND = Finding(
    Code.MISSING_FACT,
    "no input has a demand",
    severity=Severity.NOTE,
    help=["give one with `--resources CPU=1,GPU=1`, `--bundle` or `--train-workers`"],
)


def report_on(setup: Setup) -> RayReport:
    demands = tuple(_report(setup, demand) for demand in setup.demands[:_MOST_DEMANDS])
    said = {(each.code, each.message) for demand in demands for each in demand.findings}
    findings = [each for each in about_the_cluster(setup) if (each.code, each.message) not in said]
    if not demands:
        findings.append(_NO_DEMAND)
    assumed = {
        "every node that is asked for is up": bool(setup.plan and not setup.live),
        "nothing else runs": bool(setup.plan and not setup.live and not setup.running),
        "each demand has the free resources to itself": len(demands) > 1,
        f"only the first {_MOST_DEMANDS} demands matter": len(setup.demands) > _MOST_DEMANDS,
    }
    return RayReport(
        demands=demands,
        findings=tuple(findings),
        assumptions=tuple(text for text, holds in assumed.items() if holds),
    )


def _report(setup: Setup, demand: Demand) -> DemandReport:
    report = DemandReport(
        demand=describe_demand(demand),
        verdict=RayVerdict.REJECTED,
        is_reported=demand.said is not None,
        nodes=(),
        waiting_helps=None,
        autoscaling_helps=None,
        findings=(),
        fixes=(),
    )
    if why := refusal(demand):
        return evolve(
            report,
            findings=(Finding(Code.RAY_REFUSES, f"Ray raises an error: {why}", demand.span),),
        )

    found = fit(setup, demand)
    verdict = RayVerdict.PENDING if demand.said else found.verdict
    report = evolve(report, verdict=verdict, nodes=by_node(found, demand))
    if verdict is RayVerdict.PLACED:
        return report
    causes = diagnose(setup, demand, found)
    findings = gravest_first(finding for finding, _ in causes)
    is_pending = verdict is RayVerdict.PENDING
    return evolve(
        report,
        waiting_helps=waiting_helps(setup, demand) if is_pending else None,
        autoscaling_helps=autoscaling_helps(setup, demand) if is_pending else None,
        findings=tuple(findings),
        autoscaling_is_off=bool(setup.plan and not setup.plan.autoscales),
        fixes=tested((each for _, remedies in causes for each in remedies), setup, demand),
    )
