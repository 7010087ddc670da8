"""Writing a market snapshot: the public facts and learnt prices of providers, and the auctions."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import asdict, astuple

from akash_sim.inputs.formats.market_snapshot import VERSION, VERSION_KEY
from akash_sim.inputs.provider_file.snapshot import public_part
from akash_sim.loading.market import LoadedMarket
from akash_sim.model.finding import Code, Finding, InputError, usage, warning
from akash_sim.model.history import Dated, History
from akash_sim.model.order import Order
from akash_sim.model.quantity import format_duration
from akash_sim.model.quote import LearntPrices
from akash_sim.model.wording import counted
from akash_sim.output.group_spec import group_spec
from akash_sim.output.json import as_plain
from akash_sim.quotes import Quoter
from akash_sim.reading import unreadable_as_input_error
from akash_sim.source.writing import save


def checked_path(file: str | PathLike[str]) -> Path:
    """Return where to save. Raises `InputError` if that would overwrite another kind of file."""
    path = Path(file)
    with suppress(OSError), path.open("rb") as stream:
        head = stream.read(100) if path.is_file() else b"no file"
        if head and VERSION_KEY.encode() not in head:
            raise usage(f"`{file}` is there already, and is no market snapshot", "name a new file")
    return path


def save_snapshot(loaded: LoadedMarket, path: Path) -> list[Finding]:
    """Write the snapshot, and return warnings of what it lacks. Raises `InputError`."""
    online = [own.merged for own in loaded.providers if not own.merged.facts.is_offline]
    named = [merged for merged in online if merged.provider.owner]
    if not named:
        raise usage("no provider is online and has an address, so there is no market to save")

    history = loaded.history or History()
    orders = [
        *history.orders(),
        *(order for _, given in loaded.deployments for order in given.orders),
    ]
    quoter = Quoter(history, orders)
    fetched = min((source.fetched for source in loaded.ages), default=datetime.now(UTC))
    dated = history.dated if history.dated and not loaded.ages else Dated(taken=fetched)
    snapshot = {
        VERSION_KEY: VERSION,
        "taken": dated.taken.isoformat(timespec="seconds"),
        "invented": dated.is_invented,
        "height": history.height,
        "providers": [
            {"host": merged.provider.hostname, "file": public_part(merged.facts, merged.provider)}
            for merged in named
        ],
        "prices": [
            {"provider": owner, **_learnt(prices)}
            for owner in quoter.providers
            if (prices := quoter.learnt(owner))
        ],
        "card_prices": [
            [*astuple(price.card), str(price.low), str(price.high)] for price in history.card_prices
        ],
        "auctions": list(_auctions(history, orders)),
    }
    has_failed = any(finding.code is Code.SOURCE_FAILED for finding in loaded.findings)
    if has_failed and not snapshot["prices"] and path.is_file() and path.stat().st_size:
        refusal = usage(
            f"no price could be learnt, so `{path}` is kept", "try again, or name a new file"
        )
        raise InputError(*refusal.findings, *loaded.findings)
    with unreadable_as_input_error():
        save(path, _one_record_a_line(snapshot))

    nameless = counted(len(online) - len(named), "provider")
    message = f"the snapshot leaves out {nameless} without an address"
    lacks = [warning(Code.FILE_SKIPPED, message)] if len(named) < len(online) else []
    if not snapshot["prices"]:
        lacks.append(warning(Code.MISSING_FACT, "the snapshot has no prices, as no bid is known"))
    return lacks


def _learnt(prices: LearntPrices) -> dict[str, Any]:
    """Return learnt prices. The doubt of an estimate needs few digits, and is most of its size."""
    saved = asdict(prices)
    doubt = saved["estimate"]["doubt"]
    saved["estimate"]["doubt"] = [[float(f"{number:.7g}") for number in row] for row in doubt]
    return saved


def _auctions(history: History, orders: list[Order]) -> Iterator[dict[str, Any]]:
    offers = defaultdict(list)
    for bid in history.bids:
        offers[bid.order].append([bid.provider, str(bid.price), bid.height, dict(bid.shape)])
    leases = {lease.order: [lease.provider, lease.start, lease.end] for lease in history.leases}
    for id, order in {order.id: order for order in orders if order.id in offers}.items():
        assert id, "it has bids"
        window = order.reclamation and {
            "min_window": format_duration(order.reclamation.nanoseconds)
        }
        yield {
            "id": astuple(id),
            "order": {"spec": as_plain(group_spec(order)), "reclamation": window},
            "offers": offers[id],
            "won": leases.get(id),
        }


def _one_record_a_line(snapshot: dict[str, Any]) -> str:
    def spelt(value: Any) -> str:
        if not isinstance(value, list):
            return json.dumps(value)
        records = (json.dumps(record, separators=(",", ":")) for record in value)
        return "[\n" + ",\n".join(records) + "\n]"

    return "{" + ",\n".join(f'"{key}": {spelt(value)}' for key, value in snapshot.items()) + "}\n"
