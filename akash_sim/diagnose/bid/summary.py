"""The first lines of a report: the headline, what the provider logs, and the room left."""

from akash_sim.diagnose.assumptions import bid_conditions
from akash_sim.diagnose.bid.case import Case
from akash_sim.model import reasons
from akash_sim.model.cluster import Resource
from akash_sim.model.decision import Decision, Gate, Status
from akash_sim.model.missing import Missing
from akash_sim.model.money import per_block_and_month
from akash_sim.model.placement import RoomLeft
from akash_sim.model.provider import DoesNotStart, RandomPricing
from akash_sim.model.wording import listed

_LOGS = {
    Gate.PROVIDER_ATTRIBUTES: "unable to fulfill: incompatible provider attributes",
    Gate.ORDER_ATTRIBUTES: "unable to fulfill: incompatible order attributes",
    Gate.CAPABILITIES: "unable to fulfill: incompatible attributes for resources requirements",
    Gate.AUDITORS: "attribute signature requirements not met",
    Gate.GROUP_VALIDATION: "unable to fulfill: group validation error",
    Gate.LEASED_IPS: "insufficient number of IP addresses available",
    Gate.CAPACITY: "insufficient capacity for reservation",
    Gate.PRICING: "error calculating price",
    Gate.MAX_PRICE: "Price too high, not bidding",
    Gate.CHAIN_BID: "bid failed",
}
_DECLINES = {
    Gate.PROVIDER_ATTRIBUTES: "the provider lacks an attribute that the order requires",
    Gate.ORDER_ATTRIBUTES: "the order lacks an attribute that the provider requires",
    Gate.CAPABILITIES: "the provider does not advertise what the order asks for",
    Gate.VOLUME_COUNT: "the order has too many volumes",
    Gate.AUDITORS: "the provider lacks an auditor's signature",
    Gate.GROUP_VALIDATION: "the order is outside this provider's limits",
    Gate.LEASED_IPS: "the provider has no leased IP to give",
    Gate.CAPACITY: "the provider cannot place the order",
    Gate.PRICING: "the provider cannot work out a price",
    Gate.MAX_PRICE: "the provider's price is above the order's ceiling",
    Gate.CHAIN_BID: "the chain refuses the provider's bid",
}


def failure_message(decision: Decision) -> str | None:
    """Return the first message that the provider logs at the failed gate, without its fields."""
    if decision.stopped_at is None:
        return None
    match decision.step(decision.stopped_at).reasons[0]:
        case reasons.TooManyVolumes(unit, limit):
            return f"unable to fulfill: group volumes count exceeds ({len(unit.volumes)} > {limit})"
        case reasons.IpOperatorOff():
            return "reserving resources"
        case DoesNotStart(error):
            return error.value
        case _:
            return _LOGS[decision.stopped_at]


def headline(case: Case) -> str:
    decision, provider = case.decision, case.provider
    if decision.stopped_at:
        first = decision.step(decision.stopped_at).reasons[0]
        is_too_dear = isinstance(first, reasons.AboveCeiling)
        return _DECLINES[Gate.MAX_PRICE if is_too_dear else decision.stopped_at]

    price = per_block_and_month(decision.price, provider.akt_usd) if decision.price else ""
    if isinstance(provider.pricing, RandomPricing):
        price = f"from {price}"
    open_gates = [step.gate for step in decision.steps if step.status is Status.UNKNOWN]
    if provider.pricing is Missing.PRICING and open_gates == [Gate.PRICING, Gate.MAX_PRICE]:
        conditions = ["its price is within your ceiling", *bid_conditions(case)]
        return f"bids if {listed(conditions)}"
    if open_gates:
        # The ceiling is in doubt only because the price is.
        unsettled = listed(gate for gate in open_gates if gate is not Gate.MAX_PRICE)
        would_cost = f"; a bid would be {price}" if price else ""
        return f"no blocker found, but the inputs cannot settle {unsettled}{would_cost}"

    conditions = bid_conditions(case)
    return f"{price}, if {listed(conditions)}" if conditions else price


def describe_room_left(room: RoomLeft) -> str:
    bound = ""
    if room.may_be_fewer and room.may_be_more:
        bound = "about "
    elif room.may_be_fewer:
        bound = "at most "
    elif room.may_be_more:
        bound = "at least "

    copies = f"{bound}{room.copies:,} more {'copy' if room.copies == 1 else 'copies'}"
    if not room.copies and not room.may_be_more:
        copies = "no second copy"
    first = f"; first to run out: {listed(names_of_supplies(room))}" if room.runs_out else ""
    return f"room for {copies}{first}"


def names_of_supplies(room: RoomLeft) -> list[str]:
    def name(supply: Resource | str | None) -> str:
        if isinstance(supply, Resource):
            return supply.value
        return f"the {supply} pool" if supply else "leased IPs"

    return list(map(name, room.runs_out))
