"""One order on the market: who nearly bids, and the smallest changes to the SDL that gain some."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product

from attrs import evolve

from akash_sim.commands.market.cells import best_first, cell_of, gain_between, unsettled
from akash_sim.commands.market.funnel import funnel
from akash_sim.commands.market.report import Gain, MarketOrder, MarketProvider, NearMiss, OrderView
from akash_sim.diagnose.bid.blockers import blockers_of
from akash_sim.diagnose.bid.case import Case, certain_causes
from akash_sim.fixes import tenant
from akash_sim.fixes.editing import edits_for
from akash_sim.loading.provider import Simulation
from akash_sim.model.fix import EditableFiles, Proposal
from akash_sim.model.order import Order
from akash_sim.model.wording import listed
from akash_sim.records import frozen
from akash_sim.source.diff import Edit, joined_edits
from akash_sim.source.text import Source

Reread = Callable[[Source], Order | None]
"""Reads the same group from an edited SDL, and returns None if that SDL is refused."""

_MOST_CHANGES_AT_ONCE = 4
_MOST_TRIED = 24  # each is put to every provider
_MOST_FOLLOWED = 4


def order_view(
    listing: MarketOrder,
    online: Mapping[MarketProvider, Simulation],
    sdl: Source | None,
    reread: Reread,
) -> OrderView:
    cases = {seller: simulation.case(listing.order) for seller, simulation in online.items()}
    stopped = {seller: blockers_of(case) for seller, case in cases.items()}
    return OrderView(
        listing=listing,
        funnel=funnel(listing.order, [case.decision for case in cases.values()]),
        near_misses=tuple(
            NearMiss(seller, blockers[0].label, blockers[0].finding)
            for seller, blockers in stopped.items()
            if len(blockers) == 1
        ),
        unsettled=unsettled(cases.values()),
        changes=_changes(list(cases.values()), list(online.values()), sdl, reread) if sdl else (),
    )


@frozen
class _Draft:
    """The SDL with some changes made, and what each provider does with it."""

    titles: tuple[str, ...]
    sdl: Source
    cases: Sequence[Case]
    edits: tuple[Edit, ...] = ()

    @cached_property
    def remedies(self) -> list[tuple[Proposal, ...]]:
        """The sets of proposals to try next, first those that the most providers call for."""
        counts = Counter(remedy for case in self.cases for remedy in _remedies(case))
        return [remedy for remedy, _ in counts.most_common()]


def _changes(
    cases: Sequence[Case], simulations: Sequence[Simulation], sdl: Source, reread: Reread
) -> tuple[Gain, ...]:
    """Rank single changes to the SDL. Only if none gains a provider, try two at once, and so on."""
    before = list(map(cell_of, cases))
    tried: set[str] = set()

    def redrafts(draft: _Draft, size: int) -> Iterator[_Draft]:
        candidates = [remedy for remedy in draft.remedies if len(remedy) == size]
        for proposals in candidates[:_MOST_TRIED]:
            edits = edits_for(proposals, EditableFiles(sdl=draft.sdl))
            edited = edits[0].after if edits else None
            if edited and edited.text not in tried and (order := reread(edited)):
                tried.add(edited.text)
                titles = (*draft.titles, *(proposal.title for proposal in proposals))
                cases = [simulation.case(order) for simulation in simulations]
                yield _Draft(titles, edited, cases, joined_edits(draft.edits, edits))

    def gain_of(draft: _Draft) -> Gain:
        after = list(map(cell_of, draft.cases))
        gain = gain_between(listed(draft.titles), draft.edits, before, after)
        return evolve(gain, usd_per_month=None)

    as_given = _Draft((), sdl, cases)
    in_vain: list[_Draft] = []
    for size in range(1, _MOST_CHANGES_AT_ONCE + 1):
        drafts = list(redrafts(as_given, size))
        if ranked := best_first(map(gain_of, drafts)):
            return ranked
        in_vain += drafts
    # A mended blocker can bring the next to light.
    followed = (redraft for draft in in_vain[:_MOST_FOLLOWED] for redraft in redrafts(draft, 1))
    return best_first(map(gain_of, followed))


def _remedies(case: Case) -> Iterator[tuple[Proposal, ...]]:
    """Yield each proposal alone, as one may do for several blockers, then sets that take on all."""
    if case.cards == () and any(unit.gpus for unit in case.order.units):
        return  # doing without the GPU would gain it, and be another workload
    options = [
        [*tenant.for_reason(reason, case), *tenant.for_any_provider(reason)]
        for reason in certain_causes(case)
    ]
    yield from dict.fromkeys((proposal,) for proposals in options for proposal in proposals)
    if 1 < len(options) <= _MOST_CHANGES_AT_ONCE:
        combinations = (tuple(dict.fromkeys(choice)) for choice in product(*options))
        yield from dict.fromkeys(remedy for remedy in combinations if len(remedy) > 1)
