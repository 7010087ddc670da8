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
    """Count the further copies. None unless the order surely fits and a figure sets a bound."""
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
    obstacles = (obstacle for visit in last.visits for obstacle in visit.obstacles)
    in_doubt = any(isinstance(obstacle, Missing) for obstacle in obstacles)
    return RoomLeft(
        copies=copies - 1,
        runs_out=tuple(runs_out),
        may_be_fewer=any(None in (supply.allocatable, supply.allocated) for supply in drawn_on),
        may_be_more=on_nodes == copies and (in_doubt or Gap.OTHER_NODES in provider.gaps),
    )


def after_reserving(decision: Decision, provider: Provider) -> Provider:
    """Return the provider with the order's share of nodes and pools in use. It must fit there."""
    taken = _drawn(decision.placements)
    cluster = provider.cluster

    def less(supply: Supply, amount: int) -> Supply:
        return evolve(supply, allocated=(supply.allocated or 0) + amount) if amount else supply

    def drawn_on(node: Node) -> Node:
        supplies = {key: less(held, taken[node.name, key]) for key, held in node.supplies.items()}
        return evolve(node, supplies=supplies)

    cluster = evolve(cluster, nodes=tuple(map(drawn_on, cluster.known_nodes)))
    if not isinstance(cluster.pools, Missing):
        demand = pool_demand(decision.order.units, provider)
        pools = {name: less(pool, demand.get(name, 0)) for name, pool in cluster.pools.items()}
        cluster = evolve(cluster, pools=pools)
    return evolve(provider, cluster=cluster)


def _shared_supplies(
    decision: Decision, provider: Provider
) -> Iterator[tuple[str | None, Supply, int]]:
    """Yield the supplies that belong to no node: each pool by class, and leased IPs as None."""
    pools, ips = provider.cluster.pools, provider.cluster.leased_ips
    if not isinstance(pools, Missing):
        for name, asked in pool_demand(decision.order.units, provider).items():
            yield name, pools[name], asked
    if decision.order.leased_ips and not isinstance(ips, Missing):
        yield None, ips, len(decision.order.leased_ips)


def _fill(room: Room, needs: Sequence[Need]) -> int:
    """Place copies until one does not fit, and return how many did.

    Copies that land alike are taken in one step, and a node that is full is not tried again.
    """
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
            start + _passed_over(placement)
            for start, placement in zip(starts, placements, strict=True)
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
    visits = (visit for placement in placements for visit in placement.stops)
    hosts = {visit.node.name: visit.node for visit in visits if visit.placed}
    for placement in placements:
        # A node that fixes the model without taking the replica stops doing so as it fills.
        narrower = placement.narrowed_at
        if narrower and narrower.name in hosts and narrower.name not in placement.nodes:
            return 0
    drawn = _drawn(placements).items()
    fits = (room.free(hosts[name], resource) // amount for (name, resource), amount in drawn)
    return min(fits, default=UNLIMITED)


def _repeat(room: Room, placements: Sequence[UnitPlacement], times: int) -> None:
    for placement in placements:
        for visit in (visit for visit in placement.stops if visit.placed):
            room.take(placement.need, visit.node, visit.placed * times)
    room.peers.clear()  # an interconnect group keeps apart only the members of one order


def _passed_over(placement: UnitPlacement) -> int:
    """Count the first nodes, which had no say in this copy and will have none in a later one."""
    has_say = (visit.placed or visit.node is placement.narrowed_at for visit in placement.visits)
    return next(index for index, matters in enumerate(has_say) if matters)


def _next_copy(room: Room, needs: Sequence[Need]) -> UnitPlacement:
    """Place one more copy, and return its first unit that finds no room."""
    placements = [room.place(need) for need in needs]
    return next((placement for placement in placements if not placement.is_complete), placements[0])


def _short_on_hosts(room: Room, last: UnitPlacement) -> list[Resource]:
    """Return what most of the nodes that could host the unit are short of."""
    suitable = [
        visit
        for visit in last.visits
        if all(isinstance(obstacle, Shortage) for obstacle in visit.obstacles)
    ]
    used = [visit for visit in suitable if any(room.taken.get(visit.node.name, {}).values())]
    shortages = (obstacle for visit in used or suitable for obstacle in visit.obstacles)
    counts = Counter(obstacle.resource for obstacle in shortages if isinstance(obstacle, Shortage))
    return [resource for resource, count in counts.items() if count == max(counts.values())]
