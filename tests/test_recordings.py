"""Agreement with the answers recorded from the real Go client and providers."""

import json
from decimal import Decimal

import pytest
from build import ROOT, bid, faults, order, run
from schema import assert_valid

from akash_sim import to_json, to_text

RECORDINGS = ROOT / "tests" / "recordings"


def cases(name):
    loaded = map(json.loads, (RECORDINGS / name).read_text(encoding="utf-8").splitlines())
    return [pytest.param(case, id=case["id"]) for case in loaded]


@pytest.mark.parametrize("case", cases("sdl.jsonl"))
def test_an_sdl_makes_the_groups_that_the_go_client_makes(case):
    if case["accepted"]:
        report = to_json(order(case["sdl"], client_version=case["client"]))
        assert report["groups"] == case["groups"]
    else:
        for fault in faults(order, case["sdl"], client_version=case["client"]):
            assert fault.span or "deploy.yaml" in fault.message


@pytest.mark.parametrize("case", cases("bids.jsonl"))
def test_a_decision_is_that_of_the_go_provider(case):
    versions = {"client_version": case["client"], "provider_version": case["provider_version"]}
    report = bid(case["sdl"], case["provider"], **versions)
    printed = to_json(report)

    for got, recorded in zip(printed["groups"], case["groups"], strict=True):
        for key in recorded.keys() & {"name", "verdict", "stopped_at", "log"}:
            assert got[key] == recorded[key]
        if "price" in recorded:
            assert Decimal(got["price"]["amount"]) == Decimal(recorded["price"]["amount"])
            assert got["price"]["denom"] == recorded["price"]["denom"]
        if "offer" in recorded:
            for offer, recorded_offer in zip(got["offer"], recorded["offer"], strict=True):
                assert {key: offer[key] for key in recorded_offer} == recorded_offer
        has_error = any(finding["severity"] == "error" for finding in got["findings"])
        assert has_error == (got["verdict"] == "decline")

    assert_valid(printed, "bid")
    assert max(map(len, to_text(report, verbose=True).splitlines())) <= 80


@pytest.mark.parametrize("folder", sorted(RECORDINGS.glob("field/*")), ids=lambda path: path.name)
def test_a_field_report_is_explained(folder, monkeypatch):
    case = json.loads((folder / "case.json").read_text())
    monkeypatch.chdir(folder)

    result = run(*case["args"])
    assert result.exit_code == case["exit"]
    text = " ".join(result.stdout.split())
    for spellings in case["mentions"]:
        assert any(spelling in text for spelling in spellings)

    (group,) = json.loads(run(*case["args"], "--format", "json").stdout)["groups"]
    assert group["stopped_at"] == case.get("stopped_at")
