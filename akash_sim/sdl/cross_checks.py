"""What the sections of an SDL must agree on: names, mounts and leased IPs."""

import re
from collections.abc import Collection

from akash_sim.model.attributes import RAM_CLASS
from akash_sim.model.finding import Code, Finding
from akash_sim.reading import Field, suggestion
from akash_sim.sdl.console import cross_checks as console
from akash_sim.sdl.decoding import choices
from akash_sim.sdl.document import Assignment, Sdl
from akash_sim.sdl.profiles import Profile
from akash_sim.sdl.service import Service

_ENDPOINT_NAME = re.compile(r"[a-z][a-z0-9_-]+")


def cross_check(sdl: Sdl) -> None:
    if sdl.client.has_schema:
        console.check_all_are_deployed(sdl)
    else:
        _check_sections(sdl)
    for assignment in _assignments_that_count(sdl):
        _check_assignment(sdl, assignment)
    _check_leased_ips(sdl)
    _check_declared_endpoints(sdl)

    for name, service in sdl.services.items():
        field = service.field
        if not sdl.deployment.get(name) and not field.findings.errors:
            message = f"the service {field.name} is not under `deployment`, so it never runs"
            field.warn(Code.IGNORED, message)


def _assignments_that_count(sdl: Sdl) -> list[Assignment]:
    """Return the entries of `deployment`. Console skips those of a placement with no service."""
    if not sdl.client.has_schema:
        return sdl.assignments
    real = (entry for entry in sdl.assignments if entry.service_field.key_text in sdl.services)
    in_use = {entry.field.key_text for entry in real}
    return [entry for entry in sdl.assignments if entry.field.key_text in in_use]


def _check_sections(sdl: Sdl) -> None:
    for name in ("services", "profiles"):
        if not sdl.sections[name].is_set:
            # Stored, so that later checks see it as refused and do not report each name in it.
            section = sdl.sections.setdefault(name, sdl.sections[name])
            section.refuse(Code.MISSING_VALUE, f"the SDL has no `{name}`")

    if sdl.assignments:
        return
    deployment = sdl.sections["deployment"]
    if all(entry.is_mapping or not entry.is_set for entry in deployment.pairs()):
        remedy = "write `deployment: {SERVICE: {PLACEMENT: {profile: PROFILE, count: 1}}}`"
        deployment.refuse(Code.MISSING_VALUE, "no service is under `deployment`", remedy)


def _check_assignment(sdl: Sdl, assignment: Assignment) -> None:
    if assignment.field.refused:
        return
    service = sdl.services.get(assignment.service_field.key_text)
    profile = sdl.profiles.get(assignment.profile_field.text)
    if not service and not sdl.sections["services"].refused:
        _refuse_undefined_key(assignment.service_field, "services", sdl.services)
    if not sdl.sections["profiles"].refused:
        _check_profile_names(sdl, assignment)
    if profile and not sdl.client.has_schema:
        _check_used_profile(profile)
    if profile and service and sdl.client.has_schema:
        console.check_mounts(service, profile)
    elif profile and service:
        _check_mounts(sdl, service, profile)


def _check_profile_names(sdl: Sdl, assignment: Assignment) -> None:
    profile, placement = assignment.profile_field, sdl.placements.get(assignment.field.key_text)
    if not placement:
        _refuse_undefined_key(assignment.field, "profiles.placement", sdl.placements)
    elif not assignment.field.key_text and sdl.client.validates:
        assignment.field.refuse(Code.INVALID_VALUE, "the name of a placement must not be empty")

    if profile.text not in sdl.profiles:
        if profile.is_set:
            message = f"`profiles.compute` has no {profile.shown}"
            profile.refuse(Code.UNDEFINED_NAME, message, choices(profile.text, sdl.profiles))
        else:
            profile.refuse_value("the name of a compute profile")
    elif placement and profile.text not in placement.prices and not placement.pricing_field.refused:
        name = placement.field.name
        message = f"the placement {name} has no price for the profile {profile.shown}"
        remedy = "`pricing` is keyed by the name of the compute profile, not of the service"
        profile.refuse(Code.UNDEFINED_NAME, message, remedy, placement.pricing_field.span)


def _refuse_undefined_key(field: Field, section: str, names: Collection[str]) -> None:
    message = f"`{section}` has no {field.name}"
    field.refuse(Code.UNDEFINED_NAME, message, choices(field.key_text, names), field.key_span)


