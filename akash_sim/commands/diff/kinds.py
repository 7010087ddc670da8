"""Kinds of difference, and which of them are only another one again.

A kind is a change and its cause, with the traits that an order needs to show it. An order that has
all those traits, and fares alike, is explained by it.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from akash_sim.model.gpu import GpuKey
from akash_sim.records import frozen
from akash_sim.workloads.answers import ADMITTING_FACTS, Change, Contrast
from akash_sim.workloads.traits import Aspect, Trait
from akash_sim.workloads.workload import ANY_CARD, Workload

Traits = frozenset[Trait]

# Prices have six decimals, and four of them go into what a part costs more.
ROUNDING = Decimal("0.000004")

_IN_EVERY_ORDER = (Aspect.CPU, Aspect.MEMORY, Aspect.DISK, Aspect.PORT)


@frozen(eq=False)
class DifferenceKind:
    contrast: Contrast
    traits: Traits
    example: Workload
    part: Trait | None = None  # whose price has changed
    part_rise: Decimal = Decimal(0)  # for one card, if the part is a GPU

    def explains(self, contrast: Contrast, traits: Traits) -> bool:
        if contrast.cause in ADMITTING_FACTS and self.contrast.is_like(contrast):
            return True  # one fact has gone, whichever order needs it
        # A fact that puts a bid in doubt also takes the price from an order that was in doubt.
        is_same_doubt = contrast.change is Change.REPRICED and contrast.cause is not None
        is_same_doubt &= contrast.cause == self.contrast.cause
        return (self.contrast.is_like(contrast) or is_same_doubt) and self.traits <= traits

    @property
    def card(self) -> GpuKey | None:
        cards = [trait.card for trait in self.traits if trait.card]
        return cards[0] if len(cards) == 1 else None


Family = list[DifferenceKind]
"""Kinds that are reported as one difference. The first is the one to show."""


def families_of(kinds: Sequence[DifferenceKind]) -> list[Family]:
    """Group the kinds into families, in the order of their traits."""
    families: list[Family] = []
    for kind in sorted(_roots(kinds), key=lambda kind: kind.card == ANY_CARD):
        if family := next((family for family in families if _of_one_card(family[0], kind)), None):
            family.append(kind)
        else:
            families.append([kind])

    def traits(family: Family) -> list[tuple[Aspect, str]]:
        return sorted((trait.aspect, trait.name) for trait in family[0].traits)

    return sorted(_with_the_plain_order_folded_in(families), key=traits)


def _roots(kinds: Sequence[DifferenceKind]) -> Iterable[DifferenceKind]:
    """Yield the kinds that no other explains. A simpler one may have been found later."""
    for kind in kinds:
        others = (other for other in kinds if other.traits != kind.traits)
        # A part has a price of its own, even if that of every order has changed too.
        rivals = (other for other in others if other.part or not kind.part)
        if not any(rival.explains(kind.contrast, kind.traits) for rival in rivals):
            yield kind


def _of_one_card(first: DifferenceKind, other: DifferenceKind) -> bool:
    """Tell whether two kinds are the same, but for the way in which the card is asked for."""
    if not (first.card and other.card and first.contrast.is_like(other.contrast)):
        return False
    if other.card != ANY_CARD and other.card.model != first.card.model:
        return False
    if first.part and other.part:
        return abs(first.part_rise - other.part_rise) <= 2 * ROUNDING
    differing = first.traits ^ other.traits
    return all(trait.aspect in (Aspect.GPU, Aspect.REPLICAS) for trait in differing)


def _with_the_plain_order_folded_in(families: list[Family]) -> list[Family]:
    """Add the repriced plain order to the family of its cause, such as a new price for CPU."""
    basic, plain = [], []
    for family in families:
        first = family[0]
        if first.part and first.part.aspect in _IN_EVERY_ORDER:
            basic.append(family)
        if first.contrast.change is Change.REPRICED and not first.traits:
            plain.append(family)
    if not basic or not plain:
        return families

    for family in basic:
        family += plain[0]
    return [family for family in families if family is not plain[0]]
