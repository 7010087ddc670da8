"""A fault of ours must never read as a decline, nor print what the files hold."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path

import typer

_OUR_FAULT = 70


def guarded(command: Callable[[], object]) -> None:
    try:
        command()
    except Exception as fault:
        frames = traceback.extract_tb(fault.__traceback__)[-3:]
        places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
        typer.echo(
            f"akash-sim failed through a fault of its own: {type(fault).__name__} at {places}\n"
            "This says nothing about the bid. Please report it.",
            err=True,
        )
        sys.exit(_OUR_FAULT)
