"""Reports as JSON. docs/report.schema.json is the contract."""

from decimal import Decimal
from typing import Any

from akash_sim.diagnose.obstacles import describe_obstacle
from akash_sim.diagnose.summary import names_of_supplies
from akash_sim.model.attributes import Attributes
from akash_sim.model.cluster import UNLIMITED, Interconnect, Node, Resource, Supply, Totals
from akash_sim.model.decision import Offer
from akash_sim.model.finding import Finding, Note
from akash_sim.model.fix import Fix, Safety
from akash_sim.model.gpu import Card
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.host import HostReport
from akash_sim.model.missing import Missing
from akash_sim.model.money import Coin
from akash_sim.model.order import Order, Unit
from akash_sim.model.placement import (
    ClassNotMounted,
    HoldsPeer,
    InterconnectDiffers,
    NoInterconnect,
    Obstacle,
    RoomLeft,
    Shortage,
    UnitPlacement,
    WrongArchitecture,
    WrongCards,
)
from akash_sim.model.provider import (
    CustomScript,
    DoesNotStart,
    RandomPricing,
    ScalePricing,
    ScriptWithoutUact,
    StockScript,
)
from akash_sim.model.quantity import format_duration
from akash_sim.model.report import (
    AttributesReport,
    BidReport,
    CheckReport,
    Consulted,
    ExplainReport,
    Fixing,
    GroupReport,
    InventoryReport,
    OrderReport,
    Probe,
)
from akash_sim.source.secrets import shown_value
from akash_sim.source.text import Span

SCHEMA_VERSION = 1

Json = dict[str, Any]

_OBSTACLE_KINDS = {
    Shortage: "shortage",
    WrongCards: "cards",
    ClassNotMounted: "storage-class",
    WrongArchitecture: "architecture",
    NoInterconnect: "no-interconnect",
    HoldsPeer: "holds-peer",
    InterconnectDiffers: "interconnect-differs",
    Missing: "unknown",
}
_STRATEGIES: dict[type, str] = {
    StockScript: "stock",
    ScriptWithoutUact: "stock-without-uact",
    CustomScript: "custom",
    ScalePricing: "scale",
    DoesNotStart: "scale",
    RandomPricing: "random",
}


def location(span: Span) -> Json:
    return {"file": span.source.name, "line": span.line, "column": span.column}


def finding(found: Finding) -> Json:
    return {
        "code": found.code.value,
        "severity": found.severity.value,
        "message": found.message,
        "location": found.span and location(found.span),
        "notes": [_note(note) for note in found.notes],
        "help": [_note(note) for note in found.help],
        "fixes": [_fix(fix) for fix in found.fixes],
    }


def _fix(fix: Fix) -> Json:
    return {
        "title": fix.title,
        "safe": fix.safety is Safety.SAFE,
        "safety": fix.safety.value,
        "sides": [side.value for side in fix.sides],
        "file": fix.file,
        "diff": fix.diff,
        "verdict_after": fix.verdict_after,
        "outcome": fix.outcome,
    }


def _fixing(fixing: Fixing | None) -> Json | None:
    if fixing is None:
        return None
    applied = fixing.applied and _fix(fixing.applied)
    return {"file": fixing.file, "applied": applied, "awaits_upgrade": fixing.awaits_upgrade}


def _note(note: Note) -> Json:
    return {"text": note.text, "items": [*note.literals, *note.rows]}


def bid_report(report: BidReport) -> Json:
    return {
        "verdict": report.verdict.value,
        "client_version": report.client.version,
        "provider_version": report.provider.rules.version,
        "groups": [group_report(group, report.findings) for group in report.groups],
        "assumptions": list(report.assumptions),
        "not_checked": list(report.not_checked),
        "sources": sources(report.sources),
        "fixing": _fixing(report.fixing),
    }


def check_report(report: CheckReport) -> Json:
    return {
        "passed": report.passed,
        "provider_version": report.provider.rules.version,
        "findings": [finding(found) for found in report.findings],
        "ignored": report.ignored,
        "fixes": [_fix(fix) for fix in report.fixes],
        "probes": [_probe(probe) for probe in report.probes],
        "assumptions": list(report.assumptions),
        "not_checked": list(report.not_checked),
        "sources": sources(report.sources),
        "fixing": _fixing(report.fixing),
    }


