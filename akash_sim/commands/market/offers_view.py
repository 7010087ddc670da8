"""What `market` shows of the providers that would or might bid: their room and their prices."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from attrs import evolve

from akash_sim.commands.market.report import Candidate, OrderView
from akash_sim.diagnose import quotes
from akash_sim.model.decision import Verdict
from akash_sim.model.wording import counted, listed
from akash_sim.output.document import (
    Content,
    Entry,
    Heading,
    Paragraph,
    Rank,
    Section,
    Table,
    Tone,
)
from akash_sim.output.sections import finding_sections, price_bar, rows_left_out

MOST_ROWS = 10

AGAINST_THE_CEILING = {
    Verdict.BID: (Tone.GOOD, ""),
    Verdict.DECLINE: (Tone.BAD, ", above your ceiling"),
    None: (Tone.DOUBT, ", perhaps above your ceiling"),
}


def offers(view: OrderView, verbose: bool) -> Iterator[Content]:
    quoted = [found for found in view.candidates if found.cell.quote]
    for heading, verdict in (("would bid", Verdict.BID), ("might bid", Verdict.UNKNOWN)):
        others = (found for found in view.candidates if not found.cell.quote)
        rows = [_row(found) for found in others if found.cell.verdict is verdict]
        yield table([heading, "a block", "a month"], rows, verbose)
    yield _by_their_quotes(quoted, verbose) if quoted else None
    yield _hidden(view.candidates, verbose)
    is_too_low = any(
        ceiling.total.amount > view.listing.order.ceiling.amount for ceiling in view.ceilings
    )
    yield ceilings_section(view) if quoted or is_too_low else None


def likely_bids(view: OrderView) -> str:
    """Return what the quotes add to the count of bids, if there are any."""
    cells = [found.cell for found in view.candidates if found.cell.asks and not found.cell.price]
    within = sum(cell.likely is Verdict.BID for cell in cells)
    return f"; {within} of {counted(len(cells), 'quote')} within the ceiling" if cells else ""


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], verbose: bool) -> Content:
    if not rows:
        return None
    shown = rows if verbose else rows[:MOST_ROWS]
    blocks: Content = [Table(headers, shown), rows_left_out(len(rows) - len(shown))]
    return Section(blocks, Rank.WARNING)


def _row(candidate: Candidate) -> list[str]:
    price, usd = candidate.cell.price, candidate.cell.usd_per_month
    if price is None:
        return [candidate.seller.name, "not known", ""]
    return [
        candidate.seller.name,
        f"{price.digits} {price.denom}",
        "not known" if usd is None else f"${usd:,}",
    ]


def _by_their_quotes(candidates: Sequence[Candidate], verbose: bool) -> Content:
    shown = candidates if verbose else candidates[:MOST_ROWS]
    dearest = max(
        (found.cell.asks[1].amount for found in shown if found.cell.asks), default=Decimal(1)
    )
    entries = []
    for candidate in shown:
        cell, name = candidate.cell, candidate.seller.name
        assert cell.quote, "only those with one are given"
        details = [Paragraph(quotes.evidence(cell.quote)), Paragraph(describe_room(candidate))]
        if cell.asks is None:
            entries.append(
                Entry([price_bar(Decimal(0), Decimal(0), dearest)], name, details=details)
            )
            continue
        low, high = cell.asks
        tone, verdict = AGAINST_THE_CEILING[cell.likely]
        text = f"{name}: {quotes.cost(*cell.asks, cell.quote.gpus)}{verdict}"
        entries.append(Entry([price_bar(low.amount, high.amount, dearest)], text, tone, details))

    heading = Heading(
        "might bid, the cheapest first,", rest="at prices learnt from their past bids"
    )
    if not any(found.cell.asks for found in candidates):
        heading = Heading("might bid,", rest="at prices that their past bids do not show")
    blocks: Content = [heading, entries, rows_left_out(len(candidates) - len(shown))]
    return Section(blocks, Rank.ERROR, gist=[heading, evolve(entries[0], details=())])


def describe_room(candidate: Candidate) -> str:
    if candidate.room is None:
        return "room not certain: its own status is not known, only totals at most"
    shares = (
        f"{node} ({replicas})" if len(candidate.room) > 1 else node
        for node, replicas in candidate.room.items()
    )
    return f"room on {listed(shares, most=4)}"


def ceilings_section(view: OrderView) -> Content:
    if not view.ceilings:
        return None
    rows = []
    for ceiling in view.ceilings:
        is_all = ceiling is view.ceilings[-1] and ceiling.bids > 1
        usd = ceiling.total.usd_per_month()
        figure = ceiling.amount or f"{math.ceil(ceiling.total.amount)} in all"
        rows.append(
            [
                f"all {ceiling.bids}" if is_all else counted(ceiling.bids, "bid"),
                str(figure),
                f"${usd:,}" if usd else "",
            ]
        )
    return Section(Table(["to draw", "write an amount of", "a month"], rows), Rank.FIX)


def _hidden(candidates: Sequence[Candidate], verbose: bool) -> Content:
    by_cause = defaultdict(list)
    for candidate in candidates:
        if candidate.hidden:
            by_cause[candidate.hidden].append(candidate.seller.name)
    return finding_sections(
        evolve(
            cause,
            notes=[
                f"It is that of {listed(names, most=len(names) if verbose else 3)}.",
                *cause.notes,
            ],
        )
        for cause, names in by_cause.items()
    )
