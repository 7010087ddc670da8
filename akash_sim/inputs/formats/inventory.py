"""The inventory operator: its output, the gRPC status that wraps it, and its settings."""

import re
from collections import Counter

from attrs import evolve

from akash_sim.inputs.facts import (
    AMD_GPU,
    CPU,
    EPHEMERAL_STORAGE,
    MEMORY,
    NVIDIA_GPU,
    Facts,
    NodeFacts,
    OperatorSettings,
    Stated,
    stated,
)
from akash_sim.inputs.formats.figures import Figures, read_number
from akash_sim.inputs.formats.status import host_uri, listed_node, stuck_among, window_setting
from akash_sim.inputs.values import read_name, read_quantity, read_vendor
from akash_sim.model.cluster import Interconnect, Resource, Supply
from akash_sim.model.finding import Code
from akash_sim.model.gpu import Card, Cards, interface_family
from akash_sim.model.provider import Setting
from akash_sim.model.quantity import go_duration
from akash_sim.model.report import Kind
from akash_sim.reading import Entries, Field

_PAIRS = {
    CPU: ("cpu", Resource.CPU),
    MEMORY: ("memory", Resource.MEMORY),
    EPHEMERAL_STORAGE: ("ephemeralstorage", Resource.EPHEMERAL),
    NVIDIA_GPU: ("gpu", Resource.GPU),
}
_CHART_CLASSES = frozenset({"default", "beta3", "ram"})
# Python would read these differently from Go, or only with a warning.
_NOT_PORTABLE = re.compile(r"\[\[|\[:|--.*\]|&&|~~|\|\|")


def read_grpc_status(root: Field) -> Facts:
    top = _entries(root)
    inventory = _entries(_entries(top["cluster"])["inventory"])
    if top["errors"].items():
        top["errors"].warn(Code.PARTIAL_INPUT, "the provider reports errors in its own status")

    window = top["reclamationwindow"]
    if window.is_set and go_duration(window.text) is None:
        window.refuse_value("a duration such as `86400s`")
    settings = window_setting(go_duration(window.text) or 0, window)

    figures, ips = Figures(), None
    facts = _cluster(inventory["cluster"], Kind.GRPC_STATUS, figures)
    if not inventory["cluster"].is_present:  # an empty one is written as `{}`
        inventory.owner.warn(Code.PARTIAL_INPUT, "this status has no inventory in it")
        facts = Facts(kind=Kind.GRPC_STATUS)
    if inventory["leasedip"].is_set:
        pool = _pair(inventory["leasedip"], "leased IPs", figures)
        ips = Supply(pool.total, max(0, pool.allocated or 0), pool.span)
        if pool.total:  # only the IP operator reports any
            settings["ipoperator"] = Setting("ipoperator", "true", pool.span)
    figures.report(root.findings)
    leased_ips = Stated(ips, inventory["leasedip"].span) if ips else None
    reservations = _entries(inventory["reservations"])
    bids, active = _entries(reservations["pending"]), _entries(reservations["active"])
    pending = {
        resource: read_quantity(_unwrapped(_entries(bids["resources"])[written]), key) or 0
        for key, (written, resource) in _PAIRS.items()
    }
    leases = _entries(_entries(top["cluster"])["leases"])
    not_active = read_number(leases["active"]) - read_number(active["count"])
    place = bids.owner.key_span
    return evolve(
        facts,
        host_uri=next((stated(name, host_uri) for name in top["publichostnames"].items()), None),
        settings=settings,
        leased_ips=leased_ips,
        open_bid_gpus=Stated(pending[Resource.GPU], bids.owner.span),
        stuck=stuck_among(read_number(bids["count"]), pending, top["bidengine"], not_active, place),
    )


def read_inventory(root: Field) -> Facts:
    figures = Figures()
    facts = _cluster(root, Kind.INVENTORY, figures)
    figures.report(root.findings)
    return facts


def _entries(field: Field) -> Entries:
    """Return entries with bare lower-case keys: gRPC has `memorySize`, and REST `memory_size`."""
    entries = Entries(field)
    for key, entry in field.entries().items():
        entries[key.replace("_", "").lower()] = entry
    return entries


def _cluster(field: Field, kind: Kind, figures: Figures) -> Facts:
    """Read the nodes and pools. What is zero or empty is left out: no `storage` is no pools."""
    cluster = _entries(field)
    nodes = tuple(_node(item, figures) for item in cluster["nodes"].items())
    pools = {}
    for pool in map(_entries, cluster["storage"].items()):
        name = read_name(_entries(pool["info"])["class"], "the name of a class")
        pools[name] = _pair(pool["quantity"], f"the {name} pool", figures)
    return Facts(
        kind=kind,
        nodes=Stated(nodes, cluster["nodes"].span),
        nodes_keep_order=True,
        pools=Stated(pools, cluster["storage"].span),
    )


