"""Decisions as the cells of a market: what leaves them open, and what a change gains."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from akash_sim.commands.market.report import Gain, MarketCell, tally
from akash_sim.diagnose.bid.case import Case
from akash_sim.model.decision import Status, Verdict
from akash_sim.model.missing import Missing
from akash_sim.model.reasons import NodeOrderVaries, NodesInDoubt
from akash_sim.quotes import Quoter
from akash_sim.source.diff import Edit


def cell_of(case: Case, quoter: Quoter | None = None) -> MarketCell:
    decision = case.decision
    verdict = decision.verdict
    usd = decision.price.usd_per_month(case.provider.akt_usd) if decision.price else None
    quote = quoter.for_case(case) if quoter and verdict is Verdict.UNKNOWN else None
    likely = quote.likely(case.order.ceiling) if quote else None
    return MarketCell(verdict, decision.stopped_at, decision.price, usd, quote, likely)


def gain_between(
    title: str, edits: Iterable[Edit], before: Sequence[MarketCell], after: Sequence[MarketCell]
) -> Gain:
    moved = [
        Verdict.DECLINE if new.is_out else new.verdict
        for old, new in zip(before, after, strict=True)
        if old.is_out != new.is_out
    ]
    old_bids, new_bids = monthly_prices(before), monthly_prices(after)
    return Gain(
        title=title,
        diffs=tuple(edit.diff() for edit in edits),
        gained=tally(moved),
        lost=moved.count(Verdict.DECLINE),
        usd_per_month=sum(new_bids, Decimal(0)) - sum(old_bids) if new_bids else None,
    )


def monthly_prices(cells: Iterable[MarketCell]) -> list[Decimal]:
    """Return the known dollars a month of the bids that are made, or may be."""
    prices = (cell.usd_per_month for cell in cells if cell.verdict is not Verdict.DECLINE)
    return [price for price in prices if price is not None]


def best_first(gains: Iterable[Gain]) -> tuple[Gain, ...]:
    """Rank the changes that gain more than they lose, and drop the rest."""

    def worth(gain: Gain) -> tuple[int, Decimal, int]:
        return gain.gained.total - gain.lost, gain.usd_per_month or Decimal(0), gain.gained.certain

    worthwhile = (gain for gain in gains if gain.gained.total > gain.lost)
    return tuple(sorted(worthwhile, key=worth, reverse=True))


def unsettled(cases: Iterable[Case]) -> tuple[tuple[str, int], ...]:
    """Return the lacking facts that keep verdicts unknown, each with the number of them."""
    counts: Counter[str] = Counter()
    for decision in (case.decision for case in cases if case.decision.verdict is Verdict.UNKNOWN):
        steps = (step for step in decision.steps if step.status is Status.UNKNOWN)
        doubts = (reason for step in steps for reason in step.reasons)
        counts.update(dict.fromkeys(filter(None, map(_fact, doubts)), 1))
    return tuple(counts.most_common())


def _fact(doubt: object) -> str | None:
    match doubt:
        case (Missing() as fact) | NodesInDoubt(fact):
            return fact.value
        case NodeOrderVaries():
            return "order of the nodes"
        case _:
            return None
