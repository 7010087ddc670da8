"""Advice for a tenant keeps the workload where it can, and says what it loses where it cannot."""

import json
import pickle

import pytest

import akash_sim
from akash_sim import Source
from build import SAMPLES, decide, faults, node, order, provider, run, sdl, service, volume, words


def selling(*cards, name="a", **more):
    """A provider with one node for each `(model, ram, count)`, which advertises them all."""
    nodes = [node(model, cards=[(model, ram, "sxm", count)]) for model, ram, count in cards]
    keys = [key for model, ram, _ in cards for key in (model, f"{model}/ram/{ram}")]
    return Source(f"{name}.yaml", provider(*nodes, sells=keys, **more))


def advice(text, *providers, **options):
    report = akash_sim.market(Source("deploy.yaml", text), *providers, **options)
    return report.by_order[0].changes


def titles(*arguments, **options):
    return [change.title for change in advice(*arguments, **options)]


def test_the_order_is_spelling_then_card_then_ceiling_then_loss():
    text = sdl(app=service(cards=["h100"], amount=300), attributes={"country": "de"})
    here = {"country": "de"}
    market = [
        *(selling(("h100", "80Gi", 1), name=f"far-{n}", attributes={"tier": "x"}) for n in (1, 2)),
        selling(
            ("h100", "80Gi", 1), name="dear", attributes=here, price_target_gpu_mappings="h100=900"
        ),
        selling(("h200", "141Gi", 1), name="newer", attributes=here),
        selling(("h100", "80Gi", 1), name="capitals", attributes={"country": "DE"}),
    ]
    changes = advice(text, *market)
    assert [change.title for change in changes] == [
        "write `DE`",
        "accept the h200 too, which has 141Gi",
        "raise the ceiling to 2100",
        "do not require `country`",
    ]
    assert [bool(change.losses) for change in changes] == [False, False, False, True]
    assert titles(text, *market, keep="region,price,gpu-model") == ["write `DE`"]


def test_a_model_that_also_comes_smaller_is_asked_for_with_its_memory():
    (change,) = advice(sdl(app=service(cards=["h100"])), selling(("a100", "80Gi", 1)))
    keys = [key.key for key in order(change.sdl).orders[0].units[0].gpu_attributes]
    assert keys == ["vendor/nvidia/model/a100/ram/80Gi", "vendor/nvidia/model/h100"]
    assert not change.losses


def test_a_smaller_card_is_a_loss_and_one_below_half_is_no_advice():
    text = sdl(app=service(cards=["h100"]))
    (change,) = advice(text, selling(("a40", "48Gi", 1), ("t4", "16Gi", 1)))
    assert change.losses == ("GPU memory: a card may have 48Gi, not 80Gi",)
    assert not advice(text, selling(("a40", "48Gi", 1)), keep=["gpu-memory"])


def test_a_card_with_room_is_preferred_to_a_cut():
    text = sdl(app=service(cards=["h100"], gpus=4))
    market = selling(("h100", "80Gi", 2), ("a100", "80Gi", 1), ("h200", "141Gi", 4))
    (fix,) = decide(text, market.text).fixes
    assert (fix.title, fix.losses) == ("accept the h200 too, which has 141Gi", ())


@pytest.mark.parametrize(
    ("asked", "has", "title"),
    [
        (service(memory="64Gi"), node(memory="1Gi"), None),
        (service(memory="64Gi"), node(memory="48Gi"), "ask for 48Gi memory"),
        (service(cards=["h100"], gpus=8), node(cards=[("h100", "80Gi", "sxm", 1)]), None),
        (service(cards=["h100"], gpus=8), node(cards=["h100"]), "ask for 4 GPUs"),
        (service(cpu=8, count=8), node(), None),
    ],
)
def test_no_cut_takes_more_than_half(asked, has, title):
    group = decide(sdl(app=asked), provider(has, sells=["h100"]))
    assert [fix.title for fix in group.fixes] == ([title] if title else [])
    assert all(fix.losses for fix in group.fixes)


def test_fewer_gpus_are_less_gpu_memory():
    text, four = sdl(app=service(cards=["h100"], gpus=8)), selling(("h100", "80Gi", 4))
    assert not decide(text, four.text, keep="gpu-memory").fixes


def test_a_size_in_the_name_of_a_model_is_not_lost():
    (fix,) = decide(sdl(app=service(cards=["a100-80gb"])), selling(("a100", "80Gi", 1)).text).fixes
    (key,) = order(fix.edited["deploy.yaml"]).orders[0].units[0].gpu_attributes
    assert key.key == "vendor/nvidia/model/a100/ram/80Gi"


@pytest.mark.parametrize(
    ("wanted", "pools"),
    [({"attributes": {"a1": "x", "b1": "y"}}, {}), ({"signed_by": {"anyOf": ["akash1x"]}}, {})],
)
def test_an_edited_sdl_passes_both_clients(wanted, pools):
    (fix,) = decide(sdl(**wanted), provider(storage=pools, audits={})).fixes
    assert akash_sim.lint(Source("deploy.yaml", fix.edited["deploy.yaml"]), strict=True).passed


