"""The time of a log's lines."""

import re
from datetime import datetime

_DATED = re.compile(r"\d{4}-\d\d-\d\d[T| ]\d\d:\d\d")
_TIME_OF_DAY = re.compile(r"(\d\d?):(\d\d)(?::[\d.]+)?([AP]M)?(?=[ \t]+[A-Z]{3,5}$|\")")
_DAY = 24 * 60
_JITTER = 60  # a step back of fewer minutes is lines out of order, and no new day


class Clock:
    """The minutes that a log has run for. Its lines may have a date, or only the time of day."""

    def __init__(self) -> None:
        self.elapsed = 0
        self.has_run_backwards = False
        self.time = "\n"  # as the last line has it, to the minute; at first, as no line can
        self._last: tuple[bool, int] | None = None

    @property
    def has_times(self) -> bool:
        return self._last is not None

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
            self._move(timed.group(), False, hour * 60 + int(timed[2]))

    def _move(self, time: str, is_dated: bool, minute: int) -> None:
        self.time = time
        was_dated, last = self._last or (not is_dated, 0)
        if was_dated == is_dated:
            step = minute - last if is_dated else (minute - last + _JITTER) % _DAY - _JITTER
            if -_JITTER <= step < 0:
                return
            self.elapsed += max(0, step)
            self.has_run_backwards |= step < 0
        self._last = is_dated, minute


def minutes_between(head: str, later_head: str) -> int:
    clock = Clock()
    clock.see(head)
    if clock.time not in later_head:
        clock.see(later_head)
    return clock.elapsed
