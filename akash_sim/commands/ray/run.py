"""From the files about a Ray cluster to a report on each demand, or to an SDL."""

from collections.abc import Iterable

from attrs import evolve

from akash_sim.commands.ray.cluster import Demand, Setup
from akash_sim.commands.ray.decision import autoscaling_helps, decide, refusal, waiting_helps
from akash_sim.commands.ray.diagnoses import about_the_cluster, diagnose
from akash_sim.commands.ray.inputs import documents_in, setup_in
from akash_sim.commands.ray.kuberay import CLUSTER_KEYS
from akash_sim.commands.ray.options import RayDemand, demand_of
from akash_sim.commands.ray.remedies import MOST_TRIED, tested
from akash_sim.commands.ray.report import DemandReport, RayReport, RaySdlReport
from akash_sim.commands.ray.to_sdl import sdl_for
from akash_sim.commands.ray.wording import by_node, describe_demand
from akash_sim.loading.options import File, checked_file
from akash_sim.model.decision import RayVerdict
from akash_sim.model.finding import Code, Finding, Severity, gravest_first, usage
from akash_sim.reading import Findings, unreadable_as_input_error
from akash_sim.source.files import load_file
from akash_sim.source.parts import parts_of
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
    """Report whether Ray would place each demand, and if not, why. Raises `InputError`."""
    findings = Findings()
    setup = setup_in(_sources(files), findings)
    assumed: list[str] = []
    if demand is not None and demand != RayDemand():
        own, assumed = demand_of(demand, setup.plan.ray_version if setup.plan else None)
        setup = evolve(setup, demands=(own,))

    reports = tuple(_report(setup, asked) for asked in setup.demands[:_MOST_DEMANDS])
    said = {(cause.code, cause.message) for report in reports for cause in report.findings}
    oddities = [odd for odd in about_the_cluster(setup) if (odd.code, odd.message) not in said]
    if not reports:
        oddities.append(_NO_DEMAND)
    is_cut = any(len(report.findings) > MOST_TRIED for report in reports)
    premises = {
        f"a fix is among the first {MOST_TRIED} remedies, or all of them together": is_cut,
        "every node that is asked for is up": setup.plan and not setup.live,
        "nothing else runs": setup.plan and not setup.live and not setup.running,
        "each demand has the free resources to itself": len(reports) > 1,
        f"only the first {_MOST_DEMANDS} demands matter": len(setup.demands) > _MOST_DEMANDS,
    }
    assumed += (text for text, holds in premises.items() if holds)
    return RayReport(
        demands=reports, findings=(*oddities, *findings.accepted()), assumptions=tuple(assumed)
    )


def ray_sdl(*files: File) -> RaySdlReport:
    """Write an SDL with the resources of a KubeRay manifest's pods. Raises `InputError`."""
    findings = Findings()
    pieces = (piece for source in _sources(files) for piece in pieces_of(source))
    parts = (part.source for piece in pieces for part in parts_of(piece, {}))
    tops = (top for part in parts if "Ray" in part.text for top in documents_in(part, findings))
    manifests = [top for top in tops if top["kind"].text in CLUSTER_KEYS]
    if len(manifests) != 1:
        raise usage(
            f"`--sdl` needs one RayCluster, RayJob or RayService, and there are {len(manifests)}"
        )
    return RaySdlReport(sdl_for(manifests[0]), findings.accepted())


def _sources(files: Iterable[File]) -> list[Source]:
    given = dict.fromkeys(map(checked_file, files))
    with unreadable_as_input_error():
        loaded = [file if isinstance(file, Source) else load_file(file) for file in given]
    if not loaded:
        raise usage("no file is given", "give the output of `ray status`, or a KubeRay manifest")
    if long_list := next((file for file in loaded if not isinstance(file, Source)), None):
        raise usage(f"`{long_list.name}` is a long list from kubectl: give only the Ray cluster")
    return [file for file in loaded if isinstance(file, Source)]


def _report(setup: Setup, demand: Demand) -> DemandReport:
    title, is_reported = describe_demand(demand), demand.reported is not None
    report = DemandReport(demand=title, verdict=RayVerdict.REJECTED, is_reported=is_reported)
    if why := refusal(demand):
        error = Finding(Code.RAY_REFUSES, f"Ray raises an error: {why}", demand.span)
        return evolve(report, findings=(error,))

    fit = decide(setup, demand)
    verdict = RayVerdict.PENDING if is_reported else fit.verdict
    report = evolve(report, verdict=verdict, nodes=by_node(fit, demand))
    if verdict is RayVerdict.PLACED:
        return report

    causes = diagnose(setup, demand, fit)
    is_pending = verdict is RayVerdict.PENDING
    return evolve(
        report,
        waiting_helps=waiting_helps(setup, demand) if is_pending else None,
        autoscaling_helps=autoscaling_helps(setup, demand) if is_pending else None,
        findings=tuple(gravest_first(finding for finding, _ in causes)),
        autoscaling_is_off=bool(setup.plan and not setup.plan.autoscales),
        fixes=tested([remedy for _, remedies in causes for remedy in remedies], setup, demand),
    )