def test_dropping_a_volume_leaves_no_empty_key():
    text = sdl(app=service(volumes=[volume("1Gi", "beta2")]))
    text = text.replace(
        "    image: app\n",
        "    image: app\n    params:\n      storage:\n        data: {mount: /d}\n",
    )
    (fix,) = decide(text, provider()).fixes
    assert "params" not in fix.edited["deploy.yaml"]
    assert order(fix.edited["deploy.yaml"], client_version="console").orders


def test_an_unknown_thing_to_keep_is_a_usage_error():
    result = run(
        "bid", "sdl_examples/web.yaml", "provider_examples/small-cluster.yaml", "--keep", "gpu-mem"
    )
    assert result.exit_code == 2
    assert "did you mean `gpu-memory`?" in result.stderr


def test_a_deployment_tool_needs_no_file():
    providers = akash_sim.load_providers(
        selling(("h100", "80Gi", 1), name="dear", price_target_gpu_mappings="h100=900"),
        selling(("h100", "80Gi", 1), name="cheap"),
        selling(("h200", "141Gi", 1), name="newer"),
    )
    text = sdl(app=service(cards=["h100"])).replace(
        "image: app", "image: app\n    env: [KEY=hunter22]"
    )
    report = akash_sim.who_bids(text, providers)
    (view,) = report.by_order
    assert [found.seller.name for found in view.candidates] == ["cheap.yaml", "dear.yaml"]

    edited = view.changes[0].sdl
    assert "KEY=hunter22" in edited
    assert len(akash_sim.who_bids(edited, providers).by_order[0].candidates) == 3
    assert "hunter22" not in json.dumps(akash_sim.to_json(report))
    assert b"hunter22" not in pickle.dumps(report)


def listing(*records):
    template = json.loads((SAMPLES / "console-provider.json").read_text())
    rows = [
        template | {"owner": owner, "hostUri": f"https://{host}:8443", "isOnline": is_online}
        for owner, host, is_online in records
    ]
    return Source("providers.json", json.dumps(rows))


def test_a_host_stands_for_the_address_that_is_online_there():
    records = listing(
        ("akash1old", "a.example", False),
        ("akash1new", "a.example", True),
        ("akash1b", "b.example", True),
    )
    files = Source("deploy.yaml", sdl()), records
    for spelling in ("a.example", "A.example:8443", "https://a.example:8443/"):
        assert akash_sim.bid(*files, owner=spelling).provider.owner == "akash1new"
    assert [seller.owner for seller in akash_sim.market(*files, owner="b.example").sellers] == [
        "akash1b"
    ]
    (fault,) = faults(akash_sim.bid, *files, owner="aa.example")
    assert fault.help[0].text == "did you mean `a.example`?"


def test_a_host_with_two_live_addresses_is_refused():
    records = listing(("akash1one", "a.example", True), ("akash1two", "a.example", True))
    (fault,) = faults(akash_sim.bid, Source("deploy.yaml", sdl()), records, owner="a.example")
    assert fault.help[0].literals == ("akash1one", "akash1two")


@pytest.mark.parametrize(
    "record", ["console-provider.json", "status-rest.json", "rest-provider.json"]
)
def test_whoever_gave_only_public_records_is_told_nothing_that_needs_the_cluster(record):
    text = sdl(app=service(cards=["a100"], volumes=[volume("1Gi", "beta2")], ip="ip"))
    said = words(akash_sim.bid(Source("deploy.yaml", text), SAMPLES / record))
    assert not [word for word in ("kubectl", "--kube", "helm ", "provider file") if word in said]


@pytest.mark.parametrize("key", ["region", "location-region"])
def test_a_region_is_respelt_and_not_given_up(key):
    there = provider(attributes={"location-region": "na-us-west"})
    (fix,) = decide(sdl(attributes={key: "us-west"}), there, keep="region").fixes
    assert (fix.losses, fix.verdict_after) == ((), "bid")
    assert not decide(sdl(attributes={key: "us-east"}), there, keep="region").fixes


@pytest.mark.parametrize("ram", ["80GB", "81920Mi"])
def test_a_size_that_console_sends_as_written_is_respelt(ram):
    text = sdl(app=service(cards=[{"model": "a100", "ram": ram}]))
    (fix,) = decide(text, selling(("a100", "80Gi", 1)).text, client_version="console").fixes
    assert (fix.safety, "ram: 80Gi" in fix.diff) == ("safe", True)


def test_a_spinning_disk_in_place_of_the_default_class_is_a_loss():
    text = sdl(app=service(volumes=[volume("1Gi", "default")])).replace("class: default", "")
    (slow,) = decide(text, provider(node(classes=["beta1"]), storage={"beta1": "1Ti"})).fixes
    (fast,) = decide(text, provider(node(classes=["beta3"]), storage={"beta3": "1Ti"})).fixes
    assert (bool(slow.losses), bool(fast.losses), "class: beta3" in fast.diff) == (
        True,
        False,
        True,
    )


def test_only_a_large_card_stands_in_for_one_that_is_not_known():
    market = selling(("t4", "16Gi", 1)), selling(("h200", "141Gi", 1), name="b")
    (change,) = advice(sdl(app=service(cards=["gb300"])), *market)
    assert (change.title, bool(change.losses)) == ("accept the h200 too", True)


def test_who_bids_says_what_it_takes():
    with pytest.raises(TypeError, match="load_providers"):
        akash_sim.who_bids(sdl(), "providers.json")
