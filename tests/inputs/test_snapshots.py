"""A snapshot decides as its sources do, and holds no secret."""

import base64
import json

import pytest
import yaml
from hypothesis import given as for_all
from hypothesis import reject
from hypothesis import strategies as st

import akash_sim
from akash_sim import Source, decide, to_json
from build import SAMPLES, cases, edited, faults, given, known, run, sample, sdl, service, volume
from inputs.test_samples import ABOUT_PROVIDER, OWNER

SDLS = [
    sdl(),
    sdl(app=service(cpu=60)),
    sdl(app=service(gpus=2)),
    sdl(app=service(cards=[{"model": "h100"}])),
    sdl(app=service(ip="front"), min_window="2h"),
    sdl(app=service(volumes=[volume("1Gi", "beta2")])),
    sdl(signed_by={"anyOf": ["akash1other"]}),
    sdl(
        app=service(cards=["a100"], interconnect=[]),
        attributes={"capabilities/gpu-interconnect": True},
    ),
]
ORDERS = [
    *akash_sim.order(sample("query-order-list.json")).orders,
    *(akash_sim.order(Source("sdl", text)).orders[0] for text in SDLS),
]


def available(status):
    return status["cluster"]["inventory"]["available"]


ODDITIES = [
    edited(
        "status-rest.json", lambda s: available(s)["nodes"][1]["available"].update(gpu=2**64 - 1)
    ),
    edited("status-rest.json", lambda s: available(s)["nodes"].reverse()),
    edited("status-rest.json", lambda s: s.update(reclamation_window=10**13)),
    edited("inventory-rest.json", lambda inventory: inventory["nodes"].pop()),
    edited("kubectl-storageclasses.yaml", lambda c: c.update(c.pop("items")[1])),
    edited("rest-audit-list.json", lambda audits: audits["pagination"].update(next_key="a")),
    edited("kubectl-nodes.json", lambda nodes: nodes["metadata"].update({"continue": "a"})),
    Source("settings", "{cluster_storage: [beta2], exclude: {nodes: [gpu-2]}}"),
    Source("written", "nodes: [{name: gpu-1, gpus: [{model: h100}]}]"),
    Source("more", "{whitelist_url: 'https://a.example/b', overcommit_pct_cpu: 100}"),
]


def essence(provider):
    """All that a decision holds, but the nodes' labels: a snapshot keeps only some."""
    decisions = (decide(order, provider) for order in ORDERS)
    return [
        (
            [(step.status, list(map(type, step.reasons))) for step in each.steps],
            each.offer,
            each.price,
        )
        for each in decisions
    ]


@for_all(
    files=st.lists(st.sampled_from([*given(*ABOUT_PROVIDER), *ODDITIES]), min_size=1, max_size=6),
    version=st.sampled_from([None, "0.4.6", "0.6.9", "0.16.5"]),
    idle=st.booleans(),
)
def test_a_snapshot_decides_like_its_sources(files, version, idle):
    try:
        sources = known(*files, provider_version=version, idle=idle, owner=OWNER)
    except akash_sim.InputError as error:
        if error.findings[0].code != "conflict":
            raise
        reject()
    again = known(Source("snapshot", sources.snapshot()))
    assert essence(again.provider) == essence(sources.provider)
    assert again.snapshot() == sources.snapshot()


@pytest.mark.parametrize("case", cases("bids.jsonl")[::5])
def test_a_snapshot_of_a_recorded_provider_gives_the_same_report(case):
    def report(provider, **options):
        wanted = Source("sdl", case["sdl"])
        printed = to_json(akash_sim.bid(wanted, provider, client_version=case["client"], **options))
        keys = "verdict", "headline", "steps", "price", "offer", "placement"
        return printed["assumptions"], [[each[key] for key in keys] for each in printed["groups"]]

    original = Source("provider", case["provider"])
    snapshot = known(original, provider_version=case["provider_version"]).snapshot()
    assert report(Source("snapshot", snapshot)) == report(
        original, provider_version=case["provider_version"]
    )


