"""Bids and leases, as the chain and Console list them, and Console's GPU prices.

A list may hold tens of thousands, so each record is read as a plain value, and gets no tree.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from sys import intern
from typing import Any, TypeVar

from akash_sim.inputs.formats.chain import is_one_page
from akash_sim.inputs.values import ADDRESS, HOST_URI
from akash_sim.model.attributes import Attribute
from akash_sim.model.finding import Code, Finding, Severity, warning
from akash_sim.model.gpu import GpuKey, interface_family
from akash_sim.model.history import Bid, History, Lease
from akash_sim.model.money import UACT, Coin
from akash_sim.model.order import Endpoint, EndpointKind, OrderId, Unit, Volume
from akash_sim.model.quote import CardPrice
from akash_sim.model.shape import Shape, shape_of
from akash_sim.model.wording import counted
from akash_sim.reading import Field, Findings
from akash_sim.source.long_list import LongList
from akash_sim.source.text import Span
from akash_sim.source.tree import as_json_value

_AMOUNT = re.compile(r"[0-9]{1,18}(\.[0-9]{1,18})?")
_WHOLE = re.compile("[0-9]{1,20}")
_CARD = re.compile(r"vendor/([^/]+)/model/([^/]+)(?:/ram/([^/]+))?(?:/interface/([^/]+))?")
_ANOTHER_PAGE = re.compile(r'"next_key"\s*:\s*"[^"]')
_STILL_RUNNING = ("active", "reclaiming")
_NO_PRICE = Coin(Decimal(0), UACT)
_MOST_NAMED = 5  # records with a fault

_Record = TypeVar("_Record")
_Items = Iterable[tuple[Any, Span]]


class _FaultError(Exception):
    """What is wrong with one record."""


def read_bids(root: Field) -> History:
    return _bids(_items_of(root, "bids"), root.findings)


def read_leases(root: Field) -> History:
    return _leases(_items_of(root, "leases"), root.findings)


def read_long_list(items: LongList, findings: Findings) -> History:
    read = _bids if items.key == "bids" else _leases
    history = read(((value, text.whole) for value, text in items), findings)
    if _ANOTHER_PAGE.search(items.rest):
        findings.add(warning(Code.ONE_PAGE, f"`{items.name}` is one page of a longer list"))
    return history


def read_gpu_prices(root: Field) -> History:
    """Read Console's sums for each card and, if it was asked with `debug`, its whole bids."""
    models = root.entries()["models"].items()
    best = [item for model in models for item in model.entries()["providersWithBestBid"].items()]
    whole = _each(_values(best), _best_bid, "bid", root.findings)
    bids = tuple(bid for bid, _ in whole if bid)
    return History(
        bids=bids,
        card_prices=tuple(filter(None, _each(_values(models), _card_price, "card", root.findings))),
        hosts={bid.provider: host for bid, host in whole if bid and host},
        height=max((bid.height for bid in bids), default=0),
    )


def _items_of(root: Field, key: str) -> _Items:
    top = root.entries()
    listed = next((name for name in (key, "data") if name in top), None)
    if listed is None:
        return _values([root])
    is_one_page(top, listed)
    return _values(top[listed].items())


def _values(fields: Iterable[Field]) -> Iterator[tuple[Any, Span]]:
    return ((as_json_value(field.node), field.span) for field in fields if field.node)


def _each(
    items: _Items, read: Callable[[Any], _Record], what: str, findings: Findings
) -> list[_Record]:
    """Read the records, and leave out with a warning each that has a fault."""
    records, faults, odd = [], [], 0
    for value, place in items:
        try:
            records.append(read(value))
        except _FaultError as fault:
            odd += 1
            if odd <= _MOST_NAMED:
                faults.append([Finding(Code.INVALID_VALUE, str(fault), place, quotes_line=False)])
    findings.leave_out(what, faults, has_others=bool(records))
    if odd > _MOST_NAMED:
        more = counted(odd - _MOST_NAMED, f"more {what}")
        findings.add(warning(Code.INVALID_VALUE, f"{more} with a fault, left out too"))
    return records


def _bids(items: _Items, findings: Findings) -> History:
    read = _each(items, lambda pair: _bid(_within(pair, "bid")), "bid", findings)
    bids = tuple(filter(None, read))
    if unused := len(read) - len(bids):
        message = f"{unused} of {counted(len(read), 'bid')} tell no price of today"
        note = f"They are not in {UACT}, or do not say what they offer."
        findings.add(Finding(Code.IGNORED, message, severity=Severity.NOTE, notes=[note]))
    return History(bids=bids, height=max((bid.height for bid in bids), default=0))


def _leases(items: _Items, findings: Findings) -> History:
    leases = _each(items, lambda pair: _lease(_within(pair, "lease")), "lease", findings)
    newest = max((lease.end or lease.start for lease in leases), default=0)
    return History(leases=tuple(leases), height=newest)


