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
    """Cut down from the binary float, as Ray does: 0.3334 counts as 0.3333."""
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
    said: ReportedState | None = None
    span: Span | None = field(default=None, eq=False)

    @cached_property
    def bundles(self) -> list[Amounts]:
        return [{k: in_units(v) for k, v in each.items() if in_units(v)} for each in self.asked]

    @cached_property
    def total(self) -> Amounts:
        total = dict.fromkeys(self.names, 0)
        for bundle in self.bundles:
            for name, amount in bundle.items():
                total[name] += amount * self.count
        return total

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(k for each in self.asked for k, v in each.items() if in_units(v)))

    def renaming(self, old: str, new: str | None) -> "Demand":
        """None drops the resource."""
        asked = (
            {new or "" if k == old else k: v for k, v in each.items() if new or k != old}
            for each in self.asked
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
        """All but the name: equal for nodes that fare alike."""
        return self.total, self.held, self.unknown, self.hides_types, self.is_summed

    def may_have(self, name: str) -> bool:
        """Without the input saying so."""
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
        names = (
            [self.shape.name]
            if self.is_head
            else [f"{self.shape.name}-{n + 1}" for n in range(count)]
        )
        return [evolve(self.shape, name=name) for name in names]


@frozen(kw_only=True)
class PlannedCluster:
    """What a manifest or a cluster file asks for."""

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
    """What runs now."""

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
