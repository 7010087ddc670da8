"""One order as the log tells it. Its lines are read only when something is asked of them."""

import re
from collections.abc import Iterator
from contextlib import suppress

from attrs import define, field

from akash_sim.commands.logs import messages
from akash_sim.commands.logs.course import Course, course_of
from akash_sim.commands.logs.fields import body_of, value_of
from akash_sim.commands.logs.lines import CutShortError, Row
from akash_sim.commands.logs.report import LoggedOrder
from akash_sim.records import frozen
from akash_sim.source.secrets import masked

LONGEST_ERROR = 300

Entry = tuple[str, int, Row]
"""A file, the number of a line in it, and that line."""

_PRICE = re.compile(r"[0-9]{1,40}(?:\.[0-9]{1,18})?[a-zA-Z][\w/]{2,127}")
# The chain puts the same words around every error, and they are longer than most errors are.
_WRAPPING = re.compile(
    r"rpc error: code = \w+ desc = "
    r"|failed to execute message; message index: \d+: "
    r"|(?: \[[^\s\[\]]+\.go:\d+\])? With gas wanted: .*"
)
_NOT_YET = Course()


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


@define
class Story:
    id: str
    entries: list[Entry]
    begins_at: int  # characters into the log
    minute: int  # of its last line
    course: Course = _NOT_YET  # once it has been closed
    # For an order that found no room: the last dump, and the lines of the bids before it.
    dump: Entry | None = None
    earlier_bids: tuple[list[Entry], ...] = ()

    def close(self) -> None:
        self.course = course_of(tuple([entry[2][2] for entry in self.entries]))

    def entry(self, message: str) -> Entry | None:
        position = self.course.positions.get(message)
        return None if position is None else self.entries[position]

    @property
    def place(self) -> tuple[str, int]:
        return (self.entry(self.course.message) or self.entries[-1])[:2]

    @property
    def raw_error(self) -> str:
        position = self.course.error_at
        error = None if position is None else payload_in(self.entries[position], "err")
        if error is None:
            return ""
        is_wrapped = "rpc error" in error.text or "message index" in error.text
        return (_WRAPPING.sub("", error.text) if is_wrapped else error.text)[:LONGEST_ERROR]

    @property
    def error(self) -> str:
        return masked(self.raw_error)

    @property
    def price(self) -> str | None:
        position = self.course.price_at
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
        """The units of the bids that held room when this order asked, and whether each had won."""
        file, line = self.place
        for entries in self.earlier_bids:
            before = {row[2]: (f, n, row) for f, n, row in entries if f != file or n < line}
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
        """What a replay would read, to tell which orders are alike. None if there is nothing."""
        entry = self.entry(messages.WANTED) or self.entry(messages.REQUESTED)
        if entry is None:
            return None
        row = entry[2]
        asked = body_of(row).replace(self.id, "")
        if row[4] and row[2] == messages.WANTED:
            asked = f"{value_of(row, 'wanted')} {value_of(row, 'have')}"
        return asked, body_of(self.dump[2]) if self.dump else ""

    def as_logged(self) -> LoggedOrder:
        course = self.course
        return LoggedOrder(
            id=self.id,
            verdict=course.verdict,
            stopped_at=course.gate,
            message=course.message,
            price=self.price,
            fate=course.fate,
        )
