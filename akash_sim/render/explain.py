"""The answer of `explain` as text or Markdown."""

from itertools import groupby

from akash_sim.model.report import ExplainReport
from akash_sim.render.page import Page, Style


def write_explanations(page: Page, report: ExplainReport) -> None:
    if len(report.explanations) == 1:
        (entry,) = report.explanations
        page.paragraph(f"({entry.topic})", f"{entry.code}  ", style=Style.INFO)
        page.gap()
        page.paragraph(entry.meaning)
        page.gap()
        page.paragraph(entry.remedy, "What to do: ", hang=0, style=Style.GOOD)
        return
    for topic, entries in groupby(report.explanations, lambda entry: entry.topic):
        page.gap()
        page.line("", topic, Style.STRONG)
        for entry in entries:
            page.paragraph(entry.meaning, f"  {entry.code}: ", hang=4, style=Style.INFO)


def as_markdown(report: ExplainReport) -> str:
    sections = (
        f"## {topic}\n\n| Code | Meaning | What to do |\n|---|---|---|\n"
        + "".join(f"| `{each.code}` | {each.meaning} | {each.remedy} |\n" for each in entries)
        for topic, entries in groupby(report.explanations, lambda entry: entry.topic)
    )
    return "\n".join(sections)
