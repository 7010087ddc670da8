"""Many orders against many providers. Each pair takes the same way as in `bid`."""

from collections import Counter
from collections.abc import Iterable

from akash_sim.diagnose.bid.case import Case
from akash_sim.model.decision import Status, Verdict
from akash_sim.model.market import Cell
from akash_sim.model.missing import Missing
from akash_sim.model.reasons import NodeOrderVaries, NodesInDoubt


def cell_of(case: Case) -> Cell:
    decision = case.decision
    usd = decision.price.usd_per_month(case.provider.akt_usd) if decision.price else None
    return Cell(decision.verdict, decision.stopped_at, decision.price, usd)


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
