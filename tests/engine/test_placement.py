"""Placement where no recording covers it: TEE, interconnect, architecture and unknown facts."""

import sys

import pytest

import akash_sim
from akash_sim import Gate
from akash_sim.engine.gpus import parse_key
from akash_sim.model.cluster import Resource
from akash_sim.model.rules import DEFAULT_PROVIDER
from build import (
    GPU_LABEL,
    bid,
    codes,
    decide,
    dump,
    node,
    outcome,
    provider,
    sdl,
    service,
    volume,
    words,
)

TDX = {"intel.feature.node.kubernetes.io/tdx": "true"}
INTERCONNECT = {"capabilities/gpu-interconnect": True}
ROCE_PIN = {"capabilities/gpu-interconnect/fabric/roce": True}


def hosts(group):
    return [dict(offer.nodes) for offer in group.decision.offer]


@pytest.mark.parametrize(
    ("tee", "cpu", "memory", "labels", "verdict"),
    [
        ("cpu", "1100m", "1088Mi", {}, "bid"),
        ("cpu", "1099m", "1088Mi", {}, "decline"),
        ("cpu", "1100m", "1087Mi", {}, "decline"),
        ("cpu", "1100m", "1088Mi", TDX, "bid"),
        ("cpu-gpu", "1100m", "1088Mi", {}, "bid"),
        ("cpu-gpu", "1100m", "1151Mi", TDX, "decline"),
        ("cpu-gpu", "1100m", "1152Mi", TDX, "bid"),
    ],
)
def test_a_tee_replica_carries_a_sidecar(tee, cpu, memory, labels, verdict):
    host = node(cpu=cpu, memory=memory, cards=["h100"], labels=labels)
    values = provider(host, sells=["h100"], attributes={"tee/type": tee})
    assert decide(sdl(app=service(tee=tee, gpus=1)), values).verdict == verdict


def test_the_sidecar_is_not_priced_and_not_known_before_0_16():
    wanted, attributes = sdl(app=service(tee="cpu")), {"tee/type": "cpu"}
    assert decide(wanted, provider(attributes=attributes)).price == decide(sdl(), provider()).price
    exact_fit = provider(node(cpu=1), attributes=attributes)
    assert decide(wanted, exact_fit, provider_version="0.14.0").verdict == "bid"


@pytest.mark.parametrize(("first_cpu", "verdict"), [("1050m", "decline"), ("999m", "bid")])
def test_a_node_that_lacks_only_the_sidecars_cpu_still_narrows_the_request(first_cpu, verdict):
    nodes = node("a", cpu=first_cpu, cards=["t4"]), node("b", cards=["h100"])
    values = provider(*nodes, sells=["t4"], attributes={"tee/type": "cpu"})
    assert decide(sdl(app=service(tee="cpu", gpus=1)), values).verdict == verdict


def linked(name, fabric="infiniband", prefixes=("mlx5",), handles=63, card="h100"):
    adapters = {
        "resource": "rdma/rdma_shared_device_a",
        "fabric": fabric,
        "hca_prefixes": list(prefixes),
    }
    written = node(name, cards=[card], interconnect=adapters)
    written["allocatable"]["rdma/rdma_shared_device_a"] = handles
    return written


def decide_linked(nodes, pin=None, provider_version=None, **services):
    wanted = sdl(attributes=INTERCONNECT | (pin or {}), **services)
    values = provider(*nodes, sells=["h100"], attributes=INTERCONNECT | ROCE_PIN)
    return decide(wanted, values, provider_version=provider_version)


def peers(count=1, group=None, gpus=1):
    return service(gpus=gpus, count=count, interconnect={"group": group} if group else [])


def test_members_of_an_interconnect_group_get_a_node_each():
    nodes = [linked("a"), node("b", cards=["h100"]), linked("c")]
    group = decide_linked(nodes, app=peers(2))
    assert hosts(group) == [{"a": 1, "c": 1}]
    assert str(group.decision.offer[0].gpu) == "vendor/nvidia/model/h100"
    assert decide_linked(nodes, app=peers(3)).stopped_at == "capacity"


