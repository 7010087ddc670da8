"""A progress bar on standard error, for a terminal and only once a run has proved long."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import typer

from akash_sim.api.progress import Progress

_PATIENCE = 1.0  # seconds
_STEPS = 200


@contextmanager
def progress_bar(label: str) -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return

    shows_from, bar = time.monotonic() + _PATIENCE, None
    with ExitStack() as stack:

        def show(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and time.monotonic() >= shows_from:
                bar = stack.enter_context(
                    typer.progressbar(length=_STEPS, label=label, file=sys.stderr, show_eta=False)
                )
            if bar is not None:
                bar.update(done * _STEPS // total - bar.pos)

        yield show
