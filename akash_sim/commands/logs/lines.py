"""The lines of a provider's log in any of its styles: their messages and fields.

A log may have millions of lines, so one pattern splits a whole block of them into plain tuples,
and a line is taken apart no further than is needed.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from akash_sim.commands.logs import fast_json
from akash_sim.commands.logs.messages import KNOWN, WANTED

Row = tuple[str, str, str, str, Mapping[str, Any] | str]
"""The text, its head with the time, a known message, the order's id, and the fields of JSON.

What a line lacks is an empty text. Only a line in a known style has a head. Provider 0.16.5 logs
its fields as JSON too, and those are left in the text until one is asked for.
"""

_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_USUAL_COLOURS = 12
_TENDERMINT = r"[DIEW]\[[0-9|:.-]{19,30}+\]"
_CONSOLE = r"(?<![^ \t\n])(?:DBG|INF|WRN|ERR|FTL|TRC)"
_PREFIX = r'(?:[^\n{]|\{(?!")){0,400}?'  # as from `--timestamps`, journald or a collector
_OWNER = r'[^\s/"=,]++'  # people shorten it, or put a word in its place
_ID = rf"(?:order/)?+({_OWNER}/[0-9]++/[0-9]++/[0-9]++)"
_PLAIN_LEVELS = ("DEBUG", "INFO", "WARN", "ERROR", "FATAL", "PANIC")
# A collector may put a level of its own before a line in an older style.
_PLAIN = (
    rf"(?<![^ \t\n])(?:{'|'.join(_PLAIN_LEVELS)})"
    rf"(?![^\n{{]{{0,100}}?(?:{_TENDERMINT}|{_CONSOLE}) )"
)
# JSON as 0.16.5 lays out most lines. Any other is left for `json_row`, which is slower.
_JSON = r'\{"level":"\w++","time":"[^"\n]*+","module":"[^"\n]*+","message":"(?=[^"\n]*+","[ol]id")'
# Likewise the plain style, with nothing before it. Looking for a prefix takes twice as long.
_BARE_PLAIN = rf'[0-9T:.Z+-]++[ \t](?:{"|".join(_PLAIN_LEVELS)})(?=[ \t][a-z][A-Za-z \t.,:-]*+\{{")'
_HEAD = rf"{_JSON}|{_BARE_PLAIN}|{_PREFIX}(?:{_TENDERMINT}|{_CONSOLE}|{_PLAIN})(?=[ \t])"
_MESSAGE = rf"[ \t]*+(?:(?:[\w./-]++[ \t]++)??({KNOWN.pattern}))?+"  # perhaps after a module
_ORDER = rf'(?:[^"\n]{{0,200}}+"(?:,")?+oid": ?"|(?:[^=\n]*+=)+?(?<= order=)"?){_ID}(?![^\n ,"])'
_ROW = re.compile(rf"((?:({_HEAD}){_MESSAGE}(?:{_ORDER})?+)?+.*+)()\n")
_ID_ALONE, _ORDER_IN_MESSAGE = re.compile(_ID), re.compile(_ORDER)
_LATER_ORDER = re.compile(rf'"oid": ?"{_ID}"')
_LEASE = re.compile(rf'(?:"lid": ?"| lease(?:I[Dd])?="?| LeaseID="?){_ID}/')
_DEPLOYMENT = re.compile(rf'(?:"did": ?"| deployment="?)({_OWNER}/[0-9]++)')
_JSON_FIELDS = re.compile(r'(?:^|[ \t])(?=\{")')
_HEADS_BEFORE_JSON = ('"', *_PLAIN_LEVELS)
_RENAMED = {"max-price": "max_price", "err": "error"}
_TROUBLE = re.compile(r'ERR|WA?RN|F(?:TL|ATAL)|PANIC|[EW]\[\d|"(?:error|warn|fatal|panic)')
# What the chart's scripts print among the provider's lines, and what Go prints as it crashes.
_OF_A_SCRIPT = (
    r"==> \[|\+{1,4} |Akash (?:RPC|node) |ACTION: |PROVIDER_ADDRESS |panic: |fatal error: "
)
_STACK = r"goroutine \d|created by |\[signal |\t\S+\.(?:go|s):\d|[\w./-]+\.[\w.*()\[\]-]+(?:\(|$)"
_TIMESTAMP = r"(?:\d{4}-\d\d-\d\dT\S+ )?"  # as from `kubectl logs --timestamps`
_SCRIPT_LINE = re.compile(rf"{_TIMESTAMP}(?:{_OF_A_SCRIPT})")
_UNSTYLED = re.compile(rf"{_TIMESTAMP}(?=(?:{_OF_A_SCRIPT}|Error: )|({_STACK}))")
_OF_THE_BID_ENGINE = re.compile(r"bidengine-(?:order|service)\b.*/[0-9]+/[0-9]+/[0-9]")
_JSON_WITHIN = 400  # characters
WRAPPER_KEYS = ("log", "message", "MESSAGE", "line")  # Docker, Vector, journald, Loki
_WANTED_FIELD = re.compile(r'(?<!\S)wanted=(?:\{"|("\{Name:))')
_TENDERMINT_AT_NO_TIME, _CONSOLE_AT_NO_TIME = "D[0000-00-00|00:00:00.000]", "DBG"

_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_MESSAGE_END = re.compile(r' [\w-]+=| {2}|[ \t]\{"|","')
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
        fields = fast_json.loads(text[start:])
    except fast_json.UNUSABLE:
        if text.startswith(('{"level"', '{"log"'), start):
            raise CutShortError from None
        return None

    message = fields.get("message") or fields.get("msg") or fields.get("_msg")
    if not isinstance(message, str) or "level" not in fields:
        return _unwrapped(next(filter(None, map(fields.get, WRAPPER_KEYS)), None))
    time = fields.get("time") or fields.get("ts")
    if not time:
        if wrapped := _unwrapped(message):  # a collector may add a level of its own
            return wrapped
        time = text[:start] or "at no time"
    known, order = KNOWN.match(message), fields.get("oid") or fields.get("order")
    named = (
        _ID_ALONE.fullmatch(order) if isinstance(order, str) else _ORDER_IN_MESSAGE.match(message)
    )
    head = f'{time}"{fields["level"]}"'
    return message, head, known[0] if known else "", named[1] if named else "", fields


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


def is_of_0_16_5(row: Row) -> bool:
    """Tell whether a line names its order or lease as only provider 0.16.5 and later do."""
    text, fields = row[0], row[4]
    return "oid" in fields or "lid" in fields if fields else '"oid":' in text or '"lid":' in text


def is_trouble(row: Row) -> bool:
    """Tell whether a line's level is a warning or worse."""
    return _TROUBLE.search(row[1]) is not None


