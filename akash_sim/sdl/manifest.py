"""What the Go client and the provider demand of each service. None of it reaches the order."""

import re

from akash_sim.model.finding import Code, Finding
from akash_sim.reading import Field
from akash_sim.sdl.document import Sdl
from akash_sim.sdl.service import MAX_BODY_SIZE, NEXT_CASES, Expose, Service

_SERVICE_NAME = re.compile(r"[a-z]([-a-z0-9]*[a-z0-9])?")
_ENV_NAME = re.compile(r"(?!\.\.|\.\Z)[-._a-zA-Z][-._a-zA-Z0-9]*")
_HOST_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_HOST = re.compile(rf"{_HOST_LABEL}(\.{_HOST_LABEL})*")
_LONGEST_HOST = 253
_HTTP_MAXIMA = {
    "max_body_size": MAX_BODY_SIZE,
    "proxy_buffer_size": 1_048_576,
}


def check_manifest(sdl: Sdl) -> None:
    services = sdl.deployed_services
    hosts: set[str] = set()
    for service in services:
        _check_service(service)
        for expose in service.exposes:
            _check_expose(expose)
            _check_hosts(expose, hosts)

    all_are_known = len(services) == len(sdl.assignments)
    if services and all_are_known and not any(map(_may_have_global_route, services)):
        first = services[0].field
        remedy = "give one port `to: [{global: true}]`"
        message = "no service is exposed globally, and a manifest needs one"
        first.findings.add(Finding(Code.MISSING_VALUE, message, first.key_span, help=[remedy]))


def _may_have_global_route(service: Service) -> bool:
    return not service.routes_are_known or any(target.is_global for _, target in service.routes)


def _check_service(service: Service) -> None:
    field = service.field
    if not _SERVICE_NAME.fullmatch(service.name):
        respelt = re.sub("[_. ]", "-", service.name.lower())
        remedy = "use `a-z`, `0-9` and `-`, starting with a letter"
        if _SERVICE_NAME.fullmatch(respelt):
            remedy = f"write `{respelt}`, here and under `deployment`"
        message = f"{field.name} is not a valid service name"
        field.refuse(Code.INVALID_VALUE, message, remedy, field.key_span)
    if not service.image.text:
        service.image.refuse_value("the name of a container image")

    for variable in service.env:
        if not _ENV_NAME.fullmatch(variable.text.partition("=")[0]):
            # Not quoted: without a `=`, the name may be the secret itself.
            variable.refuse(
                Code.INVALID_VALUE,
                "this variable is not `NAME=value` with a name of letters, digits, `_`, `.` "
                "and `-` that starts with no digit",
            )

    if service.credentials.owner.is_set:
        for name in ("host", "username", "password"):
            credential = service.credentials[name]
            if not credential.text.strip():
                credential.refuse(Code.MISSING_VALUE, f"`credentials` has no `{name}`")


def _check_expose(expose: Expose) -> None:
    if not 1 <= expose.port <= 65535:
        expose.port_field.refuse_value("from 1 to 65535")
    if expose.proto.text.lower() not in ("", "tcp", "udp"):
        is_http = expose.proto.text.lower().startswith("http")
        expose.proto.refuse_value("`tcp` or `udp`", "write `tcp`" if is_http else None)

    for name, (number, field) in expose.http_numbers.items():
        if number > _HTTP_MAXIMA.get(name, number):
            field.refuse_value(f"at most {_HTTP_MAXIMA[name]}")
    for case in expose.next_cases:
        if case.text not in NEXT_CASES:
            case.refuse_choice(NEXT_CASES)
        elif case.text == "off" and len(expose.next_cases) > 1:
            case.refuse(Code.CONFLICT, "`off` must be the only item of `next_cases`")


def _check_hosts(expose: Expose, seen: set[str]) -> None:
    for host in expose.hosts:
        if not _is_host(host.text):
            message = f"{host.shown} is not a valid host name"
            host.refuse(Code.INVALID_VALUE, message, _host_remedy(host))
        elif host.text in seen or len(expose.targets) > 1:
            remedy = (
                "a host counts once for each item of `to` and for each placement of its service"
            )
            host.refuse(Code.DUPLICATE, f"the host {host.shown} is used more than once", remedy)
        seen.add(host.text)


def _is_host(text: str) -> bool:
    return len(text) <= _LONGEST_HOST and _HOST.fullmatch(text) is not None


def _host_remedy(host: Field) -> str:
    bare = re.split("[:/]", host.text.lower().split("://")[-1])[0]
    if _is_host(bare):
        return f"write `{bare}`"
    return "write it in lower case, with no scheme, port or wildcard"
