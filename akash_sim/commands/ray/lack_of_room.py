"""Why there is no room for a demand whose every resource the cluster has."""

from collections import Counter

from attrs import evolve

from akash_sim.commands.ray.cluster import GPU, ONE, Amounts, Demand, Extent, Node, Setup, Strategy
from akash_sim.commands.ray.decision import Fit, fit_on, rooms_of
from akash_sim.commands.ray.remedies import Diagnosis, Remedy
from akash_sim.commands.ray.scheduler import MOST_STEPS, Room, SearchResult
from akash_sim.commands.ray.wording import amount, describe_bundle, what_one_node_must_hold
from akash_sim.model.decision import RayVerdict
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.wording import listed, ticked


def lack_of_room(setup: Setup, demand: Demand, fit: Fit) -> Diagnosis:
    def finding(
        code: Code, message: str, *notes: str | None, severity: Severity = Severity.ERROR
    ) -> Finding:
        return Finding(code, message, demand.span, severity=severity, notes=notes)

    if fit.placement.outcome is SearchResult.GAVE_UP:
        message = f"the search for a placement gave up after {MOST_STEPS:,} steps"
        return finding(Code.RAY_SEARCH_GAVE_UP, message, severity=Severity.NOTE), []
    if fit.extent is Extent.ONE and fit.verdict is not RayVerdict.PLACED:
        return _short_on_one_node(demand, fit.nodes[0]), []
    if fit.verdict is RayVerdict.PLACED:
        message = "Ray reports that it waits, though by these figures it fits"
        note = "The inputs may be of different moments, or its workers may be starting."
        return finding(Code.SOURCES_DISAGREE, message, note, severity=Severity.WARNING), []
    if fit.verdict is RayVerdict.UNKNOWN:
        return _not_known(demand, fit), []
    if fit.placement.outcome is SearchResult.GREEDY_MISS:
        note = "It takes the largest bundle first, gives it the roomiest node, and never goes back."
        message = "an assignment exists, but Ray's search misses it"
        return finding(Code.RAY_GREEDY_MISS, message, note), _loosening(demand)
    return _too_large(demand, fit) or _stranded(demand, fit) or _no_room(setup, demand, fit)


def _short_on_one_node(demand: Demand, node: Node) -> Finding:
    asked = demand.bundles[0]
    short = [name for name, wanted in asked.items() if wanted > node.total.get(name, 0)]
    enough = listed(name for name in asked if name not in short)
    return Finding(
        Code.RAY_NO_ROOM,
        f"the node that Ray names has too little {listed(short) or 'room'} free",
        demand.span,
        notes=[
            f"{enough} is not short." if enough else None,
            "The warning lists only what is free, so it cannot tell all in use from none declared.",
        ],
        help=["`ray status` shows both"],
        quotes_line=False,
    )


def _not_known(demand: Demand, fit: Fit) -> Finding:
    names = ticked(name for name in demand.total if any(node.may_have(name) for node in fit.nodes))
    message = f"no input says how much {names} the nodes have"
    remedy: Note | None = Note("give the output of this too:", ["ray status -v"])
    if not fit.nodes:
        message = "no input describes the cluster"
    elif fit.extent is Extent.SUM:
        message = "the status has only sums, which can prove a shortage and never a fit"
    elif not names:
        message = "the status does not say how the GPU shares in use lie on the devices"
        remedy = None
    return Finding(Code.MISSING_FACT, message, severity=Severity.NOTE, help=[remedy])


def _too_large(demand: Demand, fit: Fit) -> Diagnosis | None:
    rooms = rooms_of([node.idle() for node in fit.nodes], demand, hopeful=True)
    rooms = list(dict.fromkeys(rooms))
    shapes = what_one_node_must_hold(demand) if fit.extent is Extent.ALL else []

    def share_held(room: Room, shape: Amounts) -> float:
        return sum(min(1, room.free(name) / asked) for name, asked in shape.items())

    def fits_no_node(shape: Amounts) -> bool:
        return all(share_held(room, shape) < len(shape) for room in rooms)

    shape = next(filter(fits_no_node, shapes), None)
    if shape is None or not rooms:
        return None
    most = {name: max(room.free(name) for room in rooms) for name in shape}
    beyond = listed(
        f"{amount(name, most[name])} {name}" for name in shape if shape[name] > most[name]
    )
    is_packed = demand.strategy is Strategy.STRICT_PACK
    finding = Finding(
        Code.RAY_BUNDLE_TOO_LARGE,
        f"`{describe_bundle(shape)}` fits no node, however many such nodes are added",
        demand.span,
        notes=[
            "That is the sum of the bundles, which must all be on one node." if is_packed else None,
            f"The most that one node has is {beyond}." if beyond else None,
            None if beyond else "Each resource is there, but on different nodes.",
        ],
    )
    nearest = max(rooms, key=lambda room: share_held(room, shape))
    caps = {name: min(asked, nearest.free(name)) for name, asked in shape.items()}
    if is_packed or not all(caps.values()):
        return finding, _loosening(demand)
    return finding, [_capping(caps)]


