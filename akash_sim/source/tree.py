"""YAML as a tree of nodes that keep their spelling and position.

The tree is built from libyaml's events, as its scanner agrees with Go's. Building the nodes
here lets nesting and alias expansion be limited on the way.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml
from attrs import define, field
from yaml import MappingEndEvent, ScalarEvent, SequenceEndEvent, SequenceStartEvent

from akash_sim.records import frozen
from akash_sim.source.text import CutOffJsonError, Source, Span, UnreadableError

MAX_DEPTH = 100
MAX_ALIASED_NODES = 1_000_000
MAX_LINES = 5_000_000  # and as many commas: a tree takes about 300 bytes for each

TOO_DEEP = f"nested past the limit of {MAX_DEPTH} levels"

_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")  # anchors and tags
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_STRING_TAG = "tag:yaml.org,2002:str"
_ENDS = (MappingEndEvent, SequenceEndEvent)


@define(eq=False, repr=False)
class Node:
    source: Source
    start: int
    end: int
    anchored: bool
    is_null: bool = field(default=False, init=False)

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end)


@define(eq=False, repr=False)
class Scalar(Node):
    text: str
    plain: bool  # unquoted, and so open to being read as a number, a boolean or null
    is_null: bool


@define(eq=False, repr=False)
class Sequence(Node):
    items: list[Node]


@define(eq=False, repr=False)
class Mapping(Node):
    """A mapping's pairs as written: repeated keys and merge keys are still there."""

    pairs: list[tuple[Node, Node]]


@define(eq=False, repr=False)
class Cycle(Node):
    """An alias inside its own anchor. Go refuses it only if it is read."""


@frozen
class Document:
    root: Node | None
    further: Span | None  # where content after the first document starts
    second: Span | None = None  # where a second document starts, even one that is empty


@lru_cache(maxsize=8)
def parse_cached(source: Source) -> Document:
    """Return an input file's document, parsed once for recognising, reading and masking."""
    return parse(source)


def parse(source: Source) -> Document:
    """Return the first document of `source`."""
    if max(source.text.count("\n"), source.text.count(",")) > MAX_LINES:
        raise UnreadableError(f"`{source.name}` is past the limit of {MAX_LINES:,} lines or commas")
    if control := yaml.reader.Reader.NON_PRINTABLE.search(source.text):
        line = Span(source, control.start(), control.end()).line
        raise UnreadableError(
            f"`{source.name}` is not plain text: "
            f"line {line} holds the control character U+{ord(control.group()):04X}"
        )
    try:
        return _Builder(source).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(source, error) from None
    except UnicodeDecodeError:
        raise UnreadableError(f"`{source.name}` has a YAML tag that is not UTF-8") from None


def as_json_value(node: Node) -> object:
    """Return what `json.loads` would give, but with every scalar as its text."""
    if isinstance(node, Sequence):
        return [as_json_value(item) for item in node.items]
    if isinstance(node, Mapping):
        pairs = ((key, value) for key, value in node.pairs if isinstance(key, Scalar))
        return {key.text: as_json_value(value) for key, value in pairs}
    return node.text if isinstance(node, Scalar) and not node.is_null else None


def children_of(node: Node) -> list[Node]:
    """Return a list's items, or a mapping's keys and values in turn."""
    if isinstance(node, Mapping):
        return [child for pair in node.pairs for child in pair]
    return node.items if isinstance(node, Sequence) else []


def leaves(node: Node) -> Iterator[Node]:
    """Yield every scalar under `node`, keys too. An aliased one stands at its anchor."""
    if isinstance(node, (Sequence, Mapping)):
        for child in children_of(node):
            yield from leaves(child)
    else:
        yield node


def scalar_at(node: Node, offset: int) -> Scalar | None:
    if not node.start <= offset < node.end:
        return None
    if isinstance(node, Scalar):
        return node
    return next(filter(None, (scalar_at(child, offset) for child in children_of(node))), None)


def value_start(text: str, start: int = 0) -> int:
    """Return where the value at `start` begins, past any anchor or tag."""
    properties = _PROPERTIES.match(text, start)
    return properties.end() if properties else start


def _loader(text: str) -> Any:
    if yaml.__with_libyaml__:
        return yaml.CSafeLoader(text)

    from akash_sim.source.pure_yaml import Loader

    return Loader(text)


@frozen
class _Anchor:
    node: Node
    size: int  # nodes in it, with aliases expanded
    height: int


