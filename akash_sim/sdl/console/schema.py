"""The schema that Console holds a whole SDL against, unused entries included.

The facts are from runs of npm's `@akashnetwork/chain-sdk` 1.0.0-alpha.45.
"""

import re
from decimal import Decimal

from akash_sim.model.attributes import RAM_CLASS
from akash_sim.model.finding import Code
from akash_sim.model.fix import AddBeside, Proposal, Safety, Side
from akash_sim.model.gpu import INTERFACES
from akash_sim.model.money import UACT, UAKT
from akash_sim.model.order import ARCHITECTURES, PERSISTENT_CLASSES, TEE_TYPES
from akash_sim.model.quantity import MI, exact_size
from akash_sim.reading import Entries, Field, Findings, read_document
from akash_sim.sdl.console.js_yaml import Type, as_loaded, type_of
from akash_sim.sdl.console.shapes import (
    anything,
    boolean,
    by_name,
    is_of,
    list_of,
    number_or,
    one_of,
    or_empty,
    record,
    text,
    whole,
)
from akash_sim.sdl.decoding import MAX_UINT32, respelling
from akash_sim.sdl.service import MAX_BODY_SIZE, NEXT_CASES, milliseconds_in
from akash_sim.source.text import Source
from akash_sim.source.tree import parse_cached

_DECIMAL = r"[0-9]+(\.[0-9]+)?"
_ZERO = r"0+(\.0+)?"
_TEXT, _TEXTS = text(), list_of(text())
_NAME = text("(?s:.+)", "a name")
_PORT = whole(1, 65535)
_UINT32, _POSITIVE_UINT32 = whole(0, MAX_UINT32), whole(1, MAX_UINT32)


def checked_document(source: Source, findings: Findings) -> Field:
    """Return the root of an SDL as Console loads it. Raises `InputError` if the schema refuses."""
    node, further = read_document(source)
    root = Field(findings, as_loaded(node, findings))
    if second := further or parse_cached(source).second:
        message = "this is a second YAML document, and a file may hold only one"
        Field(findings, node).refuse(Code.UNREADABLE_FILE, message, "remove the `---`", second)
    _SDL(root)
    findings.accepted()
    return root


def _timeout(field: Field) -> None:
    milliseconds = milliseconds_in(field.text)
    if milliseconds is None or milliseconds > MAX_UINT32:
        field.refuse_value(f"a whole number with `ms`, `s`, `m` or `h`, up to {MAX_UINT32} ms")


def _off_is_alone(options: Entries) -> None:
    cases = options["next_cases"].scalars()
    for case in cases:
        if case.text == "off" and len(cases) > 1:
            case.refuse(Code.CONFLICT, "`off` must be the only item of `next_cases`")


def _buffers_go_together(proxy: Entries) -> None:
    if ("buffers_number" in proxy) != ("buffers_size" in proxy):
        proxy.owner.refuse(Code.CONFLICT, "give both `buffers_number` and `buffers_size`")


def _ip_is_global(target: Entries) -> None:
    if "ip" in target and target["global"].text != "true":
        message = "a route with an `ip` must be global"
        target["ip"].refuse(Code.CONFLICT, message, "add `global: true`")


_HTTP_OPTIONS = record(
    {},
    _off_is_alone,
    max_body_size=whole(0, MAX_BODY_SIZE),
    next_tries=whole(),
    next_timeout=whole(),
    read_timeout=number_or(_timeout, _UINT32),
    send_timeout=number_or(_timeout, _UINT32),
    next_cases=list_of(one_of(*NEXT_CASES)),
    proxy=record(
        {},
        _buffers_go_together,
        buffering_disable=boolean,
        buffer_size=_UINT32,
        busy_buffers_size=_UINT32,
        connect_timeout=_UINT32,
        buffers_number=_POSITIVE_UINT32,
        buffers_size=_POSITIVE_UINT32,
    ),
)
_EXPOSE = record(
    {"port": _PORT},
    proto=one_of("tcp", "udp", "TCP", "UDP"),
    accept=_TEXTS,
    to=list_of(record({}, _ip_is_global, service=_TEXT, ip=_NAME, **{"global": boolean})),
    http_options=_HTTP_OPTIONS,
    **{"as": _PORT},
)
_SERVICE = record(
    {"image": _NAME},
    command=or_empty(_TEXTS),
    args=or_empty(_TEXTS),
    env=or_empty(_TEXTS),
    expose=or_empty(list_of(_EXPOSE)),
    dependencies=list_of(record(service=_TEXT)),
    params=record(
        storage=by_name(record(mount=text("(?s:/.*)", "an absolute path"), readOnly=boolean)),
        permissions=record(read=list_of(one_of("deployment", "logs", "events"))),
        tee=one_of(*TEE_TYPES),
    ),
    credentials=record(
        {"host": _NAME, "username": _NAME, "password": text("(?s:.{6,})", "6 characters or more")},
        email=text("(?s:.{5,})", "5 characters or more"),
    ),
)


