"""A blocker in a few words that many orders share, so that orders can be counted by it."""

from akash_sim.diagnose.bid.capacity import beyond_even_idle
from akash_sim.diagnose.bid.case import Case, certain_causes
from akash_sim.diagnose.bid.findings import findings_for
from akash_sim.diagnose.bid.gpus import misspelt_in_order
from akash_sim.diagnose.bid.obstacles import nearest_visits
from akash_sim.engine.gpus import intended_keys
from akash_sim.model import reasons
from akash_sim.model.attributes import format_attribute
from akash_sim.model.cluster import Resource
from akash_sim.model.finding import Code, Finding
from akash_sim.model.gpu import card_names
from akash_sim.model.limits import OutOfBounds
from akash_sim.model.placement import Need
from akash_sim.model.reasons import Reason
from akash_sim.model.wording import ticked
from akash_sim.records import frozen

LOWER_PRICE = "a lower price"

_NO_SUCH_CARD = "a card that the nodes do not have"
_SCARCEST_FIRST = (
    Resource.GPU,
    Resource.INTERCONNECT,
    Resource.CPU,
    Resource.MEMORY,
    Resource.EPHEMERAL,
)
_ROOM = {
    Code.GPU_NOT_INSTALLED: _NO_SUCH_CARD,
    Code.NARROWING_STICKS: "a choice of cards, of which the first has no room",
    Code.NEEDS_ON_DIFFERENT_NODES: "things that are on different nodes",
}


@frozen
class Blocker:
    label: str  # what the order asks for, as in "it asks for ..."
    finding: Finding
    reason: Reason
    cards: tuple[str, ...]  # that would do, where the label does not name them


def blockers_of(case: Case) -> list[Blocker]:
    """Return the certain causes of a decline, one for each label."""
    found: dict[str, Blocker] = {}
    for reason in certain_causes(case):
        for finding in findings_for(reason, case)[:1]:
            label = _label(reason, finding, case)
            cards = _models(reason) if label == _NO_SUCH_CARD else ()
            found.setdefault(label, Blocker(label, finding, reason, cards))
    return list(found.values())


def _label(reason: Reason, finding: Finding, case: Case) -> str:
    match reason:
        case reasons.AttributeUnmet(wanted):
            return f"the attribute `{format_attribute(wanted)}`"
        case reasons.GpuNotAdvertised(unit) if any(misspelt_in_order(unit, case)):
            return "a card by a misspelt name or size"
        case reasons.GpuNotAdvertised(unit) if case.keys_held(unit) == []:
            return _NO_SUCH_CARD
        case reasons.GpuNotAdvertised(unit):
            held = case.keys_held(unit)
            keys = tuple(held if isinstance(held, list) else intended_keys(unit))
            label = f"{card_names(keys)}, by a key that is not advertised"
            return label if keys else finding.message
        case reasons.NoSuchCard():
            return _NO_SUCH_CARD
        case reasons.VolumeNotAdvertised(_, volume):
            kind = f"`{volume.storage_class}`" if volume.storage_class else "`persistent: false`"
            return f"a {kind} volume, which is not advertised"
        case reasons.NoPool(name):
            return f"a `{name}` volume, which has no pool"
        case reasons.PoolTooSmall(name):
            return f"more `{name}` storage than is free"
        case reasons.NotSigned(any_is_enough, unsigned):
            return f"the signature of {ticked(sorted(unsigned), 'or' if any_is_enough else 'and')}"
        case reasons.IpOperatorOff():
            return "a leased IP, with the IP operator off"
        case reasons.NotEnoughIps():
            return "more leased IPs than are free"
        case reasons.TooManyVolumes(_, limit):
            return f"more than {limit} volumes"
        case reasons.Unplaced():
            return _ROOM.get(finding.code) or _no_room(reason, finding.code)
        case reasons.ClusterTooSmall(resource):
            what = resource.value if resource else "persistent storage"
            has = "in all" if beyond_even_idle(reason, case) is not None else "free"
            return f"more {what} than the nodes have {has}"
        case reasons.AboveCeiling():
            return LOWER_PRICE
        case OutOfBounds(measure):
            return f"a {measure.value} outside the provider's limits"
        case _:
            return finding.message


def _no_room(reason: reasons.Unplaced, code: Code) -> str:
    """Label a lack of room by the nearest node's scarcest resource, so that labels stay few."""
    nearest = nearest_visits(reason.placement)
    short = {shortage.resource for shortage in nearest[0].shortages} if nearest else set()
    what = next((resource.value for resource in _SCARCEST_FIRST if resource in short), None)
    if what is None:
        return "what no node can give"
    return f"more {what} than the nodes have {'free' if code is Code.NODES_BUSY else 'room for'}"


def _models(reason: Reason) -> tuple[str, ...]:
    match reason:
        case reasons.GpuNotAdvertised(unit) | reasons.NoSuchCard(Need(unit=unit)):
            return tuple(dict.fromkeys(card_names((key,)) for key in intended_keys(unit)))
        case reasons.Unplaced(placement):
            return tuple(card_names((key,)) for key in placement.need.gpu_keys)
        case _:
            return ()
