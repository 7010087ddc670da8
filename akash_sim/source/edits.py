"""Editing YAML by splicing its text, so that comments, layout and line ends stay as they are.

The result is parsed again, and must differ from the original by the edits and nothing else.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

from akash_sim.source import tree
from akash_sim.source.diff import Edit, Splice
from akash_sim.source.text import Source, Span, UnreadableError
from akash_sim.source.tree import Mapping, Node, Scalar, Sequence

Item = str | list["Item"] | dict[str, "Item"]

_PLAIN = re.compile(r"[A-Za-z0-9][\w./=+*-]*", re.ASCII)
_COMMENT = re.compile(r"(?:^|\s)(#[^\r\n]*)")


class Plain(str):
    """A value that is added without quotes."""


class EditError(Exception):
    """The file is laid out in a way that this edit cannot keep."""


def entries_of(collection: Node) -> list[tuple[Node, ...]]:
    """Return a mapping's keys with their values, or a list's items."""
    if isinstance(collection, Mapping):
        return list(collection.pairs)
    return [(item,) for item in collection.items] if isinstance(collection, Sequence) else []


def node_at_key(mapping: Node, key: str) -> Node | None:
    """Return the value of `key`. Of a repeated key it is the last, as in Helm."""
    pairs = reversed(mapping.pairs) if isinstance(mapping, Mapping) else ()
    values = (value for name, value in pairs if isinstance(name, Scalar) and name.text == key)
    return next(values, None)


class Editor:
    """The edits to one file, which are gathered first and then made by `result`."""

    def __init__(self, source: Source) -> None:
        root = tree.parse_cached(source).root
        if root is None:
            raise EditError
        self.source, self.root = source, root
        self.touches_anchor = False  # so it may change more places than the one that was meant

        text = source.text
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        self._is_json = bool(re.match(r'\s*\{\s*"', text))
        self._splices: list[Splice] = []
        self._texts: dict[Node, str] = {}
        self._removed: set[Node] = set()
        self._added: dict[Node, list[object]] = {}

    def lineage(self, offset: int) -> list[Node]:
        """Return the nodes from the root down to the one that is written at `offset`."""
        nodes = [self.root]
        while inner := [
            node
            for node in tree.children_of(nodes[-1])
            if node.start <= offset < node.end or node.start == offset
        ]:
            nodes.append(inner[-1])  # a block ends only where the next one starts
        return nodes

    def set(self, node: Node | None, text: str, *, quoted: bool = False) -> None:
        if not isinstance(node, Scalar):
            raise EditError
        if node in self._texts or (node.text == text and not quoted):
            return
        self._note_anchors(node)
        self._texts[node] = text
        start = node.start + tree.value_start(node.span.text)
        quote = self.source.text[start : node.end][:1]
        if quote == "'" and not quoted and "'" not in text:
            spelt = f"'{text}'"
        elif quote == '"' or quoted:
            spelt = json.dumps(text)
        else:
            is_in_flow = any(map(_is_flow, self.lineage(node.start)))
            spelt = self._spelt(text, may_hold_comma=not is_in_flow)
        self._splices.append((start, node.end, spelt if node.end > node.start else f" {spelt}"))

    def append(self, collection: Node, item: Item) -> None:
        """Add an item to a list, or pairs to a mapping, in the style of the last one there."""
        added = self._added.setdefault(collection, [])
        is_list = isinstance(collection, Sequence)
        content = _as_content(item)
        if (content if is_list else content[0]) in added:
            return
        self._note_anchors(collection)
        entries = entries_of(collection)
        is_first = not entries and not added
        added += [content] if is_list else content

        inline = self._on_one_line(item, braces=is_list)
        if _is_flow(collection):
            end = _content_end(entries[-1][-1]) if entries else collection.end - 1
            comma = "" if is_first else self._comma_after(entries)
            self._splices.append((end, end, comma + inline))
            return
        first, last = entries[-1][0], entries[-1][-1]
        prefix = self._line_prefix(first)
        if is_list and isinstance(item, dict) and not _is_flow(last):
            inline = self._in_lines(item, len(prefix))
        end = self._line(_content_end(last)).end
        prefix = prefix if is_list else " " * len(prefix)
        self._splices.append((end, end, self._line_end + prefix + inline))

    def append_list(self, mapping: Node, key: str, item: dict[str, Item]) -> None:
        """Add a key with a list of one item, which has a line for each of its own keys."""
        self.append(mapping, {key: [item]})
        if not _is_flow(mapping):
            start, end, _ = self._splices.pop()
            indent = " " * len(self._line_prefix(entries_of(mapping)[-1][0]))
            lines = f"{indent}{key}:", f"{indent}  - {self._in_lines(item, len(indent) + 4)}"
            self._splices.append((start, end, "".join(self._line_end + line for line in lines)))

    def remove(self, collection: Node, member: Node) -> None:
        """Remove the entry of `collection` that has `member` as its key, value or item."""
        entries = entries_of(collection)
        index = place_of(member, entries)
        if index is None:
            raise EditError
        entry = entries[index]
        if entry[0] in self._removed:
            return
        self._note_anchors(entry[0])
        self._removed.add(entry[0])
        start, end = entry[0].start, _content_end(entry[-1])
        is_flow, is_list = _is_flow(collection), isinstance(collection, Sequence)
        kept = [other for other in entries if other[0] not in self._removed]

        if not is_flow and (is_list or not self._line_prefix(entry[0]).strip()):
            self._remove_lines(entry, start, end)
        elif index:
            self._cut(_content_end(entries[index - 1][-1]), end)
        else:
            self._cut(start, entries[1][0].start if kept else end)

    def result(self) -> Edit:
        splices = tuple(sorted(self._splices, key=lambda splice: splice[:2]))
        text, position = "", 0
        for start, end, spelt in splices:
            if start < position:
                raise EditError
            text += self.source.text[position:start] + spelt
            position = end
        edited = self.source.with_text(text + self.source.text[position:])
        try:
            root = tree.parse(edited).root
        except UnreadableError:
            raise EditError from None
        if root is None or self._content(root) != self._content(self.root):
            raise EditError
        return Edit(self.source, edited, (splices,))

    def _content(self, node: Node) -> object:
        """Return what `node` holds once the edits are made."""
        if isinstance(node, Scalar):
            return self._texts.get(node, node.text)
        kept = (entry for entry in entries_of(node) if entry[0] not in self._removed)
        contents = [tuple(map(self._content, entry)) for entry in kept]
        if not contents and entries_of(node) and not _is_flow(node):
            return ""  # a block with nothing left in it is null
        plain = [content[0] for content in contents] if isinstance(node, Sequence) else contents
        return [*plain, *self._added.get(node, ())]

    def _note_anchors(self, node: Node) -> None:
        self.touches_anchor |= any(ancestor.anchored for ancestor in self.lineage(node.start))

    def _comma_after(self, entries: list[tuple[Node, ...]]) -> str:
        """Return a comma, with a line break if the last entry has a line of its own."""
        prefix = self._line_prefix(entries[-1][0]) if entries else ""
        return f",{self._line_end}{prefix}" if prefix.isspace() else ", "

    def _cut(self, start: int, end: int) -> None:
        if _COMMENT.search(self.source.text[start:end]):
            raise EditError
        self._splices.append((start, end, ""))

    def _remove_lines(self, entry: tuple[Node, ...], start: int, end: int) -> None:
        """Remove the lines of an entry, but keep their comments."""
        text, first, last = self.source.text, self._line(start), self._line(end)
        bare = list(text[first.start : last.end])
        for leaf in (leaf for node in entry for leaf in tree.leaves(node)):
            if isinstance(leaf, Scalar) and start <= leaf.start < end:
                length = leaf.end - leaf.start
                bare[leaf.start - first.start : leaf.end - first.start] = " " * length
        indent = first.text.removesuffix(first.text.lstrip())
        kept = [indent + comment for comment in _COMMENT.findall("".join(bare))]
        after = last.end + (0 if kept else len(self._line_end))
        self._splices.append((first.start, min(after, len(text)), self._line_end.join(kept)))

    def _line(self, offset: int) -> Span:
        return Span(self.source, offset, offset).first_line()

    def _line_prefix(self, node: Node) -> str:
        """Return what stands before `node` on its line: indentation, and perhaps a dash."""
        return self.source.text[self._line(node.start).start : node.start]

    def _spelt(self, text: str, *, may_hold_comma: bool = False) -> str:
        is_plain = _PLAIN.fullmatch(text.replace(",", "") if may_hold_comma else text)
        return text if is_plain and not self._is_json else json.dumps(text)

    def _in_lines(self, item: dict[str, Item], indent: int) -> str:
        pairs = (self._on_one_line({key: value}, braces=False) for key, value in item.items())
        return (self._line_end + " " * indent).join(pairs)

    def _on_one_line(self, item: Item, *, braces: bool) -> str:
        if isinstance(item, str):
            return self._spelt(item)
        if isinstance(item, list):
            return f"[{', '.join(self._on_one_line(member, braces=True) for member in item)}]"
        pairs = ", ".join(
            f"{self._spelt(key)}: {self._spelt_value(key, item[key])}" for key in item
        )
        return f"{{{pairs}}}" if braces else pairs

    def _spelt_value(self, key: str, value: Item) -> str:
        """Spell a value, in quotes so that Helm leaves it alone. An attribute's key needs none."""
        if isinstance(value, Plain):
            return value
        if isinstance(value, str) and key != "key":
            return json.dumps(value)
        return self._on_one_line(value, braces=True)


def _as_content(item: Item) -> Any:
    """Return an item in the form that `Editor._content` gives."""
    if isinstance(item, dict):
        return [(key, _as_content(value)) for key, value in item.items()]
    return item if isinstance(item, str) else list(map(_as_content, item))


def _is_flow(node: Node) -> bool:
    """Tell whether `node` is a collection in brackets or braces."""
    text = node.source.text
    start = tree.value_start(text, node.start)
    return not isinstance(node, Scalar) and text.startswith(("{", "["), start)


def _content_end(node: Node) -> int:
    """Return a node's end, less the comments or line breaks that trail a block."""
    if isinstance(node, Scalar) and node.source.text.startswith(("|", ">"), node.start):
        return node.start + len(node.span.text.rstrip())
    entries = entries_of(node)
    if not entries or _is_flow(node):
        return node.end
    return max(map(_content_end, entries[-1]))


def place_of(member: Node | None, entries: Iterable[tuple[Node, ...]]) -> int | None:
    """Return the index of the entry that has this very node as its key, value or item."""
    for index, entry in enumerate(entries):
        if member is entry[0] or member is entry[-1]:
            return index
    return None
