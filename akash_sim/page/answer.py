"""An answer to the page: what to show, what to underline, and the fixes behind its buttons."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from attrs import Factory, define

import akash_sim
from akash_sim.model.finding import Finding, InputError, Report
from akash_sim.output import document_of
from akash_sim.output.document import Apply, Content, Flag, blocks_of
from akash_sim.output.html import HtmlWriter
from akash_sim.output.markup import Html, Parts, joined, tag
from akash_sim.source.text import Span

_PLACE = re.compile(r"(.+?):(\d+)(?::\d+|(?:, \d+)*)")
_MOST_MARKS = 200


@define
class Answer(HtmlWriter):
    """Collects the fixes while it draws them."""

    reports: Sequence[Report]
    html: Html = Factory(Html)
    marked: Sequence[Finding] = ()
    opened: Mapping[str, str] = Factory(dict)  # the text of files that came as bytes
    pastes: Collection[str] = ()  # files of which a fix knows only a part, and would lose the rest
    _fixes: list[Mapping[str, str]] = Factory(list)

    def write(self, content: Content) -> Html:
        return super().write(block for block in blocks_of(content) if not isinstance(block, Flag))

    def place(self, place: str) -> Html:
        if found := _PLACE.fullmatch(place):
            return tag("button.place", place, data_file=found[1], data_line=found[2])
        return super().place(place)

    def apply(self, fix: Apply) -> Parts:
        if not fix.edited:
            return None
        if any(name in self.pastes for name in fix.edited):
            return tag(
                "p.aside", "To apply this here, give that file alone, with nothing around it."
            )
        self._fixes.append(fix.edited)
        kind, words = (
            ("loss", "Apply, and accept the loss") if fix.is_a_loss else ("apply", "Apply")
        )
        return tag(f"button.{kind}", words, data_fix=len(self._fixes) - 1)

    def showing(self, *parts: Parts) -> "Answer":
        self.html = joined(parts)
        return self

    def as_json(self, with_report: bool) -> dict[str, Any]:
        found = dict.fromkeys(self.marked)
        marks = (_mark(finding, finding.span) for finding in found if finding.span)
        return {
            "html": self.html,
            "marks": list(marks)[:_MOST_MARKS],
            "fixes": self._fixes,
            "opened": self.opened,
            "markdown": "\n".join(map(akash_sim.to_markdown, self.reports)),
            "report": akash_sim.to_json(self.reports[0]) if with_report else None,
        }


def refusal(error: InputError) -> Answer:
    answer = Answer([error], marked=error.findings)
    heading = tag("h2.headline", tag("span.badge.bad", "BAD INPUT"), " Mend this first")
    return answer.showing(heading, answer.write(document_of(error, False)))


def folded(summary: str, *parts: Parts) -> Html:
    return tag("details", tag("summary", summary), parts)


def _mark(finding: Finding, span: Span) -> dict[str, Any]:
    """Return an underline, within one line. Its columns count characters, from 0."""
    length = min(span.end, span.first_line().end) - span.start
    return {
        "file": span.source.name,
        "line": span.line,
        "from": span.column - 1,
        "to": span.column - 1 + length,
        "severity": finding.severity.value,
        "message": finding.message,
    }
