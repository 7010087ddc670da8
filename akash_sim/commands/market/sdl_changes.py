"""The smallest changes to an SDL that gain providers, those that keep the workload first."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product

from attrs import evolve

from akash_sim.commands.market.cells import best_first, cell_of, gain_between
from akash_sim.commands.market.report import Gain, MarketCell
from akash_sim.diagnose.bid.case import Case, certain_causes
from akash_sim.diagnose.bid.prices import least_amount
from akash_sim.fixes import tenant
from akash_sim.fixes.editing import edits_for
from akash_sim.loading.provider import Simulation
from akash_sim.model.decision import Verdict
from akash_sim.model.fix import Cost, EditableFiles, Keep, Proposal, losses_of
from akash_sim.model.order import Order
from akash_sim.model.reasons import AboveCeiling
from akash_sim.model.wording import listed
from akash_sim.quotes import Quoter
from akash_sim.records import frozen
from akash_sim.source.diff import Edit, joined_edits
from akash_sim.source.text import Source

_MOST_CHANGES_AT_ONCE = 4
_MOST_TRIED = 24  # each is put to every provider
_MOST_FOLLOWED = 4

_Remedy = tuple[Proposal, ...]


@frozen(eq=False)
class _Draft:
    """The SDL with some changes made, and what each provider does with it."""

    sdl: Source
    cases: Sequence[Case]
    made: _Remedy = ()
    edits: tuple[Edit, ...] = ()


@frozen
class ChangeSearch:
    """The search for changes to one group of an SDL."""

    sdl: Source
    reread: Callable[[Source], Order | None]  # the same group of an edited SDL; None if refused
    simulations: Sequence[Simulation]
    keep: frozenset[Keep]
    quoter: Quoter | None

    def changes(self, cases: Sequence[Case]) -> tuple[Gain, ...]:
        """Rank the changes by what they cost the workload, and only then by what they gain."""
        as_given = _Draft(self.sdl, cases)
        remedies = self._remedies(as_given)
        keeping = self._fewest(as_given, [remedy for remedy in remedies if not losses_of(remedy)])
        losing = self._fewest(as_given, list(filter(losses_of, remedies)))
        costs = {gain: cost for cost, gain in (*keeping, *losing)}
        return tuple(sorted(best_first(costs), key=costs.__getitem__))

    def _fewest(self, as_given: _Draft, remedies: list[_Remedy]) -> list[tuple[Cost, Gain]]:
        """Try single changes. Only if none gains a provider, try two at once, and so on."""
        in_vain: list[_Draft] = []
        for size in range(1, _MOST_CHANGES_AT_ONCE + 1):
            drafts = list(self._redrafts(as_given, remedies, size))
            if gains := self._gains(as_given, drafts):
                return gains
            in_vain += drafts

        # A mended blocker can bring the next to light.
        followed = (
            redraft
            for draft in in_vain[:_MOST_FOLLOWED]
            for redraft in self._redrafts(draft, self._remedies(draft), 1)
        )
        return self._gains(as_given, followed)

    def _redrafts(self, draft: _Draft, remedies: list[_Remedy], size: int) -> Iterator[_Draft]:
        for remedy in islice((remedy for remedy in remedies if len(remedy) == size), _MOST_TRIED):
            edits = edits_for(remedy, EditableFiles(sdl=draft.sdl))
            if edits and (order := self.reread(edits[0].after)):
                cases = [simulation.case(order) for simulation in self.simulations]
                made = (*draft.made, *remedy)
                yield _Draft(edits[0].after, cases, made, joined_edits(draft.edits, edits))

    def _remedies(self, draft: _Draft) -> list[_Remedy]:
        """Return the sets of proposals to try, first those that the most providers call for."""
        counts = Counter(remedy for case in draft.cases for remedy in self._remedies_at(case))
        return [*self._for_the_lowest_quote(draft), *(remedy for remedy, _ in counts.most_common())]

    def _remedies_at(self, case: Case) -> Iterator[_Remedy]:
        """Yield each proposal alone, as one may do for several blockers, then sets for them all."""
        if case.cards == () and any(unit.gpus for unit in case.order.units):
            return  # doing without the GPU would gain it, and be another workload
        options = [tenant.for_reason(reason, case, self.keep) for reason in certain_causes(case)]
        yield from dict.fromkeys((proposal,) for proposals in options for proposal in proposals)
        if 1 < len(options) <= _MOST_CHANGES_AT_ONCE:
            combinations = (tuple(dict.fromkeys(choice)) for choice in product(*options))
            yield from dict.fromkeys(remedy for remedy in combinations if len(remedy) > 1)

    def _gains(self, as_given: _Draft, drafts: Iterable[_Draft]) -> list[tuple[Cost, Gain]]:
        """Return what each different draft costs and gains, if it gains more than it loses."""
        before, found = self._cells(as_given), {}
        for draft in drafts:
            title = listed(proposal.title for proposal in draft.made)
            gain = gain_between(title, draft.edits, before, self._cells(draft))
            gain = evolve(
                gain, usd_per_month=None, losses=losses_of(draft.made), sdl=draft.sdl.whole
            )
            if gain.gained.total > gain.lost:
                found[draft.sdl.text] = max(proposal.cost for proposal in draft.made), gain
        return list(found.values())

    def _cells(self, draft: _Draft) -> list[MarketCell]:
        return [cell_of(case, self.quoter) for case in draft.cases]

    def _for_the_lowest_quote(self, draft: _Draft) -> list[_Remedy]:
        """Propose the ceiling for the cheapest provider whose quote is above it."""
        cells = self._cells(draft)
        above = [cell.asks[1] for cell in cells if cell.asks and cell.likely is Verdict.DECLINE]
        if not above or Keep.PRICE in self.keep:
            return []
        order, lowest = draft.cases[0].order, min(above, key=lambda price: price.amount)
        unit, amount = least_amount(AboveCeiling(lowest, order.ceiling), order)
        return (
            [(tenant.raising_the_ceiling(unit.origin.price, amount),)] if unit.origin.price else []
        )
