"""An input's text, places in it, and the errors for text that cannot be read."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

import attrs
from attrs import field

from akash_sim.records import frozen

SAVE_IT_WHOLE = "save the whole output again, as in `COMMAND > FILE`"
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


class _Withheld(str):
    """Stands for a text in a record's field, so that `attrs.asdict` writes out no secret."""

    text: str

    def __reduce__(self) -> tuple[object, ...]:
        return str, (str(self),)


@attrs.frozen(eq=False, init=False, slots=False, auto_attribs=False)
class Source:
    """One input: the name that reports use for it, and its text."""

    __match_args__ = ("name", "text")

    name: str = field()
    text: str = ""
    _text: str = field(repr=False)  # by which `attrs.evolve` passes the text on
    # The line and column in the file, where the text is only a part of it.
    starts_at: tuple[int, int] = field(repr=False)

    def __init__(self, name: str, text: str, *, starts_at: tuple[int, int] = (1, 1)) -> None:
        held = _Withheld("****")
        held.text = text.text if isinstance(text, _Withheld) else text.removeprefix("\ufeff")
        vars(self).update(name=name, text=held.text, _text=held, starts_at=starts_at)

    def __reduce__(self) -> tuple[object, ...]:
        state = {name: value for name, value in vars(self).items() if name != "_text"}
        return type(self), (self.name, self.text), state

    def with_text(self, text: str) -> "Source":
        return self if text == self.text else Source(self.name, text, starts_at=self.starts_at)

    @cached_property
    def redacted(self) -> "Source":
        """A copy without secrets, in which everything else keeps its place."""
        from akash_sim.source.redacted import redacted

        return redacted(self)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in _LINE_BREAK.finditer(self.text))]

    @property
    def whole(self) -> "Span":
        return Span(self, 0, len(self.text))

    def lines(self) -> Iterator["Span"]:
        """Yield each line, without its line break."""
        start = 0
        for line_break in _LINE_BREAK.finditer(self.text):
            yield Span(self, start, line_break.start())
            start = line_break.end()
        if start < len(self.text):
            yield Span(self, start, len(self.text))


@frozen
class Span:
    """A stretch of a source, as character offsets."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self._row + self.source.starts_at[0]

    @property
    def column(self) -> int:
        first_column = 1 if self._row else self.source.starts_at[1]
        return self.start - self.source.line_starts[self._row] + first_column

    @property
    def _row(self) -> int:
        return bisect_right(self.source.line_starts, self.start) - 1

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def first_line(self) -> "Span":
        """Return the whole line on which this span starts, without its line break."""
        start = self.source.line_starts[self._row]
        line_break = _LINE_BREAK.search(self.source.text, self.start)
        return Span(self.source, start, line_break.start() if line_break else len(self.source.text))

    def part(self, start: int, end: int) -> "Span":
        """Return the span of `self.text[start:end]`."""
        return Span(self.source, self.start + start, self.start + end)

    def narrowed_to(self, part: str) -> "Span":
        """Return the last occurrence of `part` in this span, or the whole span if it has none."""
        start = self.source.text.rfind(part, self.start, self.end)
        return self if start < 0 else Span(self.source, start, start + len(part))

    def as_source(self) -> Source:
        """Return this stretch as an input of its own, with its lines numbered as in the file."""
        return Source(self.source.name, self.text, starts_at=(self.line, self.column))

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}"

    def __reduce__(self) -> tuple[object, ...]:
        """Keep secrets out of a pickle, as each span of a report holds its whole file."""
        return Span, (self.source.redacted, self.start, self.end)

    def __deepcopy__(self, memo: object = None) -> "Span":
        return self  # a copy stays in this process, and so needs no redacting

    __copy__ = __deepcopy__


class UnreadableError(Exception):
    """An input that cannot be turned into a tree. The message never quotes its text."""

    def __init__(self, message: str, span: Span | None = None, remedy: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.span = span
        self.remedy = remedy


class CutOffJsonError(UnreadableError):
    """JSON that ends too early."""

    def __init__(self, span: Span) -> None:
        message = "the JSON is cut off: it ends before its brackets are closed"
        super().__init__(message, span, SAVE_IT_WHOLE)
