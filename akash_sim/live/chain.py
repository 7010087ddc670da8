"""Questions for the chain's REST API and for an RPC node, each with a small answer.

All of them raise `SourceError`.
"""

import json
import re
import time
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

from attrs import asdict

from akash_sim.inputs.values import ADDRESS
from akash_sim.live import SourceError, http
from akash_sim.model.money import Coin
from akash_sim.model.order import OrderId
from akash_sim.model.vitals import Tip

MARKET = "/akash/market/v1beta5"
LATEST_BLOCK = "/cosmos/base/tendermint/v1beta1/blocks/latest"
OPEN_ORDERS = f"{MARKET}/orders/list?filters.state=open&pagination.limit=1000"

_ORDER_ID = re.compile(rf"{ADDRESS.pattern}(/[0-9]{{1,20}}){{3}}")
_DENOM = re.compile(r"[\w/:.-]{3,128}")

_Answer = TypeVar("_Answer")


class OpenOrder(NamedTuple):
    height: int  # at which it was made
    record: Any  # as the chain spells it


def order_filter(prefix: str, order: OrderId) -> str:
    return urlencode({f"{prefix}.{name}": part for name, part in asdict(order).items()})


def newest_block(chain: str, timeout: float) -> Tip:
    def read(answer: Any) -> Tip:
        header = answer["block"]["header"]
        return Tip(int(header["height"]), _age(header["time"]))

    return _ask(chain + LATEST_BLOCK, timeout, read, "a block")


def rpc_status(node: str, timeout: float) -> Tip:
    def read(answer: Any) -> Tip:
        sync = answer.get("result", answer)["sync_info"]
        age = _age(sync["latest_block_time"])
        return Tip(int(sync["latest_block_height"]), age, sync["catching_up"] is True)

    url = http.checked_url(re.sub("^tcp:", "http:", node))
    status = url.copy_with(path=url.path.rstrip("/") + "/status")
    return _ask(str(status), timeout, read, "the status of an RPC node")


def balances(chain: str, owner: str, timeout: float) -> dict[str, int]:
    def read(answer: Any) -> dict[str, int]:
        if (answer.get("pagination") or {}).get("next_key"):
            raise SourceError("the wallet holds more kinds of coin than one page lists")
        return {coin["denom"]: int(coin["amount"]) for coin in answer["balances"]}

    return _ask(
        f"{chain}/cosmos/bank/v1beta1/balances/{owner}", timeout, read, "a wallet's balance"
    )


def open_orders(chain: str, timeout: float) -> dict[OrderId, OpenOrder]:
    def read(answer: Any) -> dict[OrderId, OpenOrder]:
        records = (record for record in answer["orders"] if record["state"] == "open")
        return {_id_of(record): OpenOrder(int(record["created_at"]), record) for record in records}

    return _ask(chain + OPEN_ORDERS, timeout, read, "a list of orders")


def bids_on(chain: str, order: OrderId, timeout: float) -> dict[str, Coin]:
    """Return each provider's price for an order, whatever has become of its bid."""

    def read(answer: Any) -> dict[str, Coin]:
        bids = (pair["bid"] for pair in answer["bids"])
        return {bid["id"]["provider"]: _coin(bid["price"]) for bid in bids if _id_of(bid) == order}

    url = f"{chain}{MARKET}/bids/list?{order_filter('filters', order)}"
    return _ask(url, timeout, read, "a list of bids")


def _ask(url: str, timeout: float, read: Callable[[Any], _Answer], expected: str) -> _Answer:
    """Fetch and read a whole answer. Something that a part of it lacks may well be in the rest."""
    body, stopped_by = http.download(url, timeout=timeout, insecure=False)
    if stopped_by:
        raise stopped_by
    try:
        return read(json.loads(body))
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise SourceError(f"its answer is not {expected}") from None


def _age(moment: str) -> float:
    return time.time() - datetime.fromisoformat(moment).timestamp()


def _id_of(record: Any) -> OrderId:
    order = OrderId(*(str(record["id"][part]) for part in ("owner", "dseq", "gseq", "oseq")))
    if not _ORDER_ID.fullmatch(str(order)):  # it goes into commands that are suggested
        raise ValueError(order)
    return order


def _coin(price: Any) -> Coin:
    amount = Decimal(price["amount"])
    if not 0 <= amount < 10**40 or not _DENOM.fullmatch(price["denom"]):
        raise ValueError(price)
    return Coin(amount, price["denom"])
