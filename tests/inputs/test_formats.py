"""The traps of each format."""

import json

import pytest

import akash_sim
from akash_sim import Source, to_json
from akash_sim.model.cluster import Resource
from akash_sim.model.missing import Missing
from build import (
    codes,
    edited,
    faults,
    given,
    known,
    nodes_of,
    outcome,
    sample,
    sdl,
    service,
    volume,
    words,
)

HELM = "provider-helm.yaml"
ONE_A100 = Source("deploy.yaml", sdl(app=service(cards=["a100"])))
ANY_GPU = Source("deploy.yaml", sdl(app=service(gpus=1)))
A_VOLUME = Source("deploy.yaml", sdl(app=service(volumes=[volume("1Gi", "beta3")])))


def available(status):
    return status["cluster"]["inventory"]["available"]


def cluster(status):
    return status["cluster"]["inventory"]["cluster"]


def replaced(name, old, new):
    assert old in sample(name).text
    return Source(name, sample(name).text.replace(old, new))


@pytest.mark.parametrize(
    ("key", "resource", "figure"),
    [
        ("gpu", Resource.GPU, "18446744073709551615"),
        ("gpu", Resource.GPU, "18446744073709552000"),
        ("gpu", Resource.GPU, "1.8446744073709552e+19"),
        ("gpu", Resource.GPU, "-1"),
        ("cpu", Resource.CPU, "18446744073709550"),
        ("memory", Resource.MEMORY, "18446744072635809792"),
    ],
)
def test_a_figure_below_zero_is_none_free_and_is_named(key, resource, figure):
    status = edited(
        "status-rest.json", lambda s: available(s)["nodes"][1]["available"].update({key: "@"})
    )
    report = known(Source("status", status.text.replace('"@"', figure)))
    assert report.provider.cluster.nodes[1].supplies[resource].free == 0
    (warning,) = report.findings
    assert (warning.code, warning.span.text) == ("figure-below-zero", figure)
    assert f"{resource.value} on gpu-1" in warning.message


def test_a_negative_pool_is_full_and_not_unlimited():
    status = edited("status-rest.json", lambda s: available(s)["storage"][0].update(size=-1))
    assert codes(outcome(A_VOLUME, HELM, status)) == ["storage-pool-full"]


@pytest.mark.parametrize(
    ("pair", "free"),
    [
        ({"allocatable": "-2"}, 0),
        ({"allocated": "18446744073709551615"}, 0),
        ({"allocated": "-1"}, 2),
    ],
)
def test_the_operators_figures_below_zero_are_named_too(pair, free):
    inventory = edited(
        "inventory-rest.json", lambda i: i["nodes"][1]["resources"]["gpu"]["quantity"].update(pair)
    )
    report = known(inventory)
    assert report.provider.cluster.nodes[1].supplies[Resource.GPU].free == free
    assert codes(report).count("figure-below-zero") == 1


@pytest.mark.parametrize(
    ("name", "section"), [("status-rest.json", available), ("status-grpc.json", cluster)]
)
def test_no_storage_in_a_status_is_no_pools(name, section):
    status = edited(name, lambda s: section(s).pop("storage"))
    assert codes(outcome(A_VOLUME, HELM, status)) == ["no-storage-pool"]


def test_gpus_without_info_are_no_cards_even_where_labels_show_some():
    def forget_the_cards(status):
        for node in cluster(status)["nodes"]:
            node["resources"]["gpu"].pop("info", None)

    status = edited("status-grpc.json", forget_the_cards)
    report = akash_sim.bid(*given(ANY_GPU, HELM, status, "kubectl-nodes.yaml"))
    assert report.groups[0].stopped_at == "capacity"
    assert "gpu-1 shows 2 x a100, not no card" in words(report)


@pytest.mark.parametrize("version", ["0.16.2", "0.4.6"])
def test_the_status_page_counts_gpus_and_leaves_their_model_unknown(version):
    verdicts = [
        outcome(
            Source("sdl", sdl(app=service(gpus=gpus, cards=["a100"]))),
            HELM,
            "status-rest.json",
            provider_version=version,
        ).verdict
        for gpus in (1, 3)
    ]
    assert verdicts == ["unknown", "decline"]


def test_a_status_keeps_the_order_of_its_nodes():
    status = edited("status-grpc.json", lambda s: cluster(s)["nodes"].reverse())
    assert outcome(ANY_GPU, HELM, status).decision.offer[0].gpu.model == "rtx4090"


