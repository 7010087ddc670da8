"""One order on the market: who bids, and who nearly does."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from attrs import evolve

from akash_sim.commands.market.cells import cell_of, unsettled
from akash_sim.commands.market.funnel import funnel
from akash_sim.commands.market.report import (
    Candidate,
    MarketOrder,
    MarketProvider,
    NearMiss,
    OrderView,
)
from akash_sim.commands.market.sdl_changes import ChangeSearch
from akash_sim.diagnose.bid.blockers import blockers_of
from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.hidden import hidden_by_console
from akash_sim.engine.capacity import reserve
from akash_sim.loading.provider import Simulation
from akash_sim.model.attributes import Attribute
from akash_sim.model.decision import Status, Verdict
from akash_sim.model.gpu import ANY_MODEL, GpuKey

_ANY_CARD = (Attribute(str(GpuKey("nvidia", ANY_MODEL)), "true"),)


def order_view(
    listing: MarketOrder, online: Mapping[MarketProvider, Simulation], search: ChangeSearch | None
) -> OrderView:
    cases = {seller: simulation.case(listing.order) for seller, simulation in online.items()}
    candidates = (
        Candidate(seller, cell_of(case), hidden_by_console(case))
        for seller, case in cases.items()
        if case.decision.verdict is not Verdict.DECLINE
    )
    return OrderView(
        listing=listing,
        funnel=funnel(listing.order, [case.decision for case in cases.values()]),
        candidates=tuple(sorted(candidates, key=lambda found: _rank(found, listing))),
        near_misses=tuple(_near_misses(cases)),
        unsettled=unsettled(cases.values()),
        changes=search.changes(list(cases.values())) if search else (),
    )


def _rank(candidate: Candidate, listing: MarketOrder) -> tuple[bool, bool, bool, Decimal, str]:
    """Rank bids that the tenant will see first, then certain ones, then the cheapest."""
    price = candidate.cell.price
    is_unseen = bool(candidate.hidden and listing.order.via_console)
    is_open = candidate.cell.verdict is not Verdict.BID
    amount = price.amount if price else Decimal(0)
    return is_unseen, is_open, price is None, amount, candidate.seller.name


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
