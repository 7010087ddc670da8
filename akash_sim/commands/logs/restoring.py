"""A log as people bring it, made again as the provider wrote it: whole lines, oldest first.

Most logs need none of this, and are streamed. One that does is held in memory.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import accumulate, chain, count, pairwise

from attrs import Factory, define

from akash_sim.commands.logs import exports
from akash_sim.commands.logs.history import progress_of
from akash_sim.commands.logs.lines import Row, rows_in, unstyled
from akash_sim.commands.logs.messages import MEANINGS, Stage
from akash_sim.source.paste import as_plain_text, is_a_mark, without_prefixes
from akash_sim.source.text import UnreadableError

MAX_RESTORED = 32 * 2**20  # characters

_LOOKED_AT = 2**20
_LINES_IN_A_BLOCK = 2000
_NARROWEST = 40  # of a terminal
_MOST_PIECES = 20  # that rotated logs were joined from
_DATED = r"(\d{4}-\d\d-\d\d)[T| ](\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)"
_IN_A_HEAD = re.compile(_DATED)
_IN_JSON = re.compile(rf'(?:^|"(?:time|ts|@?timestamp)": ?"){_DATED}')
_TIME_OF_DAY = re.compile(r"\b(\d\d?):(\d\d)([AP])M")
_JSON_LINE = re.compile(r'\{"(?:level|time|log|message|stream|ts)"')
_OWN_FIELD = re.compile(r'(?:^| )(?:order|module|lease)=|"[ol]id":')
_DAY = 24 * 60

_EXPORTED = "is a log store's export; a line's number counts its entries"
_JOINED = "was wrapped, and its lines are joined again"
_TURNED = "is newest first, and is read from its end"
_SORTED = "is out of order, and is read by its times"

_Numbered = list[tuple[int, str]]


@define
class Restored:
    blocks: Iterable[str]
    numbers: Iterator[int] = Factory(lambda: count(1))  # of its lines, in the file
    steps: list[str] = Factory(list)  # what was undone, as assumptions
    is_shuffled: bool = False  # and that could not be undone


def restored(name: str, blocks: Iterator[str]) -> Restored:
    """Return a log's blocks, fit to be scanned. Raises `UnreadableError`."""
    blocks = (block.replace("\N{NO-BREAK SPACE}", " ") for block in blocks)
    held = _up_to(_LOOKED_AT, blocks)
    start = "".join(held)[:_LOOKED_AT]
    is_export = exports.is_an_export(start)
    steps = [] if is_export else _mend(_numbered(start)).steps
    if not is_export and not steps:
        return Restored(chain(held, blocks), is_shuffled=_Order(rows_in(start)).is_shuffled)

    held += _up_to(MAX_RESTORED - len(start), blocks)
    if sum(map(len, held)) < MAX_RESTORED:
        return _whole(name, "".join(held), is_export)
    if steps == [_SORTED]:  # the scan notices where time runs backwards
        return Restored(chain(held, blocks))
    raise UnreadableError(
        f"`{name}` is wrapped, newest first or one export, and that is undone only up to "
        f"{MAX_RESTORED >> 20} MiB",
        remedy="save it as plain lines, oldest first; `tac FILE` turns one round",
    )


def first_moment(start: str) -> float | None:
    """Return the earliest dated time in the start of a log."""
    return min(filter(None, map(_moment, rows_in(start))), default=None)


def _up_to(size: int, blocks: Iterator[str]) -> list[str]:
    held = []
    while size > 0 and (block := next(blocks, None)) is not None:
        held.append(block)
        size -= len(block)
    return held


def _numbered(text: str) -> _Numbered:
    plain = as_plain_text(text)
    if plain.startswith(">"):
        plain = without_prefixes(plain)
    return list(enumerate(plain.removesuffix("\n").split("\n"), start=1))


def _whole(name: str, text: str, is_export: bool) -> Restored:
    log = _mend(
        _numbered("\n".join(exports.lines_in(name, text)) if is_export else text), is_export
    )
    log.steps = [f"{name} {step}" for step in ([_EXPORTED] if is_export else []) + log.steps]
    return log


def _mend(lines: _Numbered, is_export: bool = False) -> Restored:
    steps = []
    if joined := _unwrapped(lines):
        lines, steps = joined, [_JOINED]
    order = _Order(_rows(lines))
    if order.is_backwards:
        lines = lines[::-1]
        order = _Order(_rows(lines))
        steps.append(_TURNED)
    if order.needs_sorting or (is_export and order.steps_back):  # a store groups lines by stream
        lines = [lines[index] for index in order.by_time()]
        order = _Order(_rows(lines))
        steps.append(_SORTED)

    starts = range(0, len(lines), _LINES_IN_A_BLOCK)
    blocks = (_text(lines[start : start + _LINES_IN_A_BLOCK]) for start in starts)
    return Restored(blocks, (number for number, _ in lines), steps, order.is_shuffled)