def test_a_group_spans_services_and_two_groups_may_share_a_node():
    nodes = [linked("a"), linked("b", "roce")]
    assert hosts(decide_linked(nodes, x=peers(1, "g"), y=peers(1, "g"))) == [{"b": 1}, {"a": 1}]
    assert hosts(decide_linked(nodes, x=peers(1, "g"), y=peers(1, "h"))) == [{"a": 1}, {"a": 1}]


def test_a_pin_holds_interconnect_units_to_one_fabric_and_no_others():
    group = decide_linked([linked("a"), linked("b", "roce")], ROCE_PIN, x=peers(), y=service())
    assert hosts(group) == [{"b": 1}, {"a": 1}]


def test_each_gpu_takes_a_handle_before_the_request_is_narrowed():
    nodes = [linked("a", handles=1, card="t4"), linked("b", handles=2)]
    assert hosts(decide_linked(nodes, app=peers(gpus=2))) == [{"b": 1}]


@pytest.mark.parametrize("odd", [linked("b", "roce"), linked("b", prefixes=["bnxt"])])
def test_a_replica_on_other_adapters_fails_the_order_at_once(odd):
    group = decide_linked([linked("a"), odd, linked("c")], app=peers(2))
    assert codes(group) == ["interconnect-mismatch"]
    assert group.log == "insufficient capacity for reservation"


def test_adapter_details_that_are_left_out_are_no_mismatch():
    terse = linked("b") | {"interconnect": {"fabric": "infiniband"}}
    terse["allocatable"]["rdma/other"] = 0
    assert hosts(decide_linked([linked("a"), terse], app=peers(2))) == [{"a": 1, "b": 1}]


@pytest.mark.parametrize(("version", "found"), [("0.16.2", []), ("0.16.5", ["cpu-arch-invalid"])])
def test_an_unknown_architecture_fails_every_node_from_0_16_5(version, found):
    assert (
        codes(decide(sdl(app=service(arch="x86_64")), provider(), provider_version=version))
        == found
    )


def test_a_group_name_must_be_a_label_value():
    assert codes(decide_linked([linked("a")], app=peers(1, "no good"))) == [
        "interconnect-name-invalid"
    ]


def test_a_provider_before_0_16_cannot_place_interconnect():
    group = decide_linked([linked("a")], provider_version="0.14.0", app=peers())
    assert (group.stopped_at, codes(group)) == ("capacity", ["provider-too-old"])


def test_handles_without_a_fabric_leave_the_outcome_unknown():
    written = linked("a")
    del written["interconnect"]
    assert decide_linked([written], app=peers()).verdict == "unknown"
    assert decide_linked([written], app=peers(2)).verdict == "decline"


@pytest.mark.parametrize(
    ("version", "more", "host"),
    [("0.16.2", {"arch": "arm64"}, "a"), ("0.16.5", {"arch": "arm64"}, "b"), ("0.16.5", {}, "a")],
)
def test_cpu_architecture_counts_from_0_16_5(version, more, host):
    values = provider(node("a", labels={"kubernetes.io/arch": "amd64"}), node("b"))
    assert hosts(decide(sdl(app=service(**more)), values, provider_version=version)) == [{host: 1}]


@pytest.mark.parametrize(
    ("version", "effect", "verdict"),
    [
        ("0.16.2", "NoSchedule", "bid"),
        ("0.16.5", "NoSchedule", "decline"),
        ("0.16.5", "NoExecute", "decline"),
        ("0.16.5", "PreferNoSchedule", "bid"),
    ],
)
def test_taints_exclude_a_node_from_0_16_5(version, effect, verdict):
    values = provider(node(taints=[f"dedicated=gpu:{effect}"]))
    assert decide(sdl(), values, provider_version=version).verdict == verdict


@pytest.mark.parametrize(("version", "verdict"), [("0.16.2", "bid"), ("0.16.5", "decline")])
def test_an_allocatable_of_minus_one_is_unlimited_until_0_16_5(version, verdict):
    values = provider(node(cpu=-1))
    assert decide(sdl(app=service(cpu=300)), values, provider_version=version).verdict == verdict


def unnamed_cards(name, **figures):
    return {"name": name, "allocatable": {"nvidia.com/gpu": 2, **figures}}


