"""What the chain does with orders that the client has accepted."""

import math
from collections.abc import Iterator
from decimal import Decimal

from attrs import evolve

from akash_sim.model.attributes import invalid_keys
from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.fix import Cost, Keep, Proposal, Rewrite, Safety, Side
from akash_sim.model.limits import WINDOW_BOUNDS, out_of_bounds, window_in_bounds
from akash_sim.model.money import EXACT, UACT, UAKT, Coin
from akash_sim.model.order import Order
from akash_sim.model.rules import ProviderRules
from akash_sim.source.text import Span


def refusals(orders: tuple[Order, ...], chain: ProviderRules) -> list[Finding]:
    """Return why the chain refuses the orders, except for a denomination, which Console mends."""
    if not orders:
        return [Finding(Code.CHAIN_REFUSES, "the chain refuses this SDL: it deploys no service")]
    if not orders[0].is_from_sdl:
        return []  # the chain has taken them

    # The Go client has checked its own limits. Another release has others, and Console none.
    findings = []
    for order in orders:
        for bound in out_of_bounds(order, chain.limits):
            message = f"the chain of provider {chain.version} refuses this SDL: {bound}"
            findings.append(Finding(Code.CHAIN_REFUSES, message, bound.span))
    for fault, span in _faults(orders, chain):
        findings.append(Finding(Code.CHAIN_REFUSES, f"the chain refuses this SDL: {fault}", span))
    return findings


def _faults(orders: tuple[Order, ...], chain: ProviderRules) -> Iterator[tuple[str, Span | None]]:
    window = orders[0].reclamation
    if window and chain.reclamation and not window_in_bounds(window):
        yield f"`min_window` must be from {WINDOW_BOUNDS}", window.span
    for order in orders:
        if not order.name:
            yield "the name of a placement must not be empty", order.span
        for unit in order.units:
            if not unit.volumes:
                yield f"`{unit.name}` has no volume", unit.origin.profile
            if not chain.uact_only and unit.price.denom != orders[0].denom:
                yield "all prices must be in one denomination", unit.origin.denom
            for key, is_repeat in invalid_keys(unit.gpu_attributes):
                yield f"`{key.key}` is {'there twice' if is_repeat else 'no valid key'}", key.span


def denom_warnings(orders: tuple[Order, ...], chain: ProviderRules) -> list[Finding]:
    units = [unit for order in orders for unit in order.units]
    foreign = [unit for unit in units if not chain.takes_denom(unit.price.denom)]
    if not foreign:
        return []
    message = f"the chain takes only `{UACT}`, not `{foreign[0].price.denom}`"
    span = foreign[0].origin.denom
    if not orders[0].is_from_sdl:
        note = "This order is from before that change. It is decided as if it said uact."
        remedy = "to decide it as it was then, pass `--provider-version 0.6.9`"
        return [warning(Code.DENOM_NOT_UACT, message, span, remedy, notes=[note])]

    note = "The command line refuses this SDL."
    if foreign[0].price.denom == UAKT:
        note += " Console multiplies the amount by the dollar price of AKT."
    remedy = f"write `denom: {UACT}`; one uact is a millionth of a dollar"
    edits = dict.fromkeys(Rewrite(unit.origin.denom, UACT) for unit in foreign if unit.origin.denom)
    touches = frozenset({Keep.PRICE})
    in_uact = Proposal(
        f"price it in {UACT}", Side.TENANT, Safety.UNSAFE, tuple(edits), Cost.CEILING, touches
    )
    return [warning(Code.DENOM_NOT_UACT, message, span, remedy, notes=[note], proposals=(in_uact,))]


def as_on_chain(order: Order, chain: ProviderRules) -> Order:
    """Return the order in the chain's denomination. Amounts stay, unless Console converts them."""
    if all(chain.takes_denom(unit.price.denom) for unit in order.units):
        return order

    def in_uact(price: Coin) -> Coin:
        rate = order.via_console.akt_usd if order.via_console and price.denom == UAKT else None
        amount = Decimal(math.ceil(EXACT.multiply(price.amount, rate))) if rate else price.amount
        return Coin(amount, UACT)

    units = tuple(evolve(unit, price=in_uact(unit.price)) for unit in order.units)
    return evolve(order, units=units)
