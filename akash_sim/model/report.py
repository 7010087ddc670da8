"""The parts that several reports share."""

from decimal import Decimal
from enum import Enum, StrEnum

from attrs import field

from akash_sim.model.decision import Decision, Gate, Status, Verdict
from akash_sim.model.finding import Finding
from akash_sim.model.fix import Fix
from akash_sim.model.money import Coin
from akash_sim.model.placement import RoomLeft
from akash_sim.model.quote import Quote
from akash_sim.records import frozen


class Kind(Enum):
    """A kind of input. Each value names it as a sentence would."""

    SDL = "an SDL"
    ORDERS = "orders from the chain"
    PROVIDER_FILE = "a provider file"
    REGISTRATION = "a registration file"
    OPERATOR_SETTINGS = "the inventory operator's settings"
    CHAIN_RECORD = "provider records from the chain"
    AUDITS = "audit records"
    CONSOLE = "provider records from Console"
    GRPC_STATUS = "a gRPC status"
    INVENTORY = "the inventory operator's output"
    STATUS = "a provider's status page"
    KUBECTL = "objects from kubectl"
    DEPLOYED = "the deployed objects"
    HELM_RECORD = "the values that Helm has on record"
    VERSION = "a provider's version page"
    DESCRIBE = "nodes as kubectl describes them"
    NODE_LABELS = "a listing of node labels"
    NVIDIA_SMI = "nvidia-smi's output"
    LSPCI = "lspci's output"
    PSUTIL = "psutil's list of cards"
    PLUGIN_LOG = "a device plugin's log"
    GPU_COUNTS = "Console's count of a provider's GPUs"
    BIDS = "bids from the chain"
    LEASES = "leases from the chain"
    GPU_PRICES = "Console's GPU prices"
    MARKET_SNAPSHOT = "a market snapshot"

    @property
    def is_order(self) -> bool:
        """Whether the input holds orders."""
        return self in (Kind.SDL, Kind.ORDERS)

    @property
    def is_public(self) -> bool:
        """Whether anyone can get this of any provider."""
        records = Kind.CHAIN_RECORD, Kind.AUDITS, Kind.CONSOLE, Kind.GPU_COUNTS
        return self in (*records, Kind.STATUS, Kind.GRPC_STATUS, Kind.VERSION)


class LiveSource(StrEnum):
    """Something that is asked afresh, and so may fail."""

    FILES = "files"
    URLS = "urls"
    KUBERNETES = "kubernetes"
    INVENTORY = "inventory"
    STATUS = "status"
    CONSOLE = "console"
    CHAIN = "chain"
    RPC = "rpc"


Outcomes = dict[LiveSource, str | None]
"""For each source that was asked, why it failed, or None if it did not."""


@frozen
class InputRead:
    """A file, URL or command that was read, and what it was taken for."""

    name: str
    kind: Kind


@frozen
class FixResult:
    """What `--fix` did. The rest of the report is of the file as it is afterwards."""

    file: str
    applied: Fix | None
    awaits_upgrade: bool  # another input has the attributes that are on the chain now
    registered_by: str  # the command that puts this file's there


@frozen(kw_only=True)
class GroupReport:
    """The result for one placement group, which is one order, at one provider."""

    decision: Decision
    headline: str
    findings: tuple[Finding, ...]
    failure_message: str | None  # what the provider logs if it reaches `stopped_at`
    usd_per_month: Decimal | None
    fixes: tuple[Fix, ...] = ()
    room_left: RoomLeft | None = None
    quote: Quote | None = field(default=None, repr=False)  # where `price` is not known

    @property
    def likely(self) -> Verdict | None:
        """Whether the quote is within the ceiling, if the verdict is unknown and it can tell."""
        is_open = self.quote and self.verdict is Verdict.UNKNOWN
        return self.quote.likely(self.decision.order.ceiling) if self.quote and is_open else None

    @property
    def name(self) -> str:
        return self.decision.order.name

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict

    @property
    def stopped_at(self) -> Gate | None:
        return self.decision.stopped_at

    @property
    def price(self) -> Coin | None:
        return self.decision.price

    @property
    def log(self) -> str | None:
        """The line that the provider logs. None for a bid, or if an earlier gate may stop it."""
        open_steps = (step for step in self.decision.steps if step.status is not Status.PASS)
        first = next(open_steps, None)
        return self.failure_message if first and first.status is Status.FAIL else None
