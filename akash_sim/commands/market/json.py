"""The answer of `market` as JSON."""

from akash_sim.commands.market.report import (
    Gain,
    MarketCell,
    MarketReport,
    OrderView,
    ProviderView,
    Tally,
)
from akash_sim.output import json as values
from akash_sim.output.json import Json, json_of


@json_of.register(MarketReport)
def _market_report(report: MarketReport) -> Json:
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
        "findings": values.findings(report.findings),
        "assumptions": list(report.assumptions),
    }


def _cell(cell: MarketCell) -> Json:
    return {
        "verdict": cell.verdict.value,
        "stopped_at": cell.stopped_at and cell.stopped_at.value,
        "price": cell.price and values.coin(cell.price),
        "usd_per_month": values.dollars(cell.usd_per_month),
    }


def _tally(count: Tally) -> Json:
    return {"certain": count.certain, "open": count.open}


def _gain(change: Gain) -> Json:
    return {
        "title": change.title,
        "diff": change.diff,
        "gained": _tally(change.gained),
        "lost": change.lost,
        "usd_per_month": values.dollars(change.usd_per_month),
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
                "finding": values.finding(miss.finding),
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
                "finding": values.finding(loss.finding),
            }
            for loss in view.losses
        ],
        "unsettled": dict(view.unsettled),
        "changes": list(map(_gain, view.changes)),
        "together": view.together and _gain(view.together),
    }
