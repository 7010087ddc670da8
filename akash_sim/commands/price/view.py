"""What `price` shows: quotes for each order, and an operator's standing and replay."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from akash_sim.commands.price.report import (
    PriceReport,
    QuotedOrder,
    Replay,
    Spread,
    Standing,
)
from akash_sim.diagnose import quotes
from akash_sim.model.decision import Verdict
from akash_sim.model.wording import counted, listed, span_of_minutes
from akash_sim.output import document_of
from akash_sim.output.document import (
    DOUBTFUL,
    FULL,
    Bar,
    Content,
    Entry,
    Headline,
    Labelled,
    Legend,
    Paragraph,
    Rank,
    Section,
    Table,
    Tone,
)
from akash_sim.output.sections import (
    finding_sections,
    fix_result_section,
    fix_with_its_flag,
    footer,
    price_bar,
    rows_left_out,
)

_MOST_ROWS, _MOST_ORDERS = 8, 5


@document_of.register(PriceReport)
def price_view(report: PriceReport, verbose: bool) -> Iterator[Content]:
    yield fix_result_section(report.fixing, report.fixes)
    shown = report.orders if verbose else report.orders[:_MOST_ORDERS]
    yield (_quotes(quoted, verbose) for quoted in shown)
    yield Section(rows_left_out(len(report.orders) - len(shown), "order"))
    yield (_standing(standing, verbose) for standing in report.standings)
    yield _replay(report.replay, verbose) if report.replay else None
    yield map(fix_with_its_flag, report.fixes)
    yield finding_sections(report.findings)
    yield footer(
        Labelled("fetched", map(quotes.describe_age, report.ages)),
        Labelled("assumed", report.assumptions),
    )


def _quotes(quoted: QuotedOrder, verbose: bool) -> Iterator[Content]:
    priced = [
        (offer, offer.quote.low, offer.quote.high)
        for offer in quoted.quotes
        if offer.quote.low and offer.quote.high
    ]
    with_bids = counted(len(quoted.quotes), "provider")
    summary = f"{quoted.order.title}: {len(priced)} of {with_bids} with bids can be quoted"
    yield Section(Headline("PRICE", summary, Tone.GOOD if priced else Tone.DOUBT), Rank.VERDICT)

    shown = priced if verbose else priced[:_MOST_ROWS]
    dearest = max((high.amount for _, _, high in shown), default=Decimal(1))
    entries = [
        Entry(
            [price_bar(low.amount, high.amount, dearest)],
            f"{offer.name}: {quotes.cost(low, high, offer.quote.gpus)}",
            details=Paragraph(quotes.evidence(offer.quote)),
        )
        for offer, low, high in shown
    ]
    yield Section([entries, rows_left_out(len(priced) - len(shown))], Rank.ERROR, entries[:1])
    if not priced:
        what = "this card" if any(unit.gpus for unit in quoted.order.units) else "such an order"
        yield Section(Paragraph(f"These inputs have too few bids with {what}."), Rank.VERDICT)
    if quoted.market and (not priced or len(priced) < len(quoted.quotes)):
        yield Section(Paragraph(f"By Console, {quotes.at_others(quoted.market)}."), Rank.ERROR)


def _standing(standing: Standing, verbose: bool) -> Content:
    own = standing.price
    rows = [
        (offer.name, offer.quote.low, offer.quote.high)
        for offer in standing.others
        if offer.quote.low and offer.quote.high
    ]
    summary = "you have no price for it"
    if own:
        cheaper = sum(low.amount + high.amount < 2 * own.amount for _, low, high in rows)
        summary = f"you ask {quotes.cost(own, own, standing.gpus)}"
        summary += f"; number {cheaper + 1} of {len(rows) + 1}, cheapest first" if rows else ""
        first = 0 if verbose else max(0, min(cheaper - _MOST_ROWS // 2, len(rows) - _MOST_ROWS))
        rows.insert(cheaper, ("you", own, own))
        rows = rows if verbose else rows[first : first + _MOST_ROWS + 1]

    dearest = max((high.amount for _, _, high in rows), default=Decimal(1))
    cells: list[Sequence[str | Bar]] = [
        [
            name,
            price_bar(low.amount, high.amount, dearest),
            quotes.dollars(quotes.monthly(low), quotes.monthly(high)),
        ]
        for name, low, high in rows
    ]
    headline = Headline("PRICE", f"{standing.title}: {summary}")
    if not standing.others:
        others = (
            quotes.at_others(standing.market)
            if standing.market
            else "no other provider's bids show a price"
        )
        return Section([headline, Paragraph(f"{others[0].upper()}{others[1:]}.")], Rank.VERDICT)
    table = Table(["", Legend.of({FULL: "at least", DOUBTFUL: "at most"}), "a month"], cells)
    return Section([headline, table], Rank.VERDICT, gist=headline)


def _replay(replay: Replay, verbose: bool) -> Iterator[Content]:
    auctions = replay.auctions
    ranks = Counter(min(auction.rank, 4) for auction in auctions if auction.rank)
    summary = f"of {counted(len(auctions), 'auction')} in {span_of_minutes(replay.minutes)}"
    summary += f", you would have bid on {ranks.total()}"
    if in_doubt := sum(auction.verdict is Verdict.UNKNOWN for auction in auctions):
        summary += f", and the inputs cannot settle {in_doubt}"
    names = {1: "the cheapest", 2: "second", 3: "third", 4: "lower"}
    stops = Counter(auction.stopped_at for auction in auctions if auction.stopped_at)
    headline = Headline("REPLAY", summary)
    yield Section(
        [
            headline,
            Labelled(
                "your rank",
                [listed(f"{names[rank]} on {ranks[rank]}" for rank in sorted(ranks))]
                if ranks
                else [],
            ),
            Labelled(
                "no bid",
                [listed(f"{count} at {gate}" for gate, count in stops.most_common())]
                if stops
                else [],
            ),
            Labelled("tenants", [_choices(replay)]),
        ],
        Rank.VERDICT,
        gist=headline,
    )
    yield _levels(replay) if replay.levels else None
    if added := replay.added:
        text = f"{added.title}: bids on {counted(added.bids, 'more order')}"
        text += f", {_range(added.wins)} more wins, and {_usd(added.income)} more in that time"
        yield Section(Headline("ADDED", text, Tone.GOOD), Rank.VERDICT)
    if verbose:
        rows = [
            [
                str(auction.order.id.dseq if auction.order.id else ""),
                auction.stopped_at or auction.verdict,
                auction.price.digits if auction.price else "",
                f"{auction.rank} of {auction.rivals + 1}" if auction.rank else "",
            ]
            for auction in auctions
        ]
        yield Section(Table(["dseq", "your answer", "uact a block", "rank"], rows))


def _choices(replay: Replay) -> str:
    if not replay.leased:
        return "no lease is known, so nothing can be said of wins or income"
    contested = counted(replay.contested, "lease")
    took = f"took the cheapest bid in {replay.won_by_cheapest} of {contested} with a choice"
    return f"leased {replay.leased} of the orders, and {took}"


def _levels(replay: Replay) -> Content:
    most = max(level.income.high for level in replay.levels)
    rows: list[Sequence[str | Bar]] = [
        [
            "today's" if level.percent == 100 else f"{level.percent}%",
            str(level.bids),
            str(level.cheapest),
            _range(level.wins),
            price_bar(level.income.low, level.income.high, most),
            _usd(level.income),
        ]
        for level in replay.levels
    ]
    headers = [
        "prices",
        "bids",
        "cheapest",
        "wins",
        "income",
        f"in those {span_of_minutes(replay.minutes)}",
    ]
    today = [row for row, level in zip(rows, replay.levels, strict=True) if level.percent == 100]
    return Section(Table(headers, rows), Rank.ERROR, gist=Table(headers, today))


def _range(count: Spread) -> str:
    return " to ".join(dict.fromkeys(map(str, (count.low, count.high))))


def _usd(income: Spread) -> str:
    return quotes.dollars(income.low, income.high)
