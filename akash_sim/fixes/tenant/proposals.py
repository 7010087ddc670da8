"""The two kinds of proposal for a tenant: one that keeps the workload, and one that does not."""

from collections.abc import Iterable

from akash_sim.model.fix import Change, Cost, Keep, Proposal, Safety, Side


def proposal(
    title: str,
    safety: Safety,
    changes: Iterable[Change],
    cost: Cost = Cost.SPELLING,
    *touches: Keep,
) -> Proposal:
    return Proposal(title, Side.TENANT, safety, tuple(changes), cost, frozenset(touches))


def sacrifice(title: str, changes: Iterable[Change], loss: str, *touches: Keep) -> Proposal:
    """Return advice that takes something away, with the words for what is lost."""
    touched = frozenset(touches)
    return Proposal(title, Side.TENANT, Safety.ADVICE, tuple(changes), Cost.LOSS, touched, loss)


def is_too_little(left: int, asked: int) -> bool:
    """Tell whether a cut leaves less than half. That would be another workload, and no advice."""
    return 2 * left < asked
