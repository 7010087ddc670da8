"""What a snapshot leaves out when it is to be shown in public."""

import re
from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import Any

from akash_sim.inputs.facts import default_node_name
from akash_sim.inputs.helm import PRICE_TARGETS, SCALES
from akash_sim.model.attributes import RAM_CLASS
from akash_sim.model.finding import usage
from akash_sim.model.missing import Gap
from akash_sim.model.order import PERSISTENT_CLASSES
from akash_sim.model.wording import ticked

Document = dict[str, Any]


class Private(StrEnum):
    PRICES = "prices"
    NAMES = "names"


# A script that fails on every order may be what the report is about, and shows no price.
_FAILING_STRATEGIES = {
    "not-base64": "not-base64",
    "stock-without-uact": "custom-without-uact",
    "custom-without-uact": "custom-without-uact",
}
# Only what is known to name nobody is kept.
_PUBLIC_VALUE = re.compile(
    r"(?:akash\.network/)?capabilities[./].*|feat-.*|network-speed-.*"
    r"|tier|region|location-region|location-type|cuda|ip-lease"
)
_PUBLIC_KEY = re.compile(
    "host|organization|email|website|status-page|discord-username|country|city|timezone"
    "|hosting-provider|network-provider|datacenter"
)
_PUBLIC_TAINT = re.compile(r"(?:[a-z.-]+\.kubernetes\.io|nvidia\.com)/.*")
_PUBLIC_LABEL = re.compile(r"(?!nvidia\.com/gpu\.(?:machine|clique)).*")
_PUBLIC_CLASSES = (*PERSISTENT_CLASSES, RAM_CLASS)


def checked_private(names: Collection[str] | str) -> list[Private]:
    """Return the parts that `--without` names. Raises `InputError`."""
    words = [
        word for name in ([names] if isinstance(names, str) else names) for word in name.split(",")
    ]
    if not set(words) <= set(Private):
        raise usage(f"`--without` takes {ticked(Private)}, as in `--without prices,names`")
    return [part for part in Private if part in words]


def without_prices(document: Document) -> Document:
    kept = {key: value for key, value in document.items() if key not in (*PRICE_TARGETS, *SCALES)}
    strategy = kept.pop("pricing", {}).get("strategy")
    if strategy in _FAILING_STRATEGIES:
        return kept | {"pricing": {"strategy": _FAILING_STRATEGIES[strategy]}}
    return kept | {"unknown": sorted({*kept.get("unknown", ()), Gap.PRICES.value})}


def remove_names(document: Document) -> None:
    """Replace each name by a numbered one, so that what was the same stays the same."""
    stand_ins: dict[str, str] = {}

    def withheld(text: str) -> str:
        return stand_ins.setdefault(text, f"withheld-{len(stand_ins) + 1}")

    document.pop("from", None)
    for attribute in _attributes_in(document):
        key, value = attribute["key"], attribute["value"]
        if not _PUBLIC_VALUE.fullmatch(key) and (key, value) != ("host", "akash"):
            attribute["key"] = key if _PUBLIC_KEY.fullmatch(key) else withheld(key)
            attribute["value"] = withheld(value)

    cluster = document.get("cluster", {})
    nodes = cluster.get("nodes", [])
    names = {node["name"]: default_node_name(n, len(nodes)) for n, node in enumerate(nodes, 1)}
    for node in nodes:
        node["name"] = names[node["name"]]
        for taint in node.get("taints", ()):
            key = taint["key"]
            taint["key"] = key if _PUBLIC_TAINT.fullmatch(key) else withheld(key)
        for key in [key for key in node.get("labels", ()) if not _is_public_label(key)]:
            del node["labels"][key]
        _drop_other_classes(node, "storage_classes")
    for host in (host for host in document.get("hosts", ()) if "node" in host):
        host["node"] = names.get(host["node"]) or withheld(host["node"])
    for key in ("storage", "storage_classes", "offered_classes"):
        _drop_other_classes(cluster, key)


def _attributes_in(document: Document) -> Iterator[Document]:
    yield from document.get("attributes", ())
    yield from document.get("order_attributes", ())
    for signed in document.get("audits", {}).values():
        yield from signed


def _is_public_label(key: str) -> bool:
    _, is_of_a_class, name = key.partition(".storage.class.")
    return name in _PUBLIC_CLASSES if is_of_a_class else bool(_PUBLIC_LABEL.fullmatch(key))


def _drop_other_classes(section: Document, key: str) -> None:
    """Take out the storage classes that the operator has named, as no SDL can ask for them."""
    classes = section.get(key)
    if isinstance(classes, list):
        section[key] = [name for name in classes if name in _PUBLIC_CLASSES]
    elif classes:
        section[key] = {name: facts for name, facts in classes.items() if name in _PUBLIC_CLASSES}
