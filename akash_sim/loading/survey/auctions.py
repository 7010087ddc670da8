"""The market's recent past. No list of the chain is in time order, so Console names the orders."""

import json
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from attrs import evolve

from akash_sim.inputs.read import Input
from akash_sim.live import SourceError
from akash_sim.live.background import in_background, result_by
from akash_sim.live.chain import LATEST_BLOCK, MARKET, order_filter
from akash_sim.live.session import Answer
from akash_sim.loading.options import TO_NAME_THE_CHAIN
from akash_sim.loading.survey import MOST_PROVIDERS, LiveMarket, read_answer
from akash_sim.model.history import History
from akash_sim.model.report import Kind

NEWEST_LEASES = 120


def history(market: LiveMarket, providers: Iterable[str] = ()) -> list[Input]:
    """Fetch Console's GPU prices, the newest auctions, and the running leases of some providers."""
    deadline, chain = market.deadline(), market.remote.chain
    path = "/v1/gpu-prices?debug=true"
    prices = in_background(market.from_console, "Console's GPU prices", path, Kind.GPU_PRICES)
    if chain is None:
        cause = "no chain is at hand"
        market.note_failure("no auctions are read", cause, TO_NAME_THE_CHAIN)
        return prices.result()

    block = in_background(market.session.get, chain + LATEST_BLOCK, deadline)
    newest = f"{MARKET}/leases/list?pagination.reverse=true&pagination.limit={NEWEST_LEASES}"
    leases = market.from_console("Console's newest leases", newest, Kind.LEASES)
    leased = (
        lease
        for given in leases
        if isinstance(given.content, History)
        for lease in given.content.leases
    )
    ids = list(dict.fromkeys(lease.order for lease in leased))[:NEWEST_LEASES]

    queries = [
        *(order_filter("filters", order) for order in ids),
        *(
            f"filters.provider={owner}&filters.state=active"
            for owner in list(providers)[:MOST_PROVIDERS]
        ),
    ]
    bids = _asking(market, [f"{chain}{MARKET}/bids/list?{query}" for query in queries], deadline)
    orders = _asking(
        market, [f"{chain}{MARKET}/orders/info?{order_filter('id', id)}" for id in ids], deadline
    )
    past = _past(
        market,
        _gathered(market, bids, "bids", deadline),
        _gathered(market, orders, "order", deadline),
    )
    with suppress(SourceError, LookupError, TypeError, ValueError):
        height = int(json.loads(result_by(block, deadline).text)["block"]["header"]["height"])
        past.append(Input("the chain's newest block", Kind.BIDS, History(height=height)))
    return [*prices.result(), *leases, *past]


def _asking(market: LiveMarket, urls: list[str], deadline: float) -> list[Future[Answer]]:
    return [in_background(market.session.get, url, deadline) for url in urls]


def _gathered(
    market: LiveMarket, asked: list[Future[Answer]], key: str, deadline: float
) -> list[Any]:
    """Return the records under a key in all the answers that come in time."""
    records: list[Any] = []
    for outcome in asked:
        try:
            answer = result_by(outcome, deadline)
            found = json.loads(answer.text)[key]
        except SourceError as error:
            market.note_failure("{1} for the chain's auctions failed", error.cause, error.remedy)
        except (LookupError, TypeError):
            market.note_failure(
                "{1} for the chain's auctions failed", f"its answer has no `{key}`", None
            )
        else:
            market.note_age("the chain's auctions", answer)
            records += found if isinstance(found, list) else [found]
    return records


def _past(market: LiveMarket, bids: list[Any], orders: list[Any]) -> list[Input]:
    try:
        (past,) = read_answer("the chain's bids", json.dumps({"bids": bids}), Kind.BIDS)
        listing = json.dumps({"orders": orders, "pagination": {}})
        behind = (
            read_answer("the chain's orders", listing, Kind.ORDERS)[0].content if orders else ()
        )
    except SourceError as error:
        market.note_failure("the chain's auctions cannot be used", error.cause, None)
        return []
    assert isinstance(past.content, History), "as its kind says"
    assert isinstance(behind, tuple), "as its kind says"
    return [evolve(past, content=evolve(past.content, orders=lambda: behind))]