def _size(field: Field) -> None:
    if type_of(field.node) is not Type.NUMBER:
        _TEXT(field)
        return
    spelt = exact_size(int(field.text)) if field.text.isdigit() and int(field.text) >= MI else 0
    mend = respelling(field, spelt, "give sizes a unit") if isinstance(spelt, str) else None
    remedy = (
        f"write `{spelt}`" if mend else "a bare number is bytes: add a unit such as `Mi` or `Gi`"
    )
    field.refuse(Code.INVALID_QUANTITY, f"{field.name} must have a unit", remedy, mend=mend)


def _class_suits_persistence(attributes: Entries) -> None:
    storage_class, persistent = attributes["class"], attributes["persistent"]
    if storage_class.text in PERSISTENT_CLASSES and persistent.text != "true":
        message = f"the class {storage_class.shown} is for persistent volumes only"
        persistent.refuse(Code.CONFLICT, message, "write `persistent: true`")
    elif storage_class.text == RAM_CLASS and persistent.text == "true":
        message = "a `ram` volume cannot be persistent"
        persistent.refuse(Code.CONFLICT, message, "write `persistent: false`")


_CLASS_AND_FLAG = record(
    {"class": _TEXT, "persistent": lambda field: is_of(field, Type.BOOLEAN, Type.TEXT)},
    _class_suits_persistence,
)
# Where only one of the two is written, what the Go client takes the other to be.
_IMPLIED = {
    ("class", RAM_CLASS): ("persistent", "false"),
    ("persistent", "true"): ("class", "default"),
}


def _volume_attributes(field: Field) -> None:
    only, *others = field.pairs() if field.is_mapping and field.pairs() else [field]
    implied = _IMPLIED.get((only.key_text, only.text))
    if others or implied is None:
        _CLASS_AND_FLAG(field)
        return
    key, value = implied
    added = (AddBeside(only.span, key, value, plain=True),)
    mend = Proposal(f"add `{key}: {value}`", Side.TENANT, Safety.SAFE, added)
    field.refuse(Code.MISSING_VALUE, f"{field.name} has no `{key}`", mend.title, mend=mend)


_VOLUME = record({"size": _size}, name=_TEXT, attributes=_volume_attributes)


def _storage(field: Field) -> None:
    (list_of(_VOLUME) if field.is_list else _VOLUME)(field)


def _interconnect(field: Field) -> None:
    if field.is_mapping:
        record({"group": _NAME})(field)
    elif not field.is_list or field.items(keep_null=True):
        field.refuse_value("`[]` or `{group: NAME}`")


def _attributes_go_with_units(gpu: Entries) -> None:
    units = gpu["units"]
    if type_of(units.node) is Type.NUMBER:
        is_positive = Decimal(units.text) > 0
    else:
        is_positive = units.is_set and not re.fullmatch(_ZERO, units.text)

    if is_positive and "attributes" not in gpu:
        remedy = "for any NVIDIA card, add `attributes: {vendor: {nvidia: }}`"
        units.refuse(Code.MISSING_VALUE, "a GPU needs `attributes` that name its vendor", remedy)
    elif not is_positive and "attributes" in gpu:
        remedy = "set `units` to 1 or more, or remove `attributes`"
        units.refuse(Code.CONFLICT, "GPU `attributes` are given for 0 GPUs", remedy)


def _above_zero(field: Field) -> None:
    if Decimal(field.text) <= 0:
        field.refuse_value("above zero")


def _not_negative(field: Field) -> None:
    if Decimal(field.text) < 0:
        field.refuse_value("zero or more")


_CARD = record(model=_TEXT, ram=_TEXT, interface=one_of(*INTERFACES))
_CORES = text(rf"(?!{_ZERO}m?\Z){_DECIMAL}[a-zA-Z]*", "cores or millicores above zero")
_RESOURCES = record(
    {
        "cpu": record(
            {"units": number_or(_CORES, _above_zero)},
            attributes=record(arch=one_of(*ARCHITECTURES)),
        ),
        "memory": record({"size": _size}),
        "storage": _storage,
    },
    gpu=record(
        {},
        _attributes_go_with_units,
        units=number_or(_TEXT),
        attributes=record(
            vendor=record({"nvidia": or_empty(list_of(_CARD))}), interconnect=_interconnect
        ),
    ),
)
_PRICE = record(
    {
        "denom": one_of(UACT, UAKT),
        "amount": number_or(text(_DECIMAL, "a plain decimal"), _not_negative),
    }
)
_PLACEMENT = record(
    {"pricing": by_name(_PRICE)},
    attributes=by_name(anything),
    signedBy=record(allOf=_TEXTS, anyOf=_TEXTS),
)
_SDL = record(
    {
        "version": one_of("2.0", "2.1"),
        "services": by_name(_SERVICE),
        "profiles": record(
            {
                "compute": by_name(record({"resources": _RESOURCES})),
                "placement": by_name(_PLACEMENT),
            }
        ),
        "deployment": by_name(by_name(record({"profile": _TEXT, "count": whole(1)}))),
    },
    endpoints=by_name(record({"kind": one_of("ip")})),
    reclamation=record({"min_window": text("[1-9][0-9]*[smh]", "a duration such as `24h`")}),
    include=_TEXTS,
)
