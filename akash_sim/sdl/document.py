"""The top level of an SDL. Go decodes everything, whether or not it is deployed."""

import re

from attrs import Factory, define, evolve

from akash_sim.model.finding import Code, Finding, InputError, warning
from akash_sim.model.rules import ClientRules
from akash_sim.model.wording import nearest
from akash_sim.reading import Entries, Field, Findings, read_document
from akash_sim.records import frozen
from akash_sim.sdl.console.schema import checked_document
from akash_sim.sdl.decoding import struct, unsigned
from akash_sim.sdl.profiles import Placement, Profile, decode_placement, decode_profile
from akash_sim.sdl.service import Service, decode_service
from akash_sim.source.text import Source

_TOP_LEVEL_KEYS = (
    "version",
    "include",
    "services",
    "profiles",
    "deployment",
    "endpoints",
    "reclamation",
)
_PRE_RELEASE_PART = r"(?:0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_VERSION = re.compile(
    r"v?0*([0-9]{1,19})(?:\.0*([0-9]{1,19})(?:\.0*([0-9]{1,19})"
    rf"(-{_PRE_RELEASE_PART}(?:\.{_PRE_RELEASE_PART})*)?"
    r"(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?)?)?"
)


@frozen
class Assignment:
    """An entry of `deployment`: a service in a placement."""

    service_field: Field
    field: Field  # its key is the placement's name
    profile_field: Field
    count: int
    count_field: Field


@define
class Sdl:
    client: ClientRules
    sections: Entries
    profiles_in_use: set[str]  # only for a client with a schema, which lets them be known first
    is_2_1: bool = False
    services: dict[str, Service] = Factory(dict)
    profiles: dict[str, Profile] = Factory(dict)
    placements: dict[str, Placement] = Factory(dict)
    deployment: dict[str, list[Assignment]] = Factory(dict)  # by service
    endpoint_kinds: dict[str, Field] = Factory(dict)
    min_window: Field | None = None

    # These two follow from the others, once all sections are read.
    assignments: list[Assignment] = Factory(list)  # by the name of the service
    deployed_services: list[Service] = Factory(list)  # once for each placement, as Go counts them

    @property
    def services_with_ips(self) -> list[Service]:
        """The services whose leased IPs the client checks."""
        is_every = self.client.counts_every_service
        return list(self.services.values()) if is_every else self.deployed_services


def decode_sdl(source: Source, client: ClientRules, findings: Findings) -> Sdl:
    node, further = read_document(source)
    root = Field(findings, node)
    if not root.is_mapping:
        message = f"`{source.name}` is not an SDL, which is a mapping of `services` and `profiles`"
        raise InputError(Finding(Code.UNRECOGNISED_FILE, message))
    if client.has_schema:
        root = checked_document(source, findings)
    elif further:
        message = "the first YAML document ends above this line, and the client reads no further"
        findings.add(warning(Code.IGNORED, message, further))

    sdl = Sdl(client, Entries(root), _profiles_in_use(root) if client.has_schema else set())
    known = [key for key in _TOP_LEVEL_KEYS if key not in client.unknown_keys]
    for section in root.pairs():
        name = section.key_text
        if name not in known:
            section.refuse_key(known, _top_level_remedy(name, client))
            if (meant := nearest(name, known)) and meant != "version":
                # It stands in for the section that it misspells, which is then not also missing.
                sdl.sections.setdefault(meant, section)
        elif name == "version" and name in sdl.sections:
            section.warn(Code.IGNORED, "the client reads only the first `version`")
        else:
            sdl.sections[name] = section
            _decode_section(sdl, section)
    sdl.is_2_1 = _is_2_1(sdl.sections["version"])
    for name in sorted(sdl.deployment):
        sdl.assignments += sdl.deployment[name]
        if name in sdl.services:
            sdl.deployed_services += [sdl.services[name]] * len(sdl.deployment[name])
    return sdl


def _profiles_in_use(root: Field) -> set[str]:
    sections = root.entries()
    services = sections["services"].entries()
    deployed = (entry for entry in sections["deployment"].pairs() if entry.key_text in services)
    return {placed.entries()["profile"].text for entry in deployed for placed in entry.pairs()}


def _top_level_remedy(name: str, client: ClientRules) -> str | None:
    if name in client.unknown_keys:
        return f"client {client.version} does not know it"
    if name.startswith("x-"):
        return "move the anchors below the top level, where unknown keys are ignored"
    if name in ("compute", "placement"):
        return "indent it under `profiles`"
    return None


def _decode_section(sdl: Sdl, section: Field) -> None:
    """Decode a section into `sdl`. A repeated one adds to the first, replacing whole entries."""
    client = sdl.client
    match section.key_text:
        case "include":
            section.scalars()
        case "services":
            for name, entry in section.entries().items():
                sdl.services[name] = decode_service(entry, client)
        case "profiles":
            kinds = struct(section, "compute", "placement")
            for name, entry in kinds["compute"].entries().items():
                # Past its schema, Console finds no fault with a profile that is not used.
                is_unread = client.has_schema and name not in sdl.profiles_in_use
                profile = evolve(entry, findings=Findings()) if is_unread else entry
                sdl.profiles[name] = decode_profile(profile, client)
            for name, entry in kinds["placement"].entries().items():
                sdl.placements[name] = decode_placement(entry, client)
            section.refused |= kinds["compute"].refused or kinds["placement"].refused
        case "deployment":
            for name, entry in section.entries().items():
                placements = entry.entries().values()
                sdl.deployment[name] = [_assignment(entry, placement) for placement in placements]
        case "endpoints":
            for name, entry in section.entries().items():
                sdl.endpoint_kinds[name] = struct(entry, "kind")["kind"].scalar()
        case "reclamation":
            entries = struct(section, "min_window", example="reclamation: {min_window: 24h}")
            sdl.min_window = entries["min_window"].scalar()
        case _:
            pass  # `version` is read last, when it is known to be there


def _assignment(service: Field, field: Field) -> Assignment:
    entries = struct(field, "profile", "count", example="PLACEMENT: {profile: NAME, count: 1}")
    count_field = entries["count"]
    count = unsigned(count_field)
    profile = entries["profile"].scalar()
    return Assignment(service, field, profile, 1 if count_field.refused else count, count_field)


def _is_2_1(field: Field) -> bool:
    """Tell whether the version is 2.1.0 or later, and refuse any other but exactly 2.0.0."""
    if found := _VERSION.fullmatch(field.text.strip()[:100]):
        release = tuple(int(part or 0) for part in found.groups()[:3])
        is_final = not found[4]
        if (release, is_final) == ((2, 0, 0), True):
            return False
        if (release, is_final) >= ((2, 1, 0), True):
            return True
    field.refuse_value('`"2.0"` or `"2.1"`')
    return False
