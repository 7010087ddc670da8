"""One provider on the market: the orders that it loses, and the changes that would gain most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

from attrs import evolve

from akash_sim.commands.market.cells import best_first, cell_of, gain, unsettled
from akash_sim.commands.market.report import (
    Gain,
    Loss,
    MarketCell,
    MarketOrder,
    MarketProvider,
    ProviderView,
)
from akash_sim.commands.market.suppositions import SupposedChange, suppositions_for
from akash_sim.diagnose.bid.blockers import Blocker, blockers_of
from akash_sim.diagnose.bid.case import Case
from akash_sim.fixes import operator
from akash_sim.fixes.editing import edits_for
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.loading.provider import Simulation
from akash_sim.model.finding import InputError
from akash_sim.model.fix import Proposal
from akash_sim.model.missing import Gap
from akash_sim.records import frozen

MOST_TRIED = 16  # each is put to every order
_TOGETHER = "these changes together, with prices and leases as they are"


def provider_view(
    seller: MarketProvider,
    listings: Sequence[MarketOrder],
    loaded: LoadedInputs,
    on_round: Callable[[], None],
) -> ProviderView:
    """`on_round` is called each time that all orders have been decided once more."""
    simulation = loaded.simulation()
    cases = [simulation.case(listing.order) for listing in listings]
    stopped = list(map(blockers_of, cases))
    trials = _Trials(listings, loaded, list(map(cell_of, cases)), on_round)

    ideas = Counter(idea for pair in zip(cases, stopped, strict=True) for idea in _ideas(*pair))
    tried = {idea: trials.of([idea]) for idea, _ in ideas.most_common(MOST_TRIED)}
    changes = best_first([trials.of_upgrading(), *filter(None, tried.values())])
    compatible = [
        idea
        for idea, found in tried.items()
        if found and not found.lost and (isinstance(idea, Proposal) or idea.goes_with_others)
    ]
    together = trials.of(compatible, _TOGETHER) if len(compatible) > 1 else None
    best_alone = max((each.gained.total for each in changes), default=0)
    is_worth_it = together and together.gained.total > best_alone
    return ProviderView(
        seller=seller,
        losses=_losses(listings, stopped),
        unsettled=unsettled(cases),
        changes=changes,
        together=together if is_worth_it else None,
        has_values=Gap.HELM_VALUES not in simulation.provider.gaps,
        untried=tuple(dict.fromkeys(idea.title for idea, found in tried.items() if not found)),
    )


def _losses(
    listings: Sequence[MarketOrder], stopped: Sequence[Sequence[Blocker]]
) -> tuple[Loss, ...]:
    by_label: dict[str, list[tuple[MarketOrder, Blocker, bool]]] = defaultdict(list)
    for listing, found in zip(listings, stopped, strict=True):
        for blocker in found:
            by_label[blocker.label].append((listing, blocker, len(found) == 1))
    losses = (
        Loss(
            blocker=label,
            finding=lost[0][1].finding,
            listings=tuple(listing for listing, _, _ in lost),
            alone=sum(is_alone for _, _, is_alone in lost),
            cards=tuple(Counter(card for _, each, _ in lost for card in each.cards).most_common()),
        )
        for label, lost in by_label.items()
    )
    return tuple(sorted(losses, key=lambda each: (-len(each.listings), -each.alone, each.blocker)))


def _ideas(case: Case, found: Sequence[Blocker]) -> list[Proposal | SupposedChange]:
    ideas: list[Proposal | SupposedChange] = []
    for blocker in found:
        proposals = list(operator.for_reason(blocker.reason, case))
        ideas += proposals or suppositions_for(blocker, case.provider)
    return list(dict.fromkeys(ideas))


@frozen
class _Trials:
    """Decides all orders again, with some changes made."""

    listings: Sequence[MarketOrder]
    loaded: LoadedInputs
    now: list[MarketCell]
    on_round: Callable[[], None]

    def of_upgrading(self) -> Gain:
        command = self.loaded.upgraded.registered_by
        title = f"run `{command}`: the chain has other attributes than your values"
        return gain(title, (), self.now, self._after_upgrade)

    def of(
        self, ideas: Sequence[Proposal | SupposedChange], title: str | None = None
    ) -> Gain | None:
        """Return what the ideas gain together, or None if an edit cannot be written."""
        proposals = [idea for idea in ideas if isinstance(idea, Proposal)]
        edits = edits_for(proposals, self.loaded.editable())
        if len(proposals) == len(ideas) and not edits:
            return None
        try:
            loaded = self.loaded.upgraded.with_edits(edits) if edits else self.loaded
            simulation = loaded.simulation()
        except InputError:
            return None

        for idea in ideas:
            if isinstance(idea, SupposedChange):
                simulation = evolve(simulation, provider=idea.applied_to(simulation.provider))
        # An edit takes effect with all else that the file has, which is no gain of its own.
        before = self._after_upgrade if edits else self.now
        return gain(title or ideas[0].title, edits, before, self._cells(simulation))

    @cached_property
    def _after_upgrade(self) -> list[MarketCell]:
        with suppress(InputError):
            upgraded = self.loaded.upgraded.simulation()
            if upgraded.provider != self.loaded.merged.provider:
                return self._cells(upgraded)
        return self.now

    def _cells(self, simulation: Simulation) -> list[MarketCell]:
        cells = [cell_of(simulation.case(listing.order)) for listing in self.listings]
        self.on_round()
        return cells
