"""The answer of `market` as text: for one order, for one provider, or in sum."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import takewhile

from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code
from akash_sim.model.market import (
    Cell,
    Gain,
    Listing,
    Loss,
    MarketReport,
    OrderView,
    ProviderView,
    Seller,
    Tally,
    tally,
)
from akash_sim.model.wording import counted, listed
from akash_sim.render.bars import DOUBTFUL, FULL, bar
from akash_sim.render.findings import write_findings
from akash_sim.render.fixes import write_diff_lines
from akash_sim.render.page import Page, Style

_BAR = 12
_MOST_ROWS = 10
_MOST_CHANGES = 5
_MOST_SKIPPED = 3
_MOST_DIFF_LINES = 8
_GET_VALUES = "helm -n akash-services get values akash-provider > values.yaml"


def write_market(page: Page, report: MarketReport, verbose: bool) -> None:
    for view in report.by_order:
        _write_order_view(page, view, report, verbose)
    if report.by_provider and (not report.by_order or report.by_provider.changes):
        _write_provider_view(page, report.by_provider, report, verbose)
    if not report.by_order and not report.by_provider:
        _write_sums(page, report, verbose)

    skipped = [each for each in report.findings if each.code is Code.FILE_SKIPPED]
    unnamed = [] if verbose else skipped[_MOST_SKIPPED:]
    write_findings(page, (each for each in report.findings if each not in unnamed))
    page.gap()
    if unnamed:
        page.labelled("left out", [f"{counted(len(unnamed), 'more file')}, which -v names"])
    page.labelled("assumed", report.assumptions)


def _write_table(
    page: Page, headers: Sequence[str], rows: Iterable[Sequence[str]], verbose: bool
) -> None:
    rows = list(rows)
    if rows:
        page.gap()
        page.table(headers, rows if verbose else rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS and not verbose:
        page.line(f"and {len(rows) - _MOST_ROWS} more, which -v shows")


def _count(count: Tally) -> str:
    """`3`, `5?` or `3+5?`."""
    if not count.open:
        return str(count.certain)
    doubtful = f"{count.open}{DOUBTFUL}"
    return f"{count.certain}+{doubtful}" if count.certain else doubtful


def _three_ways(count: Tally, total: int, verb: str) -> str:
    others = ((count.open, "might"), (total - count.total, "would not"))
    return listed([f"{count.certain} would {verb}", *(f"{n} {words}" for n, words in others if n)])


def _monthly(usd: Decimal | None) -> str:
    return "not known" if usd is None else f"${usd:,}"


def _by_price(row: Iterable[tuple[Seller, Cell]]) -> list[tuple[Seller, Cell]]:
    def place(pair: tuple[Seller, Cell]) -> tuple[bool, Decimal, str]:
        seller, cell = pair
        return cell.price is None, cell.price.amount if cell.price else Decimal(0), seller.name

    return sorted(row, key=place)


def _write_order_view(page: Page, view: OrderView, report: MarketReport, verbose: bool) -> None:
    row = _by_price(report.row(view.listing))
    online = [(seller, cell) for seller, cell in row if seller.is_online]
    count = tally([cell.verdict for _, cell in online])
    page.gap()
    summary = f"{view.listing.name}: of {counted(len(online), 'provider')}"
    summary += " online" if len(online) < len(row) else ""
    summary += f", {_three_ways(count, len(online), 'bid')}"
    page.paragraph(summary, "ORDER  ", style=Style.GOOD if count.total else Style.BAD)

    def drawn(passing: Tally) -> str:
        return f"{bar(passing.certain, len(online), _BAR, passing.open)} {_count(passing)}"

    if online:
        page.gap()
        stages = (
            [each.requirement, drawn(each.alone), drawn(each.in_turn)] for each in view.funnel
        )
        page.table([f"{FULL} passes, {DOUBTFUL} not known", "alone", "in turn"], stages)

    for heading, verdict in (("would bid", Verdict.BID), ("might bid", Verdict.UNKNOWN)):
        offers = (_offer(seller, cell) for seller, cell in online if cell.verdict is verdict)
        _write_table(page, [heading, "a block", "a month"], offers, verbose)
    _write_unsettled(page, view.unsettled)
    _write_offline(page, [(seller, cell) for seller, cell in row if not seller.is_online], verbose)
    _write_near_misses(page, view, verbose)
    _write_changes(page, view.changes, "changes to the SDL", "provider", verbose)
    if not view.changes and count.total < len(online) and view.listing.order.is_from_sdl:
        page.gap()
        page.paragraph("No small change to the SDL was found to gain a provider.")


def _offer(seller: Seller, cell: Cell) -> list[str]:
    price = f"{cell.price.digits} {cell.price.denom}" if cell.price else "not known"
    return [seller.name, price, _monthly(cell.usd_per_month) if cell.price else ""]


def _write_unsettled(page: Page, facts: Sequence[tuple[str, int]]) -> None:
    if facts:
        lacking = listed(f"the {fact} ({count})" for fact, count in facts)
        page.paragraph(f"A bid is in doubt where no input gives {lacking}.")


def _write_offline(page: Page, offline: Sequence[tuple[Seller, Cell]], verbose: bool) -> None:
    if not offline:
        return
    names = [seller.name for seller, cell in offline if cell.verdict is not Verdict.DECLINE]
    hopeful = listed(names, most=len(names) if verbose else 3)
    otherwise = f"Of those, {hopeful} might bid when back." if names else "None would bid if back."
    page.gap()
    page.paragraph(f"Offline, and not counted: {counted(len(offline), 'provider')}. {otherwise}")


def _write_near_misses(page: Page, view: OrderView, verbose: bool) -> None:
    alike = defaultdict(list)
    for miss in view.near_misses:
        alike[miss.blocker, miss.finding.code].append(miss.seller.name)
    if alike:
        page.gap()
        page.line("", "near misses, stopped only because the order asks for", Style.STRONG)
    ranked = sorted(alike.items(), key=lambda item: -len(item[1]))
    for (blocker, code), names in ranked if verbose else ranked[:_MOST_ROWS]:
        page.paragraph(f"{blocker} [{code}]", f"{len(names):4}  ")
        page.paragraph(listed(names, most=len(names) if verbose else 3), " " * 8)
    if ranked[_MOST_ROWS:] and not verbose:
        page.line(f"and {counted(len(ranked) - _MOST_ROWS, 'more blocker')}, which -v shows")


def _write_changes(
    page: Page, changes: Sequence[Gain], heading: str, noun: str, verbose: bool
) -> None:
    if changes:
        page.gap()
        page.line("", f"{heading}, each simulated again", Style.STRONG)
    for change in changes if verbose else changes[:_MOST_CHANGES]:
        _write_gain(page, change, noun)
        with page.indented("    "):
            write_diff_lines(page, change.diffs, None if verbose else _MOST_DIFF_LINES)
    if len(changes) > _MOST_CHANGES and not verbose:
        page.line(f"and {len(changes) - _MOST_CHANGES} more, which -v shows")


def _write_gain(page: Page, change: Gain, noun: str) -> None:
    gained = change.gained
    outcome = f"gains {counted(gained.total, noun)}"
    if gained.open:
        outcome += f" ({gained.open} of them not certain)" if gained.certain else " (not certain)"
    outcome += f", loses {change.lost}" if change.lost else ""
    if usd := change.usd_per_month:
        outcome += f"; ${abs(usd):,} a month {'less' if usd < 0 else 'more'} in bids"
    page.paragraph(change.title, f"{gained.total - change.lost:+4}  ", style=Style.GOOD)
    page.paragraph(outcome, " " * 6)


def _write_provider_view(
    page: Page, view: ProviderView, report: MarketReport, verbose: bool
) -> None:
    column = report.sellers.index(view.seller)
    cells = [row[column] for row in report.cells]
    count = tally([cell.verdict for cell in cells])
    summary = f"{view.seller.name}: of {counted(len(cells), 'order')}, "
    summary += _three_ways(count, len(cells), "get a bid")
    page.gap()
    page.paragraph(
        summary + ("" if view.seller.is_online else ", once back online"),
        "PROVIDER  ",
        style=Style.INFO,
    )
    page.line(bar(count.certain, len(cells), 4 * _BAR, count.open), " " * 10)
    _write_unsettled(page, view.unsettled)

    if view.losses and not report.by_order:
        _write_losses(page, view.losses, _short_names(report.listings), verbose)
    _write_changes(page, view.changes, "changes for the operator", "order", verbose)
    if view.together:
        _write_gain(page, view.together, "order")
    if view.losses and not view.has_values:
        _write_want_of_values(page, view.untried)
    if view.seller.is_online and not report.by_order:
        _write_not_counted(page, report.sellers, verbose)


def _write_want_of_values(page: Page, untried: Sequence[str]) -> None:
    such_as = f", such as: {'; '.join(untried[:_MOST_CHANGES])}" if untried else ""
    page.gap()
    page.paragraph(f"Give the provider's Helm values too, to have edits to them tried{such_as}.")
    page.line(_GET_VALUES, "  ")


def _write_not_counted(page: Page, sellers: Sequence[Seller], verbose: bool) -> None:
    if offline := [seller.name for seller in sellers if not seller.is_online]:
        page.gap()
        page.paragraph(
            f"Offline, and not counted: {listed(offline, most=len(offline) if verbose else 3)}."
        )


def _write_losses(
    page: Page, losses: Sequence[Loss], names: Mapping[Listing, str], verbose: bool
) -> None:
    page.gap()
    page.line("", "lost  alone  because the order asks for", Style.STRONG)
    for loss in losses if verbose else losses[:_MOST_ROWS]:
        lead = f"{len(loss.listings):4}  {loss.alone:5}  "
        page.paragraph(f"{loss.blocker} [{loss.finding.code}]", lead)
        indent = " " * (len(lead) + 2)
        if loss.cards:
            wanted = listed((f"{card} ({count})" for card, count in loss.cards), most=6)
            page.paragraph(f"most wanted: {wanted}", indent)
        is_one_of_many = len(loss.listings) > 1 and not verbose
        where = "as in" if is_one_of_many else "in"
        for listing in loss.listings if verbose else loss.listings[:1]:
            page.line(f"{where} {names[listing]}", indent)
    if len(losses) > _MOST_ROWS and not verbose:
        page.line(f"and {counted(len(losses) - _MOST_ROWS, 'more cause')}, which -v shows")
    page.paragraph("An order may have several blockers; `alone` counts those with no other.")


def _short_names(listings: Sequence[Listing]) -> dict[Listing, str]:
    """Without the folder that they are all in."""
    parts = zip(*(listing.file.split("/")[:-1] for listing in listings), strict=False)
    folder = "".join(f"{each[0]}/" for each in takewhile(lambda e: len(set(e)) == 1, parts))
    return {listing: listing.name.removeprefix(folder) for listing in listings}


def _write_sums(page: Page, report: MarketReport, verbose: bool) -> None:
    online = [index for index, seller in enumerate(report.sellers) if seller.is_online]
    rows = [[row[index] for index in online] for row in report.cells]
    counts = [tally([cell.verdict for cell in row]) for row in rows]
    certain = sum(bool(each.certain) for each in counts)
    answered = Tally(certain, sum(bool(each.total) for each in counts) - certain)
    summary = f"of {counted(len(rows), 'order')} to {counted(len(online), 'provider')}, "
    summary += _three_ways(answered, len(rows), "get a bid")
    page.paragraph(summary, "MARKET  ", style=Style.INFO)

    ranked = sorted(zip(report.listings, rows, counts, strict=True), key=lambda e: e[2].total)
    names = _short_names(report.listings)
    by_order = ([names[listing], *_order_sums(row, count)] for listing, row, count in ranked)
    headers = ["order, fewest first", "bids", "might", "cheapest", "commonest gate"]
    _write_table(page, headers, by_order, verbose)

    columns = {report.sellers[n]: [row[n] for row in report.cells] for n in online}
    sums = {seller: tally([cell.verdict for cell in cells]) for seller, cells in columns.items()}
    by_seller = (
        [seller.name, str(count.certain), str(count.open), _usual_stop(columns[seller])]
        for seller, count in sorted(sums.items(), key=lambda item: -item[1].total)
    )
    _write_table(
        page, ["provider, most first", "bids", "might", "commonest gate"], by_seller, verbose
    )

    _write_not_counted(page, report.sellers, verbose)
    page.gap()
    has_address = any(seller.owner for seller in report.sellers)
    how = "choose a provider with `--owner`" if has_address else "the files of one provider"
    page.paragraph(f"For causes and changes, give one SDL, or {how}.")


def _order_sums(row: Sequence[Cell], count: Tally) -> list[str]:
    offers = (cell.usd_per_month for cell in row if cell.verdict is not Verdict.DECLINE)
    cheapest = min((each for each in offers if each is not None), default=None)
    return [
        str(count.certain),
        str(count.open),
        _monthly(cheapest) if count.total else "",
        _usual_stop(row),
    ]


def _usual_stop(cells: Iterable[Cell]) -> str:
    stops = Counter(cell.stopped_at for cell in cells if cell.stopped_at)
    if not stops:
        return ""
    gate, _ = stops.most_common(1)[0]
    return gate.value
