"""Laws of the engine, over drawn orders and clusters."""

from collections import Counter
from itertools import permutations

from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import akash_sim
from akash_sim import Gate
from akash_sim.model.cluster import Resource
from build import GPU_LABEL, bid, decide, dump, node, provider, sdl, service, volume

MODELS = ["a100", "h100"]
SOLD = [*MODELS, *(f"{model}/ram/{ram}" for model in MODELS for ram in ("40Gi", "80Gi"))]
POOLS = {"beta3": "40Gi"}

wanted_cards = st.lists(
    st.sampled_from(
        [*MODELS, "*", {"model": "a100", "ram": "40Gi"}, {"model": "a100", "ram": "80Gi"}]
    ),
    max_size=2,
    unique_by=str,
)
held_cards = st.lists(
    st.tuples(
        st.sampled_from(MODELS),
        st.sampled_from(["40Gi", "80Gi"]),
        st.just("sxm"),
        st.integers(1, 4),
    ),
    max_size=2,
)


@st.composite
def services(draw, cards=wanted_cards):
    gpus = draw(st.sampled_from([0, 1, 1, 2]))
    return service(
        cpu=draw(st.integers(1, 4)),
        memory=f"{draw(st.integers(1, 8))}Gi",
        volumes=draw(st.sampled_from([[], [], [volume("8Gi", "beta3")], [volume("2Gi", "ram")]])),
        gpus=gpus,
        cards=draw(cards) if gpus else [],
        count=draw(st.integers(1, 3)),
        amount=draw(st.sampled_from([100_000, 100_000, 100])),
    )


def workloads(cards=wanted_cards):
    return st.dictionaries(st.sampled_from("xyz"), services(cards), min_size=1, max_size=2)


@st.composite
def clusters(draw):
    return [
        node(
            name,
            cpu=draw(st.integers(2, 16)),
            memory=f"{draw(st.integers(2, 40))}Gi",
            cards=draw(held_cards),
            classes=draw(st.sampled_from([["beta3"], []])),
            allocated={"cpu": draw(st.integers(0, 3)), "nvidia.com/gpu": draw(st.integers(0, 1))},
        )
        for name in "abc"[: draw(st.integers(1, 3))]
    ]


def selling(nodes, **values):
    return provider(*nodes, sells=SOLD, storage=POOLS, **values)


@given(workloads(), clusters())
def test_a_placement_never_exceeds_a_node(workload, nodes):
    report = bid(sdl(**workload), selling(nodes))
    used = Counter()
    for placement in report.groups[0].decision.placements:
        unit = placement.need.unit
        assert placement.placed <= unit.count
        in_memory = sum(each.size for each in unit.volumes if each.storage_class == "ram")
        for name, replicas in placement.nodes.items() if placement.is_complete else ():
            used[name, Resource.CPU] += unit.cpu * replicas
            used[name, Resource.MEMORY] += (unit.memory + in_memory) * replicas
            used[name, Resource.GPU] += unit.gpus * replicas

    supplies = {each.name: each.supplies for each in report.provider.cluster.nodes}
    for (name, resource), amount in used.items():
        assert amount <= supplies[name][resource].free


@given(workloads(), clusters(), st.sets(st.sampled_from(["attribute", "auditor", "window"])))
def test_the_first_failure_in_the_trace_is_the_verdicts_gate(workload, nodes, demands):
    wanted = sdl(
        attributes={"region": "moon"} if "attribute" in demands else None,
        signed_by={"anyOf": ["akash1a"]} if "auditor" in demands else None,
        min_window="2h" if "window" in demands else None,
        **workload,
    )
    (group,) = akash_sim.to_json(bid(wanted, selling(nodes)))["groups"]
    statuses = {step["gate"]: step["status"] for step in group["steps"]}
    failed = [gate for gate, status in statuses.items() if status == "fail"]

    assert list(statuses) == list(Gate)
    assert group["stopped_at"] == (failed[0] if failed else None)
    assert (group["verdict"] == "decline") == bool(failed)
    assert (group["verdict"] == "bid") == (set(statuses.values()) == {"pass"})
    assert any(finding["severity"] == "error" for finding in group["findings"]) == bool(failed)


@given(workloads(), st.lists(st.sampled_from(SOLD), unique=True))
def test_helm_values_alone_never_bid(workload, sold):
    attributes = [
        {"key": f"capabilities/gpu/vendor/nvidia/model/{key}", "value": True} for key in sold
    ]
    report = bid(sdl(**workload), dump({"attributes": attributes}))
    assert report.verdict != "bid"
    assert "kubectl describe nodes" in akash_sim.to_text(report)


@given(workloads(), clusters(), st.data())
def test_hiding_a_nodes_cards_gives_the_same_verdict_or_unknown(workload, nodes, data):
    prices = {"price_target_gpu_mappings": "a100=20,h100=900"}
    known = decide(sdl(**workload), selling(nodes, **prices))

    hidden = nodes[data.draw(st.integers(0, len(nodes) - 1))]
    hidden["allocatable"]["nvidia.com/gpu"] = sum(card["count"] for card in hidden.pop("gpus"))
    in_doubt = decide(sdl(**workload), selling(nodes, **prices))
    assert in_doubt.verdict in (known.verdict, "unknown")
    if in_doubt.verdict == "bid":
        assert in_doubt.price == known.price


@given(workloads(st.lists(st.sampled_from([*MODELS, "*"]), max_size=2, unique=True)), clusters())
def test_a_certain_verdict_under_0_4_6_holds_in_every_order_of_nodes(workload, nodes):
    for each in nodes:
        each["labels"] = [GPU_LABEL + card["model"] for card in each["gpus"][:1]]
        each["labels"] += ["akash.network/capabilities.storage.class.beta3"]
        each["allocatable"]["nvidia.com/gpu"] = 3
    report = bid(sdl(**workload), selling(nodes), provider_version="0.4.6")
    old, order = report.provider, report.groups[0].decision.order

    fixed_order = evolve(old.rules, nodes_in_name_order=True)
    for drawn in permutations(old.cluster.nodes):
        one_run = evolve(old, rules=fixed_order, cluster=evolve(old.cluster, nodes=drawn))
        assert report.verdict in (akash_sim.decide(order, one_run).verdict, "unknown")
