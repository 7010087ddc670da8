"""From a workload of which something holds, to the smallest of which it still does.

This is not left to Hypothesis, which shrinks only what it drew itself. Edge orders and real orders
are shrunk here too, and no seed has a say in the result.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from attrs import evolve

from akash_sim.model.gpu import GpuKey
from akash_sim.model.provider import EPHEMERAL
from akash_sim.model.quantity import GI, MI
from akash_sim.workloads.traits import traits_of, without
from akash_sim.workloads.workload import ANY_CARD, PLAIN, Workload

Holds = Callable[[Workload], object]  # only its truth counts

# For each figure, its plain value and the steps in which to lower it, the roundest first.
_FIGURES = {
    "count": (1, (1,)),
    "gpus": (1, (1,)),
    "ips": (1, (1,)),
    "ports": (1, (1,)),
    "cpu": (PLAIN.cpu, (1000, 100, 1)),
    "memory": (PLAIN.memory, (GI, MI)),
    "disk": (PLAIN.disk, (GI, MI)),
}


def shrunk(workload: Workload, holds: Holds, models: Sequence[GpuKey] = ()) -> Workload:
    """Return the smallest workload that `holds`. A choice of cards may become one of `models`."""
    while True:
        simpler = chain(_with_a_part_less(workload), _with_plainer_parts(workload, models))
        smaller = next(filter(holds, simpler), None) or _lowered(workload, holds)
        if smaller == workload:
            return workload
        workload = smaller


def _with_a_part_less(workload: Workload) -> Iterator[Workload]:
    services = workload.services
    if len(services) > 1:
        yield from map(workload.running, services)
        for index in range(len(services)):
            yield workload.running(*services[:index], *services[index + 1 :])
    yield from (without(workload, trait) for trait in traits_of(workload))
    for index, service in enumerate(services):
        for number in range(len(service.mounts)):
            mounts = (*service.mounts[:number], *service.mounts[number + 1 :])
            yield workload.changing(index, mounts=mounts)


def _with_plainer_parts(workload: Workload, models: Sequence[GpuKey]) -> Iterator[Workload]:
    for index, service in enumerate(workload.services):
        if len(service.cards) > 1 or service.cards == (ANY_CARD,):
            keys = (*models, ANY_CARD) if len(service.cards) > 1 else models
            yield from (workload.changing(index, cards=(key,)) for key in keys)
        mounts = tuple(evolve(mount, kind=EPHEMERAL) for mount in service.mounts)
        if len(mounts) > 1 and mounts != service.mounts:
            yield workload.changing(index, mounts=mounts)


def _lowered(workload: Workload, holds: Holds) -> Workload:
    for index, service in enumerate(workload.services):
        for name, (plain, steps) in _FIGURES.items():
            build = partial(_with_figure, workload, index, name)
            workload = _least(getattr(service, name), plain, steps, build, holds)
        for number, mount in enumerate(service.mounts):
            build = partial(_with_mount_size, workload, index, number)
            workload = _least(mount.size, PLAIN.disk, (GI, MI), build, holds)
    return workload


def _with_figure(workload: Workload, index: int, name: str, figure: int) -> Workload:
    return workload.changing(index, **{name: figure})


def _with_mount_size(workload: Workload, index: int, number: int, size: int) -> Workload:
    mounts = list(workload.services[index].mounts)
    mounts[number] = evolve(mounts[number], size=size)
    return workload.changing(index, mounts=tuple(mounts))


def _least(
    figure: int, plain: int, steps: Sequence[int], build: Callable[[int], Workload], holds: Holds
) -> Workload:
    """Lower a figure by bisection, which may miss a smaller one but never ends at a failure."""
    if figure <= plain:
        return build(figure)
    if holds(build(plain)):
        return build(plain)
    for step in steps:
        figures = range((plain // step + 1) * step, figure + 1, step)
        if figures and holds(build(figures[-1])):
            first = bisect_left(figures, True, key=lambda lower: bool(holds(build(lower))))
            return build(figures[first])
    return build(figure)
