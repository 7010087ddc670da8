"""The chain's new orders, each held against the provider's bid."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping

from attrs import define, evolve

from akash_sim.commands.watch.prediction import Prediction, predict
from akash_sim.commands.watch.report import BidTally, ChangeKind, Predicted, WatchChange
from akash_sim.diagnose.running.commands import PROVIDER_LOG, chain_query
from akash_sim.live import SourceError, chain
from akash_sim.loading.provider import Simulation
from akash_sim.loading.survey import read_answer
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.history import SECONDS_PER_BLOCK
from akash_sim.model.money import Coin, plain
from akash_sim.model.order import Order, OrderId
from akash_sim.model.report import Kind

MOST_BIDS = 21  # the chain refuses any further bid on an order
NEW_SECONDS = 300  # of an older order, today's cluster says too little
MOST_LOOK_UPS = 100  # in a round; the rest wait for the next

_FORGOTTEN_SECONDS = 3600
_NEEDS_ROOM = (Gate.CAPACITY, Gate.LEASED_IPS)


@define
class _Auction:
    order: Order | None  # None if it cannot be read
    height: int  # at which it was made
    prediction: Prediction
    open_until: int  # the last height at which it was seen open
    is_open: bool = True
    is_settled: bool = False


class Auctions:
    """Follows each new order until the provider has bid, or has had time enough."""

    def __init__(self, rest: str, timeout: float, grace: float, arguments: str) -> None:
        self._rest, self._timeout, self._grace, self._arguments = rest, timeout, grace, arguments
        self._followed: dict[OrderId, _Auction] = {}
        self._last: tuple[int, Simulation | None] = 0, None  # the round before, and its height
        self.tally = BidTally()

    def follow(
        self, height: int, simulation: Simulation | None, owner: str
    ) -> Iterator[WatchChange]:
        """Take in the open orders and settle those that are due. Raises `SourceError`.

        `simulation` must have been read first, then `height`, and both before this call.
        """
        listed = chain.open_orders(self._rest, self._timeout)
        for order_id, auction in list(self._followed.items()):
            if _seconds(height - auction.height) > _FORGOTTEN_SECONDS:
                del self._followed[order_id]
            elif not auction.is_settled:
                later = predict(auction.order, simulation)
                auction.prediction = auction.prediction.agreed_with(later)
                auction.is_open = order_id in listed
                auction.open_until = height if auction.is_open else auction.open_until

        for order_id, made in listed.items():
            if order_id not in self._followed and _seconds(height - made.height) <= NEW_SECONDS:
                self._followed[order_id] = self._admit(made, height, simulation)
        self._last = height, simulation

        due = [order_id for order_id, auction in self._followed.items() if self._is_due(auction)]
        due.sort(key=lambda order_id: self._followed[order_id].height)
        for order_id in due[:MOST_LOOK_UPS]:
            bids = chain.bids_on(self._rest, order_id, self._timeout)
            auction = self._followed[order_id]
            auction.is_settled, auction.order = True, None
            if owner in bids:
                yield from self._note_a_bid(order_id, auction.prediction, bids[owner])
            elif self._is_a_miss(auction, bids):
                yield self._note_a_miss(order_id, auction)

    def _admit(self, made: chain.OpenOrder, height: int, now: Simulation | None) -> _Auction:
        """Decide and count a new order. By now the cluster may hold room for this very one."""
        order = _read(made)
        last_height, before = self._last
        prediction = latest = predict(order, now)
        if before and made.height > last_height:
            prediction = predict(order, before)
        elif latest.verdict is Verdict.DECLINE and latest.cause in _NEEDS_ROOM:
            prediction = Prediction(Verdict.UNKNOWN, latest.cause)
        counted = Counter([(prediction.verdict, prediction.cause)])
        self.tally = evolve(self.tally, orders=self.tally.orders + counted)
        return _Auction(order, made.height, prediction.agreed_with(latest), open_until=height)

    def _is_due(self, auction: _Auction) -> bool:
        return not auction.is_settled and (not auction.is_open or self._had_time(auction))

    def _had_time(self, auction: _Auction) -> bool:
        return _seconds(auction.open_until - auction.height) >= self._grace

    def _is_a_miss(self, auction: _Auction, bids: Mapping[str, Coin]) -> bool:
        is_certain = auction.prediction.verdict is Verdict.BID
        return is_certain and self._had_time(auction) and len(bids) < MOST_BIDS

    def _note_a_miss(self, order: OrderId, auction: _Auction) -> WatchChange:
        tally, price = self.tally, auction.prediction.price
        self.tally = evolve(
            tally, missed=tally.missed + 1, missed_in_a_row=tally.missed_in_a_row + 1
        )
        due = f"a bid of {_spelt(price)}" if price else "a bid"
        waited = _seconds(auction.open_until - auction.height)
        return WatchChange(
            ChangeKind.MISSED,
            f"order {order.dseq} should have had {due}, and had none after {waited:.0f} s",
            f"{PROVIDER_LOG} | akash-sim logs - --order {order.dseq}",
        )

    def _note_a_bid(
        self, order: OrderId, prediction: Prediction, price: Coin
    ) -> Iterator[WatchChange]:
        if self.tally.missed_in_a_row:
            yield WatchChange(ChangeKind.RESUMED, f"the provider has bid on order {order.dseq}")

        predicted, otherwise = Predicted.THAT_BID, None
        if prediction.verdict is Verdict.DECLINE:
            predicted, otherwise = Predicted.DECLINE, f"a decline at {prediction.cause}"
        elif prediction.price and prediction.price != price:
            predicted, otherwise = Predicted.OTHER_PRICE, _spelt(prediction.price)
        elif not prediction.price and prediction.verdict is Verdict.UNKNOWN:
            predicted = Predicted.NOTHING
        bids = self.tally.bids + Counter([predicted])
        self.tally = evolve(self.tally, bids=bids, missed_in_a_row=0)

        if otherwise:
            named = (
                f"--owner {order.owner} --dseq {order.dseq} --gseq {order.gseq} --oseq {order.oseq}"
            )
            yield WatchChange(
                ChangeKind.MISJUDGED,
                f"order {order.dseq} had a bid of {_spelt(price)}, and {otherwise} was predicted",
                f"{chain_query(f'market order get {named}')} | akash-sim bid - {self._arguments}",
            )


def _read(made: chain.OpenOrder) -> Order | None:
    try:
        (given,) = read_answer("a new order", json.dumps({"order": made.record}), Kind.ORDERS)
    except SourceError:
        return None
    assert isinstance(given.content, tuple), "as its kind says"
    return given.content[0]


def _seconds(blocks: int) -> float:
    return blocks * SECONDS_PER_BLOCK


def _spelt(price: Coin) -> str:
    return f"{plain(price.amount)} {price.denom}"
