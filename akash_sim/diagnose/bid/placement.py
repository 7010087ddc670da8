"""The finding for replicas that fit on no node: its cause, counts, and the nearest nodes."""

from collections import Counter
from collections.abc import Iterable, Iterator

from attrs import evolve

from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.gpus import unknown_models
from akash_sim.diagnose.bid.obstacles import (
    describe_need,
    describe_obstacles,
    describe_visit,
    evidence,
    nearest_visits,
)
from akash_sim.diagnose.hardware.spelling import claimed_keys
from akash_sim.diagnose.running.held_room import describe_holder, what_keeps_out
from akash_sim.engine.gpus import choose, may_suit
from akash_sim.engine.placement import Room
from akash_sim.model.cluster import Interconnect, Node, Resource
from akash_sim.model.finding import Code, Finding, Note
from akash_sim.model.gpu import ANY_MODEL, GpuKey, card_names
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
from akash_sim.model.provider import Overcommit
from akash_sim.model.reasons import Unplaced
from akash_sim.model.wording import counted, listed, where
from akash_sim.records import frozen
from akash_sim.source.text import Span

_MOST_HOLDERS = 8
_OTHER_NEEDS = {
    ClassNotMounted: "the storage class",
    WrongArchitecture: "the CPU architecture",
    NoInterconnect: "the interconnect",
    InterconnectDiffers: "the first replica's adapters",
    HoldsPeer: "a place apart from its peers",
}


@frozen
class _Cause:
    code: Code
    message: str
    note: Note | str | None = None
    remedy: Note | str | None = None


def unplaced(reason: Unplaced, case: Case, *, in_full: bool) -> Finding:
    """Word a unit that does not fit. Only an order's first is told `in_full`, to save room."""
    placement, unit = reason.placement, reason.placement.need.unit
    for visit in placement.visits[-1:]:
        for obstacle in visit.obstacles:
            if isinstance(obstacle, InterconnectDiffers):
                return _mismatch(placement, obstacle.first, visit.node)

    cause, nearest = _cause_of(reason, case), nearest_visits(placement)
    span = _span(placement, nearest)
    if nearest and not in_full:
        notes = [f"the nearest is {describe_visit(nearest[0])}"]
        return Finding(cause.code, cause.message, span, notes=notes, quotes_line=False)

    nodes = case.provider.cluster.known_nodes
    names_all = len(nearest) == len(nodes)
    return Finding(
        cause.code,
        cause.message,
        span,
        notes=[
            f"Each replica needs {describe_need(placement.need)}{_adjustments(placement, case)}.",
            None if names_all and nodes else _count_by_obstacle(placement, nodes),
            _rows("the nodes" if names_all else "the nearest", nearest),
            cause.note,
            None if cause.code is Code.HELD_BY_FINISHED_PODS else _gpu_holders(nearest),
            *unknown_models(unit, case),
        ],
        help=[cause.remedy or _remedy(placement.need, nearest, nodes)],
    )


def _rows(heading: str, nearest: list[Visit]) -> Note | None:
    if not nearest:
        return None
    return Note(f"{heading}{where(evidence(nearest[0]))}:", rows=map(describe_visit, nearest))


def _gpu_holders(nearest: list[Visit]) -> Note | None:
    for visit in nearest[:1]:
        is_short = any(shortage.resource is Resource.GPU for shortage in visit.shortages)
        pods = [pod for pod in visit.node.holders if pod.gpus and is_short]
        if pods:
            return Note(f"on {visit.node.name}:", rows=map(describe_holder, pods[:_MOST_HOLDERS]))
    return None


def _adjustments(placement: UnitPlacement, case: Case) -> str:
    applied = ["after overcommit"] if case.provider.overcommit != Overcommit() else []
    applied += ["with the TEE sidecar"] if placement.need.sidecar_cpu else []
    return f", {listed(applied)}" if applied else ""


def _count_by_obstacle(placement: UnitPlacement, nodes: tuple[Node, ...]) -> str:
    if not nodes:
        return "The provider has no nodes."
    kinds = Counter(kind for visit in placement.visits for kind, _ in describe_obstacles(visit))
    counts = [f"{number} {kind}" for kind, number in kinds.most_common()]

    for exclusion in dict.fromkeys(node.exclusion for node in nodes if node.exclusion):
        names = [node.name for node in nodes if node.exclusion is exclusion]
        counts.append(f"{len(names)} left out as {exclusion.value} ({listed(names, most=2)})")
    overlap = ", some for several reasons" if kinds.total() > len(placement.visits) else ""
    return f"Of {counted(len(nodes), 'node')}{overlap}: {', '.join(counts)}."


def _span(placement: UnitPlacement, nearest: list[Visit]) -> Span | None:
    """Return the line of the SDL that asks for what the nearest node lacks."""
    unit, origin = placement.need.unit, placement.need.unit.origin
    if placement.placed:
        return origin.count
    if not nearest:
        return origin.profile
    if nearest[0].lacks_the_card and unit.gpu_keys:
        return unit.gpu_keys[0].span
    if _has_wrong_cards(nearest[0]):
        return origin.gpu

    disks = (volume.span for volume in reversed(unit.volumes) if not volume.persistent)
    lines = {
        Resource.CPU: origin.cpu,
        Resource.GPU: origin.gpu,
        Resource.MEMORY: origin.memory,
        Resource.EPHEMERAL: next(disks, None),
    }
    short_of = (lines.get(shortage.resource) for shortage in nearest[0].shortages)
    return next(short_of, None) or origin.profile


