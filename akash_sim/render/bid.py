"""The answer of `bid` as text: verdict first, then each blocker, then what it rests on."""

from attrs import evolve

from akash_sim.diagnose.bid.obstacles import describe_need, describe_visit, evidence
from akash_sim.diagnose.bid.summary import describe_room_left
from akash_sim.model.cluster import Node
from akash_sim.model.decision import Gate, Offer, Status, Verdict
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.money import per_block_and_month
from akash_sim.model.report import BidReport, GroupReport
from akash_sim.model.rules import TODAYS_CLIENT
from akash_sim.model.wording import counted, listed, where
from akash_sim.render.findings import write_findings, write_note
from akash_sim.render.fixes import write_fix, write_fixing
from akash_sim.render.inventory import write_sources
from akash_sim.render.page import Page, Style

VERDICT_STYLES = {Verdict.BID: Style.GOOD, Verdict.DECLINE: Style.BAD, Verdict.UNKNOWN: Style.DOUBT}
# Findings whose help is no more than any complete fix shows.
_MENDED = (
    Code.PRICE_ABOVE_CEILING,
    Code.NO_NODE_FITS,
    Code.SPREAD_OVER_NODES,
    Code.NEEDS_ON_DIFFERENT_NODES,
    Code.GPU_MODEL_MISSPELT,
    Code.GPU_RAM_MISSPELT,
)
# These are the likely cause of a lack of room, so they come before advice to ask for less.
_HIDE_GPUS = (
    Code.GPU_NOT_REGISTERED,
    Code.GPU_NOT_COUNTED,
    Code.GPU_NOT_RECOGNISED,
    Code.GPU_NOT_IN_TABLE,
    Code.GPU_HELD_BY_NOTHING,
    Code.NVIDIA_DRM_NOT_LOADED,
    Code.INVENTORY_STALE,
    Code.NODE_NOT_IN_INVENTORY,
    Code.HOST_FAULT,
)
_UNPASSED = {Status.FAIL: "failed", Status.UNKNOWN: "unknown", Status.SKIPPED: "skipped"}


def write_bid(page: Page, report: BidReport, verbose: bool) -> None:
    write_fixing(page, report.fixing, (fix for group in report.groups for fix in group.fixes))
    is_from_sdl = report.groups[0].decision.order.is_from_sdl
    if len(report.groups) > 1:
        verdicts = listed((_summary(group) for group in report.groups), most=20)
        what = "groups" if is_from_sdl else "orders"
        page.paragraph(f"{len(report.groups)} {what}, each decided on its own: {verdicts}")

    failures = [each for each in report.findings if each.code is Code.SOURCE_FAILED]
    hidden_gpus = [each for each in report.findings if each.code in _HIDE_GPUS]
    written: set[Finding] = set(failures)
    for group in report.groups:
        page.gap()
        write_verdict(page, group)
        # A source that failed is why a fact is missing, so it comes first.
        write_findings(page, failures if group is report.groups[0] else ())
        # Each group keeps its own blockers. How to supply a missing fact is said once.
        unsaid = [each for each in group.findings if each not in written]
        write_findings(page, (_beside_its_fix(e) for e in unsaid if e.severity is Severity.ERROR))
        if group.stopped_at is Gate.CAPACITY:
            write_findings(page, [each for each in hidden_gpus if each not in written])
            written.update(hidden_gpus)
        for fix in group.fixes:
            write_fix(page, fix, verbose)
        write_findings(page, (each for each in unsaid if each.severity is not Severity.ERROR))
        written.update(each for each in group.findings if each.severity is not Severity.ERROR)
        if verbose:
            _write_trace(page, group, report)
        elif len(report.groups) > 1:
            page.gap()
            _write_gates(page, group, report)
    write_findings(page, (each for each in report.findings if each not in written))

    page.gap()
    if len(report.groups) == 1 and not verbose:
        _write_gates(page, report.groups[0], report)
    if verbose or len(report.sources) > 2:
        write_sources(page, report.sources)
    simulated = f"provider {report.provider.rules.version}"
    if is_from_sdl:
        client = report.client
        simulated += ", today's client" if client == TODAYS_CLIENT else f", client {client.version}"
    page.labelled("simulated", [simulated])
    page.labelled("assumed", report.assumptions or ["nothing"])
    page.labelled("not checked", [", ".join(report.not_checked)])


