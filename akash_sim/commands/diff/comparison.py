"""The search for differences, and what it could not see.

Each order goes to both sides, and each new kind of difference is shrunk.
"""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from attrs import evolve

from akash_sim.commands.diff.kinds import ROUNDING, DifferenceKind, Family, Traits, families_of
from akash_sim.commands.diff.report import Difference, SideResult, percent_change
from akash_sim.diagnose.bid.findings import diagnose
from akash_sim.diagnose.running.commands import chain_query
from akash_sim.loading.orders import NamedDemand, as_skipped
from akash_sim.model.cluster import Resource
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.missing import Missing
from akash_sim.model.provider import EPHEMERAL
from akash_sim.model.reasons import AboveCeiling, NodesInDoubt
from akash_sim.model.wording import counted
from akash_sim.records import frozen
from akash_sim.source.text import Source
from akash_sim.workloads.answers import Answer, Bidder, Change, Contrast, contrast
from akash_sim.workloads.edges import ceilings_around
from akash_sim.workloads.shrinking import shrunk
from akash_sim.workloads.stock import ProviderStock
from akash_sim.workloads.traits import Aspect, Trait, describe, name_of, slug, traits_of, without
from akash_sim.workloads.workload import NOT_PERSISTENT, SDL_VENDOR, Workload, sdl_text, workload_of

_CEILING = Trait(Aspect.CEILING)
_UNPRICED = (Aspect.REPLICAS, Aspect.CEILING, Aspect.ATTRIBUTE, Aspect.AUDITOR, Aspect.WINDOW)
_MOST_PARTS_OF_AN_EDGE = 2
_MOST_KINDS = 100  # of each change

# If one side lacks any of these, the other's price has nothing to be held against.
_PRICE_FACTS = {Missing.PRICING, Missing.SCRIPT_OUTPUT, Missing.AKT_USD}

_UNSEEN = {
    Missing.ATTRIBUTES: "attributes, as no input has them",
    Missing.NODES: "room on the nodes: add the provider's status, or `kubectl describe nodes`",
    Missing.CARDS: "which cards the nodes hold: add the gRPC status, or kubectl's nodes",
    Missing.POOLS: "room in the storage pools: add the provider's status",
    Missing.LEASED_IPS: "free leased IPs: add the gRPC status",
    Missing.AUDITS: f"signatures: add the output of `{chain_query('audit get ADDRESS')}`",
    Missing.PRICING: "prices: add the Helm values",
    Missing.SCRIPT_OUTPUT: "prices, as a custom script sets them: pass `--run-embedded-script` "
    "or `--price-script` if you trust it",
    Missing.AKT_USD: "prices in uakt: pass `--akt-usd`",
    Missing.WHITELIST: "the tenants at `whitelist_url`",
}


@frozen
class _Given:
    """A real order on which the sides differ."""

    name: str
    contrast: Contrast
    traits: Traits | None  # None: no workload fares as it does
    answers: tuple[Answer, Answer]


