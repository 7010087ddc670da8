"""What the tenant could change: first what keeps the workload running, and last what it loses."""

from collections.abc import Iterator

from akash_sim.diagnose import bid
from akash_sim.diagnose.bid.case import Case
from akash_sim.fixes.tenant import cards, requirements, room
from akash_sim.fixes.tenant.proposals import proposal
from akash_sim.model import reasons
from akash_sim.model.cluster import Resource
from akash_sim.model.fix import Cost, Keep, Proposal, Rewrite, Safety
from akash_sim.model.limits import MAX_UNIT_PRICE
from akash_sim.model.placement import Shortage
from akash_sim.model.reasons import Reason
from akash_sim.source.text import Span


def for_reason(reason: Reason, case: Case, keep: frozenset[Keep]) -> list[Proposal]:
    """Propose what the tenant could do about a reason, best first. Nothing touches `keep`."""
    allowed = (option for option in _options(reason, case) if not option.touches & keep)
    return sorted(allowed, key=lambda option: option.cost)


def _options(reason: Reason, case: Case) -> Iterator[Proposal]:
    match reason:
        case reasons.GpuNotAdvertised(unit):
            yield from list(cards.respelling(unit, case)) or cards.another_card(unit, case)
        case reasons.MalformedGpuKey(unit):
            yield from cards.respelling(unit, case)
        case reasons.NoSuchCard(need):
            unit = need.unit
            yield from list(cards.respelling(unit, case)) or cards.another_card(unit, case)
        case reasons.VolumeNotAdvertised(unit, volume):
            yield from requirements.another_volume(unit, volume, case)
        case reasons.NoPool(name):
            for unit, volume in room.volumes_of_class(name, case)[:1]:
                yield from requirements.another_volume(unit, volume, case)
        case reasons.PoolTooSmall():
            yield from room.within_the_pool(reason, case)
        case reasons.Unplaced(placement):
            yield from room.for_placement(placement, case)
        case reasons.ClusterTooSmall(Resource() as resource, asked, free):
            yield from room.within_the_total(Shortage(resource, asked, free), case)
        case reasons.AttributeUnmet(wanted):
            yield from requirements.for_attribute(wanted, case)
        case reasons.NotSigned():
            yield from requirements.for_auditors(case)
        case reasons.AboveCeiling():
            unit, amount = bid.prices.least_amount(reason, case.order)
            if unit.origin.price and amount <= MAX_UNIT_PRICE:
                yield raising_the_ceiling(unit.origin.price, amount)
        case _:
            pass


def raising_the_ceiling(price: Span, amount: int) -> Proposal:
    raised = [Rewrite(price, str(amount))]
    return proposal(
        f"raise the ceiling to {amount}", Safety.UNSAFE, raised, Cost.CEILING, Keep.PRICE
    )
