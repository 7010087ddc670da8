"""The inventory: what the provider believes that it has."""

from collections.abc import Mapping
from enum import Enum

from attrs import astuple, evolve, field, frozen

from akash_sim.model.gpu import Cards
from akash_sim.model.missing import Missing
from akash_sim.model.quantity import format_bytes, format_bytes_apart, format_cpu
from akash_sim.source.text import Span

UNLIMITED = 2**256  # more than any order can ask for


class Resource(Enum):
    """What a replica draws from its node, in the order in which the provider checks."""

    CPU = "CPU"
    INTERCONNECT = "interconnect handles"
    GPU = "GPUs"
    MEMORY = "memory"
    EPHEMERAL = "ephemeral storage"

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
    allocatable: int | None = None  # None: not stated, and taken to be enough
    allocated: int | None = None  # None: not stated, and taken to be idle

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
        return Supply(self.allocatable, 0)


@frozen
class Label:
    key: str
    value: str = ""
    span: Span | None = field(default=None, eq=False, repr=False)


@frozen
class Taint:
    key: str
    effect: str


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


@frozen(kw_only=True)
class Node:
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
    span: Span | None = field(default=None, eq=False, repr=False)

    @property
    def cards(self) -> Cards:
        """Every kind of card that the node may hold."""
        if isinstance(self.card_readings, Missing):
            return ()
        return tuple(dict.fromkeys(card for cards in self.card_readings for card in cards))


@frozen
class Cluster:
    nodes: tuple[Node, ...] | Missing = Missing.NODES  # sorted by name, the excluded ones too
    pools: Mapping[str, Supply] | Missing = Missing.POOLS
    leased_ips: Supply | Missing = Missing.LEASED_IPS

    @property
    def known_nodes(self) -> tuple[Node, ...]:
        return () if isinstance(self.nodes, Missing) else self.nodes

    @property
    def included_nodes(self) -> tuple[Node, ...]:
        return tuple(node for node in self.known_nodes if node.exclusion is None)

    def idle(self) -> "Cluster":
        """The same cluster with nothing in use."""
        nodes, pools, ips = self.nodes, self.pools, self.leased_ips
        if not isinstance(nodes, Missing):
            nodes = tuple(
                evolve(node, supplies={key: each.idle() for key, each in node.supplies.items()})
                for node in nodes
            )
        if not isinstance(pools, Missing):
            pools = {name: pool.idle() for name, pool in pools.items()}
        return Cluster(nodes, pools, ips if isinstance(ips, Missing) else ips.idle())
