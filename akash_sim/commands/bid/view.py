"""What `bid` shows: the verdict first, then each blocker, then what it rests on."""

from collections import Counter
from collections.abc import Iterable, Iterator

from attrs import evolve

from akash_sim.commands.bid.report import BidReport
from akash_sim.diagnose.bid.obstacles import describe_need, describe_visit, evidence
from akash_sim.diagnose.bid.summary import describe_room_left
from akash_sim.model.cluster import Node
from akash_sim.model.decision import Gate, Offer, Status, Verdict
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.money import per_block_and_month
from akash_sim.model.report import GroupReport
from akash_sim.model.wording import counted, listed, where
from akash_sim.output import document_of
from akash_sim.output.document import (
    Content,
    Headline,
    Indented,
    Item,
    Labelled,
    Paragraph,
    Rank,
    Remark,
    Section,
)
from akash_sim.output.sections import (
    VERDICT_TONES,
    finding_sections,
    fix_result_section,
    fix_with_its_flag,
    footer,
    inputs_read,
)

# Findings whose help is no more than any complete fix shows.
_HELP_IS_IN_THE_FIX = (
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
_CLIENTS = {"today": "today's client", "console": "Console's client"}
_LIKELY = {
    Verdict.BID: "its quote is within the ceiling",
    Verdict.DECLINE: "it will likely decline, as its quote is above the ceiling",
    None: "its quote may be on either side of the ceiling",
}
_UNPASSED = {Status.FAIL: "failed", Status.UNKNOWN: "unknown", Status.SKIPPED: "skipped"}


@document_of.register(BidReport)
def bid_view(report: BidReport, verbose: bool) -> Iterator[Content]:
    groups = report.groups
    is_from_sdl = groups[0].decision.order.is_from_sdl
    yield fix_result_section(
        report.fixing, (fix for finding in report.all_findings for fix in finding.fixes)
    )
    if len(groups) > 1:
        what = f"{len(groups)} {'groups' if is_from_sdl else 'orders'}"
        verdicts = listed(map(_summary, groups), most=20)
        counts = Counter(group.verdict for group in groups)
        tally = listed(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
        summary = Paragraph(f"{what}, each decided on its own: {verdicts}")
        yield Section(summary, Rank.VERDICT, gist=Paragraph(f"{what}: {tally}"))

    # Each group keeps its own blockers. Anything else, such as a missing fact, is said once.
    said: set[Finding] = set()
    for group in groups:
        yield _group(group, report, said, verbose)
        if verbose:
            yield _trace(group, report)
        elif len(groups) > 1:
            yield Section(_gates(group, report))
    yield finding_sections(finding for finding in report.findings if finding not in said)
    yield (fix_with_its_flag(fix) for finding in report.findings for fix in finding.fixes)

    simulated = f"provider {report.provider.rules.version}"
    if is_from_sdl:
        client = report.client
        simulated += f", {_CLIENTS.get(client.version, client.name)}"
    yield footer(
        [
            _gates(groups[0], report) if len(groups) == 1 and not verbose else None,
            inputs_read(report.sources) if verbose or len(report.sources) > 2 else None,
            Labelled("simulated", [simulated]),
        ],
        Labelled("assumed", report.assumptions or ["nothing"]),
        Labelled("not checked", [", ".join(report.not_checked)]),
    )


def _group(group: GroupReport, report: BidReport, said: set[Finding], verbose: bool) -> Content:
    """Return a group's verdict, causes and fixes, and add to `said` what need not come again."""

    def once(findings: Iterable[Finding]) -> Content:
        unsaid = [finding for finding in findings if finding not in said]
        said.update(unsaid)
        return finding_sections(unsaid)

    errors = [finding for finding in group.findings if finding.severity is Severity.ERROR]
    hiding_gpus = _HIDE_GPUS if group.stopped_at is Gate.CAPACITY else ()
    return [
        verdict_section(group),
        # A source that failed is why a fact is missing, so it comes first.
        once(finding for finding in report.findings if finding.code is Code.SOURCE_FAILED),
        finding_sections(map(_beside_its_fix, errors)),
        once(finding for finding in report.findings if finding.code in hiding_gpus),
        [fix_with_its_flag(fix, verbose) for fix in group.fixes],
        once(finding for finding in group.findings if finding not in errors),
    ]


def verdict_section(group: GroupReport) -> Section:
    """Return a group's verdict, with what the provider logs or where the replicas go."""
    text = f"{group.decision.order.title}: {group.headline}"
    blocks: list[Content] = [Headline(group.verdict.upper(), text, VERDICT_TONES[group.verdict])]
    if group.failure_message:
        text = "the provider logs:" if group.log else "if it gets that far, the provider logs:"
        blocks.append(Remark(Note(text, [group.failure_message])))

    if group.quote:
        from akash_sim.diagnose.quotes import describe_quote

        blocks.append(
            Indented(
                Item(
                    f"{_LIKELY[group.likely]}: {describe_quote(group.quote)}"
                    if group.quote.low
                    else describe_quote(group.quote)
                )
            )
        )

    offers = group.decision.offer if group.verdict is Verdict.BID else None
    placed = [Item(_describe_offer(offer)) for offer in offers or ()]
    room = Item(describe_room_left(group.room_left)) if group.room_left else None
    return Section([blocks, Indented([placed, room])], Rank.VERDICT, gist=blocks)


def _gates(group: GroupReport, report: BidReport) -> Iterator[Content]:
    if group.verdict is Verdict.BID:
        return
    steps = group.decision.steps
    for status, label in _UNPASSED.items():
        if gates := [step.gate for step in steps if step.status is status]:
            yield Labelled(label, [", ".join(gates)])
    passed = sum(step.status is Status.PASS for step in steps)
    yield Labelled("passed", [f"the other {counted(passed, 'gate')} (-v lists them)"])
    yield _price(group, report)


def _price(group: GroupReport, report: BidReport) -> Content:
    if group.price and group.verdict is Verdict.DECLINE:
        return Labelled("price", [per_block_and_month(group.price, report.provider.akt_usd)])
    return None


def _trace(group: GroupReport, report: BidReport) -> Iterator[Content]:
    gates = []
    for step in group.decision.steps:
        mark = "  (the provider stops here)" if step.gate is group.stopped_at and group.log else ""
        gates.append(Labelled(step.status, [step.gate + mark]))
    yield Section([gates, _price(group, report)])

    nodes = report.provider.cluster.known_nodes
    for placement in group.decision.placements:
        visits = {
            visit.node.name: describe_visit(visit) + where(evidence(visit))
            for visit in placement.visits
        }
        rows = (visits.get(node.name) or _describe_unvisited(node) for node in nodes)
        unit = placement.need.unit
        text = f"{unit.name}, {counted(unit.count, 'replica')} of {describe_need(placement.need)}:"
        yield Section(Remark(Note(text, rows=rows), is_alone=True))


def _beside_its_fix(finding: Finding) -> Finding:
    """Return the finding without its help, where a tested diff says the same."""
    if not finding.fixes:
        return finding
    complete = [fix for fix in finding.fixes if fix.is_complete and fix.diffs]
    is_said = bool(complete) and finding.code in _HELP_IS_IN_THE_FIX
    if keys := finding.keys_to_write:
        is_said = all(any(fix.writes(key) for fix in complete) for key in keys)
    return evolve(finding, help=()) if is_said else finding


def _summary(group: GroupReport) -> str:
    order = group.decision.order
    return f"{order.id.dseq if order.id else order.name} ({group.verdict})"


def _describe_offer(offer: Offer) -> str:
    text = f"{offer.unit.name}: {counted(offer.unit.count, 'replica')}"
    if len(offer.nodes) == 1:
        text += f" on {next(iter(offer.nodes))}"
    elif offer.nodes:
        shares = (f"{name} ({replicas})" for name, replicas in offer.nodes.items())
        text += f" on {listed(shares, most=4)}"
    return f"{text}, with {offer.gpu}" if offer.gpu else text


def _describe_unvisited(node: Node) -> str:
    why = f"left out as {node.exclusion.value}" if node.exclusion else "not tried"
    return f"{node.name}: {why}"
