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


def told_once(kinds: Sequence[DifferenceKind]) -> list[list[DifferenceKind]]:
    """In families, each led by the kind to show. Losses come first."""
    families: list[list[DifferenceKind]] = []
    for kind in sorted(_roots(kinds), key=lambda each: each.card == ANY_CARD):
        family = next((each for each in families if _of_one_card(each[0], kind)), None)
        if family:
            family.append(kind)
        else:
            families.append([kind])

    def place(family: list[DifferenceKind]) -> tuple[int, list[tuple[Aspect, str]]]:
        first = family[0]
        traits = sorted((trait.aspect, trait.name) for trait in first.traits)
        return list(Change).index(first.contrast.change or Change.LOST), traits

    return sorted(_with_the_plain_order_folded_in(families), key=place)


def _roots(kinds: Sequence[DifferenceKind]) -> Iterable[DifferenceKind]:
    """A simpler kind may be found after one that it explains."""
    for kind in kinds:
        # A part has a price of its own, even if that of every order has changed too.
        others = (each for each in kinds if each is not kind and (each.part or not kind.part))
        if not any(
            e.traits != kind.traits and e.explains(kind.contrast, kind.traits) for e in others
        ):
            yield kind


def _of_one_card(first: DifferenceKind, other: DifferenceKind) -> bool:
    """The same, but for the way in which the card is asked for."""
    if not (first.card and other.card and first.contrast.is_like(other.contrast)):
        return False
    if other.card != ANY_CARD and other.card.model != first.card.model:
        return False
    if first.part and other.part:
        return abs(first.part_rise - other.part_rise) <= 2 * ROUNDING
    return _beside_the_card(first) == _beside_the_card(other)


def _beside_the_card(kind: DifferenceKind) -> Traits:
    return frozenset(e for e in kind.traits if e.aspect not in (Aspect.GPU, Aspect.REPLICAS))


def _with_the_plain_order_folded_in(
    families: list[list[DifferenceKind]],
) -> list[list[DifferenceKind]]:
    """A new price for CPU reprices every order, which is no second difference."""
    basic = [each for each in families if each[0].part and each[0].part.aspect in _IN_EVERY_ORDER]
    plain = [
        each
        for each in families
        if each[0].contrast.change is Change.REPRICED and not each[0].traits
    ]
    if not basic or not plain:
        return families
    for family in basic:
        family += plain[0]
    return [each for each in families if each is not plain[0]]
