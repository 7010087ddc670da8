"""From the nodes in a provider file to what the provider believes it has."""

import json

import pytest

import akash_sim
from akash_sim import Source
from akash_sim.model.cluster import Resource
from akash_sim.model.missing import Missing
from build import GPU_LABEL, codes, decide, dump, faults, inventory, node, provider, sdl, service


def only_node(written, **options):
    (found,) = inventory(dump({"nodes": [written]}), **options).provider.cluster.nodes
    return found


def readings(labels, **options):
    found = only_node({"labels": {GPU_LABEL + k: v for k, v in labels.items()}}, **options)
    return [sorted(map(str, cards)) for cards in found.card_readings]


@pytest.mark.parametrize(
    "labels",
    [
        f'{{{GPU_LABEL}a100: "2", {GPU_LABEL}a100.ram.40Gi: 2}}',
        f"[{GPU_LABEL}a100=2, {GPU_LABEL}a100.ram.40Gi=2]",
        f"[{GPU_LABEL}a100: 2, {GPU_LABEL}a100.ram.40Gi: 2]",
        f"|\n  {GPU_LABEL}a100=2\n  {GPU_LABEL}a100.ram.40Gi=2",
        f'|\n  {GPU_LABEL}a100: "2"\n  {GPU_LABEL}a100.ram.40Gi: "2"',
        f"\n  {GPU_LABEL}a100=2\n  {GPU_LABEL}a100.ram.40Gi=2",
        f"kubernetes.io/os=linux,role=,{GPU_LABEL}a100=2,{GPU_LABEL}a100.ram.40Gi=2",
        f"{GPU_LABEL}a100.ram.40Gi=2",
        f"[ROLE=worker, {GPU_LABEL}a100.ram.40Gi=2]",
        f"|\n  # {GPU_LABEL}t4=1\n  {GPU_LABEL}a100.ram.40Gi=2",
    ],
)
def test_labels_may_be_a_mapping_a_list_or_lines(labels):
    (found,) = inventory(f"node_labels: {labels}\n").provider.cluster.nodes
    assert list(map(str, found.cards)) == ["2 x a100 40Gi"]
    assert found.supplies[Resource.GPU].allocatable == 2


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({"t4": 2}, [["2 x t4 16Gi pcie"]]),
        ({"h100": 1}, [["1 x h100 80Gi"]]),
        ({"b300": 1}, [["1 x b300"]]),
        ({"t4": 0}, [[]]),
        ({"h100": 2, "h100.interface.PCIe": 2}, [["2 x h100 80Gi pcie"]]),
        ({"a100": 3, "a100.ram.40Gi": 1}, [["1 x a100 40Gi", "2 x a100"]]),
        ({"a100": True, "a100.ram.40Gi": None, "a100.80Gi": True}, [["a100 40Gi", "a100 80Gi"]]),
    ],
)
def test_labels_are_read_back_into_cards(labels, expected):
    assert readings(labels) == expected


def mixed(model, small, large):
    suffixes = f"ram.{small}", f"ram.{large}", "interface.pcie", "interface.sxm"
    return {model: 2} | {f"{model}.{suffix}": 1 for suffix in suffixes}


def test_the_table_settles_which_memory_goes_with_which_interface():
    assert readings(mixed("v100", "16Gi", "32Gi")) == [["1 x v100 16Gi sxm", "1 x v100 32Gi pcie"]]


@pytest.mark.parametrize(
    ("wanted", "verdict"),
    [
        ({"ram": "40Gi"}, "bid"),
        ({"interface": "sxm"}, "bid"),
        ({"ram": "40Gi", "interface": "sxm"}, "unknown"),
        ({"ram": "64Gi", "interface": "sxm"}, "decline"),
    ],
)
def test_a_lost_pairing_leaves_only_the_combination_unknown(wanted, verdict):
    labels = {GPU_LABEL + key: count for key, count in mixed("a100", "40Gi", "80Gi").items()}
    key = "/".join(["a100", *(part for pair in wanted.items() for part in pair)])
    group = decide(
        sdl(app=service(cards=[{"model": "a100", **wanted}])),
        provider({"labels": labels}, sells=[key]),
    )
    assert group.verdict == verdict


def test_a_newer_gpu_table_fills_in_a_newer_card():
    device = {"name": "b300", "interface": "SXM6", "memory_size": "288Gi"}
    table = json.dumps({"10de": {"name": "nvidia", "devices": {"3182": device}}})
    assert readings({"b300": 1}, gpu_table=Source("gpus.json", table)) == [["1 x b300 288Gi sxm"]]


