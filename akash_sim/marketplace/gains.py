"""What a change gains, from the cells before it and after."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from akash_sim.model.decision import Verdict
from akash_sim.model.market import Cell, Gain, tally
from akash_sim.source.diff import Edit


def gain(title: str, edits: Iterable[Edit], before: Sequence[Cell], after: Sequence[Cell]) -> Gain:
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


def _all_bids(cells: Sequence[Cell]) -> Decimal | None:
    prices = [each.usd_per_month for each in cells if each.verdict is not Verdict.DECLINE]
    known = [each for each in prices if each is not None]
    return sum(known, Decimal(0)) if known else None


def best_first(gains: Iterable[Gain]) -> tuple[Gain, ...]:
    """Only those that gain more than they lose."""

    def worth(each: Gain) -> tuple[int, Decimal, int]:
        return each.gained.total - each.lost, each.usd_per_month or Decimal(0), each.gained.certain

    return tuple(sorted((each for each in gains if worth(each)[0] > 0), key=worth, reverse=True))
