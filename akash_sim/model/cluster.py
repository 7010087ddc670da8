"""The inventory: what the provider believes that it has."""

from collections.abc import Hashable, Mapping
from enum import Enum
from functools import cached_property, lru_cache
from typing import TypeVar

from attrs import astuple, evolve, field

from akash_sim.model.gpu import Cards
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.quantity import format_bytes, format_bytes_apart, format_cpu
from akash_sim.records import frozen
from akash_sim.source.text import Span

UNLIMITED = 2**256  # more than any order can ask for
_Key = TypeVar("_Key")
PASSTHROUGH_GPU = "nvidia.com/pgpu"


@frozen
class StorageClass:
    provisioner: str
    labelled: bool  # with `akash.network=true`
    span: Span | None = field(default=None, eq=False, repr=False)

    @property
    def is_measured(self) -> bool:
        """Whether the inventory operator can tell the size of this provisioner's pools."""
        name = self.provisioner
        return name.endswith(".csi.ceph.com") or name == "rancher.io/local-path"


class NoPoolCause(Enum):
    NO_SUCH_CLASS = "no such class"
    NOT_LABELLED = "not labelled"
    OTHER_PROVISIONER = "other provisioner"
    NOT_OFFERED = "not offered"


@frozen
class StorageClasses:
    known: Mapping[str, StorageClass] = field(factory=dict)
    are_all: bool = False
    offered: frozenset[str] | None = None  # the inventory operator's `cluster_storage`

    def why_no_pool(self, name: str) -> NoPoolCause | None:
        """Return why a class has no pool, or None if it may have one."""
        known = self.known.get(name)
        if known is None and self.are_all:
            return NoPoolCause.NO_SUCH_CLASS
        if known and not known.is_measured:
            return NoPoolCause.OTHER_PROVISIONER
        if known and not known.labelled:
            return NoPoolCause.NOT_LABELLED
        if self.offered is not None and name not in self.offered:
            return NoPoolCause.NOT_OFFERED
        return None

    def shows_a_remedy(self, name: str) -> bool:
        """Tell whether the class may well exist, and something that the inputs show hides it."""
        return self.why_no_pool(name) not in (None, NoPoolCause.NO_SUCH_CLASS)


class Resource(Enum):
    """What a replica draws from its node, in the order in which the provider checks."""

    CPU = "CPU"
    INTERCONNECT = "interconnect handles"
    GPU = "GPUs"
    MEMORY = "memory"
    EPHEMERAL = "ephemeral storage"

    __hash__ = object.__hash__  # Enum's own is written in Python, and placement keys all by this

    def format(self, amount: int) -> str:
        if self is Resource.CPU:
            return format_cpu(amount)
        if self in (Resource.MEMORY, Resource.EPHEMERAL):
            return format_bytes(amount)
        return str(amount)

    def format_apart(self, asked: int, free: int) -> tuple[str, str]:
        if self in (Resource.MEMORY, Resource.EPHEMERAL):
            return format_bytes_apart(asked, free)
        return self.format(asked), self.format(free)


@frozen
class Supply:
    """How much there is of one resource, and how much of that is in use."""

    allocatable: int | None = None  # None: not stated, and taken to be enough
    allocated: int | None = None  # None: not stated, and taken to be idle
    span: Span | None = field(default=None, eq=False, repr=False)

    @property
    def free(self) -> int:
        if self.allocatable is None or self.allocatable == UNLIMITED:
            return UNLIMITED
        return max(0, self.allocatable - (self.allocated or 0))

    @property
    def total(self) -> int | None:
        """The allocatable figure, with a negative one read as none."""
        return None if self.allocatable is None else max(0, self.allocatable)

    @property
    def is_overdrawn(self) -> bool:
        return self.total is not None and (self.allocated or 0) > self.total

    def idle(self) -> "Supply":
        return evolve(self, allocated=0)


_NOT_STATED = Supply()


@frozen
class Label:
    key: str
    value: str = ""
    span: Span | None = field(default=None, eq=False, repr=False)


@frozen
class Taint:
    key: str
    effect: str

    @property
    def repels(self) -> bool:
        """Whether it keeps off a pod that does not tolerate it."""
        return self.effect != "PreferNoSchedule"


@frozen
class Interconnect:
    fabric: str
    resource: str | None = None  # None: not stated, and taken to be like the other nodes'
    hca_prefixes: tuple[str, ...] | None = None

    def differs_from(self, other: "Interconnect") -> bool:
        pairs = zip(astuple(self), astuple(other), strict=True)
        return any(None not in pair and pair[0] != pair[1] for pair in pairs)


class Exclusion(Enum):
    NOT_READY = "not ready"
    CORDONED = "cordoned"
    TAINTED = "tainted"
    UNDER_PRESSURE = "under pressure"
    EXCLUDED = "excluded"  # by the inventory operator's settings, or a list of nodes that lacks it
    NOT_WRITTEN = "not among the written nodes"  # though the provider's inventory has it
    NOT_LISTED = "not in the inventory"


@frozen(kw_only=True)
class Holder:
    """A pod that holds GPUs, or that has finished and still counts as holding what it asked for."""

    namespace: str
    name: str
    node: str
    amounts: Mapping[Resource, int]
    finished_as: str | None  # such as `Evicted`; None while it runs or waits

    @property
    def gpus(self) -> int:
        return self.amounts.get(Resource.GPU, 0)


