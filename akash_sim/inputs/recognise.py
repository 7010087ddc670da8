"""Telling inputs apart by their content. Several share keys, so the order of the signs matters."""

import re

from akash_sim.inputs import formats
from akash_sim.inputs.provider_file import OWN_KEYS, READ_KEYS
from akash_sim.model.finding import Code, Finding, InputError, Note
from akash_sim.model.report import Kind
from akash_sim.model.wording import nearest
from akash_sim.reading import Entries, Field, Findings
from akash_sim.source import tree
from akash_sim.source.text import Source

_SIGNS_WITHIN = 100_000  # characters from the start

_FOR_A_LOG = "`akash-sim logs` reads a whole log; here, give the provider's status"
# What people give in place of something that is read, and what to give instead.
_NEAR_MISSES = (
    (r"^=+ Autoscaler status|can fulfill resource request", "Ray's output", "use `akash-sim ray`"),
    (r"\A\s*<(?i:!doctype|html|\?xml)", "a web page", "give the raw file, or the API's own URL"),
    (r"^\s?NAME +STATUS ", "a table of nodes without labels", "use `kubectl describe nodes`"),
    (
        r"^\s?(?:NAMESPACE +)?NAME  +[A-Z]",
        "one of kubectl's tables",
        "add `-o json` to the command",
    ),
    (r"^[0-9a-f:]{5,14}\.[0-7] \w", "lspci's output without PCI ids", "use `lspci -nn`"),
    (r"^[DIE]\[20\d\d-|^\S+ (?:DBG|INF|ERR) |^\{\"level\"", "a provider's log", _FOR_A_LOG),
    (r'"total_allocatable"', "a line of a provider's log", _FOR_A_LOG),
    (r'"storage_ephemeral"|"ephemeralStorage"', "only a part of a status", "give all of it"),
)
_ACCEPTED = Note(
    "these are accepted:",
    rows=[
        "an SDL, or orders from the chain",
        "a provider file: Helm values, with nodes or without",
        "the registration file, and the inventory operator's values",
        "provider and audit records from the chain or from Console",
        "a provider's status, by REST or gRPC, and the inventory operator's output",
        "kubectl's nodes (YAML, JSON, --show-labels, describe), pods and storage classes",
        "nvidia-smi, lspci -nn, psutil, and a device plugin's log",
    ],
)


def kind_of_document(node: tree.Node) -> Kind | None:
    root = Field(Findings(), node)
    if root.is_list:
        first = _first(root)
        if "hostUri" in first:
            return Kind.CONSOLE
        return Kind.PROVIDER_FILE if "key" in first else None
    top = peek(root)
    return None if is_scenario(top) else _kind_by_structure(top) or _kind_by_keys(top)


def is_scenario(top: Entries) -> bool:
    """Two keys, so that one may be misspelt."""
    return len(top.keys() & {"format_version", "provider", "examples", "properties"}) >= 2


def _kind_by_structure(top: Entries) -> Kind | None:
    if not _first(top["groups"]).keys().isdisjoint(("group_spec", "requirements")):
        return Kind.ORDERS
    # One section is enough, so that a broken SDL gets the client's faults and not ours.
    if not top.keys().isdisjoint(("services", "profiles", "deployment")):
        return Kind.SDL
    is_list = "items" in top and ("kind" in top or "apiVersion" in top)
    is_object = "kind" in top and ("apiVersion" in top or top["kind"].text in formats.kubectl.KINDS)
    if is_list or is_object:
        return Kind.KUBECTL

    cluster = peek(top["cluster"])
    if "inventory" in cluster:
        is_grpc = "cluster" in peek(cluster["inventory"]) or "bidEngine" in top
        return Kind.GRPC_STATUS if is_grpc else Kind.STATUS
    first_node = _first(top["nodes"])
    is_empty_inventory = top.keys() == {"nodes", "storage"} and not first_node
    return Kind.INVENTORY if "resources" in first_node or is_empty_inventory else None


