"""One provider on the market: the orders that it loses, and the changes that would gain most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from akash_sim.diagnose.bid.blockers import Blocker, blockers_of
from akash_sim.diagnose.bid.case import Case
from akash_sim.fixes import operator
from akash_sim.fixes.editing import Editable
from akash_sim.fixes.search import Edited
from akash_sim.marketplace import cell_of, unsettled
from akash_sim.marketplace.gains import best_first, edits_for, gain
from akash_sim.marketplace.suppositions import Supposition, suppositions_for
from akash_sim.model.fix import Proposal
from akash_sim.model.market import Cell, Gain, Listing, Loss, ProviderView, Seller
from akash_sim.model.missing import Gap
from akash_sim.records import frozen
from akash_sim.simulation import Simulation

MOST_TRIED = 16  # each is put to every order
_TOGETHER = "these changes together, with prices and leases as they are"


@frozen(kw_only=True)
class Operator:
    simulation: Simulation
    files: Editable
    # As after `helm upgrade` with these edits. None if the edited files are refused.
    upgraded: Callable[[Edited], Simulation | None]
    each_round: Callable[[], None]  # is called when all orders have been decided once more


def provider_view(seller: Seller, listings: Sequence[Listing], owner: Operator) -> ProviderView:
    cases = [owner.simulation.case(listing.order) for listing in listings]
    stopped = list(map(blockers_of, cases))
    trials = _Trials(listings, owner, list(map(cell_of, cases)))

    ideas = Counter(idea for pair in zip(cases, stopped, strict=True) for idea in _ideas(*pair))
    tried = {idea: trials.of([idea]) for idea, _ in ideas.most_common(MOST_TRIED)}
    changes = best_first([*trials.of_upgrading(), *filter(None, tried.values())])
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
        has_values=Gap.HELM_VALUES not in owner.simulation.provider.gaps,
        untried=tuple(dict.fromkeys(idea.title for idea, found in tried.items() if not found)),
    )


def _losses(listings: Sequence[Listing], stopped: Sequence[Sequence[Blocker]]) -> tuple[Loss, ...]:
    by_label: dict[str, list[tuple[Listing, Blocker, bool]]] = defaultdict(list)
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


def _ideas(case: Case, found: Sequence[Blocker]) -> list[Proposal | Supposition]:
    ideas: list[Proposal | Supposition] = []
    for blocker in found:
        proposals = list(operator.for_reason(blocker.reason, case))
        ideas += proposals or suppositions_for(blocker, case.provider)
    return list(dict.fromkeys(ideas))


class _Trials:
    def __init__(self, listings: Sequence[Listing], owner: Operator, now: list[Cell]) -> None:
        self._listings, self._owner, self._now = listings, owner, now
        # An edit takes effect with all else that the file has, which is no gain of its own.
        self._upgraded = owner.upgraded({}) or owner.simulation
        is_current = self._upgraded.provider == owner.simulation.provider
        self._after_upgrade = now if is_current else self._cells(self._upgraded)

    def of_upgrading(self) -> Iterator[Gain]:
        title = "run `helm upgrade`: the chain has other attributes than your values"
        yield gain(title, (), self._now, self._after_upgrade)

    def of(self, ideas: Sequence[Proposal | Supposition], title: str | None = None) -> Gain | None:
        """None if an edit cannot be written."""
        proposals = [each for each in ideas if isinstance(each, Proposal)]
        edits = edits_for(proposals, self._owner.files)
        edited = {edit.before: edit.after for edit in edits}
        simulation = self._owner.upgraded(edited) if edited else self._owner.simulation
        if simulation is None or (len(proposals) == len(ideas) and not edited):
            return None
        for idea in (each for each in ideas if isinstance(each, Supposition)):
            simulation = evolve(simulation, provider=idea.applied_to(simulation.provider))
        before = self._after_upgrade if edited else self._now
        return gain(title or ideas[0].title, edits, before, self._cells(simulation))

    def _cells(self, simulation: Simulation) -> list[Cell]:
        cells = [cell_of(simulation.case(listing.order)) for listing in self._listings]
        self._owner.each_round()
        return cells
