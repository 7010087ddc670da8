"""Placing bundles on nodes whose resources are all known.

Ray's own search is greedy, so "an assignment exists" and "Ray finds one" are two questions.
The order and the score are those of Ray 2.9.3's bundle scheduling policy.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto

import attrs

from akash_sim.commands.ray.cluster import CPU, GPU, MEMORY, ONE, PLENTY, Amounts, Strategy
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
            fits.append(self.whole_gpus * (ONE // gpus) + sum(e // gpus for e in self.gpu_shares))
        return min(fits, default=PLENTY)

    def taking(self, bundle: Amounts) -> "Room | None":
        """A fraction goes on the fullest device that has room for it."""
        if not self.copies(bundle):
            return None
        whole, fraction = divmod(bundle.get(GPU, 0), ONE)
        shares = list(self.gpu_shares)
        if fraction:
            device = min((each for each in shares if each >= fraction), default=ONE)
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


def place_copies(
    bundle: Amounts, count: int, rooms: Sequence[Room], most_each: int = PLENTY
) -> Placement:
    hosts: Counter[int] = Counter()
    for index, room in enumerate(rooms):
        if taken := min(count, most_each, room.copies(bundle)):
            hosts[index], count = taken, count - taken
    return Placement(SearchResult.NO_ASSIGNMENT if count else SearchResult.PLACED, hosts)


def place_group(bundles: Sequence[Amounts], strategy: Strategy, rooms: Sequence[Room]) -> Placement:
    ordered = tuple(sorted(bundles, key=_rank(bundles), reverse=True))
    if strategy is Strategy.STRICT_PACK:
        return _on_one_node(ordered, rooms)

    most_each = 1 if strategy is Strategy.STRICT_SPREAD else PLENTY
    shapes = Counter(tuple(sorted(each.items())) for each in ordered)
    if len(shapes) * len(rooms) > MOST_STEPS:
        return Placement(
            SearchResult.NO_ASSIGNMENT if _is_short(ordered, rooms) else SearchResult.GAVE_UP
        )
    alone = [place_copies(dict(shape), count, rooms, most_each) for shape, count in shapes.items()]
    if len(alone) == 1 and (
        strategy is not Strategy.SPREAD or alone[0].outcome is not SearchResult.PLACED
    ):
        return alone[0]
    if (
        _is_short(ordered, rooms)
        or len(ordered) > most_each * len(rooms)
        or any(e.outcome is not SearchResult.PLACED for e in alone)
    ):
        return Placement(SearchResult.NO_ASSIGNMENT)

    start = _State(ordered, tuple(rooms), (0,) * len(rooms))
    greedy = _search(start, lambda state: _as_ray_does(state, strategy))
    if greedy.outcome is SearchResult.PLACED or len(alone) == 1:
        return greedy if greedy.hosts else alone[0]
    anyhow = _search(start, lambda state: _in_every_way(state, strategy))
    if anyhow.outcome is not SearchResult.PLACED:
        return anyhow
    return Placement(
        SearchResult.GREEDY_MISS
        if greedy.outcome is SearchResult.NO_ASSIGNMENT
        else SearchResult.GAVE_UP,
        anyhow.hosts,
    )


def _on_one_node(bundles: Sequence[Amounts], rooms: Sequence[Room]) -> Placement:
    total = _sum(bundles)
    for room in dict.fromkeys(rooms):
        has_the_sum = all(amount <= room.free(name) for name, amount in total.items())
        if has_the_sum and not _filled(room, bundles)[1]:
            return Placement(SearchResult.PLACED, Counter({rooms.index(room): len(bundles)}))
    return Placement(SearchResult.NO_ASSIGNMENT)


def _is_short(bundles: Sequence[Amounts], rooms: Sequence[Room]) -> bool:
    total = _sum(bundles)
    return any(total[name] > sum(room.free(name) for room in rooms) for name in total)


def _sum(bundles: Sequence[Amounts]) -> Amounts:
    total: Counter[str] = Counter()
    for bundle in bundles:
        total.update(bundle)
    return total


def _rank(bundles: Sequence[Amounts]) -> Callable[[Amounts], list[int]]:
    custom = sorted({name for each in bundles for name in each} - {GPU, MEMORY, CPU})
    return lambda bundle: [bundle.get(name, 0) for name in (GPU, *custom, MEMORY, CPU)]


def _filled(room: Room, bundles: Sequence[Amounts]) -> tuple[Room, tuple[Amounts, ...]]:
    """With each that fits, in turn; and those that did not."""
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
        """Nodes that are alike in all that matters count once."""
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
            return Placement(
                SearchResult.PLACED, Counter({n: e for n, e in enumerate(state.hosted) if e})
            )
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
    """The node that keeps the largest share free. Ray breaks a tie by chance, so each is tried."""
    candidates = state.candidates(only_unused=True)
    if not candidates and strategy is Strategy.SPREAD:
        candidates = state.candidates(only_unused=False)
    asked = state.left[0].items()
    scores = {
        n: sum(1 - amount / state.rooms[n].free(name) for name, amount in asked) for n in candidates
    }
    best = max(scores.values(), default=0)
    for index in (n for n in candidates if scores[n] == best):
        if strategy is Strategy.PACK:
            yield state.after(index, *_filled(state.rooms[index], state.left))
        else:
            yield state.with_the_next_on(index)
