"""The provider's greedy placement, with its quirks.

A node takes all the replicas that fit in one step, so the cost does not grow with their number.
"""

from collections.abc import Iterator, Mapping
from functools import partial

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

_BEFORE_THE_CARD = (Resource.CPU, Resource.INTERCONNECT, Resource.GPU)

# One replica on one node: what keeps it off, and the key to which the request was narrowed. That
# is set even if a later check rejects the node.
_Attempt = tuple[tuple[Obstacle, ...], GpuKey | None]


class Room:
    """What is left on the nodes while one order is being placed."""

    def __init__(self, nodes: tuple[Node, ...]) -> None:
        self.nodes = nodes
        self.taken: dict[str, dict[Resource, int]] = {}
        self.peers: set[tuple[str, str]] = set()  # an interconnect group, and a node that it is on
        self._left: dict[str, dict[Resource, int]] = {}  # on the nodes that have been drawn on

    def place(self, need: Need, start: int = 0) -> UnitPlacement:
        """Place a unit's replicas, passing over the first `start` nodes.

        A unit that does not fit gives back what it took, so later units are judged fairly.
        """
        left = need.unit.count
        wanted = need.gpu_keys
        gpu: GpuKey | None = None
        narrowed_at: Node | None = None
        first_host: Node | None = None
        stops = []
        hosts: dict[str, int] = {}
        least = _least_to_matter(need, may_narrow=bool(need.unit.gpus))
        unsuitable: set[object] = set()  # kinds of node, since narrowing

        nodes = self.nodes[start:]
        for node in nodes:
            if node.name not in self.taken and (node.kind in unsuitable or _has_less(node, least)):
                continue  # why is worked out only if someone asks

            placed = 0
            obstacles: tuple[Obstacle, ...] = ()
            while left:
                obstacles, narrowed = self._attempt(need, node, wanted)
                # The second replica must match the narrowed key, which can be a harder test.
                just_narrowed = False
                if narrowed and not gpu:
                    gpu, wanted, narrowed_at, just_narrowed = narrowed, (narrowed,), node, True
                    least = _least_to_matter(need, may_narrow=False)
                    unsuitable.clear()
                if obstacles or (obstacles := _mismatch(need, node, first_host)):
                    break
                batch = 1 if just_narrowed else min(left, self._copies(need, node))
                self.take(need, node, batch)
                placed, left, first_host = placed + batch, left - batch, first_host or node

            stops.append(Visit(node, placed, obstacles))
            if placed:
                hosts[node.name] = placed
            if not left or isinstance(obstacles[0], InterconnectDiffers):
                break
            if _turn_away_its_kind(obstacles, may_narrow=bool(need.unit.gpus and not gpu)):
                unsuitable.add(node.kind)

        if left and hosts:
            for visit in stops:
                if visit.placed:
                    self.take(need, visit.node, -visit.placed)
        return UnitPlacement(
            need, tuple(stops), hosts, gpu, narrowed_at, partial(_all_visits, nodes)
        )

    def most_replicas(self, need: Need) -> int:
        """Return a bound on the replicas that holds for any node order and any unknown facts."""
        most = 0
        for node in self.nodes:
            obstacles, _ = self._attempt(need, node, need.gpu_keys)
            if all(isinstance(obstacle, Missing) for obstacle in obstacles):
                most += self._copies(need, node)
        return most

    def free(self, node: Node, resource: Resource) -> int:
        return self._left_on(node)[resource]

    def _left_on(self, node: Node) -> Mapping[Resource, int]:
        return self._left.get(node.name) or node.free

    def _copies(self, need: Need, node: Node) -> int:
        if need.interconnect_group is not None:
            return 1
        left = self._left_on(node)
        fits = [left[resource] // asked for resource, asked in need.amounts.items()]
        return min(fits) if fits else UNLIMITED

    def take(self, need: Need, node: Node, replicas: int) -> None:
        """Draw replicas from a node. A negative number gives them back."""
        name = node.name
        if name not in self.taken:
            self.taken[name], self._left[name] = {}, dict(node.free)
        taken, left = self.taken[name], self._left[name]
        for resource, amount in need.amounts.items():
            taken[resource] = taken.get(resource, 0) + amount * replicas
            left[resource] -= amount * replicas

        if need.interconnect_group is not None and replicas > 0:
            self.peers.add((need.interconnect_group, name))
        elif need.interconnect_group is not None:
            self.peers.discard((need.interconnect_group, name))

    def _attempt(self, need: Need, node: Node, wanted: tuple[GpuKey, ...]) -> _Attempt:
        """Try one replica on a node. It finds every obstacle; the provider stops at the first."""
        obstacles: tuple[Obstacle, ...] = ()
        if need.architecture or need.interconnect_group is not None:
            obstacles = tuple(self._unsuitable(need, node))
        gets_to_the_card = not obstacles

        left = self._left_on(node)
        for resource, asked in need.amounts.items():
            if asked > left[resource]:
                shortage = Shortage(resource, asked, left[resource])
                obstacles += (shortage,)
                gets_to_the_card = gets_to_the_card and not _comes_before_the_card(shortage, need)
        for name in need.storage_classes:
            if node.storage_classes is not None and name not in node.storage_classes:
                obstacles += (ClassNotMounted(name),)
        if not need.unit.gpus:
            return obstacles, None

        choice = choose(node.card_readings, wanted, need.unit.gpus)
        if isinstance(choice, WrongCards):
            return (*obstacles, choice), None
        if not gets_to_the_card:
            return obstacles, None

        doubts = [] if choice else [Missing.CARDS]
        if node.gpu_count_varies:
            doubts.append(Missing.GPU_COUNT)
        if need.interconnect_group is not None and isinstance(node.interconnect, Missing):
            doubts.append(node.interconnect)
        if not doubts:
            return obstacles, choice
        # A node that is rejected anyway still matters if it might narrow the request.
        matters = not obstacles or not names_one_model(wanted)
        return (*obstacles, *doubts) if matters else obstacles, None

    def _unsuitable(self, need: Need, node: Node) -> Iterator[Obstacle]:
        if need.architecture and node.architecture not in (None, need.architecture):
            yield WrongArchitecture(need.architecture)
        if need.interconnect_group is None:
            return
        if (need.interconnect_group, node.name) in self.peers:
            yield HoldsPeer(need.interconnect_group)
        adapters = node.interconnect
        if adapters is None or (
            isinstance(adapters, Interconnect) and need.fabric not in (None, adapters.fabric)
        ):
            yield NoInterconnect(need.fabric)


def _least_to_matter(need: Need, may_narrow: bool) -> list[tuple[Resource, int]]:
    """Return amounts below which a node takes no replica, and has no say in the card either."""
    if not may_narrow:
        return list(need.amounts.items())
    before = {resource: need.amounts.get(resource, 0) for resource in _BEFORE_THE_CARD}
    before[Resource.CPU] -= need.sidecar_cpu
    return [(resource, amount) for resource, amount in before.items() if amount]


def _has_less(node: Node, least: list[tuple[Resource, int]]) -> bool:
    for resource, amount in least:  # noqa: SIM110 - `any` would take three times as long
        if node.free[resource] < amount:
            return True
    return False


def _turn_away_its_kind(obstacles: tuple[Obstacle, ...], may_narrow: bool) -> bool:
    """Tell whether every node of the same kind is turned away, whatever it has free."""
    kinds = set(map(type, obstacles))
    if ClassNotMounted in kinds and not may_narrow:
        return True
    return not kinds.isdisjoint((WrongCards, WrongArchitecture, NoInterconnect))


def _all_visits(nodes: tuple[Node, ...], placement: UnitPlacement) -> Iterator[Visit]:
    """Yield the stops, and between them the nodes that were passed over, with their obstacles."""
    need, untouched, wanted = placement.need, Room(()), placement.need.gpu_keys
    stops = {visit.node.name: visit for visit in placement.stops}
    for node in nodes:
        visit = stops.get(node.name) or Visit(node, 0, untouched._attempt(need, node, wanted)[0])
        yield visit
        if not visit.obstacles or isinstance(visit.obstacles[0], InterconnectDiffers):
            return
        if node is placement.narrowed_at and placement.gpu:
            wanted = (placement.gpu,)


def _comes_before_the_card(shortage: Shortage, need: Need) -> bool:
    """Tell whether a shortage rejects a node before narrowing. Memory and volumes come after."""
    if shortage.resource is Resource.CPU:
        return shortage.asked - need.sidecar_cpu > shortage.free
    return shortage.resource in _BEFORE_THE_CARD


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