def _probe(probe: Probe) -> Json:
    return {
        "order": probe.title,
        "verdict": probe.verdict.value,
        "stopped_at": probe.stopped_at and probe.stopped_at.value,
        "price": probe.price and coin(probe.price),
        "usd_per_month": dollars(probe.usd_per_month),
        "via_console": probe.via_console,
        "would_run": probe.would_run,
    }


def attributes_report(report: AttributesReport) -> Json:
    findings = [finding(found) for found in report.findings]
    return {"attributes": _attributes(report.attributes), "findings": findings}


def explain_report(report: ExplainReport) -> Json:
    entries = [
        {
            "code": each.code.value,
            "topic": each.topic,
            "meaning": each.meaning,
            "remedy": each.remedy,
        }
        for each in report.explanations
    ]
    return {"codes": entries}


def sources(consulted: tuple[Consulted, ...]) -> list[Json]:
    return [
        {"name": each.name, "kind": each.kind.name.lower().replace("_", "-")} for each in consulted
    ]


def group_report(group: GroupReport, about_files: tuple[Finding, ...] = ()) -> Json:
    decision = group.decision
    return {
        "name": group.name,
        "order_id": decision.order.id and str(decision.order.id),
        "verdict": group.verdict.value,
        "headline": group.headline,
        "stopped_at": group.stopped_at and group.stopped_at.value,
        "log": group.log,
        "price": group.price and coin(group.price),
        "usd_per_month": dollars(group.usd_per_month),
        "ceiling": coin(decision.order.ceiling),
        "offer": decision.offer and [_offer(offer) for offer in decision.offer],
        "room_left": group.room_left and _room_left(group.room_left),
        "steps": [
            {"gate": step.gate.value, "status": step.status.value} for step in decision.steps
        ],
        "placement": [_placement(placement) for placement in decision.placements],
        "findings": [finding(found) for found in (*group.findings, *about_files)],
    }


def _room_left(room: RoomLeft) -> Json:
    return {
        "copies": room.copies,
        "runs_out": names_of_supplies(room),
        "may_be_fewer": room.may_be_fewer,
        "may_be_more": room.may_be_more,
    }


def coin(price: Coin) -> Json:
    return {"amount": price.digits, "denom": price.denom}


