"""Placing bundles on nodes whose resources are all known.

Ray's own search is greedy, so "an assignment exists" and "Ray finds one" are two questions.
The order and the score are those of Ray 2.9.3's bundle scheduling policy.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto

import attrs

from akash_sim.commands.ray.cluster import CPU, GPU, MEMORY, ONE, PLENTY, Amounts, Demand, Strategy
from akash_sim.records import frozen

MOST_STEPS = 300_000  # nodes and bundles looked at, in each of the two searches


@attrs.frozen(cache_hash=True)
class Room:
    """What is free on a node. Each GPU is a device of its own, and all else is one pool."""

    pools: tuple[tuple[str, int], ...]
    whole_gpus: int = 0
    gpu_shares: tuple[int, ...] = ()  # what is left of each device that is in use

    def free(self, name: str) -> int:
        if name == GPU:
            return self.whole_gpus * ONE + sum(self.gpu_shares)
        return dict(self.pools).get(name, 0)

    def copies(self, bundle: Amounts) -> int:
        pools = dict(self.pools)
        fits = [pools.get(name, 0) // amount for name, amount in bundle.items() if name != GPU]
        if (gpus := bundle.get(GPU, 0)) >= ONE:
            fits.append(self.whole_gpus // -(-gpus // ONE))
        elif gpus:
            on_used_devices = sum(share // gpus for share in self.gpu_shares)
            fits.append(self.whole_gpus * (ONE // gpus) + on_used_devices)
        return min(fits, default=PLENTY)

    def taking(self, bundle: Amounts) -> "Room | None":
        """Return the room left after a bundle, or None. A fraction takes the fullest GPU it can."""
        if not self.copies(bundle):
            return None
        whole, fraction = divmod(bundle.get(GPU, 0), ONE)
        shares = list(self.gpu_shares)
        if fraction:
            device = min((share for share in shares if share >= fraction), default=ONE)
            if device == ONE:
                whole += 1
            else:
                shares.remove(device)
            if device > fraction:
                shares.append(device - fraction)
        pools = tuple((name, free - bundle.get(name, 0)) for name, free in self.pools)
        return Room(pools, self.whole_gpus - whole, tuple(sorted(shares)))


class SearchResult(Enum):
    PLACED = auto()
    NO_ASSIGNMENT = auto()
    GREEDY_MISS = auto()
    GAVE_UP = auto()


@frozen
class Placement:
    outcome: SearchResult
    hosts: Counter[int] | None = None  # bundles by the index of their node

    @property
    def is_placed(self) -> bool:
        return self.outcome is SearchResult.PLACED


def place(demand: Demand, rooms: Sequence[Room]) -> Placement:
    if demand.strategy:
        return _place_group(demand, demand.strategy, rooms)
    return _place_copies(demand.bundles[0], demand.count, rooms, most_each=PLENTY)


def is_short(demand: Demand, rooms: Sequence[Room]) -> bool:
    """Tell whether all the rooms together have too little of some resource."""
    total = demand.total
    return any(total[name] > sum(room.free(name) for room in rooms) for name in total)


def _place_copies(bundle: Amounts, count: int, rooms: Sequence[Room], most_each: int) -> Placement:
    hosts: Counter[int] = Counter()
    for index, room in enumerate(rooms):
        if taken := min(count, most_each, room.copies(bundle)):
            hosts[index], count = taken, count - taken
    return Placement(SearchResult.NO_ASSIGNMENT if count else SearchResult.PLACED, hosts)


def _place_group(demand: Demand, strategy: Strategy, rooms: Sequence[Room]) -> Placement:
    bundles = _largest_first(demand)
    if strategy is Strategy.STRICT_PACK:
        for room in dict.fromkeys(rooms):
            if not is_short(demand, [room]) and not _filled(room, bundles)[1]:
                return Placement(SearchResult.PLACED, Counter({rooms.index(room): len(bundles)}))
        return Placement(SearchResult.NO_ASSIGNMENT)

    shapes = Counter(tuple(sorted(bundle.items())) for bundle in bundles)
    if len(shapes) * len(rooms) > MOST_STEPS:
        is_hopeless = is_short(demand, rooms)
        return Placement(SearchResult.NO_ASSIGNMENT if is_hopeless else SearchResult.GAVE_UP)

    most_each = 1 if strategy is Strategy.STRICT_SPREAD else PLENTY
    alone = [_place_copies(dict(shape), count, rooms, most_each) for shape, count in shapes.items()]
    each_shape_fits = all(placement.is_placed for placement in alone)
    if len(alone) == 1 and (strategy is not Strategy.SPREAD or not each_shape_fits):
        return alone[0]
    if is_short(demand, rooms) or not each_shape_fits or len(bundles) > most_each * len(rooms):
        return Placement(SearchResult.NO_ASSIGNMENT)

    start = _State(bundles, tuple(rooms), (0,) * len(rooms))
    greedy = _search(start, lambda state: _as_ray_does(state, strategy))
    if greedy.is_placed or len(alone) == 1:
        return greedy if greedy.hosts else alone[0]
    anyhow = _search(start, lambda state: _in_every_way(state, strategy))
    if not anyhow.is_placed:
        return anyhow
    is_missed = greedy.outcome is SearchResult.NO_ASSIGNMENT
    return Placement(SearchResult.GREEDY_MISS if is_missed else SearchResult.GAVE_UP, anyhow.hosts)


def _largest_first(demand: Demand) -> tuple[Amounts, ...]:
    names = (GPU, *sorted(demand.total.keys() - {GPU, MEMORY, CPU}), MEMORY, CPU)
    bundles = sorted(demand.bundles, key=lambda bundle: [-bundle.get(name, 0) for name in names])
    return tuple(bundles)


def _filled(room: Room, bundles: Sequence[Amounts]) -> tuple[Room, tuple[Amounts, ...]]:
    """Put in each bundle that fits, in turn. Return the room left, and the bundles left over."""
    left: list[Amounts] = []
    for bundle in bundles:
        after = None if left and left[-1] == bundle else room.taking(bundle)
        if after is None:
            left.append(bundle)
        room = after or room
    return room, tuple(left)


@frozen
class _State:
    left: tuple[Amounts, ...]
    rooms: tuple[Room, ...]
    hosted: tuple[int, ...]

    def after(self, index: int, room: Room, left: tuple[Amounts, ...]) -> "_State":
        hosted = list(self.hosted)
        hosted[index] += len(self.left) - len(left)
        return _State(left, (*self.rooms[:index], room, *self.rooms[index + 1 :]), tuple(hosted))

    def with_the_next_on(self, index: int) -> "_State":
        room = self.rooms[index].taking(self.left[0])
        assert room, "only a candidate is chosen"
        return self.after(index, room, self.left[1:])

    def candidates(self, *, only_unused: bool) -> list[int]:
        """Return the nodes with room for the next bundle. Nodes that are alike count once."""
        kinds: dict[tuple[Room, bool], int] = {}
        for index, (room, hosted) in enumerate(zip(self.rooms, self.hosted, strict=True)):
            if not (only_unused and hosted):
                kinds.setdefault((room, bool(hosted)), index)
        return [index for index in kinds.values() if self.rooms[index].copies(self.left[0])]


def _search(start: _State, moves: Callable[[_State], Iterator[_State]]) -> Placement:
    paths, steps = [iter([start])], 0
    seen: set[tuple[int, frozenset[object]]] = set()
    while paths:
        state = next(paths[-1], None)
        if state is None:
            paths.pop()
            continue
        if not state.left:
            hosts = Counter({index: count for index, count in enumerate(state.hosted) if count})
            return Placement(SearchResult.PLACED, hosts)
        steps += 10 + len(state.rooms) + len(state.left) // 10
        if steps > MOST_STEPS:
            return Placement(SearchResult.GAVE_UP)
        nodes = Counter(zip(state.rooms, map(bool, state.hosted), strict=True))
        if (key := (len(state.left), frozenset(nodes.items()))) not in seen:
            seen.add(key)
            paths.append(moves(state))
    return Placement(SearchResult.NO_ASSIGNMENT)


def _in_every_way(state: _State, strategy: Strategy) -> Iterator[_State]:
    only_unused = strategy is Strategy.STRICT_SPREAD
    return map(state.with_the_next_on, state.candidates(only_unused=only_unused))


def _as_ray_does(state: _State, strategy: Strategy) -> Iterator[_State]:
    """Yield the moves to the node that keeps the largest share free."""
    candidates = state.candidates(only_unused=True)
    if not candidates and strategy is Strategy.SPREAD:
        candidates = state.candidates(only_unused=False)
    asked = state.left[0].items()
    scores = {
        n: sum(1 - amount / state.rooms[n].free(name) for name, amount in asked) for n in candidates
    }
    best = max(scores.values(), default=0)
    for index in (n for n in candidates if scores[n] == best):  # Ray breaks a tie by chance
        if strategy is Strategy.PACK:
            yield state.after(index, *_filled(state.rooms[index], state.left))
        else:
            yield state.with_the_next_on(index)
