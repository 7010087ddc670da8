"""A document as lines for a terminal or a pipe: wrapped, and coloured on request."""

import re
from collections.abc import Iterable
from operator import mul

from akash_sim.output.document import (
    DOUBTFUL,
    EMPTY,
    FULL,
    Apply,
    Bar,
    Block,
    Diff,
    Document,
    Entry,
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
    Tone,
    Transcript,
)
from akash_sim.source.secrets import Excerpt

DEFAULT_WIDTH = 80

# What stands in backticks is one word, so that no key or command is broken across lines.
WORD = re.compile(r"(?:`[^`]*`|\S)+")
_LABEL_WIDTH = 13
_CUT = "..."
_STRONG = "1"
_COLOURS = {Tone.BAD: "1;31", Tone.GOOD: "1;32", Tone.DOUBT: "1;33", Tone.INFO: "1;36"}
_PLACE = _COLOURS[Tone.INFO]


def write_text(document: Document, width: int = DEFAULT_WIDTH, colour: bool = False) -> str:
    page = _Page(width, colour)
    page.draw(document)
    return "\n".join(page.lines).strip("\n") + "\n"


def inert(text: str) -> str:
    """Spell out control characters, so that a file cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def drawn(figure: str | Bar) -> str:
    """Draw a bar in ASCII. No share above zero looks empty, and none below the whole looks full."""
    if isinstance(figure, str):
        return inert(figure)
    shares = [figure.full, figure.doubtful, figure.total - figure.full - figure.doubtful]
    cells = [max(share > 0, round(figure.width * share / max(1, figure.total))) for share in shares]
    cells[cells.index(max(cells)) if figure.total else -1] += figure.width - sum(cells)
    marks = "".join(map(mul, (FULL, DOUBTFUL, EMPTY), cells))
    return f"{marks} {figure.caption}".rstrip()


class _Page:
    def __init__(self, width: int, colour: bool) -> None:
        self.lines: list[str] = []
        self._width, self._colour = width, colour
        self._margin = ""

    def draw(self, blocks: Iterable[Block], indent: int = 0) -> None:
        margin = self._margin
        self._margin, self._width = margin + " " * indent, self._width - indent
        for block in blocks:
            self._draw(block)
        self._margin, self._width = margin, self._width + indent

    def _draw(self, block: Block) -> None:
        match block:
            case Section(blocks):
                self.lines += [""] if self.lines and self.lines[-1] else []
                self.draw(blocks)
            case Indented(blocks):
                self.draw(blocks, indent=2)
            case Headline(label, text, tone, details):
                self._entry([label], text, tone, details)
            case Entry(figures, text, tone, details):
                self._entry(figures, text, tone, details)
            case Title(label, text, tone):
                self._paragraph(text, f"{label}: ", 2, _COLOURS[tone])
            case Heading(text, columns, rest):
                self._line(rest and f" {rest}", "  ".join((*columns, text)), _STRONG)
            case Paragraph(text, label):
                self._paragraph(text, label and f"{label}: ", 0, label and _COLOURS[Tone.GOOD])
            case Item(text):
                self._paragraph(text, hang=2)
            case Line(text, literal):
                self._line(" ".join(filter(None, (text, literal))))
            case Bar():
                self._line(drawn(block))
            case Listing(lines):
                for line in lines:
                    self._line(line)
            case Remark():
                self._remark(block)
            case Quote():
                self._quote(block)
            case Transcript(place, numbered):
                self._line(place, "--> ", _PLACE)
                digits = max(len(str(number)) for number, _ in numbered)
                for number, text in numbered:
                    self._paragraph(text, f"{number:{digits}} | ", digits + 3, _PLACE)
            case Diff(place, signed):
                self._line(place, "--> ", _PLACE)
                for sign, text in signed:
                    self._line(text, f"{sign}  ", _COLOURS[Tone.BAD if sign == "-" else Tone.GOOD])
            case Table():
                self._table(block)
            case Labelled(label, texts, depth):
                for text in texts:
                    lead = ("  " * depth + label).ljust(_LABEL_WIDTH)
                    self._paragraph(text, lead, _LABEL_WIDTH + 2, label and _STRONG)
                    label = ""
            case Apply():
                pass

    def _line(self, text: str, lead: str = "", style: str = "") -> None:
        """Add one line, never wrapped. `style` is an ANSI code for `lead`."""
        if style and self._colour:
            lead = f"\x1b[{style}m{lead}\x1b[0m"
        self.lines.append((self._margin + lead + inert(text)).rstrip())

    def _paragraph(self, text: str, lead: str = "", hang: int = 0, style: str = "") -> None:
        """Add `text` after `lead`, wrapped, with later lines indented by `hang`."""
        current = ""
        for word in WORD.findall(inert(text)):
            joined = f"{current} {word}" if current else word
            if len(lead) + len(joined) > self._width and (current or len(lead) > hang):
                self._line(current, lead, style)
                lead, style, joined = " " * hang, "", word
            current = joined
        self._line(current, lead, style)

    def _entry(
        self, figures: Iterable[str | Bar], text: str, tone: Tone | None, details: Document
    ) -> None:
        lead = "".join(f"{drawn(figure)}  " for figure in figures)
        self._paragraph(text, lead, len(lead), _COLOURS[tone] if tone else "")
        self.draw(details, indent=len(lead))

    def _remark(self, remark: Remark) -> None:
        note, style = remark.note, remark.label and _COLOURS[Tone.GOOD]
        lead = ("" if remark.is_alone else "  ") + (remark.label and f"{remark.label}: ")
        one_line = " ".join((note.text, *note.literals))
        if len(note.literals) == 1 and len(lead) + len(one_line) <= self._width:
            self._line(one_line, lead, style)
            return

        self._paragraph(note.text, lead, 2 if note.literals or note.rows else len(lead), style)
        is_narrow = all(len(literal) + 4 <= self._width for literal in note.literals)
        self.draw([Listing(note.literals)], indent=4 if is_narrow else 2)
        self.draw(map(Item, note.rows), indent=4)

    def _quote(self, quote: Quote) -> None:
        self._line(quote.place, "--> ", _PLACE)
        if quote.line:
            gutter = f"{quote.number} | "
            line = fitted(printable(quote.line), self._width - len(gutter))
            pointer = " " * line.start + "^" * max(1, line.end - line.start)
            self._line(line.text, gutter, _PLACE)
            self._line(pointer, "| ".rjust(len(gutter)), _PLACE)

    def _table(self, table: Table) -> None:
        from tabulate import tabulate  # slow to import, and `bid` has no tables

        cells = [list(map(drawn, row)) for row in table.rows]
        heading, *body = tabulate(cells, table.headers, "plain", disable_numparse=True).split("\n")
        self.draw([Heading(heading), Listing(body)])


def printable(line: Excerpt) -> Excerpt:
    """Return the line with no control characters, and without its indentation."""
    text = line.text.replace("\t", " ")
    start = min(line.start, len(text) - len(text.lstrip()))
    return Excerpt(
        inert(text[start:]),
        len(inert(text[start : line.start])),
        len(inert(text[start : line.end])),
    )


def fitted(line: Excerpt, width: int) -> Excerpt:
    """Cut a long line down to the part around its pointer."""
    if len(line.text) <= width:
        return line
    first = max(0, min(line.start, line.end - width + 2 * len(_CUT)))
    text = (_CUT if first else "") + line.text[first:]
    shift = len(text) - len(line.text)
    if len(text) > width:
        text = text[: width - len(_CUT)] + _CUT
    return Excerpt(text, line.start + shift, min(line.end + shift, width))
