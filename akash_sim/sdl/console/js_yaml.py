"""A YAML tree as js-yaml hands it to Console: a scalar's type follows from its spelling alone."""

import re
from decimal import Decimal
from enum import Enum

from attrs import evolve

from akash_sim.model.finding import Code, Finding
from akash_sim.reading import Findings
from akash_sim.source.scalars import FALSE_WORDS, TRUE_WORDS
from akash_sim.source.tree import Mapping, Node, Scalar, Sequence

_DECIMAL = re.compile(r"(?:[-+]?[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_PREFIXED = re.compile(r"[-+]?0(?:x[0-9a-fA-F]{1,64}|o[0-7]{1,64}|b[01]{1,64})")
_DATE = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    r"|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt]|[ \t]+)[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]*)?"
    r"(?:[ \t]*(?:Z|[-+][0-9]{1,2}(?::[0-9]{2})?))?"
)
_LONGEST_NUMBER = 200  # characters; a double ends at about 300 digits


class Type(Enum):
    """The type of a value. Each is named as a sentence would."""

    NULL = "empty"
    BOOLEAN = "`true` or `false`"
    NUMBER = "a number"
    DATE = "a date"
    TEXT = "text"
    LIST = "a list"
    MAPPING = "a mapping"


def type_of(node: Node | None) -> Type:
    if node is None or node.is_null:
        return Type.NULL
    if not isinstance(node, Scalar):
        return Type.LIST if isinstance(node, Sequence) else Type.MAPPING
    text = node.text if node.plain else ""
    if text in TRUE_WORDS or text in FALSE_WORDS:
        return Type.BOOLEAN
    if len(text) <= _LONGEST_NUMBER and (_DECIMAL.fullmatch(text) or _PREFIXED.fullmatch(text)):
        return Type.NUMBER
    return Type.DATE if _DATE.fullmatch(text) else Type.TEXT


def text_of(node: Node | None) -> str:
    """Return a value as JavaScript spells it: `True` is `true`, and `1.10` is `1.1`."""
    if isinstance(node, Sequence):
        return ",".join("" if item.is_null else text_of(item) for item in node.items)
    if node is None or node.is_null:
        return "null"
    if not isinstance(node, Scalar):
        return "[object Object]"

    kind = type_of(node)
    if kind is Type.NUMBER:
        number = float(int(node.text, 0) if _PREFIXED.fullmatch(node.text) else node.text)
        return f"{Decimal(repr(number)).normalize():f}" if number else "0"
    return node.text.lower() if kind is Type.BOOLEAN else node.text


def as_loaded(root: Node, findings: Findings) -> Node:
    """Return the tree with `<<` merged in, and each key and scalar as its text. Places stay."""
    loaded: dict[Node, Node] = {}

    def load(node: Node) -> Node:
        if node not in loaded:  # an alias is its anchor's very node
            loaded[node] = loaded_anew(node)
        return loaded[node]

    def loaded_anew(node: Node) -> Node:
        if isinstance(node, Sequence):
            return evolve(node, items=list(map(load, node.items)))
        if isinstance(node, Mapping):
            pairs = [(key, load(value)) for key, value in node.pairs]
            return evolve(node, pairs=_merged(pairs, findings))
        if isinstance(node, Scalar) and not node.is_null and (text := text_of(node)) != node.text:
            return evolve(node, text=text)
        return node

    return load(root)


def _merged(pairs: list[tuple[Node, Node]], findings: Findings) -> list[tuple[Node, Node]]:
    """Return a mapping's entries. Its own keys win, and then those of the earlier sources."""
    own: dict[str, tuple[Node, Node]] = {}
    inherited: dict[str, tuple[Node, Node]] = {}
    for key, value in pairs:
        name = text_of(key)
        if isinstance(key, Scalar) and key.plain and name == "<<":
            for source in value.items if isinstance(value, Sequence) else [value]:
                if not isinstance(source, Mapping):
                    message = "`<<` must be a mapping or a list of mappings"
                    findings.add(Finding(Code.WRONG_SHAPE, message, key.span))
                    continue
                for pair in source.pairs:
                    inherited.setdefault(text_of(pair[0]), pair)
        elif name in own:
            message = f"this key is already defined on line {own[name][0].span.line}"
            findings.add(Finding(Code.DUPLICATE, message, key.span))
        else:
            as_text = Scalar(key.source, key.start, key.end, key.anchored, name, False, False)
            own[name] = as_text, value
    return list((inherited | own).values())
