"""What `ray` shows: for each demand its verdict, the nodes, the causes and the fixes."""

from collections.abc import Iterator

from akash_sim.commands.ray.report import DemandReport, RayReport, RaySdlReport
from akash_sim.model.decision import RayVerdict
from akash_sim.model.finding import Note
from akash_sim.output import document_of
from akash_sim.output.document import (
    Content,
    File,
    Headline,
    Indented,
    Labelled,
    Paragraph,
    Rank,
    Remark,
    Section,
    Tone,
)
from akash_sim.output.sections import finding_sections, fix_section, footer

_HELPS = {True: "can help", False: "cannot help", None: "may or may not help"}
_WOULD_HELP = {True: "would help", False: "would not help", None: "might help"}
_MOST_NODES = 8
_TONES = {RayVerdict.PLACED: Tone.GOOD, RayVerdict.UNKNOWN: Tone.DOUBT}


@document_of.register(RayReport)
def ray_view(report: RayReport, verbose: bool) -> Iterator[Content]:
    if not report.demands:
        yield Section(Headline("UNKNOWN", "there is nothing to place", Tone.DOUBT), Rank.VERDICT)
    yield (_demand(demand, verbose) for demand in report.demands)
    yield finding_sections(report.findings)
    yield footer(None, Labelled("assumed", report.assumptions))


@document_of.register(RaySdlReport)
def sdl_view(report: RaySdlReport, verbose: bool) -> Content:
    return [File(report.sdl.splitlines()), finding_sections(report.findings)]


def _demand(demand: DemandReport, verbose: bool) -> Iterator[Content]:
    text = demand.demand + (", as Ray itself reports" if demand.is_reported else "")
    headline = Headline(demand.verdict.upper(), text, _TONES.get(demand.verdict, Tone.BAD))
    outlook = Paragraph(_outlook(demand)) if demand.verdict is RayVerdict.PENDING else None
    yield Section([headline, Indented(outlook)], Rank.VERDICT)

    if demand.nodes:
        shown = demand.nodes if verbose else demand.nodes[:_MOST_NODES]
        rows = [f"{names}: {outcome}" for names, outcome in shown]
        if shown != demand.nodes:
            rows.append("and more, which -v shows")
        yield Remark(Note("by node:", rows=rows))
    yield finding_sections(demand.findings)
    yield (fix_section(fix, "fix") for fix in demand.fixes)


def _outlook(demand: DemandReport) -> str:
    scaling = _HELPS[demand.autoscaling_helps]
    if demand.autoscaling_is_off:
        scaling = f"is off; turning it on {_WOULD_HELP[demand.autoscaling_helps]}"
    return f"Waiting {_HELPS[demand.waiting_helps]}. Autoscaling {scaling}."
