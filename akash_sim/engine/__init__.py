"""The provider's decision, as a pure function. It returns facts and no sentences.

The real provider stops at the first gate that fails. This one goes on, to find every blocker.
"""

from akash_sim.engine import gates
from akash_sim.engine.capacity import reserve
from akash_sim.engine.pricing import quote
from akash_sim.model.decision import Decision
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider

_BEFORE_RESERVING = (
    gates.provider_attributes,
    gates.order_attributes,
    gates.capabilities,
    gates.volume_count,
    gates.auditors,
    gates.group_validation,
    gates.leased_ips,
)


def decide(order: Order, provider: Provider) -> Decision:
    """Decide whether `provider` bids on `order`, where it reserves it, and at what price."""
    reservation = reserve(order, provider)
    priced = quote(order, provider, reservation)
    steps = (
        *[gate(order, provider) for gate in _BEFORE_RESERVING],
        reservation.step,
        priced.pricing,
        priced.max_price,
        gates.chain_bid(order, provider),
    )
    return Decision(order, steps, reservation.placements, reservation.offer, priced.price)