def _check_used_profile(profile: Profile) -> None:
    """Report the faults that the client minds only in a profile that is deployed."""
    resources = profile.resources
    if not resources.owner.is_set:
        message = f"the compute profile {profile.field.name} has no `resources`"
        resources.owner.refuse(Code.MISSING_VALUE, message)
        return

    for resource, is_given, example in (
        ("cpu", profile.cpu_field.is_set, "{units: 1}"),
        ("memory", profile.memory_field.is_set, "{size: 512Mi}"),
        ("storage", bool(profile.volumes), "{size: 1Gi}"),
    ):
        if not is_given:
            message = f"the compute profile {profile.field.name} gives no amount of `{resource}`"
            remedy = f"write `{resource}: {example}` under `resources`"
            resources[resource].refuse(Code.MISSING_VALUE, message, remedy)

    for repeated in profile.cpu_attributes[1:]:
        profile.field.findings.add(Finding(Code.DUPLICATE, "`arch` is set twice", repeated.span))
    gpu = profile.gpu
    if gpu.attributes and not gpu.units and not gpu.interconnect_field.refused:
        remedy = "set `units` to 1 or more, or remove `attributes`"
        gpu.units_field.refuse(Code.CONFLICT, "GPU `attributes` are given for 0 GPUs", remedy)


def _check_mounts(sdl: Sdl, service: Service, profile: Profile) -> None:
    volumes = {volume.name: volume for volume in profile.volumes}
    mounts_are_optional = sdl.is_2_1 and sdl.client.optional_mounts_in_2_1
    paths = set()
    for mount in service.mounts:
        volume = volumes.get(mount.field.key_text)
        if volume is None:
            message = f"the compute profile {profile.field.name} has no volume {mount.field.name}"
            remedy = choices(mount.field.key_text, volumes)
            mount.field.refuse(Code.UNDEFINED_NAME, message, remedy)
        elif mounts_are_optional and mount.read_only and volume.storage_class == RAM_CLASS:
            mount.field.refuse(Code.CONFLICT, "a `ram` volume cannot be `readOnly`")

        if not mount.path.text.startswith("/"):
            mount.path.refuse_value("an absolute path")
        elif mount.path.text in paths:
            mount.path.refuse(Code.DUPLICATE, f"two volumes are mounted at {mount.path.shown}")
        paths.add(mount.path.text)

    unmounted = next((volume for volume in profile.volumes if volume.persistent), None)
    if unmounted and not service.mounts and not mounts_are_optional:
        message = f"the service {service.field.name} does not mount its persistent volume"
        remedy = f"add `params: {{storage: {{{unmounted.name}: {{mount: /data}}}}}}` to the service"
        finding = Finding(Code.MISSING_VALUE, message, service.field.key_span, help=[remedy])
        service.field.findings.add(finding)


def _check_leased_ips(sdl: Sdl) -> None:
    taken: dict[tuple[str, int, str], Field] = {}
    for service in sdl.services_with_ips:
        for expose, target in service.routes:
            ip = target.ip
            if not ip.text:
                continue
            # Go compares `as` and `proto` as they are written, and never looks at `port`.
            port, proto = expose.external_port, expose.proto.text
            if sdl.client.counts_every_service:
                port, proto = port or expose.port, proto.upper() or "TCP"
            use = ip.text, port, proto
            if not target.is_global:
                message = "a route with an `ip` must be global"
                ip.refuse(Code.CONFLICT, message, "add `global: true`")
            elif ip.text not in sdl.endpoint_kinds:
                declare = f"declare it: `endpoints: {{{ip.text}: {{kind: ip}}}}`"
                remedy = suggestion(ip.text, sdl.endpoint_kinds) or declare
                ip.refuse(Code.UNDEFINED_NAME, f"`endpoints` has no {ip.shown}", remedy)
            elif use in taken and service.routes_are_known:
                _refuse_collision(ip, taken[use], port)
            taken.setdefault(use, ip)


def _refuse_collision(ip: Field, earlier: Field, external_port: int) -> None:
    if ip is earlier:
        message = f"the IP {ip.shown} is used twice, because its service is in two placements"
        ip.refuse(Code.CONFLICT, message)
        return
    message = f"line {earlier.span.line} already uses the IP {ip.shown} with the same `as` port"
    remedy = "give each port an `as`: the client reads an omitted one as 0"
    ip.refuse(Code.CONFLICT, message, None if external_port else remedy)


def _check_declared_endpoints(sdl: Sdl) -> None:
    services = sdl.services_with_ips
    used = {target.ip.text for service in services for _, target in service.routes}
    for name, kind in sdl.endpoint_kinds.items():
        endpoint = kind.parent or kind
        if kind.text != "ip":
            kind.refuse_choice(("ip",))
        if not _ENDPOINT_NAME.fullmatch(name):
            message = f"{endpoint.name} is not a valid endpoint name"
            remedy = "use two or more of `a-z`, `0-9`, `_` and `-`, starting with a letter"
            endpoint.refuse(Code.INVALID_VALUE, message, remedy)
        elif name not in used and all(service.routes_are_known for service in services):
            message = f"no deployed service uses the endpoint {endpoint.name}"
            remedy = f"add `ip: {name}` to a global route, or remove it"
            endpoint.refuse(Code.CONFLICT, message, remedy)
