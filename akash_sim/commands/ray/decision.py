"""The verdict on one demand. What is not known is tried at its worst and at its best."""

from collections.abc import Sequence
from itertools import groupby

from attrs import evolve

from akash_sim.commands.ray.cluster import (
    GPU,
    MAX_NODES,
    ONE,
    PLENTY,
    Demand,
    Extent,
    Node,
    ReportedState,
    RunningCluster,
    Setup,
    Strategy,
)
from akash_sim.commands.ray.scheduler import Placement, Room, SearchResult, is_short, place
from akash_sim.model.decision import RayVerdict
from akash_sim.records import frozen


@frozen
class Fit:
    verdict: RayVerdict
    nodes: tuple[Node, ...]
    placement: Placement
    extent: Extent = Extent.ALL


def refusal(demand: Demand) -> str | None:
    """Return why Ray raises an error when the demand is submitted, if it does."""
    for name, amount in (pair for bundle in demand.asked for pair in bundle.items()):
        if amount < 0:
            return f"the amount of `{name}` is negative"
        if 0 < amount < 1 / ONE:
            return f"{amount:g} of `{name}` is below the smallest amount, which is 0.0001"
        if name == GPU and amount > 1 and amount % 1 and not demand.strategy:
            return f"{amount:g} GPUs: an amount above 1 must be a whole number"
    if demand.strategy and not (demand.asked and all(demand.bundles)):
        return "a placement group needs bundles, and each must ask for something"
    return None


def room_of(node: Node, demand: Demand, *, hopeful: bool) -> Room:
    total = {name: PLENTY for name in demand.total if hopeful and node.may_have(name)}
    total.update(node.total)
    used = {name: sum(held.get(name, 0) for held in node.held) for name in total}
    pools = tuple(
        (name, max(0, total[name] - used[name]))
        for name in sorted(total)
        if name != GPU and name in demand.total
    )
    devices, gpus_used = total.get(GPU, 0) // ONE, used.get(GPU, 0)
    if not node.is_summed:
        room = Room(pools, devices)
        for held in node.held:
            room = room.taking({GPU: held[GPU]} if held.get(GPU) else {}) or room
        return room
    whole, fraction = divmod(max(0, devices * ONE - gpus_used), ONE)
    if hopeful or not fraction:
        return Room(pools, whole, (fraction,) if fraction else ())
    # Fractions in use may lie on every device.
    return Room(pools, 0, ((whole * ONE + fraction) // devices,) * min(devices, 1024))


def rooms_of(nodes: Sequence[Node], demand: Demand, *, hopeful: bool) -> list[Room]:
    """Return each node's room. A run of like nodes, maybe thousands, is worked out once."""
    rooms: list[Room] = []
    for _, run in groupby(nodes, lambda node: node.figures):
        alike = list(run)
        rooms += [room_of(alike[0], demand, hopeful=hopeful)] * len(alike)
    return rooms


def fit_on(nodes: Sequence[Node], demand: Demand) -> Fit:
    worst, best = rooms_of(nodes, demand, hopeful=False), rooms_of(nodes, demand, hopeful=True)
    placement = place(demand, worst)
    if placement.is_placed:
        return Fit(RayVerdict.PLACED, tuple(nodes), placement)

    if best != worst:
        placement = place(demand, best)
    is_missed = best == worst and placement.outcome is SearchResult.GREEDY_MISS
    is_pending = is_missed or placement.outcome is SearchResult.NO_ASSIGNMENT
    return Fit(RayVerdict.PENDING if is_pending else RayVerdict.UNKNOWN, tuple(nodes), placement)


def decide(setup: Setup, demand: Demand, *, idle: bool = False) -> Fit:
    """Return how a demand fits by the figures alone, whatever Ray has reported."""
    live, plan = setup.live, setup.plan

    def on(nodes: Sequence[Node]) -> Fit:
        loaded = [node.idle() if idle else _with_actors(node, setup) for node in nodes]
        return fit_on(loaded, demand)

    if live and live.extent is Extent.ALL:
        return on(live.nodes)
    planned = on(plan.nodes) if plan else None
    if live is None:
        return planned or Fit(RayVerdict.UNKNOWN, (), Placement(SearchResult.NO_ASSIGNMENT))
    if planned and planned.verdict is RayVerdict.PENDING and plan and not plan.autoscales:
        return planned
    return _in_part(live, demand, planned if plan and plan.size == live.size else None, idle)


def _with_actors(node: Node, setup: Setup) -> Node:
    actors = tuple(amounts for name, amounts, _ in setup.running if name == node.name)
    return evolve(node, held=(*node.held, *actors)) if actors else node


def _in_part(live: RunningCluster, demand: Demand, planned: Fit | None, idle: bool) -> Fit:
    """Decide from part of a cluster. One node can prove only a fit, and a sum only a shortage."""
    (node,) = live.nodes
    if live.extent is Extent.ONE:
        fit = fit_on([node], demand)
        verdict = RayVerdict.PLACED if fit.verdict is RayVerdict.PLACED else RayVerdict.UNKNOWN
        return evolve(fit, verdict=verdict, extent=live.extent)

    node = node.idle() if idle else node
    too_little = is_short(demand, [room_of(node, demand, hopeful=True)])
    is_in_use = any(held.get(name) for held in node.held for name in demand.total)
    if planned and not too_little and not is_in_use:
        return planned

    size = live.size or PLENTY
    too_few = demand.strategy is Strategy.STRICT_SPREAD and len(demand.asked) > size
    verdict = RayVerdict.PENDING if too_little or too_few else RayVerdict.UNKNOWN
    return Fit(verdict, (node,), Placement(SearchResult.NO_ASSIGNMENT), live.extent)


_HELPS = {RayVerdict.PLACED: True, RayVerdict.PENDING: False}


def waiting_helps(setup: Setup, demand: Demand) -> bool | None:
    """Tell whether the demand would be placed once all that runs has ended."""
    if demand.reported is ReportedState.FITS_NO_TYPE:
        return False
    helps = _HELPS.get(decide(setup, demand, idle=True).verdict)
    return True if helps is None and demand.reported is ReportedState.ALL_BUSY else helps


def autoscaling_helps(setup: Setup, demand: Demand) -> bool | None:
    """Tell whether the workers that the plan still allows would do, even if autoscaling is off."""
    live, plan = setup.live, setup.plan
    if demand.reported is ReportedState.FITS_NO_TYPE:
        return False
    if plan is None or (live and live.size is None):
        return None

    # What runs now is left running.
    present = list(decide(setup, demand).nodes) if not live or live.extent is Extent.ALL else []
    workers = live.size - 1 if live and live.size else plan.size - 1
    spare = PLENTY if plan.most_workers is None else plan.most_workers - workers
    spare = min(spare, sum(group.most for group in plan.groups) - 1 - workers)
    pieces = 1 if demand.strategy is Strategy.STRICT_PACK else len(demand.asked) * demand.count
    useful = min(pieces, max(0, spare))
    tried = min(useful, MAX_NODES // len(plan.groups))
    is_below_plan = workers < plan.size - 1
    added = [
        node
        for group in plan.groups
        if not group.is_head
        for node in group.nodes(min(tried, group.most - (0 if is_below_plan else group.count)))
    ]

    fit = fit_on([*present, *added], demand)
    if fit.verdict is RayVerdict.PLACED:
        new_hosts = sum(index >= len(present) for index in fit.placement.hosts or ())
        return new_hosts <= spare or None
    if tried < useful:
        return None
    return _HELPS.get(fit.verdict) if present or pieces == 1 else None
