"""The ways in which a workload is more than the plain one, and the workload without one of them."""

from collections.abc import Iterator
from enum import IntEnum, auto

from attrs import evolve

from akash_sim.model.gpu import GpuKey
from akash_sim.model.money import UACT
from akash_sim.records import frozen
from akash_sim.workloads.workload import PLAIN, Service, Workload


class Aspect(IntEnum):
    """In the order in which they are told."""

    GPU = auto()
    INTERCONNECT = auto()
    VOLUME = auto()
    IP = auto()
    CPU = auto()
    MEMORY = auto()
    DISK = auto()
    PORT = auto()
    ARCHITECTURE = auto()
    TEE = auto()
    ATTRIBUTE = auto()
    AUDITOR = auto()
    WINDOW = auto()
    DENOM = auto()
    CEILING = auto()
    REPLICAS = auto()


@frozen
class Trait:
    aspect: Aspect
    name: str = ""  # which key, class, attribute or auditor
    card: GpuKey | None = None


def traits_of(workload: Workload) -> tuple[Trait, ...]:
    """In a fixed order, so that a run repeats."""
    found = [trait for service in workload.services for trait in _of_service(service)]
    found += (Trait(Aspect.ATTRIBUTE, f"{key}: {value}") for key, value in workload.attributes)
    found += (Trait(Aspect.AUDITOR, each) for each in (*workload.any_of, *workload.all_of))
    if workload.tee:
        found.append(Trait(Aspect.TEE, workload.tee))
    if workload.window:
        found.append(Trait(Aspect.WINDOW))
    if workload.denom != UACT:
        found.append(Trait(Aspect.DENOM, workload.denom))
    if sum(service.count for service in workload.services) > 1:
        found.append(Trait(Aspect.REPLICAS))
    return tuple(sorted(set(found), key=lambda trait: (trait.aspect, trait.name)))


def _of_service(service: Service) -> Iterator[Trait]:
    yield from (Trait(Aspect.GPU, str(key), key) for key in service.cards)
    yield from (Trait(Aspect.VOLUME, mount.kind) for mount in service.mounts)
    if service.architecture:
        yield Trait(Aspect.ARCHITECTURE, service.architecture)
    for aspect, is_there in (
        (Aspect.INTERCONNECT, service.interconnect),
        (Aspect.IP, service.ips),
        (Aspect.CPU, service.cpu != PLAIN.cpu),
        (Aspect.MEMORY, service.memory != PLAIN.memory),
        (Aspect.DISK, service.disk != PLAIN.disk),
        (Aspect.PORT, service.ports),
        (Aspect.CEILING, service.ceiling != PLAIN.ceiling),
    ):
        if is_there:
            yield Trait(aspect)


def without(workload: Workload, trait: Trait) -> Workload:
    match trait.aspect:
        case Aspect.ATTRIBUTE:
            kept = (pair for pair in workload.attributes if ": ".join(pair) != trait.name)
            return evolve(workload, attributes=tuple(kept))
        case Aspect.AUDITOR:
            return evolve(
                workload,
                any_of=tuple(each for each in workload.any_of if each != trait.name),
                all_of=tuple(each for each in workload.all_of if each != trait.name),
            )
        case Aspect.TEE:
            return evolve(workload, tee=None)
        case Aspect.WINDOW:
            return evolve(workload, window=None)
        case Aspect.DENOM:
            return evolve(workload, denom=UACT)
        case Aspect.REPLICAS:
            return workload.running(evolve(workload.services[0], count=1))
        case _:
            return workload.running(*(_service_without(each, trait) for each in workload.services))


def _service_without(service: Service, trait: Trait) -> Service:
    if trait.aspect is Aspect.GPU:
        cards = tuple(key for key in service.cards if key != trait.card)
        if cards:
            return evolve(service, cards=cards)
        return evolve(service, cards=(), gpus=0, interconnect=False)
    if trait.aspect is Aspect.VOLUME:
        mounts = tuple(mount for mount in service.mounts if mount.kind != trait.name)
        return evolve(service, mounts=mounts)
    name = _FIELDS[trait.aspect]
    return evolve(service, **{name: getattr(PLAIN, name)})


_FIELDS = {
    Aspect.INTERCONNECT: "interconnect",
    Aspect.IP: "ips",
    Aspect.CPU: "cpu",
    Aspect.MEMORY: "memory",
    Aspect.DISK: "disk",
    Aspect.PORT: "ports",
    Aspect.ARCHITECTURE: "architecture",
    Aspect.CEILING: "ceiling",
}