def test_a_provider_without_an_inventory_yet_has_unknown_nodes():
    status = edited("status-rest.json", lambda s: s["cluster"].update(inventory={"error": {}}))
    report = known(status)
    assert (report.provider.cluster.nodes, codes(report)) == (Missing.NODES, ["operator-down"])


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("status-rest.json", {"reclamation_window": 86_400 * 10**9}),
        ("status-grpc.json", {"reclamationWindow": "86400s"}),
    ],
)
def test_a_status_gives_the_reclamation_window(name, shown):
    def chain_gate(window, *files):
        steps = outcome(Source("sdl", sdl(min_window=window)), *files).decision.steps
        return steps[-1].status

    status = edited(name, lambda s: s.update(shown))
    assert [chain_gate(window, status) for window in ("24h", "25h")] == ["pass", "fail"]
    assert chain_gate("1h", name) == "fail"
    assert chain_gate("1h", "query-provider-get.json") == "unknown"


def test_leased_ips_in_a_status_show_that_the_operator_is_on():
    wanted = Source("sdl", sdl(app=service(ip="front")))
    assert outcome(wanted, "attributes: []", "status-grpc.json").verdict == "bid"
    assert codes(outcome(wanted, "ipoperator: false", "status-grpc.json")) == ["ip-operator-off"]


def test_a_status_gives_the_interconnect_and_the_architecture():
    def wire(inventory):
        node = inventory["nodes"][1]
        node["resources"]["gpu_interconnect"] = {"allocatable": "63", "allocated": "3"}
        node["resources"]["cpu"]["info"][0]["arch"] = "arm64"
        node["capabilities"].update(
            interconnect_resource_name="rdma/ib",
            interconnect_fabric="roce",
            nccl_hca_prefixes=["a"],
        )

    nodes = nodes_of(edited("inventory-rest.json", wire))
    assert nodes["gpu-1"].supplies[Resource.INTERCONNECT].free == 60
    assert (nodes["gpu-1"].interconnect.fabric, nodes["gpu-1"].architecture) == ("roce", "arm64")
    assert nodes["gpu-2"].interconnect is None
    assert nodes_of("status-rest.json")["gpu-2"].interconnect is Missing.INTERCONNECT
    assert nodes_of("status-rest.json", "kubectl-nodes.json")["gpu-2"].interconnect is None


def test_a_node_without_a_device_plugin_has_no_gpus_whatever_its_labels_say():
    nodes = edited(
        "kubectl-nodes.json", lambda n: n["items"][1]["status"]["allocatable"].pop("nvidia.com/gpu")
    )
    assert outcome(ONE_A100, HELM, nodes).stopped_at == "capacity"


@pytest.mark.parametrize(
    ("name", "old", "new", "exclusion"),
    [
        ("kubectl-nodes.yaml", 'status: "True"', "status: Unknown", "not ready"),
        ("kubectl-nodes.yaml", "  spec:\n", "  spec:\n    unschedulable: true\n", "cordoned"),
        ("kubectl-describe-nodes.txt", "Ready          True", "Ready   False", "not ready"),
        (
            "kubectl-describe-nodes.txt",
            "Unschedulable:      false",
            "Unschedulable: true",
            "cordoned",
        ),
        ("kubectl-nodes-labels.txt", "Ready", "NotReady", "not ready"),
        ("kubectl-nodes-labels.txt", "Ready", "Ready,SchedulingDisabled", "cordoned"),
    ],
)
def test_kubectl_shows_who_is_left_out(name, old, new, exclusion):
    assert nodes_of(replaced(name, old, new))["gpu-1"].exclusion.value == exclusion


@pytest.mark.parametrize(("version", "left_out"), [("0.4.6", True), ("0.16.2", False)])
def test_only_the_oldest_provider_minds_pressure(version, left_out):
    nodes = replaced("kubectl-describe-nodes.txt", "DiskPressure   False", "DiskPressure   True")
    assert bool(nodes_of(nodes, provider_version=version)["gpu-1"].exclusion) is left_out


def test_describe_gives_every_taint():
    more = "Taints:             a=b:NoSchedule\n                    c:NoExecute\n"
    nodes = replaced("kubectl-describe-nodes.txt", "Taints:             <none>\n", more)
    assert [(t.key, t.effect) for t in nodes_of(nodes)["gpu-1"].taints] == [
        ("a", "NoSchedule"),
        ("c", "NoExecute"),
    ]


