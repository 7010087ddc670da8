"""The ways in which a workload is more than the plain one, and the words for them."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto

from attrs import evolve

from akash_sim.model.gpu import ANY_MODEL, GpuKey, card_names
from akash_sim.model.money import UACT, plain
from akash_sim.model.quantity import format_bytes, format_cpu, format_duration
from akash_sim.model.wording import counted, listed, ticked
from akash_sim.records import frozen
from akash_sim.workloads.workload import PLAIN, Service, Workload

_LONGEST_SLUG = 48


class Aspect(IntEnum):
    """What a trait is about, in the order in which traits are told."""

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
_PARTS = {
    Aspect.CPU: "CPU",
    Aspect.DISK: "ephemeral storage",
    Aspect.PORT: "endpoints",
    Aspect.IP: "leased IPs",
}


@frozen
class Trait:
    aspect: Aspect
    name: str = ""  # which key, class, attribute or auditor
    card: GpuKey | None = None


def traits_of(workload: Workload) -> tuple[Trait, ...]:
    """Return a workload's traits in a fixed order, so that a run repeats."""
    found = [trait for service in workload.services for trait in _of_service(service)]
    found += (Trait(Aspect.ATTRIBUTE, f"{key}: {value}") for key, value in workload.attributes)
    found += (Trait(Aspect.AUDITOR, auditor) for auditor in (*workload.any_of, *workload.all_of))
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
    for aspect, name in _FIELDS.items():
        if aspect is not Aspect.ARCHITECTURE and getattr(service, name) != getattr(PLAIN, name):
            yield Trait(aspect)


def without(workload: Workload, trait: Trait) -> Workload:
    match trait.aspect:
        case Aspect.ATTRIBUTE:
            kept = (pair for pair in workload.attributes if ": ".join(pair) != trait.name)
            return evolve(workload, attributes=tuple(kept))
        case Aspect.AUDITOR:
            any_of = tuple(auditor for auditor in workload.any_of if auditor != trait.name)
            all_of = tuple(auditor for auditor in workload.all_of if auditor != trait.name)
            return evolve(workload, any_of=any_of, all_of=all_of)
        case Aspect.TEE:
            return evolve(workload, tee=None)
        case Aspect.WINDOW:
            return evolve(workload, window=None)
        case Aspect.DENOM:
            return evolve(workload, denom=UACT)
        case Aspect.REPLICAS:
            return workload.running(evolve(workload.services[0], count=1))
        case _:
            services = (_service_without(service, trait) for service in workload.services)
            return workload.running(*services)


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


def describe(workload: Workload) -> str:
    """Return words such as `an order for 2 x a100 80Gi`, or `even a plain order`."""
    services = " plus ".join(map(_describe_service, workload.services))
    terms = [f"`{key}: {value}`" for key, value in workload.attributes]
    if workload.any_of:
        terms.append(f"the signature of {ticked(workload.any_of, 'or')}")
    terms += (f"the signature of `{auditor}`" for auditor in workload.all_of)
    if workload.tee:
        terms.append(f"`tee: {workload.tee}`")
    if workload.window:
        terms.append(f"a reclamation window of {format_duration(workload.window)}")

    words = ["an order"]
    if workload.services != (PLAIN,):
        words.append(f"for {services}")
    if terms:
        words.append(f"that requires {listed(terms)}")
    if workload.denom != UACT:
        words.append(f"in {workload.denom}")
    return " ".join(words) if len(words) > 1 else "even a plain order"


def name_of(part: Trait) -> str:
    """Return the words for a part that follow `the price of`."""
    if part.card:
        return card_names((part.card,))
    if part.aspect is Aspect.VOLUME:
        return f"{part.name} volumes"
    return _PARTS.get(part.aspect) or f"{part.aspect.name.lower()} {part.name}".strip()


def slug(title: str) -> str:
    """Return a title cut down for the name of a file."""
    words = re.findall("[a-z0-9]+", re.sub("^an order (for|that requires)", "", title).lower())
    return "-".join(words)[:_LONGEST_SLUG].rstrip("-") or "order"


def _describe_service(service: Service) -> str:
    parts = []
    if service.gpus:
        is_any_card = all(key.model == ANY_MODEL for key in service.cards)
        any_card = f"{counted(service.gpus, 'GPU')} of any model"
        parts.append(any_card if is_any_card else f"{service.gpus} x {card_names(service.cards)}")
    if service.interconnect:
        parts.append("interconnect")
    parts += (f"a {format_bytes(mount.size)} {mount.kind} volume" for mount in service.mounts)
    if service.ips:
        parts.append(counted(service.ips, "leased IP"))
    if service.cpu != PLAIN.cpu:
        parts.append(f"{format_cpu(service.cpu)} CPU")
    if service.memory != PLAIN.memory:
        parts.append(f"{format_bytes(service.memory)} memory")
    if service.disk != PLAIN.disk:
        parts.append(f"{format_bytes(service.disk)} ephemeral storage")
    if service.ports:
        parts.append(counted(service.ports, "more port"))
    if service.architecture:
        parts.append(f"`arch: {service.architecture}`")

    text = listed(parts) or "a plain service"
    if service.count > 1:
        text = f"{service.count} replicas of {text}"
    if service.ceiling != PLAIN.ceiling:
        text = f"{text} at {plain(service.ceiling)} a block"
    return text