def _remedy(need: Need, nearest: list[Visit], nodes: tuple[Node, ...]) -> str | None:
    if not nearest:
        return "the operator can bring a node back: ready, uncordoned, untainted" if nodes else None
    best = nearest[0]
    gpus = best.node.supplies[Resource.GPU].allocatable
    if best.lacks_the_card:
        for node in (node for node in nodes if node.exclusion):
            if any(may_suit(card, key) for card in node.cards for key in need.gpu_keys):
                return f"{node.name} has such a card: the operator can bring that node back"
        if gpus and not best.node.cards:
            return "a GPU counts only once the inventory operator has recognised its model"
        return "the tenant can ask for a card that the nodes have"

    short = [shortage.resource for shortage in best.shortages]
    if Resource.GPU in short and gpus == 0:
        if best.node.kubernetes and best.node.kubernetes.gpus:
            return None  # the inventory is behind, which has a finding of its own
        return "the node has cards, but Kubernetes allocates none: check its device plugin"
    if not short or len(short) < len(best.obstacles):
        return None
    what = listed(resource.value for resource in short)
    return f"the tenant can ask for less, or the operator can free or add {what}"


def _mismatch(placement: UnitPlacement, first: Node, second: Node) -> Finding:
    rows = [
        f"{node.name}: {_describe_adapters(adapters)}"
        for node in (first, second)
        if isinstance(adapters := node.interconnect, Interconnect)
    ]
    return Finding(
        Code.INTERCONNECT_MISMATCH,
        f"replicas of `{placement.need.unit.name}` land on nodes with different interconnect",
        placement.need.unit.origin.count,
        notes=[Note("the provider gives up at once, with `group resource mismatch`:", rows=rows)],
        help=["if the fabrics differ, the tenant can pin one in the placement's attributes"],
    )


def _describe_adapters(adapters: Interconnect) -> str:
    facts = adapters.fabric, adapters.resource, *(adapters.hca_prefixes or ())
    return ", ".join(filter(None, facts))


def _cause_of(reason: Unplaced, case: Case) -> _Cause:
    """Return the most telling cause that holds."""
    placement, name = reason.placement, f"`{reason.placement.need.unit.name}`"
    need, count = placement.need, placement.need.unit.count
    if bug := next(_provider_bugs(placement, name, case), None):
        return bug
    if absent := _not_installed(need, case):
        return absent
    if held := what_keeps_out(need, case.provider.cluster):
        return _Cause(held.code, held.message, held.notes[0], held.help[0])

    idle = Room(case.provider.cluster.idle().included_nodes)
    may_fit = idle.most_replicas(need) >= count
    trial = idle.place(need)
    # Where the cards are not known, the idle cluster is not known to turn it away either.
    obstacles = (obstacle for visit in trial.visits for obstacle in visit.obstacles)
    in_doubt = any(isinstance(obstacle, Missing) for obstacle in obstacles)
    is_busy = trial.is_complete or (may_fit and in_doubt)
    cause = None
    if not placement.placed:
        cause = _spread_over_nodes(placement, name) or _on_different_nodes(placement, name)
    if cause:
        outlook = f"It {'fits' if trial.is_complete else 'may fit'} once other leases end."
        return evolve(cause, note=outlook if is_busy else "Nor would it fit an idle cluster.")

    what = f"only {placement.placed} of the {count} replicas of {name} fit"
    if not placement.placed:
        what = f"no node can take a replica of {name}"
    if is_busy:
        remedy = "wait for room to come free, or ask for less"
        return _Cause(Code.NODES_BUSY, f"{what} while the nodes are busy", remedy=remedy)
    supplies = (supply for visit in placement.visits for supply in visit.node.supplies.values())
    if any(supply.allocated for supply in supplies):
        what += ", even when idle"
    return _Cause(Code.NO_NODE_FITS, what, _one_model(placement))


def _has_wrong_cards(visit: Visit) -> bool:
    return any(isinstance(obstacle, WrongCards) for obstacle in visit.obstacles)


def _most_replicas(need: Need, nodes: tuple[Node, ...], keys: Iterable[GpuKey]) -> int:
    """Return the most replicas that would fit, had the order asked for one of the keys alone."""
    room = Room(nodes)
    return max((room.most_replicas(evolve(need, gpu_keys=(key,))) for key in keys), default=0)


def _room_on_another_model(placement: UnitPlacement) -> int:
    """Count the replicas that would fit on nodes that had only the narrowing against them."""
    need = placement.need
    nodes = tuple(
        visit.node
        for visit in placement.visits
        if visit.obstacles and all(isinstance(obstacle, WrongCards) for obstacle in visit.obstacles)
    )
    choices = (choose(node.card_readings, need.gpu_keys, need.unit.gpus) for node in nodes)
    keys = {choice for choice in choices if isinstance(choice, GpuKey)}
    return _most_replicas(need, nodes, keys)


