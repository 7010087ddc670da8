"""The answer of `market` as JSON."""

from collections.abc import Iterable

from akash_sim.commands.market.report import (
    Gain,
    MarketCell,
    MarketOrder,
    MarketReport,
    OrderView,
    ProviderView,
    Tally,
)
from akash_sim.output.json import Json, fields, json_of


@json_of.register(MarketReport)
def _report(report: MarketReport) -> Json:
    return {
        "orders": map(_order, report.listings, report.cells),
        "providers": [
            {**fields(provider, "name", "owner"), "online": provider.is_online}
            for provider in report.sellers
        ],
        "by_order": [_order_view(view, report) for view in report.by_order],
        "by_provider": report.by_provider and _provider_view(report.by_provider, report),
        **fields(report, "findings", "assumptions", "ages", "saved"),
    }


def _order(listing: MarketOrder, cells: Iterable[MarketCell]) -> Json:
    return {
        "file": listing.file,
        "group": listing.order.name,
        "order_id": listing.order.id and str(listing.order.id),
        "cells": [
            fields(cell, "verdict", "stopped_at", "price", "usd_per_month", "quote", "likely")
            for cell in cells
        ],
    }


def _order_view(view: OrderView, report: MarketReport) -> Json:
    return {
        "order": report.listings.index(view.listing),
        "funnel": [
            fields(stage, "requirement", "gate", "alone", "in_turn") for stage in view.funnel
        ],
        "candidates": [
            {
                "provider": report.sellers.index(candidate.seller),
                "hidden": candidate.hidden,
                "room": candidate.room,
            }
            for candidate in view.candidates
        ],
        "ceilings": [fields(ceiling, "bids", "total", "amount") for ceiling in view.ceilings],
        "near_misses": [
            {"provider": report.sellers.index(miss.seller), **fields(miss, "blocker", "finding")}
            for miss in view.near_misses
        ],
        "unsettled": dict(view.unsettled),
        "changes": view.changes,
    }


def _provider_view(view: ProviderView, report: MarketReport) -> Json:
    places = {listing: index for index, listing in enumerate(report.listings)}
    losses = [
        {
            "blocker": loss.blocker,
            "orders": [places[listing] for listing in loss.listings],
            "alone": loss.alone,
            "cards": dict(loss.cards),
            "finding": loss.finding,
        }
        for loss in view.losses
    ]
    unsettled = dict(view.unsettled)
    return {"losses": losses, "unsettled": unsettled, **fields(view, "changes", "together")}


@json_of.register(Gain)
def _gain(gain: Gain) -> Json:
    return fields(gain, "title", "diff", "gained", "lost", "usd_per_month", "losses")


@json_of.register(Tally)
def _tally(tally: Tally) -> Json:
    return fields(tally, "certain", "open")
