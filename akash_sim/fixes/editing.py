"""From proposed changes to edited text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from akash_sim.model.attributes import Attribute
from akash_sim.model.fix import (
    AddBeside,
    AddItem,
    Advertise,
    Change,
    Configure,
    Drop,
    DropPath,
    EditableFiles,
    Proposal,
    Rename,
    Respell,
    Rewrite,
)
from akash_sim.records import frozen
from akash_sim.sdl.both_clients import loses_a_client
from akash_sim.source import tree
from akash_sim.source.diff import Edit
from akash_sim.source.edits import EditError, Editor, Item, Plain, entries_of, node_at_key, place_of
from akash_sim.source.text import Source, Span

_ALWAYS_TEXT = re.compile("[a-z]+[0-9][a-z0-9]*|[0-9]+Gi")  # to every YAML reader

_Lineage = tuple[tree.Node, ...]
"""The nodes from the root down to a value."""


def editors_for(changes: Iterable[Change], files: EditableFiles) -> list[Editor]:
    """Make the changes in an editor for each file.

    Raises `EditError` if a change has no file to go to, or the file's layout does not allow it.
    """
    editors: dict[Source, Editor] = {}

    def editor(source: Source | None) -> Editor:
        if source is None or source not in (files.sdl, files.attributes, *files.values):
            raise EditError
        if source not in editors:
            editors[source] = Editor(source)
        return editors[source]

    taken: set[str] = set()
    dropped: dict[Editor, list[_Lineage]] = defaultdict(list)
    for change in changes:
        match change:
            case Rewrite(span, text, beside, quoted):
                target = editor(span.source)
                *_, parent, node = target.lineage(span.start)
                old = node_at_key(parent, beside) if beside else node
                if beside and old is None and isinstance(parent, tree.Mapping):
                    target.append(parent, {beside: _as_text(text)})
                else:
                    target.set(old, text, quoted=quoted)
            case AddBeside(span, key, text, plain):
                target = editor(span.source)
                target.append(target.lineage(span.start)[-2], {key: Plain(text) if plain else text})
            case AddItem(span, pairs):
                _add_item(editor(span.source), span, pairs)
            case Rename(span, key):
                target = editor(span.source)
                *_, parent, node = target.lineage(span.start)
                keys = (entry[0] for entry in entries_of(parent) if node in entry)
                target.set(next(keys, None), key)
            case Drop(span):
                dropped[editor(span.source)] += _to_drop(editor(span.source), change)
            case DropPath(source, path):
                dropped[editor(source)] += _at_path(editor(source), path)
            case Respell() | Advertise():
                _change_attribute(editor(files.attributes), change, taken)
            case Configure(name):
                holders = (file for file in files.values if node_at_key(Editor(file).root, name))
                _configure(editor(next(holders, next(iter(files.values), None))), change)
    for target, lineages in dropped.items():
        for *_, parent, member in (
            _with_emptied(lineages) if target.source is files.sdl else lineages
        ):
            target.remove(parent, member)
    return list(editors.values())


def _add_item(editor: Editor, span: Span, pairs: Iterable[tuple[str, str]]) -> None:
    lists = [node for node in editor.lineage(span.start) if isinstance(node, tree.Sequence)]
    if not lists:
        raise EditError
    editor.append(lists[-1], {key: _as_text(text) for key, text in pairs})


def _as_text(text: str) -> str:
    """Return a value that is to be added, without quotes where it needs none."""
    return Plain(text) if _ALWAYS_TEXT.fullmatch(text) else text


def _to_drop(editor: Editor, drop: Drop) -> list[_Lineage]:
    lineage = editor.lineage(drop.span.start)
    if len(lineage) < drop.levels + 2:
        raise EditError
    *above, node = lineage[: len(lineage) - drop.levels]
    member = node_at_key(above[-1], drop.beside) if drop.beside else node
    entries = entries_of(above[-1])
    index = place_of(member, entries)
    return [] if index is None else [(*above, entries[index][-1])]


def _at_path(editor: Editor, keys: Sequence[str]) -> list[_Lineage]:
    nodes = [editor.root]
    for key in keys:
        inner = node_at_key(nodes[-1], key)
        if inner is None:
            return []
        nodes.append(inner)
    return [tuple(nodes)]


def _with_emptied(lineages: Iterable[_Lineage]) -> list[_Lineage]:
    """Drop a collection whole if nothing would be left in it, as Console refuses an empty key."""
    going = dict.fromkeys(lineages)
    while True:
        parents = (lineage[:-1] for lineage in going if len(lineage) > 2)
        emptied = [
            parent
            for parent in parents
            if parent not in going
            and all((*parent, entry[-1]) in going for entry in entries_of(parent[-1]))
        ]
        if not emptied:
            return [lineage for lineage in going if lineage[:-1] not in going]
        going.update(dict.fromkeys(emptied))


def _configure(editor: Editor, change: Configure) -> None:
    node = node_at_key(editor.root, change.name)
    if not isinstance(editor.root, tree.Mapping):
        raise EditError
    if change.text is None and node:
        editor.remove(editor.root, node)
    elif change.text is not None and node:
        editor.set(node, change.text)
    elif change.text is not None:
        editor.append(editor.root, {change.name: change.text})


@frozen
class _Entry:
    """An attribute in any of the ways in which a list or a mapping can hold one."""

    key: str
    member: tree.Node  # of the collection
    key_node: tree.Node
    value_node: tree.Node | None


def _entries(collection: tree.Node) -> Iterator[_Entry]:
    for entry in entries_of(collection):
        member = key = entry[0]
        value = entry[1] if len(entry) > 1 else None
        if isinstance(member, tree.Mapping) and (named := node_at_key(member, "key")):
            key, value = named, node_at_key(member, "value")
        elif isinstance(member, tree.Mapping) and member.pairs:
            key, value = member.pairs[0]
        if isinstance(key, tree.Scalar):
            yield _Entry(key.text.partition("=")[0].strip(), member, key, value)


@lru_cache(maxsize=4)  # a search makes many changes to one list
def _indexed(collection: tree.Node) -> tuple[list[_Entry], dict[str, _Entry]]:
    entries = list(_entries(collection))
    return entries, {entry.key: entry for entry in entries}


def _change_attribute(editor: Editor, change: Respell | Advertise, taken: set[str]) -> None:
    """Edit one attribute. `taken` are the keys already written: the chain refuses a key twice."""
    is_bare_list = isinstance(editor.root, tree.Sequence)
    collection = editor.root if is_bare_list else node_at_key(editor.root, "attributes")
    if collection is None or isinstance(collection, tree.Scalar):
        raise EditError
    entries, by_key = _indexed(collection)
    new = change.attribute
    old = by_key.get(change.key if isinstance(change, Respell) else change.attribute.key)

    is_there = new and (new.key in taken or (new.key in by_key and by_key[new.key] is not old))
    if old and (new is None or (is_there and old.key != new.key)):
        editor.remove(collection, old.member)
    elif old and new and old.member is old.key_node and old.value_node is None:
        editor.set(old.member, f"{new.key}={new.value}")
    elif old and new:
        editor.set(old.key_node, new.key)
        if old.value_node is None:
            editor.append(old.member, {"value": new.value})
        else:
            editor.set(old.value_node, new.value)
    elif new and not is_there:
        editor.append(collection, _item(new, collection, entries))

    if new:
        taken.add(new.key)


def _item(attribute: Attribute, collection: tree.Node, entries: list[_Entry]) -> Item:
    """Spell a new attribute in the way that the last one is written."""
    last = entries[-1].member if entries else None
    if isinstance(last, tree.Scalar) and isinstance(collection, tree.Sequence):
        return f"{attribute.key}={attribute.value}"
    if isinstance(collection, tree.Mapping) or (last and not node_at_key(last, "key")):
        return {attribute.key: attribute.value}
    return {"key": attribute.key, "value": attribute.value}


def edits_for(proposals: Iterable[Proposal], files: EditableFiles) -> list[Edit]:
    """Return the edits that make the proposals, or none if they cannot be written.

    That is so, too, if a client that accepts the SDL would refuse it afterwards.
    """
    changes = (change for proposal in proposals for change in proposal.changes)
    try:
        edits = [editor.result() for editor in editors_for(changes, files)]
    except EditError:
        return []
    of_the_sdl = (edit for edit in edits if edit.before is files.sdl)
    return [] if any(loses_a_client(edit.before, edit.after) for edit in of_the_sdl) else edits
