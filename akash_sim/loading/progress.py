"""Telling the caller how far a long run has come."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[int, int], None]
"""A function that is told how many steps are done, and how many there are."""


class ProgressCounter:
    def __init__(self, progress: Progress | None, total: int) -> None:
        self._progress, self._total = progress, total
        self.done = 0

    def counting(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            yield item
            self.reach(self.done + 1)

    def finish(self) -> None:
        self.reach(self._total)

    def reach(self, done: int) -> None:
        self.done = min(done, self._total)
        if self._progress:
            self._progress(self.done, self._total)
