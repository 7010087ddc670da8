"""The words in which Console's schema is written. A shape refuses a field that does not fit it.

A JSON Schema library would do the same, but every `bid` checks the schema, and would pay for its
import.
"""

import re
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal

from akash_sim.model.finding import Code
from akash_sim.model.fix import Drop, Proposal, Safety, Side
from akash_sim.reading import Entries, Field
from akash_sim.sdl.console.js_yaml import Type, type_of
from akash_sim.sdl.decoding import respelling, what_was_meant
from akash_sim.sdl.service import CREDENTIALS
from akash_sim.source.scalars import yaml_boolean
from akash_sim.source.tree import value_start

_OF_COMPOSE = ("container_name", "depends-on", "depends_on", "links", "networks", "restart")

Shape = Callable[[Field], object]


def is_of(field: Field, *types: Type) -> bool:
    """Tell whether a field has one of the types, and refuse it if not."""
    actual = type_of(field.node)
    if actual in types:
        return True

    expected = " or ".join(kind.value for kind in types)
    if actual is Type.NULL:
        message = f"{field.name} is empty, and must be {expected}"
        is_needless = field.key is not None and types[0] in (Type.MAPPING, Type.LIST)
        removal = _removal(field, "remove empty keys", Safety.SAFE) if is_needless else None
        field.refuse(
            Code.MISSING_VALUE, message, "remove the key" if removal else None, mend=removal
        )
        return False

    found = "a boolean" if actual is Type.BOOLEAN else actual.value
    name = f"`{field.key_text}`" if field.key_text in CREDENTIALS else field.name  # not a secret
    message = f"{name} must be {expected}, and YAML reads it as {found}"
    remedy, mend = None, None
    if Type.TEXT in types and field.is_scalar:
        written = field.span.text[value_start(field.span.text) :]
        remedy = f'write it in quotes: `"{written}"`'
        mend = respelling(field, written, "put text in quotes", quoted=True)
    elif (
        Type.BOOLEAN in types and field.is_plain and (flag := yaml_boolean(field.text)) is not None
    ):
        remedy = f"write `{str(flag).lower()}`"
        mend = respelling(field, str(flag).lower(), "write `true` and `false`")
    elif actual is Type.TEXT and not field.is_plain and types[0] in (Type.BOOLEAN, Type.NUMBER):
        remedy = "remove the quotes"
    code = Code.INVALID_VALUE if field.is_scalar else Code.WRONG_SHAPE
    field.refuse(code, message, remedy, mend=mend)
    return False


def _removal(field: Field, title: str, safety: Safety) -> Proposal:
    return Proposal(title, Side.TENANT, safety, (Drop(field.key_span),))


def anything(field: Field) -> None:
    """Accept any value."""


def boolean(field: Field) -> None:
    is_of(field, Type.BOOLEAN)


def text(pattern: str = "(?s:.*)", expected: str = "") -> Shape:
    def check(field: Field) -> None:
        if is_of(field, Type.TEXT) and not re.fullmatch(pattern, field.text):
            field.refuse_value(expected)

    return check


def one_of(*choices: str) -> Shape:
    def check(field: Field) -> None:
        if is_of(field, Type.TEXT) and field.text not in choices:
            field.refuse_choice(choices)

    return check


def whole(least: int = 0, most: int | None = None) -> Shape:
    def check(field: Field) -> None:
        if not is_of(field, Type.NUMBER):
            return
        number = Decimal(field.text)
        if "." in field.text or number < least or (most is not None and number > most):
            field.refuse_value(f"a whole number from {least}" + (f" to {most}" if most else ""))

    return check


def number_or(in_words: Shape, as_number: Shape = anything) -> Shape:
    """Return the shape of a value that may be a number, or else text."""

    def check(field: Field) -> None:
        if is_of(field, Type.NUMBER, Type.TEXT):
            (as_number if type_of(field.node) is Type.NUMBER else in_words)(field)

    return check


def or_empty(shape: Shape) -> Shape:
    return lambda field: field.is_set and shape(field)


def list_of(shape: Shape) -> Shape:
    def check(field: Field) -> None:
        for item in field.items(keep_null=True) if is_of(field, Type.LIST) else ():
            shape(item)

    return check


def by_name(shape: Shape) -> Shape:
    """Return the shape of a mapping whose keys are names that the author chooses."""

    def check(field: Field) -> None:
        for entry in field.pairs() if is_of(field, Type.MAPPING) else ():
            shape(entry)

    return check


def record(
    required: Mapping[str, Shape] | None = None,
    rule: Callable[[Entries], None] | None = None,
    /,
    **optional: Shape,
) -> Shape:
    """Return the shape of a mapping with these keys alone. `rule` is what they must agree on."""
    shapes = {**(required or {}), **optional}

    def check(field: Field) -> None:
        if not is_of(field, Type.MAPPING):
            return
        faults_before, entries = field.findings.errors, field.entries()
        for name, entry in entries.items():
            if name in shapes:
                shapes[name](entry)
            else:
                _refuse_key(entry, shapes)
        # A key that seems to be missing is most likely the one that is not known.
        for name in (required or ()) if entries.keys() <= shapes.keys() else ():
            if name not in entries:
                entries[name].refuse(Code.MISSING_VALUE, f"{field.name} has no `{name}`")
        if rule and field.findings.errors == faults_before:
            rule(entries)

    return check


def _refuse_key(entry: Field, known: Collection[str]) -> None:
    if entry.key_text not in _OF_COMPOSE:
        entry.refuse_key(known, what_was_meant(entry.key_text, known))
        return
    message = f"{entry.name} is a key of Compose, and means nothing in an SDL"
    removal = _removal(entry, "remove the keys of Compose", Safety.UNSAFE)
    entry.refuse(Code.UNKNOWN_KEY, message, "remove it", entry.key_span, mend=removal)
