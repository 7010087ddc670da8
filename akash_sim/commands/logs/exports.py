"""The lines in what a log store exports: one JSON document, or CSV."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from io import StringIO
from typing import Any

from akash_sim.commands.logs import fast_json
from akash_sim.commands.logs.lines import WRAPPER_KEYS, CutShortError, json_row
from akash_sim.source.text import SAVE_IT_WHOLE, UnreadableError

_LINE_KEYS = (*WRAPPER_KEYS, "Line", "Message", "@message", "textPayload", "body")
_TIME_KEYS = ("timestamp", "tsNs", "@timestamp", "time", "Time", "ts", "date")
_ARRAY = re.compile(r'\s*\[\s*[{\["]')
_CSV_HEADING = re.compile(r'(?:"?[\w@. -]{1,60}"?,){1,60}"?[\w@. -]{1,60}"?\r?\n')
_DEEPEST = 10


def is_an_export(start: str) -> bool:
    if heading := _CSV_HEADING.match(start):
        return any(name.strip('"\r\n') in _LINE_KEYS for name in heading[0].split(","))
    first = start.lstrip().partition("\n")[0]
    with suppress(CutShortError):
        holds_lists = start.lstrip().startswith(("{\n ", "{\n\t")) or (
            first.startswith('{"') and ":[" in first.replace(" ", "")
        )
        return bool(_ARRAY.match(start)) or (holds_lists and json_row(first) is None)
    return False


def lines_in(name: str, text: str) -> list[str]:
    """Return an export's lines, each after the store's own time. Raises `UnreadableError`."""
    try:
        is_csv = _CSV_HEADING.match(text)
        document = list(csv.DictReader(StringIO(text))) if is_csv else fast_json.loads(text)
    except (csv.Error, *fast_json.UNUSABLE):
        if text.lstrip().startswith('{"'):
            return text.split("\n")  # a document on each line
        message = f"`{name}` starts as a log store's export, and is cut off or damaged"
        raise UnreadableError(message, remedy=SAVE_IT_WHOLE) from None
    return [line for entry in _entries(document, _DEEPEST) for line in entry.splitlines()]


def _entries(value: Any, depth: int) -> Iterator[str]:
    """Find the entries wherever a store nests them."""
    match value:
        case [str() as time, str() as line, *_] if time.isdecimal():  # Loki's pair
            yield _timed(time, line)
        case list() if depth:
            for item in value:
                yield from [item] if isinstance(item, str) else _entries(item, depth - 1)
        case {"level": _, "module": _}:  # the provider's own line, which the store has parsed
            yield fast_json.dumps(value).decode()
        case dict() if lines := [
            value[key] for key in _LINE_KEYS if isinstance(value.get(key), str)
        ]:
            yield _timed(next(filter(None, map(value.get, _TIME_KEYS)), ""), lines[0])
        case dict() if depth:
            for inner in value.values():
                yield from _entries(inner, depth - 1)


def _timed(time: object, line: str) -> str:
    """Put the store's time before a line: the console style has no date, and no seconds."""
    text = str(time)
    if text.isdecimal() and len(text) in (10, 13, 16, 19):  # from seconds to nanoseconds
        text = f"{datetime.fromtimestamp(int(text[:10]), UTC):%FT%T}.{text[10:] or 0}Z"
    return f"{text} {line}" if re.match(r"\d{4}-\d\d-\d\d[T ]\d", text) else line
