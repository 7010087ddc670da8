"""Keys that the client lets through, or that only a hand-made order has."""

import json

import pytest

import akash_sim
from akash_sim.engine.gpus import parse_key
from akash_sim.model.rules import DEFAULT_PROVIDER
from build import decide, node, order, provider, sdl, service


@pytest.mark.parametrize(
    ("ram", "read_as"),
    [
        *[(size, "80Gi") for size in ("80Gi", "+80Gi", "80.5Gi", "81920Mi")],
        ("0.5Gi", "0Gi"),
        *[(size, None) for size in ("0Gi", "80", "080Gi", "8e1Gi", "80G")],
    ],
)
def test_the_provider_reads_a_size_more_strictly_than_the_client(ram, read_as):
    key = parse_key(f"vendor/nvidia/model/a100/ram/{ram}", DEFAULT_PROVIDER)
    assert (key and key.ram) == read_as


@pytest.mark.parametrize(
    "cards", [[{"model": "h100", "ram": 80}], ["a100", {"model": "h100", "ram": 80}]]
)
def test_a_size_without_its_unit_is_one_finding_with_a_fix(cards):
    values = provider(node(cards=["a100", "h100"]), sells=["a100", "h100/ram/80Gi"])
    group = decide(sdl(app=service(cards=cards)), values)
    (finding,) = group.findings
    assert (group.verdict, "lacks its unit" in finding.message) == ("decline", True)
    assert [(fix.safety, fix.verdict_after) for fix in group.fixes] == [("safe", "bid")]


@pytest.mark.parametrize(
    ("resource", "keys"),
    [("cpu", ["1x"]), ("cpu", ["arch", "arch"]), ("gpu", ["vendor/nvidia/model/a100"] * 2)],
)
def test_group_validation_refuses_a_malformed_or_repeated_key(resource, keys):
    orders = akash_sim.to_json(order(sdl(app=service(cards=["a100"]))))
    written = orders["groups"][0]["resources"][0]["resource"][resource]
    written["attributes"] = [{"key": key, "value": "true"} for key in keys]
    group = decide(json.dumps(orders), provider(node(cards=["a100"]), sells=["a100"]))
    assert group.stopped_at == "group-validation"
