"""What Console and the chain do with orders that the client has accepted."""

from attrs import evolve

from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.limits import WINDOW_BOUNDS, out_of_bounds, window_in_bounds
from akash_sim.model.money import UACT, Coin
from akash_sim.model.order import CONSOLE_AUDITOR, Order
from akash_sim.model.rules import ProviderRules


def refusals(orders: tuple[Order, ...], chain: ProviderRules) -> list[Finding]:
    """Return why the chain refuses the orders, except for a denomination, which Console mends."""
    if not orders[0].is_from_sdl:
        return []  # the chain has taken them

    # The client has checked its own limits; those of another release may differ.
    findings = []
    for order in orders:
        for bound in out_of_bounds(order, chain.limits):
            message = f"the chain of provider {chain.version} refuses this SDL: {bound}"
            findings.append(Finding(Code.CHAIN_REFUSES, message, bound.span))

    window = orders[0].reclamation
    if window and chain.reclamation and not window_in_bounds(window):
        message = f"the chain refuses this SDL: `min_window` must be from {WINDOW_BOUNDS}"
        findings.append(Finding(Code.CHAIN_REFUSES, message, window.span))
    return findings


def denom_warnings(orders: tuple[Order, ...], chain: ProviderRules) -> list[Finding]:
    order = next((order for order in orders if not chain.takes_denom(order.denom)), None)
    if order is None:
        return []
    if order.is_from_sdl:
        note = "The command line refuses this SDL. Console sends the same amount as uact."
        remedy = f"write `denom: {UACT}`; one uact is a millionth of a dollar"
    else:
        note = "This order is from before that change. It is decided as if it said uact."
        remedy = "to decide it as it was then, pass `--provider-version 0.6.9`"
    message = f"the chain takes only `{UACT}`, not `{order.denom}`"
    span = order.units[0].origin.denom
    return [warning(Code.DENOM_NOT_UACT, message, span, remedy, notes=[note])]


def with_console_auditor(order: Order) -> Order:
    """Return the order with Console's auditor added, as it is sent from a managed wallet."""
    signed_by = order.signed_by
    if CONSOLE_AUDITOR in signed_by.any_of:
        return order
    any_of = (*signed_by.any_of, CONSOLE_AUDITOR)
    return evolve(order, signed_by=evolve(signed_by, any_of=any_of, by_console=True))


def as_on_chain(order: Order, chain: ProviderRules) -> Order:
    """Return the order as Console sends it: the same amounts, in the chain's denomination."""
    if chain.takes_denom(order.denom):
        return order
    units = tuple(evolve(unit, price=Coin(unit.price.amount, UACT)) for unit in order.units)
    return evolve(order, units=units)
