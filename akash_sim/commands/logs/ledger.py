"""What is kept of orders once the log has moved on, in little memory however long the log is."""

import re
import zlib
from collections import Counter, OrderedDict
from collections.abc import Iterator
from itertools import chain
from typing import TypeVar

from attrs import define, evolve

from akash_sim.commands.logs.history import STALLED_MINUTES, OrderHistory
from akash_sim.commands.logs.messages import Stage
from akash_sim.commands.logs.report import Fate, LoggedOrder
from akash_sim.model.decision import Gate, Verdict

Ending = tuple[Verdict, Gate | None, str, str]
"""The verdict, the gate, the message, and the start of any error without its figures."""
_ReplayKey = tuple[Ending, str, str, str | None]  # with the order's evidence and its price

_MOST_REPLAYS = 500
_MOST_REPLAYED_TEXT = 2 * 2**20
_MOST_ENDINGS = 200  # an error may have a name in it
_TELLING = 80  # characters of an error; what follows is mostly hashes
_FIGURES = re.compile(r"akash1\w+|[0-9]+")  # and addresses
_CHUNK = 10_000
_Key = TypeVar("_Key")


@define
class Count:
    last: OrderHistory
    orders: int = 1


class Stalls:
    """Orders that wait at a step which no later order passes. It takes them as they came."""

    def __init__(self) -> None:
        self.at: dict[Stage, Count] = {}
        self.dropped_silently = 0  # after `group fetched`, with no line that says why

    def note_no_outcome(self, history: OrderHistory, minute: int) -> None:
        """Count an order that has no verdict by the log's `minute`, if it is stuck or dropped."""
        progress, stage = history.progress, history.progress.stage
        is_late = minute - history.minute >= STALLED_MINUTES
        if progress.has_ended:
            is_late = history.has_waited
        if progress.is_dropped and not is_late:
            self.dropped_silently += 1
            self.at.pop(stage, None)  # it was declined, and so had its answer
        # Behind orders that are stuck, one that has only just come is stuck too.
        elif is_late or stage in self.at:
            earlier = self.at[stage].orders if stage in self.at else 0
            self.at[stage] = Count(history, earlier + 1)

    def forget_those_passed_by(self, history: OrderHistory) -> None:
        progress = history.progress
        for stage, stall in list(self.at.items()):
            # The end of a bid from before the log began shows nothing of the step.
            took_the_step = stall.last.progress.message in progress.positions
            if took_the_step and (progress.stage > stage or progress.verdict is Verdict.DECLINE):
                del self.at[stage]


class LoggedOrders:
    """How each order ended, packed. It keeps no line of the log."""

    def __init__(self) -> None:
        self._rows: list[str] = []
        self._chunks: list[bytes] = []
        self.gates_by_replay: dict[str, Gate] = {}  # of declines for which the log names none

    def add(self, history: OrderHistory, price: str | None) -> None:
        progress = history.progress
        gate, fate = progress.gate or "", progress.fate or ""
        fields = history.id, progress.verdict, gate, progress.message, price or "", fate
        self._rows.append("\t".join(fields))
        if len(self._rows) == _CHUNK:
            self._chunks.append(zlib.compress("\n".join(self._rows).encode(), 1))
            self._rows.clear()

    def __iter__(self) -> Iterator[LoggedOrder]:
        packed = (zlib.decompress(chunk).decode().split("\n") for chunk in self._chunks)
        for order in map(_unpacked, chain(chain.from_iterable(packed), self._rows)):
            gate = self.gates_by_replay.get(order.id)
            yield evolve(order, stopped_at=gate) if gate else order


class Ledger:
    def __init__(self) -> None:
        self.endings: dict[Ending, Count] = {}
        self.fates: Counter[Fate] = Counter()
        self.stalls = Stalls()
        # Only the latest: the oldest are dropped, and counted in `not_replayed`.
        self.to_replay: OrderedDict[_ReplayKey, Count] = OrderedDict()
        self.not_replayed: Counter[Ending] = Counter()
        self._text_to_replay = 0
        self.orders = LoggedOrders()

    def enter(self, history: OrderHistory, evidence: tuple[str, str] | None, minute: int) -> None:
        """Count an order at the log's `minute`. With `evidence` it is kept for a replay too."""
        progress, error = history.progress, ""
        if progress.error_at is not None and len(self.endings) < _MOST_ENDINGS:
            error = _FIGURES.sub("", history.raw_error)[:_TELLING]
        ending = progress.verdict, progress.gate, progress.message, error
        _add(self.endings, ending, history)
        if self.stalls.at:
            self.stalls.forget_those_passed_by(history)
        if progress.verdict == "unknown":
            self.stalls.note_no_outcome(history, minute)
        if progress.fate and progress.verdict == "bid":
            self.fates[progress.fate] += 1

        price = history.price
        if evidence:
            self._keep_for_replay((ending, *evidence, price), history)
        self.orders.add(history, price)

    def _keep_for_replay(self, key: _ReplayKey, history: OrderHistory) -> None:
        if _add(self.to_replay, key, history):
            self._text_to_replay += len(key[1]) + len(key[2])
        else:
            self.to_replay.move_to_end(key)
        while len(self.to_replay) > (
            1 if self._text_to_replay > _MOST_REPLAYED_TEXT else _MOST_REPLAYS
        ):
            (ending, asked, dump, _), oldest = self.to_replay.popitem(last=False)
            self._text_to_replay -= len(asked) + len(dump)
            self.not_replayed[ending] += oldest.orders


def _add(counts: dict[_Key, Count], key: _Key, history: OrderHistory) -> bool:
    """Count an order under a key, and tell whether it is the first there."""
    count = counts.get(key)
    if count is None:
        counts[key] = Count(history)
    else:
        count.last, count.orders = history, count.orders + 1
    return count is None


def _unpacked(row: str) -> LoggedOrder:
    order_id, verdict, gate, message, price, fate = row.split("\t")
    return LoggedOrder(
        id=order_id,
        verdict=Verdict(verdict),
        stopped_at=Gate(gate) if gate else None,
        message=message,
        price=price or None,
        fate=Fate(fate) if fate else None,
    )
