"""The answer of `order` as text."""

from collections import Counter

from akash_sim.model.attributes import pair
from akash_sim.model.money import per_block_and_month, plain
from akash_sim.model.order import EndpointKind, Order, Unit, Volume
from akash_sim.model.quantity import format_bytes, format_cpu, format_duration
from akash_sim.model.report import OrderReport
from akash_sim.model.wording import counted
from akash_sim.render.findings import write_findings
from akash_sim.render.page import Page, Style

_ENDPOINTS = {
    EndpointKind.SHARED_HTTP: "HTTP route",
    EndpointKind.RANDOM_PORT: "random port",
    EndpointKind.LEASED_IP: "leased IP route",
}


def write_orders(page: Page, report: OrderReport) -> None:
    for order in report.orders:
        _write_order(page, order)
    write_findings(page, report.findings)
    page.gap()
    page.labelled("assumed", report.assumptions)


def _write_order(page: Page, order: Order) -> None:
    page.gap()
    ceiling = per_block_and_month(order.ceiling, akt_usd=None)
    page.paragraph(f"{order.title}: pays at most {ceiling}", "ORDER  ", style=Style.INFO)
    page.labelled("  requires", map(pair, order.attributes))
    page.labelled("  all of", (f"signed by {auditor}" for auditor in order.signed_by.all_of))
    page.labelled("  any of", (f"signed by {auditor}" for auditor in order.signed_by.any_of))
    if order.reclamation:
        window = format_duration(order.reclamation.nanoseconds)
        page.labelled("  notice", [f"a reclamation window of at least {window}"])
    for unit in order.units:
        _write_unit(page, unit)


def _write_unit(page: Page, unit: Unit) -> None:
    page.gap()
    price = f"{plain(unit.price.amount)} {unit.price.denom}"
    page.paragraph(f"{unit.name}: {counted(unit.count, 'replica')}, each at most {price}", "  ")
    page.labelled("    cpu", [", ".join((format_cpu(unit.cpu), *map(pair, unit.cpu_attributes)))])
    page.labelled("    memory", [format_bytes(unit.memory)])
    page.labelled("    storage", map(_describe_volume, unit.volumes))
    if unit.gpus:
        keys = [attribute.key for attribute in unit.gpu_keys]
        page.labelled("    gpus", [str(unit.gpus)])
        page.labelled("    any of" if len(keys) > 1 else "    gpu key", keys)
        if unit.interconnect_group is not None:
            page.labelled("", [f"in the interconnect group {unit.interconnect_group}"])
    if kinds := Counter(endpoint.kind for endpoint in unit.endpoints):
        routes = (counted(number, _ENDPOINTS[kind]) for kind, number in kinds.items())
        page.labelled("    exposes", [", ".join(routes)])


def _describe_volume(volume: Volume) -> str:
    return ", ".join((f"{format_bytes(volume.size)} {volume.name}", *map(pair, volume.attributes)))
