"""A provider's `attributes`, as they arrive on chain.

A value passes three stages: Helm prints it without quotes, the shell of the chart's
registration script expands it, and the client reads the result as YAML again.
"""

import re
from collections.abc import Iterator

from akash_sim.inputs.helm import printed
from akash_sim.inputs.values import read_plain_attributes, unquoted_error
from akash_sim.model.attributes import PROVIDER_KEY, Attribute, Attributes
from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.fix import Proposal, Rewrite, Safety, Side
from akash_sim.model.missing import Missing
from akash_sim.reading import Entries, Field, suggestion
from akash_sim.records import frozen
from akash_sim.source import tree
from akash_sim.source.secrets import shown_value
from akash_sim.source.text import Source, Span, UnreadableError

_NO_VALUE = "Helm prints this value without quotes, and it is then no single YAML value"
_SURVIVES_EVERY_STAGE = re.compile(r"(?!null$|Null$|NULL$)\w[\w./+-]*", re.ASCII)
_FOLDED_KEY = re.compile(r"\n\s*(key|keysecret):")
_SHELL_SYNTAX = re.compile(
    r"\\([$`\\])|\$\{[^}]*\}|\$\([^)]*\)|\$[A-Za-z_]\w*|\$\d|`[^`]*`", re.ASCII
)


@frozen
class _WrittenAttribute:
    key: str
    value: str  # as Helm prints it
    key_field: Field
    value_field: Field


def read_attributes(field: Field) -> Attributes | Missing:
    """Return the attributes of Helm values, as they reach the chain.

    They are missing if the chain would not take the list: it then keeps one that we cannot see.
    """
    attributes: dict[str, Attribute] = {}
    accepted = True
    for written in _written(field):
        _refuse_folded_key(written.value_field)
        is_single = written.value_field.is_scalar or not written.value_field.is_set
        value = _on_chain(written.value) if is_single else None
        place = written.key_field
        span = place.key_span if place is written.value_field else place.span

        fault = _key_fault(written.key, attributes) or (_NO_VALUE if value is None else None)
        if fault:
            accepted = False
            field.findings.add(rejection(fault, span))
        elif value is not None:
            meant = _warn_if_changed(written.value_field, value)
            if written.key == "keysecret":  # the wallet's, indented too far
                value, meant = shown_value(value, span), None
            attributes[written.key] = Attribute(written.key, value, span, meant)
    return tuple(attributes.values()) if accepted else Missing.ATTRIBUTES


def read_registered_attributes(field: Field) -> Attributes | Missing:
    """Read the list that the client sends as it is written, with no Helm in between."""
    attributes: dict[str, Attribute] = {}
    for attribute in read_plain_attributes(field):
        if fault := _key_fault(attribute.key, attributes):
            field.findings.add(rejection(fault, attribute.span))
            return Missing.ATTRIBUTES
        attributes[attribute.key] = attribute
    return tuple(attributes.values())


def rejection(fault: str, span: Span | None) -> Finding:
    message = f"the whole list of attributes is rejected: {fault}"
    note = "The chart ignores that failure; the chain keeps the previous list."
    return warning(Code.ATTRIBUTES_REJECTED, message, span, notes=[note])


def _refuse_folded_key(value: Field) -> None:
    """Refuse an indented wallet key: YAML folds it into this value, which the chain publishes."""
    if value.is_scalar and (folded := _FOLDED_KEY.search(value.span.text)):
        message = f"the next line's `{folded[1]}` is indented, so it becomes part of this value"
        remedy = "the wallet's keys are not indented, and have a space after the colon"
        raise unquoted_error(Code.WRONG_SHAPE, message, value.span, remedy)


def _key_fault(key: str, earlier: dict[str, Attribute]) -> str | None:
    if not PROVIDER_KEY.fullmatch(key):
        return "a key starts with a letter and has 2 to 127 letters, digits, `_`, `/`, `.` or `-`"
    return "this key is in it twice, so remove one" if key in earlier else None


