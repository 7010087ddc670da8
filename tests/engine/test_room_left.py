"""How many more copies fit, and the bars of `inventory`."""

import pytest
from hypothesis import given

import akash_sim
from akash_sim.engine.room_left import after_reserving
from akash_sim.model.cluster import Resource
from build import bid, decide, inventory, node, provider, sdl, service, volume, words
from engine.test_properties import clusters, selling, workloads

H100 = {"sells": ["h100"]}
FABRIC = {"interconnect": {"fabric": "infiniband"}}


@pytest.mark.parametrize(
    ("wanted", "values", "said"),
    [
        (service(cpu=3), provider(node(cpu=16)), "4 more copies; first to run out: CPU"),
        (service(cpu=9), provider(node(cpu=16)), "no second copy; first to run out: CPU"),
        (
            service(cpu=9),
            provider(node("a", cpu=16), node("b", cpu=16)),
            "1 more copy; first to run out: CPU",
        ),
        (service(memory="4Gi"), provider(), "15 more copies; first to run out: CPU and memory"),
        (service(cpu=4), provider(overcommit_pct_cpu=100), "7 more copies; first to run out: CPU"),
        (
            service(cards=["h100"]),
            provider(node("a", cpu=1), node("b", cards=["h100"]), **H100),
            "3 more copies; first to run out: GPUs",
        ),
        (
            service(volumes=[volume("30Gi", "beta3")]),
            provider(node(classes=["beta3"]), storage={"beta3": "100Gi"}),
            "2 more copies; first to run out: the beta3 pool",
        ),
        (
            service(ip="front"),
            provider(ipoperator=True, ips={"total": 4, "in_use": 1}),
            "2 more copies; first to run out: leased IPs",
        ),
        (
            service(cards=["h100"]),
            provider({"name": "a", "gpus": [{"model": "h100", "count": 8}]}, **H100),
            "at most 7 more copies; first to run out: GPUs",
        ),
        (
            service(cards=["h100"], gpus=2),
            provider(
                node("a", cards=["h100"]),
                {"name": "b", "allocatable": {"nvidia.com/gpu": 8}},
                **H100,
            ),
            "at least 1 more copy; first to run out: GPUs",
        ),
    ],
)
def test_bid_says_how_many_more_fit(wanted, values, said):
    assert f"room for {said} " in words(bid(sdl(app=wanted), values))


def test_copies_of_an_interconnect_group_may_share_nodes():
    linked = {"capabilities/gpu-interconnect": True}
    wanted = sdl(app=service(cards=["h100"], count=2, interconnect=[]), attributes=linked)
    nodes = (node(name, cards=["h100"], **FABRIC) for name in "ab")
    assert decide(wanted, provider(*nodes, attributes=linked, **H100)).room_left.copies == 3


@pytest.mark.parametrize(
    "values", [provider(node(cpu="500m")), provider({"name": "a"}), "attributes: []"]
)
def test_nothing_is_said_of_a_decline_or_without_a_figure(values):
    assert decide(sdl(), values).room_left is None


def test_a_vast_number_of_copies_is_counted_in_a_few_steps():
    vast = {"cpu": 10**9, "memory": "1Ei", "ephemeral-storage": "1Ei"}
    nodes = (node(f"n{number}", allocatable=vast) for number in range(50))
    assert decide(sdl(), provider(*nodes)).room_left.copies == 50 * 10**9 - 1


@given(workloads(), clusters())
def test_it_is_the_number_of_bids_that_follow_one_by_one(workload, nodes):
    for each in workload.values():
        each["amount"] = 100_000
    report = bid(sdl(**workload), selling(nodes))
    decision, left, bids = report.groups[0].decision, report.provider, 0
    while decision.verdict == "bid":
        left, bids = after_reserving(decision, left), bids + 1
        decision = akash_sim.decide(decision.order, left)
    room = report.groups[0].room_left
    assert (room.copies + 1 if room else 0) == bids


def test_inventory_draws_a_bar_for_each_node():
    busy = node("busy", cards=["h100"], allocated={"cpu": 4, "memory": "1Mi", "nvidia.com/gpu": 4})
    lines = akash_sim.to_text(inventory(provider(busy, node("idle")))).splitlines()
    start = next(number for number, line in enumerate(lines) if line.startswith("# used, . free"))
    assert [line.split() for line in lines[start + 1 : start + 3]] == [
        ["busy", "###.........", "#...........", "............", "############"],
        ["idle", "............", "............", "............"],
    ]


def test_reserving_adds_to_what_is_in_use_on_nodes_and_in_pools():
    wanted = sdl(app=service(cpu=3, count=2, volumes=[volume("30Gi", "beta3")]))
    values = provider(node(classes=["beta3"], allocated={"cpu": 1}), storage={"beta3": "100Gi"})
    report = bid(wanted, values)

    cluster = after_reserving(report.groups[0].decision, report.provider).cluster
    assert cluster.nodes[0].supplies[Resource.CPU].allocated == 7000
    assert cluster.pools["beta3"].allocated == 60 * 2**30


def test_what_runs_out_is_that_of_the_service_that_no_longer_fits():
    wanted = sdl(app=service(cards=["h100"], gpus=2), web=service())
    report = bid(wanted, provider(node(cards=["h100"]), **H100))
    assert "1 more copy; first to run out: GPUs" in words(report)


def test_a_copy_that_fits_in_part_gives_that_part_back():
    wanted = sdl(x=service(cpu=1, memory="20Gi"), y=service(cpu=4, memory="1Gi"))
    room = decide(wanted, provider(node(cpu=9, memory="30Gi"))).room_left
    assert (room.copies, room.runs_out) == (0, (Resource.CPU, Resource.MEMORY))
