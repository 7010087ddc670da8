"""Readers for the values that many formats spell alike, and the errors that they share."""

import re

from akash_sim.inputs.facts import CPU, Stated
from akash_sim.model.attributes import Attribute, Attributes
from akash_sim.model.cluster import Taint
from akash_sim.model.finding import Code, Finding, InputError
from akash_sim.model.quantity import kubernetes_quantity, respelt_size
from akash_sim.reading import Field, suggestion
from akash_sim.source.scalars import yaml_boolean
from akash_sim.source.text import SAVE_IT_WHOLE, Span

ADDRESS = re.compile(r"akash1[a-z0-9]{1,84}")
HOST_URI = re.compile(r"https://([A-Za-z0-9.-]{1,253})(:[0-9]{1,5})?/?")
PCI_ID = re.compile(r"[0-9a-f]{4}:[0-9a-f]{4}")  # the vendor, then the device
TAINT_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")


def unquoted_error(code: Code, message: str, span: Span, remedy: str | None = None) -> InputError:
    """Return an error that names its place without quoting the line, which may hold a secret."""
    return InputError(Finding(code, message, span, help=[remedy], quotes_line=False))


def cut_off(span: Span, sign: str) -> InputError:
    message = f"`{span.source.name}` is cut off: {sign}"
    return unquoted_error(Code.CUT_OFF, message, span, SAVE_IT_WHOLE)


def parse_quantity(text: str, resource: str = "") -> int | None:
    """Parse a Kubernetes quantity. CPU comes out in millicores."""
    if text == "-1":  # a marker and not an amount, so it is not scaled
        return -1
    return kubernetes_quantity(text, 1000 if resource == CPU else 1)


def read_quantity(field: Field, resource: str = "") -> int | None:
    if not field.scalar().is_set:
        return None
    amount = parse_quantity(field.text, resource)
    if amount is None:
        respelt = respelt_size(field.text)
        remedy = f"write `{respelt}`" if respelt else "write it as in `16`, `2500m` or `64Gi`"
        field.refuse(Code.INVALID_QUANTITY, f"{field.shown} is not a Kubernetes quantity", remedy)
    return amount


def read_count(field: Field) -> int | None:
    if re.fullmatch("[0-9]{1,20}", field.text):
        return int(field.text)
    if field.is_set:
        field.refuse_value("a whole number")
    return None


def read_flag(field: Field) -> bool | None:
    flag = yaml_boolean(field.text)
    if flag is None and field.is_set:
        field.refuse_value("`true` or `false`")
    return flag


def read_name(field: Field, what: str) -> str:
    """Read a text that must be there."""
    if not field.scalar().text:
        field.refuse_value(what)
    return field.text


def read_owner(field: Field) -> Stated[str] | None:
    """Read an address. Anything else gives None, as Helm's `from` may be the name of a key."""
    return Stated(field.text, field.span) if ADDRESS.fullmatch(field.text) else None


def parse_taint(text: str) -> Taint | None:
    """Parse `key=value:Effect`, as kubectl writes it."""
    key_and_value, _, effect = text.rpartition(":")
    return Taint(key_and_value.partition("=")[0], effect) if effect in TAINT_EFFECTS else None


def read_taint(field: Field) -> Taint:
    if field.is_scalar:
        taint = parse_taint(field.text)
        if taint is None:
            meant = suggestion(field.text.rpartition(":")[2], TAINT_EFFECTS)
            field.refuse_value("a taint such as `dedicated:NoSchedule`", meant)
        return taint or Taint("", "")

    entries = field.closed("key", "value", "effect", "timeAdded")
    if entries["effect"].text not in TAINT_EFFECTS:
        entries["effect"].refuse_choice(TAINT_EFFECTS)
    return Taint(entries["key"].scalar().text, entries["effect"].text)


def read_plain_attributes(field: Field) -> Attributes:
    """Read attributes that Helm never touches: a mapping, or the chain's list of key and value."""
    if not field.is_list:
        entries = field.entries("{host: akash}")
        return tuple(
            Attribute(key, entry.scalar().text, entry.key_span) for key, entry in entries.items()
        )

    attributes = []
    for item in field.items():
        pair = item.closed("key", "value", example="- {key: host, value: akash}")
        key = read_name(pair["key"], "the name of an attribute")
        attributes.append(Attribute(key, pair["value"].scalar().text, pair["key"].span))
    return tuple(attributes)


def host_of(uri: Stated[str] | None) -> str | None:
    """Return a URI's host without the port, which Helm values and a status leave to be guessed."""
    found = HOST_URI.fullmatch(uri.value) if uri else None
    return found[1].lower() if found else None


def host_named(word: str | None) -> str | None:
    """Return the host that a user has typed, bare or as a URI. An address has no dot."""
    found = HOST_URI.fullmatch(f"https://{(word or '').removeprefix('https://')}")
    return found[1].lower() if found and "." in found[1] else None


def read_vendor(field: Field) -> str:
    """Read a card's vendor. The GPU table has them in lower case, so another was typed by hand."""
    vendor = field.scalar().text.lower()
    if vendor != field.text:
        message = f"this vendor is read in lower case, as `{vendor}`"
        field.warn(
            Code.IGNORED, message, "a provider that really has it in capitals matches no order"
        )
    return vendor
