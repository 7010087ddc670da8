"""Deployment entries to orders: one for each placement, within the client's limits."""

from bisect import bisect_right
from collections import defaultdict

from akash_sim.model.attributes import Attribute, Attributes, by_key, value_of
from akash_sim.model.finding import Code, Finding
from akash_sim.model.limits import Measure, OutOfBounds, out_of_bounds
from akash_sim.model.order import (
    INTERCONNECT_CAPABILITY,
    INTERCONNECT_GROUP,
    TEE_TYPE,
    TEE_TYPES,
    Endpoint,
    EndpointKind,
    Order,
    Origin,
    Unit,
    Window,
)
from akash_sim.model.quantity import KI, go_duration
from akash_sim.reading import Findings
from akash_sim.records import frozen
from akash_sim.sdl.document import Assignment, Sdl
from akash_sim.sdl.gpu import AUTO_GROUP
from akash_sim.sdl.profiles import Placement, Price, Profile
from akash_sim.sdl.service import Expose, Service, Target

_HTTP_PORT = 80


@frozen
class _Member:
    """A deployment entry whose names all resolve. The cross-checks report the others."""

    assignment: Assignment
    service: Service
    profile: Profile
    price: Price


def build_orders(sdl: Sdl, findings: Findings) -> tuple[Order, ...]:
    groups = _members_by_placement(sdl)
    if sdl.client.validates:
        _check_one_denom([member.price for members in groups.values() for member in members])

    sequence_numbers = _ip_sequence_numbers(sdl)
    window = _reclamation(sdl)
    orders = []
    for name, members in sorted(groups.items()):
        placement = sdl.placements[name]
        _check_interconnect(placement, members)
        order = Order(
            name,
            _units(members, sequence_numbers, merge=sdl.is_2_1 or sdl.client.merges_in_2_0),
            by_key((*placement.attributes, *_tee_attributes(members))),
            placement.signed_by,
            window,
            placement.field.key_span,
        )
        for bound in out_of_bounds(order, sdl.client.limits) if sdl.client.validates else ():
            findings.add(_bound_finding(bound))
        _warn_of_empty_units(order, members)
        orders.append(order)
    return tuple(orders)


def _members_by_placement(sdl: Sdl) -> dict[str, list[_Member]]:
    groups = defaultdict(list)
    for assignment in sdl.assignments:
        placement_name, profile_name = assignment.field.key_text, assignment.profile_field.text
        service = sdl.services.get(assignment.service_field.key_text)
        profile = sdl.profiles.get(profile_name)
        placement = sdl.placements.get(placement_name)
        if service and profile and placement and (price := placement.prices.get(profile_name)):
            groups[placement_name].append(_Member(assignment, service, profile, price))
    return groups


def _units(
    members: list[_Member], sequence_numbers: dict[str, int], *, merge: bool
) -> tuple[Unit, ...]:
    """Make a unit of each service, or with `merge` (SDL 2.1) of all that share a profile."""
    sharing = defaultdict(list)
    for member in members:
        key = member.assignment.profile_field.text if merge else member.service.name
        sharing[key].append(member)
    numbered = enumerate(sharing.values(), start=1)
    return tuple([_unit(unit_id, shared, sequence_numbers) for unit_id, shared in numbered])


def _unit(unit_id: int, members: list[_Member], sequence_numbers: dict[str, int]) -> Unit:
    first = members[0]
    profile = first.profile
    endpoints = []
    for member in members:
        endpoints += _endpoints(member.service, sequence_numbers)
    if len(members) > 1:
        endpoints.sort(key=lambda endpoint: endpoint.sequence_number)
    return Unit(
        id=unit_id,
        count=sum(member.assignment.count for member in members),
        price=first.price.coin,
        cpu=profile.cpu,
        memory=profile.memory,
        volumes=profile.volumes,
        gpus=profile.gpu.units,
        gpu_attributes=profile.gpu.attributes,
        cpu_attributes=profile.cpu_attributes,
        endpoints=tuple(endpoints),
        origin=Origin(
            services=tuple(member.service.name for member in members),
            profile=profile.field.key_span,
            cpu=profile.cpu_field.span,
            memory=profile.memory_field.span,
            gpu=profile.gpu.units_field.span,
            count=first.assignment.count_field.span,
            price=first.price.amount_field.span,
            denom=first.price.denom_field.span,
        ),
    )