def _kind_by_keys(top: Entries) -> Kind | None:
    nodes = _first(top["nodes"]), _first(peek(top["cluster"])["nodes"])
    is_part_of_a_status = any("available" in node or "resources" in node for node in nodes)
    if "total_allocatable" in top or is_part_of_a_status:
        return None
    if not top.keys().isdisjoint(OWN_KEYS):
        return Kind.PROVIDER_FILE
    has_id = "id" in top or "order_id" in top
    is_order = has_id and ("spec" in top or "created_at" in top)
    if is_order or "orders" in top or top["order"].is_mapping:
        return Kind.ORDERS
    if top["providers"].is_list:
        return Kind.CHAIN_RECORD if "host_uri" in _first(top["providers"]) else Kind.AUDITS
    if "host_uri" in top or "host_uri" in peek(top["provider"]):
        return Kind.CHAIN_RECORD
    if "hostUri" in top:
        return Kind.CONSOLE
    if "cards" in top or top.keys() == {"vendor", "product"}:
        return Kind.PSUTIL

    has_values = not top.keys().isdisjoint({*READ_KEYS, "domain", "from"} - {"attributes"})
    if "host" in top and "attributes" in top and not has_values:
        return Kind.REGISTRATION
    if "inventoryConfig" in top or "cluster_storage" in top:
        return Kind.OPERATOR_SETTINGS
    return Kind.PROVIDER_FILE if has_values or "attributes" in top else None


def kind_of_text(source: Source) -> Kind | None:
    signs = (
        (formats.kubectl_text.LISTING_HEADER, Kind.NODE_LABELS),
        (formats.kubectl_text.DESCRIBED_NODE, Kind.DESCRIBE),
        (formats.pci.LSPCI_DEVICE, Kind.LSPCI),
        (formats.nvidia.NVIDIA_SMI_SIGN, Kind.NVIDIA_SMI),
        (formats.nvidia.CSV_SIGN, Kind.NVIDIA_SMI),
        (formats.nvidia.PLUGIN_LOG_SIGN, Kind.PLUGIN_LOG),
    )
    return next((kind for sign, kind in signs if sign.search(source.text, 0, _SIGNS_WITHIN)), None)


def near_miss(source: Source) -> InputError | None:
    for sign, what, remedy in _NEAR_MISSES:
        if re.search(sign, source.text[:_SIGNS_WITHIN], re.M):
            message = f"{_named(source)} is {what}, which cannot be used here"
            return InputError(Finding(Code.UNRECOGNISED_FILE, message, help=[remedy]))
    return None


def unrecognised(source: Source, node: tree.Node) -> InputError:
    top = peek(Field(Findings(), node))
    if is_scenario(top):
        message = f"{_named(source)} is a scenario file"
        return InputError(
            Finding(Code.UNRECOGNISED_FILE, message, help=["`akash-sim test` runs it"])
        )
    meant = (nearest(key, READ_KEYS, cutoff=0.85) for key in list(top)[:100])
    hint = next((f"did you mean the key `{key}`?" for key in meant if key and key not in top), None)
    message = f"{_named(source)} is in no format that akash-sim reads"
    return InputError(Finding(Code.UNRECOGNISED_FILE, message, help=[hint, _ACCEPTED]))


def _named(source: Source) -> str:
    line = source.whole.line
    return f"`{source.name}`" + (f", from line {line} on," if line > 1 else "")


def peek(field: Field) -> Entries:
    """A mapping's entries, with its faults left for the reader to report."""
    return field.entries(last_wins=True) if field.is_mapping else Entries(field)


def _first(field: Field) -> Entries:
    """The entries of a list's first item."""
    items = field.node.items if isinstance(field.node, tree.Sequence) else []
    return peek(Field(field.findings, items[0], parent=field)) if items else Entries(field)
