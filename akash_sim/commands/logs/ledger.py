"""What is kept of orders once the log has moved on, in little memory however long the log is."""

import zlib
from collections import Counter, OrderedDict
from collections.abc import Iterator
from typing import TypeVar

from attrs import define

from akash_sim.commands.logs.report import Fate, LoggedOrder
from akash_sim.commands.logs.stalls import Stalls
from akash_sim.commands.logs.story import Story
from akash_sim.model.decision import Gate, Verdict

Ending = tuple[Verdict, Gate | None, str, str]
"""The verdict, the gate, the message, and the start of any error without its figures."""

_MOST_REPLAYS = 500
_MOST_REPLAYED_TEXT = 2 * 2**20
_MOST_ENDINGS = 200  # an error may have a name in it
_TELLING = 80  # characters of an error; what follows is mostly addresses and hashes
_NO_DIGITS = dict.fromkeys(b"0123456789")
_CHUNK = 10_000

_Key = TypeVar("_Key")


@define
class Count:
    last: Story
    orders: int = 1


class LoggedOrders:
    """How each order ended, packed. It keeps no line of the log."""

    def __init__(self) -> None:
        self._rows: list[str] = []
        self._chunks: list[bytes] = []

    def add(self, story: Story, price: str | None) -> None:
        course = story.course
        fields = (
            story.id,
            course.verdict,
            course.gate or "",
            course.message,
            price or "",
            course.fate or "",
        )
        self._rows.append("\t".join(fields))
        if len(self._rows) == _CHUNK:
            self._chunks.append(zlib.compress("\n".join(self._rows).encode(), 1))
            self._rows.clear()

    def __iter__(self) -> Iterator[LoggedOrder]:
        for chunk in self._chunks:
            yield from map(_unpacked, zlib.decompress(chunk).decode().split("\n"))
        yield from map(_unpacked, self._rows)


class Ledger:
    def __init__(self) -> None:
        self.endings: dict[Ending, Count] = {}
        self.fates: Counter[Fate] = Counter()
        self.stalls = Stalls()
        # Only the latest: the oldest are dropped, and counted in `not_replayed`.
        self.to_replay: OrderedDict[tuple[Ending, str, str, str | None], Count] = OrderedDict()
        self.not_replayed: Counter[Ending] = Counter()

        self._text_to_replay = 0
        self.orders = LoggedOrders()

    def enter(self, story: Story, evidence: tuple[str, str] | None, minute: int) -> None:
        """`evidence` asks for a replay. `minute` is how far the log has come."""
        course, error = story.course, ""
        if course.error_at is not None and len(self.endings) < _MOST_ENDINGS:
            error = story.raw_error[:_TELLING].translate(_NO_DIGITS)
        ending = course.verdict, course.gate, course.message, error
        _add(self.endings, ending, story)
        if self.stalls.at:
            self.stalls.forget_those_passed_by(story)
        if course.verdict == "unknown":
            self.stalls.note_no_outcome(story, minute)
        if course.fate and course.verdict == "bid":
            self.fates[course.fate] += 1

        price = story.price
        if evidence:
            self._keep_for_replay((ending, *evidence, price), story)
        self.orders.add(story, price)

    def _keep_for_replay(self, key: tuple[Ending, str, str, str | None], story: Story) -> None:
        if _add(self.to_replay, key, story):
            self._text_to_replay += len(key[1]) + len(key[2])
        else:
            self.to_replay.move_to_end(key)
        while len(self.to_replay) > (
            1 if self._text_to_replay > _MOST_REPLAYED_TEXT else _MOST_REPLAYS
        ):
            (ending, asked, dump, _), oldest = self.to_replay.popitem(last=False)
            self._text_to_replay -= len(asked) + len(dump)
            self.not_replayed[ending] += oldest.orders


def _add(counts: dict[_Key, Count], key: _Key, story: Story) -> bool:
    """True if it is the first."""
    count = counts.get(key)
    if count is None:
        counts[key] = Count(story)
    else:
        count.last, count.orders = story, count.orders + 1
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
