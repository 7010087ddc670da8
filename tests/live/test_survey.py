"""`market --live` against real gRPC servers with TLS, a Console and a chain, all on loopback."""

import json
import time

import grpc
import pytest
from attrs import evolve

import akash_sim
from akash_sim import Source
from akash_sim.live import session
from build import ROOT, SAMPLES, known, run, words
from invented import Market
from network import (
    MARKET,
    certificates,
    certificates_path,
    network,
    own_address,
    provider_at,
    self_signed,
)
from schema import assert_valid
from server import serving

H100 = ROOT / "examples" / "h100.yaml"


def ask(server, **changes):
    report = akash_sim.market(H100, remote=evolve(server.remote, **changes))
    assert_valid(akash_sim.to_json(report), "market")
    return report


def rooms(report):
    return {
        found.seller.owner[6:].rstrip("0"): found.room for found in report.by_order[0].candidates
    }


@pytest.fixture
def two():
    """Two providers of an H100, and one of another card."""
    with network(Market.drawn(providers=3, auctions=60)) as server:
        yield server


def test_only_those_that_pass_the_attribute_gates_are_asked(two):
    report = ask(two)
    assert rooms(report) == {"alder": {"gpu-1": 1}, "birch": {"gpu-1": 1}}
    assert {name: len(calls) for name, calls in two.calls.items()} == {
        "alder": 1,
        "birch": 1,
        "cedar": 0,
    }
    assert "authorization" not in two.calls["alder"][0]
    assert {found.cell.likely for found in report.by_order[0].candidates} == {"decline"}
    assert [ceiling.bids for ceiling in report.by_order[0].ceilings] == [1, 2]
    assert report.findings == ()


def test_the_ceiling_that_it_names_draws_the_bid(two):
    first = ask(two).by_order[0].ceilings[0]
    raised = Source(
        "deploy.yaml", H100.read_text().replace("amount: 100", f"amount: {first.amount}")
    )
    (view,) = akash_sim.market(raised, remote=two.remote).by_order
    assert [found.cell.likely for found in view.candidates] == ["bid", "decline"]


def test_answers_are_kept_for_minutes_and_show_their_age(two, monkeypatch):
    first, requests = ask(two), len(two.asked)
    assert rooms(ask(two)) == rooms(first)
    assert (len(two.asked), len(two.calls["alder"])) == (requests, 1)
    assert "the providers' own status: just now" in words(first)

    ask(two, no_cache=True)
    monkeypatch.setattr(session, "CACHE_SECONDS", 0)
    ask(two)
    assert len(two.calls["alder"]) == 3


def test_a_silent_provider_falls_back_on_console_and_is_marked():
    with network(Market.drawn(providers=2, auctions=30), silent=["birch"]) as server:
        report = ask(server, timeout=2)
    assert rooms(report) == {"alder": {"gpu-1": 1}, "birch": None}
    assert "only Console's totals are known of 127." in words(report)
    assert "room not certain" in words(report)


def test_a_private_address_from_the_list_gets_no_request(two):
    report = ask(two, allow_private=False)
    assert not any(two.calls.values())
    assert "its address is not a public one" in words(report)


@pytest.mark.parametrize(
    ("published", "cause"),
    [
        (lambda owner: certificates(self_signed(owner)[1]), "not one that it has published"),
        (lambda owner: certificates(), "no valid certificate on the chain"),
        (lambda owner: 404, "the chain did not give its certificate"),
    ],
)
def test_a_certificate_must_be_the_one_on_the_chain(two, published, cause):
    owner = json.loads(two.answers["/v1/providers"])[0]["owner"]
    two.answers[certificates_path(owner)] = published(owner)
    report = ask(two)
    assert (rooms(report)["alder"], two.calls["alder"]) == (None, [])
    assert cause in words(report)
    assert rooms(ask(two, insecure=True))["alder"] == {"gpu-1": 1}