def test_one_named_node_and_the_apis_own_list_are_read():
    items = json.loads(sample("kubectl-nodes.json").text)["items"]
    assert list(nodes_of(Source("one", json.dumps(items[1])))) == ["gpu-1"]
    bare = [{key: item[key] for key in ("metadata", "spec", "status")} for item in items]
    page = {"kind": "NodeList", "metadata": {"continue": "abc"}, "items": bare}
    report = known(Source("raw", json.dumps(page)))
    assert (len(report.provider.cluster.nodes), codes(report)) == (3, ["one-page"])


@pytest.mark.parametrize(
    ("old", "new", "verdict", "said"),
    [
        ("beta3", "beta3", "unknown", "the size of the provider's persistent storage"),
        ("    labels:\n", "    annotations:\n", "decline", "kubectl label storageclass beta3"),
        ("rook-ceph.rbd.csi.ceph.com", "driver.longhorn.io", "decline", "has a provisioner"),
        ("name: beta3", "name: fast", "decline", "No StorageClass has that name"),
    ],
)
def test_storage_classes_can_rule_a_pool_out_and_never_in(old, new, verdict, said):
    classes = replaced("kubectl-storageclasses.yaml", old, new)
    report = akash_sim.bid(*given(A_VOLUME, HELM, "kubectl-nodes.yaml", classes))
    assert report.verdict == verdict
    assert said in words(report)


def test_one_named_storage_class_says_nothing_of_the_others():
    one = edited("kubectl-storageclasses.yaml", lambda c: c.update(c.pop("items")[1]))
    assert outcome(A_VOLUME, HELM, "kubectl-nodes.yaml", one).verdict == "unknown"


def test_the_operators_settings_apply_to_kubectls_nodes_and_not_to_its_own_output():
    settings = "inventoryConfig: {cluster_storage: [beta2], exclude: {nodes: ['pu-2$']}}"
    nodes = nodes_of("kubectl-nodes.yaml", settings)
    assert [name for name, node in nodes.items() if node.exclusion] == ["gpu-2"]
    assert nodes["gpu-1"].storage_classes == set()
    assert "cluster_storage` does not list it" in str(
        outcome(A_VOLUME, HELM, "kubectl-nodes.yaml", settings).findings
    )
    assert nodes_of("status-grpc.json", settings) == nodes_of("status-grpc.json")


def test_the_chart_drops_the_exclusions_of_classes_that_a_config_map_can_hold():
    rule = "{node_filter: ctl, classes: [beta3]}"
    config = f"{{cluster_storage: [beta3], exclude: {{node_storage: [{rule}]}}}}"
    assert nodes_of("kubectl-nodes.yaml", config)["ctl-1"].storage_classes == set()
    report = known("kubectl-nodes.yaml", f"inventoryConfig: {config}")
    assert (report.provider.cluster.nodes[0].storage_classes, codes(report)) == (
        {"beta3"},
        ["ignored"],
    )


@pytest.mark.parametrize("pattern", ["(", "[[:alpha:]]", "a{99999999999999999999}"])
def test_an_exclusion_that_cannot_be_followed_is_refused(pattern):
    (fault,) = faults(known, f"{{cluster_storage: [], exclude: {{nodes: ['{pattern}']}}}}")
    assert "regular expression" in fault.message


def test_a_registration_file_is_not_passed_through_helm():
    text = "host: https://p.example:8443\nattributes:\n- {key: cuda, value: 13.0}\n"
    assert known(text).provider.attributes[0].value == "13.0"
    repeated = known(text + "- {key: cuda, value: 12}\n")
    assert (repeated.provider.attributes, codes(repeated)) == (
        Missing.ATTRIBUTES,
        ["attributes-rejected"],
    )


def test_helms_own_record_without_a_script_draws_a_warning():
    values = replaced("helm-get-values.txt", "bidpricescript:", "other:")
    assert "is deployed, so the provider prices by `scale`" in words(known(values))


@pytest.mark.parametrize(
    "answer",
    [
        '{"providers": [], "pagination": null}',
        "Error: rpc error: code = Unknown desc = invalid provider: address not found: unknown",
        '{"code": 2, "message": "invalid provider: address not found", "details": []}',
    ],
)
def test_the_ways_to_say_that_nobody_has_signed(answer):
    group = outcome("deploy.yaml", HELM, "status-grpc.json", Source("audit", answer))
    assert group.stopped_at == "auditors"


def test_an_error_in_place_of_an_answer_is_named_without_its_token():
    error = 'Error: post failed: Post "https://rpc.example/S3CRET": connection refused'
    (fault,) = faults(known, Source("audit", error))
    assert fault.notes[0].text == 'post failed: Post "https://rpc.example/****": connection refused'


