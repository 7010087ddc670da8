"""A Ray cluster and what is asked of it, as far as the inputs tell."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property

from attrs import evolve, field

from akash_sim.records import frozen
from akash_sim.source.text import Span

CPU, GPU, MEMORY = "CPU", "GPU", "memory"
DETECTED_TYPE = "accelerator_type:"  # Ray adds one on a GPU node, and no manifest shows it

ONE = 10_000  # Ray counts in ten-thousandths
PLENTY = 10**12 * 2**40 * ONE
MAX_BUNDLES = 10_000
MAX_NODES = 10_000  # of a manifest or a cluster file, where one number can ask for billions

Amounts = Mapping[str, int]


def in_units(amount: float) -> int:
    """Return an amount in ten-thousandths, cut down as Ray does: 0.3334 counts as 0.3333."""
    return int(amount * ONE)


class Strategy(StrEnum):
    PACK = "PACK"
    SPREAD = "SPREAD"
    STRICT_PACK = "STRICT_PACK"
    STRICT_SPREAD = "STRICT_SPREAD"


class ReportedState(StrEnum):
    """What Ray itself reports of a demand."""

    WAITS = "waits"
    FITS_NO_TYPE = "fits no node type"
    ALL_BUSY = "fits a node type, but all are busy"


@frozen(kw_only=True)
class Demand:
    """`count` copies of one task or actor, or else the bundles of a placement group."""

    asked: tuple[Mapping[str, float], ...]
    kind: str = "task or actor"
    count: int = 1
    strategy: Strategy | None = None  # None: no placement group
    reported: ReportedState | None = None
    span: Span | None = field(default=None, eq=False)

    @cached_property
    def bundles(self) -> list[Amounts]:
        return [
            {name: units for name, amount in bundle.items() if (units := in_units(amount))}
            for bundle in self.asked
        ]

    @cached_property
    def total(self) -> Amounts:
        total: dict[str, int] = {}
        for bundle in self.bundles:
            for name, amount in bundle.items():
                total[name] = total.get(name, 0) + amount * self.count
        return total

    def renaming(self, old: str, new: str | None) -> "Demand":
        """Return the demand with a resource renamed, or dropped if `new` is None."""
        names = {name: name for bundle in self.asked for name in bundle} | {old: new or ""}
        asked = (
            {names[name]: amount for name, amount in bundle.items() if new or name != old}
            for bundle in self.asked
        )
        return evolve(self, asked=tuple(asked))


@frozen(kw_only=True)
class Node:
    name: str
    total: Amounts
    held: tuple[Amounts, ...] = ()  # by each actor in turn, or by all of them together
    unknown: frozenset[str] = frozenset()  # names for which the input has no figure
    hides_types: bool = False  # it may have any DETECTED_TYPE
    is_summed: bool = False  # `held` does not say how the GPUs in use lie on the devices

    @property
    def figures(self) -> object:
        """Every field but the name, so that nodes which fare alike compare equal."""
        return self.total, self.held, self.unknown, self.hides_types, self.is_summed

    def may_have(self, name: str) -> bool:
        """Tell whether the node may have a resource for which no input gives a figure."""
        has_gpus = bool(self.total.get(GPU)) or GPU in self.unknown
        is_hidden = self.hides_types and has_gpus and name.startswith(DETECTED_TYPE)
        return name not in self.total and (is_hidden or name in self.unknown or "*" in self.unknown)

    def idle(self) -> "Node":
        return evolve(self, held=()) if self.held else self


@frozen(kw_only=True)
class Group:
    """Nodes of one shape, as a manifest or a cluster file asks for them."""

    shape: Node
    count: int
    most: int  # with autoscaling
    is_head: bool = False
    most_span: Span | None = None
    gpus_held: int = 0  # by each pod, whatever Ray is told
    gpus_span: Span | None = None  # of the setting that tells Ray a number

    def nodes(self, count: int) -> list[Node]:
        if self.is_head:
            return [self.shape]
        return [evolve(self.shape, name=f"{self.shape.name}-{n + 1}") for n in range(count)]


@frozen(kw_only=True)
class PlannedCluster:
    """The cluster that a manifest or a cluster file asks for."""

    groups: tuple[Group, ...]
    autoscales: bool
    most_workers: int | None = None  # of all groups together
    is_kuberay: bool
    span: Span
    autoscaling_span: Span | None = None  # of the key that turns it off, or of one beside its place
    ray_version: str | None = None

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for group in self.groups for node in group.nodes(group.count)]

    @property
    def size(self) -> int:
        return sum(group.count for group in self.groups)


class Extent(StrEnum):
    ALL = "every node"
    SUM = "only the sum over the nodes"
    ONE = "only what is free on one node"


@frozen(kw_only=True)
class RunningCluster:
    """The cluster as it runs now."""

    nodes: tuple[Node, ...]
    extent: Extent = Extent.ALL
    size: int | None = None  # the number of nodes, if that is known
    trouble: tuple[str, ...] = ()  # nodes that are launching, and failures, in Ray's words
    span: Span | None = None


@frozen(kw_only=True)
class Setup:
    live: RunningCluster | None = None
    plan: PlannedCluster | None = None
    running: tuple[tuple[str, Amounts, Span], ...] = ()  # actors, each on the node of that name
    demands: tuple[Demand, ...] = ()