class Comparison:
    def __init__(self, old: Bidder, new: Bidder) -> None:
        self._bidders = old, new
        self.stocks = [ProviderStock(bidder.simulation.provider) for bidder in self._bidders]
        self.verdicts: tuple[Counter[Verdict], Counter[Verdict]] = Counter(), Counter()
        self.doubts: set[Missing] = set()  # facts for lack of which something is not compared
        self.skipped: list[Finding] = []  # the given SDLs that both sides refuse
        self.unsorted = 0  # orders that differ, and were found after the most kinds
        self.largest_price_change: Decimal | None = None
        old_base, new_base = (set(traits_of(stock.base)) for stock in self.stocks)
        self._in_every_order = old_base & new_base
        self._models = list(dict.fromkeys(key for stock in self.stocks for key in stock.models))
        self._contrasts: dict[Workload, Contrast] = {}
        self._tried: set[Workload] = set()
        self._kinds: list[DifferenceKind] = []
        self._given: list[_Given] = []

    def try_workload(self, workload: Workload) -> bool:
        """Put a workload to both sides. False if it was tried before, or if both refuse it."""
        if workload in self._tried:
            return False
        self._tried.add(workload)
        old, new = self._answers(workload)
        self._contrasts[workload] = contrast(old, new)
        self._note(workload)
        return self._count(old, new)

    def try_given(self, given: NamedDemand) -> int:
        """Put an SDL or real orders to both sides, and return how many orders were compared."""
        name, demand = given
        olds, news = (bidder.answers(demand) for bidder in self._bidders)
        orders = max(len(olds), len(news))
        pairs = [(olds[n % len(olds)], news[n % len(news)]) for n in range(orders)]
        for old, new in pairs:
            found, case = contrast(old, new), old.case or new.case
            if found.change and case:
                order_name = f"{name}: {case.order.title}" if orders > 1 else name
                traits = self._note_given(workload_of(case.order), found)
                self._given.append(_Given(order_name, found, traits, (old, new)))

        compared = sum(self._count(*pair) for pair in pairs)
        if not compared:
            self.skipped.append(as_skipped(name, news[0].refusal[0]))
        return compared

    def differences(self) -> list[Difference]:
        """Return one difference for each family of kinds. Losses come first."""
        found = [*map(self._difference, families_of(self._kinds)), *self._only_among_the_given()]
        return sorted(found, key=lambda difference: list(Change).index(difference.change))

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
        percent = percent_change(old.price, new.price)
        if percent is not None and Verdict.DECLINE not in (old.verdict, new.verdict):
            self.largest_price_change = max(percent, self.largest_price_change or percent, key=abs)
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
        if (
            found.change
            and sum(kind.contrast.change is found.change for kind in self._kinds) >= _MOST_KINDS
        ):
            self.unsorted += not self._is_explained(workload)
            return
        if found.change is Change.REPRICED:
            self._note_repriced_parts(workload)
        if found.change is None or self._is_explained(workload):
            return
        if found.cause == AboveCeiling.__name__ and _CEILING in self._traits(workload):
            example = self._priced_out(workload)
            self._kinds.append(DifferenceKind(found, frozenset({_CEILING}), example))
            return
        example = shrunk(workload, lambda less: self._contrast(less).is_like(found), self._models)
        if not self._is_explained(example):
            self._kinds.append(DifferenceKind(found, self._traits(example), example))

    def _note_given(self, workload: Workload, found: Contrast) -> Traits | None:
        if not self._contrast(workload).is_like(found):
            return None
        self._note(workload)
        return self._traits(workload)

    def _note_repriced_parts(self, workload: Workload) -> None:
        """Note each part with a new price, so that one for CPU does not hide one for a card."""
        parts = [trait for trait in traits_of(workload) if _has_a_price(trait)]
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
                found, traits = self._contrast(example), self._traits(example)
                self._kinds.append(DifferenceKind(found, traits, example, part, rise))

    def _is_repriced(self, part: Trait, workload: Workload) -> bool:
        is_repriced = self._contrast(workload).change is Change.REPRICED
        return is_repriced and abs(self._rise_of(part, workload)) > ROUNDING

    def _rise_of(self, part: Trait, workload: Workload) -> Decimal:
        whole, rest = self._contrast(workload).rise, self._contrast(without(workload, part)).rise
        return Decimal(0) if whole is None or rest is None else whole - rest

    def _priced_out(self, workload: Workload) -> Workload:
        """Shrink an order that its ceiling loses or gains. The ceiling follows the lower price."""
        found = self._contrast(workload)

        def with_a_ceiling_between(candidate: Workload) -> Workload | None:
            prices = [answer.price for answer in self._answers(candidate) if answer.price]
            lower = min(prices, key=lambda price: price.amount, default=None)
            capped = ceilings_around(lower, candidate) if lower else []
            return capped[0] if capped and self._contrast(capped[0]).is_like(found) else None

        smallest = shrunk(without(workload, _CEILING), with_a_ceiling_between)
        return with_a_ceiling_between(smallest) or workload

    def _difference(self, family: Family) -> Difference:
        first = family[0]
        assert first.contrast.change, "a kind is of a change"
        title = describe(first.example)
        sdl = Source(f"{first.contrast.change}-{slug(title)}.yaml", sdl_text(first.example))
        old, new = (_side_result(bidder.answers(sdl)[0]) for bidder in self._bidders)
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
        for given in (given for given in self._given if given.traits is None):
            change, key = given.contrast.change, (given.contrast.change, given.contrast.cause)
            assert change, "only orders that differ are kept"
            if key not in alike:
                old, new = map(_side_result, given.answers)
                title = f"the order in {given.name}"
                alike[key] = Difference(change=change, title=title, sdl=None, old=old, new=new)
            alike[key] = evolve(alike[key], given_orders=(*alike[key].given_orders, given.name))
        return list(alike.values())


def _has_a_price(trait: Trait) -> bool:
    """Tell whether a trait has a price of its own. A volume without a class costs as disk."""
    is_disk = trait.aspect is Aspect.VOLUME and trait.name in (EPHEMERAL, NOT_PERSISTENT)
    return trait.aspect not in _UNPRICED and not is_disk


def _facts_lacking(answer: Answer) -> set[Missing]:
    facts = (why.fact if isinstance(why, NodesInDoubt) else why for why in answer.reasons)
    return {fact for fact in facts if isinstance(fact, Missing)}


def _side_result(answer: Answer) -> SideResult:
    return SideResult(diagnose(answer.case) if answer.case else None, answer.refusal)


def not_compared(comparison: Comparison) -> Iterator[str]:
    """Yield what the search could not see, so that "no difference" claims no more than that."""
    if comparison.unsorted:
        more = counted(comparison.unsorted, "more order")
        yield f"how {more} differ: the search stops at {_MOST_KINDS} kinds of each change"
    # Without the nodes, it says little more that pools and IPs are not known either.
    implied = (Missing.POOLS, Missing.LEASED_IPS) if Missing.NODES in comparison.doubts else ()
    for fact in Missing:
        if fact in comparison.doubts and fact not in implied:
            yield _UNSEEN.get(fact, f"the {fact.value}, which no input gives")

    nodes = [node for stock in comparison.stocks for node in stock.provider.cluster.included_nodes]
    if any(card.vendor != SDL_VENDOR for node in nodes for card in node.cards):
        yield "cards that are not NVIDIA's, which only an order from the chain can ask for"
    supplies = (node.supplies[Resource.GPU] for node in nodes)
    if any(gpus.allocated and not gpus.free for gpus in supplies):
        yield "nodes whose GPUs are all in use: pass `--idle`"
    old_taints, new_taints = (
        {node.name: node.taints for node in stock.provider.cluster.included_nodes if node.taints}
        for stock in comparison.stocks
    )
    if old_taints != new_taints:
        yield "whether pods would start, though the taints differ: `akash-sim check` tells"


def nothing_sold(comparison: Comparison) -> list[Finding]:
    if any(counts[Verdict.BID] or counts[Verdict.UNKNOWN] for counts in comparison.verdicts):
        return []
    message = "both sides decline every order that was tried, so they cannot be told apart"
    return [warning(Code.NOTHING_COMPARED, message, remedy="`akash-sim check` says why")]
