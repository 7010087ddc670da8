"""Findings, their codes, and the reports and errors that carry them."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any

from attrs import evolve, field

from akash_sim.model.attributes import Attribute
from akash_sim.model.fix import Fix, Proposal
from akash_sim.records import frozen
from akash_sim.source.text import Span


class Severity(StrEnum):
    """How grave a finding is, gravest first."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Code(StrEnum):
    """Stable names for the kinds of finding. `diagnose.catalogue` describes each."""

    # Input that cannot be used
    USAGE = "usage"
    UNREADABLE_FILE = "unreadable-file"
    UNRECOGNISED_FILE = "unrecognised-file"
    CUT_OFF = "cut-off"
    PASTED_SDL = "pasted-sdl"
    SOURCE_FAILED = "source-failed"
    WHICH_PROVIDER = "which-provider"
    WRONG_SHAPE = "wrong-shape"
    UNKNOWN_KEY = "unknown-key"
    DUPLICATE = "duplicate"
    INVALID_VALUE = "invalid-value"
    INVALID_QUANTITY = "invalid-quantity"
    MISSING_VALUE = "missing-value"
    UNDEFINED_NAME = "undefined-name"
    CONFLICT = "conflict"
    OUT_OF_BOUNDS = "out-of-bounds"
    CHAIN_REFUSES = "chain-refuses"

    # Input that is accepted, but not as its author meant
    IGNORED = "ignored"
    FILE_SKIPPED = "file-skipped"
    NUMBER_CHANGED = "number-changed"
    GPU_VENDOR_IGNORED = "gpu-vendor-ignored"
    GPU_RAM_ROUNDED = "gpu-ram-rounded"
    GPU_MODEL_MISSING = "gpu-model-missing"
    DENOM_NOT_UACT = "denom-not-uact"
    ATTRIBUTES_REJECTED = "attributes-rejected"
    ATTRIBUTE_CHANGED = "attribute-changed"
    LABELS_SET_BY_HAND = "labels-set-by-hand"
    GPU_MODEL_MISSPELT = "gpu-model-misspelt"
    NODE_OVERDRAWN = "node-overdrawn"
    GPU_COUNT_AMBIGUOUS = "gpu-count-ambiguous"

    # Where the command line and Console part ways
    OTHER_CLIENT_REFUSES = "other-client-refuses"
    CLIENTS_DIFFER = "clients-differ"
    MANIFEST_REFUSED = "manifest-refused"
    HIDDEN_BY_CONSOLE = "hidden-by-console"
    TRIAL_LIMIT = "trial-limit"

    # What few providers would match
    REGION_UNKNOWN = "region-unknown"
    CEILING_TOO_LOW = "ceiling-too-low"
    QUOTE_ABOVE_CEILING = "quote-above-ceiling"
    SNAPSHOT_OLD = "snapshot-old"

    # What dumps and live sources show
    ONE_PAGE = "one-page"
    PARTIAL_INPUT = "partial-input"
    SOURCES_DISAGREE = "sources-disagree"
    FIGURE_BELOW_ZERO = "figure-below-zero"
    PROVIDER_OFFLINE = "provider-offline"
    HOST_FAULT = "host-fault"

    # Misspelt attributes
    GPU_KEY_OUT_OF_ORDER = "gpu-key-out-of-order"
    GPU_INTERFACE_MISSPELT = "gpu-interface-misspelt"
    GPU_RAM_MISSPELT = "gpu-ram-misspelt"
    GPU_KEY_MISSPELT = "gpu-key-misspelt"
    LABEL_AS_ATTRIBUTE = "label-as-attribute"
    VALUE_NOT_TRUE = "value-not-true"
    STORAGE_SLOT_INCOMPLETE = "storage-slot-incomplete"

    # The ram token
    GPU_KEY_MISSING_RAM_TOKEN = "gpu-key-missing-ram-token"
    GPU_LABEL_MISSING_RAM_TOKEN = "gpu-label-missing-ram-token"
    ORDER_MISSING_RAM_TOKEN = "order-missing-ram-token"

    # Gates
    ATTRIBUTE_UNMET = "attribute-unmet"
    ORDER_ATTRIBUTE_UNMET = "order-attribute-unmet"
    GPU_NOT_ADVERTISED = "gpu-not-advertised"
    STORAGE_NOT_ADVERTISED = "storage-not-advertised"
    TOO_MANY_VOLUMES = "too-many-volumes"
    NOT_SIGNED = "not-signed"
    AUDITOR_MISSPELT = "auditor-misspelt"
    SIGNATURE_STALE = "signature-stale"
    IP_OPERATOR_OFF = "ip-operator-off"
    NOT_ENOUGH_IPS = "not-enough-ips"
    PROVIDER_TOO_OLD = "provider-too-old"
    GPU_KEY_MALFORMED = "gpu-key-malformed"
    CPU_ARCH_INVALID = "cpu-arch-invalid"
    VOLUME_WITHOUT_CLASS = "volume-without-class"
    NO_STORAGE_POOL = "no-storage-pool"
    STORAGE_POOL_FULL = "storage-pool-full"
    NO_NODE_FITS = "no-node-fits"
    NODES_BUSY = "nodes-busy"
    SPREAD_OVER_NODES = "spread-over-nodes"
    NEEDS_ON_DIFFERENT_NODES = "needs-on-different-nodes"
    GPU_NOT_INSTALLED = "gpu-not-installed"
    NARROWING_STICKS = "narrowing-sticks"
    LAST_RAM_WINS = "last-ram-wins"
    MODEL_HIDES_WILDCARD = "model-hides-wildcard"
    GREEDY_ORDER = "greedy-order"
    CLUSTER_TOO_SMALL = "cluster-too-small"
    INTERCONNECT_NAME_INVALID = "interconnect-name-invalid"
    INTERCONNECT_MISMATCH = "interconnect-mismatch"
    PRICE_ABOVE_CEILING = "price-above-ceiling"
    PRICING_FAILS = "pricing-fails"
    SCRIPT_TOO_OLD = "script-too-old"
    RECLAMATION_WINDOW = "reclamation-window"
    BID_DEPOSIT = "bid-deposit"
    OWN_ORDER = "own-order"

    # A bid whose pod would not run
    ONLY_TAINTED_NODES_FIT = "only-tainted-nodes-fit"
    SELECTOR_LABEL_MISSING = "selector-label-missing"
    GPU_RESOURCE_DIFFERS = "gpu-resource-differs"
    TOO_FEW_HEALTHY_GPUS = "too-few-healthy-gpus"

    # A GPU that is there, and is not seen
    GPU_NOT_REGISTERED = "gpu-not-registered"
    GPU_NOT_COUNTED = "gpu-not-counted"
    GPU_UNHEALTHY = "gpu-unhealthy"
    GPU_NOT_RECOGNISED = "gpu-not-recognised"
    GPU_NOT_IN_TABLE = "gpu-not-in-table"
    NVIDIA_DRM_NOT_LOADED = "nvidia-drm-not-loaded"
    INVENTORY_STALE = "inventory-stale"
    GPU_HELD_BY_NOTHING = "gpu-held-by-nothing"
    NODE_NOT_READY = "node-not-ready"
    NODE_NOT_IN_INVENTORY = "node-not-in-inventory"

    # Of a provider, whatever the order
    GPU_MODEL_UNKNOWN = "gpu-model-unknown"
    GPU_UNSOLD = "gpu-unsold"
    STORAGE_UNSOLD = "storage-unsold"
    STORAGE_NOT_MOUNTED = "storage-not-mounted"
    SOLD_FOR_NOTHING = "sold-for-nothing"
    FALLBACK_RATE = "fallback-rate"
    PRICE_ENTRY_UNUSED = "price-entry-unused"
    PRICE_IN_OTHER_UNIT = "price-in-other-unit"
    SETTING_SUSPECT = "setting-suspect"
    NOT_AUDIT_READY = "not-audit-ready"
    NOTHING_SELLS = "nothing-sells"

    # The provider that is running
    PROVIDER_NOT_RUNNING = "provider-not-running"
    OPERATOR_DOWN = "operator-down"
    POD_RESTARTS = "pod-restarts"
    START_FAILS = "start-fails"
    NOT_DEPLOYED = "not-deployed"
    HELD_BY_FINISHED_PODS = "held-by-finished-pods"
    RESERVATIONS_STUCK = "reservations-stuck"
    VERSION_MATTERS = "version-matters"

    # What a provider's log shows
    NO_ORDER_ARRIVES = "no-order-arrives"
    ORDERS_STALL = "orders-stall"
    ORDERS_PAUSED = "orders-paused"
    LOG_DISAGREES = "log-disagrees"
    WALLET_EMPTY = "wallet-empty"
    WALLET_LOW = "wallet-low"
    TRANSACTIONS_FAIL = "transactions-fail"
    RPC_FAULT = "rpc-fault"
    CERTIFICATE_FAULT = "certificate-fault"
    PROVIDER_CRASHED = "provider-crashed"
    TENANT_NOT_LISTED = "tenant-not-listed"
    NO_MANIFEST_COMES = "no-manifest-comes"
    LEASES_FAIL = "leases-fail"
    LOG_NOT_UNDERSTOOD = "log-not-understood"

    # Ray
    RAY_RESOURCE_UNDECLARED = "ray-resource-undeclared"
    RAY_RESOURCE_MISSPELT = "ray-resource-misspelt"
    RAY_GPUS_HIDDEN = "ray-gpus-hidden"
    RAY_BUNDLE_TOO_LARGE = "ray-bundle-too-large"
    RAY_GPUS_STRANDED = "ray-gpus-stranded"
    RAY_NO_ROOM = "ray-no-room"
    RAY_GREEDY_MISS = "ray-greedy-miss"
    RAY_AUTOSCALING_OFF = "ray-autoscaling-off"
    RAY_WORKERS_MISSING = "ray-workers-missing"
    RAY_REFUSES = "ray-refuses"
    RAY_SEARCH_GAVE_UP = "ray-search-gave-up"
    NOT_CARRIED_OVER = "not-carried-over"

    # Why a verdict is unknown
    MISSING_FACT = "missing-fact"
    OUTCOME_VARIES = "outcome-varies"
    NOTHING_COMPARED = "nothing-compared"


