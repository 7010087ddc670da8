"""Pods give the usage of kubectl's nodes, from a list of any length."""

import io
import json

import pytest
import yaml

import akash_sim
from akash_sim import Source
from akash_sim.model.cluster import Resource
from akash_sim.model.quantity import GI
from akash_sim.source import files, long_list
from akash_sim.source.text import UnreadableError
from build import codes, faults, known, nodes_of, run, sample

NODES = "kubectl-nodes.yaml"


def pod(*requests, node="gpu-1", phase="Running", scheduled="True", namespace="lease", **spec):
    containers = [
        {"name": f"c{number}", "image": "app", "resources": {"requests": each}}
        for number, each in enumerate(requests)
    ]
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "app", "namespace": namespace},
        "spec": {"nodeName": node, "containers": containers, **spec},
        "status": {"phase": phase, "conditions": [{"type": "PodScheduled", "status": scheduled}]},
    }


def listing(*items, indent=4):
    system = pod({}, node="ctl-1", namespace="kube-system")
    return json.dumps(
        {"apiVersion": "v1", "items": [system, *items], "kind": "List"}, indent=indent
    )


def used(*pods, nodes=NODES, **options):
    supplies = nodes_of(nodes, Source("pods", listing(*pods)), **options)["gpu-1"].supplies
    return [supplies[each].allocated for each in (Resource.CPU, Resource.MEMORY, Resource.GPU)]


SHARED_MEMORY = [
    {"name": "shm", "emptyDir": {"medium": "Memory", "sizeLimit": "1Gi"}},
    {"name": "unbounded", "emptyDir": {"medium": "Memory"}},
    {"name": "disk", "emptyDir": {"sizeLimit": "9Gi"}},
]


@pytest.mark.parametrize(
    ("pods", "expected"),
    [
        ([], [0, 0, 0]),
        ([pod({"cpu": "250m"}, {"cpu": "1", "memory": "1Gi"})] * 2, [2500, 2 * GI, 0]),
        ([pod({"nvidia.com/gpu": "1"}, {"nvidia.com/pgpu": "1"}, {"amd.com/gpu": "1"})], [0, 0, 3]),
        ([pod({"cpu": "1"}, phase="Succeeded"), pod({"cpu": "2"}, phase="Pending")], [3000, 0, 0]),
        ([pod({"cpu": "1"}, scheduled="False"), pod({"cpu": "1"}, node=None)], [0, 0, 0]),
        ([pod({"cpu": "1"}, node="gpu-2")], [0, 0, 0]),
        ([pod({}, {}, volumes=SHARED_MEMORY)], [0, 2 * GI, 0]),
        (
            [
                pod(
                    {},
                    overhead={"cpu": "1"},
                    initContainers=pod({"cpu": "1"})["spec"]["containers"],
                )
            ],
            [0, 0, 0],
        ),
    ],
)
def test_pods_are_summed_as_the_inventory_operator_sums_them(pods, expected):
    assert used(*pods) == expected


@pytest.mark.parametrize(
    ("version", "expected"),
    [("0.4.6", [1100, 0, 0]), ("0.6.9", [1000, GI, 0]), ("0.10.0", [3000, GI, 0])],
)
def test_which_pods_count_depends_on_the_provider(version, expected):
    running = pod({"cpu": "1"}, overhead={"cpu": "100m"}, volumes=SHARED_MEMORY)
    assert used(running, pod({"cpu": "2"}, phase="Failed"), provider_version=version) == expected


def test_pods_replace_the_table_of_describe_and_yield_to_a_status():
    assert used(pod({"cpu": "1"}), nodes="kubectl-describe-nodes.txt") == [1000, 0, 0]
    report = known("status-grpc.json", NODES, Source("pods", listing(pod({"cpu": "1"}))))
    assert report.provider.cluster.nodes[1].supplies[Resource.CPU].allocated == 8600


