"""A workload in a few words: only what sets it apart from the plain one."""

import re

from akash_sim.model.gpu import ANY_MODEL, card_names
from akash_sim.model.money import UACT, plain
from akash_sim.model.quantity import format_bytes, format_cpu, format_duration
from akash_sim.model.wording import counted, listed, ticked
from akash_sim.workloads.traits import Aspect, Trait
from akash_sim.workloads.workload import PLAIN, Service, Workload

_LONGEST_SLUG = 48
_PARTS = {
    Aspect.CPU: "CPU",
    Aspect.DISK: "ephemeral storage",
    Aspect.PORT: "endpoints",
    Aspect.IP: "leased IPs",
}


def describe(workload: Workload) -> str:
    """`an order for 2 x a100 80Gi`, or `even a plain order`."""
    services = " plus ".join(map(_service, workload.services))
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
    """As it follows `the price of`."""
    if part.card:
        return card_names((part.card,))
    if part.aspect is Aspect.VOLUME:
        return f"{part.name} volumes"
    return _PARTS.get(part.aspect) or f"{part.aspect.name.lower()} {part.name}".strip()


def slug(title: str) -> str:
    """For the name of a file."""
    words = re.findall("[a-z0-9]+", re.sub("^an order (for|that requires)", "", title).lower())
    return "-".join(words)[:_LONGEST_SLUG].rstrip("-") or "order"


def _service(service: Service) -> str:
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
