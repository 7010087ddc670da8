"""Signatures that have gone stale, and what the network's auditor asks of a provider.

The keys are those of the audit page of Akash's documentation, as of 2026. The allowed values are
from that page and from the attribute schema of akash-network/console.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from akash_sim.commands.check import probes
from akash_sim.diagnose.bid.attributes import drifted, stale_signature
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.hardware.spelling import as_the_audit_wants
from akash_sim.model.attributes import RAM_CLASS, slot_for_class, storage_slots, unmet, value_of
from akash_sim.model.cluster import Resource
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.gpu import keys_of
from akash_sim.model.missing import Missing
from akash_sim.model.places import REGIONS
from akash_sim.model.provider import Provider
from akash_sim.model.quantity import GI
from akash_sim.model.wording import counted, listed, where


class _Wanted(NamedTuple):
    pattern: str
    in_words: str


def _one_of(*values: str) -> _Wanted:
    return _Wanted("|".join(map(re.escape, values)), listed(values, "or"))


_NAME, _URL = _Wanted(r".*\S.*", "a name"), _Wanted(r"(?:https?://)?[^\s./]+\.\S+", "a URL")
_FLAG = _one_of("true", "false")
_SPEED = _Wanted("[5-9][0-9]{2}|[1-9][0-9]{3,}", "500 or more")
_OF_EVERY_PROVIDER = {
    "host": _one_of("akash"),
    "tier": _one_of("community"),
    "feat-shm": _one_of("true"),
    "organization": _NAME,
    "email": _Wanted(r"[^@\s]+@[^@\s.]+\.\S+", "an address"),
    "discord-username": _Wanted(r"[^@\s].*", "a name without @"),
    "website": _URL,
    "status-page": _URL,
    "location-region": _Wanted("|".join(REGIONS), "a code such as eu-central or na-us-west"),
    "country": _Wanted("(?i:(?!UK)[a-z]{2})", "an ISO code, such as DE or GB"),
    "city": _Wanted("[A-Za-z]{3}", "three letters, such as FRA"),
    "timezone": _Wanted(r"utc(?:\+(?:[0-9]|1[0-4])|-(?:[1-9]|1[0-2]))", "utc-12 to utc+14"),
    "location-type": _one_of("datacenter", "colo", "home", "office", "server-room", "mix"),
    "hosting-provider": _NAME,
    "capabilities/cpu": _one_of("intel", "amd", "arm"),
    "capabilities/cpu/arch": _one_of("x86", "x86-64", "arm", "arm-64"),
    "capabilities/memory": _one_of("ddr2", "ddr3", "ddr3ecc", "ddr4", "ddr4ecc", "ddr5", "ddr5ecc"),
    "network-provider": _NAME,
    "network-speed-up": _SPEED,
    "network-speed-down": _SPEED,
    "capabilities/ip-lease": _FLAG,
    "feat-endpoint-ip": _FLAG,
    "feat-endpoint-custom-domain": _FLAG,
    "feat-persistent-storage": _FLAG,
}
_WITH_GPUS = {
    "cuda": _Wanted(r"[0-9]+(?:\.[0-9]+)*", "a version such as 12.7"),
}
_DYNAMIC_DNS = re.compile(r"\.(?:duckdns|dyndns|no-?ip|ddns|dynu|hopto)\.[a-z]+$")
_LEAST_SIZE = {Resource.CPU: 64_000, Resource.MEMORY: 128 * GI}


def check_signatures(provider: Provider) -> Iterator[Finding]:
    for auditor, signed in () if isinstance(provider.audits, Missing) else provider.audits.items():
        if drift := drifted(signed, provider.known_attributes):
            yield evolve(stale_signature(auditor, drift), severity=Severity.WARNING)


def check_audit_readiness(hardware: Hardware) -> Iterator[Finding]:
    provider = hardware.provider
    if isinstance(provider.attributes, Missing):
        message = "no input gives a valid list of the attributes that an audit is of"
        remedy = "give the Helm values, or mend their list if it is rejected"
        yield Finding(Code.NOT_AUDIT_READY, message, help=[remedy])
    else:
        yield from _unfit_attributes(hardware)

    for resource, least in _LEAST_SIZE.items():
        totals = [node.supplies[resource].total for node in provider.cluster.included_nodes]
        total = sum(filter(None, totals))
        if totals and None not in totals and total < least:
            needed, held = resource.format_apart(least, total)
            message = f"the auditor asks for {needed} {resource.value}, and {held} is allocatable"
            yield warning(Code.NOT_AUDIT_READY, message)

    if _DYNAMIC_DNS.search(provider.hostname or ""):
        yield Finding(Code.NOT_AUDIT_READY, "the auditor takes no domain of a dynamic DNS service")

    test = probes.audit_probe(hardware)
    if test.stopped_at:
        message = f"the auditor's test deployment gets no bid: {test.headline}"
        remedy = (
            "it asks for any NVIDIA GPU, `beta3` and `ram` storage, and `host: akash`; "
            "a provider that sells less can ask the auditor for a smaller test"
        )
        yield warning(Code.NOT_AUDIT_READY, message, remedy=remedy)


def _unfit_attributes(hardware: Hardware) -> Iterator[Finding]:
    attributes = {attribute.key: attribute for attribute in hardware.provider.known_attributes}
    wanted = (
        _OF_EVERY_PROVIDER | (_WITH_GPUS if hardware.cards_for_sale else {}) | _as_offered(hardware)
    )
    lacking = [f"{key}: {value.in_words}" for key, value in wanted.items() if key not in attributes]
    if lacking := [*lacking, *_lacking_capabilities(hardware)]:
        message = "the auditor asks for attributes that the provider lacks"
        remedy = Note("it wants these under `attributes`:", lacking)
        yield Finding(Code.NOT_AUDIT_READY, message, help=[remedy])

    given = (attributes[key] for key in wanted if key in attributes)
    if wrong := [held for held in given if not re.fullmatch(wanted[held.key].pattern, held.value)]:
        message = f"the auditor takes another value for {counted(len(wrong), 'attribute')}"
        rows = (f"{held.key}{where(held.span)}: {wanted[held.key].in_words}" for held in wrong)
        remedy = Note("it wants:", rows=rows)
        yield Finding(Code.NOT_AUDIT_READY, message, wrong[0].span, help=[remedy])


def _as_offered(hardware: Hardware) -> dict[str, _Wanted]:
    """Return the attributes that must say what is really offered, where the inputs show that."""
    provider, flags = hardware.provider, {}
    if not isinstance(provider.ip_operator, Missing):
        flag, state = ("true", "on") if provider.ip_operator else ("false", "off")
        leases_ips = _Wanted(flag, f"{flag}, as `ipoperator` is {state}")
        flags = dict.fromkeys(("capabilities/ip-lease", "feat-endpoint-ip"), leases_ips)
    if vendors := sorted({card.vendor for card in hardware.cards_for_sale}):
        flags["capabilities/gpu"] = _one_of(*vendors)
    if set(hardware.classes_for_sale) & hardware.claimed_classes.keys():
        flags["feat-persistent-storage"] = _Wanted("true", "true, as it sells volumes")
    elif provider.cluster.pools == {}:
        flags["feat-persistent-storage"] = _Wanted("false", "false, as it has no pool")
    return flags


def _lacking_capabilities(hardware: Hardware) -> Iterator[str]:
    attributes = hardware.provider.known_attributes
    slots = storage_slots(attributes)
    if hardware.classes_for_sale and value_of(slots.get("1", ()), "persistent") != "true":
        yield "capabilities/storage/1/class and /persistent, for its volumes"
    for attribute in unmet(slot_for_class(RAM_CLASS), slots.get("2", ())):
        yield f"capabilities/storage/2/{attribute.key}: {attribute.value}"

    keys = dict.fromkeys(key for card in hardware.cards_for_sale for key in keys_of(card))
    for attribute in unmet(tuple(map(as_the_audit_wants, keys)), attributes):
        yield f"{attribute.key}: true"