def dollars(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{amount:f}"


def _offer(offer: Offer) -> Json:
    return {
        "id": offer.unit.id,
        "count": offer.unit.count,
        "gpu": offer.gpu and str(offer.gpu),
        "nodes": dict(offer.nodes),
    }


def _resource(resource: Resource) -> str:
    return resource.name.lower()


def _placement(placement: UnitPlacement) -> Json:
    return {
        "id": placement.need.unit.id,
        "needs": {_resource(name): amount for name, amount in placement.need.amounts.items()},
        "nodes": [
            {
                "name": visit.node.name,
                "placed": visit.placed,
                "obstacles": [_obstacle(obstacle, visit.node) for obstacle in visit.obstacles],
            }
            for visit in placement.visits
        ],
    }


def _obstacle(obstacle: Obstacle, node: Node) -> Json:
    body: Json = {
        "kind": _OBSTACLE_KINDS[type(obstacle)],
        "message": describe_obstacle(obstacle, node).detail,
    }
    if isinstance(obstacle, Shortage):
        body.update(resource=_resource(obstacle.resource), asked=obstacle.asked, free=obstacle.free)
    elif isinstance(obstacle, WrongCards):
        body.update(asked=obstacle.asked, qualifying=obstacle.qualifying)
    return body


def order_report(report: OrderReport) -> Json:
    window = report.orders[0].reclamation
    return {
        "groups": [_group_spec(order) for order in report.orders],
        "order_ids": [order.id and str(order.id) for order in report.orders],
        "reclamation": window and {"min_window": format_duration(window.nanoseconds)},
        "findings": [finding(found) for found in report.findings],
        "assumptions": list(report.assumptions),
    }


def _attributes(attributes: Attributes) -> list[Json]:
    return [{"key": each.key, "value": shown_value(each.value, each.span)} for each in attributes]


def _group_spec(order: Order) -> Json:
    """As the chain's command line prints one."""
    signed_by = {"all_of": list(order.signed_by.all_of), "any_of": list(order.signed_by.any_of)}
    return {
        "name": order.name,
        "requirements": {"signed_by": signed_by, "attributes": _attributes(order.attributes)},
        "resources": [_resource_unit(unit) for unit in order.units],
    }


def _resource_unit(unit: Unit) -> Json:
    def amount(key: str, value: int, attributes: Attributes) -> Json:
        return {key: {"val": str(value)}, "attributes": _attributes(attributes)}

    resource = {
        "id": unit.id,
        "cpu": amount("units", unit.cpu, unit.cpu_attributes),
        "memory": amount("quantity", unit.memory, ()),
        "storage": [
            {"name": volume.name, **amount("quantity", volume.size, volume.attributes)}
            for volume in unit.volumes
        ],
        "gpu": amount("units", unit.gpus, unit.gpu_attributes),
        "endpoints": [
            {"kind": endpoint.kind.name, "sequence_number": endpoint.sequence_number}
            for endpoint in unit.endpoints
        ],
    }
    price = {"denom": unit.price.denom, "amount": f"{unit.price.amount:.18f}"}
    return {"resource": resource, "count": unit.count, "price": price}


def inventory_report(report: InventoryReport) -> Json:
    """Null is a section that no input gives."""
    provider, cluster = report.provider, report.provider.cluster
    attributes, audits, levels = provider.attributes, provider.audits, provider.overcommit
    nodes, pools, ips = cluster.nodes, cluster.pools, cluster.leased_ips
    return {
        "provider_version": provider.rules.version,
        "owner": provider.owner,
        "attributes": None if isinstance(attributes, Missing) else _attributes(attributes),
        "audits": None
        if isinstance(audits, Missing)
        else {auditor: _attributes(signed) for auditor, signed in audits.items()},
        "pricing": _STRATEGIES.get(type(provider.pricing)),
        "overcommit": {"cpu": levels.cpu, "memory": levels.memory, "storage": levels.storage},
        "ip_operator": None if isinstance(provider.ip_operator, Missing) else provider.ip_operator,
        "nodes": None if isinstance(nodes, Missing) else [_node(node) for node in nodes],
        "storage": None
        if isinstance(pools, Missing)
        else {name: _supply(pool) for name, pool in pools.items()},
        "leased_ips": None if isinstance(ips, Missing) else _supply(ips),
        "totals": cluster.totals and _totals(cluster.totals),
        "storage_classes": {
            name: {"provisioner": each.provisioner, "labelled": each.labelled}
            for name, each in cluster.classes.known.items()
        },
        "hosts": [_host(host, report.gpu_table) for host in provider.hosts],
        "sources": sources(report.sources),
        "findings": [finding(found) for found in report.findings],
        "assumptions": list(report.assumptions),
    }


def _totals(totals: Totals) -> Json:
    return {
        "resources": {_resource(name): _supply(supply) for name, supply in totals.supplies.items()},
        "persistent": totals.persistent and _supply(totals.persistent),
        "cards": None if totals.cards is None else [_card(card) for card in totals.cards],
    }


def _host(host: HostReport, table: GpuTable) -> Json:
    cards = [
        {
            "name": card.name,
            "pci_id": card.pci_id,
            "mebibytes": card.mebibytes,
            "model": variant.model if (variant := table.by_pci_id(card.pci_id or "")) else None,
        }
        for card in host.cards
    ]
    faults = [fault.value for fault in host.faults]
    return {"tool": host.tool.value, "node": host.node, "cards": cards, "faults": faults}


def _supply(supply: Supply) -> Json:
    return {
        "allocatable": -1 if supply.total == UNLIMITED else supply.total,
        "allocated": supply.allocated,
        "free": None if supply.free == UNLIMITED else supply.free,
    }


def _node(node: Node) -> Json:
    readings, classes, adapters = node.card_readings, node.storage_classes, node.interconnect
    return {
        "name": node.name,
        "excluded": node.exclusion and node.exclusion.value.replace(" ", "-"),
        "resources": {_resource(name): _supply(supply) for name, supply in node.supplies.items()},
        "card_readings": None
        if isinstance(readings, Missing)
        else [[_card(card) for card in cards] for cards in readings],
        "storage_classes": None if classes is None else sorted(classes),
        "fabric": adapters.fabric if isinstance(adapters, Interconnect) else None,
        "architecture": node.architecture,
        "taints": [{"key": taint.key, "effect": taint.effect} for taint in node.taints],
    }


def _card(card: Card) -> Json:
    return {
        "vendor": card.vendor,
        "model": card.model,
        "ram": card.ram,
        "interface": card.interface,
        "count": card.count,
    }