@pytest.mark.parametrize(
    ("nodes", "wanted", "verdict"),
    [
        ([unnamed_cards("a")], service(cards=["h100"]), "unknown"),
        ([unnamed_cards("a")], service(), "bid"),
        ([unnamed_cards("a")], service(gpus=3), "decline"),
        ([unnamed_cards("a", memory="1Mi")], service(gpus=1), "decline"),
        ([unnamed_cards("a"), node("b", cards=["h100"])], service(cards=["h100"]), "bid"),
        # Node a may narrow the wildcard to a card that b lacks, and then be rejected.
        ([unnamed_cards("a", memory="1Mi"), node("b", cards=["h100"])], service(gpus=1), "unknown"),
        ([unnamed_cards("a", cpu="1m"), node("b", cards=["h100"])], service(gpus=1), "bid"),
        ([node("a", cards=["h100"]), unnamed_cards("b")], service(gpus=1), "bid"),
    ],
)
def test_unknown_cards_matter_only_where_they_could_change_the_verdict(nodes, wanted, verdict):
    assert decide(sdl(app=wanted), provider(*nodes, sells=["h100"])).verdict == verdict


@pytest.mark.parametrize(("cpu", "verdict"), [(1, "unknown"), (64, "decline")])
def test_unknown_pools_cannot_hide_a_node_that_is_too_small(cpu, verdict):
    attributes = "{capabilities/storage/1/class: beta3, capabilities/storage/1/persistent: true}"
    values = f"attributes: {attributes}\nnodes: [{{allocatable: {{cpu: 8}}}}]"
    assert (
        decide(sdl(app=service(cpu=cpu, volumes=[volume("1Gi", "beta3")])), values).verdict
        == verdict
    )


def test_a_persistent_volume_without_a_class_fails_on_any_cluster():
    wanted = sdl(
        app=service(volumes=[{"name": "d", "size": "1Gi", "attributes": {"persistent": "on"}}])
    )
    group = decide(wanted, "attributes: {capabilities/storage/1/persistent: true}")
    assert group.stopped_at == "capacity"
    assert "volume-without-class" in codes(group)


@pytest.mark.parametrize(
    ("cpus", "verdict", "code"),
    [(3, "unknown", "outcome-varies"), (4, "decline", "cluster-too-small")],
)
def test_under_0_4_6_several_services_are_certain_only_if_the_totals_fall_short(
    cpus, verdict, code
):
    values = provider(node("a", cpu=4), node("b", cpu=3))
    group = decide(sdl(x=service(cpu=4), y=service(cpu=cpus)), values, provider_version="0.4.6")
    assert (group.verdict, codes(group)) == (verdict, [code])


@pytest.mark.parametrize(("model", "verdict"), [("a100", "unknown"), ("h100", "decline")])
def test_under_0_4_6_a_node_labelled_with_two_models_has_either(model, verdict):
    values = provider({"labels": [f"{GPU_LABEL}a100", f"{GPU_LABEL}t4"]}, sells=[model])
    report = bid(sdl(app=service(cards=[model])), values, provider_version="0.4.6")
    assert report.verdict == verdict
    assert ("the real provider varies" in words(report)) == (verdict == "unknown")


def test_a_million_replicas_take_as_many_steps_as_ten():
    def calls(count):
        report = bid(sdl(app=service(cpu="10m", memory="1Mi", count=count)), "nodes: [{}]")
        events = []
        sys.setprofile(lambda frame, event, arg: events.append(event))
        try:
            decision = akash_sim.decide(report.groups[0].decision.order, report.provider)
        finally:
            sys.setprofile(None)
        assert decision.offer[0].nodes == {"node-1": count}
        return events.count("call")

    calls(1)  # fills the caches
    assert calls(1_000_000) == calls(10)


def with_disk(size, **more):
    written = node(**more)
    written["allocatable"]["ephemeral-storage"] = size
    return written


@pytest.mark.parametrize(("disk", "verdict"), [("3Gi", "bid"), ("3071Mi", "decline")])
def test_volumes_that_are_not_persistent_add_up_on_the_nodes_disk(disk, verdict):
    wanted = sdl(app=service(volumes=[{"name": "scratch", "size": "2Gi"}]))
    assert decide(wanted, provider(with_disk(disk))).verdict == verdict


