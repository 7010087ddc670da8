"""The nodes, pools and IPs that a provider file states."""

import re
from collections.abc import Callable
from typing import TypeVar

from attrs import evolve

from akash_sim.inputs.facts import NodeFacts, stated
from akash_sim.inputs.labels import read_labels
from akash_sim.model.cluster import Interconnect, Supply, Taint
from akash_sim.model.finding import Code
from akash_sim.model.gpu import INTERFACES, VENDORS, Card, Cards, interface_family, whole_gibibytes
from akash_sim.model.order import FABRICS
from akash_sim.model.quantity import kubernetes_quantity, respelt_size
from akash_sim.reading import Field, suggestion
from akash_sim.source.scalars import yaml_boolean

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
    "taints",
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
_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")


def read_nodes(field: Field) -> list[NodeFacts]:
    items = field.items("nodes: [{name: gpu-1, allocatable: {cpu: 16}}]")
    nodes: dict[str, NodeFacts] = {}
    for number, item in enumerate(items, start=1):
        # Padded, so that nodes without a name are tried in the order of the file.
        node = _node(item, default_name=f"node-{number:0{len(str(len(items)))}}")
        if node.name in nodes:
            message = f"the node on line {nodes[node.name].span.line} has the same name"
            item.refuse(Code.DUPLICATE, message, span=node.span)
        nodes[node.name] = node
    return list(nodes.values())


def _node(field: Field, default_name: str) -> NodeFacts:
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
        cards=given("gpus", _cards),
        storage_classes=given("storage_classes", lambda classes: frozenset(classes.texts())),
        interconnect=stated(entries["interconnect"], _interconnect),
        architecture=entries["arch"].scalar().text or None,
        allocatable=given("allocatable", _figures),
        allocated=given("allocated", _figures),
        ready=given("ready", _flag),
        cordoned=given("cordoned", _flag),
        taints=given("taints", lambda taints: tuple(map(_taint, taints.items()))),
        span=name.span,
    )


def _figures(field: Field) -> dict[str, int]:
    figures = {}
    for name, entry in field.entries("{cpu: 16, memory: 64Gi}").items():
        if name in _MEANT:
            entry.refuse_key(_RESOURCES, f"did you mean `{_MEANT[name]}`?")
        elif name not in _RESOURCES and not _OTHER_RESOURCE.fullmatch(name):
            entry.refuse_key(_RESOURCES)
        elif (amount := _quantity(entry, per_unit=1000 if name == "cpu" else 1)) is not None:
            figures[name] = amount
    return figures


def _quantity(field: Field, per_unit: int = 1) -> int | None:
    if not field.scalar().is_set:
        return None
    if field.text == "-1":  # a marker and not an amount, so it is not scaled
        return -1
    amount = kubernetes_quantity(field.text, per_unit)
    if amount is None or abs(amount) >= 2**64:
        respelt = respelt_size(field.text)
        remedy = f"write `{respelt}`" if respelt else "write it as in `16`, `2500m` or `64Gi`"
        field.refuse(Code.INVALID_QUANTITY, f"{field.shown} is not a Kubernetes quantity", remedy)
        return None
    return amount


def _count(field: Field) -> int | None:
    if re.fullmatch("[0-9]{1,9}", field.text):
        return int(field.text)
    if field.is_set:
        field.refuse_value("a whole number")
    return None


def _flag(field: Field) -> bool | None:
    flag = yaml_boolean(field.text)
    if flag is None:
        field.refuse_value("`true` or `false`")
    return flag


def _cards(field: Field) -> Cards:
    return tuple(map(_card, field.items("gpus: [{model: h100, count: 8}]")))


def _card(field: Field) -> Card:
    known = "vendor", "model", "ram", "interface", "count"
    entries = field.closed(*known, example="- {model: h100, ram: 80Gi, count: 8}")
    vendor, model, ram, interface = (entries[name].scalar() for name in known[:4])
    if not model.text:
        model.refuse_value("a GPU model such as `h100`")
    if vendor.is_set and vendor.text.lower() not in VENDORS:
        vendor.refuse_choice(VENDORS)
    if interface.is_set and interface_family(interface.text) not in INTERFACES:
        interface.refuse_choice(INTERFACES)

    # A provider's table spells vendors and models in lower case, whatever nvidia-smi prints.
    card = Card(vendor.text.lower(), model.text.lower(), count=_count(entries["count"]))
    return evolve(card, ram=_card_memory(ram), interface=interface_family(interface.text) or None)


def _card_memory(field: Field) -> str | None:
    if not field.is_set:
        return None
    ram = whole_gibibytes(field.text)
    if ram in (None, "0Gi"):
        respelt = respelt_size(field.text + "G" if field.text.isdigit() else field.text)
        field.refuse_value("a size such as `80Gi`", respelt and f"write `{respelt}`")
    return ram


def _interconnect(field: Field) -> Interconnect | None:
    entries = field.closed("resource", "fabric", "hca_prefixes", example="{fabric: infiniband}")
    if not entries:
        return None
    fabric, prefixes = entries["fabric"], entries["hca_prefixes"]
    if fabric.text not in FABRICS:
        fabric.refuse_choice(FABRICS)
    resource = entries["resource"].scalar().text or None
    return Interconnect(fabric.text, resource, prefixes.texts() if prefixes.is_set else None)


def _taint(field: Field) -> Taint:
    if field.is_scalar:  # `key=value:Effect`, as kubectl writes it
        key_and_value, _, effect = field.text.rpartition(":")
        if effect not in _EFFECTS:
            field.refuse_value(
                "a taint such as `dedicated:NoSchedule`", suggestion(effect, _EFFECTS)
            )
        return Taint(key_and_value.partition("=")[0], effect)

    entries = field.closed("key", "value", "effect", "timeAdded")
    if entries["effect"].text not in _EFFECTS:
        entries["effect"].refuse_choice(_EFFECTS)
    return Taint(entries["key"].scalar().text, entries["effect"].text)


def read_pools(field: Field) -> dict[str, Supply]:
    example = "beta3: {allocatable: 10Ti, allocated: 1Ti}"
    pools = {}
    for name, entry in field.entries(example).items():
        if entry.is_scalar:
            pools[name] = Supply(_quantity(entry))
        else:
            figures = entry.closed("allocatable", "allocated", example=example)
            pools[name] = Supply(_quantity(figures["allocatable"]), _quantity(figures["allocated"]))
    return pools


def read_leased_ips(field: Field) -> Supply:
    entries = field.closed("total", "in_use", example="leased_ips: {total: 4, in_use: 1}")
    if entries and not entries["total"].is_set:
        entries["total"].refuse_value("the size of the IP pool")
    return Supply(_count(entries["total"]) or 0, _count(entries["in_use"]) if entries else 0)
