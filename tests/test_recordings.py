"""Agreement with the answers recorded from the real clients and providers."""

import json
import re
from collections import Counter
from decimal import Decimal

import pytest

import akash_sim
from akash_sim import to_json, to_text
from build import RECORDINGS, bid, cases, faults, order, run
from schema import assert_valid

DIFF_MARKS = ("  -  ", "  +  ")  # a file's own line is never wrapped


@pytest.mark.parametrize("case", [*cases("sdl.jsonl"), *cases("console.jsonl")])
def test_an_sdl_makes_the_groups_that_the_real_client_makes(case):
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
    lines = to_text(report, verbose=True).splitlines()
    assert all(len(line) <= 80 or line.startswith(DIFF_MARKS) for line in lines)


def only_keys_of(wanted, got):
    if isinstance(wanted, dict):
        return {key: only_keys_of(value, got[key]) for key, value in wanted.items()}
    if isinstance(wanted, list):
        return [only_keys_of(*pair) for pair in zip(wanted, got, strict=True)]
    return got


@pytest.mark.parametrize("folder", sorted(RECORDINGS.glob("field/*")), ids=lambda path: path.name)
def test_a_field_report_is_explained(folder, monkeypatch):
    case = json.loads((folder / "case.json").read_text())
    monkeypatch.chdir(folder)

    result = run(*case["args"])
    assert result.exit_code in (case["exit"] if isinstance(case["exit"], list) else [case["exit"]])
    first_screen = " ".join(" ".join(result.output.splitlines()[:40]).lower().split())
    for spellings in case["mentions"]:
        assert any(spelling.lower() in first_screen for spelling in spellings)
    everything = " ".join(result.stdout.lower().split())
    assert not [text for text in case.get("absent", ()) if text.lower() in everything]

    command, report = case["args"][0], json.loads(run(*case["args"], "--format", "json").stdout)
    assert_valid(report, "attributeList" if command == "attributes" else command)
    assert only_keys_of(case.get("json", {}), report) == case.get("json", {})
    if command == "bid" and not isinstance(case["exit"], list):
        assert [group["stopped_at"] for group in report["groups"]] == [case.get("stopped_at")]


@pytest.mark.parametrize("case", cases("fixes.jsonl"))
def test_a_fix_is_applied_only_with_the_flags_that_its_kind_needs(case, tmp_path):
    texts = {"deploy.yaml": case["sdl"], "provider.yaml": case["provider"]}
    paths = [tmp_path / name for name in texts]
    for path in paths:
        path.write_bytes(texts[path.name].encode())
    target, before = tmp_path / case["fix"], texts[case["fix"]]

    assert akash_sim.bid(*paths).groups[0].stopped_at == case["stopped_at"]
    safely = akash_sim.bid(*paths, fix=target)
    assert safely.verdict == ("bid" if case["kind"] == "safe" else "decline")
    akash_sim.bid(*paths, fix=target, unsafe_fixes=True)
    assert akash_sim.bid(*paths).verdict == ("decline" if case["kind"] == "none" else "bid")

    after = target.read_bytes().decode()
    assert (after == before) == (case["kind"] == "none")
    assert re.findall("# .*", after) == re.findall("# .*", before)
    assert (Counter(before.splitlines()) - Counter(after.splitlines())).total() <= 12
    assert all(path.read_bytes().decode() == texts[path.name] for path in paths if path != target)
