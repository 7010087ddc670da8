"""The verdict, causes and top fix of a document, short enough for one message in a chat."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from attrs import evolve, fields

from akash_sim.model.finding import Note
from akash_sim.model.wording import counted
from akash_sim.output.document import (
    Block,
    Document,
    Entry,
    File,
    Headline,
    Indented,
    Line,
    Paragraph,
    Rank,
    Section,
    Table,
    Tone,
)
from akash_sim.output.text import inert

LIMIT = 2000  # characters, which is all that Discord takes

_LONGEST_TEXTS = (240, 80)  # the second, for a section that would not fit otherwise
_MOST_TRIED = 50  # of each rank; no more than this could fit
_FEW_ROWS = 3
_WORST_FIRST = {Tone.BAD: 0, Tone.DOUBT: 1}


def in_brief(document: Document, write: Callable[[Document], str]) -> Document:
    """Return the most needed sections that `write` draws in under the limit, in their order.

    The first of each rank gets its place before any other does, and then the fix gets its diff.
    """
    brief = _Brief(list(_ranked(document)), write)
    by_rank = {rank: brief.of_rank(rank) for rank in Rank}
    by_rank[Rank.FIX] = by_rank[Rank.FIX][:1]
    # Each cause brings its own verdict along, so a few more are enough, and they can wait.
    by_rank[Rank.DETAIL] += by_rank[Rank.VERDICT][1:_FEW_ROWS]
    by_rank[Rank.VERDICT] = by_rank[Rank.VERDICT][:1]

    brief.add(index for indexes in by_rank.values() for index in indexes[:1])
    brief.fill_in(by_rank[Rank.FIX])
    for indexes in by_rank.values():
        brief.add(indexes)
        brief.fill_in(indexes)
    return brief.document(brief.chosen)


class _Brief:
    """The sections that are chosen so far, each in its short form or its fuller one."""

    def __init__(self, sections: list[Section], write: Callable[[Document], str]) -> None:
        self._sections, self._write = sections, write
        self.chosen: dict[int, Document] = {}

    def of_rank(self, rank: Rank) -> list[int]:
        """Return the indexes of a rank's sections: the worst news first, and each cause once."""
        by_start: dict[object, int] = {}
        for index, section in enumerate(self._sections):
            if section.rank is rank:
                by_start.setdefault(repr(section.blocks[0]), index)
        return sorted(by_start.values(), key=self._goodness)[:_MOST_TRIED]

    def add(self, indexes: Iterable[int]) -> None:
        """Add each section that fits, with the headline that it stands under."""
        for index in indexes:
            above = (other for other in range(index, -1, -1) if self._headline(other))
            new = {index, next(above, index)} - self.chosen.keys()
            self._try({other: _gist(self._sections[other]) for other in new})

    def fill_in(self, indexes: Iterable[int]) -> None:
        """Give each section that is chosen its fuller form, if that fits."""
        for index in (index for index in indexes if index in self.chosen):
            section = self._sections[index]
            if fuller := section.fuller if section.gist else section.blocks:
                self._try({index: fuller}, _LONGEST_TEXTS[:1])

    def document(self, chosen: dict[int, Document]) -> Document:
        left_out = len(self._sections) - len(chosen)
        cut = f", with {counted(left_out, 'section')} left out" if left_out else ""
        last = Paragraph(f"This is the short form{cut}. Run it without `--brief` for the rest.")
        return (*(Section(chosen[index]) for index in sorted(chosen)), Section(last))

    def _try(self, forms: dict[int, Document], lengths: Iterable[int] = _LONGEST_TEXTS) -> None:
        for longest in lengths:
            candidate = self.chosen | {key: _clipped(form, longest) for key, form in forms.items()}
            if len(self._write(self.document(candidate))) < LIMIT:
                self.chosen = candidate
                return

    def _headline(self, index: int) -> Headline | None:
        first = self._sections[index].blocks[0]
        return first if isinstance(first, Headline) else None

    def _goodness(self, index: int) -> int:
        headline = self._headline(index)
        return _WORST_FIRST.get(headline.tone, 2) if headline else 0


def _ranked(blocks: Iterable[Block]) -> Iterator[Section]:
    for block in blocks:
        if isinstance(block, Section) and block.rank and block.blocks:
            yield block
        elif isinstance(block, File):  # a part of a file would be taken for the whole
            too_long = Paragraph(f"The file has {len(block.lines)} lines, which are too many here.")
            yield Section(block, Rank.FIX, gist=too_long, fuller=block)
        elif isinstance(block, Section | Indented):
            yield from _ranked(block.blocks)


def _gist(section: Section) -> Document:
    """Return the short form that a section states, or else its blocks up to its first few rows."""
    if section.gist:
        return section.gist
    rows = 0
    for index, block in enumerate(section.blocks):
        rows += isinstance(block, Entry)
        if rows > _FEW_ROWS:
            return (*section.blocks[:index], Line("and more"))
        if isinstance(block, Table) and block.rows[_FEW_ROWS:]:
            first_rows = evolve(block, rows=block.rows[:_FEW_ROWS])
            return (*section.blocks[:index], first_rows, Line("and more"))
    return section.blocks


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