def test_a_snapshot_holds_no_secret_and_no_script():
    script = base64.b64encode(b"#!/bin/sh\necho 1 # S3CRET\n").decode()
    values = {
        "key": "S3CRET",
        "keysecret": "S3CRET",
        "from": "S3CRET",
        "node": "https://rpc.example/S3CRET",
        "whitelist_url": "https://list.example/?t=S3CRET",
        "letsEncrypt": {"enabled": True, "providers": {"cloudflare": {"apiToken": "S3CRET"}}},
        "bidpricescript": script,
        "node_labels": {"cloud.example/account": "S3CRET"},
    }
    snapshot = known(json.dumps(values)).snapshot()
    assert "S3CRET" not in snapshot
    assert script not in snapshot
    assert yaml.safe_load(snapshot)["pricing"] == {"strategy": "custom"}


@pytest.mark.parametrize("value", ["13.0", "NO", "x #y", "$HOME", "*", "a: b", "", "null", "é\n"])
def test_a_value_from_the_chain_is_not_passed_through_helm_again(value):
    record = {"owner": OWNER, "host_uri": "", "attributes": [{"key": "aa", "value": value}]}
    again = known(Source("snapshot", known(json.dumps(record)).snapshot()))
    assert (again.provider.attributes[0].value, again.findings) == (value, ())


def test_a_card_that_no_table_knows_yet_stays_as_the_provider_spelt_it():
    card = {"vendor": "intel", "name": "Gaudi3", "interface": "OAM", "memory_size": "128GB"}
    odd = edited(
        "inventory-rest.json", lambda i: i["nodes"][1]["resources"]["gpu"].update(info=[card])
    )
    again = known(Source("snapshot", known(odd).snapshot()))
    assert again.provider.cluster.nodes == known(odd).provider.cluster.nodes


def test_a_snapshot_carries_a_gpu_table_that_was_given():
    device = {"name": "b300", "interface": "SXM6", "memory_size": "288Gi"}
    table = Source(
        "gpus.json", json.dumps({"10de": {"name": "nvidia", "devices": {"3182": device}}})
    )
    labels = "node_labels: [akash.network/capabilities.gpu.vendor.nvidia.model.b300=1]"
    again = known(Source("snapshot", known(labels, gpu_table=table).snapshot()))
    assert str(again.provider.cluster.nodes[0].cards[0]) == "1 x b300 288Gi sxm"


def test_a_snapshot_without_values_takes_them_later():
    snapshot = Source("snapshot", known("status-grpc.json", "query-audit-get.json").snapshot())
    assert akash_sim.bid(*given("deploy.yaml", snapshot)).verdict == "unknown"
    assert akash_sim.bid(*given("deploy.yaml", snapshot, "provider-helm.yaml")).verdict == "bid"


def test_only_the_snapshot_goes_to_standard_output():
    result = run("inventory", SAMPLES / "rest-providers.json", "--format", "yaml")
    assert (result.exit_code, yaml.safe_load(result.stdout)["format_version"]) == (0, 1)
    assert result.stderr.startswith("warning[one-page]")


def test_a_file_of_a_later_format_is_refused_for_that_alone():
    (fault,) = faults(known, "{format_version: 2, cluster: {racks: []}}")
    assert fault.help[0].text == "upgrade akash-sim"


def test_a_stored_snapshot_of_format_1_opens_whole():
    """The file is never written anew: it stands for those that users have kept."""
    stored = Source("stored", (SAMPLES.parent / "stored" / "snapshot-1.yaml").read_text())
    assert yaml.safe_load(known(stored).snapshot()) == yaml.safe_load(stored.text)
    assert akash_sim.bid(sample("deploy.yaml"), stored).groups[0].price.digits == "2110.795540"
