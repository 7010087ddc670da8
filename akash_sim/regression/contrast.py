"""How the two sides' answers to one order differ."""

from collections.abc import Hashable
from decimal import Decimal

from akash_sim.model.comparison import Change
from akash_sim.model.decision import Verdict
from akash_sim.model.missing import Missing
from akash_sim.model.money import EXACT
from akash_sim.records import frozen
from akash_sim.regression.answers import Answer

# Where an edit makes one of these unknown, it may shut out any order that depends on it.
ADMITTING_FACTS = (Missing.ATTRIBUTES, Missing.AUDITS, Missing.WHITELIST)


@frozen
class Contrast:
    change: Change | None
    cause: Hashable = None  # what holds back the side that is worse off
    rise: Decimal | None = None  # in price, if neither side declines and both prices are known

    def is_like(self, other: "Contrast") -> bool:
        return (self.change, self.cause) == (other.change, other.cause)


def contrast(old: Answer, new: Answer) -> Contrast:
    forgotten = next((e for e in ADMITTING_FACTS if new.lacks(e) and not old.lacks(e)), None)
    if forgotten and new.verdict is Verdict.UNKNOWN:
        # To know less is no gain, and it is a loss even where the verdict was already in doubt.
        if old.verdict is Verdict.DECLINE:
            return Contrast(None)
        return Contrast(Change.LOST, forgotten)
    if old.verdict is not new.verdict:
        if Verdict.overall([old.verdict, new.verdict]) is new.verdict:
            return Contrast(Change.LOST, new.cause)
        return Contrast(Change.GAINED, old.cause)
    if old.verdict is Verdict.DECLINE:
        return Contrast(None)

    change = None if old.price == new.price else Change.REPRICED
    if old.price and new.price and old.price.denom == new.price.denom:
        return Contrast(change, rise=EXACT.subtract(new.price.amount, old.price.amount))
    unpriced = next((each for each in (old, new) if change and each.price is None), None)
    return Contrast(change, unpriced and unpriced.cause_of_no_price)
