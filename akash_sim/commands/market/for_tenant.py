"""One order on the market: who bids, and who nearly does."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from attrs import evolve

from akash_sim.commands.market.cells import cell_of, unsettled
from akash_sim.commands.market.funnel import funnel
from akash_sim.commands.market.report import (
    Candidate,
    Ceiling,
    MarketOrder,
    MarketProvider,
    NearMiss,
    OrderView,
)
from akash_sim.commands.market.sdl_changes import ChangeSearch
from akash_sim.diagnose.bid.blockers import blockers_of
from akash_sim.diagnose.bid.case import Case, certain_causes
from akash_sim.diagnose.bid.hidden import hidden_by_console
from akash_sim.diagnose.bid.prices import least_amount
from akash_sim.engine.capacity import reserve
from akash_sim.loading.provider import Simulation
from akash_sim.model.attributes import Attribute
from akash_sim.model.decision import Status, Verdict
from akash_sim.model.gpu import ANY_MODEL, GpuKey
from akash_sim.model.reasons import AboveCeiling
from akash_sim.quotes import Quoter

_ANY_CARD = (Attribute(str(GpuKey("nvidia", ANY_MODEL)), "true"),)


def order_view(
    listing: MarketOrder,
    online: Mapping[MarketProvider, Simulation],
    search: ChangeSearch | None,
    quoter: Quoter | None,
) -> OrderView:
    cases = {seller: simulation.case(listing.order) for seller, simulation in online.items()}
    candidates = [
        Candidate(
            seller,
            cell_of(case, quoter),
            hidden_by_console(case),
            _room(case),
            case.decision.passes_all_but_price,
        )
        for seller, case in cases.items()
        if case.decision.verdict is not Verdict.DECLINE
    ]
    return OrderView(
        listing=listing,
        funnel=funnel(listing.order, [case.decision for case in cases.values()]),
        candidates=tuple(sorted(candidates, key=lambda found: _rank(found, listing))),
        ceilings=tuple(_ceilings(candidates, list(cases.values()))),
        near_misses=tuple(_near_misses(cases)),
        unsettled=unsettled(cases.values()),
        changes=search.changes(list(cases.values())) if search else (),
        is_searched=search is not None,
    )


def _room(case: Case) -> dict[str, int] | None:
    offers = case.decision.offer
    return dict(sum((Counter(offer.nodes) for offer in offers), Counter())) if offers else None


def _ceilings(candidates: Sequence[Candidate], cases: Sequence[Case]) -> Iterator[Ceiling]:
    """Yield the ceilings for one, three and all of the providers that nothing else stops."""
    if not cases:
        return
    order = cases[0].order
    seen = (found for found in candidates if not (found.hidden and order.via_console))
    prices = [found.cell.asks[1] for found in seen if found.cell.asks]
    for causes in map(certain_causes, cases):
        if len(causes) == 1 and isinstance(causes[0], AboveCeiling) and not causes[0].is_lowest:
            prices.append(causes[0].price)
    prices = sorted(
        (price for price in prices if price.denom == order.denom), key=lambda price: price.amount
    )

    for bids in sorted({min(wanted, len(prices)) for wanted in (1, 3, len(prices))} - {0}):
        _, amount = least_amount(AboveCeiling(prices[bids - 1], order.ceiling), order)
        yield Ceiling(bids, prices[bids - 1], None if order.units[1:] else amount)


def _rank(candidate: Candidate, listing: MarketOrder) -> tuple[bool, bool, bool, Decimal, str]:
    """Rank bids that the tenant will see first, then certain ones, then the cheapest."""
    asks = candidate.cell.asks
    is_unseen = bool(candidate.hidden and listing.order.via_console)
    is_open = candidate.cell.verdict is not Verdict.BID
    amount = asks[0].amount + asks[1].amount if asks else Decimal(0)
    return is_unseen, is_open, asks is None, amount, candidate.seller.name


def _near_misses(cases: Mapping[MarketProvider, Case]) -> Iterator[NearMiss]:
    for seller, case in cases.items():
        blockers = blockers_of(case)
        if len(blockers) == 1 and not (blockers[0].cards and _lacks_room_for_any_card(case)):
            yield NearMiss(seller, blockers[0].label, blockers[0].finding)


def _lacks_room_for_any_card(case: Case) -> bool:
    """Tell whether the wrong model hides a second blocker: too few cards, or too little else."""
    units = (
        evolve(unit, gpu_attributes=_ANY_CARD) if unit.gpus else unit for unit in case.order.units
    )
    return reserve(evolve(case.order, units=tuple(units)), case.provider).step.status is Status.FAIL
