"""The orders, attributes and nodes in a log's lines.

Each is respelt as JSON, and goes to the reader of the chain's orders or of a status.
"""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from akash_sim.commands.logs.history import Payload
from akash_sim.inputs.formats.orders import read_orders
from akash_sim.inputs.provider import read_provider
from akash_sim.inputs.values import read_plain_attributes
from akash_sim.model.attributes import Attributes
from akash_sim.model.cluster import Cluster
from akash_sim.model.finding import InputError
from akash_sim.model.order import Order
from akash_sim.model.rules import ProviderRules
from akash_sim.reading import Field, Findings, read_document
from akash_sim.source.text import Source, Span

Json = Any
_Value = TypeVar("_Value")

_UNQUOTED = re.compile(r"[^{}\[\],:]+")

# Go's `%+v` of a group, with protobuf's text for the CPU, the memory and the GPU. Nothing in it is
# quoted, so each part is found by the name of the field that follows it.
_GROUP = re.compile(
    r"\{Name:(.*?) Requirements:\{SignedBy:\{AllOf:\[(.*?)\] AnyOf:\[(.*?)\]\} "
    r"Attributes:\[(.*?)\]\} Resources:\[(.*)\]\}"
)
_UNIT = re.compile(
    r"(?:ID:(\d+) )?CPU:(.*?) Memory:(.*?) Storage:\[(.*)\] (?:GPU:(.*?) )?"
    r"Endpoints:\[(.*?)\]\} Count:(\d+) Price:([0-9.]+)([^}\s]+)\} ?"
)
_PAIR = re.compile(r"(\S+) Value:(.*)\} ?")
_VOLUME = re.compile(r"(.*?) Quantity:\{Val:(\d+)\} Attributes:\[(.*)\]\} ?")
_ENDPOINT = re.compile(r"\{Kind:(\w+) SequenceNumber:(\d+)\}")
_PROTO_VALUE = re.compile(r'val:"(\d+)"')
_PROTO_PAIR = re.compile(r'attributes:<key:"([^"]*)" (?:value:"([^"]*)" )?>')
_LONGEST_GO_PART = 20_000  # the patterns above backtrack


class UnreadablePayloadError(Exception):
    """The data in a line is not what its field should hold."""


class Respelt(Source):
    """A source that stands for a line of the log, but does not have that line's text."""


def line_of(file: str, line: int) -> Span:
    """Return the place of a line of the log, which is too long to quote and has no columns."""
    return Respelt(file, "", starts_at=(line, 1)).whole


def order_in(group: Payload | None, units: Payload | None) -> Order:
    """Return the order in `wanted`, or else the one in `resources`, which has no requirements."""
    payload = group or units
    if payload is None:
        raise UnreadablePayloadError
    if payload is units:
        spec = {"name": "the order", "resources": _json(payload.text)}
    else:
        spec = _go_group(payload.text) if payload.text.startswith("{Name:") else _json(payload.text)
    if not isinstance(spec, dict):
        raise UnreadablePayloadError
    (order,) = _read(read_orders, {"groups": [spec]}, payload)
    return order


def attributes_in(have: Payload) -> Attributes:
    pairs = _go_pairs(have.text[1:-1]) if have.text.startswith("[{Key:") else _json(have.text)
    return _read(read_plain_attributes, pairs or [], have)


def cluster_in(payload: Payload, rules: ProviderRules) -> Cluster:
    dump = _json(payload.text)
    try:
        free = (dump.get("total_available") or {}).get("storage") or {}
        pools = [{"class": name, "size": size} for name, size in free.items()]
        available = {"nodes": dump["nodes"], "storage": pools}
        status = {"cluster": {"inventory": {"available": available}}}
        return read_provider(_source(status, payload), rules).cluster
    except (AttributeError, KeyError, InputError):
        raise UnreadablePayloadError from None


def _source(document: Json, payload: Payload) -> Source:
    return Respelt(payload.file, json.dumps(document), starts_at=(payload.line, 1))


def _read(reader: Callable[[Field], _Value], document: Json, payload: Payload) -> _Value:
    findings = Findings()
    try:
        value = reader(Field(findings, read_document(_source(document, payload))[0]))
        findings.accepted()
    except InputError:
        raise UnreadablePayloadError from None
    return value


def _json(text: str) -> Json:
    if '"' not in text:
        text = _UNQUOTED.sub(
            lambda word: "null" if word[0] == "null" else json.dumps(word[0]), text
        )
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise UnreadablePayloadError from None


def _parts(pattern: re.Pattern[str], text: str, opening: str) -> list[tuple[str, ...]]:
    """Return the parts of each item of a Go list, whose items start with `opening`."""
    items = text.split(opening)
    matches = [pattern.fullmatch(item) for item in items[1:] if len(item) < _LONGEST_GO_PART]
    if items[0] or len(matches) < len(items) - 1 or not all(matches):
        raise UnreadablePayloadError
    return [match.groups("") for match in matches if match]


def _go_pairs(text: str) -> list[Json]:
    return [{"key": key, "value": value} for key, value in _parts(_PAIR, text, "{Key:")]


def _go_group(text: str) -> Json:
    found = _GROUP.fullmatch(text)
    if found is None:
        raise UnreadablePayloadError
    name, all_of, any_of, attributes, units = found.groups()
    signed_by = {"all_of": all_of.split(), "any_of": any_of.split()}
    return {
        "name": name,
        "requirements": {"signed_by": signed_by, "attributes": _go_pairs(attributes)},
        "resources": [_go_unit(*parts) for parts in _parts(_UNIT, units, "{Resources:{")],
    }


def _go_unit(*parts: str) -> Json:
    unit_id, cpu, memory, volumes, gpu, endpoints, count, amount, denom = parts
    resource = {
        "id": unit_id or None,
        "cpu": _proto(cpu),
        "memory": _proto(memory),
        "gpu": _proto(gpu),
        "storage": [
            {"name": name, "size": {"val": size}, "attributes": _go_pairs(attributes)}
            for name, size, attributes in _parts(_VOLUME, volumes, "{Name:")
        ],
        "endpoints": [
            {"kind": kind, "sequence_number": number}
            for kind, number in _ENDPOINT.findall(endpoints)
        ],
    }
    return {"resource": resource, "count": count, "price": {"amount": amount, "denom": denom}}


def _proto(text: str) -> Json:
    value = _PROTO_VALUE.search(text)
    pairs = [{"key": key, "value": value} for key, value in _PROTO_PAIR.findall(text)]
    return {"units": {"val": value and value[1]}, "attributes": pairs}
