"""A document as HTML: one file that needs nothing else, or a part of the web page."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files

from akash_sim.output.document import (
    DOUBTFUL,
    EMPTY,
    FULL,
    Apply,
    Bar,
    Block,
    Content,
    Diff,
    Document,
    Entry,
    Heading,
    Headline,
    Indented,
    Item,
    Labelled,
    Legend,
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
    blocks_of,
)
from akash_sim.output.markup import Html, Parts, joined, sentence, tag
from akash_sim.output.text import fitted, printable

_MARKS = {FULL: "full", DOUBTFUL: "doubtful", EMPTY: "empty"}
_SIGNS = {"-": "del", "+": "ins"}
_LONGEST_QUOTE = 160

_FILE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>akash-sim report</title>
<style>{style}</style>
<main class="report saved"><h1>akash-sim report</h1>{body}</main>
</html>
"""


def write_html(document: Document) -> str:
    """Return a whole file, in ASCII. Its policy allows its own style, and nothing else."""
    style = files(__package__).joinpath("report.css").read_text("ascii")
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    body = HtmlWriter().write(document).encode("ascii", "xmlcharrefreplace").decode()
    return _FILE.format(policy=policy, style=style, body=body)


class HtmlWriter:
    """Draws blocks. What the web page can do more, it adds in `place` and `apply`."""

    def write(self, content: Content) -> Html:
        return joined(map(self._block, blocks_of(content)))

    def place(self, place: str) -> Html:
        return tag("span.place", place)

    def apply(self, fix: Apply) -> Parts:
        return None

    def _block(self, block: Block) -> Parts:
        match block:
            case Section(blocks):
                first = next(iter(blocks), None)
                kind = f"card.{tone_class(first.tone)}" if isinstance(first, Title) else ""
                inside = self.write(blocks)
                return tag(f"section.{kind}", inside) if inside else None
            case Indented(blocks):
                return self.write(blocks)
            case Headline(label, text, tone, details):
                words = (
                    tag(f"span.badge.{tone_class(tone)}", label),
                    " ",
                    tag("span", sentence(text)),
                )
                return tag("h2.headline", words), self.write(details)
            case Title(label, text):
                return tag("p.title", tag("span.label", label), " ", sentence(text))
            case Heading(text, columns, rest):
                named = tag("span.figures", " / ".join(columns), " ") if columns else None
                return tag("h3", named, tag("span.words", sentence(f"{text} {rest}")))
            case Paragraph(text, label):
                return tag("p", _label(label), sentence(text))
            case Item(text):
                return tag("p.item", sentence(text))
            case Line(text, literal):
                return tag("p", sentence(text), literal and [" ", tag("code", literal)])
            case Remark(note, label):
                below: Content = [Listing(note.literals), map(Item, note.rows)]
                return tag("p", _label(label), sentence(note.text)), self.write(below)
            case Listing(lines):
                return _lines(tag("span", line) for line in lines) if lines else None
            case Quote():
                return tag("div.quote", self.place(block.place), _excerpt(block))
            case Transcript(place, numbered):
                rows = (tag("span", tag("span.gutter", str(at)), text) for at, text in numbered)
                return tag("div.quote", self.place(place), _lines(rows))
            case Diff(place, signed):
                rows = (tag(_SIGNS[sign], tag("span.gutter", sign), text) for sign, text in signed)
                return tag("div.quote", self.place(place), _lines(rows))
            case Bar():
                return figure(block)
            case Table():
                return _table(block)
            case Entry(figures, text, tone, details):
                said = tag("div", tag("p", sentence(text)), self.write(details))
                shown = tag("div.figures", (tag("span", figure(each)) for each in figures))
                return tag(f"div.entry.{tone_class(tone)}", shown, said)
            case Labelled(label, texts):
                items = (tag("dd", sentence(text)) for text in texts)
                return tag("dl", tag("dt", label), items) if texts else None
            case Apply():
                return self.apply(block)


def tone_class(tone: Tone | None) -> str:
    return tone.name.lower() if tone else ""


def figure(shown: str | Bar) -> Parts:
    """Draw a cell or a figure. A bar is SVG, as a strict policy allows no style on an element."""
    if isinstance(shown, Legend):
        marks = shown.meanings()
        return [tag("span.legend", tag(f"i.{_MARKS[mark]}"), text) for mark, text in marks]
    if isinstance(shown, str):
        return sentence(shown)

    def share(amount: int) -> str:
        return f"{100 * amount / max(1, shown.total):.1f}%"

    drawing = tag(
        "svg",
        tag("rect.empty", width="100%", height=8),
        tag("rect.doubtful", width=share(shown.full + shown.doubtful), height=8),
        tag("rect.full", width=share(shown.full), height=8),
        None
        if shown.limit is None
        else tag("rect.limit", x=share(shown.limit), y=-4, width=2, height=16),
        aria_hidden="true",
    )
    return tag("span.bar", drawing, shown.caption and tag("span", shown.caption))


def _label(label: str) -> Parts:
    return label and [tag("b", f"{label}:"), " "]


def _lines(rows: Iterable[Html]) -> Html:
    return tag("pre", rows)


def _excerpt(quote: Quote) -> Parts:
    if quote.line is None:
        return None
    line = fitted(printable(quote.line), _LONGEST_QUOTE)
    text, start, end = line.text, line.start, line.end
    marked = text[:start], tag("mark", text[start:end]), text[end:]
    return _lines([tag("span", tag("span.gutter", str(quote.number)), marked)])


def _table(table: Table) -> Html:
    head = tag("tr", (tag("th" if header else "td", figure(header)) for header in table.headers))
    rows = (tag("tr", (tag("td", figure(cell)) for cell in row)) for row in table.rows)
    # It may be wider than a phone, and must then scroll by keyboard too.
    return tag("div.table", tag("table", tag("thead", head), tag("tbody", rows)), tabindex=0)