@pytest.mark.parametrize(
    "table", ["[]", "{a: b}", "{10de: {name: nvidia, devices: {1: {name: x}}}}"]
)
def test_a_file_that_is_no_gpu_table_is_refused(table):
    assert faults(inventory, "nodes: []", gpu_table=Source("gpus.json", table))[0].span.line == 1


def test_a_gpu_count_alone_leaves_the_model_unknown():
    assert only_node({"allocatable": {"nvidia.com/gpu": 2}}).card_readings is Missing.CARDS
    assert only_node({"allocatable": {"nvidia.com/gpu": 0}}).card_readings == ((),)


def test_a_label_spelt_like_an_attribute_gets_its_right_spelling():
    (warning,) = inventory("node_labels: [capabilities/gpu/vendor/nvidia/model/t4]").findings
    assert warning.help[0].literals == (f"{GPU_LABEL}t4",)


@pytest.mark.parametrize(
    ("written", "version", "classes"),
    [
        ({}, "0.16.2", None),
        ({"labels": ["kubernetes.io/os=linux"]}, "0.16.2", None),
        ({"labels": ["akash.network=true"]}, "0.16.2", set()),
        ({"labels": ["akash.network/capabilities.storage.class.beta3=1"]}, "0.16.2", {"beta3"}),
        ({"storage_classes": ["beta2"]}, "0.16.2", {"beta2"}),
        ({"storage_classes": ["beta2"]}, "0.4.6", set()),
        ({"labels": ["akash.network/storageclasses=beta1.beta2"]}, "0.4.6", {"beta1", "beta2"}),
    ],
)
def test_which_classes_a_node_mounts(written, version, classes):
    assert only_node(written, provider_version=version).storage_classes == classes


@pytest.mark.parametrize(
    ("quantity", "millicores"), [("2500m", 2500), (2.01, 2010), ("1e1", 10_000), ("100n", 1)]
)
def test_figures_are_kubernetes_quantities(quantity, millicores):
    found = only_node({"allocatable": {"cpu": quantity, "pods": 110, "hugepages-2Mi": 0}})
    assert found.supplies[Resource.CPU].allocatable == millicores


@pytest.mark.parametrize(("version", "count"), [("0.16.2", 4), ("0.14.0", 0)])
def test_passthrough_gpus_count_from_0_16(version, count):
    written = node(cards=["h100"], allocatable={"nvidia.com/pgpu": 4})
    assert only_node(written, provider_version=version).supplies[Resource.GPU].free == count


def test_two_gpu_resources_that_differ_leave_a_gpu_order_unknown():
    written = node(cards=["h100"], allocatable={"nvidia.com/pgpu": 0, "nvidia.com/gpu": 4})
    values = provider(written, sells=["h100"])
    assert codes(inventory(values)) == ["gpu-count-ambiguous"]
    verdicts = [decide(sdl(app=service(gpus=gpus)), values).verdict for gpus in (0, 4, 5)]
    assert verdicts == ["bid", "unknown", "decline"]


@pytest.mark.parametrize("version", ["0.16.2", "0.4.6"])
@pytest.mark.parametrize(
    ("labels", "count"),
    [
        (["a100=2", "a100.ram.40Gi", "a100.ram.80Gi"], 2),
        (["a100=true", "a100.ram.80Gi=2"], 2),
        (["a100", "a100.ram.80Gi=2", "a100.ram.40Gi"], None),
    ],
)
def test_a_count_among_hand_set_labels_is_heeded(labels, count, version):
    found = only_node({"labels": [GPU_LABEL + each for each in labels]}, provider_version=version)
    assert found.supplies[Resource.GPU].allocatable == count


def test_a_bid_on_several_cards_of_an_uncounted_mix_says_that_it_assumes_room():
    written = node(labels=[f"{GPU_LABEL}a100", f"{GPU_LABEL}t4"], gpus=None)
    written["allocatable"]["nvidia.com/gpu"] = 2
    group = decide(sdl(app=service(gpus=2, cards=["a100"])), provider(written, sells=["a100"]))
    assert group.headline.endswith("if a has room")


def test_a_key_with_nothing_after_it_states_nothing():
    assert only_node({"gpus": None, "labels": [f"{GPU_LABEL}t4=1"]}).cards
    assert only_node({"labels": None}).card_readings is Missing.CARDS