def _tee_attributes(members: list[_Member]) -> Attributes:
    chosen: Attribute | None = None
    for member in members:
        tee = member.service.tee
        if not tee.text:
            continue
        if tee.text not in TEE_TYPES:
            tee.refuse_choice(TEE_TYPES)
        elif tee.text == "cpu-gpu" and not member.profile.gpu.units:
            message = "`tee: cpu-gpu` needs a GPU in the service's compute profile"
            tee.refuse(Code.CONFLICT, message, "add a GPU, or write `tee: cpu`")
        elif chosen is None:
            chosen = Attribute(TEE_TYPE, tee.text, tee.span)
        elif chosen.value != tee.text:
            message = f"one placement cannot hold both `tee: {chosen.value}` and `tee: {tee.text}`"
            tee.refuse(Code.CONFLICT, message, "give the services a placement each")
    return (chosen,) if chosen else ()


def _check_interconnect(placement: Placement, members: list[_Member]) -> None:
    gpus = [member.profile.gpu for member in members]
    gpus = [gpu for gpu in gpus if gpu.interconnect_field.is_present]
    if not gpus:
        return
    field, name = gpus[0].interconnect_field, placement.field.name
    groups = {value_of(gpu.attributes, INTERCONNECT_GROUP) for gpu in gpus}
    if value_of(placement.attributes, INTERCONNECT_CAPABILITY) != "true":
        message = f"the placement {name} does not ask for interconnect"
        remedy = f"add `{INTERCONNECT_CAPABILITY}: true` to its `attributes`"
        field.refuse(Code.MISSING_VALUE, message, remedy)
    if AUTO_GROUP in groups and len(groups) > 1:
        message = f"the placement {name} mixes `interconnect: []` with a named group"
        field.refuse(Code.CONFLICT, message, "name every group")


def _check_one_denom(prices: list[Price]) -> None:
    denoms = [price.denom_field for price in prices if not price.denom_field.refused]
    for denom in denoms[1:]:
        if denom.text != denoms[0].text:
            message = f"this price is in {denom.shown}, but line {denoms[0].span.line} has "
            denom.refuse(Code.CONFLICT, message + denoms[0].shown, "use one denomination")


def _reclamation(sdl: Sdl) -> Window | None:
    field = sdl.min_window
    if field is None:
        return None
    nanoseconds = go_duration(field.text) or 0
    if nanoseconds <= 0:
        remedy = "the units are `h`, `m` and `s`; a day is `24h`"
        field.refuse_value("a duration above zero, such as `24h`", remedy)
    return Window(nanoseconds, field.span)


def _bound_finding(bound: OutOfBounds) -> Finding:
    message, remedy = str(bound), None
    if bound.unit is None and bound.amount == 0:
        message, remedy = "the group has no replicas", "set `count` to 1 or more"
    elif bound.measure in (Measure.MEMORY, Measure.VOLUME) and 0 < bound.amount <= 16 * KI:
        remedy = "a bare number is bytes: add a unit such as `Mi` or `Gi`"
    return Finding(Code.OUT_OF_BOUNDS, message, bound.span, help=[remedy])


def _warn_of_empty_units(order: Order, members: list[_Member]) -> None:
    if any(unit.count for unit in order.units):
        for member in members:
            count = member.assignment.count_field
            if not count.is_set and not count.refused:
                message = f"{member.service.field.name} has no `count`, so it gets no replicas"
                count.warn(Code.NUMBER_CHANGED, message, "add `count: 1`")


def _ip_sequence_numbers(sdl: Sdl) -> dict[str, int]:
    """Number the IPs file-wide, with gaps: Go counts the routes with an IP and the local ones."""
    names = sorted(
        target.ip.text
        for name in sdl.deployment
        if name in sdl.services
        for _, target in sdl.services[name].routes
        if target.ip.text or not (target.is_global or sdl.client.counts_every_service)
    )
    return {name: bisect_right(names, name) for name in names}


def _endpoints(service: Service, sequence_numbers: dict[str, int]) -> list[Endpoint]:
    endpoints = []
    for expose, target in sorted(service.routes, key=_route_rank):
        if not target.is_global:
            continue
        is_http = not _is_udp(expose) and (expose.external_port or expose.port) == _HTTP_PORT
        kind = EndpointKind.SHARED_HTTP if is_http else EndpointKind.RANDOM_PORT
        endpoints.append(Endpoint(kind))
        if target.ip.text:
            number = sequence_numbers[target.ip.text]
            endpoints.append(Endpoint(EndpointKind.LEASED_IP, number, target.ip.span))
    return endpoints


def _route_rank(route: tuple[Expose, Target]) -> tuple[str, int, bool]:
    expose, target = route
    return target.service, expose.port, _is_udp(expose)


def _is_udp(expose: Expose) -> bool:
    return expose.proto.text.lower() == "udp"
