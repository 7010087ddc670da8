"""The nodes that a provider file states."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from attrs import evolve

from akash_sim.inputs.facts import NodeFacts, default_node_name, stated
from akash_sim.inputs.labels import read_labels
from akash_sim.inputs.values import read_count, read_flag, read_quantity, read_taint
from akash_sim.model.cluster import Interconnect, KubernetesView
from akash_sim.model.finding import Code
from akash_sim.model.gpu import INTERFACES, VENDORS, Card, Cards, interface_family, whole_gibibytes
from akash_sim.model.missing import NODE_GAPS, Gap
from akash_sim.model.order import FABRICS
from akash_sim.model.quantity import respelt_size
from akash_sim.reading import Field

T = TypeVar("T")

_NODE_KEYS = (
    "name",
    "labels",
    "gpus",
    "storage_classes",
    "interconnect",
    "arch",
    "allocatable",
    "allocated",
    "ready",
    "cordoned",
    "under_pressure",
    "in_inventory",
    "excluded",
    "kubernetes",
    "taints",
    "unknown",
)
_RESOURCES = ("cpu", "memory", "ephemeral-storage", "nvidia.com/gpu", "amd.com/gpu", "pods")
_MEANT = {
    "gpu": "nvidia.com/gpu",
    "gpus": "nvidia.com/gpu",
    "nvidia.com/gpus": "nvidia.com/gpu",
    "nvidia/gpu": "nvidia.com/gpu",
    "storage": "ephemeral-storage",
    "disk": "ephemeral-storage",
    "ram": "memory",
}
_OTHER_RESOURCE = re.compile(r"[^/]+/.+|hugepages-.+|attachable-volumes-.+")


def read_nodes(field: Field, verbatim: bool) -> list[NodeFacts]:
    """Read the nodes. `verbatim` ones are as a provider reported them, however odd their cards."""
    items = field.items("nodes: [{name: gpu-1, allocatable: {cpu: 16}}]")
    nodes: dict[str, NodeFacts] = {}
    for number, item in enumerate(items, start=1):
        node = _node(item, default_node_name(number, len(items)), verbatim)
        if node.name in nodes:
            message = f"the node on line {nodes[node.name].span.line} has the same name"
            item.refuse(Code.DUPLICATE, message, span=node.span)
        nodes[node.name] = node
    return list(nodes.values())


def _node(field: Field, default_name: str, verbatim: bool) -> NodeFacts:
    entries = field.entries("- name: gpu-1")
    for key, entry in entries.items():
        if key in _RESOURCES:
            entry.refuse_key(_NODE_KEYS, "it belongs under `allocatable`")
        elif key not in _NODE_KEYS:
            entry.refuse_key(_NODE_KEYS)

    def given(key: str, read: Callable[[Field], T]) -> T | None:
        return read(entries[key]) if entries[key].is_set else None

    name = entries["name"].scalar()
    return NodeFacts(
        name=name.text or default_name,
        labels=given("labels", read_labels),
        cards=given("gpus", lambda cards: read_cards(cards, verbatim)),
        storage_classes=given("storage_classes", lambda classes: frozenset(classes.texts())),
        interconnect=stated(entries["interconnect"], partial(_interconnect, verbatim=verbatim)),
        architecture=entries["arch"].scalar().text or None,
        allocatable=given("allocatable", _figures),
        allocated=given("allocated", _figures),
        ready=read_flag(entries["ready"]),
        cordoned=read_flag(entries["cordoned"]),
        under_pressure=read_flag(entries["under_pressure"]),
        in_inventory=read_flag(entries["in_inventory"]),
        excluded=read_flag(entries["excluded"]),
        kubernetes=given("kubernetes", _kubernetes),
        taints=given("taints", lambda taints: tuple(map(read_taint, taints.items()))),
        gaps=read_gaps(entries["unknown"], NODE_GAPS),
        span=name.span,
        cards_span=next(
            (entries[key].key_span for key in ("gpus", "labels") if key in entries), None
        ),
        figure_spans={pair.key_text: pair.span for pair in entries["allocatable"].pairs()},
    )


def is_resource(name: str) -> bool:
    return name not in _MEANT and (name in _RESOURCES or bool(_OTHER_RESOURCE.fullmatch(name)))


def _figures(field: Field) -> dict[str, int]:
    figures = {}
    for name, entry in field.entries("{cpu: 16, memory: 64Gi}").items():
        if not is_resource(name):
            remedy = f"did you mean `{_MEANT[name]}`?" if name in _MEANT else None
            entry.refuse_key(_RESOURCES, remedy)
        elif (amount := read_quantity(entry, name)) is not None:
            figures[name] = amount
    return figures


def _kubernetes(field: Field) -> KubernetesView:
    entries = field.closed(
        "schedulable", "gpus", "gpu_capacity", "gpus_requested", "uncounted", "passthrough"
    )
    return KubernetesView(
        schedulable=read_flag(entries["schedulable"]) is not False,
        gpus=read_count(entries["gpus"]),
        gpu_capacity=read_count(entries["gpu_capacity"]),
        gpus_requested=read_count(entries["gpus_requested"]),
        uncounted=entries["uncounted"].texts(),
        passthrough=bool(read_flag(entries["passthrough"])),
        span=field.span,
    )


def read_gaps(field: Field, allowed: Sequence[Gap]) -> frozenset[Gap]:
    items = field.scalars()
    for item in items:
        if item.text not in allowed:
            item.refuse_choice(allowed)
    return frozenset(Gap(item.text) for item in items if not item.refused)


def read_cards(field: Field, verbatim: bool) -> Cards:
    return tuple(_card(item, verbatim) for item in field.items("gpus: [{model: h100, count: 8}]"))


def _card(field: Field, verbatim: bool) -> Card:
    known = "vendor", "model", "ram", "interface", "count"
    entries = field.closed(*known, example="- {model: h100, ram: 80Gi, count: 8}")
    vendor, model, ram, interface = (entries[name].scalar() for name in known[:4])
    if not model.text:
        model.refuse_value("a GPU model such as `h100`")
    count = read_count(entries["count"])
    if verbatim:
        return Card(vendor.text, model.text, ram.text or None, interface.text or None, count)
    if vendor.is_set and vendor.text.lower() not in VENDORS:
        vendor.refuse_choice(VENDORS)
    if interface.is_set and interface_family(interface.text) not in INTERFACES:
        interface.refuse_choice(INTERFACES)

    # A provider's table spells vendors and models in lower case, whatever nvidia-smi prints.
    card = Card(vendor.text.lower(), model.text.lower(), count=count)
    return evolve(card, ram=_card_memory(ram), interface=interface_family(interface.text) or None)


def _card_memory(field: Field) -> str | None:
    if not field.is_set:
        return None
    ram = whole_gibibytes(field.text)
    if ram in (None, "0Gi"):
        respelt = respelt_size(field.text + "G" if field.text.isdigit() else field.text)
        field.refuse_value("a size such as `80Gi`", respelt and f"write `{respelt}`")
    return ram


def _interconnect(field: Field, verbatim: bool) -> Interconnect | None:
    entries = field.closed("resource", "fabric", "hca_prefixes", example="{fabric: infiniband}")
    if not entries:
        return None
    fabric, prefixes = entries["fabric"], entries["hca_prefixes"]
    if fabric.text not in FABRICS and not verbatim:
        fabric.refuse_choice(FABRICS)
    resource = entries["resource"].scalar().text or None
    return Interconnect(fabric.text, resource, prefixes.texts() if prefixes.is_set else None)