def _beside_its_fix(finding: Finding) -> Finding:
    """Help is left out where a tested diff says the same."""
    if not finding.fixes:
        return finding
    complete = [fix for fix in finding.fixes if fix.is_complete and fix.diffs]
    is_said = bool(complete) and finding.code in _MENDED
    if keys := finding.keys_to_write:
        is_said = all(any(fix.writes(key) for fix in complete) for key in keys)
    return evolve(finding, help=()) if is_said else finding


def _summary(group: GroupReport) -> str:
    order = group.decision.order
    return f"{order.id.dseq if order.id else order.name} ({group.verdict})"


def write_verdict(page: Page, group: GroupReport) -> None:
    lead = f"{group.verdict.upper()}  "
    page.paragraph(
        f"{group.decision.order.title}: {group.headline}", lead, style=VERDICT_STYLES[group.verdict]
    )
    if group.failure_message:
        text = "the provider logs:" if group.log else "if it gets that far, the provider logs:"
        write_note(page, Note(text, [group.failure_message]))
    if group.verdict is Verdict.BID:
        for offer in group.decision.offer or ():
            page.paragraph(_describe_offer(offer), "  ", hang=4)
    if group.room_left:
        page.paragraph(describe_room_left(group.room_left), "  ", hang=4)


def _describe_offer(offer: Offer) -> str:
    text = f"{offer.unit.name}: {counted(offer.unit.count, 'replica')}"
    if len(offer.nodes) == 1:
        text += f" on {next(iter(offer.nodes))}"
    elif offer.nodes:
        text += f" on {listed((f'{name} ({n})' for name, n in offer.nodes.items()), most=4)}"
    return f"{text}, with {offer.gpu}" if offer.gpu else text


def _write_gates(page: Page, group: GroupReport, report: BidReport) -> None:
    if group.verdict is Verdict.BID:
        return
    steps = group.decision.steps
    for status, label in _UNPASSED.items():
        if gates := [step.gate for step in steps if step.status is status]:
            page.labelled(label, [", ".join(gates)])
    passed = sum(step.status is Status.PASS for step in steps)
    page.labelled("passed", [f"the other {counted(passed, 'gate')} (-v lists them)"])
    _write_price(page, group, report)


def _write_price(page: Page, group: GroupReport, report: BidReport) -> None:
    if group.price and group.verdict is Verdict.DECLINE:
        page.labelled("price", [per_block_and_month(group.price, report.provider.akt_usd)])


def _write_trace(page: Page, group: GroupReport, report: BidReport) -> None:
    page.gap()
    for step in group.decision.steps:
        mark = "  (the provider stops here)" if step.gate is group.stopped_at and group.log else ""
        page.labelled(step.status, [step.gate + mark])
    _write_price(page, group, report)

    nodes = report.provider.cluster.known_nodes
    for placement in group.decision.placements:
        page.gap()
        visits = {
            visit.node.name: describe_visit(visit) + where(evidence(visit))
            for visit in placement.visits
        }
        rows = (visits.get(node.name) or _describe_unvisited(node) for node in nodes)
        unit = placement.need.unit
        text = f"{unit.name}, {counted(unit.count, 'replica')} of {describe_need(placement.need)}:"
        write_note(page, Note(text, rows=rows), lead="")


def _describe_unvisited(node: Node) -> str:
    why = f"left out as {node.exclusion.value}" if node.exclusion else "not tried"
    return f"{node.name}: {why}"
