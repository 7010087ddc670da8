"""Strategies for nodes and providers."""

from operator import itemgetter
from typing import Any, TypedDict

import yaml
from hypothesis import note
from hypothesis import strategies as st

from akash_sim.inputs.provider import read_provider
from akash_sim.model.attributes import GPU_CAPABILITY, RAM_CLASS, STORAGE_CAPABILITY
from akash_sim.model.gpu import Card, interface_family, keys_of
from akash_sim.model.provider import Provider
from akash_sim.source.dumping import Dumper
from akash_sim.source.text import Source
from akash_sim.testing import workloads

Document = dict[str, Any]

_MOSTLY = st.sampled_from((True,) * 7 + (False,))
_RATES = st.sampled_from((100, 250, 600, 900, 1450))


class NodeEntry(TypedDict):
    """An item of `cluster.nodes` in a provider file."""

    name: str
    gpus: list[dict[str, str | int]]
    storage_classes: list[str]
    allocatable: dict[str, str | int]
    allocated: dict[str, str | int]


@st.composite
def nodes(draw: st.DrawFn) -> NodeEntry:
    """Generate nodes with up to two kinds of card, some storage classes, and some load."""
    cards = draw(st.lists(st.sampled_from(workloads.CARDS), max_size=2, unique=True))
    counts = [draw(st.sampled_from((1, 2, 4, 8))) for _ in cards]
    cores = draw(st.sampled_from((32, 4, 8, 16, 64, 96)))
    gibibytes = cores * draw(st.sampled_from((4, 2, 8)))
    eighths_in_use = draw(st.sampled_from((0, 0, 1, 2, 4, 7)))
    return NodeEntry(
        name=f"node-{draw(st.integers(1, 99))}",
        gpus=[
            {
                "model": card.model,
                "ram": str(card.ram),
                "interface": str(card.interface),
                "count": count,
            }
            for card, count in zip(cards, counts, strict=True)
        ],
        storage_classes=[name for name in workloads.CLASSES if draw(_MOSTLY)],
        allocatable={
            "cpu": cores,
            "memory": f"{gibibytes}Gi",
            "ephemeral-storage": draw(st.sampled_from(("1Ti", "200Gi", "4Ti"))),
            "nvidia.com/gpu": sum(counts),
        },
        allocated={
            "cpu": f"{cores * 125 * eighths_in_use}m",
            "memory": f"{gibibytes * 128 * eighths_in_use}Mi",
            "nvidia.com/gpu": sum(counts) * eighths_in_use // 8,
        },
    )


def provider_files(
    node_strategy: st.SearchStrategy[NodeEntry] | None = None, *, max_nodes: int = 4
) -> st.SearchStrategy[str]:
    """Generate Helm values with the whole cluster, so that no verdict is unknown.

    Most of the hardware is advertised, and most attributes are signed, but not all.
    """
    node = nodes() if node_strategy is None else node_strategy
    clusters = st.lists(node, min_size=1, max_size=max_nodes, unique_by=itemgetter("name"))
    return _provider_files(clusters)


def providers(
    node_strategy: st.SearchStrategy[NodeEntry] | None = None, *, max_nodes: int = 4
) -> st.SearchStrategy[Provider]:
    """Generate the providers of `provider_files()`. A failing test prints the file."""
    return provider_files(node_strategy, max_nodes=max_nodes).map(_noted_provider)


@st.composite
def _provider_files(draw: st.DrawFn, clusters: st.SearchStrategy[list[NodeEntry]]) -> str:
    cluster = draw(clusters)
    cards = dict.fromkeys(_card(entry) for node in cluster for entry in node["gpus"])
    pools = [name for name in workloads.CLASSES if draw(_MOSTLY)]
    placement = {
        key: draw(st.sampled_from(values))
        for key, values in workloads.ATTRIBUTES.items()
        if draw(_MOSTLY)
    }

    attributes = dict(placement)
    for key in dict.fromkeys(key for card in cards for key in keys_of(card)):
        if draw(_MOSTLY):
            attributes[f"{GPU_CAPABILITY}/{key}"] = "true"
    for slot, name in enumerate((*pools, RAM_CLASS), start=1):
        if draw(_MOSTLY):
            attributes[f"{STORAGE_CAPABILITY}/{slot}/class"] = name
            attributes[f"{STORAGE_CAPABILITY}/{slot}/persistent"] = str(name != RAM_CLASS).lower()

    document = {
        "attributes": [{"key": key, "value": value} for key, value in attributes.items()],
        "ipoperator": draw(st.booleans()),
        **draw(_prices(sorted({card.model for card in cards}))),
        "audits": {
            auditor: {key: value for key, value in placement.items() if draw(_MOSTLY)}
            for auditor in workloads.AUDITORS
            if draw(_MOSTLY)
        },
        "cluster": {
            "storage": {
                name: {"allocatable": draw(st.sampled_from(("10Ti", "15Gi"))), "allocated": 0}
                for name in pools
            },
            "leased_ips": {"total": draw(st.sampled_from((4, 1))), "in_use": 0},
            "nodes": cluster,
        },
    }
    return yaml.dump(document, Dumper=Dumper, sort_keys=False, default_flow_style=None)


@st.composite
def _prices(draw: st.DrawFn, models: list[str]) -> Document:
    strategy = draw(st.sampled_from(("stock", "stock", "stock", "scale")))
    prices: Document = {"pricing": {"strategy": strategy}}
    if strategy == "scale":
        classes = ",".join(f"{name}=0.00016" for name in workloads.CLASSES)
        prices["bidpricecpuscale"] = draw(st.sampled_from(("0.004", "0.02")))
        prices["bidpricestoragescale"] = f"0.00016,{classes}"
        return prices
    prices["price_target_cpu"] = draw(st.sampled_from((1.6, 4)))
    if rates := [f"{model}={draw(_RATES)}" for model in models if draw(_MOSTLY)]:
        prices["price_target_gpu_mappings"] = ",".join(rates)
    return prices


def _card(entry: dict[str, str | int]) -> Card:
    ram, interface = entry.get("ram"), entry.get("interface")
    return Card(
        str(entry.get("vendor", "nvidia")),
        str(entry["model"]),
        str(ram) if ram else None,
        interface_family(str(interface)) if interface else None,
    )


def _noted_provider(text: str) -> Provider:
    note(f"# provider.yaml\n{text}")
    return read_provider(Source("provider.yaml", text))
