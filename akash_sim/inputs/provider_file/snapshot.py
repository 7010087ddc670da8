"""Merged facts written back as one provider file, with no secret and no script in it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

import yaml
from attrs import evolve

from akash_sim.inputs.facts import CPU, Facts, NodeFacts
from akash_sim.inputs.helm import LETS_ENCRYPT, SCRIPT, STRATEGY
from akash_sim.inputs.pricing import strategy_name
from akash_sim.inputs.provider_file import FORMAT_VERSION
from akash_sim.inputs.provider_file.cluster import PERSISTENT_TOTAL, TOTALS
from akash_sim.inputs.provider_file.nodes import is_resource
from akash_sim.inputs.provider_file.sharing import (
    Document,
    Private,
    checked_private,
    remove_names,
    without_prices,
)
from akash_sim.model.attributes import Attributes
from akash_sim.model.cluster import Interconnect, KubernetesView, Supply, Totals
from akash_sim.model.gpu import PCI_VENDORS, Cards
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.money import plain
from akash_sim.model.provider import HostReport, Provider, Setting, StockScript
from akash_sim.model.quantity import exact_size
from akash_sim.model.rules import DEFAULT_PROVIDER
from akash_sim.source.dumping import Dumper
from akash_sim.source.secrets import masked, shown_value

_HEADING = (
    "# A snapshot by akash-sim: a provider file that holds no secret and no price script.\n"
    "# Use it as in: akash-sim bid deploy.yaml THIS_FILE\n"
)
_LEFT_OUT = {
    Private.PRICES: "# Prices are left out, so no price is computed from it.\n",
    Private.NAMES: "# Names are withheld, so an order that asks for one gets no bid here.\n",
}
# Only that these are set has a bearing, and they may hold credentials.
_WITHHELD = ("whitelist_url", "debug_bid_script")
_PUBLIC_SETTINGS = ("ipoperator", "reclamationWindow")  # a status shows them
# Other labels, such as a cloud's instance ids, say nothing about a bid.
_BEARS_ON_A_BID = re.compile(
    r"akash\.network|[^/]*/capabilities\.|kubernetes\.io/arch$|nvidia\.com/|gpushare$"
    r"|katacontainers\.io/|(?:intel|amd)\.feature\.node\.kubernetes\.io/"
)


class _Dumper(Dumper):
    """A writer with the representers below, which no other is to have."""


class _Quoted(str):
    """A text to be quoted: Helm reads a bare `1e3` or `y` as a number or a flag, unlike PyYAML."""


_Dumper.add_representer(
    _Quoted, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", str(text), '"')
)


def snapshot_writer(
    facts: Facts, provider: Provider, table: GpuTable | None, idle: bool
) -> Callable[..., str]:
    """Return a function that writes the snapshot, and that holds no secret setting itself.

    `table` is one that is not built in. `idle` leaves out all that is in use.
    """
    return partial(
        _write,
        evolve(
            facts, settings={}, other_values={}, running_values={}, installation=None, host_uri=None
        ),
        _settings(facts.settings),
        provider,
        table,
        idle,
    )


def _write(
    facts: Facts,
    settings: Document,
    provider: Provider,
    table: GpuTable | None,
    idle: bool,
    without: Collection[str] | str = (),
) -> str:
    private = checked_private(without)
    document = _document(facts, settings, provider, table, idle)
    if Private.PRICES in private:
        document = without_prices(document)
    if Private.NAMES in private:
        remove_names(document)
    text = yaml.dump(document, Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=100)
    return "".join([_HEADING, *(_LEFT_OUT[part] for part in private), text])


def public_part(facts: Facts, provider: Provider) -> Document:
    """Return a provider file with only such facts as anyone can get of a provider."""
    settings = {name: facts.settings[name] for name in _PUBLIC_SETTINGS if name in facts.settings}
    public = evolve(facts, gaps=facts.gaps | {Gap.HELM_VALUES}, hosts=(), order_attributes=None)
    document = _document(public, _settings(settings), provider, table=None, idle=False)
    return {key: value for key, value in document.items() if key != "pricing"}


def _document(
    facts: Facts, settings: Document, provider: Provider, table: GpuTable | None, idle: bool
) -> Document:
    is_default = provider.rules is DEFAULT_PROVIDER  # so that it stays an assumption
    document: Document = {
        "format_version": FORMAT_VERSION,
        "verbatim": True,
        "provider_version": None if is_default else _Quoted(provider.rules.version),
        "unknown": sorted(map(str, facts.gaps)) or None,
        "from": provider.owner,
        "attributes": facts.attributes and _attributes(provider.known_attributes),
        "order_attributes": facts.order_attributes and _attributes(provider.order_attributes),
        "audits": facts.audits
        and {auditor: _attributes(signed) for auditor, signed in facts.audits.value.items()},
        "no_record_by": sorted(facts.no_record_by) or None,
        "pricing": _pricing(provider) or None,
        **settings,
        "cluster": _cluster(facts, idle) or None,
        "hosts": [_host(report) for report in facts.hosts] or None,
        "gpu_table": table and _table(table),
    }
    return _mapping(**document)


def _mapping(**entries: Any) -> Document:
    """Return the entries that are not None."""
    return {key: value for key, value in entries.items() if value is not None}


def _attributes(attributes: Attributes) -> list[Document]:
    return [
        {"key": attribute.key, "value": _Quoted(shown_value(attribute.value, attribute.span))}
        for attribute in attributes
    ]


def _pricing(provider: Provider) -> Document:
    pricing = provider.pricing
    is_assumed = isinstance(pricing, StockScript) and pricing.assumed
    strategy = None if isinstance(pricing, Missing) or is_assumed else strategy_name(pricing)
    akt_usd = provider.akt_usd and _Quoted(plain(provider.akt_usd))
    return _mapping(strategy=strategy, akt_usd=akt_usd)


def _settings(settings: Mapping[str, Setting]) -> Document:
    written: Document = {}
    for name, setting in sorted(settings.items()):
        if name == LETS_ENCRYPT:
            written["letsEncrypt"] = {"enabled": setting.text == "true"}
        elif name in _WITHHELD and setting.text:
            written[name] = "withheld"
        elif name not in (SCRIPT, STRATEGY):
            written[name] = _Quoted(masked(setting.text))
    return written


def _cluster(facts: Facts, idle: bool) -> Document:
    nodes, pools, ips, classes = facts.nodes, facts.pools, facts.leased_ips, facts.storage_classes
    bids = facts.open_bid_gpus.value if facts.open_bid_gpus else 0
    names = [node.name for node in nodes.value] if nodes else []
    return _mapping(
        storage=pools and {name: _supply(pool, idle) for name, pool in pools.value.items()},
        storage_classes=classes
        and {
            name: {"provisioner": storage_class.provisioner, "labelled": storage_class.labelled}
            for name, storage_class in classes.value.items()
        },
        offered_classes=facts.offered_classes and sorted(facts.offered_classes.value),
        leased_ips=ips
        and _mapping(total=ips.value.total, in_use=0 if idle else ips.value.allocated),
        totals=facts.totals and _totals(facts.totals.value, idle),
        open_bid_gpus=bids if bids > 0 and not idle else None,
        keep_node_order=names != sorted(names) or None,
        nodes=nodes and [_node(node, idle) for node in nodes.value],
    )


def _quantity(amount: int | None, resource: str = "") -> int | str | None:
    """Return an amount in the largest unit that keeps it exact."""
    if amount is None or amount in (0, -1):
        return amount
    if resource == CPU:
        return f"{amount}m" if amount % 1000 or amount < 0 else amount // 1000
    return amount if "/" in resource else exact_size(amount)  # a device is counted, not measured


def _supply(supply: Supply, idle: bool, resource: str = "") -> Document:
    return _mapping(
        allocatable=_quantity(supply.allocatable, resource),
        allocated=_quantity(0 if idle else supply.allocated, resource),
    )


def _totals(totals: Totals, idle: bool) -> Document:
    supplies = {name: totals.supplies.get(resource) for name, resource in TOTALS.items()}
    supplies[PERSISTENT_TOTAL] = totals.persistent
    written = {name: _supply(supply, idle, name) for name, supply in supplies.items() if supply}
    return _mapping(
        **written, gpus=_cards(totals.cards), free_gpus=None if idle else _cards(totals.free_cards)
    )


def _node(node: NodeFacts, idle: bool) -> Document:
    kept = (label for label in node.labels or () if _BEARS_ON_A_BID.match(label.key))
    taints = [{"key": taint.key, "effect": taint.effect} for taint in node.taints or ()]
    return _mapping(
        name=_Quoted(node.name),
        allocatable=_figures(node.allocatable),
        allocated={} if idle else _figures(node.allocated),
        gpus=_cards(node.cards),
        storage_classes=None if node.storage_classes is None else sorted(node.storage_classes),
        labels=None if node.labels is None else {label.key: _Quoted(label.value) for label in kept},
        interconnect=node.interconnect and _interconnect(node.interconnect.value),
        arch=node.architecture,
        ready=False if node.ready is False else None,
        cordoned=node.cordoned or None,
        under_pressure=node.under_pressure or None,
        in_inventory=node.in_inventory if node.excluded or not node.in_inventory else None,
        excluded=node.excluded or None,
        kubernetes=node.kubernetes and _kubernetes(node.kubernetes),
        taints=taints or None,
        unknown=sorted(map(str, node.gaps)) or None,
    )


def _kubernetes(view: KubernetesView) -> Document:
    return _mapping(
        schedulable=view.schedulable,
        gpus=view.gpus,
        gpu_capacity=view.gpu_capacity,
        gpus_requested=view.gpus_requested,
        uncounted=list(view.uncounted) or None,
        passthrough=view.passthrough or None,
    )


def _figures(figures: Mapping[str, int] | None) -> Document | None:
    if figures is None:
        return None
    return {name: _quantity(amount, name) for name, amount in figures.items() if is_resource(name)}


def _cards(cards: Cards | None) -> list[Document] | None:
    if cards is None:
        return None
    return [
        _mapping(
            vendor=card.vendor or None,
            model=card.model,
            ram=card.ram,
            interface=card.interface,
            count=card.count,
        )
        for card in cards
    ]


def _interconnect(adapters: Interconnect | None) -> Document:
    if adapters is None:
        return {}
    prefixes = adapters.hca_prefixes
    return _mapping(
        resource=adapters.resource,
        fabric=adapters.fabric,
        hca_prefixes=None if prefixes is None else list(prefixes),
    )


def _host(report: HostReport) -> Document:
    cards = (
        _mapping(name=card.name, pci_id=card.pci_id, mebibytes=card.mebibytes)
        for card in report.cards
    )
    return _mapping(
        tool=report.tool.value,
        node=report.node,
        cards=list(cards),
        faults=[fault.value for fault in report.faults] or None,
    )


def _table(table: GpuTable) -> Document:
    """Return a GPU table in the layout of Akash's `gpus.json`."""
    vendor_ids = {name: vendor_id for vendor_id, name in PCI_VENDORS.items()}
    devices: dict[str, Document] = defaultdict(dict)
    for variant in (variant for variants in table.models.values() for variant in variants):
        for device_id in variant.device_ids:
            devices[variant.vendor][device_id] = {
                "name": variant.model,
                "interface": variant.interface,
                "memory_size": variant.ram,
            }
    return {
        vendor_ids.get(vendor, vendor): {"name": vendor, "devices": listed}
        for vendor, listed in devices.items()
    }