def _capping(caps: Amounts) -> Remedy:
    def cap(name: str, asked: float) -> float:
        return min(asked, caps[name] / ONE) if name in caps else asked

    def capped(demand: Demand) -> Demand:
        asked = ({name: cap(name, bundle[name]) for name in bundle} for bundle in demand.asked)
        return evolve(demand, asked=tuple(asked))

    return Remedy(f"ask for at most `{describe_bundle(caps)}` in one piece", of_demand=capped)


def _stranded(demand: Demand, fit: Fit) -> Diagnosis | None:
    """Return the diagnosis for a demand that would have room if the GPUs were one pool."""
    rooms = rooms_of(fit.nodes, demand, hopeful=True)
    asked = [bundle[GPU] for bundle in demand.bundles if GPU in bundle]
    free, total = sum(room.free(GPU) for room in rooms), demand.total.get(GPU, 0)
    has_fractions = any(size % ONE for size in asked) or any(room.gpu_shares for room in rooms)
    if not (asked and has_fractions and total <= free) or fit.extent is not Extent.ALL:
        return None
    # If even the smallest share finds no room, something else is short.
    if fit_on(fit.nodes, _capping({GPU: 1}).of_demand(demand)).verdict is RayVerdict.PENDING:
        return None

    finding = Finding(
        Code.RAY_GPUS_STRANDED,
        f"{amount(GPU, total)} GPU is asked for and {amount(GPU, free)} is free, but in pieces",
        demand.span,
        notes=["A fraction must fit on one device, and a whole GPU needs one that nothing uses."],
    )
    sizes = {ONE // parts for parts in range(2, 11)}
    for room in rooms:
        sizes.update(room.gpu_shares)
    count = len(asked) * demand.count
    fitting = (size for size in sizes if sum(room.copies({GPU: size}) for room in rooms) >= count)
    share = max((size for size in fitting if size < max(asked)), default=0)
    return finding, [_capping({GPU: share})] if share else []


def _no_room(setup: Setup, demand: Demand, fit: Fit) -> Diagnosis:
    rooms = rooms_of(fit.nodes, demand, hopeful=True)
    free = {name: sum(room.free(name) for room in rooms) for name in demand.total}
    short = [
        f"{amount(name, asked)} {name} asked, {amount(name, free[name])} free"
        for name, asked in demand.total.items()
        if asked > free[name]
    ]
    size = (setup.live.size or 0) if setup.live and fit.extent is Extent.SUM else len(rooms)
    message = "there is enough in sum, but it does not divide among the nodes"
    if short:
        message = f"the cluster has too little: {listed(short)}"
    elif demand.strategy is Strategy.STRICT_SPREAD and (bundles := len(demand.asked)) > size:
        message = f"each of the {bundles} bundles needs a node, and the cluster has {size}"
    remedies = _loosening(demand)
    fitting = (fit.placement.hosts or Counter()).total()
    if fitting and demand.strategy is None:
        title = f"run {fitting} at a time"
        remedies.append(Remedy(title, of_demand=lambda old: evolve(old, count=fitting)))
    return Finding(Code.RAY_NO_ROOM, message, demand.span), remedies


def _loosening(demand: Demand) -> list[Remedy]:
    if demand.strategy is None:
        return []
    is_pack_next = demand.strategy in (Strategy.STRICT_PACK, Strategy.SPREAD)
    other = Strategy.PACK if is_pack_next else Strategy.SPREAD
    return [Remedy(f"use the strategy {other}", of_demand=lambda old: evolve(old, strategy=other))]
