"""The one table of formats: how each is told from the others, and which reader takes it."""

import re
from collections.abc import Callable, Iterable
from enum import Enum

from akash_sim.inputs import formats
from akash_sim.inputs.facts import Facts, ProviderList
from akash_sim.inputs.provider_file import HELM_HEADERS, OWN_KEYS, READ_KEYS, read_provider_file
from akash_sim.model.history import History
from akash_sim.model.order import Order
from akash_sim.model.report import Kind
from akash_sim.reading import Entries, Field, Findings, peek
from akash_sim.records import frozen
from akash_sim.source import tree
from akash_sim.source.text import Source, UnreadableError

Content = Source | tuple[Order, ...] | Facts | ProviderList | History
"""What an input holds. An SDL stays text, since its reading depends on the client's version."""

SIGNS_WITHIN = 100_000  # characters from the start


@frozen
class ReaderInput:
    """All that the reader of a format may need."""

    source: Source
    findings: Findings
    request: str  # the command or URL that it answers, or else only its name
    asked_for: str | None  # a kind of Kubernetes object, if we asked for all of those ourselves
    root: Callable[[], Field]


class Family(Enum):
    """The lines under which an error lists the formats."""

    ORDERS = "an SDL, or orders from the chain"
    VALUES = "a provider file: Helm values, with nodes or without"
    SETTINGS = "the registration file, and the inventory operator's values"
    RECORDS = "provider and audit records from the chain or from Console"
    STATUS = (
        "a provider's status, by REST or gRPC, its /version, and the inventory operator's output"
    )
    KUBECTL = "kubectl's nodes (also --show-labels, describe), pods, classes and Akash's objects"
    MARKET = "bids and leases, Console's GPU prices and counts, and a market snapshot"
    HOST = "nvidia-smi, lspci -nn, psutil, and a device plugin's log"


@frozen
class Format:
    """A kind of input. Its structure is the surest sign, then its top keys, then its text."""

    kind: Kind
    family: Family
    read: Callable[[ReaderInput], Content]
    structure: Callable[[Entries], bool] | None = None
    keys: Callable[[Entries], bool] | None = None
    text: Callable[[], Iterable[re.Pattern[str]]] = tuple


def _has_any(entries: Entries, *keys: str) -> bool:
    return not entries.keys().isdisjoint(keys)


def _is_kubectl(top: Entries) -> bool:
    is_list = "items" in top and _has_any(top, "kind", "apiVersion")
    is_object = "kind" in top and ("apiVersion" in top or top["kind"].text in formats.kubectl.KINDS)
    return is_list or is_object


def _is_grpc_status(top: Entries) -> bool:
    inventory = peek(top["cluster"])["inventory"]
    return inventory.is_present and ("cluster" in peek(inventory) or "bidEngine" in top)


def _is_inventory(top: Entries) -> bool:
    node = _first(top["nodes"])
    return "resources" in node or (top.keys() == {"nodes", "storage"} and not node)


def _is_order(top: Entries) -> bool:
    is_one = _has_any(top, "id", "order_id") and _has_any(top, "spec", "created_at")
    return is_one or "orders" in top or top["order"].is_mapping


def _holds(top: Entries, record: str) -> bool:
    """Tell whether this is one of the chain's records, a list of them, or Console's list."""
    return top[f"{record}s"].is_list or top[record].is_mapping or record in _first(top["data"])


def _is_chain_record(top: Entries) -> bool:
    if top["providers"].is_list:
        return "host_uri" in _first(top["providers"])
    return "host_uri" in top or "host_uri" in peek(top["provider"])


def _has_values(top: Entries) -> bool:
    return _has_any(top, *{*READ_KEYS, "domain", "from"} - {"attributes"})


def _is_part_of_a_status(top: Entries) -> bool:
    nodes = _first(top["nodes"]), _first(peek(top["cluster"])["nodes"])
    is_a_node = any(_has_any(node, "available", "resources") for node in nodes)
    return is_a_node or "total_allocatable" in top


def _is_provider_file(top: Entries) -> bool:
    return "key" in _first(top.owner) or (
        _has_any(top, *OWN_KEYS) and not _is_part_of_a_status(top)
    )


