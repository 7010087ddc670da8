"""The finding for replicas that fit on no node: a count for each reason, and the nearest nodes."""

from collections import Counter
from collections.abc import Iterator

from akash_sim.diagnose.capabilities import unknown_models
from akash_sim.diagnose.case import Case
from akash_sim.diagnose.obstacles import card_names, describe_need, describe_visit, evidence, worded
from akash_sim.engine.gpus import choose, may_suit
from akash_sim.model.cluster import Interconnect, Node, Resource
from akash_sim.model.finding import Code, Finding, Note
from akash_sim.model.gpu import ANY_MODEL, GpuKey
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

_NEAREST = 3


def unplaced(reason: Unplaced, case: Case, *, in_full: bool) -> Finding:
    """Only the first unit of an order is told `in_full`, to keep the report on one screen."""
    placement, unit = reason.placement, reason.placement.need.unit
    for visit in placement.visits[-1:]:
        for obstacle in visit.obstacles:
            if isinstance(obstacle, InterconnectDiffers):
                return _mismatch(placement, obstacle.first, visit.node)

    if placement.placed:
        message = (
            f"only {placement.placed} of the {unit.count} replicas of `{unit.name}` can be placed"
        )
    else:
        message = f"no node can take a replica of `{unit.name}`"
    nearest = sorted(placement.visits, key=_distance)[:_NEAREST]
    if nearest and not in_full:
        note = f"the nearest is {describe_visit(nearest[0])}"
        span = _span(placement, nearest)
        notes = [note, *_quirks(reason)]
        return Finding(Code.NO_NODE_FITS, message, span, notes=notes, quotes_line=False)

    nodes = case.provider.cluster.known_nodes
    names_all = len(nearest) == len(nodes)
    return Finding(
        Code.NO_NODE_FITS,
        message,
        _span(placement, nearest),
        notes=[
            f"Each replica needs {describe_need(placement.need)}{_adjustments(placement, case)}.",
            None if names_all and nodes else _tally(placement, nodes),
            _rows("the nodes" if names_all else "the nearest", nearest),
            *_quirks(reason),
            *unknown_models(unit, case),
        ],
        help=[_remedy(nearest, nodes)],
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
        counts.append(f"{len(names)} left out as {exclusion.value} ({listed(names, most=3)})")
    overlap = ", some for several reasons" if kinds.total() > len(placement.visits) else ""
    return f"Of {counted(len(nodes), 'node')}{overlap}: {', '.join(counts)}."


def _lacks_the_card(visit: Visit) -> bool:
    return any(isinstance(each, WrongCards) and not each.qualifying for each in visit.obstacles)


def _distance(visit: Visit) -> tuple[bool, int, float]:
    """A node with the wrong cards will never do. Otherwise the less it lacks, the nearer."""
    shortages = [each for each in visit.obstacles if isinstance(each, Shortage)]
    shortfall = sum(1 - each.free / each.asked for each in shortages)
    return _lacks_the_card(visit), len(visit.obstacles), shortfall


def _span(placement: UnitPlacement, nearest: list[Visit]) -> Span | None:
    """The line of the SDL that asks for what the nearest node lacks."""
    unit = placement.need.unit
    origin = unit.origin
    if placement.placed:
        return origin.count
    obstacles = nearest[0].obstacles if nearest else ()
    if nearest and _lacks_the_card(nearest[0]):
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


def _quirks(reason: Unplaced) -> Iterator[str]:
    """The provider's own bugs, where one of them turned a node away."""
    placement, need = reason.placement, reason.placement.need
    turned_away = [
        visit.node
        for visit in placement.visits
        if any(isinstance(obstacle, WrongCards) for obstacle in visit.obstacles)
    ]

    def someone_has(keys: tuple[GpuKey, ...]) -> bool:
        choices = (choose(node.card_readings, keys, need.unit.gpus) for node in turned_away)
        return any(choice and choice.key for choice in choices)

    if placement.gpu and placement.narrowed_at and someone_has(need.gpu_keys):
        card, node = card_names((placement.gpu,)), placement.narrowed_at.name
        if node in placement.nodes:
            yield f"All replicas must get the model of the first, which is {card} on {node}."
        else:
            yield (
                f"A provider bug: it settled on {card} at {node}, rejected that node, "
                "and then accepted no other model."
            )
    for key in need.dropped_keys:
        if someone_has((key,)):
            yield (
                "A provider bug: it keeps only the last key of each model, "
                f"so {card_names((key,))} is never tried."
            )
    named = {key.model: key for key in need.gpu_keys}
    cards = (card for node in turned_away for card in node.cards if card.model in named)
    if ANY_MODEL in named and any(not may_suit(card, named[card.model]) for card in cards):
        yield "A provider bug: a key that names a card's model hides `*` from that card."
    if reason.fits_alone:
        yield (
            "It would fit alone. The provider places services from last to first by name, each on "
            "the first nodes that have room, and tries no other arrangement."
        )


def _remedy(nearest: list[Visit], nodes: tuple[Node, ...]) -> str | None:
    if not nearest:
        return "the operator can bring a node back: ready, uncordoned, untainted" if nodes else None
    best = nearest[0]
    gpus = best.node.supplies[Resource.GPU].allocatable
    if _lacks_the_card(best):
        if gpus and not best.node.cards:
            return "a GPU counts only once the inventory operator has recognised its model"
        return "the tenant can ask for a card that the nodes have"

    short = [each.resource for each in best.obstacles if isinstance(each, Shortage)]
    if Resource.GPU in short and gpus == 0:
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