def unstyled(text: str) -> tuple[str, bool] | None:
    """Return a line of a start-up script or of a crash, and whether it is part of a stack."""
    found = _UNSTYLED.match(text)
    return (text[found.end() :], found[1] is not None) if found else None


def with_its_order(row: Row) -> Row:
    """Return a row with its order's id, where that is not the first field as it usually is."""
    named = _LATER_ORDER.search(row[0])
    return (*row[:3], named[1], row[4]) if named else row


def lease_in(row: Row) -> str | None:
    """Return the id of the order whose lease a line is about, or else `OWNER/DSEQ`."""
    text = (_as_json(row[4]) or "") if row[4] else row[0]
    found = _LEASE.search(text) or _DEPLOYMENT.search(text)
    return found[1] if found else None


def looks_like_a_log(start: str) -> bool:
    """Tell whether the first lines of a file are those of a provider's log."""
    if _OF_THE_BID_ENGINE.search(start):
        return True
    try:
        return any(
            (message or re.search(r"\d:\d\d", head))
            or (not head and json_row(text))
            or pasted_row(text)
            or _SCRIPT_LINE.match(text)
            for text, head, message, *_ in rows_in(start)[:200]
        )
    except CutShortError:
        return True


def body_of(row: Row) -> str:
    """Return all that follows the head."""
    text, head, _, _, fields = row
    return text if fields else text[len(head) :]


def message_of(row: Row) -> str:
    body, known = body_of(row).strip(), row[2]
    from_the_message = body[max(0, body.find(known)) :]  # the plain style has a module before it
    return known + _MESSAGE_END.split(from_the_message.removeprefix(known), maxsplit=1)[0]


def whole_text(row: Row) -> str:
    """Return a line's message, its error and what it waits for, in any style."""
    fields = row[4]
    if isinstance(fields, str):
        return row[0]
    error = fields.get("err") or fields.get("error") or ""
    return f"{row[0]} {error} {fields.get('waitable', '')}"


def value_of(row: Row, key: str) -> str | None:
    """Return a field's value as text, and a structure as it is spelt. Raises `CutShortError`."""
    text, fields = row[0], row[4]
    if not fields and row[1].endswith(_HEADS_BEFORE_JSON):
        fields = _fields_in(text)
    if not isinstance(fields, str):
        value = fields[key] if key in fields else fields.get(_RENAMED.get(key, ""))
        if value is not None:
            return value if isinstance(value, str) else _as_json(value)
    start = text.find(f" {key}=")
    if start >= 0:
        return _value_at(text, start + len(key) + 2)
    return _unquoted(text, key) if key in _PASSED_AS_A_KEY else None


@lru_cache(maxsize=4)  # a line is mostly asked for several fields in turn
def _fields_in(text: str) -> Mapping[str, Any]:
    start = _JSON_FIELDS.search(text)
    try:
        fields: Mapping[str, Any] = fast_json.loads(text[start.end() :]) if start else {}
    except fast_json.UNUSABLE:
        raise CutShortError from None
    return fields


def check_whole(row: Row, *keys: str) -> None:
    """Raise `CutShortError` if a field is cut short. Counting brackets mostly rules it out."""
    text = row[0]
    if text.count("{") != text.count("}") or text.count("[") != text.count("]"):
        for key in keys:
            value_of(row, key)


def _as_json(value: object) -> str | None:
    try:
        return fast_json.dumps(value).decode()
    except fast_json.UNUSABLE:  # nested more deeply than anything that a provider logs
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
