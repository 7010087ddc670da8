"""The answer of `inventory` as JSON."""

from akash_sim.commands.inventory.run import InventoryReport
from akash_sim.model.cluster import UNLIMITED, Interconnect, Node, Supply, Totals
from akash_sim.model.gpu import Card
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.missing import Missing
from akash_sim.model.provider import (
    CustomScript,
    DoesNotStart,
    HostReport,
    RandomPricing,
    ScalePricing,
    ScriptWithoutUact,
    StockScript,
)
from akash_sim.output import json as values
from akash_sim.output.json import Json, json_of

_STRATEGIES: dict[type, str] = {
    StockScript: "stock",
    ScriptWithoutUact: "stock-without-uact",
    CustomScript: "custom",
    ScalePricing: "scale",
    DoesNotStart: "scale",
    RandomPricing: "random",
}


@json_of.register(InventoryReport)
def _inventory_report(report: InventoryReport) -> Json:
    """Null is a section that no input gives."""
    provider, cluster = report.provider, report.provider.cluster
    attributes, audits, levels = provider.attributes, provider.audits, provider.overcommit
    nodes, pools, ips = cluster.nodes, cluster.pools, cluster.leased_ips
    return {
        "provider_version": provider.rules.version,
        "owner": provider.owner,
        "attributes": None if isinstance(attributes, Missing) else values.attributes(attributes),
        "audits": None
        if isinstance(audits, Missing)
        else {auditor: values.attributes(signed) for auditor, signed in audits.items()},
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
        "sources": values.sources(report.sources),
        "findings": values.findings(report.findings),
        "assumptions": list(report.assumptions),
    }


def _totals(totals: Totals) -> Json:
    return {
        "resources": {
            values.resource(name): _supply(supply) for name, supply in totals.supplies.items()
        },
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
        "resources": {
            values.resource(name): _supply(supply) for name, supply in node.supplies.items()
        },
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
