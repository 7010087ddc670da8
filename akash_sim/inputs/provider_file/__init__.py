"""The provider file: Helm values, and a few more top-level keys that Helm ignores."""

import re
from decimal import Decimal

from attrs import evolve

from akash_sim.inputs.facts import Facts, Stated, stated
from akash_sim.inputs.gpu_table import table_in
from akash_sim.inputs.helm import (
    BY_SCALE,
    BY_SCRIPT,
    PRICE_TARGETS,
    SCRIPT,
    SETTINGS,
    STRATEGY,
    read_other_values,
    read_settings,
)
from akash_sim.inputs.pricing import STRATEGIES
from akash_sim.inputs.provider_file.attributes import read_attributes
from akash_sim.inputs.provider_file.cluster import read_cluster, read_hosts
from akash_sim.inputs.provider_file.nodes import read_gaps
from akash_sim.inputs.values import read_count, read_flag, read_owner, read_plain_attributes
from akash_sim.model.attributes import Attributes, by_key
from akash_sim.model.finding import Code, InputError
from akash_sim.model.missing import NODE_GAPS, Gap
from akash_sim.model.provider import Setting
from akash_sim.model.report import Kind
from akash_sim.model.rules import ProviderRules, provider_rules
from akash_sim.model.wording import nearest, ticked
from akash_sim.reading import Entries, Field

FORMAT_VERSION = 1

OWN_KEYS = (
    "format_version",
    "verbatim",
    "unknown",
    "hosts",
    "gpu_table",
    "provider_version",
    "pricing",
    "order_attributes",
    "audits",
    "no_record_by",
    "cluster",
    "nodes",
    "node_labels",
)
READ_KEYS = (*OWN_KEYS, *SETTINGS, "attributes")

HELM_HEADERS = ("USER-SUPPLIED VALUES", "COMPUTED VALUES")
# The chart's own keys, which only look like ours.
_OTHER_HELM_KEYS = ("node", "host")
_DEAD_PRICES = ("bid_price_cpu", "bid_price_memory", "bid_price_storage")
_MEANT = {"price_target_gpu": "price_target_gpu_mappings"}  # and not `price_target_cpu`
_BELONGS_UNDER = {
    "storage": "cluster",
    "leased_ips": "cluster",
    "totals": "cluster",
    "storage_classes": "cluster",
    "strategy": "pricing",
    "akt_usd": "pricing",
    "labels": "nodes",
    "allocatable": "nodes",
    "allocated": "nodes",
    "gpus": "nodes",
}


def read_provider_file(root: Field) -> Facts:
    if root.is_list:  # only the `attributes:` list was pasted
        return Facts(kind=Kind.PROVIDER_FILE, attributes=stated(root, read_attributes))

    values = root.entries(last_wins=True)
    _check_format_version(values["format_version"])
    _warn_of_near_misses(values)
    header = next((values[key] for key in HELM_HEADERS if key in values), None)
    pricing = values["pricing"].closed("strategy", "akt_usd", example="pricing: {strategy: scale}")
    verbatim = bool(read_flag(values["verbatim"]))
    version, domain = values["provider_version"], values["domain"]
    return evolve(
        read_cluster(values, verbatim),
        gaps=read_gaps(values["unknown"], [gap for gap in Gap if gap not in NODE_GAPS]),
        owner=read_owner(values["from"]),
        host_uri=stated(domain, lambda _: f"https://provider.{domain.text}:8443"),
        settings=_settings(values, header),
        other_values=_other_values(values, header),
        is_from_helm=header is not None,
        attributes=stated(
            values["attributes"], read_plain_attributes if verbatim else read_attributes
        ),
        version=_version(version),
        image_version=None if version.is_set else _image_version(values["image"]),
        strategy=stated(pricing["strategy"], _strategy),
        akt_usd=stated(pricing["akt_usd"], _akt_usd),
        order_attributes=stated(values["order_attributes"], read_plain_attributes),
        audits=stated(values["audits"], _audits),
        no_record_by=frozenset(values["no_record_by"].texts()),
        gpu_table=stated(values["gpu_table"], table_in),
        hosts=read_hosts(values["hosts"]),
    )


def _check_format_version(field: Field) -> None:
    if (read_count(field) or 0) > FORMAT_VERSION:
        message = f"this file has format version {field.text}, and akash-sim reads {FORMAT_VERSION}"
        field.refuse(Code.INVALID_VALUE, message, "upgrade akash-sim")
        # Whatever else looks wrong may be right in that format.
        raise InputError(*field.findings.in_file_order())


def _settings(values: Entries, header: Field | None) -> dict[str, Setting]:
    """Read the settings. Helm's record has the command line's too, so it shows any script."""
    settings = read_settings(values)
    if header and not values["pricing"].is_set:
        strategy = BY_SCRIPT if values[SCRIPT].text else BY_SCALE
        settings[STRATEGY] = Setting(STRATEGY, strategy, header.key_span)
    return settings


def _other_values(values: Entries, header: Field | None) -> dict[str, Setting]:
    others = Entries(values.owner)
    others.update((key, values[key]) for key in values if key not in (*READ_KEYS, *HELM_HEADERS))
    found = read_other_values(others)
    # Helm's record is the whole release. People take out its secrets, but not all of these.
    if header and found.keys().isdisjoint(("from", "domain", "key", "keysecret")):
        found["from"] = Setting("from", "", header.key_span)
    return found


def _warn_of_near_misses(values: Entries) -> None:
    for name, entry in values.items():
        if name in READ_KEYS or name in _OTHER_HELM_KEYS:
            continue
        if name in _DEAD_PRICES:
            if "COMPUTED VALUES" in values:
                continue  # they are the chart's own defaults
            remedy = "the stock script's prices are set by `price_target_*`"
        elif name in _BELONGS_UNDER:
            remedy = f"it belongs under `{_BELONGS_UNDER[name]}`"
        elif meant := _MEANT.get(name) or nearest(name, READ_KEYS, cutoff=0.85):
            remedy = f"did you mean `{meant}`?"
        elif name.startswith("price_target_"):
            remedy = f"the stock script reads {ticked(PRICE_TARGETS, most=9)}"
        else:
            continue
        message = f"nothing reads the top-level key {entry.name}"
        entry.warn(Code.IGNORED, message, remedy, entry.key_span)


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


def _audits(field: Field) -> dict[str, Attributes]:
    entries = field.entries("AUDITOR: {host: akash}")
    return {auditor: by_key(read_plain_attributes(entry)) for auditor, entry in entries.items()}
