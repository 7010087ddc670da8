"""One order as the log tells it. Its lines are read only when something is asked of them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from attrs import Factory, define, field

from akash_sim.commands.logs import messages
from akash_sim.commands.logs.clock import minutes_between
from akash_sim.commands.logs.lines import CutShortError, Row, body_of, is_of_0_16_5, value_of
from akash_sim.commands.logs.messages import MEANINGS, WITH_AN_ERROR, Other, Stage
from akash_sim.commands.logs.report import Fate, LoggedOrder
from akash_sim.model.decision import Gate, Verdict
from akash_sim.records import frozen
from akash_sim.source.secrets import masked

LONGEST_ERROR = 300
STALLED_MINUTES = 2  # a price script may take ten seconds, and a bid a few blocks
Entry = tuple[str, int, Row]
"""A file, the number of a line in it, and that line."""
_PRICE = re.compile(r"[0-9]{1,40}(?:\.[0-9]{1,18})?[a-zA-Z][\w/]{2,127}")
# The chain puts the same words around every error, and they are longer than most errors are.
_WRAPPING = re.compile(
    r"rpc error: code = \w+ desc = "
    r"|failed to execute message; message index: \d+: "
    r"|(?: \[[^\s\[\]]+\.go:\d+\])? [Ww]ith gas (?:wanted|used): .*"
)


@define(eq=False)
class OrderProgress:
    """What became of an order, by its messages alone. Most orders share one of a few."""

    stage: Stage = Stage.SEEN
    verdict: Verdict = Verdict.UNKNOWN
    gate: Gate | None = None  # only a decline has one
    message: str = ""  # that says why it got no bid, or else the last step that it took
    fate: Fate | None = None
    has_ended: bool = False
    positions: dict[str, int] = Factory(dict)  # of each message among the order's lines
    error_at: int | None = None  # the line whose `err` may say more
    price_at: int | None = None

    @property
    def is_dropped(self) -> bool:
        """Whether the order ended after `group fetched`, with no line that says why."""
        is_open = self.verdict is Verdict.UNKNOWN and not self.fate
        return self.stage is Stage.FETCHED and self.has_ended and is_open


@lru_cache(maxsize=1024)
def progress_of(logged: tuple[str, ...]) -> OrderProgress:
    progress = OrderProgress()
    for position, message in enumerate(logged):
        # After a restart the provider takes up open orders again.
        is_over = progress.has_ended and progress.verdict is not Verdict.BID
        if is_over and message in messages.OPENING:
            progress = OrderProgress()
        written = messages.AS_WRITTEN.get(message, message)
        progress.positions[written] = position
        if MEANINGS[message] in (Stage.SUBMITTED, Gate.MAX_PRICE):
            progress.price_at = position
        match MEANINGS[message]:
            case Stage() as stage:
                _advance(progress, stage, message)
            case Fate() as fate:
                _settle(progress, fate, message)
            case Other.ENDED:
                progress.has_ended = True
            case meaning:
                _decline(progress, meaning if isinstance(meaning, Gate) else None, written)
                progress.error_at = position if message in WITH_AN_ERROR else progress.error_at
    return progress


def _advance(progress: OrderProgress, stage: Stage, message: str) -> None:
    if stage is Stage.BID:
        progress.verdict, progress.gate, progress.message = Verdict.BID, None, message
    elif stage > progress.stage and progress.verdict is Verdict.UNKNOWN:
        progress.message = message
    progress.stage = max(progress.stage, stage)


def _settle(progress: OrderProgress, fate: Fate, message: str) -> None:
    """Note a fate. Only a bid can win or time out, so those show a bid from before the log."""
    was_sent = fate is Fate.LOST and progress.stage is Stage.SUBMITTED
    if progress.verdict is Verdict.UNKNOWN and (fate in (Fate.WON, Fate.TIMED_OUT) or was_sent):
        _advance(progress, Stage.BID, message)
    if progress.verdict is not Verdict.DECLINE:
        progress.fate = progress.fate or fate
    progress.has_ended = True


def _decline(progress: OrderProgress, gate: Gate | None, message: str) -> None:
    names_the_gate = progress.verdict is Verdict.DECLINE and gate and not progress.gate
    if progress.verdict is Verdict.UNKNOWN or names_the_gate:
        progress.verdict, progress.gate, progress.message = Verdict.DECLINE, gate, message


_NOT_YET = OrderProgress()


@frozen
class Payload:
    """Data in a line, as it is spelt there."""

    text: str
    file: str = field(eq=False)
    line: int = field(eq=False)


def payload_in(entry: Entry | None, key: str) -> Payload | None:
    with suppress(CutShortError):
        if entry and (text := value_of(entry[2], key)):
            return Payload(text, *entry[:2])
    return None


def error_in(entry: Entry) -> str:
    """Return a line's error without the chain's wrapping. It may still hold a secret."""
    error = payload_in(entry, "err")
    if error is None:
        return ""
    is_wrapped = "rpc error" in error.text or "message index" in error.text
    return (_WRAPPING.sub("", error.text) if is_wrapped else error.text)[:LONGEST_ERROR]


@define
class OrderHistory:
    id: str
    entries: list[Entry]
    begins_at: int  # characters into the log
    minute: int  # of its last line
    progress: OrderProgress = _NOT_YET  # once it has been closed
    # For an order that found no room: the last dump, and the lines of the bids before it.
    dump: Entry | None = None
    earlier_bids: tuple[list[Entry], ...] = ()

    def close(self) -> None:
        logged = tuple([entry[2][2] for entry in self.entries])
        progress = self.progress = progress_of(logged)
        # From 0.16.5 the first gates' declines are hidden, unless the level is `debug`.
        if progress.is_dropped and is_of_0_16_5(self.entries[-1][2]) and not self.has_waited:
            self.entries.append(self.entries[-1])
            self.progress = progress_of((*logged, messages.UNSAID))

    @property
    def has_waited(self) -> bool:
        """Whether it stood at its last step for long, until the tenant or the provider ended it."""
        step = self.progress.positions.get(self.progress.message)
        if step is None:
            return False
        first, *later = (row for _, _, row in self.entries[step:])
        end = next((row for row in later if row[2] in messages.ENDINGS), first)
        return minutes_between(first[1], end[1]) >= STALLED_MINUTES

    def entry(self, message: str) -> Entry | None:
        position = self.progress.positions.get(message)
        return None if position is None else self.entries[position]

    @property
    def place(self) -> tuple[str, int]:
        return (self.entry(self.progress.message) or self.entries[-1])[:2]

    @property
    def raw_error(self) -> str:
        position = self.progress.error_at
        return "" if position is None else error_in(self.entries[position])

    @property
    def error(self) -> str:
        return masked(self.raw_error)

    @property
    def price(self) -> str | None:
        position = self.progress.price_at
        price = None if position is None else payload_in(self.entries[position], "price")
        return price.text if price and _PRICE.fullmatch(price.text) else None

    @property
    def group(self) -> Payload | None:
        return payload_in(self.entry(messages.WANTED), "wanted")

    @property
    def attributes(self) -> Payload | None:
        return payload_in(self.entry(messages.WANTED), "have")

    @property
    def units(self) -> Payload | None:
        return payload_in(self.entry(messages.REQUESTED), "resources")

    def held_since_the_dump(self) -> Iterator[tuple[Payload, bool]]:
        """Yield the units of each bid that held room when this order asked, and if it had won."""
        file, line = self.place
        for entries in self.earlier_bids:
            earlier = (entry for entry in entries if entry[0] != file or entry[1] < line)
            before = {entry[2][2]: entry for entry in earlier}
            units = payload_in(before.get(messages.REQUESTED), "resources")
            won = before.get(messages.WON)
            if units and won and self._is_after_the_dump(won):
                yield units, True
            elif units and before.keys().isdisjoint(messages.ENDINGS):
                yield units, False

    def _is_after_the_dump(self, entry: Entry) -> bool:
        if self.dump and entry[0] == self.dump[0]:
            return entry[1] > self.dump[1]
        return entry[0] == self.place[0]  # the dump is in an earlier file

    def evidence(self) -> tuple[str, str] | None:
        """Return what a replay would read, if anything, to tell which orders are alike."""
        entry = self.entry(messages.WANTED) or self.entry(messages.REQUESTED)
        if entry is None:
            return None
        row = entry[2]
        asked = body_of(row).replace(self.id, "")
        if row[4] and row[2] == messages.WANTED:
            asked = f"{value_of(row, 'wanted')} {value_of(row, 'have')}"
        return asked, body_of(self.dump[2]) if self.dump else ""

    def as_logged(self) -> LoggedOrder:
        progress = self.progress
        return LoggedOrder(
            id=self.id,
            verdict=progress.verdict,
            stopped_at=progress.gate,
            message=progress.message,
            price=self.price,
            fate=progress.fate,
        )
