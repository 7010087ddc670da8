"""One provider of the market in full: every gate, and its nodes with the order placed on them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from attrs import evolve

import akash_sim
from akash_sim.commands.bid.view import verdict_section
from akash_sim.diagnose.bid.obstacles import describe_obstacles
from akash_sim.model.cluster import UNLIMITED, Node, Resource
from akash_sim.model.decision import Decision, Gate, Status, Verdict
from akash_sim.model.finding import Code
from akash_sim.model.provider import Provider
from akash_sim.model.report import GroupReport
from akash_sim.model.wording import counted
from akash_sim.output.document import (
    DOUBTFUL,
    EMPTY,
    FULL,
    Bar,
    Headline,
    Labelled,
    Legend,
    Section,
    Tone,
)
from akash_sim.output.html import figure
from akash_sim.output.markup import Html, Parts, tag
from akash_sim.output.sections import finding_sections, fix_section
from akash_sim.page.answer import Answer
from akash_sim.page.tenant import Sent
from akash_sim.source.text import Source

_GATES = {
    Gate.PROVIDER_ATTRIBUTES: "It has the attributes asked for",
    Gate.ORDER_ATTRIBUTES: "The order has those that it demands",
    Gate.CAPABILITIES: "It advertises the GPUs and storage",
    Gate.VOLUME_COUNT: "It allows that many volumes",
    Gate.AUDITORS: "The auditors have signed",
    Gate.GROUP_VALIDATION: "The order is within its limits",
    Gate.LEASED_IPS: "It has the leased IPs",
    Gate.CAPACITY: "Its nodes have room",
    Gate.PRICING: "It can work out a price",
    Gate.MAX_PRICE: "That is within the ceiling",
    Gate.CHAIN_BID: "The chain takes the bid",
}
_STATUSES = {
    Status.PASS: ("good", "yes"),
    Status.FAIL: ("bad", "no"),
    Status.UNKNOWN: ("doubt", "not known"),
    Status.SKIPPED: ("info", "not reached"),
}
_BY_ITS_QUOTE = {Verdict.BID: ("good", "likely"), Verdict.DECLINE: ("bad", "unlikely")}
_RESOURCES = {
    Resource.GPU: "GPUs",
    Resource.CPU: "CPU",
    Resource.MEMORY: "Memory",
    Resource.EPHEMERAL: "Disk",
}
_MOST_NODES = 24


def provider_answer(sdl: Source, sent: Sent, providers: Sequence[Provider], choice: str) -> Answer:
    """Answer for a button's `choice`: the number of the group, and that of the provider."""
    group_number, provider_number = map(int, choice.split())
    order = akash_sim.order(sdl, **sent).orders[group_number]
    report = akash_sim.simulate(order, providers[provider_number])
    (group,), answer = report.groups, Answer([report])

    # A missing fact's remedy is a file or a flag, and the page takes neither here.
    findings = (finding for finding in group.findings if finding.code is not Code.MISSING_FACT)
    fixes = (fix_section(fix, "tested change") for fix in group.fixes if sdl.name in fix.edited)
    return answer.showing(
        answer.write([_verdict(group), finding_sections(findings), fixes]),
        tag("h3", "Every gate, in the provider's order"),
        _gates(group),
        tag("h3", "Its nodes"),
        _nodes(group.decision, report.provider.cluster.known_nodes),
        tag("section", answer.write(Labelled("assumed", report.assumptions))),
    )


def _verdict(group: GroupReport) -> Section:
    """Return `bid`'s verdict. Where only the price is open, its quote gives the word and colour."""
    section = verdict_section(group)
    headline, *rest = section.blocks
    if not isinstance(headline, Headline) or not group.likely:
        return section
    if group.likely is Verdict.DECLINE:
        headline = evolve(headline, label="UNLIKELY", tone=Tone.BAD)
    elif group.decision.passes_all_but_price:
        headline = evolve(headline, label="LIKELY", tone=Tone.GOOD)
    return Section([headline, rest])


def _gates(group: GroupReport) -> Html:
    rows = []
    for step in group.decision.steps:
        tone, word = _STATUSES[step.status]
        if group.likely and step.gate is Gate.PRICING:
            tone, word = _BY_ITS_QUOTE[Verdict.BID]
        elif group.likely and step.gate is Gate.MAX_PRICE:
            tone, word = _BY_ITS_QUOTE[group.likely]
        rows.append(tag(f"li.{tone}", tag("span", _GATES[step.gate]), " ", tag("b", word)))
    return tag("ol.gates", rows)


def _nodes(decision: Decision, nodes: Sequence[Node]) -> Iterator[Parts]:
    if not nodes:
        yield tag("p", "Its own status was not to be had, so only its totals are known.")
        return

    taken: dict[str, Counter[Resource]] = defaultdict(Counter)
    told = defaultdict(list)
    for placement in decision.placements:
        need = placement.need
        for visit in placement.visits:
            name, placed = visit.node.name, visit.placed
            taken[name].update({part: placed * each for part, each in need.amounts.items()})
            stops = "; ".join(detail for _, detail in describe_obstacles(visit))
            what = f"takes {counted(placed, 'replica')}" if placed else stops
            told[name].append(f"{need.unit.name}: {what}")

    yield tag("p.aside", figure(Legend.of({FULL: "in use", DOUBTFUL: "this order", EMPTY: "free"})))
    shown = sorted(nodes, key=lambda node: not taken[node.name].total())[:_MOST_NODES]
    yield tag("div.nodes", (_node(node, taken[node.name], told[node.name]) for node in shown))
    if len(nodes) > len(shown):
        yield tag("p.aside", f"and {counted(len(nodes) - len(shown), 'more node')}")


def _node(node: Node, taken: Counter[Resource], told: Sequence[str]) -> Html:
    rows = []
    for resource, name in _RESOURCES.items():
        supply = node.supplies[resource]
        if supply.total and supply.total != UNLIMITED:
            bar = Bar(supply.total - supply.free, supply.total, 0, taken[resource])
            free = f"{resource.format(supply.free)} free now"
            rows.append([tag("span", name), figure(bar), tag("span", free)])
    return tag(
        "div.node.chosen" if taken.total() else "div.node",
        tag("p.title", node.name, " ", tag("span.aside", ", ".join(map(str, node.cards)))),
        tag("div.supplies", rows),
        (tag("p.aside", text) for text in told or ["not tried"]),
    )
