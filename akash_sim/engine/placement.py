"""The provider's greedy placement, with its quirks.

A node takes all the replicas that fit in one step, so the cost does not grow with their number.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from akash_sim.engine.gpus import choose, names_one_model
from akash_sim.model.cluster import UNLIMITED, Interconnect, Node, Resource
from akash_sim.model.gpu import GpuKey
from akash_sim.model.missing import Missing
from akash_sim.model.placement import (
    ClassNotMounted,
    HoldsPeer,
    InterconnectDiffers,
    Need,
    NoInterconnect,
    Obstacle,
    Shortage,
    UnitPlacement,
    Visit,
    WrongArchitecture,
    WrongCards,
)


class _Attempt(NamedTuple):
    """One replica on one node."""

    obstacles: tuple[Obstacle, ...]
    narrowed: GpuKey | None = None  # set even if a later check rejects the node


class Room:
    """What is left on the nodes while one order is being placed."""

    def __init__(self, nodes: tuple[Node, ...]) -> None:
        self.nodes = nodes
        self.taken: dict[str, dict[Resource, int]] = {}
        self.peers: Counter[tuple[str, str]] = Counter()  # by interconnect group and node

    def place(self, need: Need, start: int = 0) -> UnitPlacement:
        """A unit that does not fit gives back what it took, so later units are judged fairly.

        `start` is the number of nodes to pass over.
        """
        left = need.unit.count
        gpu: GpuKey | None = None
        narrowed_at: Node | None = None
        first_host: Node | None = None
        visits = []
        refused: dict[object, tuple[Obstacle, ...]] = {}  # by untouched nodes, since narrowing

        for node in self.nodes[start:]:
            is_untouched = node.name not in self.taken
            if is_untouched and (as_before := refused.get(node.likeness)):
                visits.append(Visit(node, 0, as_before))
                continue

            placed, gpu_before = 0, gpu
            obstacles: tuple[Obstacle, ...] = ()
            while left and not obstacles:
                attempt = self._attempt(need, node, (gpu,) if gpu else need.gpu_keys)
                obstacles = attempt.obstacles or _mismatch(need, node, first_host)
                # The second replica must match the narrowed key, which can be a harder test.
                just_narrowed = attempt.narrowed is not None and gpu is None
                if just_narrowed:
                    gpu, narrowed_at = attempt.narrowed, node
                if not obstacles:
                    batch = 1 if just_narrowed else min(left, self._copies(need, node))
                    self.take(need, node, batch)
                    placed, left, first_host = placed + batch, left - batch, first_host or node

            visits.append(Visit(node, placed, obstacles))
            if not left or isinstance(obstacles[0], InterconnectDiffers):
                break
            if gpu is not gpu_before:
                refused.clear()
            elif is_untouched and not placed:
                refused[node.likeness] = obstacles

        if left:
            for visit in (visit for visit in visits if visit.placed):
                self.take(need, visit.node, -visit.placed)
        return UnitPlacement(need, tuple(visits), gpu, narrowed_at)

    def most_replicas(self, need: Need) -> int:
        """A bound that holds in any order of nodes, whatever the unknown facts turn out to be."""
        return sum(
            self._copies(need, node)
            for node in self.nodes
            if all(
                isinstance(obstacle, Missing)
                for obstacle in self._attempt(need, node, need.gpu_keys).obstacles
            )
        )

    def free(self, node: Node, resource: Resource) -> int:
        return self._left_on(node)[resource]

    def _left_on(self, node: Node) -> Mapping[Resource, int]:
        taken = self.taken.get(node.name)
        if not taken:
            return node.free
        return {resource: free - taken.get(resource, 0) for resource, free in node.free.items()}

    def _copies(self, need: Need, node: Node) -> int:
        if need.interconnect_group is not None:
            return 1
        left = self._left_on(node)
        fits = [left[resource] // asked for resource, asked in need.amounts.items()]
        return min(fits, default=UNLIMITED)

    def take(self, need: Need, node: Node, replicas: int) -> None:
        """A negative number of replicas gives them back."""
        taken = self.taken.setdefault(node.name, {})
        for resource, amount in need.amounts.items():
            taken[resource] = taken.get(resource, 0) + amount * replicas
        if need.interconnect_group is not None:
            self.peers[need.interconnect_group, node.name] += replicas

    def _attempt(self, need: Need, node: Node, wanted: tuple[GpuKey, ...]) -> _Attempt:
        """Every obstacle is found, though the provider itself moves on at the first."""
        is_particular = need.architecture or need.interconnect_group is not None
        unsuitable = list(self._unsuitable(need, node)) if is_particular else []
        left = self._left_on(node)
        shortages = [
            Shortage(resource, asked, left[resource])
            for resource, asked in need.amounts.items()
            if asked > left[resource]
        ]
        obstacles: list[Obstacle] = [*unsuitable, *shortages]
        for name in need.storage_classes:
            if node.storage_classes is not None and name not in node.storage_classes:
                obstacles.append(ClassNotMounted(name))
        if not need.unit.gpus:
            return _Attempt(tuple(obstacles))

        choice = choose(node.card_readings, wanted, need.unit.gpus)
        if choice and choice.key is None:
            obstacles.append(WrongCards(wanted, need.unit.gpus, choice.qualifying))
            return _Attempt(tuple(obstacles))
        if unsuitable or any(_comes_before_the_card(each, need) for each in shortages):
            return _Attempt(tuple(obstacles))

        doubts = [] if choice else [Missing.CARDS]
        if node.gpu_count_varies:
            doubts.append(Missing.GPU_COUNT)
        if need.interconnect_group is not None and isinstance(node.interconnect, Missing):
            doubts.append(node.interconnect)
        if choice and not doubts:
            return _Attempt(tuple(obstacles), choice.key)
        # A node that is rejected anyway still matters if it might narrow the request.
        matters = not obstacles or not names_one_model(wanted)
        return _Attempt((*obstacles, *doubts) if matters else tuple(obstacles))

    def _unsuitable(self, need: Need, node: Node) -> Iterator[Obstacle]:
        if need.architecture and node.architecture not in (None, need.architecture):
            yield WrongArchitecture(need.architecture)
        if need.interconnect_group is None:
            return
        if self.peers[need.interconnect_group, node.name]:
            yield HoldsPeer(need.interconnect_group)
        adapters = node.interconnect
        if adapters is None or (
            isinstance(adapters, Interconnect) and need.fabric not in (None, adapters.fabric)
        ):
            yield NoInterconnect(need.fabric)


def _comes_before_the_card(shortage: Shortage, need: Need) -> bool:
    """These reject a node before the request is narrowed. Memory and volumes come after."""
    if shortage.resource is Resource.CPU:
        return shortage.asked - need.sidecar_cpu > shortage.free
    return shortage.resource in (Resource.INTERCONNECT, Resource.GPU)


def _mismatch(need: Need, node: Node, first_host: Node | None) -> tuple[Obstacle, ...]:
    if need.interconnect_group is None or first_host is None:
        return ()
    ours, first = node.interconnect, first_host.interconnect
    if (
        isinstance(ours, Interconnect)
        and isinstance(first, Interconnect)
        and ours.differs_from(first)
    ):
        return (InterconnectDiffers(first_host),)
    return ()
