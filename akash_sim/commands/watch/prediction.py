"""What the provider should do with an order, as far as that is certain."""

from akash_sim.commands.watch.report import NO_CAUSE, UNREAD
from akash_sim.diagnose.assumptions import assumed_room
from akash_sim.loading.provider import Simulation
from akash_sim.model.decision import Gate, Status, Verdict
from akash_sim.model.finding import InputError
from akash_sim.model.money import Coin
from akash_sim.model.order import Order
from akash_sim.model.provider import RandomPricing
from akash_sim.records import frozen


@frozen
class Prediction:
    verdict: Verdict
    cause: str  # the first gate that fails or is in doubt
    price: Coin | None = None

    def agreed_with(self, later: "Prediction") -> "Prediction":
        """Return what holds whichever of two states of the provider the order has met."""
        return Prediction(
            self.verdict if self.verdict is later.verdict else Verdict.UNKNOWN,
            self.cause,
            self.price if later.price in (None, self.price) else None,
        )


NO_PREDICTION = Prediction(Verdict.UNKNOWN, UNREAD)


def predict(order: Order | None, simulation: Simulation | None) -> Prediction:
    """Decide an order. A provider that does not run should still have bid."""
    if order is None or simulation is None:
        return NO_PREDICTION
    try:
        case = simulation.case(order)
    except InputError:  # a price script that cannot be run here
        return Prediction(Verdict.UNKNOWN, Gate.PRICING.value)

    decision = case.decision
    doubts = (step.gate for step in decision.steps if step.status is Status.UNKNOWN)
    if gate := decision.stopped_at or next(doubts, None):
        return Prediction(decision.verdict, gate.value)
    if assumed_room(case):
        return Prediction(Verdict.UNKNOWN, Gate.CAPACITY.value)
    is_random = isinstance(simulation.provider.pricing, RandomPricing)
    return Prediction(Verdict.BID, NO_CAUSE, None if is_random else decision.price)