def _text(lines: _Numbered) -> str:
    return "".join(f"{text}\n" for _, text in lines)


def _rows(lines: _Numbered) -> list[Row]:
    return rows_in(_text(lines))


def _unwrapped(lines: _Numbered) -> _Numbered | None:
    """Join the lines that a terminal or a mail program has broken. None if nothing has."""
    texts = [text for _, text in lines]
    starts = [
        bool(head or _JSON_LINE.search(text[:400]) or unstyled(text) or is_a_mark(text))
        for text, head, *_ in _rows(lines)
    ]
    rests = [n for n in range(1, len(texts)) if not starts[n] and texts[n].strip() and texts[n - 1]]
    if len(rests) < 2 or not any(starts):
        return None

    width, at_the_edge = Counter(len(texts[n - 1]) for n in rests).most_common(1)[0]
    fit = sum(len(text) <= width for text in texts)
    is_at_a_column = width >= _NARROWEST and 2 * at_the_edge > len(rests) and fit >= len(texts) - 2
    is_at_spaces = 4 * sum(bool(_OWN_FIELD.search(texts[n])) for n in rests) > sum(starts)
    if not is_at_a_column and not is_at_spaces:
        return None

    joined: list[tuple[int, list[str]]] = []
    for index, (number, text) in enumerate(lines):
        before = texts[index - 1] if index else ""
        # A terminal drops the spaces at the end of a line.
        is_full = len(before) >= width - 1 or "module=" in text
        is_a_rest = text.strip() and before and (not starts[index] or _only_seems_to_start(text))
        if is_a_rest and (is_full or not is_at_a_column):
            joined[-1][1].append(text if is_at_a_column and len(before) >= width else f" {text}")
        else:
            joined.append((number, [text]))
    return [(number, "".join(parts)) for number, parts in joined]


def _only_seems_to_start(text: str) -> bool:
    """Tell whether a line passes for a frame of a stack, as the end of a price or a name can."""
    found = unstyled(text)
    return found is not None and found[1] and "(" not in text and "\t" not in text


def _moment(row: Row) -> float | None:
    found = _IN_A_HEAD.search(row[1]) if row[1] else '{"' in row[0] and _IN_JSON.search(row[0])
    try:
        moment = datetime.fromisoformat(f"{found[1]}T{found[2]}") if found else None
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else None


class _Order:
    """What the times of a log's lines, and the steps of its orders, show of their order."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._moments = list(map(_moment, rows))
        dated = [moment for moment in self._moments if moment]
        self._times = [later - earlier for earlier, later in pairwise(dated) if later != earlier]
        self._minutes = [] if dated else list(_steps_in_minutes(rows))
        self._stages = list(_steps_in_stages(rows))
        # Of lines with the same time, an order's steps come in turn, and then all else.
        meanings = (MEANINGS.get(row[2]) for row in rows)
        self._ranks = [stage if isinstance(stage, Stage) else max(Stage) + 1 for stage in meanings]

    @property
    def is_backwards(self) -> bool:
        steps = [*self._times, *self._minutes, *self._stages]
        return sum(step < 0 for step in steps) > max(1, 2 * len(steps) // 3)

    @property
    def needs_sorting(self) -> bool:
        jumps = sum(step < -1 for step in self._times)  # goroutines log a moment out of turn
        return 0 < jumps <= _MOST_PIECES or (self.is_shuffled and self.steps_back)

    @property
    def steps_back(self) -> bool:
        return min(self._times, default=0) < 0

    @property
    def is_shuffled(self) -> bool:
        return sum(step < 0 for step in self._stages) > max(1, len(self._stages) // 5)

    def by_time(self) -> list[int]:
        """Return the lines' indices by time. A line without one stays after the one before it."""
        times = list(accumulate(self._moments, lambda last, moment: moment or last, initial=0.0))
        keys = [(time or 0.0, rank) for time, rank in zip(times[1:], self._ranks, strict=True)]
        return sorted(range(len(keys)), key=keys.__getitem__)


def _steps_in_minutes(rows: Sequence[Row]) -> Iterator[int]:
    found = filter(None, (_TIME_OF_DAY.search(row[1]) for row in rows))
    minutes = ((int(time[1]) % 12 + 12 * (time[3] == "P")) * 60 + int(time[2]) for time in found)
    for earlier, later in pairwise(minutes):
        if later != earlier:
            yield (later - earlier + _DAY // 2) % _DAY - _DAY // 2


def _steps_in_stages(rows: Sequence[Row]) -> Iterator[int]:
    reached: dict[str, Stage] = {}
    for _, _, message, order_id, _ in rows:
        stage = progress_of((message,)).stage if order_id and message in MEANINGS else Stage.SEEN
        if stage is not Stage.SEEN:
            if step := stage - reached.get(order_id, stage):
                yield step
            reached[order_id] = stage
