"""The calls about a Ray cluster."""

from collections.abc import Iterable

from attrs import evolve

from akash_sim.loading.options import File, checked_file
from akash_sim.model.finding import usage
from akash_sim.model.ray import RayReport, RaySdlReport
from akash_sim.ray.answer import report_on
from akash_sim.ray.inputs import documents_in, setup_in
from akash_sim.ray.kuberay import CLUSTER_KEYS
from akash_sim.ray.options import RayDemand, demand_of
from akash_sim.ray.to_sdl import sdl_for
from akash_sim.reading import Findings, unreadable_as_input_error
from akash_sim.source.files import loaded_from
from akash_sim.source.paste import pieces_of
from akash_sim.source.text import Source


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
