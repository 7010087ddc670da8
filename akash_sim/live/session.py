"""Many requests to Console and the chain: a few at a time, within a cap, and cached for minutes."""

import hashlib
import json
import os
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from threading import BoundedSemaphore
from typing import NamedTuple

import httpx
from platformdirs import user_cache_path

from akash_sim.live import SourceError, http
from akash_sim.live.background import too_slow

CACHE_SECONDS = 300
MOST_REQUESTS = 1000  # to Console and the chain in one run, retries and redirects included

_AT_ONCE = 12  # to one host
_ASKS_FOR_REST = (429, 503)


class Answer(NamedTuple):
    text: str
    fetched: datetime


class Session:
    """The requests of one run. Any number of threads may use it."""

    def __init__(self, *, is_cached: bool) -> None:
        self._folder = user_cache_path("akash-sim") if is_cached else None
        self._requests = count(1)
        self._turns: dict[str, BoundedSemaphore] = defaultdict(lambda: BoundedSemaphore(_AT_ONCE))
        self._resting_until: dict[bytes, float] = {}
        hooks = {"request": [self._count], "response": [self._note_a_rest]}
        self._client = http.new_client(verify=True, event_hooks=hooks)
        self._forget_what_is_old()

    def close(self) -> None:
        self._client.close()

    def get(self, url: str, deadline: float) -> Answer:
        """Fetch one page by a time of `time.monotonic`. Raises `SourceError`."""
        return self.remembered(url, partial(self._get, http.checked_url(url), deadline))

    def remembered(self, key: str, fetch: Callable[[], str]) -> Answer:
        """Return what `fetch` gave a moment ago for this key, or else call it."""
        path = self._folder and self._folder / f"{hashlib.sha256(key.encode()).hexdigest()}.answer"
        with suppress(OSError, ValueError):
            if path and 0 <= time.time() - (saved := path.stat().st_mtime) < CACHE_SECONDS:
                return Answer(path.read_text("utf-8"), datetime.fromtimestamp(saved, UTC))
        text = fetch()
        if path:
            _keep(path, text)
        return Answer(text, datetime.now(UTC))

    def _get(self, url: httpx.URL, deadline: float) -> str:
        with self._turns[url.host]:
            rest = self._resting_until.get(url.netloc, 0) - time.monotonic()
            if rest > 0 and time.monotonic() + rest >= deadline:
                raise SourceError("it asks for a rest that is longer than the timeout")
            time.sleep(max(0, rest))
            if (left := deadline - time.monotonic()) <= 0:
                raise too_slow()
            body = http.get(self._client, url, left)
        try:
            json.loads(body)  # so that a proxy's error page is never kept
            return body.decode()
        except (ValueError, RecursionError):
            raise SourceError("its answer is not JSON") from None

    def _count(self, request: httpx.Request) -> None:
        if next(self._requests) > MOST_REQUESTS:
            raise SourceError(f"this run has made its {MOST_REQUESTS:,} requests")

    def _note_a_rest(self, response: httpx.Response) -> None:
        """Hold back every request to a server that asks one of them to wait."""
        if response.status_code in _ASKS_FOR_REST:
            wait = http.seconds_to_wait(response.headers.get("Retry-After", ""))
            self._resting_until[response.request.url.netloc] = time.monotonic() + wait

    def _forget_what_is_old(self) -> None:
        with suppress(OSError):
            for path in self._folder.glob("*.answer*") if self._folder else ():
                if time.time() - path.stat().st_mtime > CACHE_SECONDS:
                    path.unlink()


def _keep(path: Path, text: str) -> None:
    """Save an answer in one step. A cache that cannot be written only costs time."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        draft.write_text(text, "utf-8")
        draft.replace(path)
