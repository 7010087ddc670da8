"""URLs and --live, against a server on loopback."""

import json
import socket
import subprocess
import sys
import time

import httpx
import pytest

import akash_sim
from akash_sim import Remote, Source
from akash_sim.live import http
from build import SAMPLES, codes, faults, given, run, sample, sdl, words
from inputs.test_samples import OWNER
from server import serving

STATUS, CONSOLE = sample("status-rest.json").text, sample("console-provider.json").text
RECORD = f"/v1/providers/{OWNER}"
PLAIN = Source("deploy.yaml", sdl())


@pytest.fixture(autouse=True)
def _no_pauses_and_no_proxy(monkeypatch):
    monkeypatch.setattr(http, "_PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "*")


def bid(*urls, **remote):
    return akash_sim.bid(*given(PLAIN, "provider-helm.yaml"), *urls, remote=Remote(**remote))


def test_a_url_stands_for_any_file():
    names = "deploy.yaml", "provider-helm.yaml", "status-grpc.json", "query-audit-get.json"
    with serving({f"/{name}": sample(name).text for name in names}) as server:
        result = run("bid", *(f"{server.url}/{name}" for name in names))
    assert (result.exit_code, result.stdout[:30]) == (0, "BID  dcloud: 2110.795540 uact ")


def test_without_a_url_httpx_is_not_even_imported():
    files = [str(SAMPLES / "deploy.yaml"), str(SAMPLES / "provider-helm.yaml")]
    code = f"import sys, akash_sim; akash_sim.bid(*{files}); sys.exit('httpx' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0


def hang_up(handler):
    handler.close_connection = True


def stall(handler):
    time.sleep(0.6)


def drip(handler):
    handler.reply(200, "", **{"Content-Length": 1000})
    for _ in range(40):
        time.sleep(0.05)
        handler.wfile.write(b" ")


@pytest.mark.parametrize("trouble", [503, 429, hang_up])
def test_a_passing_failure_is_retried(trouble):
    with serving({"/status": [trouble, trouble, STATUS]}) as server:
        report = bid(f"{server.url}/status")
    assert (report.verdict, report.findings, len(server.asked)) == ("bid", (), 3)


@pytest.mark.parametrize(
    ("answer", "attempts", "cause"),
    [
        (503, 3, "HTTP 503 Service Unavailable"),
        (404, 1, "HTTP 404 Not Found"),
        ("<html>Please log in</html>", 1, "is a web page"),
        (STATUS[:200], 1, "cut off"),
        (lambda handler: handler.reply(302, "", Location="/status"), 6, "redirects"),
    ],
)
def test_a_source_that_fails_is_named_first_and_the_run_goes_on(answer, attempts, cause):
    with serving({"/status": answer}) as server:
        report = bid(f"{server.url}/status")
    assert (report.verdict, codes(report), len(server.asked)) == (
        "unknown",
        ["source-failed"],
        attempts,
    )
    text = words(report)
    assert text.index(f"{server.url}/status") < text.index(cause) < text.index("missing-fact")


@pytest.mark.parametrize("answer", [stall, drip])
def test_a_slow_server_runs_out_of_time(answer):
    with serving({"/status": answer}) as server:
        assert "did not answer in time" in words(bid(f"{server.url}/status", timeout=0.4))


def test_an_answer_past_the_limit_is_dropped(monkeypatch):
    monkeypatch.setattr(http, "MAX_BYTES", 100)
    with serving({"/status": STATUS}) as server:
        assert "larger than the limit" in words(bid(f"{server.url}/status"))


def test_with_nothing_left_the_failure_is_the_error():
    with serving({}) as server:
        pass
    for files in (
        [PLAIN, f"{server.url}/status"],
        [f"{server.url}/sdl", sample("status-rest.json")],
    ):
        (fault,) = faults(akash_sim.bid, *files)
        assert (fault.code, "refused" in fault.message) == ("source-failed", True)


@pytest.mark.parametrize("url", ["http://", "http://[::1", "https://127.0.0.1:port/status"])
def test_a_malformed_url_is_a_failed_source(url):
    assert codes(bid(url)) == ["source-failed"]


def test_a_self_signed_certificate_needs_insecure():
    with serving({"/status": STATUS}, self_signed=True) as server:
        assert "`--insecure` accepts it" in words(bid(f"{server.url}/status"))
        assert bid(f"{server.url}/status", insecure=True).verdict == "bid"


@pytest.mark.parametrize("answer", [STATUS, 500, "{"])
def test_what_is_secret_in_a_url_is_never_shown(answer):
    path = "/S3CRET/akash/status?key=S3CRET"
    with serving({path: answer}) as server:
        report = bid(server.url.replace("//", "//ops:S3CRET@") + path)
    assert path in server.asked
    assert f"{server.url}/****/akash/status" in words(report)
    assert "S3CRET" not in words(report) + json.dumps(akash_sim.to_json(report))


def pages(*keys):
    """One of the sample's orders on each page."""
    orders = json.loads(sample("query-order-list.json").text)["orders"]
    return [
        json.dumps({"orders": [order], "pagination": {"next_key": key, "total": "0"}})
        for order, key in zip(orders, keys, strict=False)
    ]


FIRST = "/list?filters.state=open"
SECOND, THIRD = f"{FIRST}&pagination.key=a%2B%2F%3D", f"{FIRST}&pagination.key=b"


def test_the_chains_pages_are_followed():
    with serving(
        dict(zip((FIRST, SECOND, THIRD), pages("a+/=", "b", None), strict=True))
    ) as server:
        report = akash_sim.order(server.url + FIRST)
    assert ([order.id.dseq[-1] for order in report.orders], report.findings) == (
        ["1", "2", "3"],
        (),
    )


@pytest.mark.parametrize(
    ("third", "cause"),
    [(500, "HTTP 500"), ("{}", "not a page of the same list"), (pages("b")[0], "come to an end")],
)
def test_pages_that_break_off_or_go_round_leave_a_partial_list(third, cause):
    first, second = pages("a+/=", "b")
    with serving({FIRST: first, SECOND: second, THIRD: third}) as server:
        report = akash_sim.order(server.url + FIRST)
    assert codes(report) == ["source-failed", "one-page"]
    assert cause in report.findings[0].message


def test_the_audit_querys_not_found_is_an_answer_and_a_providers_is_not():
    def not_found(handler):
        handler.reply(500, '{"code": 2, "message": "invalid provider: address not found"}')

    audit, record = "/akash/audit/v1/audit/attributes/a/list", "/akash/provider/v1beta4/providers/a"
    with serving({audit: not_found, record: not_found}) as server:
        assert bid(server.url + audit).provider.audits == {}
        assert codes(bid(server.url + record)) == ["source-failed"]


def test_live_fetches_the_status_and_consoles_record():
    with serving({"/status": STATUS, RECORD: CONSOLE}) as server:
        overrides = "--provider-url", server.url, "--console-url", f"{server.url}/"
        result = run("inventory", SAMPLES / "provider-helm.yaml", "--live", *overrides)
    assert server.asked == ["/status", RECORD]
    assert "3 nodes in the inventory" in result.stdout
    assert "signed 3 attributes" in result.stdout


@pytest.fixture
def asked(monkeypatch):
    """The real names are answered in this process, and no socket is opened."""
    urls, client = [], httpx.Client

    def answer(request):
        urls.append(str(request.url))
        if request.url.host == "api.akashnet.net":
            return httpx.Response(404)
        return httpx.Response(200, text=STATUS if request.url.path == "/status" else CONSOLE)

    def resolve(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(httpx, "Client", lambda **_: client(transport=httpx.MockTransport(answer)))
    return urls


@pytest.mark.parametrize(
    ("files", "owner"),
    [
        (["provider-helm.yaml"], None),
        (["{from: my-key, domain: larkspur.example}"], None),
        ([f"{{from: {OWNER}, domain: $DOMAIN}}"], None),
        ([], OWNER),
    ],
)
def test_live_finds_both_from_the_domain_or_the_address(files, owner, asked):
    report = akash_sim.inventory(*given(*files), owner=owner, remote=Remote(live=True))
    assert sorted(url for url in asked if "/akash/cert/" not in url) == [
        f"https://console-api.akash.network{RECORD}",
        "https://provider.larkspur.example:8443/status",
    ]
    assert "source-failed" not in codes(report)


def test_live_asks_nobody_if_it_does_not_know_the_provider(asked):
    (fault,) = faults(akash_sim.inventory, *given("attributes: []"), remote=Remote(live=True))
    assert (fault.message, asked) == ("`--live` needs to know the provider", [])


def test_live_goes_on_with_console_when_the_provider_is_down():
    with serving({RECORD: CONSOLE}) as server:
        report = bid(live=True, provider_url=server.url, console_url=server.url)
    assert (codes(report), report.provider.cluster.totals is None) == (["source-failed"], False)


def test_insecure_does_not_reach_console():
    with serving({"/status": STATUS, RECORD: CONSOLE}, self_signed=True) as server:
        report = bid(live=True, insecure=True, provider_url=server.url, console_url=server.url)
    assert (report.verdict, codes(report), server.asked) == ("bid", ["source-failed"], ["/status"])