@frozen(kw_only=True)
class KubernetesView:
    """What kubectl says of a node. The pod goes by this, and the bid by the inventory."""

    schedulable: bool = True
    gpus: int | None = None  # allocatable; None, here and below, where the output does not say
    gpu_capacity: int | None = None
    gpus_requested: int | None = None
    uncounted: tuple[str, ...] = ()  # GPU resources under names that no provider counts
    passthrough: bool = False  # its GPUs are offered as PASSTHROUGH_GPU, for Kata
    holders: tuple[Holder, ...] = field(default=(), eq=False, repr=False)
    span: Span | None = field(default=None, eq=False, repr=False)


@frozen(kw_only=True)
class Node:
    """A machine, as the provider counts it."""

    name: str
    supplies: Mapping[Resource, Supply]
    # The node's cards, sorted. There are several readings where its labels allow more than one.
    card_readings: tuple[Cards, ...] | Missing = ((),)
    gpu_count_varies: bool = False  # the supply is the largest of the figures it may count
    storage_classes: frozenset[str] | None = None  # None: it mounts every pool
    interconnect: Interconnect | Missing | None = None
    architecture: str | None = None
    labels: tuple[Label, ...] = ()
    taints: tuple[Taint, ...] = ()
    exclusion: Exclusion | None = None
    kubernetes: KubernetesView | None = None
    gaps: frozenset[Gap] = frozenset()
    span: Span | None = field(default=None, eq=False, repr=False)
    cards_span: Span | None = field(default=None, eq=False, repr=False)

    # Worked out at once: a cached property would slow the reading of every other field.
    free: Mapping[Resource, int] = field(init=False, eq=False, repr=False)
    kind: object = field(init=False, eq=False, repr=False)

    @property
    def cards(self) -> Cards:
        """Every kind of card that the node may hold."""
        if isinstance(self.card_readings, Missing):
            return ()
        return tuple(dict.fromkeys(card for cards in self.card_readings for card in cards))

    @property
    def holders(self) -> tuple[Holder, ...]:
        """The pods that hold its GPUs, and finished ones that still count. None if it is idle."""
        is_in_use = any(supply.allocated for supply in self.supplies.values())
        return self.kubernetes.holders if self.kubernetes and is_in_use else ()

    @free.default
    def _free(self) -> Mapping[Resource, int]:
        # Only handles can be absent, and then the node is stopped for having no interconnect.
        return {resource: self.supplies.get(resource, _NOT_STATED).free for resource in Resource}

    @kind.default
    def _kind(self) -> object:
        """Return a token shared by nodes that placement tells apart only by what is free."""
        return _token_for(
            self.card_readings,
            self.gpu_count_varies,
            self.storage_classes,
            self.interconnect,
            self.architecture,
        )


@lru_cache(maxsize=4096)
def _token_for(*facts: Hashable) -> object:
    """Return an object that stands for these facts and is quicker to hash than they are."""
    return object()


@frozen(kw_only=True)
class Totals:
    """Sums over all nodes. They can prove that an order does not fit, and never that it does."""

    supplies: Mapping[Resource, Supply] = field(factory=dict)
    persistent: Supply | None = None  # every pool together
    cards: Cards | None = None  # each kind once, uncounted
    free_cards: Cards | None = None  # each kind with how many are free
    span: Span | None = field(default=None, eq=False, repr=False)

    def idle(self) -> "Totals":
        persistent = self.persistent and self.persistent.idle()
        return evolve(self, supplies=_idle(self.supplies), persistent=persistent, free_cards=None)


@frozen(kw_only=True)
class StuckReservations:
    """Reservations that a status shows as pending, though no open bid accounts for them."""

    count: int
    of_leases: bool  # their leases are deployed, so the inventory counts their pods as well
    amounts: Mapping[Resource, int]  # at most: those of all that are pending
    span: Span = field(eq=False, repr=False)


@frozen
class Cluster:
    """The nodes, pools and leased IPs of a provider."""

    # In the order in which the provider tries them, the excluded ones too.
    nodes: tuple[Node, ...] | Missing = Missing.NODES
    pools: Mapping[str, Supply] | Missing = Missing.POOLS
    leased_ips: Supply | Missing = Missing.LEASED_IPS
    totals: Totals | None = None
    open_bid_gpus: int = 0  # reserved for bids, and for leases that are not deployed yet
    classes: StorageClasses = field(factory=StorageClasses)
    stuck: StuckReservations | None = field(default=None, eq=False, repr=False)

    @property
    def known_nodes(self) -> tuple[Node, ...]:
        return () if isinstance(self.nodes, Missing) else self.nodes

    @cached_property
    def included_nodes(self) -> tuple[Node, ...]:
        return tuple(node for node in self.known_nodes if node.exclusion is None)

    @property
    def has_unnamed_gpus(self) -> bool:
        """Whether some node counts GPUs but shows no card."""
        nodes = self.known_nodes
        return any(node.supplies[Resource.GPU].total and not node.cards for node in nodes)

    def idle(self) -> "Cluster":
        """Return the same cluster with nothing in use."""
        nodes, pools, ips = self.nodes, self.pools, self.leased_ips
        if not isinstance(nodes, Missing):
            nodes = tuple(evolve(node, supplies=_idle(node.supplies)) for node in nodes)
        return evolve(
            self,
            nodes=nodes,
            pools=pools if isinstance(pools, Missing) else _idle(pools),
            leased_ips=ips if isinstance(ips, Missing) else ips.idle(),
            totals=self.totals and self.totals.idle(),
            stuck=None,
        )


def _idle(supplies: Mapping[_Key, Supply]) -> dict[_Key, Supply]:
    return {key: supply.idle() for key, supply in supplies.items()}
