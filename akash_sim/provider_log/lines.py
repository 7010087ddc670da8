"""One line of a provider's log, in any of its styles, taken apart no further than is needed.

A log may have millions of lines, and most of them say nothing of an order.
"""

import json
import re
from enum import Enum
from typing import Any

from attrs import define

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_HEAD = re.compile(
    r"(?<!\S)(?:[DIEW]\[(\d{4}-\d\d-\d\d\|[0-9:.]+)\]|(?:DBG|INF|WRN|ERR|FTL|TRC)) +(?=\S)"
)
_HEAD_WITHIN = 400  # characters: the longest prefix that a collector may add
_ORDER = re.compile(r' order="?(?:order/)?(\w+/\d+/\d+/\d+)(?![^\s,"])')
_ID = re.compile(r"(?:order/)?(\w+/\d+/\d+/\d+)")
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_BARE = re.compile(r"\S*")
_ESCAPE = re.compile(r"\\(.)")
_MESSAGE_END = re.compile(r" [\w-]+=| {2}|$")
_DECODER = json.JSONDecoder()


class Style(Enum):
    TENDERMINT = "tendermint"
    CONSOLE = "console"
    JSON = "json"


class CutShortError(Exception):
    pass


@define
class Line:
    style: Style
    head: str  # holds the time
    body: str  # the message; in the text styles, the fields too
    fields: dict[str, Any] | None = None

    @property
    def message(self) -> str:
        end = _MESSAGE_END.search(self.body)
        return self.body[: end.start() if end else None].rstrip()

    def order(self) -> str | None:
        named = self.fields.get("order") if self.fields else None
        found = _ID.fullmatch(named) if isinstance(named, str) else _ORDER.search(self.body)
        return found[1] if found else None

    def value(self, key: str) -> str | None:
        """As text, and a structure as it is spelt. Raises `CutShortError`."""
        if self.fields and key in self.fields:
            value = self.fields[key]
            return value if isinstance(value, str) else json.dumps(value)
        start = self.body.find(f" {key}=")
        return self._unquoted(key) if start < 0 else _value_at(self.body, start + len(key) + 2)

    def _unquoted(self, key: str) -> str | None:
        """Providers 0.3 and 0.4 pass JSON as a key, and it is printed without its quotes."""
        start = max(self.body.find(f" {key}["), self.body.find(f" {key}{{"))
        if start < 0:
            return None
        end = self.body.find("=(MISSING)", start)
        if end < 0:
            raise CutShortError
        return self.body[start + len(key) + 1 : end]


def _value_at(text: str, start: int) -> str:
    opening = text[start : start + 1]
    if opening == '"':
        quoted = _QUOTED.match(text, start)
        if quoted is None:
            raise CutShortError
        return _ESCAPE.sub(_unescaped, quoted[1]) if "\\" in quoted[1] else quoted[1]
    if opening in ("[", "{"):
        try:
            return text[start : _DECODER.raw_decode(text, start)[1]]
        except (ValueError, RecursionError):
            raise CutShortError from None
    bare = _BARE.match(text, start)
    return bare.group() if bare else ""


def _unescaped(escape: re.Match[str]) -> str:
    return " " if escape[1] in "nrt" else escape[1]


def parse_line(text: str) -> Line | None:
    """None for a line in no known style. Raises `CutShortError`."""
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    head = None if text.startswith("{") else _HEAD.search(text, 0, _HEAD_WITHIN)
    if head and head[1]:
        return Line(Style.TENDERMINT, head[1], text[head.end() :])
    # A level may also be a word in the message of a JSON line that has a prefix.
    if head and '{"' not in (prefix := text[: head.start()]):
        return Line(Style.CONSOLE, prefix, text[head.end() :])
    start = text.find('{"', 0, _HEAD_WITHIN)
    return None if start < 0 else _json_line(text, start)


def _json_line(text: str, start: int) -> Line | None:
    try:
        fields, _ = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        if text.startswith(('{"level"', '{"log"'), start):
            raise CutShortError from None
        return None
    if isinstance(wrapped := fields.get("log"), str):  # as Docker and Fluent Bit store a line
        return parse_line(wrapped)
    message = fields.get("message") or fields.get("msg") or fields.get("_msg")
    if not isinstance(message, str) or "level" not in fields:
        return None
    return Line(
        Style.JSON, str(fields.get("time") or fields.get("ts") or text[:start]), message, fields
    )


def looks_like_a_log(start: str) -> bool:
    """By the first lines of a file."""
    for text in start.splitlines()[:200]:
        try:
            line = parse_line(text)
        except CutShortError:
            return True
        if line and (line.style is not Style.CONSOLE or re.search(r"\d:\d\d", line.head)):
            return True
    return False
