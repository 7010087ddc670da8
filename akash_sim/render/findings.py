"""A finding as text: its message, its line with a pointer, its notes and its help."""

from collections import defaultdict
from collections.abc import Iterable

from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.wording import listed
from akash_sim.render.page import Page, Style, inert
from akash_sim.source.secrets import MASK, Excerpt, excerpt
from akash_sim.source.text import Span

_STYLES = {Severity.ERROR: Style.BAD, Severity.WARNING: Style.DOUBT, Severity.NOTE: Style.INFO}
_ABOUT_A_KEY = (Code.IGNORED, Code.UNKNOWN_KEY, Code.DUPLICATE)
_CUT = "..."


def write_findings(page: Page, findings: Iterable[Finding]) -> None:
    """Findings that differ only in their place are written once, with the other places."""
    alike = defaultdict(list)
    for finding in findings:
        alike[finding.code, finding.message, finding.notes, finding.help].append(finding)

    for first, *others in alike.values():
        page.gap()
        style = _STYLES[first.severity]
        page.paragraph(first.message, f"{first.severity}[{first.code}]: ", hang=2, style=style)
        if first.span:
            page.line(f"{first.span}:{first.span.column}", "  --> ", Style.INFO)
        if first.span and first.quotes_line:
            _write_excerpt(page, first.span, without_value=first.code in _ABOUT_A_KEY)
        if places := dict.fromkeys(str(other.span) for other in others if other.span):
            page.paragraph(f"also at {listed(places, most=4)}", "  ")
        for note in first.notes:
            write_note(page, note)
        for number, note in enumerate(first.help):
            write_note(page, note, "  " if number else "  help: ", Style.GOOD)


def write_note(page: Page, note: Note, lead: str = "  ", style: Style | None = None) -> None:
    one_line = " ".join((note.text, *note.literals))
    if len(note.literals) == 1 and len(lead) + len(one_line) <= page.width:
        page.line(one_line, lead, style)
        return
    page.paragraph(note.text, lead, hang=2 if note.literals or note.rows else None, style=style)
    is_narrow = all(len(literal) + 4 <= page.width for literal in note.literals)
    for literal in note.literals:
        page.line(literal, "    " if is_narrow else "  ")
    for row in note.rows:
        page.paragraph(row, "    ", hang=6)


def _write_excerpt(page: Page, span: Span, without_value: bool) -> None:
    line = excerpt(span, without_value=without_value)
    if line is None or line.text.strip() in ("", MASK):
        return
    gutter = f"  {span.line} | "
    line = _fitted(_printable(line), page.width - len(gutter))
    page.line(line.text, gutter, Style.INFO)
    pointer = " " * line.start + "^" * max(1, line.end - line.start)
    page.line(pointer, "| ".rjust(len(gutter)), Style.INFO)


def _printable(line: Excerpt) -> Excerpt:
    """Indentation says little on a line by itself, and costs columns."""
    text = line.text.replace("\t", " ")
    start = min(line.start, len(text) - len(text.lstrip()))
    return Excerpt(
        inert(text[start:]),
        len(inert(text[start : line.start])),
        len(inert(text[start : line.end])),
    )


def _fitted(line: Excerpt, width: int) -> Excerpt:
    """A long line cut down to the part around its pointer."""
    if len(line.text) <= width:
        return line
    first = max(0, min(line.start, line.end - width + 2 * len(_CUT)))
    text = (_CUT if first else "") + line.text[first:]
    shift = len(text) - len(line.text)
    if len(text) > width:
        text = text[: width - len(_CUT)] + _CUT
    return Excerpt(text, line.start + shift, min(line.end + shift, width))