def _bid(record: Any, height: Any = None) -> Bid | None:
    """Return a bid, or None if it tells nothing of today's prices."""
    order, provider = _identity(record, "bid_id")
    price, offer = _at(record, "price"), _list(record, "resources_offer")
    amount = Decimal(_text(price, "amount", _AMOUNT, "a decimal number"))
    if _at(price, "denom") != UACT or not offer or not amount:
        return None
    made_at = _whole(record, "created_at") if height is None else height
    return Bid(order, provider, amount, made_at, _shape(offer), record.get("state") == "active")


def _lease(record: Any) -> Lease:
    order, provider = _identity(record, "lease_id")
    start = _whole(record, "created_at")
    if _at(record, "state") in _STILL_RUNNING:
        return Lease(order, provider, start, None)
    return Lease(order, provider, start, max(start, _whole(record, "closed_on")))


def _best_bid(record: Any) -> tuple[Bid | None, str | None]:
    best, uri = (
        _at(record, "bestBid"),
        HOST_URI.fullmatch(str(_within(record, "provider").get("hostUri"))),
    )
    return _bid(_at(best, "data"), _whole(best, "height")), uri[1] if uri else None


def _card_price(model: Any) -> CardPrice | None:
    price = _mapping(model).get("price")
    if price is None:
        return None
    vendor, name, ram, interface = (
        str(_at(model, key)) for key in ("vendor", "model", "ram", "interface")
    )
    low, high = (Decimal(_text(price, key, _AMOUNT, "a decimal number")) for key in ("min", "max"))
    return CardPrice(GpuKey(vendor, name, ram, interface_family(interface)), low, high)


def _identity(record: Any, old_key: str) -> tuple[OrderId, str]:
    identity = _at(record, old_key if old_key in record else "id")
    owner, provider = (
        intern(_text(identity, key, ADDRESS, "an address")) for key in ("owner", "provider")
    )
    numbers = (str(_whole(identity, key)) for key in ("dseq", "gseq", "oseq"))
    return OrderId(owner, *numbers), provider


def _shape(offer: list[Any]) -> Shape:
    units, cards = [], {}
    for number, item in enumerate(offer):
        resources = _mapping(_at(item, "resources"))
        gpu = _mapping(resources.get("gpu") or {})
        unit = Unit(
            id=number,
            count=_whole(item, "count") if "count" in item else 0,
            price=_NO_PRICE,
            cpu=_amount(_at(resources, "cpu")),
            memory=_amount(_at(resources, "memory")),
            volumes=tuple(map(_volume, _list(resources, "storage"))),
            gpus=_amount(gpu) if gpu else 0,
            endpoints=tuple(map(_endpoint, _list(resources, "endpoints"))),
        )
        if unit.gpus:
            cards[number] = _card(next(iter(_attributes(gpu)), ""))
        units.append(unit)
    return _shared(shape_of(units, cards))


@lru_cache(maxsize=4096)
def _shared(shape: Shape) -> Shape:
    """Return one copy of a shape, as many bids have the same."""
    return shape


def _card(key: str) -> GpuKey:
    found = _CARD.fullmatch(key)
    if not found:
        raise _FaultError("its offer has GPUs, and names no card")
    return GpuKey(*found.groups())


def _volume(volume: Any) -> Volume:
    storage_class = _attributes(volume).get("class")
    return Volume(
        "", _amount(volume), (Attribute("class", storage_class),) if storage_class else ()
    )


def _endpoint(endpoint: Any) -> Endpoint:
    if _mapping(endpoint).get("kind") not in ("LEASED_IP", str(EndpointKind.LEASED_IP.value)):
        return Endpoint(EndpointKind.RANDOM_PORT)  # it costs the same as an HTTP route
    return Endpoint(EndpointKind.LEASED_IP, _whole(endpoint, "sequence_number"))


def _attributes(resource: Any) -> dict[str, str]:
    return {
        str(_at(pair, "key")): str(_at(pair, "value")) for pair in _list(resource, "attributes")
    }


def _amount(resource: Any) -> int:
    key = next((key for key in ("units", "size") if key in _mapping(resource)), "quantity")
    return _whole(_at(resource, key), "val")


def _mapping(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _FaultError("a part of it is not a mapping")
    return value


def _within(pair: Any, key: str) -> dict[str, Any]:
    return _mapping(_mapping(pair).get(key, pair))


def _at(record: Any, key: str) -> Any:
    value = _mapping(record).get(key)
    if value is None:
        raise _FaultError(f"it has no `{key}`")
    return value


def _list(record: Any, key: str) -> list[Any]:
    value = _mapping(record).get(key) or []
    if not isinstance(value, list):
        raise _FaultError(f"its `{key}` is not a list")
    return value


def _text(record: Any, key: str, pattern: re.Pattern[str], expected: str) -> str:
    value = _at(record, key)
    if not isinstance(value, str) or not pattern.fullmatch(value):
        raise _FaultError(f"its `{key}` is not {expected}")
    return value


def _whole(record: Any, key: str) -> int:
    return int(_text(record, key, _WHOLE, "a whole number"))
