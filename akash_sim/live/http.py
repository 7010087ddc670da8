"""Fetching a URL: within a time limit, with a few retries, and with the chain's pages followed."""

import json
import os
import time
from contextlib import closing
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache
from ssl import SSLContext
from typing import Any

import httpx

from akash_sim.inputs.formats.chain import NO_RECORD
from akash_sim.live import SourceError
from akash_sim.live.background import in_background, result_by, too_slow
from akash_sim.source.files import MAX_BYTES
from akash_sim.source.secrets import masked

MAX_PAGES = 1000

_PAUSES = (0.25, 1.0)  # seconds before the second attempt, and before the third and last
_WORTH_RETRYING = frozenset({408, 429, 500, 502, 503, 504})
_CONNECT_SECONDS = 5.0
_MOST_REDIRECTS = 5
_LISTS = ("providers", "orders", "bids", "leases")
_TOO_LARGE = f"its answer is larger than the limit of {MAX_BYTES >> 20} MiB"


class _TransientError(SourceError):
    """A failure after which another attempt may succeed."""

    wait = 0.0  # seconds, if the server has asked for that


def download(url: str, *, timeout: float, insecure: bool) -> tuple[bytes, SourceError | None]:
    """Return the body, and the error that cut a list off after its first pages, if one did.

    `timeout` is for each page, with its retries. Raises `SourceError`.
    """
    with new_client(not insecure) as client:
        address = checked_url(url)
        body = get(client, address, timeout)
        first = _page(body)
        return _all_pages(client, address, timeout, first) if first else (body, None)


def new_client(verify: bool | SSLContext, **settings: Any) -> httpx.Client:
    try:
        if verify is True:
            verify = _public_trust(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
        return httpx.Client(verify=verify, **settings)
    except (ImportError, OSError, ValueError):
        raise SourceError("the environment's proxy or certificate settings are unusable") from None


@lru_cache(maxsize=1)
def _public_trust(*settings: str | None) -> SSLContext:
    """Load the public authorities once for these settings, as that takes longer than a request."""
    return httpx.create_ssl_context()


def checked_url(url: str) -> httpx.URL:
    try:
        return httpx.URL(url)
    except httpx.InvalidURL:
        raise SourceError("it is not a valid URL") from None


def _page(body: bytes) -> dict[str, Any] | None:
    """Return `body` parsed, if it is a page of one of the chain's lists."""
    try:
        page = json.loads(body) if b'"pagination"' in body else None
    except (ValueError, RecursionError):
        return None  # the reader says what is wrong with it
    if not isinstance(page, dict) or not isinstance(page.get("pagination"), dict):
        return None
    return page if any(isinstance(page.get(key), list) for key in _LISTS) else None


def _all_pages(
    client: httpx.Client, url: httpx.URL, timeout: float, whole: dict[str, Any]
) -> tuple[bytes, SourceError | None]:
    listed = next(key for key in _LISTS if isinstance(whole.get(key), list))
    pagination, size = whole["pagination"], 0
    seen: set[str] = set()
    stopped_by = None
    try:
        while key := str(pagination.get("next_key") or ""):
            if key in seen or len(seen) + 1 == MAX_PAGES:
                raise SourceError(f"its pages did not come to an end after {len(seen) + 1}")
            seen.add(key)
            body = get(client, _next_page(url, key), timeout)
            page, size = _page(body), size + len(body)
            if size > MAX_BYTES:
                raise SourceError(_TOO_LARGE)
            if page is None or not isinstance(page.get(listed), list):
                raise SourceError(f"page {len(seen) + 1} is not a page of the same list")
            whole[listed] += page[listed]
            pagination["next_key"] = page["pagination"].get("next_key")
    except SourceError as error:
        stopped_by = error
    return json.dumps(whole).encode(), stopped_by


def _next_page(url: httpx.URL, key: str) -> httpx.URL:
    try:
        return url.copy_remove_param("pagination.offset").copy_set_param("pagination.key", key)
    except (httpx.InvalidURL, UnicodeError):
        raise SourceError("the key of its next page cannot be put in a URL") from None


def get(client: httpx.Client, url: httpx.URL, timeout: float) -> bytes:
    """Fetch one page in a thread that can be left behind, as httpx times only each single read."""
    deadline = time.monotonic() + timeout
    return result_by(in_background(_with_retries, client, url, timeout, deadline), deadline)


def _with_retries(client: httpx.Client, url: httpx.URL, timeout: float, deadline: float) -> bytes:
    for least in _PAUSES:
        try:
            return _attempt(client, url, timeout, deadline)
        except _TransientError as error:
            pause = max(least, error.wait)
            if time.monotonic() + pause >= deadline:
                raise
        time.sleep(pause)
    return _attempt(client, url, timeout, deadline)


def _attempt(client: httpx.Client, url: httpx.URL, timeout: float, deadline: float) -> bytes:
    # Half of the time at most, so that a server that hangs once gets a second chance.
    patience = max(0.01, min(timeout / 2, deadline - time.monotonic()))
    limits = httpx.Timeout(patience, connect=min(patience, _CONNECT_SECONDS))
    body = bytearray()
    try:
        with closing(
            _past_redirects(client, client.build_request("GET", url, timeout=limits))
        ) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise SourceError(_TOO_LARGE)
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
    except httpx.TimeoutException:
        raise _TransientError(too_slow().cause, too_slow().remedy) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise failure(error) from None

    # The audit query says by way of an error that nobody has signed.
    is_unsigned = "/audit/" in url.path and NO_RECORD.search(body[:2000].decode(errors="replace"))
    if response.is_success or is_unsigned:
        return bytes(body)
    status = response.status_code
    cause = f"it answered HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status not in _WORTH_RETRYING:
        raise SourceError(cause)
    wait = seconds_to_wait(response.headers.get("Retry-After", ""))
    refusal = _TransientError(f"{cause}, and asks for {wait:.0f} s of rest" if wait else cause)
    refusal.wait = wait
    raise refusal


def _past_redirects(client: httpx.Client, request: httpx.Request) -> httpx.Response:
    """Follow redirects without reading their bodies, which httpx would hold whole."""
    for _ in range(_MOST_REDIRECTS + 1):
        response = client.send(request, stream=True)
        if response.next_request is None:
            return response
        response.close()
        request = response.next_request
    raise SourceError(f"it redirects more than {_MOST_REDIRECTS} times")


def seconds_to_wait(retry_after: str) -> float:
    """Read the header, which is a number of seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after[:9])
    date = parsedate_tz(retry_after)
    return max(0.0, mktime_tz(date) - time.time()) if date and date[0] < 9999 else 0.0


def failure(error: Exception) -> SourceError:
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        remedy = "a provider's is often self-signed: `--insecure` accepts it"
        return SourceError("its certificate is not trusted", remedy)
    cause = masked(str(error))[:200] or type(error).__name__
    is_transient = isinstance(error, httpx.NetworkError | httpx.RemoteProtocolError)
    return (_TransientError if is_transient else SourceError)(cause)