@pytest.mark.parametrize(
    ("model", "meant"),
    [("NVIDIA A100-SXM4-80GB", "a100"), ("RTX 4090", "rtx4090"), ("4090", "rtx4090")],
)
def test_a_model_as_nvidia_smi_spells_it_gets_the_tables_name(model, meant):
    (warning,) = inventory(provider(node(cards=[model]))).findings
    assert warning.help[0].text == f"did you mean `{meant}`?"


def test_more_allocated_than_allocatable_is_warned_of():
    assert codes(inventory(provider(node(allocated={"cpu": 2500})))) == ["node-overdrawn"]


def test_node_labels_describe_the_only_node_and_never_add_one():
    labels = f"node_labels: [{GPU_LABEL}t4=1]\n"
    (found,) = inventory(
        labels + "nodes: [{name: a, allocatable: {cpu: 8}}]"
    ).provider.cluster.nodes
    assert (found.name, found.cards[0].model, found.supplies[Resource.CPU].free) == (
        "a",
        "t4",
        8000,
    )
    (fault,) = faults(inventory, labels + "nodes: [{name: a}, {name: b}]")
    assert fault.message == "`node_labels` describes one node, and there are 2"


def test_two_files_may_each_give_part_of_a_node():
    one, other = "nodes: [{name: a, gpus: []}]", "nodes: [{name: a, allocatable: {cpu: 8}}]"
    (found,) = akash_sim.inventory(Source("1", one), Source("2", other)).provider.cluster.nodes
    assert (found.card_readings, found.supplies[Resource.CPU].free) == (((),), 8000)


def test_nodes_without_names_keep_their_order():
    nodes = inventory("nodes:\n" + "- {}\n" * 12).provider.cluster.nodes
    assert [each.span.line for each in nodes] == list(range(2, 14))


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("cluster: {node: []}", "did you mean `nodes`?"),
        ("nodes: [{alocatable: {}}]", "did you mean `allocatable`?"),
        ("nodes: [{allocatable: {gpu: 1}}]", "did you mean `nvidia.com/gpu`?"),
        ("nodes: [{allocatable: {memory: 512GB}}]", "write `512Gi`"),
        ("nodes: [{gpus: [{model: a100, ram: 80}]}]", "write `80Gi`"),
        ("nodes: [{taints: [{key: a, effect: noschedule}]}]", "did you mean `NoSchedule`?"),
        ("nodes: [{cpu: 4}]", "it belongs under `allocatable`"),
        ("nodes: [{gpus: 4}]", "write it as `gpus: [{model: h100, count: 8}]`"),
        ("price_target_gpu_mappings: {a100: 9}", 'write it as `"a100=950,a100.40Gi=900"`'),
        ("pricing: {strategy: scales}", "did you mean `scale`?"),
    ],
)
def test_a_slip_in_our_own_keys_is_an_error_with_a_suggestion(text, remedy):
    (fault,) = faults(inventory, text)
    assert fault.help[0].text == remedy


def test_two_nodes_of_one_name_are_refused():
    (fault,) = faults(inventory, "nodes:\n- name: a\n- name: a\n")
    assert (fault.span.line, fault.message) == (3, "the node on line 2 has the same name")


def test_files_are_joined_section_by_section_and_nodes_by_name():
    texts = (
        "attributes: {host: akash}\nnodes: [{name: b}]",
        "nodes: [{name: a}, {name: b}]\naudits: {}",
    )
    merged = akash_sim.inventory(*(Source(str(n), text) for n, text in enumerate(texts))).provider
    assert [each.name for each in merged.cluster.nodes] == ["a", "b"]
    assert (len(merged.attributes), merged.audits) == (1, {})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("attributes: {host: a}", "attributes: {host: b}"),
        ("price_target_cpu: 1", "price_target_cpu: 2"),
        ("nodes: [{name: a, ready: true}]", "nodes: [{name: a, ready: false}]"),
    ],
)
def test_files_that_disagree_are_refused(one, other):
    (fault,) = faults(akash_sim.inventory, Source("one", one), Source("other", other))
    assert str(fault.span) == "other:1"
    assert "disagrees with one:1" in fault.message


def test_files_may_list_the_same_attributes_in_another_order():
    one, other = (
        Source("1", "attributes: {aa: x, bb: z}"),
        Source("2", "attributes: {bb: z, aa: x}"),
    )
    assert len(akash_sim.inventory(one, other).provider.attributes) == 2
