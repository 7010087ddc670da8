"""What a provider file states of the cluster, apart from each node, and its host reports."""

from enum import StrEnum
from typing import TypeVar

from akash_sim.inputs.facts import CPU, EPHEMERAL_STORAGE, MEMORY, Facts, NodeFacts, Stated, stated
from akash_sim.inputs.labels import read_labels
from akash_sim.inputs.provider_file.nodes import read_cards, read_nodes
from akash_sim.inputs.values import PCI_ID, read_count, read_flag, read_name, read_quantity
from akash_sim.model.cluster import Resource, StorageClass, Supply, Totals
from akash_sim.model.finding import Code
from akash_sim.model.provider import HostCard, HostFault, HostReport, HostTool
from akash_sim.model.report import Kind
from akash_sim.model.wording import nearest
from akash_sim.reading import Entries, Field, peek

TOTALS = {
    CPU: Resource.CPU,
    "gpu": Resource.GPU,
    MEMORY: Resource.MEMORY,
    EPHEMERAL_STORAGE: Resource.EPHEMERAL,
}
PERSISTENT_TOTAL = "persistent-storage"

_CLUSTER_KEYS = (
    "nodes",
    "keep_node_order",
    "storage",
    "storage_classes",
    "offered_classes",
    "leased_ips",
    "totals",
    "open_bid_gpus",
)
_Choice = TypeVar("_Choice", bound=StrEnum)


def read_cluster(values: Entries, verbatim: bool) -> Facts:
    cluster = _our_own(values["cluster"])
    return Facts(
        kind=Kind.PROVIDER_FILE,
        nodes=_nodes([cluster["nodes"], values["nodes"]], verbatim),
        nodes_keep_order=bool(read_flag(cluster["keep_node_order"])),
        node_labels=stated(values["node_labels"], read_labels),
        pools=stated(cluster["storage"], _pools),
        storage_classes=stated(cluster["storage_classes"], _storage_classes),
        offered_classes=stated(cluster["offered_classes"], lambda names: frozenset(names.texts())),
        leased_ips=stated(cluster["leased_ips"], _leased_ips),
        open_bid_gpus=stated(cluster["open_bid_gpus"], lambda gpus: read_count(gpus) or 0),
        totals=stated(cluster["totals"], lambda totals: _totals(totals, verbatim)),
    )


def _our_own(field: Field) -> Entries:
    """Return the entries of `cluster`. With no key like ours, it is meant for something else."""
    is_ours = any(nearest(key, _CLUSTER_KEYS, cutoff=0.8) for key in peek(field))
    if is_ours or field.is_list or not (field.text or peek(field)):
        return field.closed(*_CLUSTER_KEYS)
    message = "neither the chart nor akash-sim reads anything in this `cluster`"
    field.warn(Code.IGNORED, message, "akash-sim's has `nodes` and `storage`", field.key_span)
    return Entries(field)


def _nodes(places: list[Field], verbatim: bool) -> Stated[tuple[NodeFacts, ...]] | None:
    lists = [field for field in places if field.is_set]
    nodes = tuple(node for field in lists for node in read_nodes(field, verbatim))
    return Stated(nodes, lists[0].key_span) if lists else None


def _pools(field: Field) -> dict[str, Supply]:
    entries = field.entries("beta3: {allocatable: 10Ti, allocated: 1Ti}")
    return {name: _supply(entry) for name, entry in entries.items()}


def _supply(field: Field, resource: str = "") -> Supply:
    if field.is_scalar:
        return Supply(read_quantity(field, resource), span=field.span)
    names = "allocatable", "allocated"
    figures = field.closed(*names, example="{allocatable: 10Ti, allocated: 1Ti}")
    allocatable, allocated = (read_quantity(figures[name], resource) for name in names)
    return Supply(allocatable, allocated, field.span)


def _leased_ips(field: Field) -> Supply:
    entries = field.closed("total", "in_use", example="leased_ips: {total: 4, in_use: 1}")
    if entries and not entries["total"].is_set:
        entries["total"].refuse_value("the size of the IP pool")
    in_use = read_count(entries["in_use"]) if entries else 0
    return Supply(read_count(entries["total"]) or 0, in_use, field.span)


def _storage_classes(field: Field) -> dict[str, StorageClass]:
    example = "beta3: {provisioner: rook-ceph.rbd.csi.ceph.com, labelled: true}"
    classes = {}
    for name, entry in field.entries(example).items():
        facts = entry.closed("provisioner", "labelled", example=example)
        provisioner = read_name(facts["provisioner"], "the StorageClass's provisioner")
        labelled = read_flag(facts["labelled"]) is not False
        classes[name] = StorageClass(provisioner, labelled, entry.span)
    return classes


def _totals(field: Field, verbatim: bool) -> Totals:
    entries = field.closed(*TOTALS, PERSISTENT_TOTAL, "gpus", "free_gpus")
    persistent, cards, free = entries[PERSISTENT_TOTAL], entries["gpus"], entries["free_gpus"]
    return Totals(
        supplies={
            resource: _supply(entries[name], name)
            for name, resource in TOTALS.items()
            if entries[name].is_set
        },
        persistent=_supply(persistent) if persistent.is_set else None,
        cards=read_cards(cards, verbatim) if cards.is_set else None,
        free_cards=read_cards(free, verbatim) if free.is_set else None,
        span=field.span,
    )


def read_hosts(field: Field) -> tuple[HostReport, ...]:
    return tuple(map(_host, field.items("hosts: [{tool: lspci, cards: [{pci_id: '10de:20b2'}]}]")))


def _host(field: Field) -> HostReport:
    entries = field.closed("tool", "node", "cards", "faults")
    return HostReport(
        tool=_choice(entries["tool"], HostTool),
        cards=tuple(map(_host_card, entries["cards"].items())),
        faults=tuple(_choice(fault, HostFault) for fault in entries["faults"].items()),
        node=entries["node"].scalar().text or None,
        span=entries["tool"].span,
    )


def _host_card(field: Field) -> HostCard:
    entries = field.closed("name", "pci_id", "mebibytes")
    pci_id = entries["pci_id"]
    if pci_id.is_set and not PCI_ID.fullmatch(pci_id.text):
        pci_id.refuse_value("an id such as `10de:20b2`")
    name = entries["name"].scalar().text
    return HostCard(name or None, pci_id.text or None, read_count(entries["mebibytes"]), field.span)


def _choice(field: Field, choices: type[_Choice]) -> _Choice:
    known = list(choices)
    if field.text not in known:
        field.refuse_choice(known)
        return known[0]
    return choices(field.text)
