"""The message and the `key=value` fields of one line."""

import json
import re

import orjson

from akash_sim.commands.logs.lines import CutShortError, Row

_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_MESSAGE_END = re.compile(r" [\w-]+=| {2}")
_PASSED_AS_A_KEY = ("resources", "dump")
_DECODER = json.JSONDecoder()


def body_of(row: Row) -> str:
    """All that follows the head."""
    text, head, _, _, fields = row
    return text if fields else text[len(head) :]


def message_of(row: Row) -> str:
    return _MESSAGE_END.split(body_of(row).strip(), maxsplit=1)[0]


def value_of(row: Row, key: str) -> str | None:
    """As text, and a structure as it is spelt. Raises `CutShortError`."""
    text, fields = row[0], row[4]
    if not isinstance(fields, str) and key in fields:
        value = fields[key]
        return value if isinstance(value, str) else _as_json(value)
    start = text.find(f" {key}=")
    if start >= 0:
        return _value_at(text, start + len(key) + 2)
    return _unquoted(text, key) if key in _PASSED_AS_A_KEY else None


def check_whole(row: Row, *keys: str) -> None:
    """Raises `CutShortError`. Counting brackets is enough for nearly every line."""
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
    """A line break or a tab becomes a space."""
    if "\\" not in text:
        return text
    parts = (part.replace('\\"', '"') for part in text.split("\\\\"))
    return "\\".join(_ESCAPED_SPACE.sub(" ", part) for part in parts)


def _unquoted(text: str, key: str) -> str | None:
    """Providers 0.3 and 0.4 pass JSON as a key, and it is printed without its quotes."""
    start = max(text.find(f" {key}["), text.find(f" {key}{{"))
    if start < 0:
        return None
    end = text.find("=(MISSING)", start)
    if end < 0:
        raise CutShortError
    return text[start + len(key) + 1 : end]
