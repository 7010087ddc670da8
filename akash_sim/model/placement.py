"""The trace of placement: what a replica needs, and what each node did with it."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from attrs import field

from akash_sim.model.cluster import Node, Resource
from akash_sim.model.gpu import GpuKey
from akash_sim.model.missing import Missing
from akash_sim.model.order import Unit
from akash_sim.records import frozen


@frozen(kw_only=True)
class Need:
    """What one replica takes from its node, after overcommit and with any TEE overhead."""

    unit: Unit
    amounts: Mapping[Resource, int]
    sidecar_cpu: int = 0  # the part of the CPU that is drawn only after the card is chosen
    gpu_keys: tuple[GpuKey, ...] = ()  # one for each model
    dropped_keys: tuple[GpuKey, ...] = ()  # replaced by a later key for the same model
    storage_classes: tuple[str, ...] = ()
    architecture: str | None = None
    interconnect_group: str | None = None
    fabric: str | None = None


@frozen
class Shortage:
    resource: Resource
    asked: int
    free: int


@frozen
class WrongCards:
    wanted: tuple[GpuKey, ...]
    asked: int
    qualifying: int


@frozen
class ClassNotMounted:
    storage_class: str


@frozen
class WrongArchitecture:
    wanted: str


@frozen
class NoInterconnect:
    fabric: str | None  # the one that the order pins


@frozen
class HoldsPeer:
    """The node holds a member of the same interconnect group, and those never share a node."""

    group: str


@frozen
class InterconnectDiffers:
    """The replica fits, but on other adapters than the first. That ends the order."""

    first: Node


# `Missing` stands for a fact about the node on which the outcome depends.
Obstacle = (
    Shortage
    | WrongCards
    | ClassNotMounted
    | WrongArchitecture
    | NoInterconnect
    | HoldsPeer
    | InterconnectDiffers
    | Missing
)


@frozen
class Visit:
    """A stop at one node: it took `placed` replicas, and `obstacles` kept off the next."""

    node: Node
    placed: int
    obstacles: tuple[Obstacle, ...]

    @property
    def shortages(self) -> list[Shortage]:
        return [obstacle for obstacle in self.obstacles if isinstance(obstacle, Shortage)]

    @property
    def lacks_the_card(self) -> bool:
        """Whether the node has no card of the wanted kind, which is worse than too few."""
        wrong_cards = (obstacle for obstacle in self.obstacles if isinstance(obstacle, WrongCards))
        return any(not cards.qualifying for cards in wrong_cards)


@frozen
class UnitPlacement:
    need: Need
    stops: tuple[Visit, ...]  # the visits that may have had a say: all but plain refusals
    nodes: Mapping[str, int]  # the replicas on each node that took any
    gpu: GpuKey | None  # the one key that the request was narrowed to
    narrowed_at: Node | None
    retrace: Callable[["UnitPlacement"], Iterable[Visit]] = field(eq=False, repr=False)

    @cached_property
    def visits(self) -> tuple[Visit, ...]:
        """Every node that was tried, in turn. On a large cluster that costs more than placing."""
        return tuple(self.retrace(self))

    @property
    def placed(self) -> int:
        return sum(self.nodes.values())

    @property
    def is_complete(self) -> bool:
        return self.placed == self.need.unit.count


@frozen(kw_only=True)
class RoomLeft:
    """The room for further copies of an order, once the order itself is reserved."""

    copies: int
    runs_out: tuple[Resource | str | None, ...]  # a text is a pool's class, and None the leased IPs
    may_be_fewer: bool  # some figure was left out
    may_be_more: bool  # some node is not known well enough to count
