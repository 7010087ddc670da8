"""Why replicas fit on no node, in one sentence: the most telling cause that holds."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.hardware.spelling import meant_key
from akash_sim.engine.gpus import choose, may_suit
from akash_sim.engine.placement import Room
from akash_sim.model.cluster import Node, Resource
from akash_sim.model.finding import Code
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
    WrongArchitecture,
    WrongCards,
)
from akash_sim.model.reasons import Unplaced
from akash_sim.model.wording import listed, where
from akash_sim.records import frozen


@frozen
class Cause:
    code: Code
    message: str
    note: str | None = None
    remedy: str | None = None


def cause_of(reason: Unplaced, case: Case) -> Cause:
    placement, name = reason.placement, f"`{reason.placement.need.unit.name}`"
    need, count = placement.need, placement.need.unit.count
    if bug := next(_provider_bugs(placement, name, case), None):
        return bug
    if absent := _not_installed(need, case):
        return absent

    idle = Room(case.provider.cluster.idle().included_nodes)
    may_fit = idle.most_replicas(need) >= count
    trial = idle.place(need)
    # Where the cards are not known, the idle cluster is not known to turn it away either.
    in_doubt = any(isinstance(each, Missing) for v in trial.visits for each in v.obstacles)
    is_busy = trial.is_complete or (may_fit and in_doubt)
    cause = None if placement.placed else _spread(placement, name) or _apart(placement, name)
    if cause:
        outlook = f"It {'fits' if trial.is_complete else 'may fit'} once other leases end."
        return evolve(cause, note=outlook if is_busy else "Nor would it fit an idle cluster.")

    what = f"only {placement.placed} of the {count} replicas of {name} fit"
    if not placement.placed:
        what = f"no node can take a replica of {name}"
    if is_busy:
        remedy = "wait for room to come free, or ask for less"
        return Cause(Code.NODES_BUSY, f"{what} while the nodes are busy", remedy=remedy)
    is_loaded = any(each.allocated for v in placement.visits for each in v.node.supplies.values())
    return Cause(
        Code.NO_NODE_FITS, f"{what}, even when idle" if is_loaded else what, _one_model(placement)
    )


def _turned_away(placement: UnitPlacement) -> list[Node]:
    visits = placement.visits
    return [v.node for v in visits if any(isinstance(each, WrongCards) for each in v.obstacles)]


def _would_fit_with(placement: UnitPlacement, keys: Iterable[GpuKey]) -> bool:
    """Had it asked for one of these keys alone."""
    need, room = placement.need, Room(tuple(visit.node for visit in placement.visits))
    return any(room.most_replicas(evolve(need, gpu_keys=(k,))) >= need.unit.count for k in keys)


def _room_on_another_model(placement: UnitPlacement) -> int:
    """The replicas that would fit on the nodes that had only the narrowing against them."""
    need = placement.need
    nodes = tuple(
        visit.node
        for visit in placement.visits
        if visit.obstacles and all(isinstance(each, WrongCards) for each in visit.obstacles)
    )
    choices = (choose(node.card_readings, need.gpu_keys, need.unit.gpus) for node in nodes)
    keys = {choice for choice in choices if isinstance(choice, GpuKey)}
    return max((Room(nodes).most_replicas(evolve(need, gpu_keys=(k,))) for k in keys), default=0)


def _one_model(placement: UnitPlacement) -> str | None:
    gpu, node = placement.gpu, placement.narrowed_at
    if not (gpu and node and _room_on_another_model(placement)):
        return None
    first = f"{card_names((gpu,))} on {node.name}"
    return f"All replicas must get the model of the first, which is {first}."


def _provider_bugs(placement: UnitPlacement, name: str, case: Case) -> Iterator[Cause]:
    need, gpu, first = placement.need, placement.gpu, placement.narrowed_at
    was_rejected = first is not None and first.name not in placement.nodes
    if gpu and first and was_rejected and _room_on_another_model(placement) >= need.unit.count:
        yield Cause(
            Code.NARROWING_STICKS,
            f"a provider bug keeps {name} off a node that has a card for it",
            f"The provider settled on {card_names((gpu,))} at {first.name}, rejected that node, "
            "and then accepted no other model.",
            "the tenant can name the other model alone",
        )
    for key in need.dropped_keys:
        if _would_fit_with(placement, [key]):
            yield Cause(
                Code.LAST_RAM_WINS,
                f"a provider bug means that {card_names((key,))} is never tried for {name}",
                "The provider keeps only the last key of each model.",
                "the tenant can list each model once, or leave out `ram`",
            )
    named = {key.model: key for key in need.gpu_keys}
    cards = (card for node in _turned_away(placement) for card in node.cards if card.model in named)
    hidden = [
        evolve(named[ANY_MODEL], model=card.model)
        for card in cards
        if ANY_MODEL in named and not may_suit(card, named[card.model])
    ]
    if _would_fit_with(placement, dict.fromkeys(hidden)):
        yield Cause(
            Code.MODEL_HIDES_WILDCARD,
            f"a provider bug keeps {name} from a card that `*` covers",
            "A key that names a card's model hides `*` from that card.",
            "the tenant can list `*` alone",
        )
    if Room(case.provider.cluster.included_nodes).place(need).is_complete:
        yield Cause(
            Code.GREEDY_ORDER,
            f"{name} would fit alone, but the services placed before it take its room",
            "The provider places services from last to first by name, each on the first nodes "
            "that have room, and tries no other arrangement.",
            "the tenant can rename the services so that the largest comes last",
        )


def _not_installed(need: Need, case: Case) -> Cause | None:
    if not need.unit.gpus or case.keys_held(need.unit) != [] or not case.cards:
        return None
    models = {key.model for key in need.gpu_keys}
    keys = ((each, meant_key(each, case.hardware)) for each in case.advertised)
    claimed = [(attribute, key) for attribute, key in keys if key and key.model in models]
    absent = [(attribute, key) for attribute, key in claimed if not case.hardware.may_have(key)]
    if not absent:
        return None
    attribute, key = absent[0]
    return Cause(
        Code.GPU_NOT_INSTALLED,
        f"the provider advertises {card_names((key,))}, and no node has one",
        f"That attribute{where(attribute.span)} gets the order this far, and no further.",
        "the operator can advertise the real cards: `akash-sim attributes` lists them",
    )


def _spread(placement: UnitPlacement, name: str) -> Cause | None:
    """Enough in total, but not on one node."""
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
            return Cause(Code.SPREAD_OVER_NODES, message)
    return None


_OTHER_NEEDS = {
    ClassNotMounted: "the storage class",
    WrongArchitecture: "the CPU architecture",
    NoInterconnect: "the interconnect",
    InterconnectDiffers: "the first replica's adapters",
    HoldsPeer: "a place apart from its peers",
}


def _lacked(obstacle: Obstacle) -> Resource | Obstacle:
    """The resource that it is about, or else the obstacle itself."""
    if isinstance(obstacle, WrongCards):
        return Resource.GPU
    return obstacle.resource if isinstance(obstacle, Shortage) else obstacle


def _apart(placement: UnitPlacement, name: str) -> Cause | None:
    """Each need is met somewhere, but never on the same node."""
    lacks = [{_lacked(each) for each in visit.obstacles} for visit in placement.visits]
    if len(lacks) < 2 or set.intersection(*lacks) or _room_on_another_model(placement):
        return None
    lacking = set().union(*lacks)
    needs = [each.value for each in Resource if each in lacking]
    kinds = {type(each) for each in lacking}
    needs += (need for kind, need in _OTHER_NEEDS.items() if kind in kinds)
    return Cause(
        Code.NEEDS_ON_DIFFERENT_NODES,
        f"{name} can get {listed(needs)}, but never on the same node",
    )
