"""The answer of `order`, for people and as JSON."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from akash_sim.commands.order.run import OrderReport
from akash_sim.model.attributes import format_attribute
from akash_sim.model.money import per_block_and_month, plain
from akash_sim.model.order import EndpointKind, Order, Unit, Volume
from akash_sim.model.quantity import format_bytes, format_cpu, format_duration
from akash_sim.model.wording import counted
from akash_sim.output import document_of
from akash_sim.output.document import (
    Content,
    Headline,
    Indented,
    Labelled,
    Paragraph,
    Rank,
    Section,
)
from akash_sim.output.group_spec import group_spec
from akash_sim.output.json import Json, fields, json_of
from akash_sim.output.sections import finding_sections, footer

_ENDPOINTS = {
    EndpointKind.SHARED_HTTP: "HTTP route",
    EndpointKind.RANDOM_PORT: "random port",
    EndpointKind.LEASED_IP: "leased IP route",
}


@document_of.register(OrderReport)
def order_view(report: OrderReport, verbose: bool) -> Iterator[Content]:
    for order in report.orders:
        yield Section(_requirements(order), Rank.VERDICT)
        yield (Section(_unit(unit), Rank.DETAIL) for unit in order.units)
    yield finding_sections(report.findings)
    yield footer(None, Labelled("assumed", report.assumptions))


def _requirements(order: Order) -> Iterator[Content]:
    ceiling = per_block_and_month(order.ceiling, akt_usd=None)
    yield Headline("ORDER", f"{order.title}: pays at most {ceiling}")
    yield Labelled("requires", map(format_attribute, order.attributes), depth=1)
    for label, auditors in (("all of", order.signed_by.all_of), ("any of", order.signed_by.any_of)):
        yield Labelled(label, (f"signed by {auditor}" for auditor in auditors), depth=1)
    if order.reclamation:
        window = format_duration(order.reclamation.nanoseconds)
        yield Labelled("notice", [f"a reclamation window of at least {window}"], depth=1)


def _unit(unit: Unit) -> Iterator[Content]:
    price = f"{plain(unit.price.amount)} {unit.price.denom}"
    yield Indented(
        Paragraph(f"{unit.name}: {counted(unit.count, 'replica')}, each at most {price}")
    )

    row = partial(Labelled, depth=2)
    yield row(
        "cpu", [", ".join((format_cpu(unit.cpu), *map(format_attribute, unit.cpu_attributes)))]
    )
    yield row("memory", [format_bytes(unit.memory)])
    yield row("storage", map(_describe_volume, unit.volumes))
    if unit.gpus:
        keys = [attribute.key for attribute in unit.gpu_keys]
        yield row("gpus", [str(unit.gpus)])
        yield row("any of" if len(keys) > 1 else "gpu key", keys)
        if unit.interconnect_group is not None:
            yield row("", [f"in the interconnect group {unit.interconnect_group}"])
    if kinds := Counter(endpoint.kind for endpoint in unit.endpoints):
        routes = (counted(number, _ENDPOINTS[kind]) for kind, number in kinds.items())
        yield row("exposes", [", ".join(routes)])


def _describe_volume(volume: Volume) -> str:
    return ", ".join(
        (f"{format_bytes(volume.size)} {volume.name}", *map(format_attribute, volume.attributes))
    )


@json_of.register(OrderReport)
def _order_report(report: OrderReport) -> Json:
    window = next((order.reclamation for order in report.orders), None)
    return {
        "groups": [group_spec(order) for order in report.orders],
        "order_ids": [order.id and str(order.id) for order in report.orders],
        "reclamation": window and {"min_window": format_duration(window.nanoseconds)},
        **fields(report, "findings", "assumptions"),
    }
