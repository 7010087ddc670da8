"""Progress on standard error, for a terminal and only once a run has proved long."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from akash_sim.loading.progress import Progress

_PATIENCE = 1.0  # seconds
_TICK = 0.5  # seconds
_WHILE_READING = "reading the inputs: {elapsed}"
_WITH_A_TOTAL = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"


@contextmanager
def progress_bar(label: str) -> Iterator[Progress | None]:
    """Yield the `progress` of a library call. Until its first step, only the time is shown."""
    if not sys.stderr.isatty():
        yield None
        return

    from tqdm import tqdm  # slow to import

    columns, rows = shutil.get_terminal_size()  # tqdm draws nothing if a terminal gives no size
    bar = tqdm(
        desc=label,
        bar_format=_WHILE_READING,
        ncols=columns - 1,
        nrows=rows,
        delay=_PATIENCE,
        mininterval=_PATIENCE / 10,
        miniters=0,
        leave=False,
    )
    is_done = Event()

    def show(done: int, total: int) -> None:
        bar.total, bar.bar_format = total, _WITH_A_TOTAL
        bar.update(done - bar.n)

    def keep_time() -> None:
        """Keep the clock moving during one long step, such as parsing a long list."""
        while not is_done.wait(_TICK):
            bar.update(0)

    clock = Thread(target=keep_time, daemon=True)
    clock.start()
    try:
        yield show
    finally:
        is_done.set()
        clock.join()
        bar.close()
