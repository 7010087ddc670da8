"""Servers on loopback that drip, never end, or ask for patience."""

import json
import threading
import time

import pytest

from akash_sim.live import SourceError
from akash_sim.live.http import download
from server import serving


def fetched(server, timeout=10):
    return download(f"{server.url}/file", timeout=timeout, insecure=False)


def test_the_timeout_holds_while_headers_drip():
    has_given_up = threading.Event()

    def drip(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\nServer: ")
        for _ in range(500):
            if not has_given_up.wait(0.02):
                handler.wfile.write(b"x")
        handler.wfile.write(b"\r\n\r\nlate")

    with serving({"/file": drip}) as server:
        with pytest.raises(SourceError) as refusal:
            fetched(server, timeout=0.3)
        has_given_up.set()
    assert refusal.value.cause == "it did not answer in time"


def test_the_timeout_is_for_all_redirects_together():
    def slowly(handler):
        time.sleep(0.2)
        handler.reply(302, "", Location="/file")

    with serving({"/file": [slowly] * 4 + ["late"]}) as server, pytest.raises(SourceError):
        fetched(server, timeout=0.5)


def test_the_body_of_a_redirect_is_not_read():
    def endless(handler):
        handler.wfile.write(b"HTTP/1.0 302 Found\r\nLocation: /moved\r\n\r\n")
        for _ in range(10_000):
            handler.wfile.write(b"x" * 2**16)
        pytest.fail("all of it was read")

    with serving({"/file": endless, "/moved": "here"}) as server:
        assert fetched(server) == (b"here", None)


def test_retry_after_is_kept_to():
    times = []

    def busy(handler):
        times.append(time.monotonic())
        handler.reply(429, "", **{"Retry-After": 1})

    with serving({"/file": [busy, "now"]}) as server:
        assert fetched(server)[0] == b"now"
    assert time.monotonic() - times[0] >= 1


@pytest.mark.parametrize("wait", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_wait_beyond_the_timeout_ends_the_request(wait):
    with serving(
        {"/file": lambda handler: handler.reply(429, "", **{"Retry-After": wait})}
    ) as server:
        with pytest.raises(SourceError) as refusal:
            fetched(server)
        assert len(server.asked) == 1
    assert "of rest" in refusal.value.cause


@pytest.mark.parametrize("key", ["A" * 70_000, "\ud83d"], ids=["long", "half a character"])
def test_an_odd_key_of_the_next_page_keeps_the_first(key):
    with serving(
        {"/file": json.dumps({"providers": [1], "pagination": {"next_key": key}})}
    ) as server:
        body, stopped_by = fetched(server)
    assert (json.loads(body)["providers"], "next page" in stopped_by.cause) == ([1], True)
