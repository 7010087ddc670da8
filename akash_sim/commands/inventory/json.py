"""The answer of `inventory` as JSON."""

from collections.abc import Mapping

from akash_sim.commands.inventory.run import InventoryReport
from akash_sim.commands.inventory.view import describe_pricing
from akash_sim.model.cluster import UNLIMITED, Interconnect, Node, Resource, Supply, Totals
from akash_sim.model.gpu import Card
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.missing import Missing
from akash_sim.model.provider import HostReport
from akash_sim.output.json import Json, fields, json_of


@json_of.register(InventoryReport)
def _report(report: InventoryReport) -> Json:
    provider, cluster = report.provider, report.provider.cluster
    known = cluster.classes.known.items()
    strategy, _ = describe_pricing(provider.pricing)
    return {
        "provider_version": provider.rules.version,
        "owner": provider.owner,
        "attributes": _or_null(provider.attributes),
        "audits": _or_null(provider.audits),
        "pricing": strategy,
        "overcommit": fields(provider.overcommit, "cpu", "memory", "storage"),
        "ip_operator": _or_null(provider.ip_operator),
        "nodes": _or_null(cluster.nodes),
        "storage": _or_null(cluster.pools),
        "leased_ips": _or_null(cluster.leased_ips),
        "totals": cluster.totals,
        "storage_classes": {name: fields(kind, "provisioner", "labelled") for name, kind in known},
        "hosts": [_host(host, report.gpu_table) for host in provider.hosts],
        **fields(report, "sources", "findings", "assumptions"),
    }


def _or_null(section: object) -> object:
    """Return null for a section that no input gives."""
    return None if isinstance(section, Missing) else section


def _resources(supplies: Mapping[Resource, Supply]) -> Json:
    return {resource.name.lower(): supply for resource, supply in supplies.items()}


def _host(host: HostReport, table: GpuTable) -> Json:
    cards = []
    for card in host.cards:
        variant = table.by_pci_id(card.pci_id or "")
        model = variant and variant.model
        cards.append({**fields(card, "name", "pci_id", "mebibytes"), "model": model})
    return {**fields(host, "tool", "node"), "cards": cards, "faults": host.faults}


@json_of.register(Node)
def _node(node: Node) -> Json:
    classes, adapters = node.storage_classes, node.interconnect
    return {
        "name": node.name,
        "excluded": node.exclusion and node.exclusion.value.replace(" ", "-"),
        "resources": _resources(node.supplies),
        "card_readings": _or_null(node.card_readings),
        "storage_classes": None if classes is None else sorted(classes),
        "fabric": adapters.fabric if isinstance(adapters, Interconnect) else None,
        "architecture": node.architecture,
        "taints": [fields(taint, "key", "effect") for taint in node.taints],
    }


@json_of.register(Totals)
def _totals(totals: Totals) -> Json:
    return {"resources": _resources(totals.supplies), **fields(totals, "persistent", "cards")}


@json_of.register(Supply)
def _supply(supply: Supply) -> Json:
    return {
        "allocatable": -1 if supply.total == UNLIMITED else supply.total,
        "allocated": supply.allocated,
        "free": None if supply.free == UNLIMITED else supply.free,
    }


@json_of.register(Card)
def _card(card: Card) -> Json:
    return fields(card, "vendor", "model", "ram", "interface", "count")