@pytest.mark.parametrize(
    ("memory", "disk", "version", "verdict"),
    [
        ("3Gi", "1Gi", "0.16.2", "bid"),
        ("3071Mi", "1Ti", "0.16.2", "decline"),
        ("1Gi", "3Gi", "0.4.6", "bid"),
        ("64Gi", "3071Mi", "0.4.6", "decline"),
    ],
)
def test_a_ram_volume_draws_on_memory_or_under_0_4_6_on_the_disk(memory, disk, version, verdict):
    wanted = sdl(app=service(volumes=[volume("2Gi", "ram")]))
    values = provider(with_disk(disk, memory=memory))
    assert decide(wanted, values, provider_version=version).verdict == verdict


@pytest.mark.parametrize(("pool", "verdict"), [("10Gi", "bid"), ("10239Mi", "decline")])
def test_each_replica_draws_its_own_copy_of_each_persistent_volume(pool, verdict):
    volumes = [volume("2Gi", "beta3"), volume("3Gi", "beta3", "logs")]
    values = provider(with_disk("2Gi", classes=["beta3"]), storage={"beta3": pool})
    assert decide(sdl(app=service(volumes=volumes, count=2)), values).verdict == verdict


def test_a_persistent_volume_passes_over_a_node_that_lacks_its_class():
    values = provider(node("a"), node("b", classes=["beta3"]), storage={"beta3": "1Ti"})
    assert hosts(decide(sdl(app=service(volumes=[volume("1Gi", "beta3")])), values)) == [{"b": 1}]


def test_two_services_may_fill_a_node_exactly():
    assert decide(sdl(x=service(), y=service()), provider(node(cpu=2))).verdict == "bid"


def test_a_service_that_does_not_fit_leaves_its_room_to_the_others():
    group = decide(sdl(x=service(), y=service(count=3)), provider(node(cpu=2)))
    too_large, small = group.decision.placements
    assert (too_large.is_complete, small.is_complete) == (False, True)
    assert group.decision.offer is None


def test_a_second_replica_must_find_enough_cards_of_the_model_that_the_first_chose():
    mixed = node(cards=[("a100", "80Gi", "sxm", 1), ("h100", "80Gi", "sxm", 1)])
    mixed["allocatable"]["nvidia.com/gpu"] = 4  # time-sliced
    values = provider(mixed, sells=["a100", "h100"])
    assert decide(sdl(app=service(gpus=2)), values).verdict == "bid"
    assert decide(sdl(app=service(gpus=2, count=2)), values).verdict == "decline"


def test_a_node_with_exactly_the_services_own_cpu_narrows_a_tee_request():
    nodes = node("a", cpu=1, cards=["t4"]), node("b", cards=["h100"])
    values = provider(*nodes, sells=["t4"], attributes={"tee/type": "cpu"})
    assert decide(sdl(app=service(tee="cpu", gpus=1)), values).verdict == "decline"


@pytest.mark.parametrize("labels", [dict.fromkeys(TDX, "false"), {"example.com/ssd": "true"}])
def test_only_a_true_platform_label_makes_the_gpu_sidecar_larger(labels):
    host = node(memory="1088Mi", cards=["h100"], labels=labels)
    values = provider(host, sells=["h100"], attributes={"tee/type": "cpu-gpu"})
    assert decide(sdl(app=service(tee="cpu-gpu", gpus=1)), values).verdict == "bid"


@pytest.mark.parametrize(("cpu", "verdict"), [(1, "bid"), (64, "unknown")])
def test_a_partial_list_of_nodes_can_prove_a_fit_but_not_a_shortage(cpu, verdict):
    wanted = sdl(x=service(cpu=cpu), y=service())
    assert decide(wanted, provider(unknown=["other-nodes"])).verdict == verdict


def test_a_card_of_unknown_memory_leaves_an_order_that_names_it_in_doubt():
    wanted = sdl(app=service(cards=[{"model": "a100", "ram": "80Gi"}]))
    values = provider({"labels": {f"{GPU_LABEL}a100": "1"}}, sells=["a100/ram/80Gi"])
    assert decide(wanted, values).verdict == "unknown"


def test_unknown_cards_do_not_matter_on_a_node_that_is_too_small_for_a_named_model():
    nodes = unnamed_cards("a", memory="1Mi"), node("b", cards=["h100"])
    wanted = sdl(x=service(cards=["h100"]), y=service(cards=["h100"]))
    assert decide(wanted, provider(*nodes, sells=["h100"])).verdict == "bid"


