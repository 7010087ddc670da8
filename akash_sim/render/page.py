"""Lines for a terminal or a pipe: wrapped, coloured on request, and with users' text made inert."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum

DEFAULT_WIDTH = 80

# What stands in backticks is one word, so that no key or command is broken across lines.
_WORD = re.compile(r"(?:`[^`]*`|\S)+")
_LABEL_WIDTH = 13


class Style(Enum):
    """The values are ANSI codes."""

    BAD = "1;31"
    GOOD = "1;32"
    DOUBT = "1;33"
    INFO = "1;36"
    STRONG = "1"


def inert(text: str) -> str:
    """With control characters spelt out, so that a file cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


class Page:
    def __init__(self, width: int, colour: bool) -> None:
        self.width = width
        self._colour = colour
        self._lines: list[str] = []

    def text(self) -> str:
        return "\n".join(self._lines).strip("\n") + "\n"

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def line(self, text: str, lead: str = "", style: Style | None = None) -> None:
        """One line, never wrapped. `style` applies to `lead`."""
        if style and self._colour:
            lead = f"\x1b[{style.value}m{lead}\x1b[0m"
        self._lines.append((lead + inert(text)).rstrip())

    def paragraph(
        self, text: str, lead: str = "", hang: int | None = None, style: Style | None = None
    ) -> None:
        """`text` after `lead`, wrapped, with later lines indented by `hang`."""
        indent = " " * (len(lead) if hang is None else hang)
        current = ""
        for word in _WORD.findall(inert(text)):
            joined = f"{current} {word}" if current else word
            if len(lead) + len(joined) > self.width and (current or len(lead) > len(indent)):
                self.line(current, lead, style)
                lead, style, joined = indent, None, word
            current = joined
        self.line(current, lead, style)

    def listing(self, text: str, indent: str) -> None:
        """A file's lines, never wrapped, so that they can be copied."""
        for line in text.splitlines():
            self.line(line, indent)

    @contextmanager
    def indented(self, indent: str = "  ") -> Iterator[None]:
        first = len(self._lines)
        self.width -= len(indent)
        yield
        self.width += len(indent)
        self._lines[first:] = [line and indent + line for line in self._lines[first:]]

    def labelled(self, label: str, texts: Iterable[str]) -> None:
        """Paragraphs in a column beside `label`. Nothing is written if there are none."""
        lead = label.ljust(_LABEL_WIDTH)
        for text in texts:
            self.paragraph(text, lead, _LABEL_WIDTH + 2, Style.STRONG if lead.strip() else None)
            lead = " " * _LABEL_WIDTH

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        from tabulate import tabulate  # slow to import, and `bid` has no tables

        cells = [[inert(cell) for cell in row] for row in rows]
        heading, *body = tabulate(cells, headers, "plain", disable_numparse=True).split("\n")
        self.line("", heading, Style.STRONG)
        for row in body:
            self.line(row)
