"""Each cause of a decline, or of a pod that would not run, gets its own code."""

import pytest

import akash_sim
from akash_sim import Source
from build import (
    GPU_KEY,
    GPU_LABEL,
    bid,
    codes,
    decide,
    given,
    node,
    provider,
    sample,
    sdl,
    service,
    volume,
    words,
)

FULL = {"model": "a100", "ram": "80Gi", "interface": "sxm"}


@pytest.mark.parametrize(
    ("card", "attributes", "code"),
    [
        (FULL, {GPU_KEY + "a100/80Gi/interface/sxm": True}, "gpu-key-missing-ram-token"),
        (FULL, {GPU_KEY + "a100/interface/sxm/ram/80Gi": True}, "gpu-key-out-of-order"),
        (FULL, {GPU_KEY + "a100/ram/80Gi/interface/sxm5": True}, "gpu-interface-misspelt"),
        (FULL, {GPU_KEY + "a100/ram/80GB/interface/sxm": True}, "gpu-ram-misspelt"),
        (FULL, {GPU_KEY + "a100/ram/79Gi/interface/sxm": True}, "gpu-ram-misspelt"),
        ("a100", {GPU_KEY + "A100": True}, "gpu-model-misspelt"),
        ("a100", {GPU_LABEL + "a100": True}, "label-as-attribute"),
        ("a100", {GPU_KEY + "a100": "True"}, "value-not-true"),
        ("a100", {}, "gpu-not-advertised"),
    ],
)
def test_a_slip_in_an_attribute_is_named_and_safely_mended(card, attributes, code):
    values = provider(
        node(cards=["a100"]), attributes=attributes, price_target_gpu_mappings="a100=900"
    )
    group = decide(sdl(app=service(cards=[card])), values)
    assert codes(group) == [code]
    assert (group.fixes[0].safety, group.fixes[0].verdict_after) == ("safe", "bid")


def test_class_and_persistent_in_different_slots():
    values = "attributes:\n  capabilities/storage/1/class: beta3\n"
    values += "  capabilities/storage/2/persistent: true\n"
    values += "cluster: {nodes: [{name: a}], storage: {beta3: {allocatable: 1Ti}}}"
    group = decide(sdl(app=service(volumes=[volume("1Gi", "beta3")])), values)
    assert codes(group) == ["storage-slot-incomplete"]
    assert group.fixes[0].verdict_after == "bid"


@pytest.mark.parametrize(
    ("audits", "code"), [({}, "not-signed"), ({"akash1a": {"region": "east"}}, "signature-stale")]
)
def test_no_edit_of_the_operators_makes_a_signature(audits, code):
    wanted = sdl(attributes={"region": "west"}, signed_by={"anyOf": ["akash1a"]})
    group = decide(wanted, provider(attributes={"region": "west"}, audits=audits))
    assert codes(group) == [code]
    assert all("operator" not in fix.sides and fix.safety != "safe" for fix in group.fixes)


@pytest.mark.parametrize(
    ("wanted", "nodes", "code", "sentence"),
    [
        (service(cpu=17), [node(allocated={"cpu": 1})], "no-node-fits", "even when idle"),
        (service(cpu=8), [node(allocated={"cpu": 9})], "nodes-busy", "while the nodes are busy"),
        (
            service(cpu=20),
            [node("a"), node("b")],
            "spread-over-nodes",
            "32 CPU free, at most 16 on one node",
        ),
        (
            service(cpu=8, memory="32Gi"),
            [node("a", cpu=4), node("b", memory="8Gi")],
            "needs-on-different-nodes",
            "can get CPU and memory, but never on the same node",
        ),
        (
            service(cards=["t4"]),
            [node(cards=["a100"])],
            "gpu-not-installed",
            "advertises t4, and no node has one",
        ),
    ],
)
def test_a_lack_of_room_is_told_by_its_kind(wanted, nodes, code, sentence):
    report = bid(sdl(app=wanted), provider(*nodes, sells=["t4"]))
    assert codes(report.groups[0]) == [code]
    assert sentence in words(report)