def as_tuple(literals: Iterable[str]) -> tuple[str, ...]:
    return tuple(literals)


@frozen
class Note:
    """A sentence, then `literals` (keys and commands, never broken) or `rows` (which wrap)."""

    text: str
    literals: tuple[str, ...] = field(default=(), converter=as_tuple)
    rows: tuple[str, ...] = field(default=(), converter=as_tuple, kw_only=True)
    keys: tuple[str, ...] = field(default=(), converter=as_tuple, kw_only=True)  # to be written


def attributes_to_write(text: str, attributes: Iterable[Attribute]) -> Note:
    """Return a note that spells attributes as items of Helm's list."""
    keys, lines = [], []
    for attribute in attributes:
        keys.append(attribute.key)
        lines += [f"- key: {attribute.key}", f'  value: "{attribute.value}"']
    return Note(text, lines, keys=keys)


def _as_notes(notes: Iterable[Note | str | None]) -> tuple[Note, ...]:
    return tuple(Note(note) if isinstance(note, str) else note for note in notes if note)


@frozen
class Finding:
    """One cause, with its place in a file, what is known of it and what to do."""

    code: Code
    message: str
    span: Span | None = None
    severity: Severity = field(default=Severity.ERROR, kw_only=True)
    notes: tuple[Note, ...] = field(default=(), converter=_as_notes, kw_only=True)
    help: tuple[Note, ...] = field(default=(), converter=_as_notes, kw_only=True)
    quotes_line: bool = field(default=True, kw_only=True)  # else the text only names the place
    file: str | None = field(default=None, kw_only=True, eq=False)  # that is at fault as a whole
    # What might mend it, best first, and what was then seen to.
    proposals: tuple[Proposal, ...] = field(default=(), kw_only=True, eq=False, repr=False)
    fixes: tuple[Fix, ...] = field(default=(), kw_only=True, eq=False, repr=False)

    @property
    def keys_to_write(self) -> list[str]:
        """The attribute keys that the help asks for."""
        return [key for note in self.help for key in note.keys]