# Several share keys, so their order matters. A reader is imported only when its row needs it.
FORMATS = (
    Format(
        Kind.ORDERS,
        Family.ORDERS,
        lambda given: formats.orders.read_orders(given.root()),
        structure=lambda top: _has_any(_first(top["groups"]), "group_spec", "requirements"),
        keys=_is_order,
    ),
    Format(
        Kind.SDL,
        Family.ORDERS,
        lambda given: given.source,
        # One section is enough, so that a broken SDL gets the client's faults and not ours.
        structure=lambda top: _has_any(top, "services", "profiles", "deployment"),
    ),
    Format(
        Kind.BIDS,
        Family.MARKET,
        lambda given: formats.bids.read_bids(given.root()),
        structure=lambda top: _holds(top, "bid"),
    ),
    Format(
        Kind.LEASES,
        Family.MARKET,
        lambda given: formats.bids.read_leases(given.root()),
        structure=lambda top: _holds(top, "lease"),
    ),
    Format(
        Kind.GPU_PRICES,
        Family.MARKET,
        lambda given: formats.bids.read_gpu_prices(given.root()),
        structure=lambda top: "availability" in top and top["models"].is_list,
    ),
    Format(
        Kind.GPU_COUNTS,
        Family.MARKET,
        lambda given: formats.console.read_gpu_counts(given.root()),
        structure=lambda top: "details" in peek(top["gpus"]),
    ),
    Format(
        Kind.KUBECTL,
        Family.KUBECTL,
        lambda given: formats.kubectl.read_objects(given.root(), given.asked_for),
        structure=_is_kubectl,
    ),
    Format(
        Kind.GRPC_STATUS,
        Family.STATUS,
        lambda given: formats.inventory.read_grpc_status(given.root()),
        structure=_is_grpc_status,
    ),
    Format(
        Kind.STATUS,
        Family.STATUS,
        lambda given: formats.status.read_status(given.root()),
        structure=lambda top: "inventory" in peek(top["cluster"]),
    ),
    Format(
        Kind.VERSION,
        Family.STATUS,
        lambda given: formats.status.read_version(given.root()),
        structure=lambda top: "kube" in top and "version" in peek(top["akash"]),
    ),
    Format(
        Kind.INVENTORY,
        Family.STATUS,
        lambda given: formats.inventory.read_inventory(given.root()),
        structure=_is_inventory,
    ),
    Format(
        Kind.CHAIN_RECORD,
        Family.RECORDS,
        lambda given: formats.chain.read_providers(given.root()),
        keys=_is_chain_record,
    ),
    Format(
        Kind.AUDITS,
        Family.RECORDS,
        lambda given: formats.chain.read_audits(given.root(), given.request),
        keys=lambda top: top["providers"].is_list,
    ),
    Format(
        Kind.CONSOLE,
        Family.RECORDS,
        lambda given: formats.console.read_console(given.root()),
        structure=lambda top: "hostUri" in _first(top.owner),
        keys=lambda top: "hostUri" in top,
    ),
    Format(
        Kind.PSUTIL,
        Family.HOST,
        lambda given: formats.host_tools.read_psutil(given.source, given.findings),
        keys=lambda top: "cards" in top or top.keys() == {"vendor", "product"},
    ),
    Format(
        Kind.REGISTRATION,
        Family.SETTINGS,
        lambda given: formats.chain.read_registration(given.root()),
        keys=lambda top: "host" in top and "attributes" in top and not _has_values(top),
    ),
    Format(
        Kind.OPERATOR_SETTINGS,
        Family.SETTINGS,
        lambda given: formats.inventory.read_operator_settings(given.root()),
        keys=lambda top: _has_any(top, "inventoryConfig", "cluster_storage"),
    ),
    Format(
        Kind.PROVIDER_FILE,
        Family.VALUES,
        lambda given: read_provider_file(given.root()),
        structure=_is_provider_file,
        keys=lambda top: _has_values(top) or _has_any(top, "attributes", *HELM_HEADERS),
    ),
    Format(
        Kind.STATUS,
        Family.STATUS,
        lambda given: formats.status_table.read_status_table(given.source, given.findings),
        text=lambda: [formats.status_table.SIGN],
    ),
    Format(
        Kind.NODE_LABELS,
        Family.KUBECTL,
        lambda given: formats.kubectl_text.read_label_listing(given.source),
        text=lambda: [formats.kubectl_text.LISTING_HEADER],
    ),
    Format(
        Kind.DESCRIBE,
        Family.KUBECTL,
        lambda given: formats.kubectl_text.read_described_nodes(given.source, given.findings),
        text=lambda: [formats.kubectl_text.DESCRIBED_NODE],
    ),
    Format(
        Kind.LSPCI,
        Family.HOST,
        lambda given: formats.host_tools.read_lspci(given.source),
        text=lambda: [formats.host_tools.LSPCI_DEVICE],
    ),
    Format(
        Kind.NVIDIA_SMI,
        Family.HOST,
        lambda given: formats.host_tools.read_nvidia_smi(given.source, given.findings),
        text=lambda: formats.host_tools.NVIDIA_SMI_SIGNS,
    ),
    Format(
        Kind.PLUGIN_LOG,
        Family.HOST,
        lambda given: formats.host_tools.read_plugin_log(given.source),
        text=lambda: [formats.host_tools.PLUGIN_LOG_SIGN],
    ),
)


def parsed(source: Source) -> tree.Document | None:
    """Return the document of a text that is YAML or JSON, and None for any other."""
    try:
        return tree.parse_cached(source)
    except UnreadableError:
        return None


def format_of(source: Source) -> Format | None:
    """Tell an input's format by its content."""
    document = parsed(source)
    top = peek(Field(Findings(), document.root)) if document and document.root else None
    if top is not None and not is_scenario(top):
        for format in FORMATS:
            if format.structure and format.structure(top):
                return format
        for format in () if _is_part_of_a_status(top) else FORMATS:
            if format.keys and format.keys(top):
                return format

    for format in FORMATS:
        if any(sign.search(source.text, 0, SIGNS_WITHIN) for sign in format.text()):
            return format
    return None


def is_scenario(top: Entries) -> bool:
    """Tell whether this is a scenario file. Two keys are enough, so that one may be misspelt."""
    return len(top.keys() & {"format_version", "provider", "examples", "properties"}) >= 2


def _first(field: Field) -> Entries:
    """Return the entries of a list's first item."""
    items = field.node.items if isinstance(field.node, tree.Sequence) else []
    return peek(Field(field.findings, items[0], parent=field)) if items else Entries(field)