def _pair(field: Field, what: str, figures: Figures, resource: str = "") -> Supply:
    pair = field.entries()
    if "quantity" in pair:
        pair = pair["quantity"].entries()
    allocatable, allocated = _unwrapped(pair["allocatable"]), _unwrapped(pair["allocated"])
    return figures.from_pair(allocatable, allocated, what, resource)


def _unwrapped(quantity: Field) -> Field:
    """Return the text of a quantity, which gRPC wraps as `{"string": "64Gi"}` and REST does not."""
    return quantity.entries()["string"] if quantity.is_mapping else quantity


def _node(field: Field, figures: Figures) -> NodeFacts:
    entries = field.entries()
    name = read_name(entries["name"], "the name of the node")
    if not entries["resources"].is_set:
        entries["resources"].refuse_value("the node's figures")
    resources, capabilities = _entries(entries["resources"]), _entries(entries["capabilities"])
    info = resources["gpu"].entries()["info"]
    cards, interconnect = _cards(info), _interconnect(capabilities)

    gpu = AMD_GPU if {card.vendor for card in cards} == {"amd"} else NVIDIA_GPU
    pairs = {gpu if key == NVIDIA_GPU else key: pair for key, pair in _PAIRS.items()}
    if interconnect and interconnect.resource:
        pairs[interconnect.resource] = "gpuinterconnect", Resource.INTERCONNECT
    supplies = {
        key: _pair(resources[written], f"{resource.value} on {name}", figures, key)
        for key, (written, resource) in pairs.items()
    }

    processors = resources["cpu"].entries()["info"].items()
    architectures = (processor.entries()["arch"].text for processor in processors)
    return evolve(
        listed_node(name, entries["name"].span, supplies),
        cards=cards,
        cards_span=info.span,
        storage_classes=frozenset(capabilities["storageclasses"].texts()),
        interconnect=Stated(interconnect, capabilities.owner.span),
        architecture=next(filter(None, architectures), None),
    )


def _cards(info: Field) -> Cards:
    """Count the cards of each kind. `info` has an entry for each that was found, busy or not."""
    kinds = Counter(
        Card(
            vendor=read_vendor(card["vendor"]),
            model=read_name(card["name"], "the model of the card"),
            ram=card["memorysize"].scalar().text or None,
            interface=interface_family(card["interface"].scalar().text) or None,
        )
        for card in map(_entries, info.items())
    )
    return tuple(evolve(kind, count=count) for kind, count in kinds.items())


def _interconnect(capabilities: Entries) -> Interconnect | None:
    fabric = capabilities["interconnectfabric"].scalar().text
    resource = capabilities["interconnectresourcename"].scalar().text
    prefixes = capabilities["ncclhcaprefixes"].texts()
    return Interconnect(fabric, resource, prefixes) if fabric and resource else None


def read_operator_settings(root: Field) -> Facts:
    top = root.entries(last_wins=True)
    is_helm = "inventoryConfig" in top
    config = top["inventoryConfig"].entries(last_wins=True) if is_helm else top
    classes, exclude = config["cluster_storage"], config["exclude"].entries(last_wins=True)

    by_node = exclude["node_storage"].items()
    if by_node and is_helm:
        exclude["node_storage"].warn(Code.IGNORED, "the chart never passes `node_storage` on")
        by_node = []
    settings = OperatorSettings(
        excluded_nodes=tuple(map(_pattern, exclude["nodes"].scalars())),
        excluded_classes=tuple(
            (_pattern(rule["node_filter"].scalar()), frozenset(rule["classes"].texts()))
            for rule in (item.entries() for item in by_node)
        ),
    )
    offered = frozenset(classes.texts()) if classes.is_present else _CHART_CLASSES
    return Facts(
        kind=Kind.OPERATOR_SETTINGS,
        offered_classes=Stated(offered, classes.span),
        operator_settings=Stated(settings, config.owner.span),
    )


def _pattern(field: Field) -> re.Pattern[str]:
    try:
        if not _NOT_PORTABLE.search(field.text):
            return re.compile(field.text)
    except (re.error, OverflowError, RecursionError):
        pass
    field.refuse_value("a plain regular expression, such as `^ctl-[0-9]+$`")
    return re.compile("")