def warning(
    code: Code,
    message: str,
    span: Span | None = None,
    remedy: Note | str | None = None,
    **more: Any,
) -> Finding:
    """Return a finding that stops nothing. `more` are its other fields."""
    return Finding(code, message, span, severity=Severity.WARNING, help=[remedy], **more)


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Sort findings by severity and drop repeats. Those of one severity keep their order."""
    ranks = list(Severity)
    return sorted(dict.fromkeys(findings), key=lambda finding: ranks.index(finding.severity))


def as_warnings(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Turn errors into warnings, for a command that goes on in spite of them."""
    return tuple(
        evolve(finding, severity=Severity.WARNING)
        if finding.severity is Severity.ERROR
        else finding
        for finding in findings
    )


class Report:
    """The base of what a library call returns, and of the `InputError` that it raises."""

    __slots__ = ()

    @property
    def all_findings(self) -> tuple[Finding, ...]:
        """Every finding, each once: those of its groups, tests or other rows, and its own."""
        return tuple(dict.fromkeys([*self._findings_of_rows(), *getattr(self, "findings", ())]))

    def _findings_of_rows(self) -> Iterator[Finding]:
        return iter(())


class InputError(Report, Exception):
    """Input that cannot be decided. `findings` holds every fault."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(
            f"{finding.span}: {finding.message}" if finding.span else finding.message
            for finding in self.findings
        )


def usage(message: str, remedy: Note | str | None = None, file: str | None = None) -> InputError:
    """Return the error for wrong files or options."""
    return InputError(Finding(Code.USAGE, message, help=[remedy], file=file))


def checked_report(report: Report) -> Report:
    if not isinstance(report, Report):
        given = type(report).__name__
        raise TypeError(f"expected a report, such as `bid` returns, and got {given}")
    return report
