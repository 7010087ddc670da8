"""What is kept of orders once the log has moved on, in little memory however long the log is."""

import zlib
from collections import Counter
from collections.abc import Iterator

from attrs import define, field, frozen

from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.log import Fate, LoggedOrder
from akash_sim.provider_log.messages import Stage

MOST_REPLAYS = 1000
_MOST_REPLAYED_TEXT = 3 * 2**20
_MOST_ERRORS = 200  # different ones; an error may have an address or a hash in it
_CHUNK = 10_000


Place = tuple[str, int]


@frozen
class Payload:
    """Data in a line, as it is spelt there."""

    text: str
    place: Place = field(eq=False)


@frozen(cache_hash=True)
class Evidence:
    """What the log shows of an order. Orders that are alike in it get one replay."""

    group: Payload | None = None  # `wanted`
    units: Payload | None = None
    attributes: Payload | None = None  # `have`
    dump: Payload | None = None
    open_bids: tuple[Payload, ...] = ()  # the units of each
    id: str | None = None  # of an order that a file has too

    @property
    def size(self) -> int:
        payloads = (self.group, self.units, self.attributes, self.dump, *self.open_bids)
        return sum(len(each.text) for each in payloads if each)


@frozen(cache_hash=True)
class Ending:
    verdict: Verdict
    gate: Gate | None
    message: str
    error: str  # without its figures
    stage: Stage


@define
class Story:
    """One order, while lines about it may still come."""

    id: str
    minute: int
    place: Place  # of its `message`
    stage: Stage = Stage.SEEN
    message: str = ""
    is_declined: bool = False
    gate: Gate | None = None
    error: str = ""
    price: str | None = None
    fate: Fate | None = None
    has_ended: bool = False
    units: Payload | None = None
    evidence: Evidence | None = None

    @property
    def verdict(self) -> Verdict:
        if self.stage is Stage.BID:
            return Verdict.BID
        return Verdict.DECLINE if self.is_declined else Verdict.UNKNOWN

    def as_logged(self) -> LoggedOrder:
        is_declined = self.verdict is Verdict.DECLINE
        return LoggedOrder(
            id=self.id,
            verdict=self.verdict,
            stopped_at=self.gate if is_declined else None,
            message=self.message,
            price=self.price,
            fate=self.fate if self.stage is Stage.BID else None,
        )


@define
class Count:
    last: Story
    orders: int = 0


class Ledger:
    def __init__(self) -> None:
        self.endings: dict[Ending, Count] = {}
        self.fates: Counter[Fate] = Counter()
        # Only the latest, as the oldest are dropped.
        self.to_replay: dict[tuple[Ending, Evidence, str | None], Count] = {}
        self.not_replayed = 0
        self._text_to_replay = 0
        self._rows: list[str] = []
        self._chunks: list[bytes] = []

    def enter(self, story: Story, error: str) -> None:
        order = story.as_logged()
        error = error if len(self.endings) < _MOST_ERRORS else ""
        ending = Ending(order.verdict, order.stopped_at, order.message, error, story.stage)
        count = self.endings.get(ending) or self.endings.setdefault(ending, Count(story))
        count.orders, count.last = count.orders + 1, story
        if order.fate:
            self.fates[order.fate] += 1
        if story.evidence:
            self._keep_for_replay((ending, story.evidence, story.price), story)

        fields = (order.id, order.verdict, order.stopped_at, order.message, order.price, order.fate)
        self._rows.append("\t".join(each or "" for each in fields))
        if len(self._rows) == _CHUNK:
            self._chunks.append(zlib.compress("\n".join(self._rows).encode(), 1))
            self._rows.clear()

    def _keep_for_replay(self, key: tuple[Ending, Evidence, str | None], story: Story) -> None:
        count = self.to_replay.pop(key, None)
        self._text_to_replay += 0 if count else key[1].size
        self.to_replay[key] = Count(story, count.orders + 1 if count else 1)
        while len(self.to_replay) > MOST_REPLAYS or (
            self._text_to_replay > _MOST_REPLAYED_TEXT and len(self.to_replay) > 1
        ):
            oldest = next(iter(self.to_replay))
            self._text_to_replay -= oldest[1].size
            self.not_replayed += self.to_replay.pop(oldest).orders

    def __iter__(self) -> Iterator[LoggedOrder]:
        for chunk in self._chunks:
            yield from map(_unpacked, zlib.decompress(chunk).decode().split("\n"))
        yield from map(_unpacked, self._rows)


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
