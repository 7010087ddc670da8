"""A market snapshot: the providers of one moment, their learnt prices, and recent auctions.

It is large, and a browser has no libyaml. So it is read as JSON, and each provider's findings
point only to that provider's line.
"""

import json
import math
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, partial
from typing import Any

from attrs import evolve

from akash_sim.inputs.facts import Facts, ProviderList, Stated
from akash_sim.inputs.formats.orders import read_order
from akash_sim.inputs.provider_file import read_provider_file
from akash_sim.model.finding import Code, Finding, InputError, warning
from akash_sim.model.gpu import GpuKey
from akash_sim.model.history import Bid, Dated, History, Lease
from akash_sim.model.order import Order, OrderId
from akash_sim.model.quote import CardPrice, LearntPrices, Rates, Scatter
from akash_sim.reading import Field, Findings, read_document
from akash_sim.source.text import Source, Span
from akash_sim.source.tree import of_json_value

VERSION_KEY, VERSION = "market_snapshot", 1

_DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
_LARGEST = 1e30


def read_market_snapshot(source: Source, findings: Findings) -> tuple[ProviderList, History]:
    """Return its providers and its past. Raises `InputError`."""
    try:
        saved = json.loads(source.text)
    except (ValueError, RecursionError):
        read_document(source)  # which says where it is broken, or that it is cut off
        raise _damaged(source) from None
    try:
        if saved[VERSION_KEY] != VERSION:
            message = f"`{source.name}` is a market snapshot of another version than {VERSION}"
            raise InputError(Finding(Code.INVALID_VALUE, message, help=["upgrade akash-sim"]))
        providers = [_provider(entry, source, findings) for entry in saved["providers"]]
        by_owner = {facts.owner.value: facts for facts in providers if facts.owner}
        return ProviderList(by_owner, _place(source, "providers")), _history(saved, source)
    except _DAMAGE:
        raise _damaged(source) from None


def if_stale(name: str, history: History) -> Iterator[Finding]:
    dated = history.dated
    if dated and not dated.is_invented and (days := (datetime.now(UTC) - dated.taken).days) > 1:
        message = f"`{name}` shows the market of {days} days ago"
        yield warning(Code.SNAPSHOT_OLD, message, remedy="save a new one, or pass `--live`")


def _damaged(source: Source) -> InputError:
    message = f"`{source.name}` is not a market snapshot as akash-sim wrote it"
    remedy = "save a new one with `akash-sim market --live --save FILE`"
    return InputError(
        Finding(Code.WRONG_SHAPE, message, _place(source, VERSION_KEY), help=[remedy])
    )


def _place(source: Source, name: str) -> Span:
    """Return a stand-in for the line with this name, which is too long to quote or to parse."""
    line = source.text.count("\n", 0, max(0, source.text.find(json.dumps(name)))) + 1
    return Source(source.name, name, starts_at=(line, 1)).whole


def _provider(entry: Any, source: Source, findings: Findings) -> Facts:
    place = _place(source, entry["host"] or entry["file"]["from"])
    facts = read_provider_file(Field(findings, of_json_value(entry["file"], place)))
    host = Stated(f"https://{entry['host']}:8443", place) if entry["host"] else None
    return evolve(facts, host_uri=host, is_saved=True)


def _history(saved: Any, source: Source) -> History:
    auctions = [(OrderId(*map(str, auction["id"])), auction) for auction in saved["auctions"]]
    return History(
        bids=tuple(_bid(order, *bid) for order, auction in auctions for bid in auction["offers"]),
        leases=tuple(
            _lease(order, *auction["won"]) for order, auction in auctions if auction["won"]
        ),
        card_prices=tuple(
            CardPrice(GpuKey(*map(str, card)), _decimal(low), _decimal(high))
            for *card, low, high in saved["card_prices"]
        ),
        learnt={str(entry["provider"]): _learnt(entry) for entry in saved["prices"]},
        learnt_until=int(saved["height"]),
        hosts={
            entry["file"]["from"]: entry["host"] for entry in saved["providers"] if entry["host"]
        },
        orders=cache(partial(_orders, auctions, source)),
        height=int(saved["height"]),
        dated=Dated(
            taken=datetime.fromisoformat(saved["taken"]).astimezone(UTC),
            is_invented=bool(saved["invented"]),
        ),
    )


def _orders(auctions: list[tuple[OrderId, Any]], source: Source) -> tuple[Order, ...]:
    findings, place = Findings(), _place(source, "auctions")
    fields = (
        (id, Field(findings, of_json_value(auction.get("order"), place)))
        for id, auction in auctions
    )
    orders = tuple(evolve(read_order(field), id=id) for id, field in fields)
    findings.accepted()
    return orders


def _bid(order: OrderId, provider: str, price: str, height: int, shape: dict[str, float]) -> Bid:
    amounts = tuple((part, _number(amount)) for part, amount in sorted(shape.items()))
    return Bid(order, str(provider), _decimal(price), int(height), amounts)


def _lease(order: OrderId, provider: str, start: int, end: int | None) -> Lease:
    return Lease(order, str(provider), int(start), None if end is None else int(end))


def _learnt(entry: Any) -> LearntPrices:
    scatter = Scatter(**{name: _number(value) for name, value in entry["scatter"].items()})
    cpu, memory, storage = map(_number, entry["charged"])
    if scatter.knee <= 0:
        raise ValueError
    return LearntPrices(
        table=entry["table"] and _rates(entry["table"]),
        estimate=_rates(entry["estimate"]),
        scatter=scatter,
        charged=(cpu, memory, storage),
    )


def _rates(saved: Any) -> Rates:
    rates = Rates(
        parts=tuple(map(str, saved["parts"])),
        rates=tuple(map(_number, saved["rates"])),
        doubt=tuple(tuple(map(_number, row)) for row in saved["doubt"]),
        newest=tuple(map(int, saved["newest"])),
        bids=int(saved["bids"]),
        floor=_number(saved["floor"]),
        floor_is_sure=bool(saved["floor_is_sure"]),
    )
    if {len(rates.parts)} != set(map(len, (rates.rates, rates.newest, *rates.doubt))):
        raise ValueError
    return rates


def _number(value: Any) -> float:
    if not math.fabs(value) < _LARGEST:
        raise ValueError
    return float(value)


def _decimal(text: str) -> Decimal:
    if not 0 <= (amount := Decimal(text)) < _LARGEST:
        raise ValueError
    return amount
