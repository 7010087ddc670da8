"""Assertions about decisions. A failure prints the order, and every gate and node."""

from decimal import Decimal

from akash_sim.commands.bid.run import simulate
from akash_sim.commands.order.run import OrderReport
from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.findings import diagnose
from akash_sim.loading.provider import Simulation
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Code
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.output import to_text
from akash_sim.sdl import read_sdl
from akash_sim.source.text import Source
from akash_sim.workloads.answers import Answer, Change, contrast
from akash_sim.workloads.expectation import Expectation, Range

__tracebackhide__ = True  # pytest then points at the test, and not in here

Demand = Order | Source | str
"""An order, or the text of an SDL."""
Amount = Decimal | float | str
Bounds = tuple[Amount | None, Amount | None]


def assert_bids(
    order: Demand,
    provider: Provider,
    *,
    price: Bounds | None = None,
    usd_per_month: Bounds | None = None,
) -> None:
    """Assert a bid on an order or an SDL's text. A range is (least, most); None is no bound."""
    expected = Expectation(
        verdict=Verdict.BID, price=_range(price), usd_per_month=_range(usd_per_month)
    )
    _expect(expected, order, provider)


def assert_declines(
    order: Demand,
    provider: Provider,
    *,
    gate: Gate | str | None = None,
    finding: Code | str | None = None,
) -> None:
    """Assert that the provider declines the order. An unknown verdict is no decline."""
    expected = Expectation(
        verdict=Verdict.DECLINE,
        gate=Gate(gate) if gate else None,
        findings=(Code(finding),) if finding else (),
    )
    _expect(expected, order, provider)


def assert_no_bid_below(order: Demand, provider: Provider, *, usd_per_month: Amount) -> None:
    """Assert that the provider declines, or bids at least this. An unknown price fails."""
    floor = _range((usd_per_month, None))
    _expect(Expectation(usd_per_month=floor, may_decline=True), order, provider)


def assert_not_lost(order: Demand, old: Provider, new: Provider) -> None:
    """Assert, as `diff` does, that a bid stays a bid and an unknown becomes no decline."""
    _compare(order, old, new, forbidden=[Change.LOST])


def assert_same_decision(order: Demand, old: Provider, new: Provider) -> None:
    """Assert the same verdict, and unless that is a decline, the same price."""
    _compare(order, old, new, forbidden=list(Change))


def _expect(expected: Expectation, order: Demand, provider: Provider) -> None:
    for case in _cases(order, provider):
        if misses := expected.misses(diagnose(case)):
            claim = "; ".join(miss.text for miss in misses)
            raise AssertionError(f"{claim}\n\n{_asked(case)}\n{_trace(case)}")


def _compare(order: Demand, old: Provider, new: Provider, forbidden: list[Change]) -> None:
    for before, after in zip(_cases(order, old), _cases(order, new), strict=True):
        change = contrast(Answer(before), Answer(after)).change
        if change in forbidden:
            traces = f"--- old\n{_trace(before)}\n--- new\n{_trace(after)}"
            raise AssertionError(f"this order is {change}\n\n{_asked(after)}\n{traces}")


def _cases(order: Demand, provider: Provider) -> list[Case]:
    if not isinstance(provider, Provider):
        given = type(provider).__name__
        raise TypeError(f"expected a Provider, such as `inventory(...).provider`, and got {given}")
    simulation = Simulation(provider)
    if isinstance(order, Order):
        return [simulation.case(order)]
    if isinstance(order, str) and order.endswith((".yaml", ".yml")) and "\n" not in order:
        raise TypeError("expected the text of an SDL, and got its path: pass `Path.read_text()`")
    sdl = Source("deploy.yaml", order) if isinstance(order, str) else order
    return list(map(simulation.case, read_sdl(sdl).orders))


def _range(bounds: Bounds | None) -> Range | None:
    return bounds and Range(*(None if end is None else Decimal(str(end)) for end in bounds))


def _asked(case: Case) -> str:
    return to_text(OrderReport(orders=(case.order,), findings=(), assumptions=()))


def _trace(case: Case) -> str:
    return to_text(simulate(case.order, case.provider), verbose=True)
