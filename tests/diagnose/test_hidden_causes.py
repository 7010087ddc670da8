"""Room that is held for nothing, and causes that hide behind another."""

import pytest

import akash_sim
from akash_sim import Source
from build import (
    codes,
    decide,
    dump,
    edited,
    given,
    known,
    node,
    outcome,
    provider,
    sdl,
    service,
    volume,
    words,
)
from inputs.test_pods import NODES, listing, pod

HELM = "provider-helm.yaml"
TWO_A100 = sdl(app=service(cards=["a100"], gpus=2))
T4_ON_A_HOST = "01:00.0 3D controller [0302]: NVIDIA Corporation TU104GL [Tesla T4] [10de:1eb8]\n"


def pods(phase, requests):
    return Source("pods", listing(pod(requests, phase=phase)))


def test_the_pod_that_holds_a_gpu_is_named():
    files = HELM, NODES, pods("Running", {"nvidia.com/gpu": "1"})
    report = akash_sim.bid(*given(TWO_A100, *files))
    assert codes(report.groups[0])[0] == "nodes-busy"
    assert "lease/app holds 1 GPU" in words(report)
    assert "lease/app holds 1 GPU" in words(known(*files))
    assert "delete" not in words(report)


@pytest.mark.parametrize(
    ("requests", "severity"),
    [({"nvidia.com/gpu": "1"}, ["error"]), ({"cpu": "30"}, ["warning"]), ({"cpu": "100m"}, [])],
)
def test_finished_pods_matter_by_what_they_hold(requests, severity):
    def found(**options):
        report = akash_sim.check(*given(HELM, NODES, pods("Succeeded", requests)), **options)
        return [item.severity for item in report.findings if item.code == "held-by-finished-pods"]

    assert found() == severity
    assert found(idle=True) == found(provider_version="0.6.9") == []


@pytest.mark.parametrize(("orders", "cause"), [(0, "reservations-stuck"), (1, "nodes-busy")])
def test_a_pending_reservation_is_stuck_only_without_an_open_bid(orders, cause):
    def change(status):
        inventory = status["cluster"]["inventory"]
        inventory["reservations"]["pending"] = inventory["reservations"].pop("active")
        status["bidEngine"] = {"orders": orders}

    assert codes(outcome(TWO_A100, HELM, edited("status-grpc.json", change)))[0] == cause


def test_a_class_that_is_neither_advertised_nor_labelled_gets_both_remedies():
    classes = {"beta3": {"provisioner": "rook-ceph.rbd.csi.ceph.com", "labelled": False}}
    values = provider(), dump({"cluster": {"storage_classes": classes}})
    wanted = sdl(app=service(volumes=[volume("1Gi", "beta3")]))
    for report in (akash_sim.bid(*given(wanted, *values)), akash_sim.check(*given(*values))):
        assert "kubectl label storageclass beta3 akash.network=true" in words(report)
        assert '/class value: "beta3"' in words(report)
        assert "ask for another class" not in words(report)


def test_a_card_that_is_neither_advertised_nor_registered_gets_both_remedies():
    files = (
        provider(node(), node("b", cards=["a100"]), sells=["a100"]),
        Source("lspci", T4_ON_A_HOST),
    )
    bid = akash_sim.bid(*given(sdl(app=service(cards=["t4"])), *files), node="a")
    for report in (bid, akash_sim.check(*given(*files), node="a")):
        assert "device plugin" in words(report)
        assert "- key: capabilities/gpu/vendor/nvidia/model/t4" in words(report)
        assert "ask for another card" not in words(report)


@pytest.mark.parametrize(
    ("driver", "severities"), [("nouveau", ["error"]), ("vfio-pci", ["warning"]), ("nvidia", [])]
)
def test_the_driver_that_a_card_is_bound_to(driver, severities):
    below = f"\tSubsystem: NVIDIA [10de:12a2]\n\tKernel driver in use: {driver}\n"
    report = akash_sim.check(Source("lspci", f"{T4_ON_A_HOST}{below}\tKernel modules: nouveau\n"))
    assert [found.severity for found in report.findings if found.code == "host-fault"] == severities


def test_naming_a_node_keeps_it_beside_the_written_ones():
    def verdict(*nodes):
        written = dump({"cluster": {"nodes": [node("new"), *nodes]}})
        return outcome(sdl(app=service(cards=["a100"])), HELM, written, "status-grpc.json").verdict

    assert (verdict(), verdict({"name": "gpu-1"})) == ("decline", "bid")


def test_no_record_by_one_auditor_settles_only_that_one():
    owner, asked, other = ("akash1" + letter * 38 for letter in "qpz")
    query = f"$ provider-services query audit get {owner} {asked}\n"
    answer = Source("audit", f"{query}Error: invalid provider: address not found")
    snapshot = known(provider(), answer).snapshot()
    for auditors, verdict in (([asked], "decline"), ([asked, other], "unknown")):
        wanted = sdl(signed_by={"anyOf": auditors})
        assert outcome(wanted, provider(), answer).verdict == verdict
        assert decide(wanted, snapshot).verdict == verdict