def first_unit(order):
    return order["spec"]["resources"][0]


def test_an_order_may_be_spelt_as_the_log_spells_it():
    def respell(order):
        resource = first_unit(order)["resource"]
        for sized in (resource["memory"], *resource["storage"]):
            sized["size"] = sized.pop("quantity")
        resource["cpu"]["attributes"] = None
        resource["endpoints"] = [{"sequence_number": 0}]

    read = akash_sim.order(edited("query-order-get.json", respell)).orders
    assert read == akash_sim.order(sample("deploy.yaml")).orders


def test_groups_are_read_from_a_deployment_and_from_our_own_json():
    made = akash_sim.order(Source("sdl", sdl(min_window="2h")))
    assert akash_sim.order(Source("json", json.dumps(to_json(made)))).orders == made.orders
    spec = json.loads(sample("query-order-get.json").text)["spec"]
    deployment = json.dumps({"deployment": {"state": "active"}, "groups": [{"group_spec": spec}]})
    assert akash_sim.order(Source("d", deployment)).orders[0].units[0].cpu == 2000


def test_an_order_outside_the_providers_limits_fails_its_gate_and_is_no_bad_input():
    order = edited("query-order-get.json", lambda o: first_unit(o).update(count=51))
    group = outcome(order, HELM, "query-audit-get.json", provider_version="0.4.6")
    assert group.stopped_at == "group-validation"


def test_a_closed_order_is_decided_as_if_open():
    order = edited("query-order-get.json", lambda o: o.update(state="closed"))
    assert "though the file says closed" in words(akash_sim.bid(*given(order, HELM)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda o: first_unit(o)["price"].update(amount="1e3"), "must be a decimal number"),
        (lambda o: first_unit(o)["price"].pop("amount"), "`amount` is missing"),
        (lambda o: first_unit(o)["resource"].pop("cpu"), "`val` is missing"),
        (lambda o: first_unit(o)["resource"]["gpu"].update(attributes=[]), "names no GPU vendor"),
        (lambda o: o["spec"]["resources"].append(first_unit(o)), "has the id 1 too"),
        (lambda o: o["spec"].update(resources=[]), "no replicas"),
    ],
)
def test_an_order_that_no_chain_holds_is_refused(change, message):
    (fault,) = faults(akash_sim.order, edited("query-order-get.json", change))
    assert message in fault.message


@pytest.mark.parametrize(
    ("text", "card"),
    [
        ("Tesla T4, 15360 MiB, 3 MiB\n", ("Tesla T4", None, 15360)),
        ("0x1EB810DE, 0x12A210DE\n", (None, "10de:1eb8", None)),
        (
            "name, memory.used [MiB], memory.total [MiB]\nTesla T4, 3, 15360\n",
            ("Tesla T4", None, 15360),
        ),
        ("name\nTesla T4\n", ("Tesla T4", None, None)),
        ('"index";"name"\n"0";"Tesla T4"\n', ("Tesla T4", None, None)),
        ("GPU 0: Tesla T4 (UUID: x)\n  MIG 1g.5gb Device 0: (UUID: y)\n", ("Tesla T4", None, None)),
        (
            "0000:3b:00.0 3D controller [0302]: NVIDIA Corporation Device [10de:2e12]\n"
            "\tSubsystem: NVIDIA Corporation Device [10de:147f]\n",
            ("NVIDIA Corporation Device", "10de:2e12", None),
        ),
    ],
)
def test_host_tools_in_the_users_own_columns(text, card):
    (host,) = known(Source("tool", text)).provider.hosts
    assert [(each.name, each.pci_id, each.mebibytes) for each in host.cards] == [card]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Unable to determine the device handle for GPU0000:17:00.0: Unknown Error", "off the bus"),
        ("NVIDIA-SMI has failed because it couldn't communicate with the", "does not answer"),
        (sample("device-plugin.log").text, "no card is found"),
    ],
)
def test_a_fault_that_a_host_tool_reports_is_passed_on(text, said):
    (warning,) = known(Source("tool", text)).findings
    assert said in warning.message


def test_broken_values_that_mention_a_card_are_not_taken_for_a_host_tool():
    text = "# [10de:20b2] No devices found\norganization: Acme, NVIDIA partner\n  from: x\n"
    (fault,) = faults(known, text)
    assert fault.message.startswith("not valid YAML")
