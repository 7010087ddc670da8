"""A service: its routes, mounts and the other parts that can make the client refuse it."""

import re

from akash_sim.model.finding import Code
from akash_sim.model.rules import ClientRules
from akash_sim.reading import Entries, Field
from akash_sim.records import frozen
from akash_sim.sdl.decoding import MAX_UINT32, boolean, struct, unsigned
from akash_sim.source.scalars import yaml_number

MAX_BODY_SIZE = 104_857_600
NEXT_CASES = ("error", "timeout", "403", "404", "429", "500", "502", "503", "504", "off")

CREDENTIALS = ("host", "email", "username", "password")
_TIMEOUTS = ("read_timeout", "send_timeout")
_TIMEOUT = re.compile("([0-9]{1,30})(ms|s|m|h|)")
_MILLISECONDS = {"": 1, "ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000}
_OLD_LONGEST_TIMEOUT = 60_000
_HTTP_NUMBERS = (
    "max_body_size",
    "proxy_buffer_size",
    "read_timeout",
    "send_timeout",
    "next_tries",
    "next_timeout",
)


@frozen
class Target:
    """An item of `to`."""

    service: str
    is_global: bool
    ip: Field


@frozen
class Expose:
    port: int
    port_field: Field
    external_port: int  # `as`; 0 when it is omitted
    proto: Field
    hosts: list[Field]
    targets: list[Target]
    http_numbers: dict[str, tuple[int, Field]]
    next_cases: list[Field]


@frozen
class Mount:
    field: Field  # its key is the volume's name
    path: Field
    read_only: bool


@frozen
class Service:
    field: Field
    image: Field
    env: list[Field]
    exposes: list[Expose]
    routes_are_known: bool  # false after a fault that may hide a route
    credentials: Entries
    mounts: list[Mount]
    tee: Field

    @property
    def name(self) -> str:
        return self.field.key_text

    @property
    def routes(self) -> list[tuple[Expose, Target]]:
        return [(expose, target) for expose in self.exposes for target in expose.targets]


def decode_service(field: Field, client: ClientRules) -> Service:
    known = "image", "command", "args", "env", "expose", "dependencies", "params", "credentials"
    entries = struct(field, *known, client=client)
    params = struct(entries["params"], "storage", "permissions", "tee", client=client)
    credentials = struct(entries["credentials"], *CREDENTIALS)

    # These never reach the order, but the client refuses a wrong shape.
    entries["command"].scalars()
    entries["args"].scalars()
    if "permissions" in params:
        struct(params["permissions"], "read")["read"].scalars()
    for dependency in entries["dependencies"].items():
        struct(dependency, "service", example="- service: db")["service"].scalar()
    for name, entry in credentials.items():
        if name in CREDENTIALS:
            entry.scalar()

    faults_before = field.findings.errors
    exposes = [_expose(item, client) for item in entries["expose"].items()]
    routes_are_known = field.findings.errors == faults_before and not field.refused
    return Service(
        field=field,
        image=entries["image"].scalar(),
        env=_env(entries["env"]),
        exposes=exposes,
        routes_are_known=routes_are_known,
        credentials=credentials,
        mounts=[_mount(entry) for entry in params["storage"].entries().values()],
        tee=params["tee"].scalar(),
    )


def _env(field: Field) -> list[Field]:
    remedy = "write each variable as `- NAME=value`, in quotes if it holds `: `"
    if field.is_set and not field.is_list:
        field.refuse_shape("a list", remedy)
    variables = field.items()
    for variable in variables:
        if not variable.is_scalar:
            variable.refuse_shape("a single value", remedy)
    return variables


def _mount(field: Field) -> Mount:
    entries = struct(field, "mount", "readOnly", example="{mount: /data}")
    return Mount(field, entries["mount"].scalar(), boolean(entries["readOnly"]))


def _expose(field: Field, client: ClientRules) -> Expose:
    known = "port", "as", "proto", "accept", "to", "http_options"
    entries = struct(field, *known, example="- port: 80")
    port, hosts = entries["port"], entries["accept"].scalars()
    http_numbers, next_cases = _http_options(entries["http_options"], client)
    return Expose(
        port=unsigned(port),
        port_field=port,
        external_port=unsigned(entries["as"]),
        proto=entries["proto"].scalar(),
        hosts=list(map(_checked_host, hosts)) if client.validates else hosts,
        targets=[_target(item, client) for item in entries["to"].items()],
        http_numbers=http_numbers,
        next_cases=next_cases,
    )


def _target(field: Field, client: ClientRules) -> Target:
    entries = struct(field, "service", "global", "ip", "http_options", example="- global: true")
    _http_options(entries["http_options"], client)
    ip, is_global = entries["ip"].scalar(), entries["global"]
    return Target(entries["service"].scalar().text, boolean(is_global) or is_global.refused, ip)


def _http_options(
    field: Field, client: ClientRules
) -> tuple[dict[str, tuple[int, Field]], list[Field]]:
    if not field.is_set or client.has_schema:  # which has checked them, and knows other ones
        return {}, []
    entries = struct(field, *_HTTP_NUMBERS, "next_cases", client=client)
    options = [option for name, option in entries.items() if name in _HTTP_NUMBERS]
    numbers = {option.key_text: (_http_number(option, client), option) for option in options}
    return numbers, entries["next_cases"].scalars()


def _http_number(field: Field, client: ClientRules) -> int:
    if field.key_text not in _TIMEOUTS or not field.is_set:
        return unsigned(field)
    if not client.long_timeouts:
        if (milliseconds := unsigned(field)) > _OLD_LONGEST_TIMEOUT:
            field.refuse_value(f"at most {_OLD_LONGEST_TIMEOUT}")
        return milliseconds

    if field.is_plain and isinstance(yaml_number(field.text), int):
        return unsigned(field)
    timeout = milliseconds_in(field.text)
    if timeout is None:
        field.refuse_value("a whole number of milliseconds, or one with `ms`, `s`, `m` or `h`")
    elif timeout > MAX_UINT32:
        field.refuse_value(f"at most {MAX_UINT32} ms")
    return timeout or 0


def milliseconds_in(timeout: str) -> int | None:
    found = _TIMEOUT.fullmatch(timeout)
    return int(found[1]) * _MILLISECONDS[found[2]] if found else None


def _checked_host(field: Field) -> Field:
    """Refuse a host that Go cannot parse after `http://`, even if its service is not deployed."""
    host = re.split("[/?]", field.text, maxsplit=1)[0]
    _, colon, port = host.rpartition(":")
    if " " in host or (colon and not re.fullmatch("[0-9]*", port)):
        field.refuse(Code.INVALID_VALUE, f"{field.shown} is not a host name")
    return field
