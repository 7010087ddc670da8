"""The provider file: Helm values, and a few more top-level keys that Helm ignores."""

import re
from decimal import Decimal

from akash_sim.inputs.attributes import read_attributes
from akash_sim.inputs.facts import Facts, NodeFacts, Stated, stated
from akash_sim.inputs.helm import PRICE_TARGETS, SETTINGS, read_settings
from akash_sim.inputs.labels import read_labels
from akash_sim.inputs.nodes import read_leased_ips, read_nodes, read_pools
from akash_sim.inputs.pricing import STRATEGIES
from akash_sim.model.attributes import Attribute, Attributes, by_key
from akash_sim.model.finding import Code, Finding
from akash_sim.model.rules import ProviderRules, provider_rules
from akash_sim.model.wording import nearest, ticked
from akash_sim.reading import Entries, Field, Findings, read_document
from akash_sim.source.text import Source

OWN_KEYS = (
    "provider_version",
    "pricing",
    "order_attributes",
    "audits",
    "cluster",
    "nodes",
    "node_labels",
)
READ_KEYS = (*OWN_KEYS, *SETTINGS, "attributes")

# The chart's own keys, which only look like ours.
_OTHER_HELM_KEYS = ("node", "bid_price_cpu", "bid_price_memory", "bid_price_storage")
_MEANT = {"price_target_gpu": "price_target_gpu_mappings"}  # and not `price_target_cpu`
_BELONGS_UNDER = {
    "storage": "cluster",
    "leased_ips": "cluster",
    "strategy": "pricing",
    "akt_usd": "pricing",
    "labels": "nodes",
    "allocatable": "nodes",
    "allocated": "nodes",
    "gpus": "nodes",
}


def read_provider_file(source: Source, findings: Findings) -> Facts:
    node, further = read_document(source)
    if further:
        message = "a provider file holds one YAML document, and a second starts here"
        remedy = "remove any `---` above it, and indent it like the first line"
        findings.add(Finding(Code.WRONG_SHAPE, message, further, help=[remedy]))

    values = Field(findings, node).entries(last_wins=True)
    _warn_of_near_misses(values)
    pricing = values["pricing"].closed("strategy", "akt_usd", example="pricing: {strategy: scale}")
    cluster = values["cluster"].closed("nodes", "storage", "leased_ips")
    return Facts(
        settings=read_settings(values),
        attributes=stated(values["attributes"], read_attributes),
        version=_version(values["provider_version"]),
        image_version=None
        if values["provider_version"].is_set
        else _image_version(values["image"]),
        strategy=stated(pricing["strategy"], _strategy),
        akt_usd=stated(pricing["akt_usd"], _akt_usd),
        order_attributes=stated(values["order_attributes"], _plain_attributes),
        audits=stated(values["audits"], _audits),
        nodes=_nodes(values, cluster),
        node_labels=stated(values["node_labels"], read_labels),
        pools=stated(cluster["storage"], read_pools),
        leased_ips=stated(cluster["leased_ips"], read_leased_ips),
    )


def _warn_of_near_misses(values: Entries) -> None:
    for name, entry in values.items():
        if name in READ_KEYS or name in _OTHER_HELM_KEYS:
            continue
        if name in _BELONGS_UNDER:
            remedy = f"it belongs under `{_BELONGS_UNDER[name]}`"
        elif meant := _MEANT.get(name) or nearest(name, READ_KEYS, cutoff=0.85):
            remedy = f"did you mean `{meant}`?"
        elif name.startswith("price_target_"):
            remedy = f"the stock script reads {ticked(PRICE_TARGETS, most=9)}"
        else:
            continue
        entry.warn(
            Code.IGNORED, f"nothing reads the top-level key {entry.name}", remedy, entry.key_span
        )


def _version(field: Field) -> Stated[ProviderRules] | None:
    rules = provider_rules(field.text)
    if rules is None and field.is_set:
        field.refuse_value("a version such as `0.16.2`")
    return Stated(rules, field.span) if rules else None


def _image_version(image: Field) -> Stated[ProviderRules] | None:
    if not image.is_mapping:
        return None
    tag = image.entries(last_wins=True)["tag"]
    rules = provider_rules(tag.text)
    if rules is None and tag.text:
        message = f"the image tag {tag.shown} names no provider version"
        tag.warn(Code.IGNORED, message, "state the version as `provider_version`")
    return Stated(rules, tag.span) if rules else None


def _strategy(field: Field) -> str:
    if field.text not in STRATEGIES:
        field.refuse_choice(STRATEGIES)
    return field.text


def parse_akt_usd(text: str) -> Decimal | None:
    is_decimal = re.fullmatch(r"[0-9]{1,12}(\.[0-9]{0,20})?|\.[0-9]{1,20}", text)
    return Decimal(text) if is_decimal and Decimal(text) > 0 else None


def _akt_usd(field: Field) -> Decimal:
    rate = parse_akt_usd(field.text)
    if rate is None:
        field.refuse_value("the price of one AKT in dollars, such as `2.5`")
    return rate or Decimal(1)


def _plain_attributes(field: Field) -> Attributes:
    """Attributes that Helm never touches: a mapping, or the chain's list of key and value."""
    if not field.is_list:
        entries = field.entries("{host: akash}")
        return tuple(
            Attribute(key, each.scalar().text, each.key_span) for key, each in entries.items()
        )

    attributes = []
    for item in field.items():
        pair = item.closed("key", "value", example="- {key: host, value: akash}")
        if not pair["key"].scalar().text:
            pair["key"].refuse_value("the name of an attribute")
        attributes.append(
            Attribute(pair["key"].text, pair["value"].scalar().text, pair["key"].span)
        )
    return tuple(attributes)


def _audits(field: Field) -> dict[str, Attributes]:
    entries = field.entries("AUDITOR: {host: akash}")
    return {auditor: by_key(_plain_attributes(entry)) for auditor, entry in entries.items()}


def _nodes(values: Entries, cluster: Entries) -> tuple[NodeFacts, ...] | None:
    lists = [field for field in (cluster["nodes"], values["nodes"]) if field.is_set]
    return tuple(node for field in lists for node in read_nodes(field)) if lists else None
