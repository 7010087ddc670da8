"""The verdict, causes and top fix of a document, short enough for one message in a chat."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from attrs import evolve, fields

from akash_sim.model.finding import Note
from akash_sim.output.document import (
    Block,
    Document,
    File,
    Headline,
    Indented,
    Paragraph,
    Rank,
    Section,
    Tone,
)
from akash_sim.output.text import inert

LIMIT = 2000  # characters, which is all that Discord takes

_LONGEST_TEXTS = (240, 80)  # the second, for a section that would not fit otherwise
_MOST_TRIED = 100  # no more sections than this could fit
_THE_REST = Section(Paragraph("This is the short form. Run it without `--brief` for the rest."))
_WORST_FIRST = {Tone.BAD: 0, Tone.DOUBT: 1}


def in_brief(document: Document, write: Callable[[Document], str]) -> Document:
    """Return the most needed sections that `write` draws in under the limit, in their order."""
    sections = list(_ranked(document))
    fixes = [section for section in sections if section.rank is Rank.FIX]
    sections = [
        section for section in sections if section.rank is not Rank.FIX or section is fixes[0]
    ]

    chosen: dict[int, Block] = {}
    for index in _by_need(sections)[:_MOST_TRIED]:
        gist = sections[index].gist or sections[index].blocks
        for longest in _LONGEST_TEXTS:
            candidate = chosen | {index: Section(_clipped(gist, longest))}
            if len(write(_in_order(candidate))) < LIMIT:
                chosen = candidate
                break
    return _in_order(chosen)


def _ranked(blocks: Iterable[Block]) -> Iterator[Section]:
    for block in blocks:
        if isinstance(block, Section) and block.rank:
            yield block
        elif isinstance(block, File):
            yield Section(block, Rank.VERDICT)
        elif isinstance(block, Section | Indented):
            yield from _ranked(block.blocks)


def _by_need(sections: Sequence[Section]) -> list[int]:
    """Return the sections' indexes: the first of each rank, and then the others by rank.

    Among verdicts the worst comes first, so that no good news stands for the whole.
    """

    def need(index: int) -> tuple[Rank | None, int]:
        section = sections[index]
        tones = (block.tone for block in section.blocks if isinstance(block, Headline))
        return section.rank, _WORST_FIRST.get(next(tones, Tone.BAD), 2)

    by_rank = sorted(range(len(sections)), key=need)
    firsts = {sections[index].rank: index for index in reversed(by_rank)}.values()
    return sorted(by_rank, key=lambda index: index not in firsts)


def _in_order(chosen: dict[int, Block]) -> Document:
    return (*(chosen[index] for index in sorted(chosen)), _THE_REST)


def _clipped(value: Any, longest: int) -> Any:
    """Return blocks, or any part of one, with each text past `longest` cut short."""
    if type(value) is str:
        text = inert(value)
        return text if len(text) <= longest else f"{text[:longest]}..."
    if isinstance(value, list | tuple):
        return tuple(_clipped(item, longest) for item in value)
    if isinstance(value, Block | Note):
        names = (field.name for field in fields(type(value)))
        return evolve(value, **{name: _clipped(getattr(value, name), longest) for name in names})
    return value
