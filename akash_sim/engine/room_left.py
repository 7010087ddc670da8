"""How many more copies of an order fit after it, each reserved as an order of its own."""

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from akash_sim.engine.needs import pool_demand
from akash_sim.engine.placement import Room
from akash_sim.model.cluster import UNLIMITED, Node, Resource, Supply
from akash_sim.model.decision import Decision, Gate, Status
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.placement import Need, RoomLeft, Shortage, UnitPlacement
from akash_sim.model.provider import Provider

_BEYOND_COUNTING = 2**64  # only a figure that was left out gives so many


def room_left(decision: Decision, provider: Provider) -> RoomLeft | None:
    """None unless the order itself is known to fit, and some figure sets a bound."""
    gates = (Gate.LEASED_IPS, Gate.CAPACITY)
    if any(decision.step(gate).status is not Status.PASS for gate in gates):
        return None
    shared = list(_shared_supplies(decision, provider))
    needs = [placement.need for placement in decision.placements]
    room = Room(provider.cluster.included_nodes)
    on_nodes = _fill(room, needs)
    copies = min([on_nodes, *(supply.free // asked for _, supply, asked in shared)])
    if not 0 < copies < _BEYOND_COUNTING:
        return None

    last = _next_copy(room, needs)
    runs_out: list[Resource | str | None] = []
    if on_nodes == copies:
        runs_out += _short_on_hosts(room, last)
    runs_out += (name for name, supply, asked in shared if supply.free // asked == copies)
    hosts = [node for node in room.nodes if node.name in room.taken]
    drawn_on = [
        *(node.supplies[resource] for node in hosts for resource in room.taken[node.name]),
        *(supply for _, supply, _ in shared),
    ]
    in_doubt = any(isinstance(each, Missing) for visit in last.visits for each in visit.obstacles)
    return RoomLeft(
        copies=copies - 1,
        runs_out=tuple(runs_out),
        may_be_fewer=any(None in (each.allocatable, each.allocated) for each in drawn_on),
        may_be_more=on_nodes == copies and (in_doubt or Gap.OTHER_NODES in provider.gaps),
    )


def after_reserving(decision: Decision, provider: Provider) -> Provider:
    """With the order's share of the nodes and pools in use. The order must fit."""
    taken = _drawn(decision.placements)
    cluster = provider.cluster

    def less(supply: Supply, amount: int) -> Supply:
        return evolve(supply, allocated=(supply.allocated or 0) + amount) if amount else supply

    def drawn_on(node: Node) -> Node:
        supplies = {key: less(each, taken[node.name, key]) for key, each in node.supplies.items()}
        return evolve(node, supplies=supplies)

    cluster = evolve(cluster, nodes=tuple(map(drawn_on, cluster.known_nodes)))
    if not isinstance(cluster.pools, Missing):
        demand = pool_demand(decision.order.units, provider)
        cluster = evolve(
            cluster, pools={n: less(e, demand.get(n, 0)) for n, e in cluster.pools.items()}
        )
    return evolve(provider, cluster=cluster)


def _shared_supplies(
    decision: Decision, provider: Provider
) -> Iterator[tuple[str | None, Supply, int]]:
    """What belongs to no node: each pool by its class, and the leased IPs as None."""
    pools, ips = provider.cluster.pools, provider.cluster.leased_ips
    if not isinstance(pools, Missing):
        for name, asked in pool_demand(decision.order.units, provider).items():
            yield name, pools[name], asked
    if decision.order.leased_ips and not isinstance(ips, Missing):
        yield None, ips, len(decision.order.leased_ips)


def _fill(room: Room, needs: Sequence[Need]) -> int:
    """Copies that land alike are taken in one step, and a node that is full is not tried again."""
    copies, starts = 0, [0] * len(needs)
    while copies < _BEYOND_COUNTING:
        placements: list[UnitPlacement] = []
        for need, start in zip(needs, starts, strict=True):
            placements.append(room.place(need, start))
            if not placements[-1].is_complete:
                _repeat(room, placements[:-1], -1)
                return copies
        repeats = _repeats(room, placements)
        _repeat(room, placements, repeats)
        copies += 1 + repeats
        starts = [
            start + _passed_over(each) for start, each in zip(starts, placements, strict=True)
        ]
    return copies


def _drawn(placements: Sequence[UnitPlacement]) -> Counter[tuple[str, Resource]]:
    drawn: Counter[tuple[str, Resource]] = Counter()
    for placement in placements:
        for name, replicas in placement.nodes.items():
            for resource, amount in placement.need.amounts.items():
                drawn[name, resource] += amount * replicas
    return drawn


def _repeats(room: Room, placements: Sequence[UnitPlacement]) -> int:
    hosts = {v.node.name: v.node for each in placements for v in each.visits if v.placed}
    for each in placements:
        # A node that fixes the model without taking the replica stops doing so as it fills.
        fixer = each.narrowed_at
        if fixer and fixer.name in hosts and fixer.name not in each.nodes:
            return 0
    drawn = _drawn(placements).items()
    fits = (room.free(hosts[name], resource) // amount for (name, resource), amount in drawn)
    return min(fits, default=UNLIMITED)


def _repeat(room: Room, placements: Sequence[UnitPlacement], times: int) -> None:
    for placement in placements:
        for visit in (visit for visit in placement.visits if visit.placed):
            room.take(placement.need, visit.node, visit.placed * times)
    room.peers.clear()  # an interconnect group keeps apart only the members of one order


def _passed_over(placement: UnitPlacement) -> int:
    """The first nodes, which had no say in this copy and will have none in a later one."""
    matter = (each.placed or each.node is placement.narrowed_at for each in placement.visits)
    return next(index for index, does in enumerate(matter) if does)


def _next_copy(room: Room, needs: Sequence[Need]) -> UnitPlacement:
    """Its first unit that finds no room."""
    placements = [room.place(need) for need in needs]
    return next((each for each in placements if not each.is_complete), placements[0])


def _short_on_hosts(room: Room, last: UnitPlacement) -> list[Resource]:
    """What most of the nodes that could host the unit are then short of."""
    suitable = [v for v in last.visits if all(isinstance(each, Shortage) for each in v.obstacles)]
    used = [visit for visit in suitable if any(room.taken.get(visit.node.name, {}).values())]
    shortages = (each for visit in used or suitable for each in visit.obstacles)
    counts = Counter(each.resource for each in shortages if isinstance(each, Shortage))
    return [resource for resource, count in counts.items() if count == max(counts.values())]