def at_larkspur(status, days=30, state="valid"):
    """Return what `inventory --live` learns of the sample's provider, if it serves this status."""
    record, address = json.loads((SAMPLES / "console-provider.json").read_text()), own_address()
    owner = record["owner"]
    keys = self_signed(owner, days)
    answers = {
        f"/v1/providers/{owner}": json.dumps(record | {"hostUri": f"https://{address}:8443"}),
        certificates_path(owner): certificates(keys[1], state=state),
    }
    with provider_at(address, keys, status, version="v0.16.5"), serving(answers) as server:
        remote = akash_sim.Remote(live=True, console_url=server.url, chain_url=server.url)
        return akash_sim.inventory(owner=owner, remote=remote).provider


def test_the_bytes_of_a_real_status_come_through_with_the_version():
    provider = at_larkspur((SAMPLES / "market" / "status-grpc.bin").read_bytes())
    assert provider.rules.version == "0.16.5"
    assert provider.cluster.nodes == known("status-grpc.json").provider.cluster.nodes


@pytest.mark.parametrize(
    "fault",
    [
        {"days": -1},
        {"state": "revoked"},
        {"status": b"\x12\xff"},
        {"status": lambda context: context.abort(grpc.StatusCode.INTERNAL, "no")},
    ],
    ids=["expired", "revoked", "garbled", "error"],
)
def test_a_status_that_cannot_be_trusted_is_not_used(fault):
    status = (SAMPLES / "market" / "status-grpc.bin").read_bytes()
    assert at_larkspur(**{"status": status} | fault).cluster.known_nodes == ()


def test_a_server_that_asks_for_a_rest_gets_one_from_every_request(two):
    asked_at = []

    def refuse(handler):
        asked_at.append(time.monotonic())
        handler.reply(429, "<html>", **{"Retry-After": 600})

    for path in two.answers:
        if path.startswith((f"{MARKET}/bids", f"{MARKET}/orders")):
            two.answers[path] = refuse
    report = ask(two)
    assert 0 < len(asked_at) <= 24 < 60
    assert "for the chain's auctions failed" in words(report)
    assert all(found.cell.asks is None for found in report.by_order[0].candidates)


def test_requests_are_capped(two, monkeypatch):
    monkeypatch.setattr(session, "MOST_REQUESTS", 30)
    assert "has made its 30 requests" in words(ask(two))
    assert len(two.asked) == 30


def test_a_saved_market_answers_offline_as_the_live_one_did(two, tmp_path):
    path = tmp_path / "market.json"
    assert run("market", *two.flags, "--save", path).exit_code == 0
    assert len(two.calls["cedar"]) == 1
    assert rooms(akash_sim.market(H100, path)) == rooms(ask(two))

    saved, two.answers["/v1/providers"] = path.read_text(), 404
    assert run("market", *two.flags, "--no-cache", "--save", path).exit_code == 2
    assert path.read_text() == saved


def test_price_and_bid_learn_from_the_live_auctions(two):
    owner = json.loads(two.answers["/v1/providers"])[0]["owner"]
    group = akash_sim.bid(H100, owner=owner, remote=two.remote).groups[0]
    assert (group.verdict, group.quote.basis, group.likely) == ("unknown", "exact", "decline")

    values = Source("values.yaml", f"from: {owner}\nprice_target_gpu_mappings: h100=1500,a100=900")
    replay = akash_sim.price(values, remote=two.remote).replay
    assert (len(replay.auctions), len(replay.levels)) == (
        len(
            json.loads(
                two.answers[f"{MARKET}/leases/list?pagination.reverse=true&pagination.limit=120"]
            )["leases"]
        ),
        10,
    )


def test_a_failed_fetch_does_not_replace_a_snapshot_with_one_without_prices(tmp_path):
    path = tmp_path / "market.json"
    path.write_text(good := (ROOT / "examples" / "market.json").read_text())
    with network(Market.drawn(providers=2)) as server:
        server.answers.update({asked: 403 for asked in server.answers if "/market/" in asked})
        result = run("market", *server.flags, "--save", path)
    assert (result.exit_code, path.read_text() == good) == (2, True)
