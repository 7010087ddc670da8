"""A document as the Markdown that GitHub and Discord have in common.

Discord draws no tables, so whatever has columns goes in a fence. Both turn some words into
mentions, links or emoji even after a backslash, so those go in backticks.
"""

import re
from collections.abc import Iterable, Iterator

from akash_sim.output.document import (
    Apply,
    Bar,
    Block,
    Diff,
    Document,
    Entry,
    File,
    Heading,
    Headline,
    Indented,
    Item,
    Labelled,
    Line,
    Listing,
    Paragraph,
    Quote,
    Remark,
    Section,
    Table,
    Title,
    Transcript,
)
from akash_sim.output.text import WORD, drawn, inert, write_text

_NAME = re.compile(r"([^\w`@]*)`([^`]+)`([^\w`@]*)")  # with the punctuation around it
_COMES_ALIVE = re.compile(r"@|://|www\.|discord\w*\.|(?:#|GH-)\d|:[\w+-]+:", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*_~|\[\]<>#&$]")
_ESCAPE = r"\\\g<0>"
_STARTS_A_BLOCK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?!\S))")
_BACKTICK = r"\x60"  # where one would end its code; spelt out as control characters are
_BULLETS = _ITEM, _LABEL = "- ", "* "  # two kinds, so that a footer does not join the list above
_FENCED_WIDTH = 100


def write_markdown(document: Document) -> str:
    return "\n".join(_lines(document)) + "\n"


def _lines(blocks: Iterable[Block]) -> list[str]:
    """Return the lines of the blocks, with an empty one between any two but a list's items."""
    lines: list[str] = []
    last_start = None
    for part in (part for block in blocks for part in _parts(block) if part):
        start = part[0][:2]
        goes_on = start == last_start and start in _BULLETS
        lines += part if goes_on or not lines else ["", *part]
        last_start = start
    return lines


def _parts(block: Block) -> Iterator[list[str]]:
    """Yield the paragraphs, list items and fences of a block, each as its lines."""
    match block:
        case Section(blocks) | Indented(blocks):
            for inner in blocks:
                yield from _parts(inner)
        case Headline(label, text, _, details):
            yield [f"### {_escaped(label)}: {_escaped(text)}"]
            yield from _parts(Indented(details))
        case Title(label, text) | Paragraph(text, label):
            yield [_labelled(label, text)]
        case Heading(text, columns, rest):
            yield [_joined(_code("  ".join(columns)), f"**{_escaped(text)}**", _escaped(rest))]
        case Line(text, literal):
            yield [_joined(_escaped(text), _code(literal))]
        case Item(text):
            yield [_ITEM + _escaped(text)]
        case Entry(figures, text, _, details):
            columns = _code("  ".join(map(drawn, figures)))
            yield _item(_ITEM + _joined(columns, _escaped(text)), details)
        case Labelled(label, (text,)):
            yield [_LABEL + _labelled(label, text)]
        case Labelled(label, texts):
            yield _item(_LABEL + _labelled(label, ""), map(Item, texts)) if texts else []
        case Remark(note, label):
            yield [_labelled(label, note.text)]
            yield from _parts(Indented([Listing(note.literals), map(Item, note.rows)]))
        case Listing(lines):
            yield _fenced(lines, "yaml" if isinstance(block, File) else "") if lines else []
        case Diff(place, signed):
            yield _fenced([f"@@ {place} @@", *(f"{sign} {text}" for sign, text in signed)], "diff")
        case Quote(place, _, None):
            yield [f"at {_code(place)}"]
        case Quote() | Transcript() | Table() | Bar():
            yield _fenced(write_text((block,), _FENCED_WIDTH).splitlines())
        case Apply():
            pass


def _item(first_line: str, details: Iterable[Block]) -> list[str]:
    """Return a list's item, with each sentence of its details as an item within it."""
    lines = [first_line]
    for part in filter(None, _parts(Indented(details))):
        is_sentence = not part[0].startswith((*_BULLETS, "```"))
        lines += (f"  {_ITEM * is_sentence}{line}" for line in part)
    return lines


def _labelled(label: str, text: str) -> str:
    return _joined(label and f"**{_escaped(label)}:**", _escaped(text))


def _joined(*pieces: str) -> str:
    return " ".join(filter(None, pieces))


def _escaped(sentence: str) -> str:
    """Return a sentence in which nothing is markup but the names that are in backticks."""
    words = WORD.sub(_as_text, inert(sentence).strip())
    return _STARTS_A_BLOCK.sub(r"\1\\\2", words)


def _as_text(found: re.Match[str]) -> str:
    word = found.group()
    if name := _NAME.fullmatch(word):
        before, text, after = name.groups()
        return _MARKUP.sub(_ESCAPE, before) + _code(text) + _MARKUP.sub(_ESCAPE, after)
    if "`" in word or _COMES_ALIVE.search(word):
        return _code(word)
    return _MARKUP.sub(_ESCAPE, word)


def _code(text: str) -> str:
    return text and f"`{inert(text).replace('`', _BACKTICK)}`"


def _fenced(lines: Iterable[str], language: str = "") -> list[str]:
    """Return lines in a fence. Discord ends one at any three backticks, so none stay inside."""
    inside = (inert(line).replace("```", 3 * _BACKTICK) for line in lines)
    return [f"```{language}", *inside, "```"]
