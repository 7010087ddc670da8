"""From the files about a Ray cluster to a report on each demand, or to an SDL."""

from collections.abc import Iterable

from attrs import evolve

from akash_sim.commands.ray.cluster import Demand, Setup
from akash_sim.commands.ray.decision import autoscaling_helps, fit, refusal, waiting_helps
from akash_sim.commands.ray.diagnoses import about_the_cluster, diagnose
from akash_sim.commands.ray.inputs import documents_in, setup_in
from akash_sim.commands.ray.kuberay import CLUSTER_KEYS
from akash_sim.commands.ray.options import RayDemand, demand_of
from akash_sim.commands.ray.remedies import tested
from akash_sim.commands.ray.report import DemandReport, RayReport, RaySdlReport
from akash_sim.commands.ray.to_sdl import sdl_for
from akash_sim.commands.ray.wording import by_node, describe_demand
from akash_sim.loading.options import File, checked_file
from akash_sim.model.decision import RayVerdict
from akash_sim.model.finding import Code, Finding, Severity, gravest_first, usage
from akash_sim.reading import Findings, unreadable_as_input_error
from akash_sim.source.files import loaded_from
from akash_sim.source.paste import pieces_of
from akash_sim.source.text import Source

_MOST_DEMANDS = 20
_NO_DEMAND = Finding(
    Code.MISSING_FACT,
    "no input has a demand",
    severity=Severity.NOTE,
    help=["give one with `--resources CPU=1,GPU=1`, `--bundle` or `--train-workers`"],
)


def ray_placement(*files: File, demand: RayDemand | None = None) -> RayReport:
    """Would Ray place each demand, and if not, why? Raises `InputError`."""
    findings = Findings()
    setup = setup_in(_sources(files), findings)
    assumed: list[str] = []
    if demand is not None and demand != RayDemand():
        own, assumed = demand_of(demand, setup.plan.ray_version if setup.plan else None)
        setup = evolve(setup, demands=(own,))
    report = report_on(setup)
    return evolve(
        report,
        findings=(*report.findings, *findings.accepted()),
        assumptions=(*assumed, *report.assumptions),
    )


def ray_sdl(*files: File) -> RaySdlReport:
    """An SDL with the resources of a KubeRay manifest's pods. Raises `InputError`."""
    findings = Findings()
    pieces = (piece for source in _sources(files) for piece in pieces_of(source))
    tops = (
        top
        for each in pieces
        if "Ray" in each.source.text
        for top in documents_in(each.source, findings)
    )
    manifests = [top for top in tops if top["kind"].text in CLUSTER_KEYS]
    if len(manifests) != 1:
        raise usage(
            f"`--sdl` needs one RayCluster, RayJob or RayService, and there are {len(manifests)}"
        )
    return RaySdlReport(sdl_for(manifests[0]), findings.accepted())


def _sources(files: Iterable[File]) -> list[Source]:
    given = dict.fromkeys(map(checked_file, files))
    with unreadable_as_input_error():
        loaded = [each if isinstance(each, Source) else loaded_from(each) for each in given]
    if not loaded:
        raise usage("no file is given", "give the output of `ray status`, or a KubeRay manifest")
    if long_list := next((each for each in loaded if not isinstance(each, Source)), None):
        raise usage(f"`{long_list.name}` is a long list from kubectl: give only the Ray cluster")
    return [each for each in loaded if isinstance(each, Source)]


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
