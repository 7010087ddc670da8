"""Decisions as the cells of a market: what leaves them open, and what a change gains."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from akash_sim.commands.market.report import Gain, MarketCell, tally
from akash_sim.diagnose.bid.case import Case
from akash_sim.model.decision import Status, Verdict
from akash_sim.model.missing import Missing
from akash_sim.model.reasons import NodeOrderVaries, NodesInDoubt
from akash_sim.source.diff import Edit


def gain(
    title: str, edits: Iterable[Edit], before: Sequence[MarketCell], after: Sequence[MarketCell]
) -> Gain:
    moved = [
        new.verdict
        for old, new in zip(before, after, strict=True)
        if (old.verdict is Verdict.DECLINE) != (new.verdict is Verdict.DECLINE)
    ]
    old_sum, new_sum = _all_bids(before), _all_bids(after)
    return Gain(
        title=title,
        diffs=tuple(edit.diff() for edit in edits),
        gained=tally(moved),
        lost=moved.count(Verdict.DECLINE),
        usd_per_month=None if new_sum is None else new_sum - (old_sum or 0),
    )


def _all_bids(cells: Sequence[MarketCell]) -> Decimal | None:
    prices = [each.usd_per_month for each in cells if each.verdict is not Verdict.DECLINE]
    known = [each for each in prices if each is not None]
    return sum(known, Decimal(0)) if known else None


def best_first(gains: Iterable[Gain]) -> tuple[Gain, ...]:
    """Only those that gain more than they lose."""

    def worth(each: Gain) -> tuple[int, Decimal, int]:
        return each.gained.total - each.lost, each.usd_per_month or Decimal(0), each.gained.certain

    return tuple(sorted((each for each in gains if worth(each)[0] > 0), key=worth, reverse=True))


def cell_of(case: Case) -> MarketCell:
    decision = case.decision
    usd = decision.price.usd_per_month(case.provider.akt_usd) if decision.price else None
    return MarketCell(decision.verdict, decision.stopped_at, decision.price, usd)


def unsettled(cases: Iterable[Case]) -> tuple[tuple[str, int], ...]:
    """The facts that keep verdicts unknown, each with the number that it does."""
    counts: Counter[str] = Counter()
    for case in (each for each in cases if each.decision.verdict is Verdict.UNKNOWN):
        steps = (step for step in case.decision.steps if step.status is Status.UNKNOWN)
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