def test_pods_may_be_yaml_and_may_share_a_list_with_the_nodes():
    mixed = json.loads(listing(pod({"cpu": 2}), *yaml.safe_load(sample(NODES).text)["items"]))
    node = nodes_of(Source("both", yaml.dump(mixed)))["gpu-1"]
    assert node.supplies[Resource.CPU].allocated == 2000


def test_pods_without_nodes_or_of_one_namespace_draw_a_warning():
    assert codes(known(Source("pods", listing()))) == ["partial-input", "ignored"]


@pytest.mark.parametrize("broken", [pod({"cpu": "lots"}), pod({"cpu": []}), pod(containers="x")])
def test_a_broken_pod_is_left_out_and_never_quoted(broken):
    broken["metadata"]["name"] = "S3CRET"
    result = run("inventory", "-", stdin=listing(broken, indent=None))
    assert (result.exit_code, "--> <stdin>:1:" in result.output) == (0, True)
    assert "this pod is left out" in result.output
    assert "S3CRET" not in result.output


MANY = [pod({"cpu": "10m"}, hostname="é" * 100)] * 1500


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "long.json"
    path.write_bytes(text.encode(encoding))
    assert isinstance(files.load("long", io.BytesIO(path.read_bytes())), long_list.LongList)
    return path


@pytest.mark.parametrize(
    ("form", "encoding"),
    [
        (lambda items: listing(*items), "utf-8"),
        (lambda items: listing(*items, indent=None), "utf-8"),
        (
            lambda items: f"$ kubectl get pods\n{listing(*items)}\n$ ".replace("\n", "\r\n"),
            "utf-16",
        ),
    ],
)
def test_a_long_list_is_read_item_by_item_to_the_same_result(form, encoding, tmp_path):
    text = form([*MANY, *json.loads(sample("kubectl-nodes.json").text)["items"]])
    streamed = akash_sim.inventory(saved(tmp_path, text, encoding)).provider
    whole = known(Source("whole", text)).provider
    assert streamed == whole
    assert streamed.cluster.nodes[1].supplies[Resource.CPU].allocated == 15_000
    places = [
        (n.span.line, n.span.column) for each in (streamed, whole) for n in each.cluster.nodes
    ]
    assert places[:3] == places[3:]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-2000], "the JSON is cut off"),
        (lambda text: text[: text.rindex("]")], "the JSON is cut off"),
        (lambda text: text[:-1], "the JSON is cut off"),
        (lambda text: text + listing(), "a second list follows"),
        (lambda text: text.replace('"lease"', "lease", 1), "not valid JSON: Expecting value"),
        (lambda text: text.replace('"lease"', "[" * 100_000, 1), "nested past the limit"),
        (lambda text: text.replace("lease", "x" * 2**24, 1), "longer than the limit of 8 MiB"),
    ],
)
def test_a_damaged_long_list_is_refused_with_a_line(damage, message, tmp_path):
    (fault,) = faults(akash_sim.inventory, saved(tmp_path, damage(listing(*MANY))))
    assert message in fault.message
    assert fault.span.line > 30


def test_an_endless_stream_is_refused_at_the_limit(monkeypatch):
    class Endless(io.RawIOBase):
        def read(self, size):
            return b"#" * size

    monkeypatch.setattr(files, "MAX_BYTES", 3 * 2**20)
    with pytest.raises(UnreadableError, match="larger than the limit of 3 MiB"):
        files.load("pipe", Endless())


def test_a_flood_of_values_is_refused_before_it_is_parsed():
    (fault,) = faults(known, Source("flood", "nodes: [" + "0," * 5_000_001 + "]"))
    assert fault.message == "`flood` is past the limit of 5,000,000 lines or commas"


def test_some_of_the_pods_do_not_erase_the_usage_in_describe():
    few = json.dumps({"kind": "PodList", "items": [pod({}, node="ctl-1")]})
    node = nodes_of("kubectl-describe-nodes.txt", Source("pods", few))["gpu-1"]
    assert node.supplies[Resource.GPU].allocated == 1
