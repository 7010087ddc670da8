"""The answer of `price` as JSON."""

from akash_sim.commands.price.report import (
    AddedNodes,
    PastAuction,
    PriceLevel,
    PriceReport,
    ProviderQuote,
    Replay,
    Standing,
)
from akash_sim.output.json import Json, fields, json_of


@json_of.register(PriceReport)
def _report(report: PriceReport) -> Json:
    quotes = (
        {"order": str(quoted.order.id or quoted.order.name), **json_of(offer)}
        for quoted in report.orders
        for offer in quoted.quotes
    )
    rest = "standings", "replay", "fixes", "findings", "assumptions", "ages", "fixing"
    return {"quotes": quotes, **fields(report, *rest)}


@json_of.register(ProviderQuote)
def _quote(offer: ProviderQuote) -> Json:
    return {**fields(offer, "provider", "name"), **json_of(offer.quote)}


@json_of.register(Standing)
def _standing(standing: Standing) -> Json:
    return fields(standing, "title", "price", "others", "market")


@json_of.register(Replay)
def _replay(replay: Replay) -> Json:
    counts = "minutes", "leased", "contested", "won_by_cheapest"
    return fields(replay, *counts, "levels", "added", "auctions")


@json_of.register(PastAuction)
def _auction(auction: PastAuction) -> Json:
    answer = fields(auction, "verdict", "stopped_at", "price", "rank", "rivals")
    return {"order": str(auction.order.id), **answer}


@json_of.register(PriceLevel)
def _level(level: PriceLevel) -> Json:
    return {**fields(level, "percent", "bids", "cheapest"), **_takings(level)}


@json_of.register(AddedNodes)
def _added(added: AddedNodes) -> Json:
    return {**fields(added, "title", "bids"), **_takings(added)}


def _takings(row: PriceLevel | AddedNodes) -> Json:
    return {"wins": row.wins._asdict(), "income_usd": row.income._asdict()}