def _one_model(placement: UnitPlacement) -> str | None:
    gpu, node = placement.gpu, placement.narrowed_at
    if not (gpu and node and _room_on_another_model(placement)):
        return None
    first = f"{card_names((gpu,))} on {node.name}"
    return f"All replicas must get the model of the first, which is {first}."


def _provider_bugs(placement: UnitPlacement, name: str, case: Case) -> Iterator[_Cause]:
    need, gpu, first = placement.need, placement.gpu, placement.narrowed_at
    was_rejected = first is not None and first.name not in placement.nodes
    if gpu and first and was_rejected and _room_on_another_model(placement) >= need.unit.count:
        yield _Cause(
            Code.NARROWING_STICKS,
            f"a provider bug keeps {name} off a node that has a card for it",
            f"The provider settled on {card_names((gpu,))} at {first.name}, rejected that node, "
            "and then accepted no other model.",
            "the tenant can name the other model alone",
        )
    visited = tuple(visit.node for visit in placement.visits)
    for key in need.dropped_keys:
        if _most_replicas(need, visited, [key]) >= need.unit.count:
            yield _Cause(
                Code.LAST_RAM_WINS,
                f"a provider bug means that {card_names((key,))} is never tried for {name}",
                "The provider keeps only the last key of each model.",
                "the tenant can list each model once, or leave out `ram`",
            )
    named = {key.model: key for key in need.gpu_keys}
    turned_away = (visit.node for visit in placement.visits if _has_wrong_cards(visit))
    cards = (card for node in turned_away for card in node.cards if card.model in named)
    hidden = [
        evolve(named[ANY_MODEL], model=card.model)
        for card in cards
        if ANY_MODEL in named and not may_suit(card, named[card.model])
    ]
    if hidden and _most_replicas(need, visited, set(hidden)) >= need.unit.count:
        yield _Cause(
            Code.MODEL_HIDES_WILDCARD,
            f"a provider bug keeps {name} from a card that `*` covers",
            "A key that names a card's model hides `*` from that card.",
            "the tenant can list `*` alone",
        )
    if Room(case.provider.cluster.included_nodes).place(need).is_complete:
        yield _Cause(
            Code.GREEDY_ORDER,
            f"{name} would fit alone, but the services placed before it take its room",
            "The provider places services from last to first by name, each on the first nodes "
            "that have room, and tries no other arrangement.",
            "the tenant can rename the services so that the largest comes last",
        )


def _not_installed(need: Need, case: Case) -> _Cause | None:
    if not need.unit.gpus or case.keys_held(need.unit) != [] or not case.cards:
        return None
    models = {key.model for key in need.gpu_keys}
    for attribute, key in claimed_keys(case.hardware).items():
        if key.model in models and not case.hardware.may_have(key):
            return _Cause(
                Code.GPU_NOT_INSTALLED,
                f"the provider advertises {card_names((key,))}, and no node has one",
                f"That attribute{where(attribute.span)} gets the order this far, and no further.",
                "the operator can advertise the real cards: `akash-sim attributes` lists them",
            )
    return None


def _spread_over_nodes(placement: UnitPlacement, name: str) -> _Cause | None:
    """Return the cause where there is enough of a resource in total, but not on one node."""
    visits = [visit for visit in placement.visits if not visit.lacks_the_card]
    for resource, asked in placement.need.amounts.items():
        free = {
            visit.node.name: shortage.free
            for visit in visits
            for shortage in visit.shortages
            if shortage.resource is resource
        }
        if free and len(free) == len(visits) and sum(free.values()) >= asked:
            needed, most = resource.format_apart(asked, max(free.values()))
            total = f"{resource.format(sum(free.values()))} {resource.value}"
            message = f"{total} free, at most {most} on one node; {name} needs {needed}"
            return _Cause(Code.SPREAD_OVER_NODES, message)
    return None


def _lacked(obstacle: Obstacle) -> Resource | Obstacle:
    """Return the resource that an obstacle is about, or else the obstacle itself."""
    if isinstance(obstacle, WrongCards):
        return Resource.GPU
    return obstacle.resource if isinstance(obstacle, Shortage) else obstacle


def _on_different_nodes(placement: UnitPlacement, name: str) -> _Cause | None:
    """Return the cause where each need is met somewhere, but never on the same node."""
    lacks = [{_lacked(obstacle) for obstacle in visit.obstacles} for visit in placement.visits]
    if len(lacks) < 2 or set.intersection(*lacks) or _room_on_another_model(placement):
        return None
    lacking = set().union(*lacks)
    needs = [resource.value for resource in Resource if resource in lacking]
    kinds = {type(lack) for lack in lacking}
    needs += (need for kind, need in _OTHER_NEEDS.items() if kind in kinds)
    message = f"{name} can get {listed(needs)}, but never on the same node"
    return _Cause(Code.NEEDS_ON_DIFFERENT_NODES, message)
