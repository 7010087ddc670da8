"""Routes to endpoints, and the sequence numbers of leased IPs."""

from bisect import bisect_right

from akash_sim.model.order import Endpoint, EndpointKind
from akash_sim.sdl.document import Sdl
from akash_sim.sdl.service import Expose, Service, Target

_HTTP_PORT = 80


def ip_sequence_numbers(sdl: Sdl) -> dict[str, int]:
    """File-wide and not dense: Go numbers every `to` item that has an IP or is not global."""
    names = sorted(
        target.ip.text
        for name in sdl.deployment
        if name in sdl.services
        for expose in sdl.services[name].exposes
        for target in expose.targets
        if target.ip.text or not target.is_global
    )
    return {name: bisect_right(names, name) for name in names}


def endpoints_of(service: Service, sequence_numbers: dict[str, int]) -> list[Endpoint]:
    routes = [(expose, target) for expose in service.exposes for target in expose.targets]
    endpoints = []
    for expose, target in sorted(routes, key=_route_rank):
        if not target.is_global:
            continue
        is_http = not _is_udp(expose) and (expose.external_port or expose.port) == _HTTP_PORT
        endpoints.append(
            Endpoint(EndpointKind.SHARED_HTTP if is_http else EndpointKind.RANDOM_PORT)
        )
        if target.ip.text:
            number = sequence_numbers[target.ip.text]
            endpoints.append(Endpoint(EndpointKind.LEASED_IP, number, target.ip.span))
    return endpoints


def _route_rank(route: tuple[Expose, Target]) -> tuple[str, int, bool]:
    expose, target = route
    return target.service, expose.port, _is_udp(expose)


def _is_udp(expose: Expose) -> bool:
    return expose.proto.text.lower() == "udp"