class _Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.events: Iterator[Any] = iter(_loader(source.text).get_event, None)
        self.anchors: dict[str, _Anchor | None] = {}  # None until the anchored node ends
        self.size = 0
        self.aliased = 0
        self.deepest = 0

    def document(self) -> Document:
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                root = self.node(next(self.events), depth=1)
                next(self.events)  # the document's end: Go reads this far, and no further
                return self.with_the_rest(root)
        return Document(None, None)

    def with_the_rest(self, root: Node) -> Document:
        further = second = None
        try:
            for event in self.events:
                if isinstance(event, yaml.DocumentStartEvent):
                    second = second or self.span(event)
                is_empty = isinstance(event, ScalarEvent) and not event.value
                if isinstance(event, yaml.NodeEvent) and not is_empty:
                    further = self.span(event)
                    break
        except yaml.MarkedYAMLError as error:
            further = _syntax_error(self.source, error).span
        return Document(root, further, second)

    def node(self, event: Any, depth: int) -> Node:
        if event.anchor is None:
            return self.written_node(event, depth)
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, depth)

        self.anchors[event.anchor] = None
        size_before, deepest_before = self.size, self.deepest
        self.deepest = depth - 1
        node = self.written_node(event, depth)
        self.anchors[event.anchor] = _Anchor(node, self.size - size_before, self.deepest - depth)
        self.deepest = max(self.deepest, deepest_before)
        return node

    def written_node(self, event: Any, depth: int) -> Node:
        self.size += 1
        if depth > self.deepest:
            self.descend(event, depth)
        kind, start, anchored = type(event), event.start_mark.index, event.anchor is not None
        if kind is ScalarEvent:
            text, plain = event.value, not event.style and event.tag != _STRING_TAG
            is_null = plain and text in _NULLS
            return Scalar(self.source, start, event.end_mark.index, anchored, text, plain, is_null)

        children = []
        for child in self.events:
            if type(child) in _ENDS:
                break
            if child.anchor is None:  # as nearly all are, and this saves a call for each
                children.append(self.written_node(child, depth + 1))
            else:
                children.append(self.node(child, depth + 1))

        end = child.end_mark.index
        if kind is SequenceStartEvent:
            return Sequence(self.source, start, end, anchored, children)
        in_turn = iter(children)
        pairs = [(key, next(in_turn)) for key in in_turn]
        return Mapping(self.source, start, end, anchored, pairs)

    def alias(self, event: Any, depth: int) -> Node:
        span = self.span(event)
        if event.anchor not in self.anchors:
            # The name stays out of the message: this may be a password that starts with `*`.
            remedy = "put quotes around a value that starts with `*`"
            raise UnreadableError("not valid YAML: this alias names no anchor", span, remedy)
        anchor = self.anchors[event.anchor]
        if anchor is None:
            return Cycle(self.source, span.start, span.end, anchored=False)

        self.size += anchor.size
        self.aliased += anchor.size
        if self.aliased > MAX_ALIASED_NODES:
            message = f"aliases expand past the limit of {MAX_ALIASED_NODES:,} values"
            raise UnreadableError(message, span)
        self.descend(event, depth + anchor.height)
        return anchor.node

    def descend(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise UnreadableError(TOO_DEEP, self.span(event))
        self.deepest = max(self.deepest, depth)

    def span(self, event: Any) -> Span:
        return Span(self.source, event.start_mark.index, event.end_mark.index)


def _syntax_error(source: Source, error: yaml.MarkedYAMLError) -> UnreadableError:
    """Word a syntax error. libyaml's messages are fixed phrases, so they give away no secret."""
    problem, context = error.problem or "", error.context or ""
    # For these the fault is where the key or quoted value began, not where the scanner gave up.
    began_earlier = "expected ':'" in problem or "quoted scalar" in context
    mark = error.context_mark if began_earlier else error.problem_mark
    offset = min(mark.index if mark else 0, len(source.text.rstrip()))
    span = Span(source, offset, offset)

    if "nesting depth" in problem:  # a newer libyaml can reach a limit of its own first
        return UnreadableError(TOO_DEEP, span)
    text = source.text.rstrip()
    ran_out = error.problem_mark and error.problem_mark.index >= len(text)
    if ran_out and text.lstrip().startswith(("{", "[")):
        return CutOffJsonError(Span(source, len(text), len(text)))
    message = f"not valid YAML: {problem}"
    if context and error.context_mark and not began_earlier:
        began = Span(source, error.context_mark.index, error.context_mark.index).line
        message += f" {context}" + (f" that starts on line {began}" if began < span.line else "")
    return UnreadableError(message, span, _syntax_remedy(span, problem, context))


def _syntax_remedy(span: Span, problem: str, context: str) -> str | None:
    if span.line > 1 and span.first_line().end == len(span.source.text):
        return "the file ends in the middle of this line, so it may be cut off"
    if "\N{NO-BREAK SPACE}" in span.source.text:
        return "the file has no-break spaces, as web pages do: replace them with plain ones"
    if "tab" in problem or span.source.text.startswith("\t", span.start):
        return "indent with spaces, not tabs"
    if "alias" in context or "cannot start any token" in problem:
        return "put quotes around a value that starts with a sign such as `*`, `@` or `%`"
    if "quoted scalar" in context:
        return "close the quotes; a backslash needs single quotes"
    if "mapping values" in problem:
        return "check this line's indentation, and put quotes around a value that holds `: `"
    if "expected ':'" in problem:
        return "write `key: value`, with a space after the colon"
    if "block" in context:
        return "check this line's indentation, and any quotes above it"
    return None


def of_json_value(value: object, place: Span) -> Node:
    """Return a tree of what `json.loads` gave, in which every node stands at `place`."""
    where = place.source, place.start, place.end, False
    if isinstance(value, list):
        return Sequence(*where, [of_json_value(item, place) for item in value])
    if isinstance(value, dict):
        pairs = [(of_json_value(key, place), of_json_value(value[key], place)) for key in value]
        return Mapping(*where, pairs)
    is_text = isinstance(value, str)
    return Scalar(*where, str(value) if is_text else json.dumps(value), not is_text, value is None)
