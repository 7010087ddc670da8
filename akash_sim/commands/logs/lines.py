"""The lines of a provider's log in any of its styles: their messages, fields and times.

A log may have millions of lines, so one pattern splits a whole block of them into plain tuples,
and a line is taken apart no further than is needed.
"""

import json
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

_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_MESSAGE_END = re.compile(r" [\w-]+=| {2}")
_PASSED_AS_A_KEY = ("resources", "dump")
_DECODER = json.JSONDecoder()


class CutShortError(Exception):
    """A line ends before its data does."""


def rows_in(block: str) -> list[Row]:
    """Split a block into rows. A line of JSON has no head, and is left for `json_row`."""
    return _ROW.findall(_without_colour(block if block.endswith("\n") else block + "\n"))


def _without_colour(block: str) -> str:
    """Strip the colour codes. A log has few codes and many of each, so each goes at once."""
    for _ in range(_USUAL_COLOURS):
        start = block.find("\x1b")
        code = start >= 0 and _COLOUR.search(block, start)
        if not code:
            return block
        block = block.replace(code[0], "")
    return _COLOUR.sub("", block)


def json_row(text: str) -> Row | None:
    """Return the row in a line of JSON, or None if it is no log's. Raises `CutShortError`."""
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
    """Return the row in a line that a collector stored. journald stores colour as bytes."""
    if isinstance(line, list):
        with suppress(TypeError, ValueError):
            line = bytes(line).decode(errors="replace")
    if not isinstance(line, str):
        return None
    row = rows_in(line)[0]
    return row if row[1] else json_row(row[0])


def pasted_row(text: str) -> Row | None:
    """Return a row for `wanted` and `have` alone, which people copy as they explain a decline."""
    wanted = "have=" in text and _WANTED_FIELD.search(text)
    if not wanted:
        return None
    head = _TENDERMINT_AT_NO_TIME if wanted[1] else _CONSOLE_AT_NO_TIME
    return rows_in(f"{head} {WANTED} {text.rpartition(WANTED)[2]}")[0]


def is_tendermint(row: Row) -> bool:
    return row[1].endswith("]") and not row[4]


def looks_like_a_log(start: str) -> bool:
    """Tell whether the first lines of a file are those of a provider's log."""
    try:
        return any(
            re.search(r"\d:\d\d", head) or (not head and json_row(text)) or pasted_row(text)
            for text, head, *_ in rows_in(start)[:200]
        )
    except CutShortError:
        return True


def body_of(row: Row) -> str:
    """Return all that follows the head."""
    text, head, _, _, fields = row
    return text if fields else text[len(head) :]


def message_of(row: Row) -> str:
    return _MESSAGE_END.split(body_of(row).strip(), maxsplit=1)[0]


def value_of(row: Row, key: str) -> str | None:
    """Return a field's value as text, and a structure as it is spelt. Raises `CutShortError`."""
    text, fields = row[0], row[4]
    if not isinstance(fields, str) and key in fields:
        value = fields[key]
        return value if isinstance(value, str) else _as_json(value)
    start = text.find(f" {key}=")
    if start >= 0:
        return _value_at(text, start + len(key) + 2)
    return _unquoted(text, key) if key in _PASSED_AS_A_KEY else None


def check_whole(row: Row, *keys: str) -> None:
    """Raise `CutShortError` if a field is cut short. Counting brackets mostly rules it out."""
    text = row[0]
    if text.count("{") != text.count("}") or text.count("[") != text.count("]"):
        for key in keys:
            value_of(row, key)


def _as_json(value: object) -> str | None:
    try:
        return orjson.dumps(value).decode()
    except orjson.JSONEncodeError:  # nested more deeply than anything that a provider logs
        return None


def _value_at(text: str, start: int) -> str:
    opening = text[start : start + 1]
    if opening == '"':
        quoted = _QUOTED.match(text, start)
        if quoted is None:
            raise CutShortError
        return _unescaped(quoted[1])
    if opening in ("[", "{"):
        try:
            return text[start : _DECODER.raw_decode(text, start)[1]]
        except (ValueError, RecursionError):
            raise CutShortError from None
    return text[start:].partition(" ")[0]


def _unescaped(text: str) -> str:
    """Undo the escapes in a quoted value. A line break or a tab becomes a space."""
    if "\\" not in text:
        return text
    parts = (part.replace('\\"', '"') for part in text.split("\\\\"))
    return "\\".join(_ESCAPED_SPACE.sub(" ", part) for part in parts)


def _unquoted(text: str, key: str) -> str | None:
    """Return the JSON that providers 0.3 and 0.4 pass as a key, and print without its quotes."""
    start = max(text.find(f" {key}["), text.find(f" {key}{{"))
    if start < 0:
        return None
    end = text.find("=(MISSING)", start)
    if end < 0:
        raise CutShortError
    return text[start + len(key) + 1 : end]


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
            minute = moment.toordinal() * _DAY + moment.hour * 60 + moment.minute
            self._move(dated.group(), True, minute)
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