def only_totals(**totals):
    attributes = {
        "capabilities/storage/1/class": "beta3",
        "capabilities/storage/1/persistent": True,
    }
    return dump({"attributes": attributes, "cluster": {"totals": totals}})


@pytest.mark.parametrize(("size", "verdict"), [("10Gi", "unknown"), ("10241Mi", "decline")])
def test_the_total_of_all_pools_proves_a_shortage_only_when_it_is_exceeded(size, verdict):
    values = only_totals(**{"persistent-storage": {"allocatable": "10Gi", "allocated": 0}})
    assert decide(sdl(app=service(volumes=[volume(size, "beta3")])), values).verdict == verdict


def test_a_card_that_the_cluster_lacks_does_not_hide_its_shortage_of_cpu():
    values = only_totals(cpu={"allocatable": 1, "allocated": 0}, gpus=[{"model": "t4"}])
    group = decide(sdl(app=service(cpu=2, cards=["h100"])), values)
    _, shortage = group.decision.step(Gate.CAPACITY).reasons
    assert (shortage.resource, shortage.asked, shortage.free) == (Resource.CPU, 2000, 1000)


@pytest.mark.parametrize(
    "key", ["vendor/intel/model/max", "maker/nvidia/model/t4", "vendor/nvidia"]
)
def test_a_gpu_key_needs_the_word_vendor_a_known_vendor_and_a_model(key):
    assert parse_key(key, DEFAULT_PROVIDER) is None


def test_nodes_that_look_alike_are_told_apart_by_all_that_placement_reads():
    wanted = sdl(app=service(cards=["a100"], volumes=[volume("1Gi", "beta3")]))
    nodes = [
        node("a", cards=["a100"], classes=["beta2"]),
        node("b", cards=["a100"], classes=["beta2"]),
        node("c", cards=["h100"], classes=["beta3"]),
        node("d", cards=["a100"], classes=["beta3"], allocated={"cpu": 16}),
        node("e", cards=["a100"], classes=["beta3"]),
    ]
    (placement,) = decide(wanted, provider(*nodes)).decision.placements
    met = [[type(each).__name__ for each in visit.obstacles] for visit in placement.visits]
    assert met == [["ClassNotMounted"], ["ClassNotMounted"], ["WrongCards"], ["Shortage"], []]


def test_an_architecture_on_another_node_is_not_called_a_storage_class():
    values = provider(node("a", labels={"kubernetes.io/arch": "amd64"}), node("b", cpu=1))
    report = bid(sdl(app=service(cpu=4, arch="arm64")), values, provider_version="0.16.5")
    assert "can get CPU and the CPU architecture, but never on the same node" in words(report)


def test_placement_goes_on_past_full_nodes_that_are_alike():
    values = provider(node("a", cpu=1), node("b", cpu=1), node("c", cpu=2))
    assert hosts(decide(sdl(app=service(cpu=2)), values)) == [{"c": 1}]


def test_a_node_that_has_filled_up_says_nothing_of_its_like():
    values = provider(node("a", cpu=2), node("b", cpu=2))
    assert hosts(decide(sdl(app=service(cpu=2, count=2)), values)) == [{"a": 1, "b": 1}]


def test_in_any_order_of_nodes_the_room_of_all_of_them_counts():
    wanted = sdl(x=service(cpu=2, count=2), y=service(cpu=1))
    values = provider(node("a", cpu=3), node("b", cpu=3))
    assert decide(wanted, values, provider_version="0.4.6").verdict == "unknown"


def test_a_service_without_replicas_is_offered_on_no_node():
    assert hosts(decide(sdl(x=service(), y=service(count=0)), provider())) == [{"a": 1}, {}]


@pytest.mark.parametrize(("name", "status"), [("beta3", "unknown"), ("beta2", "fail")])
def test_a_class_that_kubernetes_lacks_has_no_pool_whatever_the_others_hold(name, status):
    wanted = sdl(app=service(volumes=[volume("1Gi", name)]))
    group = outcome(wanted, "kubectl-storageclasses.yaml")
    assert group.decision.step(Gate.CAPACITY).status == status
