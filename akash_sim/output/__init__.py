"""From a report to what is printed.

A command's view decides what to show, and returns a document. A writer only draws it.
"""

from collections.abc import Callable
from functools import partial, singledispatch

from akash_sim.model.finding import InputError, Report, checked_report
from akash_sim.output.document import Content, Document, File, blocks_of
from akash_sim.output.sections import finding_sections
from akash_sim.output.text import DEFAULT_WIDTH, write_text


@singledispatch
def document_of(report: object, verbose: bool) -> Content:
    """Return what there is to show of a report. Each command registers its view here."""
    raise NotImplementedError(type(report))


@document_of.register(InputError)
def _refusal(report: InputError, verbose: bool) -> Content:
    return finding_sections(report.findings)


def to_text(
    report: Report,
    *,
    verbose: bool = False,
    width: int = DEFAULT_WIDTH,
    colour: bool = False,
    brief: bool = False,
) -> str:
    """Return the text that the command line prints. `verbose` adds every gate and every node."""
    document = _document(report, verbose, partial(write_text, width=width) if brief else None)
    if document and isinstance(document[0], File):
        document = document[:1]  # so that it can be saved as it is
    return write_text(document, width, colour)


def to_markdown(report: Report, *, verbose: bool = False, brief: bool = False) -> str:
    """Return the report as Markdown, for a GitHub issue or a chat."""
    from akash_sim.output.markdown import write_markdown

    return write_markdown(_document(report, verbose, write_markdown if brief else None))


def to_html(report: Report, *, verbose: bool = False, brief: bool = False) -> str:
    """Return the report as one HTML file, which has no script and loads nothing."""
    from akash_sim.output.html import write_html

    return write_html(_document(report, verbose, write_text if brief else None))


def _document(
    report: Report, verbose: bool, brief_for: Callable[[Document], str] | None
) -> Document:
    """Return a report's blocks: all of them, or as few as are brief when that writer draws them."""
    document = blocks_of(document_of(checked_report(report), verbose))
    if brief_for is None:
        return document

    from akash_sim.output.brief import in_brief

    return in_brief(document, brief_for)
