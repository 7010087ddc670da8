"""The capacity gate: placement, and what can be said when its outcome is in doubt.

More capacity can lose a bid, so an unknown fact is never filled with its best case. A placement
that met one proves nothing; only bounds that hold in every case can then make a decline.
"""

import re
from collections.abc import Iterator, Mapping

from akash_sim.engine.gpus import choose, may_suit, names_one_model, parse_key, placement_keys
from akash_sim.engine.needs import need_of, pool_demand
from akash_sim.engine.placement import Room
from akash_sim.model import reasons
from akash_sim.model.attributes import RAM_CLASS
from akash_sim.model.cluster import Cluster, Node, Resource, Totals
from akash_sim.model.decision import Gate, Offer, Status, Step
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.order import ARCHITECTURES, Order, Unit
from akash_sim.model.placement import Need, UnitPlacement, WrongCards
from akash_sim.model.provider import Provider
from akash_sim.model.reasons import Reason
from akash_sim.records import frozen

_LABEL_VALUE = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?")


@frozen
class Reservation:
    step: Step
    placements: tuple[UnitPlacement, ...]
    offer: tuple[Offer, ...] | None


@frozen
class _Fit:
    placements: tuple[UnitPlacement, ...] = ()
    failures: tuple[Reason, ...] = ()
    doubts: tuple[Reason, ...] = ()


def reserve(order: Order, provider: Provider) -> Reservation:
    units = [unit for unit in order.units if unit.count]
    failures: list[Reason] = []
    needs = []
    for unit in units:
        if faults := list(_fails_everywhere(unit, provider)):
            failures += faults
        else:
            needs.append(need_of(unit, order, provider))
    needs.reverse()  # the provider places the last unit first

    on_nodes, in_pools = _place(needs, provider), _draw_on_pools(units, provider)
    failures += in_pools.failures
    failures += on_nodes.failures or _beyond_totals(needs, provider.cluster.totals)
    step = Step.of(Gate.CAPACITY, failures, on_nodes.doubts + in_pools.doubts)
    offer = _offer(order, on_nodes.placements) if step.status is Status.PASS else None
    return Reservation(step, on_nodes.placements, offer)


def _offer(order: Order, placements: tuple[UnitPlacement, ...]) -> tuple[Offer, ...]:
    placed = {
        placement.need.unit.id: Offer(placement.need.unit, placement.gpu, placement.nodes)
        for placement in placements
    }
    return tuple([placed.get(unit.id) or Offer(unit, None, {}) for unit in order.units])


def _fails_everywhere(unit: Unit, provider: Provider) -> Iterator[Reason]:
    rules, group = provider.rules, unit.interconnect_group
    if rules.interconnect and group is not None and not _LABEL_VALUE.fullmatch(group):
        yield reasons.InvalidInterconnectName(unit)
    for attribute in unit.cpu_attributes if rules.cpu_architecture else ():
        if attribute.value not in ARCHITECTURES:
            yield reasons.InvalidArchitecture(attribute)
    for attribute in placement_keys(unit, rules) if unit.gpus else ():
        if parse_key(attribute.key, rules) is None:
            yield reasons.MalformedGpuKey(unit, attribute)
    for volume in unit.volumes:
        if volume.persistent and volume.storage_class in (None, RAM_CLASS):
            yield reasons.VolumeWithoutClass(unit, volume)


def _draw_on_pools(units: list[Unit], provider: Provider) -> _Fit:
    """Check the pools. They belong to the cluster, so it does not matter where replicas land."""
    demand = pool_demand(units, provider)
    pools = provider.cluster.pools
    if isinstance(pools, Missing):
        return _Fit(
            failures=tuple(_beyond_any_pool(demand, provider.cluster)),
            doubts=(pools,) if demand else (),
        )

    failures: list[Reason] = []
    for storage_class, asked in demand.items():
        if storage_class not in pools:
            failures.append(reasons.NoPool(storage_class))
        elif asked > pools[storage_class].free:
            failures.append(reasons.PoolTooSmall(storage_class, asked, pools[storage_class].free))
    return _Fit(failures=tuple(failures))


