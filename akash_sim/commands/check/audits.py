"""Signatures that have gone stale, and what the network's auditor asks of a provider.

The list is that of the audit page of Akash's documentation, as of 2026.
"""

from collections.abc import Iterator

from attrs import evolve

from akash_sim.commands.check import probes
from akash_sim.diagnose.bid.attributes import drifted, stale_signature
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.model.attributes import RAM_CLASS, slot_for_class, storage_slots, unmet, value_of
from akash_sim.model.cluster import Resource
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.missing import Missing
from akash_sim.model.provider import Provider
from akash_sim.model.quantity import GI

_ANY_VALUE = (
    "organization",
    "email",
    "discord-username",
    "website",
    "status-page",
    "location-region",
    "country",
    "city",
    "timezone",
    "location-type",
    "hosting-provider",
    "capabilities/cpu",
    "capabilities/cpu/arch",
    "capabilities/memory",
    "network-provider",
)
_FIXED = {"host": "akash", "tier": "community", "feat-shm": "true"}
_TRUE_OR_FALSE = ("feat-endpoint-ip", "feat-endpoint-custom-domain", "feat-persistent-storage")
_SPEEDS = ("network-speed-up", "network-speed-down")
_LEAST_SPEED = 500
_WITH_GPUS = ("capabilities/gpu", "cuda")
_LEAST_SIZE = {Resource.CPU: 64_000, Resource.MEMORY: 128 * GI}


def check_signatures(provider: Provider) -> Iterator[Finding]:
    for auditor, signed in () if isinstance(provider.audits, Missing) else provider.audits.items():
        if drift := drifted(signed, provider.known_attributes):
            yield evolve(stale_signature(auditor, drift), severity=Severity.WARNING)


def check_audit_readiness(hardware: Hardware) -> Iterator[Finding]:
    provider = hardware.provider
    if isinstance(provider.attributes, Missing):
        message = "no input gives the attributes that an audit is of"
        yield Finding(Code.NOT_AUDIT_READY, message, help=["give the Helm values too"])
    elif lacking := list(_lacking_attributes(hardware)):
        message = "the auditor asks for attributes that the provider lacks"
        wanted = Note("it wants these under `attributes`:", lacking)
        yield Finding(Code.NOT_AUDIT_READY, message, help=[wanted])

    for resource, least in _LEAST_SIZE.items():
        totals = [node.supplies[resource].total for node in provider.cluster.included_nodes]
        total = sum(filter(None, totals))
        if totals and None not in totals and total < least:
            needed, held = resource.format_apart(least, total)
            message = f"the auditor asks for {needed} {resource.value}, and {held} is allocatable"
            yield warning(Code.NOT_AUDIT_READY, message)

    test = probes.audit_probe(hardware)
    if test.stopped_at:
        message = f"the auditor's test deployment gets no bid: {test.headline}"
        remedy = (
            "it asks for any NVIDIA GPU, `beta3` and `ram` storage, and `host: akash`; "
            "a provider that sells less can ask the auditor for a smaller test"
        )
        yield warning(Code.NOT_AUDIT_READY, message, remedy=remedy)


def _lacking_attributes(hardware: Hardware) -> Iterator[str]:
    attributes = hardware.provider.known_attributes
    values = {attribute.key: attribute.value for attribute in attributes}
    stated = (*_ANY_VALUE, *(_WITH_GPUS if hardware.cards_for_sale else ()))
    yield from (f"{key}: {value}" for key, value in _FIXED.items() if values.get(key) != value)
    yield from (key for key in stated if not values.get(key))
    for key in _TRUE_OR_FALSE:
        if values.get(key) not in ("true", "false"):
            yield f"{key}: true or false"
    for key in _SPEEDS:
        speed = values.get(key, "")
        if not (speed.isdecimal() and len(speed) < 10 and int(speed) >= _LEAST_SPEED):
            yield f"{key}: {_LEAST_SPEED} or more"

    slots = storage_slots(attributes)
    if hardware.classes_for_sale and value_of(slots.get("1", ()), "persistent") != "true":
        yield "capabilities/storage/1/class and /persistent, for its volumes"
    for attribute in unmet(slot_for_class(RAM_CLASS), slots.get("2", ())):
        yield f"capabilities/storage/2/{attribute.key}: {attribute.value}"