def test_a_price_names_its_cause_and_the_least_ceiling():
    values = provider(
        node(cards=["a100"]), sells=["a100"], price_target_gpu_mappings="a100.80Gi=900,t4=50"
    )
    text = words(bid(sdl(app=service(cards=["a100"], amount=100)), values))
    assert "has no entry `a100`, so it gets the highest rate" in text
    assert "amount: 2100" in text


TAINT = [{"key": "dedicated", "effect": "NoSchedule"}]


@pytest.mark.parametrize(
    ("wanted", "nodes", "found"),
    [
        (service(cpu=8), [node("a", taints=TAINT), node("b", cpu=4)], ["only-tainted-nodes-fit"]),
        (service(cpu=2), [node("a", taints=TAINT), node("b", cpu=4)], []),
        (service(), [node(taints=[{"key": "x", "effect": "PreferNoSchedule"}])], []),
        (
            service(),
            [node(kubernetes={}, labels={"kubernetes.io/os": "linux"})],
            ["selector-label-missing"],
        ),
    ],
)
def test_a_bid_that_would_not_run_stays_a_bid(wanted, nodes, found):
    group = decide(sdl(app=wanted), provider(*nodes))
    assert (group.verdict, codes(group)) == ("bid", found)


@pytest.mark.parametrize(("asked", "found"), [(3, []), (4, ["too-few-healthy-gpus"])])
def test_an_unhealthy_card_matters_to_the_order_that_needs_it(asked, found):
    labels = {"akash.network": "true", GPU_LABEL + "a100": "4"}
    host = node(cards=["a100"], labels=labels, kubernetes={"gpus": 3, "gpu_capacity": 4})
    group = decide(sdl(app=service(gpus=asked, cards=["a100"])), provider(host, sells=["a100"]))
    assert (group.verdict, codes(group)) == ("bid", found)


@pytest.mark.parametrize(
    "name", ["nvidia.com/gpu.shared", "nvidia.com/mig-1g.10gb", "aliyun.com/gpu-mem"]
)
def test_cards_under_a_name_that_akash_does_not_count(name):
    host = node(kubernetes={"gpus": 0, "uncounted": [name]})
    report = bid(sdl(app=service(gpus=1)), provider(host, sells=["a100"]))
    assert (report.verdict, codes(report)) == ("decline", ["gpu-not-counted"])
    assert name in words(report)


def test_a_cordon_is_lifted_with_uncordon():
    cordon = [{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}]
    host = node(labels={"akash.network": "true"}, taints=cordon, kubernetes={"schedulable": False})
    assert "kubectl uncordon a" in words(bid(sdl(), provider(host)))


def test_a_stale_inventory_is_named_before_any_advice_and_the_plugin_is_not_blamed():
    host = node(cards=["a100"], allocatable={"nvidia.com/gpu": 0}, kubernetes={"gpus": 4})
    text = words(bid(sdl(app=service(cards=["a100"])), provider(host, sells=["a100"])))
    assert text.index("inventory-stale") < text.index("failed capacity")
    assert "advice" not in text.partition("inventory-stale")[0]
    assert "check its device plugin" not in text


@pytest.mark.parametrize(
    ("version", "code"), [("0.16.2", "gpu-resource-differs"), ("0.14.0", "gpu-not-counted")]
)
def test_passthrough_cards_are_of_no_use_to_a_plain_order(version, code):
    nodes = sample("kubectl-describe-nodes.txt").text.replace("nvidia.com/gpu:", "nvidia.com/pgpu:")
    files = given(
        sdl(app=service(cards=["a100"])), "provider-helm.yaml", Source("nodes.txt", nodes)
    )
    assert f"warning[{code}]" in words(akash_sim.bid(*files, provider_version=version))
