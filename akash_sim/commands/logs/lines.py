"""The lines of a provider's log, in any of its styles, taken apart no further than is needed.

A log may have millions of lines, so one pattern splits a whole block of them into plain tuples.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

import orjson

from akash_sim.commands.logs.messages import KNOWN, WANTED

Row = tuple[str, str, str, str, Mapping[str, Any] | str]
"""The text, its head with the time, a known message, the order's id, and the fields of JSON.

What a line lacks is an empty text. Only a line in a known style has a head.
"""

_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_USUAL_COLOURS = 12
_TENDERMINT = r"[DIEW]\[[0-9|:.-]{19,30}+\]"
_CONSOLE = r"(?<![^ \t\n])(?:DBG|INF|WRN|ERR|FTL|TRC)"
_PREFIX = r'(?:[^\n{]|\{(?!")){0,400}?'  # as from `--timestamps`, journald or a collector
_ID = r"(?:order/)?+([a-z0-9]++/[0-9]++/[0-9]++/[0-9]++)"
_ORDER = rf'(?:[^=\n]*+=)+?(?<= order=)"?{_ID}(?![^\n ,"])'
_ROW = re.compile(
    rf"((?:({_PREFIX}(?:{_TENDERMINT}|{_CONSOLE})) ++({KNOWN.pattern})?+(?:{_ORDER})?+)?+.*+)()\n"
)
_ID_ALONE, _ORDER_IN_MESSAGE = re.compile(_ID), re.compile(_ORDER)
_JSON_WITHIN = 400  # characters
_WRAPPER_KEYS = ("log", "message", "MESSAGE", "line")  # Docker, Vector, journald, Loki
_WANTED_FIELD = re.compile(r'(?<!\S)wanted=(?:\{"|("\{Name:))')
_TENDERMINT_AT_NO_TIME, _CONSOLE_AT_NO_TIME = "D[0000-00-00|00:00:00.000]", "DBG"

_DATED = re.compile(r"\d{4}-\d\d-\d\d[T| ]\d\d:\d\d")
_TIME_OF_DAY = re.compile(r"(\d\d?):(\d\d)(?::[\d.]+)?([AP]M)? +[A-Z]{3}$")
_DAY = 24 * 60
_JITTER = 60  # a step back of fewer minutes is lines out of order, and no new day


class CutShortError(Exception):
    pass


def rows_in(block: str) -> list[Row]:
    """A line of JSON comes out without a head, and is for `json_row` to take apart."""
    return _ROW.findall(_without_colour(block if block.endswith("\n") else block + "\n"))


def _without_colour(block: str) -> str:
    """A log has few codes and many of each, so each is taken out in one go."""
    for _ in range(_USUAL_COLOURS):
        start = block.find("\x1b")
        code = start >= 0 and _COLOUR.search(block, start)
        if not code:
            return block
        block = block.replace(code[0], "")
    return _COLOUR.sub("", block)


def json_row(text: str) -> Row | None:
    """None for a line in no known style. Raises `CutShortError`."""
    start = text.find('{"', 0, _JSON_WITHIN)
    if start < 0:
        return None
    try:
        fields = orjson.loads(text[start:])
    except orjson.JSONDecodeError:
        if text.startswith(('{"level"', '{"log"'), start):
            raise CutShortError from None
        return None

    message = fields.get("message") or fields.get("msg") or fields.get("_msg")
    if not isinstance(message, str) or "level" not in fields:
        return _unwrapped(next(filter(None, map(fields.get, _WRAPPER_KEYS)), None))
    time = fields.get("time") or fields.get("ts")
    if not time:
        if wrapped := _unwrapped(message):  # a collector may add a level of its own
            return wrapped
        time = text[:start] or "at no time"
    known, order = KNOWN.match(message), fields.get("order")
    named = (
        _ID_ALONE.fullmatch(order) if isinstance(order, str) else _ORDER_IN_MESSAGE.match(message)
    )
    return message, str(time), known[0] if known else "", named[1] if named else "", fields


def _unwrapped(line: object) -> Row | None:
    """A collector stores the line as a text. If it has colour, journald stores its bytes."""
    if isinstance(line, list):
        with suppress(TypeError, ValueError):
            line = bytes(line).decode(errors="replace")
    if not isinstance(line, str):
        return None
    row = rows_in(line)[0]
    return row if row[1] else json_row(row[0])


def pasted_row(text: str) -> Row | None:
    """`wanted` and `have` explain a decline alone, so people copy them and nothing else."""
    wanted = "have=" in text and _WANTED_FIELD.search(text)
    if not wanted:
        return None
    head = _TENDERMINT_AT_NO_TIME if wanted[1] else _CONSOLE_AT_NO_TIME
    return rows_in(f"{head} {WANTED} {text.rpartition(WANTED)[2]}")[0]


def is_tendermint(row: Row) -> bool:
    return row[1].endswith("]") and not row[4]


def looks_like_a_log(start: str) -> bool:
    """By the first lines of a file."""
    for row in rows_in(start)[:200]:
        try:
            if (
                re.search(r"\d:\d\d", row[1])
                or (not row[1] and json_row(row[0]))
                or pasted_row(row[0])
            ):
                return True
        except CutShortError:
            return True
    return False


class Clock:
    """The minutes that a log has run for. Its lines may have a date, or only the time of day."""

    def __init__(self) -> None:
        self.elapsed = 0
        self.time = "\n"  # as the last line has it, to the minute; at first, as no line can
        self._last: tuple[bool, int] | None = None

    @property
    def shown(self) -> str:
        return self.time.replace("|", " ").replace("T", " ").strip()

    def see(self, head: str) -> None:
        if dated := _DATED.search(head):
            try:
                moment = datetime.fromisoformat(dated.group().replace("|", " "))
            except ValueError:
                return
            self._move(
                dated.group(), True, moment.toordinal() * _DAY + moment.hour * 60 + moment.minute
            )
        elif timed := _TIME_OF_DAY.search(head):
            hour = int(timed[1]) % 12 + 12 * (timed[3] == "PM") if timed[3] else int(timed[1])
            self._move(timed.group()[:-3].strip(), False, hour * 60 + int(timed[2]))

    def _move(self, time: str, is_dated: bool, minute: int) -> None:
        self.time = time
        was_dated, last = self._last or (not is_dated, 0)
        if was_dated == is_dated:
            step = minute - last if is_dated else (minute - last + _JITTER) % _DAY - _JITTER
            if -_JITTER <= step < 0:
                return
            self.elapsed += max(0, step)
        self._last = is_dated, minute


def minutes_between(head: str, later_head: str) -> int:
    clock = Clock()
    clock.see(head)
    if clock.time not in later_head:
        clock.see(later_head)
    return clock.elapsed
