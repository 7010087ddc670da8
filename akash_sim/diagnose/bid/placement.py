"""The finding for replicas that fit on no node: a count for each reason, and the nearest nodes."""

from collections import Counter

from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.gpus import unknown_models
from akash_sim.diagnose.bid.obstacles import (
    describe_need,
    describe_visit,
    evidence,
    nearest_visits,
    worded,
)
from akash_sim.diagnose.bid.shortage import cause_of
from akash_sim.model.cluster import Interconnect, Node, Resource
from akash_sim.model.finding import Code, Finding, Note
from akash_sim.model.placement import (
    InterconnectDiffers,
    Shortage,
    UnitPlacement,
    Visit,
    WrongCards,
)
from akash_sim.model.provider import Overcommit
from akash_sim.model.reasons import Unplaced
from akash_sim.model.wording import counted, listed, where
from akash_sim.source.text import Span


def unplaced(reason: Unplaced, case: Case, *, in_full: bool) -> Finding:
    """Only the first unit of an order is told `in_full`, to keep the report on one screen."""
    placement, unit = reason.placement, reason.placement.need.unit
    for visit in placement.visits[-1:]:
        for obstacle in visit.obstacles:
            if isinstance(obstacle, InterconnectDiffers):
                return _mismatch(placement, obstacle.first, visit.node)

    cause, nearest = cause_of(reason, case), nearest_visits(placement)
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
            None if names_all and nodes else _tally(placement, nodes),
            _rows("the nodes" if names_all else "the nearest", nearest),
            cause.note,
            *unknown_models(unit, case),
        ],
        help=[cause.remedy or _remedy(nearest, nodes)],
    )


def _rows(heading: str, nearest: list[Visit]) -> Note | None:
    if not nearest:
        return None
    return Note(f"{heading}{where(evidence(nearest[0]))}:", rows=map(describe_visit, nearest))


def _adjustments(placement: UnitPlacement, case: Case) -> str:
    applied = ["after overcommit"] if case.provider.overcommit != Overcommit() else []
    applied += ["with the TEE sidecar"] if placement.need.sidecar_cpu else []
    return f", {listed(applied)}" if applied else ""


def _tally(placement: UnitPlacement, nodes: tuple[Node, ...]) -> str:
    if not nodes:
        return "The provider has no nodes."
    kinds = Counter(each.kind for visit in placement.visits for each in worded(visit))
    counts = [f"{number} {kind}" for kind, number in kinds.most_common()]

    for exclusion in dict.fromkeys(node.exclusion for node in nodes if node.exclusion):
        names = [node.name for node in nodes if node.exclusion is exclusion]
        counts.append(f"{len(names)} left out as {exclusion.value} ({listed(names, most=2)})")
    overlap = ", some for several reasons" if kinds.total() > len(placement.visits) else ""
    return f"Of {counted(len(nodes), 'node')}{overlap}: {', '.join(counts)}."


def _span(placement: UnitPlacement, nearest: list[Visit]) -> Span | None:
    """The line of the SDL that asks for what the nearest node lacks."""
    unit = placement.need.unit
    origin = unit.origin
    if placement.placed:
        return origin.count
    obstacles = nearest[0].obstacles if nearest else ()
    if nearest and nearest[0].lacks_the_card:
        return unit.gpu_keys[0].span if unit.gpu_keys else origin.gpu

    lines = {
        Resource.CPU: origin.cpu,
        Resource.GPU: origin.gpu,
        Resource.MEMORY: origin.memory,
        Resource.EPHEMERAL: next((v.span for v in unit.volumes[::-1] if not v.persistent), None),
    }
    if any(isinstance(each, WrongCards) for each in obstacles):
        return origin.gpu
    short_of = (lines.get(each.resource) for each in obstacles if isinstance(each, Shortage))
    return next(short_of, None) or origin.profile


def _remedy(nearest: list[Visit], nodes: tuple[Node, ...]) -> str | None:
    if not nearest:
        return "the operator can bring a node back: ready, uncordoned, untainted" if nodes else None
    best = nearest[0]
    gpus = best.node.supplies[Resource.GPU].allocatable
    if best.lacks_the_card:
        if gpus and not best.node.cards:
            return "a GPU counts only once the inventory operator has recognised its model"
        return "the tenant can ask for a card that the nodes have"

    short = [each.resource for each in best.shortages]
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
    return ", ".join(
        filter(None, (adapters.fabric, adapters.resource, *(adapters.hca_prefixes or ())))
    )
