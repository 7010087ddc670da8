"""The chain's new orders, each held against the provider's bid."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping

from attrs import define, evolve

from akash_sim.commands.watch.prediction import Prediction, predict
from akash_sim.commands.watch.reading import Reading
from akash_sim.commands.watch.report import BidTally, ChangeKind, Predicted, WatchChange
from akash_sim.diagnose.running.commands import PROVIDER_LOG, chain_query
from akash_sim.live import SourceError, chain
from akash_sim.loading.survey import read_answer
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.history import SECONDS_PER_BLOCK
from akash_sim.model.money import Coin, plain
from akash_sim.model.order import Order, OrderId
from akash_sim.model.report import Kind

MOST_BIDS = 21  # the chain refuses any further bid on an order
NEW_SECONDS = 300  # a bid stays open so long; of an older order, today's cluster says too little
MOST_LOOK_UPS = 100  # in a round; the rest wait for the next

_MOST_FAILURES = 2  # of look-ups in a round, as each may take the whole timeout
_FORGOTTEN_SECONDS = 3600
_NEEDS_ROOM = (Gate.CAPACITY, Gate.LEASED_IPS)


@define
class _Auction:
    order: Order | None  # None if it cannot be read
    height: int  # at which it was made
    prediction: Prediction
    open_until: int  # the last height at which it was seen open
    shows_open_bids: bool  # every reading of the cluster did, since before the order
    is_open: bool = True
    failed_look_ups: int = 0
    is_settled: bool = False


class Auctions:
    """Follows each new order until the provider has bid, or has had time enough."""

    def __init__(self, rest: str, timeout: float, grace: float, arguments: str) -> None:
        self._rest, self._timeout, self._grace, self._arguments = rest, timeout, grace, arguments
        self._followed: dict[OrderId, _Auction] = {}
        self._now: Reading | None = None
        self._before: Reading | None = None  # the round before, if that had the list of orders
        self._listed_at: int | None = None  # the height at which this round had it
        self._listed_before = 0
        self._last_bid_on = 0  # the height of the newest order that the provider has bid on
        self.tally = BidTally()

    def note_the_provider(self, reading: Reading) -> None:
        """Take in a round's reading, whether or not the chain answers in that round."""
        self._before = self._now if self._listed_at else None
        self._listed_before, self._listed_at, self._now = self._listed_at or 0, None, reading
        for auction in self._followed.values():
            if not auction.is_settled:
                later = predict(auction.order, reading.simulation)
                auction.prediction = auction.prediction.agreed_with(later)
                auction.shows_open_bids &= reading.shows_open_bids

    def follow(self, height: int, owner: str) -> Iterator[WatchChange]:
        """Take in the open orders and settle those that are due. Raises `SourceError`.

        The provider must have been read first, then `height`, and both before this call.
        """
        listed = chain.open_orders(self._rest, self._timeout)
        self._listed_at = height
        for order_id, auction in list(self._followed.items()):
            auction.is_open = order_id in listed
            auction.open_until = height if auction.is_open else auction.open_until
            if _seconds(height - auction.height) > _FORGOTTEN_SECONDS:
                del self._followed[order_id]
        for order_id, made in listed.items():
            if order_id not in self._followed and _seconds(height - made.height) <= NEW_SECONDS:
                self._followed[order_id] = self._admit(made, height)

        found, failures = self._look_up_bids()
        with_our_bid = (
            self._followed[order_id].height for order_id in found if owner in found[order_id]
        )
        self._last_bid_on = max([self._last_bid_on, *with_our_bid])
        for order_id in sorted(found, key=lambda order_id: self._followed[order_id].height):
            auction, bids = self._followed[order_id], found[order_id]
            auction.is_settled, auction.order = True, None
            if owner in bids:
                yield from self._note_a_bid(order_id, auction.prediction, bids[owner])
            elif self._is_a_miss(auction, bids):
                yield self._note_a_miss(order_id, auction)
        if failures:
            raise failures[0]

    def _look_up_bids(self) -> tuple[dict[OrderId, dict[str, Coin]], list[SourceError]]:
        """Fetch the bids on the orders that are due. One that has failed before goes last."""
        due = [pair for pair in self._followed.items() if self._is_due(pair[1])]
        due.sort(key=lambda pair: (pair[1].failed_look_ups, pair[1].height))
        found, failures = {}, []
        for order_id, auction in due[:MOST_LOOK_UPS]:
            try:
                found[order_id] = chain.bids_on(self._rest, order_id, self._timeout)
            except SourceError as error:
                auction.failed_look_ups += 1
                failures.append(error)
                if len(failures) == _MOST_FAILURES:
                    break
        return found, failures

    def _admit(self, made: chain.OpenOrder, height: int) -> _Auction:
        """Decide and count a new order, by the cluster as it was before the order if that is known.

        By now the cluster may hold room for this very order, or have freed what it then lacked.
        """
        assert self._now, "a round starts with `note_the_provider`"
        order, now = _read(made), self._now
        before = self._before if made.height > self._listed_before else None
        first = latest = predict(order, now.simulation)
        if before and before.simulation:
            first = predict(order, before.simulation)
        elif latest.cause in _NEEDS_ROOM or (latest.verdict is Verdict.BID and _is_scarce(order)):
            first = Prediction(Verdict.UNKNOWN, Gate.CAPACITY.value, latest.price)

        counted = Counter([(first.verdict, first.cause)])
        self.tally = evolve(self.tally, orders=self.tally.orders + counted)
        shows_open_bids = now.shows_open_bids and (before or now).shows_open_bids
        return _Auction(order, made.height, first.agreed_with(latest), height, shows_open_bids)

    def _is_due(self, auction: _Auction) -> bool:
        return not auction.is_settled and (not auction.is_open or self._had_time(auction))

    def _had_time(self, auction: _Auction) -> bool:
        return _seconds(auction.open_until - auction.height) >= self._grace

    def _is_a_miss(self, auction: _Auction, bids: Mapping[str, Coin]) -> bool:
        had_a_bid_open = _seconds(auction.height - self._last_bid_on) <= NEW_SECONDS
        had_room = auction.shows_open_bids or not had_a_bid_open
        is_certain = auction.prediction.verdict is Verdict.BID and had_room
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


def _is_scarce(order: Order | None) -> bool:
    """Tell whether an order needs what often runs out."""
    return bool(order and (order.leased_ips or any(unit.gpus for unit in order.units)))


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