def _written(field: Field) -> Iterator[_WrittenAttribute]:
    if field.is_mapping:
        yield from map(_entry, field.entries(last_wins=True).values())
        return
    if field.is_set and not field.is_list:
        field.refuse_shape("a list of `key` and `value`, or a mapping", None)
        return
    items = [(item, written) for item in field.items() if (written := _item(item))]
    short = [item for item, written in items if written.key_field.key_text != "key"]
    if len(short) < len(items):  # then these are real Helm values, not a list typed from memory
        for item in short:
            message = "Helm needs `key` and `value` here, so this would not reach the chain"
            item.warn(Code.ATTRIBUTE_CHANGED, message, "write it like the other attributes")
    yield from (written for _, written in items)


def _entry(entry: Field) -> _WrittenAttribute:
    if entry.key_text in ("key", "keysecret"):
        # A lost `- `, or the wallet's key indented by mistake. The line is not shown.
        message = f"{entry.name} is not the name of an attribute"
        remedy = "start each attribute with `- key:`; the wallet's keys are not indented"
        raise unquoted_error(Code.WRONG_SHAPE, message, entry.key_span, remedy)
    return _WrittenAttribute(entry.key_text, printed(entry), entry, entry)


def _item(item: Field) -> _WrittenAttribute | None:
    if item.is_scalar:  # `key=value`, or a capability on its own
        key, has_value, value = item.text.partition("=")
        if has_value or key.startswith("capabilities/"):
            text = value.strip() if has_value else "true"
            return _WrittenAttribute(key.strip(), text, item, Entries(item)["value"])

    entries = item.entries("- {key: host, value: akash}", last_wins=True)
    if "key" in entries:
        for name, other in entries.items():
            if name not in ("key", "value"):
                remedy = suggestion(name, ("key", "value"))
                other.warn(Code.IGNORED, f"the chart ignores {other.name}", remedy, other.key_span)
        key_field, value_field = entries["key"].scalar(), entries["value"]
        if sum(pair.key_text == "key" for pair in item.pairs()) > 1:
            # A lost `- `, or the wallet's `key` indented by mistake. Neither should be advertised.
            remedy = "start each attribute with `- `"
            key_field.refuse(Code.DUPLICATE, "this attribute has a second `key`", remedy)
        return _WrittenAttribute(printed(key_field), printed(value_field), key_field, value_field)
    if len(entries) == 1 and "value" not in entries:  # `- host: akash`
        return _entry(*entries.values())
    remedy = "write `- {key: host, value: akash}`"
    item.refuse(Code.MISSING_VALUE, "this attribute has no `key`", remedy)
    return None


def expanded(text: str) -> str:
    """Return a text as the pod's shell leaves it. A variable or command gives nothing."""
    return _SHELL_SYNTAX.sub(lambda found: found[1] or "", text)


def _on_chain(text: str) -> str | None:
    if _SURVIVES_EVERY_STAGE.fullmatch(text):
        return text
    try:
        root = tree.parse(Source("attribute", f"value: {expanded(text)}")).root
    except UnreadableError:
        return None
    if not isinstance(root, tree.Mapping) or len(root.pairs) > 1:
        return None
    value = root.pairs[0][1]
    if not isinstance(value, tree.Scalar):
        return None
    return "" if value.is_null else value.text


def _warn_if_changed(field: Field, value: str) -> str | None:
    """Warn if a value changes on its way, and return the text that quotes would have kept.

    `True` or `yes` for `true` is what the author meant. `NO` for Norway is not.
    """
    if not field.is_set or value == field.text or value == "true" or field.text.lower() == "false":
        return None
    if field.is_secret:
        return None
    remedy = "put it in quotes" if field.is_plain and _on_chain(field.text) == field.text else None
    arrives = f"`{value}`" if value else "an empty text"
    if _SHELL_SYNTAX.search(field.text):
        arrives += ", unless the pod's shell has a value for it"
    quoting = Rewrite(field.span, field.text, quoted=True)
    # Unsafe: an auditor may have signed the value that is on the chain now.
    title = f"put {field.shown} in quotes (which voids any signature of it)"
    proposals = (Proposal(title, Side.OPERATOR, Safety.UNSAFE, (quoting,)),) if remedy else ()

    message = f"{field.shown} reaches the chain as {arrives}"
    finding = warning(Code.ATTRIBUTE_CHANGED, message, field.span, remedy, proposals=proposals)
    field.findings.add(finding)
    return field.text if remedy else None
