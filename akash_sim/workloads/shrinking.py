"""From a workload of which something holds, to the smallest of which it still does.

This is not left to Hypothesis, which shrinks only what it drew itself. Edge orders and real orders
are shrunk here too, and no seed has a say in the result.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

from attrs import evolve

from akash_sim.model.gpu import GpuKey
from akash_sim.model.provider import EPHEMERAL
from akash_sim.model.quantity import GI, MI
from akash_sim.workloads.traits import traits_of, without
from akash_sim.workloads.workload import ANY_CARD, PLAIN, Service, Workload

Holds = Callable[[Workload], bool]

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
    """A choice of cards becomes one of `models`, where that will do."""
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
        yield from (
            workload.running(*services[:n], *services[n + 1 :]) for n in range(len(services))
        )
    yield from (without(workload, trait) for trait in traits_of(workload))
    for index, service in enumerate(services):
        for number in range(len(service.mounts)):
            mounts = (*service.mounts[:number], *service.mounts[number + 1 :])
            yield _changed(workload, index, mounts=mounts)


def _with_plainer_parts(workload: Workload, models: Sequence[GpuKey]) -> Iterator[Workload]:
    for index, service in enumerate(workload.services):
        if len(service.cards) > 1 or service.cards == (ANY_CARD,):
            keys = (*models, ANY_CARD) if len(service.cards) > 1 else models
            yield from (_changed(workload, index, cards=(key,)) for key in keys)
        mounts = tuple(evolve(mount, kind=EPHEMERAL) for mount in service.mounts)
        if len(mounts) > 1 and mounts != service.mounts:
            yield _changed(workload, index, mounts=mounts)


def _lowered(workload: Workload, holds: Holds) -> Workload:
    for index, service in enumerate(workload.services):
        for name in _FIGURES:
            workload = _with_least_figure(workload, index, name, holds)
        for number in range(len(service.mounts)):
            workload = _with_least_mount(workload, index, number, holds)
    return workload


def _with_least_figure(workload: Workload, index: int, name: str, holds: Holds) -> Workload:
    def with_figure(figure: int) -> Workload:
        return _changed(workload, index, **{name: figure})

    plain, steps = _FIGURES[name]
    return _least(getattr(workload.services[index], name), plain, steps, with_figure, holds)


def _with_least_mount(workload: Workload, index: int, number: int, holds: Holds) -> Workload:
    mounts = workload.services[index].mounts

    def with_size(size: int) -> Workload:
        resized = (*mounts[:number], evolve(mounts[number], size=size), *mounts[number + 1 :])
        return _changed(workload, index, mounts=resized)

    return _least(mounts[number].size, PLAIN.disk, (GI, MI), with_size, holds)


def _least(
    figure: int, plain: int, steps: Sequence[int], build: Callable[[int], Workload], holds: Holds
) -> Workload:
    """By bisection, which may pass over a smaller figure but never ends at one that fails."""
    if figure <= plain:
        return build(figure)
    if holds(build(plain)):
        return build(plain)
    for step in steps:
        figures = range((plain // step + 1) * step, figure + 1, step)
        if figures and holds(build(figures[-1])):
            return build(figures[bisect_left(figures, True, key=lambda each: holds(build(each)))])
    return build(figure)


def _changed(workload: Workload, index: int, **changes: Any) -> Workload:
    services: list[Service] = list(workload.services)
    services[index] = evolve(services[index], **changes)
    return workload.running(*services)
