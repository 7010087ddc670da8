"""Work in threads that can be left behind, so that no server can hold up a run or its end."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import ParamSpec, TypeVar

from akash_sim.live import SourceError

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def in_background(
    work: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> Future[_Result]:
    outcome = Future[_Result]()

    def run() -> None:
        try:
            outcome.set_result(work(*args, **kwargs))
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome


def result_by(outcome: Future[_Result], deadline: float) -> _Result:
    """Wait until a time of `time.monotonic`. Raises `SourceError` if that is not enough."""
    try:
        return outcome.result(max(0.0, deadline - time.monotonic()))
    except TimeoutError:
        raise too_slow() from None


def too_slow() -> SourceError:
    return SourceError("it did not answer in time", "`--timeout SECONDS` allows more time")
