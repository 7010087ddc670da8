"""The search for differences: each order goes to both sides, and each new kind is shrunk."""

from collections import Counter
from decimal import Decimal
from functools import partial

from attrs import evolve

from akash_sim.commands.diff.kinds import ROUNDING, DifferenceKind, Traits, told_once
from akash_sim.commands.diff.report import Difference, SideResult
from akash_sim.diagnose.bid.group import diagnose
from akash_sim.loading.provider import Demand
from akash_sim.model.decision import Verdict
from akash_sim.model.missing import Missing
from akash_sim.model.provider import EPHEMERAL
from akash_sim.model.reasons import AboveCeiling, NodesInDoubt
from akash_sim.records import frozen
from akash_sim.source.text import Source
from akash_sim.workloads.answers import Answer, Bidder, Change, Contrast, contrast
from akash_sim.workloads.edges import ceilings_around
from akash_sim.workloads.shrinking import shrunk
from akash_sim.workloads.stock import ProviderStock
from akash_sim.workloads.traits import Aspect, Trait, describe, name_of, slug, traits_of, without
from akash_sim.workloads.workload import NOT_PERSISTENT, Workload, workload_of
from akash_sim.workloads.writing import sdl_text

_CEILING = Trait(Aspect.CEILING)
_UNPRICED = (Aspect.REPLICAS, Aspect.CEILING, Aspect.ATTRIBUTE, Aspect.AUDITOR, Aspect.WINDOW)
_MOST_PARTS_OF_AN_EDGE = 2


@frozen
class _Given:
    """A real order on which the sides differ."""

    name: str
    contrast: Contrast
    traits: Traits | None  # None: no workload fares as it does
    answers: tuple[Answer, Answer]


# If one side lacks any of these, the other's price has nothing to be held against.
_PRICE_FACTS = {Missing.PRICING, Missing.SCRIPT_OUTPUT, Missing.AKT_USD}


