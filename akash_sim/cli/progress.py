"""Progress on standard error, for a terminal and only once a run has proved long."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread

import typer

from akash_sim.commands.progress import Progress

_PATIENCE = 1.0  # seconds
_TICK = 1.0  # seconds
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


@contextmanager
def reading_shown(bar: Progress | None) -> Iterator[Progress | None]:
    """A long list is parsed in one step, so a thread counts the seconds until `bar` takes over."""
    if bar is None:
        yield None
        return
    is_read, started = Event(), time.monotonic()

    def count_seconds() -> None:
        line = ""
        while not is_read.wait(_TICK):
            line = f"reading the inputs: {time.monotonic() - started:.0f} s"
            typer.echo(f"\r{line}", nl=False, err=True)
        if line:
            typer.echo(f"\r{' ' * len(line)}\r", nl=False, err=True)

    clock = Thread(target=count_seconds, daemon=True)

    def stop() -> None:
        is_read.set()
        clock.join()

    def show(done: int, total: int) -> None:
        stop()
        bar(done, total)

    clock.start()
    try:
        yield show
    finally:
        stop()
