"""What `market` shows: for one order, for one provider, or in sum."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import takewhile

from akash_sim.commands.market.cells import monthly_prices
from akash_sim.commands.market.offers_view import MOST_ROWS, likely_bids, offers, table
from akash_sim.commands.market.report import (
    Gain,
    Loss,
    MarketCell,
    MarketOrder,
    MarketProvider,
    MarketReport,
    OrderView,
    ProviderView,
    Stage,
    Tally,
    tally,
)
from akash_sim.diagnose.quotes import describe_age
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code
from akash_sim.model.missing import Missing
from akash_sim.model.wording import counted, listed
from akash_sim.output import document_of
from akash_sim.output.document import (
    DOUBTFUL,
    FULL,
    Apply,
    Bar,
    Content,
    Entry,
    Heading,
    Headline,
    Indented,
    Labelled,
    Legend,
    Line,
    Paragraph,
    Rank,
    Section,
    Table,
    Tone,
)
from akash_sim.output.sections import (
    diff_blocks,
    finding_sections,
    footer,
    rows_left_out,
    what_is_lost,
)

_BAR = 12
_MOST_CHANGES = 5
_MOST_SKIPPED = 3
_MOST_DIFF_LINES = 8
_GET_VALUES = "helm -n akash-services get values akash-provider > values.yaml"


@document_of.register(MarketReport)
def market_view(report: MarketReport, verbose: bool) -> Iterator[Content]:
    if report.saved:
        online = counted(sum(seller.is_online for seller in report.sellers), "provider")
        text = f"{report.saved}: {online}; give it to any command in place of `--live`"
        yield Section(Headline("SAVED", text, Tone.GOOD), Rank.VERDICT)
    yield (_for_the_tenant(view, report, verbose) for view in report.by_order)
    if report.by_provider and (not report.by_order or report.by_provider.changes):
        yield _for_the_operator(report.by_provider, report, verbose)
    if report.listings and not report.by_order and not report.by_provider:
        yield _in_sum(report, verbose)

    skipped = [finding for finding in report.findings if finding.code is Code.FILE_SKIPPED]
    unnamed = [] if verbose else skipped[_MOST_SKIPPED:]
    yield finding_sections(finding for finding in report.findings if finding not in unnamed)
    more = [f"{counted(len(unnamed), 'more file')}, which -v names"] if unnamed else []
    yield footer(
        Labelled("fetched", map(describe_age, report.ages)),
        Labelled("left out", more),
        Labelled("assumed", report.assumptions),
    )


def _for_the_tenant(view: OrderView, report: MarketReport, verbose: bool) -> Iterator[Content]:
    row = report.row(view.listing)
    online = [(seller, cell) for seller, cell in row if seller.is_online]
    count = tally([cell.verdict for _, cell in online])
    summary = f"{view.listing.name}: of {counted(len(online), 'provider')}"
    summary += " online" if len(online) < len(row) else ""
    summary += f", {_describe_tally(count, len(online), 'bid')}"
    has_hope = any(not candidate.cell.is_out for candidate in view.candidates)
    headline = Headline("ORDER", summary + likely_bids(view), Tone.GOOD if has_hope else Tone.BAD)
    yield Section(headline, Rank.VERDICT)
    yield Section(funnel_table(view.funnel, len(online)), Rank.DETAIL) if online else None
    yield offers(view, verbose)

    # Where there are quotes, each says for itself what is known of the price.
    has_quotes = any(candidate.cell.quote for candidate in view.candidates)
    told = (Missing.PRICING.value, Missing.NODES.value) if has_quotes else ()
    yield _unsettled([fact for fact in view.unsettled if fact[0] not in told])
    yield _offline([(seller, cell) for seller, cell in row if not seller.is_online], verbose)
    yield _near_misses(view, verbose)
    yield changes_section(view.changes, "changes to the SDL", "provider", verbose)
    if view.is_searched and not view.changes and count.total < len(online):
        yield Section(Paragraph("No small change to the SDL was found to gain a provider."))


def funnel_table(stages: Iterable[Stage], providers: int) -> Table:
    rows = [
        (stage.requirement, tally_bar(stage.alone, providers), tally_bar(stage.in_turn, providers))
        for stage in stages
    ]
    return Table([Legend.of({FULL: "passes", DOUBTFUL: "not known"}), "alone", "in turn"], rows)


def tally_bar(passing: Tally, providers: int) -> Bar:
    return Bar(passing.certain, providers, _BAR, passing.open, _count(passing))


def _for_the_operator(view: ProviderView, report: MarketReport, verbose: bool) -> Iterator[Content]:
    column = report.sellers.index(view.seller)
    total = len(report.cells)
    count = tally([row[column].verdict for row in report.cells])
    summary = f"{view.seller.name}: of {counted(total, 'order')}, "
    summary += _describe_tally(count, total, "get a bid")
    summary += "" if view.seller.is_online else ", once back online"
    bar = Bar(count.certain, total, 4 * _BAR, count.open)
    yield Section(Headline("PROVIDER", summary, details=bar), Rank.VERDICT)

    yield _unsettled(view.unsettled)
    if view.losses and not report.by_order:
        yield _lost_orders(view.losses, _short_names(report.listings), verbose)
    yield changes_section(view.changes, "changes for the operator", "order", verbose)
    yield _gain(view.together, "order") if view.together else None
    if view.losses and not view.has_values:
        such_as = f", such as: {'; '.join(view.untried[:_MOST_CHANGES])}" if view.untried else ""
        advice = f"Give the provider's Helm values too, to have edits to them tried{such_as}."
        yield Section([Paragraph(advice), Indented(Line(literal=_GET_VALUES))])
    if view.seller.is_online and not report.by_order:
        yield _not_counted(report.sellers, verbose)


def _in_sum(report: MarketReport, verbose: bool) -> Iterator[Content]:
    online = [index for index, seller in enumerate(report.sellers) if seller.is_online]
    rows = [[row[index] for index in online] for row in report.cells]
    counts = [tally([cell.verdict for cell in row]) for row in rows]
    certain = sum(bool(count.certain) for count in counts)
    answered = Tally(certain, sum(bool(count.total) for count in counts) - certain)
    summary = f"of {counted(len(rows), 'order')} to {counted(len(online), 'provider')}, "
    summary += _describe_tally(answered, len(rows), "get a bid")
    yield Section(Headline("MARKET", summary), Rank.VERDICT)

    ranked = sorted(zip(report.listings, rows, counts, strict=True), key=lambda row: row[2].total)
    names = _short_names(report.listings)
    by_order = [[names[listing], *_order_sums(row, count)] for listing, row, count in ranked]
    headers = ["order, fewest first", "bids", "might", "cheapest", "commonest gate"]
    yield table(headers, by_order, verbose)

    columns = {report.sellers[index]: [row[index] for row in report.cells] for index in online}
    sums = {seller: tally([cell.verdict for cell in cells]) for seller, cells in columns.items()}
    by_seller = [
        [seller.name, str(count.certain), str(count.open), _commonest_gate(columns[seller])]
        for seller, count in sorted(sums.items(), key=lambda item: -item[1].total)
    ]
    yield table(["provider, most first", "bids", "might", "commonest gate"], by_seller, verbose)

    yield _not_counted(report.sellers, verbose)
    has_address = any(seller.owner for seller in report.sellers)
    how = "choose a provider with `--owner`" if has_address else "the files of one provider"
    yield Section(Paragraph(f"For causes and changes, give one SDL, or {how}."), Rank.DETAIL)


def _unsettled(facts: Sequence[tuple[str, int]]) -> Content:
    lacking = listed(f"the {fact} ({count})" for fact, count in facts)
    return Paragraph(f"A bid is in doubt where no input gives {lacking}.") if facts else None


def _offline(offline: Sequence[tuple[MarketProvider, MarketCell]], verbose: bool) -> Content:
    if not offline:
        return None
    names = [seller.name for seller, cell in offline if cell.verdict is not Verdict.DECLINE]
    hopeful = listed(names, most=len(names) if verbose else 3)
    otherwise = f"Of those, {hopeful} might bid when back." if names else "None would bid if back."
    count = counted(len(offline), "provider")
    return Section(Paragraph(f"Offline, and not counted: {count}. {otherwise}"))


def _not_counted(sellers: Sequence[MarketProvider], verbose: bool) -> Content:
    offline = [seller.name for seller in sellers if not seller.is_online]
    names = listed(offline, most=len(offline) if verbose else 3)
    return Section(Paragraph(f"Offline, and not counted: {names}.")) if offline else None


def _near_misses(view: OrderView, verbose: bool) -> Content:
    if not view.near_misses:
        return None
    alike = defaultdict(list)
    for miss in view.near_misses:
        alike[f"{miss.blocker} [{miss.finding.code}]"].append(miss.seller.name)

    entries = []
    for blocker, names in sorted(alike.items(), key=lambda item: -len(item[1])):
        who = Paragraph(listed(names, most=len(names) if verbose else 3))
        entries.append(Entry([f"{len(names):4}"], blocker, details=Indented(who)))
    shown = entries if verbose else entries[:MOST_ROWS]
    heading = Heading("near misses, stopped only because the order asks for")
    blocks: Content = [heading, shown, rows_left_out(len(entries) - len(shown), "blocker")]
    return Section(blocks, Rank.ERROR)


def _lost_orders(
    losses: Sequence[Loss], names: Mapping[MarketOrder, str], verbose: bool
) -> Section:
    entries = []
    for loss in losses if verbose else losses[:MOST_ROWS]:
        wanted = listed((f"{card} ({count})" for card, count in loss.cards), most=6)
        where = "as in" if len(loss.listings) > 1 and not verbose else "in"
        examples = loss.listings if verbose else loss.listings[:1]
        details: Content = [
            Paragraph(f"most wanted: {wanted}") if wanted else None,
            (Line(where, names[listing]) for listing in examples),
        ]
        figures = [f"{len(loss.listings):4}", f"{loss.alone:5}"]
        blocker = f"{loss.blocker} [{loss.finding.code}]"
        entries.append(Entry(figures, blocker, details=Indented(details)))

    heading = Heading("because the order asks for", columns=["lost", "alone"])
    legend = Paragraph("An order may have several blockers; `alone` counts those with no other.")
    blocks: Content = [heading, entries, rows_left_out(len(losses) - len(entries), "cause"), legend]
    return Section(blocks, Rank.ERROR)


def changes_section(changes: Sequence[Gain], title: str, noun: str, verbose: bool) -> Content:
    if not changes:
        return None
    most_lines = None if verbose else _MOST_DIFF_LINES
    entries = [
        _gain(change, noun, [diff_blocks(change.diffs, most_lines), _edited_sdl(change)])
        for change in (changes if verbose else changes[:_MOST_CHANGES])
    ]
    heading = Heading(f"{title}, each simulated again")
    best = _gain(changes[0], noun, diff_blocks(changes[0].diffs))
    blocks: Content = [heading, entries, rows_left_out(len(changes) - len(entries))]
    return Section(blocks, Rank.FIX, [heading, _gain(changes[0], noun)], fuller=[heading, best])


def _edited_sdl(change: Gain) -> Content:
    if not change.sdl or not change.diffs:
        return None
    return Apply({change.diffs[0].file: change.sdl}, is_a_loss=bool(change.losses))


def _gain(change: Gain, noun: str, diff: Content = None) -> Entry:
    gained = change.gained
    outcome = f"gains {counted(gained.total, noun)}"
    if gained.open:
        outcome += f" ({gained.open} of them not certain)" if gained.certain else " (not certain)"
    outcome += f", loses {change.lost}" if change.lost else ""
    if usd := change.usd_per_month:
        outcome += f"; ${abs(usd):,} a month {'less' if usd < 0 else 'more'} in bids"
    tone = Tone.DOUBT if change.losses else Tone.GOOD
    net = f"{gained.total - change.lost:+4}"
    return Entry([net], change.title, tone, [Paragraph(outcome), what_is_lost(change.losses), diff])


def _count(count: Tally) -> str:
    """Spell a tally as `3`, `5?` or `3+5?`."""
    if not count.open:
        return str(count.certain)
    doubtful = f"{count.open}{DOUBTFUL}"
    return f"{count.certain}+{doubtful}" if count.certain else doubtful


def _describe_tally(count: Tally, total: int, verb: str) -> str:
    others = ((count.open, "might"), (total - count.total, "would not"))
    rest = (f"{number} {words}" for number, words in others if number)
    return listed([f"{count.certain} would {verb}", *rest])


def _monthly(usd: Decimal | None) -> str:
    return "not known" if usd is None else f"${usd:,}"


def _short_names(listings: Sequence[MarketOrder]) -> dict[MarketOrder, str]:
    """Name each order without the folder that they are all in."""
    levels = zip(*(listing.file.split("/")[:-1] for listing in listings), strict=False)
    shared = takewhile(lambda names: len(set(names)) == 1, levels)
    folder = "".join(f"{names[0]}/" for names in shared)
    return {listing: listing.name.removeprefix(folder) for listing in listings}


def _order_sums(row: Sequence[MarketCell], count: Tally) -> list[str]:
    cheapest = _monthly(min(monthly_prices(row), default=None)) if count.total else ""
    return [str(count.certain), str(count.open), cheapest, _commonest_gate(row)]


def _commonest_gate(cells: Iterable[MarketCell]) -> str:
    stops = Counter(cell.stopped_at.value for cell in cells if cell.stopped_at)
    return stops.most_common(1)[0][0] if stops else ""