class Comparison:
    def __init__(self, old: Bidder, new: Bidder) -> None:
        self._bidders = old, new
        self.stocks = [ProviderStock(each.simulation.provider) for each in self._bidders]
        self.verdicts: tuple[Counter[Verdict], Counter[Verdict]] = Counter(), Counter()
        self.doubts: set[Missing] = set()  # facts for lack of which something is not compared

        old_base, new_base = (set(traits_of(each.base)) for each in self.stocks)
        self._in_every_order = old_base & new_base
        self._models = list(dict.fromkeys(key for each in self.stocks for key in each.models))
        self._contrasts: dict[Workload, Contrast] = {}
        self._tried: set[Workload] = set()
        self._kinds: list[DifferenceKind] = []
        self._given: list[_Given] = []

    def try_workload(self, workload: Workload) -> bool:
        """False if it was tried before, or if neither side takes it for an order."""
        if workload in self._tried:
            return False
        self._tried.add(workload)
        old, new = self._answers(workload)
        self._contrasts[workload] = contrast(old, new)
        self._note(workload)
        return self._count(old, new)

    def try_given(self, name: str, demand: Demand) -> tuple[int, Answer]:
        """How many orders it holds, and an answer that has the refusal if there are none."""
        olds, news = (each.answers(demand) for each in self._bidders)
        orders = max(len(olds), len(news))
        pairs = [(olds[n % len(olds)], news[n % len(news)]) for n in range(orders)]
        for old, new in pairs:
            found, case = contrast(old, new), old.case or new.case
            if found.change and case:
                order_name = f"{name}: {case.order.title}" if orders > 1 else name
                traits = self._note_given(workload_of(case.order), found)
                self._given.append(_Given(order_name, found, traits, (old, new)))
        return sum(self._count(*pair) for pair in pairs), news[0]

    def differences(self) -> list[Difference]:
        found = [self._difference(family) for family in told_once(self._kinds)]
        found += self._only_among_the_given()
        return sorted(found, key=lambda each: list(Change).index(each.change))

    def _answers(self, workload: Workload) -> tuple[Answer, Answer]:
        old, new = self._bidders
        return old.answer(workload), new.answer(workload)

    def _contrast(self, workload: Workload) -> Contrast:
        if workload not in self._contrasts:
            self._contrasts[workload] = contrast(*self._answers(workload))
        return self._contrasts[workload]

    def _count(self, old: Answer, new: Answer) -> bool:
        if not (old.case or new.case):
            return False
        for verdicts, answer in zip(self.verdicts, (old, new), strict=True):
            verdicts[answer.verdict] += 1
        before, after = _facts_lacking(old), _facts_lacking(new)
        self.doubts |= (before & after) | ((before | after) & _PRICE_FACTS)
        return True

    def _traits(self, workload: Workload) -> Traits:
        return frozenset(traits_of(workload)) - self._in_every_order

    def _is_explained(self, workload: Workload) -> bool:
        found, traits = self._contrast(workload), self._traits(workload)
        return any(kind.explains(found, traits) for kind in self._kinds)

    def _note(self, workload: Workload) -> None:
        found = self._contrast(workload)
        if found.change is Change.REPRICED:
            self._note_repriced_parts(workload)
        if found.change is None or self._is_explained(workload):
            return
        if found.cause == AboveCeiling.__name__ and _CEILING in self._traits(workload):
            self._kinds.append(
                DifferenceKind(found, frozenset({_CEILING}), self._priced_out(workload))
            )
            return
        example = shrunk(workload, lambda each: self._contrast(each).is_like(found), self._models)
        if not self._is_explained(example):
            self._kinds.append(DifferenceKind(found, self._traits(example), example))

    def _note_given(self, workload: Workload, found: Contrast) -> Traits | None:
        if not self._contrast(workload).is_like(found):
            return None
        self._note(workload)
        return self._traits(workload)

    def _note_repriced_parts(self, workload: Workload) -> None:
        """So that a new price for CPU, which every order has, does not hide one for a card."""
        parts = [each for each in traits_of(workload) if _has_a_price(each)]
        if len(parts) > _MOST_PARTS_OF_AN_EDGE and self._is_explained(workload):
            return
        if any(len(service.cards) > 1 for service in workload.services):
            return  # without one of its keys it may get another card, at another price
        for part in parts:
            is_repriced = partial(self._is_repriced, part)
            if all(kind.part != part for kind in self._kinds) and is_repriced(workload):
                example = shrunk(workload, is_repriced)
                cards = sum(service.gpus * service.count for service in example.services)
                rise = self._rise_of(part, example) / max(1, cards)
                traits = self._traits(example)
                self._kinds.append(
                    DifferenceKind(self._contrast(example), traits, example, part, rise)
                )

    def _is_repriced(self, part: Trait, workload: Workload) -> bool:
        is_repriced = self._contrast(workload).change is Change.REPRICED
        return is_repriced and abs(self._rise_of(part, workload)) > ROUNDING

    def _rise_of(self, part: Trait, workload: Workload) -> Decimal:
        whole, rest = self._contrast(workload).rise, self._contrast(without(workload, part)).rise
        return Decimal(0) if whole is None or rest is None else whole - rest

    def _priced_out(self, workload: Workload) -> Workload:
        """Shrinking moves the price, so the ceiling is set anew: to the lower of the two."""
        found = self._contrast(workload)

        def with_a_ceiling_between(candidate: Workload) -> Workload | None:
            prices = [each.price for each in self._answers(candidate) if each.price]
            lower = min(prices, key=lambda price: price.amount, default=None)
            capped = ceilings_around(lower, candidate)[:1] if lower else []
            return next((each for each in capped if self._contrast(each).is_like(found)), None)

        smallest = shrunk(without(workload, _CEILING), lambda e: bool(with_a_ceiling_between(e)))
        return with_a_ceiling_between(smallest) or workload

    def _difference(self, family: list[DifferenceKind]) -> Difference:
        first = family[0]
        assert first.contrast.change, "a kind is of a change"
        title = describe(first.example)
        sdl = Source(f"{first.contrast.change}-{slug(title)}.yaml", sdl_text(first.example))
        old, new = (_outcome(each.answers(sdl)[0]) for each in self._bidders)
        keys = dict.fromkeys(str(kind.card) for kind in family if kind.card)
        return Difference(
            change=first.contrast.change,
            title=title,
            sdl=sdl,
            old=old,
            new=new,
            repriced_part=name_of(first.part) if first.part else None,
            other_keys=tuple(keys)[1:],
            given_orders=tuple(
                given.name
                for given in self._given
                if given.traits is not None
                and any(kind.explains(given.contrast, given.traits) for kind in family)
            ),
        )

    def _only_among_the_given(self) -> list[Difference]:
        alike: dict[tuple[object, ...], Difference] = {}
        for given in (each for each in self._given if each.traits is None):
            change, key = given.contrast.change, (given.contrast.change, given.contrast.cause)
            assert change, "only orders that differ are kept"
            if key not in alike:
                old, new = map(_outcome, given.answers)
                title = f"the order in {given.name}"
                alike[key] = Difference(change=change, title=title, sdl=None, old=old, new=new)
            alike[key] = evolve(alike[key], given_orders=(*alike[key].given_orders, given.name))
        return list(alike.values())


def _has_a_price(trait: Trait) -> bool:
    """Of its own: a volume without a class costs what the service's disk does."""
    is_disk = trait.aspect is Aspect.VOLUME and trait.name in (EPHEMERAL, NOT_PERSISTENT)
    return trait.aspect not in _UNPRICED and not is_disk


def _facts_lacking(answer: Answer) -> set[Missing]:
    facts = (each.fact if isinstance(each, NodesInDoubt) else each for each in answer.reasons)
    return {fact for fact in facts if isinstance(fact, Missing)}


def _outcome(answer: Answer) -> SideResult:
    return SideResult(diagnose(answer.case) if answer.case else None, answer.refusal)
