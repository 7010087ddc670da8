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
    PlannedCluster,
    ReportedState,
    RunningCluster,
    Setup,
    Strategy,
)
from akash_sim.commands.ray.scheduler import (
    Placement,
    Room,
    SearchResult,
    place_copies,
    place_group,
)
from akash_sim.model.decision import RayVerdict
from akash_sim.records import frozen


@frozen
class Fit:
    verdict: RayVerdict
    nodes: tuple[Node, ...]
    placement: Placement
    extent: Extent = Extent.ALL


def refusal(demand: Demand) -> str | None:
    """Why Ray raises an error when it is submitted."""
    amounts = [(name, amount) for each in demand.asked for name, amount in each.items()]
    for name, amount in amounts:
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
    total = {name: PLENTY for name in demand.names if hopeful and node.may_have(name)} | dict(
        node.total
    )
    used = {name: sum(each.get(name, 0) for each in node.held) for name in total}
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
    """Worked out once for each run of like nodes, as a group may have thousands."""
    rooms: list[Room] = []
    for _, run in groupby(nodes, lambda node: node.figures):
        alike = list(run)
        rooms += [room_of(alike[0], demand, hopeful=hopeful)] * len(alike)
    return rooms


def fit_on(nodes: Sequence[Node], demand: Demand) -> Fit:
    worst, best = (rooms_of(nodes, demand, hopeful=each) for each in (False, True))
    at_worst = _placed(demand, worst)
    at_best = (
        at_worst
        if best == worst or at_worst.outcome is SearchResult.PLACED
        else _placed(demand, best)
    )
    verdict = RayVerdict.UNKNOWN
    if at_worst.outcome is SearchResult.PLACED:
        verdict = RayVerdict.PLACED
    elif at_best.outcome is SearchResult.NO_ASSIGNMENT or (
        best == worst and at_best.outcome is SearchResult.GREEDY_MISS
    ):
        verdict = RayVerdict.PENDING
    return Fit(verdict, tuple(nodes), at_best)


def _placed(demand: Demand, rooms: Sequence[Room]) -> Placement:
    if demand.strategy:
        return place_group(demand.bundles, demand.strategy, rooms)
    return place_copies(demand.bundles[0], demand.count, rooms)


def fit(setup: Setup, demand: Demand, *, idle: bool = False) -> Fit:
    """By the figures alone, whatever Ray has reported."""
    live, plan = setup.live, setup.plan

    def on(nodes: Sequence[Node]) -> Fit:
        return fit_on(
            [node.idle() if idle else _with_actors(node, setup) for node in nodes], demand
        )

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
    """A sum can prove a shortage and never a fit. One node can prove a fit and never a shortage."""
    (node,) = live.nodes
    if live.extent is Extent.ONE:
        found = fit_on([node], demand)
        verdict = RayVerdict.PLACED if found.verdict is RayVerdict.PLACED else RayVerdict.UNKNOWN
        return evolve(found, verdict=verdict, extent=live.extent)

    node = node.idle() if idle else node
    room = room_of(node, demand, hopeful=True)
    is_short = any(amount > room.free(name) for name, amount in demand.total.items())
    too_few = demand.strategy is Strategy.STRICT_SPREAD and len(demand.asked) > (
        live.size or PLENTY
    )
    if (
        planned
        and not is_short
        and not any(each.get(name) for each in node.held for name in demand.names)
    ):
        return planned
    verdict = RayVerdict.PENDING if is_short or too_few else RayVerdict.UNKNOWN
    return Fit(verdict, (node,), Placement(SearchResult.NO_ASSIGNMENT), live.extent)


_HELPS = {RayVerdict.PLACED: True, RayVerdict.PENDING: False}


def waiting_helps(setup: Setup, demand: Demand) -> bool | None:
    """Whether it would be placed once all that runs has ended."""
    if demand.said is ReportedState.FITS_NO_TYPE:
        return False
    helps = _HELPS.get(fit(setup, demand, idle=True).verdict)
    return True if helps is None and demand.said is ReportedState.ALL_BUSY else helps


def autoscaling_helps(setup: Setup, demand: Demand) -> bool | None:
    """Or whether it would, where it is off."""
    if demand.said is ReportedState.FITS_NO_TYPE:
        return False
    if setup.plan is None or (setup.live and setup.live.size is None):
        return None
    return _fits_when_grown(setup, setup.plan, demand)


def _fits_when_grown(setup: Setup, plan: PlannedCluster, demand: Demand) -> bool | None:
    """With what runs now left running, and as many workers more as the plan allows."""
    live = setup.live
    present = list(fit(setup, demand).nodes) if not live or live.extent is Extent.ALL else []
    workers = live.size - 1 if live and live.size else plan.size - 1
    spare = PLENTY if plan.most_workers is None else plan.most_workers - workers
    spare = min(spare, sum(e.most for e in plan.groups) - 1 - workers)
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
    found = fit_on([*present, *added], demand)
    if found.verdict is RayVerdict.PLACED:
        new_hosts = sum(index >= len(present) for index in found.placement.hosts or ())
        return new_hosts <= spare or None
    if tried < useful:
        return None
    return _HELPS.get(found.verdict) if present or pieces == 1 else None
