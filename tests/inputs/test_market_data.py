"""Bids, leases, Console's GPU figures, a binary status and the market snapshot as inputs."""

import json

import pytest

import akash_sim
from akash_sim import Source
from akash_sim.loading.inputs import load
from akash_sim.loading.options import Options
from build import ROOT, SAMPLES, codes, edited, faults, known, sdl, service, words
from invented import Market

MARKET = SAMPLES / "market"
STORED = ROOT / "tests" / "stored" / "market-snapshot-1.json"


def history(*files):
    return load(files, Options()).history


def test_every_spelling_of_a_bid_reads_alike():
    listed = {
        bid for bid in history(MARKET / "rest-bids.json").bids if bid.order.dseq == "24000101"
    }
    pairs = json.loads((MARKET / "rest-bids.json").read_text())["bids"][:2]
    assert set(history(MARKET / "query-bid-list.txt").bids) == listed
    assert set(history(Source("console.json", json.dumps({"data": pairs}))).bids) == listed
    assert history(Source("one.json", json.dumps(pairs[0]))).bids[0] in listed
    assert history(MARKET / "rest-bids-v1beta4.json").bids == ()


def test_a_bid_in_two_files_counts_once():
    assert len(history(MARKET / "rest-bids.json", MARKET / "query-bid-list.txt").bids) == 39


def test_leases_have_their_span():
    leases = history(MARKET / "rest-leases.json").leases
    assert (len(leases), leases[0].start, leases[0].end) == (10, 23900008, None)
    assert all(lease.end > lease.start for lease in leases if lease.end)


@pytest.mark.parametrize("auctions", [5, 600], ids=["short", "read in a stream"])
def test_one_odd_bid_is_left_out_and_named(auctions, tmp_path):
    bids = Market.drawn(auctions=auctions).bids
    bids[3]["bid"]["price"]["amount"] = "NaN"
    path = tmp_path / "bids.json"
    path.write_text(
        '{"bids": [\n'
        + ",\n".join(map(json.dumps, bids))
        + '], "pagination": {"next_key": "AA=="}}'
    )
    assert (path.stat().st_size > 2**20) == (auctions == 600)

    loaded = load([path], Options())
    assert len(loaded.history.bids) == len(bids) - 1
    assert {finding.code: finding.span and finding.span.line for finding in loaded.findings}[
        "invalid-value"
    ] == 5
    assert "one-page" in codes(loaded)


@pytest.mark.parametrize("prefix", [b"", b"\0" + (1047).to_bytes(4)])
def test_a_binary_status_reads_as_its_json_does(prefix, tmp_path):
    path = tmp_path / "status.bin"
    path.write_bytes(prefix + (MARKET / "status-grpc.bin").read_bytes())
    assert akash_sim.inventory(path).provider == known("status-grpc.json").provider

    path.write_bytes(path.read_bytes()[:500])
    assert "whole gRPC" in faults(akash_sim.inventory, path)[0].message


def test_consoles_counts_show_that_one_model_is_busy():
    two = Source("deploy.yaml", sdl(app=service(cards=["a100"], gpus=2)))
    record, counts = SAMPLES / "console-provider.json", MARKET / "console-gpu.json"
    assert akash_sim.bid(two, record).verdict == "unknown"
    assert akash_sim.bid(two, record, counts).groups[0].stopped_at == "capacity"
    assert akash_sim.bid(two, record, counts, idle=True).verdict == "unknown"
    snapshot = Source("snapshot.yaml", akash_sim.inventory(record, counts).snapshot())
    assert akash_sim.bid(two, snapshot).groups[0].stopped_at == "capacity"


def test_zeros_from_a_failed_version_check_are_not_a_full_cluster():
    def fail_the_check(record):
        record["isValidVersion"] = False
        record["stats"]["cpu"]["available"] = 0

    record = edited("console-provider.json", fail_the_check)
    assert akash_sim.bid(Source("deploy.yaml", sdl()), record).verdict == "unknown"


def answers(*files):
    report = akash_sim.market(ROOT / "examples" / "h100.yaml", *files)
    return [
        (found.seller, found.room, found.cell.quote.basis, round(found.cell.asks[0].amount, 3))
        for found in report.by_order[0].candidates
    ]


def named(rows):
    return [(seller.name, *rest) for seller, *rest in rows]


def test_a_snapshot_answers_as_its_sources_did(tmp_path):
    market, path = Market.drawn(auctions=120), tmp_path / "market.json"
    assert "SAVED" in words(akash_sim.market(*market.files(), save=path))
    but_orders = (file for file in market.files() if file.name != "orders.json")
    assert named(answers(path)) == named(answers(*but_orders)) != []

    values = ROOT / "examples" / "larch.yaml"
    own = (file for file in market.files() if file.name in ("providers.json", "larch.json"))
    assert (
        akash_sim.price(values, path).replay.levels
        == akash_sim.price(values, *own, *market.past()).replay.levels
    )
    resorted = Source(
        "sorted.json", json.dumps(json.loads(path.read_text()), sort_keys=True, indent=2)
    )
    assert named(answers(resorted)) == named(answers(path))


def test_a_snapshot_of_the_first_format_opens_whole():
    assert named(answers(STORED))[1][:3] == ("provider.alder.example", {"gpu-1": 1}, "exact")
    assert len(history(STORED).orders()) == 44


def test_a_snapshot_holds_no_price_setting_and_overwrites_no_other_file(tmp_path):
    path, values = tmp_path / "market.json", SAMPLES / "provider-helm.yaml"
    akash_sim.market(values, SAMPLES / "status-grpc.json", save=path)
    assert "price_target" not in path.read_text()
    akash_sim.market(values, save=path)

    path.write_text("services: {}")
    assert "is no market snapshot" in faults(akash_sim.market, values, save=path)[0].message
    assert path.read_text() == "services: {}"


def test_any_other_input_beats_a_snapshot():
    seller = Market.drawn(auctions=0).sellers[0]
    seller.in_use = 8
    status = Source("status.json", json.dumps(seller.status()))
    report = akash_sim.bid(ROOT / "examples" / "h100.yaml", STORED, status, owner=seller.owner)
    assert report.groups[0].stopped_at == "capacity"


def test_an_old_snapshot_says_its_age():
    old = (
        STORED.read_text()
        .replace('"invented": true', '"invented": false')
        .replace("2026-", "2024-", 1)
    )
    assert "snapshot-old" in codes(
        akash_sim.market(Source("deploy.yaml", sdl()), Source("market.json", old))
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:9000], "cut off"),
        (
            lambda text: text.replace('"market_snapshot": 1', '"market_snapshot": 2'),
            "another version",
        ),
        (lambda text: text.replace('"rates":[', '"rates":[1,', 1), "as akash-sim wrote it"),
        (lambda text: text.replace('"knee":', '"knee":NaN,"x":', 1), "as akash-sim wrote it"),
    ],
)
def test_a_damaged_snapshot_gives_no_price(damage, message):
    damaged = Source("market.json", damage(STORED.read_text()))
    assert message in faults(akash_sim.price, Source("deploy.yaml", sdl()), damaged)[0].message
