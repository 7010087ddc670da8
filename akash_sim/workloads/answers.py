"""Putting a workload or an SDL to a provider, and how two providers' answers differ."""

from collections.abc import Hashable
from decimal import Decimal
from enum import Enum, StrEnum
from functools import lru_cache

from akash_sim.diagnose.bid.case import Case
from akash_sim.loading.provider import OrderSource, Simulation, deployment_of
from akash_sim.model.decision import Gate, Status, Verdict
from akash_sim.model.finding import Finding, InputError, Severity
from akash_sim.model.limits import OutOfBounds
from akash_sim.model.missing import Missing
from akash_sim.model.money import EXACT, Coin
from akash_sim.model.order import Order, ViaConsole
from akash_sim.model.reasons import Reason
from akash_sim.model.rules import ClientRules
from akash_sim.records import frozen
from akash_sim.source.text import Source
from akash_sim.workloads.workload import Workload, sdl_text

# Where an edit makes one of these unknown, it may shut out any order that depends on it.
ADMITTING_FACTS = (Missing.ATTRIBUTES, Missing.AUDITS, Missing.WHITELIST)


class Change(StrEnum):
    """What becomes of an order from the old side to the new."""

    LOST = "lost"  # further from a bid: declined, or in a new doubt
    GAINED = "gained"
    REPRICED = "repriced"


@frozen
class Answer:
    case: Case | None  # None: the client or the chain refuses the SDL
    refusal: tuple[Finding, ...] = ()

    @property
    def verdict(self) -> Verdict:
        """The verdict on the order. A refused SDL counts as a decline."""
        return self.case.decision.verdict if self.case else Verdict.DECLINE

    @property
    def price(self) -> Coin | None:
        return self.case.decision.price if self.case else None

    @property
    def reasons(self) -> list[Reason]:
        """The reasons of the gates that fail, or else of those that are in doubt."""
        status = Status.FAIL if self.verdict is Verdict.DECLINE else Status.UNKNOWN
        steps = self.case.decision.steps if self.case else ()
        return [reason for step in steps if step.status is status for reason in step.reasons]

    @property
    def cause(self) -> Hashable:
        """The kind of the first thing that keeps the order from a bid, without its figures."""
        if self.refusal:
            return self.refusal[0].code
        match next(iter(self.reasons), None):
            case Enum() as member:
                return member
            case OutOfBounds(measure):
                return measure
            case reason:
                return type(reason).__name__

    def lacks(self, fact: Missing) -> bool:
        """Tell whether some gate needs a fact that no input gives."""
        steps = self.case.decision.steps if self.case else ()
        return any(fact in step.reasons for step in steps)

    @property
    def cause_of_no_price(self) -> Hashable:
        reasons = self.case.decision.step(Gate.PRICING).reasons if self.case else ()
        return next((reason for reason in reasons if isinstance(reason, Missing)), None)


@frozen
class Bidder:
    simulation: Simulation
    console: ViaConsole | None = None

    def answer(self, workload: Workload) -> Answer:
        try:
            (order,) = _orders_of(workload, self.simulation.client, self.console)
            self.simulation.admit((order,))
        except InputError as error:
            return _refused(error)
        return Answer(self.simulation.case(order))

    def answers(self, demand: OrderSource) -> list[Answer]:
        """Return an answer for each order, or only the refusal."""
        try:
            orders = deployment_of(demand, self.simulation.client, self.console).orders
            self.simulation.admit(orders)
        except InputError as error:
            return [_refused(error)]
        return [Answer(self.simulation.case(order)) for order in orders]


def _refused(error: InputError) -> Answer:
    faults = (finding for finding in error.findings if finding.severity is Severity.ERROR)
    return Answer(None, tuple(faults))


@lru_cache(maxsize=2)  # both sides of a comparison mostly have the same client
def _orders_of(
    workload: Workload, client: ClientRules, console: ViaConsole | None
) -> tuple[Order, ...]:
    return deployment_of(Source("deploy.yaml", sdl_text(workload)), client, console).orders


@frozen
class Contrast:
    change: Change | None
    cause: Hashable = None  # what holds back the side that is worse off
    rise: Decimal | None = None  # in price, if neither side declines and both prices are known

    def is_like(self, other: "Contrast") -> bool:
        return (self.change, self.cause) == (other.change, other.cause)


def contrast(old: Answer, new: Answer) -> Contrast:
    forgotten = [fact for fact in ADMITTING_FACTS if new.lacks(fact) and not old.lacks(fact)]
    if forgotten and new.verdict is Verdict.UNKNOWN:
        # To know less is no gain, and it is a loss even where the verdict was already in doubt.
        if old.verdict is Verdict.DECLINE:
            return Contrast(None)
        return Contrast(Change.LOST, forgotten[0])
    if old.verdict is not new.verdict:
        if Verdict.overall([old.verdict, new.verdict]) is new.verdict:
            return Contrast(Change.LOST, new.cause)
        return Contrast(Change.GAINED, old.cause)
    if old.verdict is Verdict.DECLINE:
        return Contrast(None)

    change = None if old.price == new.price else Change.REPRICED
    if old.price and new.price and old.price.denom == new.price.denom:
        return Contrast(change, rise=EXACT.subtract(new.price.amount, old.price.amount))
    unpriced = next((side for side in (old, new) if change and side.price is None), None)
    return Contrast(change, unpriced and unpriced.cause_of_no_price)
