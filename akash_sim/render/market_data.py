"""The answer of `market` for programs: JSON, and CSV with a row for each order and provider."""

import csv
from io import StringIO

from akash_sim.model.market import Cell, Gain, MarketReport, OrderView, ProviderView, Tally
from akash_sim.render import as_json
from akash_sim.render.as_json import Json
from akash_sim.render.page import inert

_COLUMNS = (
    *("file", "group", "order_id", "provider", "owner", "online"),
    *("verdict", "stopped_at", "price", "denom", "usd_per_month"),
)
_STARTS_A_FORMULA = ("=", "+", "-", "@")


def market_as_csv(report: MarketReport) -> str:
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for listing, row in zip(report.listings, report.cells, strict=True):
        for seller, cell in zip(report.sellers, row, strict=True):
            order, price = listing.order, cell.price
            values = (
                *(listing.file, order.name, order.id),
                *(seller.name, seller.owner, str(seller.is_online).lower()),
                *(cell.verdict, cell.stopped_at, price and price.digits, price and price.denom),
                as_json.dollars(cell.usd_per_month),
            )
            writer.writerow(_as_text(str(each or "")) for each in values)
    return text.getvalue()


def _as_text(value: str) -> str:
    """After an apostrophe a spreadsheet sees text. Tabs and line breaks are spelt out."""
    shown = inert(value)
    return f"'{shown}" if shown.lstrip().startswith(_STARTS_A_FORMULA) else shown


def market_as_json(report: MarketReport) -> Json:
    return {
        "orders": [
            {
                "file": listing.file,
                "group": listing.order.name,
                "order_id": listing.order.id and str(listing.order.id),
                "cells": list(map(_cell, row)),
            }
            for listing, row in zip(report.listings, report.cells, strict=True)
        ],
        "providers": [
            {"name": each.name, "owner": each.owner, "online": each.is_online}
            for each in report.sellers
        ],
        "by_order": [_order_view(view, report) for view in report.by_order],
        "by_provider": report.by_provider and _provider_view(report.by_provider, report),
        "findings": list(map(as_json.finding, report.findings)),
        "assumptions": list(report.assumptions),
    }


def _cell(cell: Cell) -> Json:
    return {
        "verdict": cell.verdict.value,
        "stopped_at": cell.stopped_at and cell.stopped_at.value,
        "price": cell.price and as_json.coin(cell.price),
        "usd_per_month": as_json.dollars(cell.usd_per_month),
    }


def _tally(count: Tally) -> Json:
    return {"certain": count.certain, "open": count.open}


def _gain(change: Gain) -> Json:
    return {
        "title": change.title,
        "diff": change.diff,
        "gained": _tally(change.gained),
        "lost": change.lost,
        "usd_per_month": as_json.dollars(change.usd_per_month),
    }


def _order_view(view: OrderView, report: MarketReport) -> Json:
    return {
        "order": report.listings.index(view.listing),
        "funnel": [
            {
                "requirement": stage.requirement,
                "gate": stage.gate.value,
                "alone": _tally(stage.alone),
                "in_turn": _tally(stage.in_turn),
            }
            for stage in view.funnel
        ],
        "near_misses": [
            {
                "provider": report.sellers.index(miss.seller),
                "blocker": miss.blocker,
                "finding": as_json.finding(miss.finding),
            }
            for miss in view.near_misses
        ],
        "unsettled": dict(view.unsettled),
        "changes": list(map(_gain, view.changes)),
    }


def _provider_view(view: ProviderView, report: MarketReport) -> Json:
    places = {listing: index for index, listing in enumerate(report.listings)}
    return {
        "losses": [
            {
                "blocker": loss.blocker,
                "orders": [places[each] for each in loss.listings],
                "alone": loss.alone,
                "cards": dict(loss.cards),
                "finding": as_json.finding(loss.finding),
            }
            for loss in view.losses
        ],
        "unsettled": dict(view.unsettled),
        "changes": list(map(_gain, view.changes)),
        "together": view.together and _gain(view.together),
    }