def _beyond_any_pool(demand: Mapping[str, int], cluster: Cluster) -> Iterator[Reason]:
    """Yield the failures that are certain although the pools are not known."""
    for storage_class in demand:
        if cluster.classes.why_no_pool(storage_class):
            yield reasons.NoPool(storage_class)
    total = cluster.totals and cluster.totals.persistent
    if total and (asked := sum(demand.values())) > total.free:
        yield reasons.ClusterTooSmall(None, asked, total.free, total.span)


def _beyond_totals(needs: list[Need], totals: Totals | None) -> Iterator[Reason]:
    if totals is None:
        return
    no_such_card = [need for need in needs if _lacks_the_card(need, totals)]
    yield from map(reasons.NoSuchCard, no_such_card)
    busy = [] if no_such_card else list(_beyond_the_free_cards(needs, totals))
    yield from busy
    for resource, supply in totals.supplies.items():
        asked = _asked(needs, resource)
        if asked > supply.free and not ((no_such_card or busy) and resource is Resource.GPU):
            yield reasons.ClusterTooSmall(resource, asked, supply.free, supply.span)


def _beyond_the_free_cards(needs: list[Need], totals: Totals) -> Iterator[Reason]:
    for need in needs if totals.free_cards is not None else ():
        cards = totals.free_cards or ()
        suited = (card for card in cards if any(may_suit(card, key) for key in need.gpu_keys))
        asked, free = _asked([need], Resource.GPU), sum(card.count or 0 for card in suited)
        if asked > free:
            yield reasons.ClusterTooSmall(Resource.GPU, asked, free, totals.span)


def _lacks_the_card(need: Need, totals: Totals) -> bool:
    if not need.unit.gpus or totals.cards is None:
        return False
    return isinstance(choose((totals.cards,), need.gpu_keys, need.unit.gpus), WrongCards)


def _asked(needs: list[Need], resource: Resource) -> int:
    return sum(need.amounts.get(resource, 0) * need.unit.count for need in needs)


def _place(needs: list[Need], provider: Provider) -> _Fit:
    if isinstance(provider.cluster.nodes, Missing):
        return _Fit(doubts=(provider.cluster.nodes,))
    nodes = provider.cluster.included_nodes
    room = Room(nodes)
    placements = tuple(map(room.place, needs))

    any_node_will_do = _any_node_will_do(needs)
    if any_node_will_do and placements[0].is_complete:
        return _Fit(placements)

    doubts: list[Reason] = []
    if len(nodes) > 1 and not provider.rules.nodes_in_name_order and not any_node_will_do:
        doubts.append(reasons.NodeOrderVaries())
    failures: list[Reason] = []
    for placement in placements:
        doubts += _nodes_in_doubt(placement)
        if not placement.is_complete and not doubts:
            failures.append(reasons.Unplaced(placement))

    if Gap.OTHER_NODES in provider.gaps:
        return _Fit(placements, doubts=(*doubts, Missing.NODES) if failures else tuple(doubts))
    if doubts and not failures:
        failures += _beyond_bounds(needs, nodes)
    return _Fit(placements, tuple(failures), tuple(doubts))


def _any_node_will_do(needs: list[Need]) -> bool:
    """Tell whether nodes are independent, as for a single unit that narrowing cannot change."""
    if len(needs) != 1 or needs[0].interconnect_group is not None:
        return False
    return not needs[0].unit.gpus or names_one_model(needs[0].gpu_keys)


def _nodes_in_doubt(placement: UnitPlacement) -> list[Reason]:
    nodes: dict[Missing, list[Node]] = {}
    for visit in placement.stops:
        # Doubts come last among a node's obstacles.
        if visit.obstacles and type(visit.obstacles[-1]) is Missing:
            for fact in (fact for fact in visit.obstacles if isinstance(fact, Missing)):
                nodes.setdefault(fact, []).append(visit.node)
    return [reasons.NodesInDoubt(fact, tuple(found)) for fact, found in nodes.items()]


def _beyond_bounds(needs: list[Need], nodes: tuple[Node, ...]) -> list[Reason]:
    empty = Room(nodes)
    too_many = [need for need in needs if empty.most_replicas(need) < need.unit.count]
    if too_many:
        return [reasons.Unplaced(Room(nodes).place(need)) for need in too_many]

    failures: list[Reason] = []
    for resource in Resource:
        asked = _asked(needs, resource)
        free = sum(empty.free(node, resource) for node in nodes)
        if asked > free:
            failures.append(reasons.ClusterTooSmall(resource, asked, free))
    return failures
