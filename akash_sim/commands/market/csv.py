"""The answer of `market` as CSV, with a row for each order and provider."""

import csv
from io import StringIO

from akash_sim.commands.market.report import MarketCell, MarketReport
from akash_sim.output.text import inert

_COLUMNS = (
    *("file", "group", "order_id", "provider", "owner", "online"),
    *("verdict", "stopped_at", "price", "denom", "usd_per_month"),
)
_OF_A_QUOTE = ("basis", "low", "high", "likely")  # only where some cell has one
_STARTS_A_FORMULA = ("=", "+", "-", "@")


def to_csv(report: MarketReport) -> str:
    """Return what `market --format csv` prints."""
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    has_quotes = any(cell.quote for row in report.cells for cell in row)
    writer.writerow((*_COLUMNS, *_OF_A_QUOTE) if has_quotes else _COLUMNS)
    for listing, row in zip(report.listings, report.cells, strict=True):
        for seller, cell in zip(report.sellers, row, strict=True):
            order, price = listing.order, cell.price
            values = (
                *(listing.file, order.name, order.id),
                *(seller.name, seller.owner, str(seller.is_online).lower()),
                *(cell.verdict, cell.stopped_at, price and price.digits, price and price.denom),
                None if cell.usd_per_month is None else f"{cell.usd_per_month:f}",
                *(_quoted(cell) if has_quotes else ()),
            )
            writer.writerow(_as_text(str(value or "")) for value in values)
    return text.getvalue()


def _quoted(cell: MarketCell) -> tuple[object, ...]:
    quote = cell.quote
    ends = (end and end.digits for end in ((quote.low, quote.high) if quote else (None, None)))
    return quote and quote.basis, *ends, cell.likely


def _as_text(value: str) -> str:
    """Keep a spreadsheet from running the value as a formula. Spell out tabs and line breaks."""
    shown = inert(value)
    return f"'{shown}" if shown.lstrip().startswith(_STARTS_A_FORMULA) else shown
