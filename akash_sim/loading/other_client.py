"""Whether the client that was not chosen would refuse the SDL, or get another answer."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from attrs import evolve

from akash_sim.diagnose.bid.summary import headline
from akash_sim.loading.options import Options
from akash_sim.loading.provider import OrderSource, Simulation, as_sent
from akash_sim.model.decision import Decision
from akash_sim.model.finding import Code, Finding, InputError, Note, warning
from akash_sim.model.rules import CONSOLE_CLIENT
from akash_sim.sdl import both_clients
from akash_sim.source.text import Source

_MOST_SHOWN = 3
_ROUNDING = Decimal("0.001")  # of a price: the clients round a size to different bytes


def with_the_other_client(
    own: Sequence[Finding],
    demand: OrderSource,
    options: Options,
    simulations: Sequence[Simulation] | None = None,
) -> list[Finding]:
    """Return the chosen client's warnings, and how the other differs. One line is one finding."""
    findings = list(own)
    for other in _differences(demand, options, simulations):
        lines = [finding.span and finding.span.line for finding in own]
        if other.span is None or other.span.line not in lines:
            findings.append(other)
            continue
        index = lines.index(other.span.line)
        notes = [*findings[index].notes, Note(f"Also, {other.message}."), *other.notes]
        findings[index] = evolve(findings[index], notes=notes)
    return findings


def _differences(
    demand: OrderSource, options: Options, simulations: Sequence[Simulation] | None
) -> Iterator[Finding]:
    """Yield how the other client differs: at these providers or, with none, in its orders."""
    other = both_clients.other_than(options.client)
    if other is None or not isinstance(demand, Source):
        return
    theirs = both_clients.reading(demand, other)
    if isinstance(theirs, InputError):
        yield both_clients.refused_by(other, theirs)
        return

    ours = both_clients.accepted_by(options.client, demand)
    by_go, by_console = (ours, theirs) if other is CONSOLE_CLIENT else (theirs, ours)
    differences = list(both_clients.differences(by_go.orders, by_console.orders))
    if simulations is None:
        yield from differences
        return

    rows = []
    for pair in zip(ours.orders, theirs.orders, strict=False):
        for simulation in simulations if pair[0] != pair[1] else ():
            old, new = (simulation.case(as_sent(order, options.console)) for order in pair)
            if _differ(old.decision, new.decision):
                at = f" at {new.provider.hostname}" if simulations[1:] else ""
                rows.append(f"{new.order.title}{at}: {new.decision.verdict}, {headline(new)}")
    if rows:
        yield warning(
            Code.CLIENTS_DIFFER,
            f"{other.name} makes another order of this SDL, which gets another answer",
            next((difference.span for difference in differences), None),
            notes=[
                *(note for difference in differences[:_MOST_SHOWN] for note in difference.notes),
                Note(f"from {other.name}:", rows=rows[:_MOST_SHOWN]),
            ],
        )


def _differ(one: Decision, other: Decision) -> bool:
    if one.verdict is not other.verdict or one.stopped_at or not (one.price and other.price):
        return one.verdict is not other.verdict
    return abs(one.price.amount - other.price.amount) > one.price.amount * _ROUNDING
