"""The process around a command: its streams, its signals, and how it ends on a fault."""

import os
import re
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from pathlib import Path
from typing import NoReturn, TextIO

_STOPPING_SIGNALS = ("SIGTERM", "SIGHUP")
_URL = re.compile(r"\w+://\S+")


class ExitStatus(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    OUR_FAULT = 70


def prepare() -> None:
    """Open what the parent has closed, and let a signal unwind the stack as Ctrl-C does."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 - it stays open
    for name in _STOPPING_SIGNALS:
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is signal.SIG_DFL:  # `nohup` ignores one
            signal.signal(number, lambda number, _: sys.exit(128 + number))


@contextmanager
def urls_masked_in_errors() -> Iterator[None]:
    """Mask the URLs in Typer's errors, which repeat the argument that they refuse."""
    try:
        yield
    except Exception as error:
        message = getattr(error, "message", None)
        if isinstance(message, str) and _URL.search(message):
            from akash_sim.source.secrets import masked

            vars(error)["message"] = masked(message)
        raise


def fail(fault: Exception) -> NoReturn:
    """End on an exception. That must never read as a decline, nor print what files hold."""
    status = ExitStatus.BAD_INPUT
    if isinstance(fault, OSError):
        said = f"error: akash-sim cannot go on: {_cause_of(fault)}"
    else:
        frames = traceback.extract_tb(fault.__traceback__)[-3:]
        places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
        said = f"akash-sim failed through a fault of its own: {type(fault).__name__} at {places}"
        status = ExitStatus.OUR_FAULT
    with suppress(OSError):
        print(f"{said}\nThis says nothing about the bid.", file=sys.stderr, end="")
        print(" Please report it." if status is ExitStatus.OUR_FAULT else "", file=sys.stderr)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            discard(stream)
    sys.exit(status)


def _cause_of(fault: OSError) -> str:
    try:
        Path.cwd()
    except OSError:
        return "the working directory has been deleted"
    return fault.strerror or type(fault).__name__


def discard(stream: TextIO) -> None:
    """Send the rest of a stream nowhere, or Python would fail again as it flushes at the end."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
