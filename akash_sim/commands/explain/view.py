"""The answer of `explain`: for people, as the tables of the manual, and as JSON."""

from collections.abc import Iterator
from itertools import groupby

from akash_sim.commands.explain.run import ExplainReport
from akash_sim.output import document_of
from akash_sim.output.document import (
    Content,
    Heading,
    Headline,
    Indented,
    Paragraph,
    Rank,
    Section,
    Title,
    Tone,
)
from akash_sim.output.json import Json, fields, json_of


@document_of.register(ExplainReport)
def explain_view(report: ExplainReport, verbose: bool) -> Iterator[Content]:
    if len(report.explanations) == 1:
        (entry,) = report.explanations
        headline = Headline(entry.code, f"({entry.topic})")
        remedy = Paragraph(entry.remedy, "What to do")
        yield Section([headline, Section(Paragraph(entry.meaning)), Section(remedy)], Rank.VERDICT)
        return

    for topic, entries in groupby(report.explanations, lambda entry: entry.topic):
        meanings = (Title(entry.code, entry.meaning, Tone.INFO) for entry in entries)
        yield Section([Heading(topic), Indented(meanings)], Rank.DETAIL)


def as_markdown(report: ExplainReport) -> str:
    sections = (
        f"## {topic}\n\n| Code | Meaning | What to do |\n|---|---|---|\n"
        + "".join(f"| `{entry.code}` | {entry.meaning} | {entry.remedy} |\n" for entry in entries)
        for topic, entries in groupby(report.explanations, lambda entry: entry.topic)
    )
    return "\n".join(sections)


@json_of.register(ExplainReport)
def _json(report: ExplainReport) -> Json:
    names = "code", "topic", "meaning", "remedy"
    return {"codes": [fields(explanation, *names) for explanation in report.explanations]}
