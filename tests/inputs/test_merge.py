"""Many inputs become one provider."""

import pytest

import akash_sim
from akash_sim import Gate, Source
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

HELM, GRPC, CONSOLE = "provider-helm.yaml", "status-grpc.json", "console-provider.json"
OTHER_OWNER = "akash1cwwwnfwt9symkx07jyffv7udl3vwqj68ea7vac"
AUDITOR = "akash1q6vp2vu9wrke92gq6tlap0upu04jnskf7tvd94"


def wanting(**options):
    return Source("deploy.yaml", sdl(app=service(**options)))


def with_tier(name, tier):
    return Source(name, sample(name).text.replace("community", tier))


ATTRIBUTE_RANKS = ["query-provider-get.json", CONSOLE, "provider-create.yaml", HELM]


@pytest.mark.parametrize("first", range(3))
def test_attributes_come_from_the_strongest_and_a_weaker_one_is_pointed_at(first):
    strongest, *weaker = ATTRIBUTE_RANKS[first:]
    report = known(*weaker, with_tier(strongest, "gold"))
    assert report.provider.attributes[1].value == "gold"
    assert sorted(each.span.source.name for each in report.findings) == sorted(weaker)
    assert f"`tier` is `community`, not `gold` ({strongest}:" in words(report)


def with_cores(name, cores):
    """`gpu-1` has 64 in every sample."""
    text = sample(name).text.replace('"64"', f'"{cores}"').replace("64000", f"{cores}000")
    return Source(name, text.replace("cpu:                64", f"cpu: {cores}"))


CAPACITY_RANKS = [
    Source("written", 'nodes: [{name: gpu-1, allocatable: {cpu: "64"}}]'),
    *given(GRPC, "inventory-rest.json", "status-rest.json"),
    *given("kubectl-describe-nodes.txt", "kubectl-nodes.json"),
]


@pytest.mark.parametrize("first", range(5))
def test_figures_come_from_the_strongest(first):
    strongest, *weaker = CAPACITY_RANKS[first:]
    stronger = (
        with_cores(strongest.name, 99) if first else Source("w", strongest.text.replace("64", "99"))
    )
    report = known(*weaker, stronger, CONSOLE)
    cores = report.provider.cluster.nodes[1].supplies[Resource.CPU]
    assert (cores.allocatable, cores.span.source.name) == (99_000, stronger.name)
    assert codes(report) == ["sources-disagree"] * len(weaker)
    assert "gpu-1 has 64 CPU allocatable, not 99" in words(report)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (GRPC, with_cores(GRPC, 99)),
        (GRPC, edited(GRPC, lambda s: s["cluster"]["inventory"]["cluster"]["nodes"].pop())),
        ("kubectl-nodes.yaml", with_cores("kubectl-nodes.json", 99)),
        ("query-provider-get.txt", with_tier("rest-provider.json", "gold")),
        ("query-audit-get.txt", with_tier("rest-audit-list.json", "gold")),
    ],
)
def test_inputs_of_equal_rank_must_agree(one, other):
    (fault,) = faults(known, one, Source("other", other.text))
    assert (fault.code, fault.span.source.name) == ("conflict", "other")
    assert one in fault.message


def test_cards_and_taints_join_the_status_page_by_name():
    nodes = nodes_of("status-rest.json", "kubectl-nodes.yaml")
    assert (nodes["gpu-1"].cards[0].model, nodes["gpu-1"].supplies[Resource.GPU].free) == (
        "a100",
        1,
    )
    assert nodes["ctl-1"].taints


def test_cards_written_by_hand_add_to_a_status_and_drop_no_node():
    nodes = nodes_of("status-rest.json", "nodes: [{name: gpu-1, gpus: [{model: h100}]}]")
    assert (nodes["gpu-1"].cards[0].model, nodes["gpu-1"].supplies[Resource.GPU].free) == (
        "h100",
        1,
    )
    assert not any(node.exclusion for node in nodes.values())


def test_figures_written_by_hand_replace_those_of_a_status_whole():
    written = "nodes: [{name: gpu-1, allocatable: {nvidia.com/gpu: 2}}]"
    assert outcome(wanting(gpus=2, cards=["a100"]), HELM, GRPC).verdict == "decline"
    assert outcome(wanting(gpus=2, cards=["a100"]), HELM, GRPC, written).verdict == "bid"


def test_a_node_that_the_providers_own_inventory_lacks_is_left_out():
    status = edited(GRPC, lambda s: s["cluster"]["inventory"]["cluster"]["nodes"].pop())
    report = akash_sim.bid(*given(wanting(cards=["rtx4090"]), HELM, status, "kubectl-nodes.yaml"))
    assert report.groups[0].stopped_at == "capacity"
    assert "1 left out as not in the inventory (gpu-2)" in words(report)
    assert codes(report) == ["node-not-in-inventory"]


def test_a_node_in_the_status_counts_though_kubectl_shows_it_cordoned():
    nodes = edited("kubectl-nodes.json", lambda n: n["items"][1]["spec"].update(unschedulable=True))
    report = akash_sim.bid(*given(wanting(cards=["a100"]), HELM, GRPC, nodes))
    assert report.verdict == "bid"
    assert "gpu-1 is cordoned" in words(report)


def test_nodes_saved_one_to_a_file_add_up():
    blocks = sample("kubectl-describe-nodes.txt").text.split("\n\n\n")
    files = (Source(str(number), block) for number, block in enumerate(blocks))
    assert nodes_of(*files) == nodes_of("kubectl-describe-nodes.txt")


def test_nodes_without_names_are_not_joined_to_others_by_guess():
    assert list(nodes_of("status-rest-flat.json", GRPC)) == ["ctl-1", "gpu-1", "gpu-2"]
    report = known("status-rest-flat.json", "kubectl-nodes.yaml")
    assert [node.name for node in report.provider.cluster.nodes] == ["node-1", "node-2", "node-3"]
    assert "ignored" in codes(report)


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({"cpu": 89}, "unknown"),
        ({"cpu": 45, "count": 2}, "decline"),
        ({"gpus": 3}, "unknown"),
        ({"gpus": 4}, "decline"),
        ({"cards": [{"model": "a100", "ram": "40Gi"}]}, "decline"),
        ({"volumes": [volume("1Ti", "beta3")]}, "unknown"),
        ({"volumes": [volume("2Ti", "beta3")]}, "decline"),
    ],
)
def test_totals_can_prove_that_it_does_not_fit_and_never_that_it_does(options, verdict):
    capacity = outcome(wanting(**options), HELM, CONSOLE).decision.step(Gate.CAPACITY)
    assert capacity.status == {"decline": "fail"}.get(verdict, verdict)


def test_totals_are_ignored_beside_a_status_and_are_idle_when_asked():
    stale = edited(CONSOLE, lambda record: record["stats"]["gpu"].update(available=0))
    assert outcome(wanting(gpus=1), HELM, stale).verdict == "decline"
    assert outcome(wanting(gpus=1), HELM, stale, GRPC).verdict == "bid"
    assert outcome(wanting(gpus=1), HELM, stale, idle=True).verdict == "unknown"


def test_a_provider_that_console_never_reached_has_no_totals():
    report = akash_sim.bid(*given(wanting(), "console-providers.json"), owner=OTHER_OWNER)
    assert (report.verdict, codes(report)) == ("unknown", ["provider-offline"])


def test_without_helm_values_it_bids_if_the_price_is_right():
    group = outcome("deploy.yaml", "query-provider-get.json", GRPC, "query-audit-get.json")
    assert (group.verdict, group.price) == ("unknown", None)
    assert group.headline == "bids if its price is within your ceiling"


@pytest.mark.parametrize(
    ("attributes", "auditor", "status"),
    [
        ({"host": "akash"}, AUDITOR, "pass"),
        ({"location-region": "eu-central"}, AUDITOR, "fail"),
        ({"location-region": "eu-west"}, AUDITOR, "unknown"),
        ({"host": "akash"}, "akash1other", "fail"),
        ({}, "akash1other", "unknown"),
        ({}, "akash1365yvmc4s7awdyj3n2sav7xfx76adc6dnmlx63", "fail"),
    ],
)
def test_console_shows_only_the_signatures_that_still_match(attributes, auditor, status):
    wanted = Source("sdl", sdl(attributes=attributes, signed_by={"anyOf": [auditor]}))
    assert outcome(wanted, CONSOLE).decision.step(Gate.AUDITORS).status == status


@pytest.mark.parametrize(("auditor", "status"), [(AUDITOR, "pass"), ("akash1other", "unknown")])
def test_one_page_of_audits_cannot_prove_that_an_auditor_has_not_signed(auditor, status):
    page = edited("rest-audit-list.json", lambda a: a["pagination"].update(next_key="abc"))
    report = akash_sim.bid(*given(Source("sdl", sdl(signed_by={"allOf": [auditor]})), HELM, page))
    assert report.groups[0].decision.step(Gate.AUDITORS).status == status
    assert codes(report) == ["one-page"]


def test_only_a_whole_list_of_audits_shows_that_a_provider_has_none():
    assert known("rest-audit-list.json", owner=OTHER_OWNER).provider.audits == {}
    assert known("query-audit-get.json", owner=OTHER_OWNER).provider.audits is Missing.AUDITS


@pytest.mark.parametrize(
    ("other", "organization"),
    [
        (HELM, "larkspur"),
        ("status-rest.json", "larkspur"),
        ("query-audit-get.json", "larkspur"),
        ("{from: my-key, domain: quillwort.example}", "quillwort"),
    ],
)
@pytest.mark.parametrize("name", ["query-provider-list.json", "console-providers.json"])
def test_another_input_says_which_provider_of_a_list_is_meant(name, other, organization):
    assert known(name, other).provider.attributes[2].value == organization


def test_bid_does_not_guess_among_the_providers_of_a_list():
    (fault,) = faults(akash_sim.bid, *given("deploy.yaml", "query-provider-list.json"))
    assert fault.help[0].text.startswith("choose one with `--owner ADDRESS`; `akash-sim market`")


def test_files_of_two_providers_are_refused():
    (fault,) = faults(known, "query-provider-get.json", f"from: {OTHER_OWNER}")
    assert "another provider" in fault.message


def test_a_host_tool_goes_with_the_chosen_node_or_the_only_one_with_gpus():
    def node_of(*files, **options):
        return known("lspci-nn.txt", *files, **options).provider.hosts[0].node

    assert node_of(GRPC) is None
    assert node_of(GRPC, node="gpu-1") == "gpu-1"
    assert node_of("nodes: [{name: a}, {name: b, gpus: [{model: a100}]}]") == "b"
    assert "`--node` must be" in faults(node_of, GRPC, node="gpu-9")[0].message


def test_a_host_tool_never_adds_a_card():
    files = given(wanting(cards=["a100"]), HELM, "nodes: [{name: a, gpus: []}]", "lspci-nn.txt")
    report = akash_sim.bid(*files)
    assert report.groups[0].stopped_at == "capacity"
    assert "lspci on a: 2 x a100 80Gi SXM4 (10de:20b2)" in words(report)


def test_a_finding_points_at_the_line_that_a_figure_came_from():
    report = akash_sim.bid(
        *given(wanting(gpus=2, cards=["a100"]), HELM, "kubectl-describe-nodes.txt")
    )
    lines = sample("kubectl-describe-nodes.txt").text.splitlines()
    number = lines.index("  nvidia.com/gpu     1                  1") + 1
    assert f"the nodes (kubectl-describe-nodes.txt:{number}): gpu-1" in words(report)


DESCRIBED = sample("kubectl-describe-nodes.txt").text


@pytest.mark.parametrize(
    "part",
    [
        edited(
            "kubectl-nodes.json",
            lambda n: n.update(items=n["items"][:1], metadata={"continue": "a"}),
        ),
        Source("head", DESCRIBED[: DESCRIBED.index("Events:")]),
        Source("tail", DESCRIBED[DESCRIBED.index("Allocatable:\n  cpu:                64") :]),
    ],
)
def test_some_of_the_nodes_cannot_prove_that_none_fits(part):
    assert outcome(wanting(cards=["a100"]), HELM, part).verdict == "unknown"
    assert outcome(wanting(), HELM, part).verdict == "bid"
    assert outcome(wanting(gpus=2, cards=["a100"]), HELM, part, GRPC).verdict == "decline"


def test_a_grpc_status_without_an_inventory_is_not_an_empty_cluster():
    status = edited(GRPC, lambda s: s["cluster"]["inventory"].pop("cluster"))
    assert outcome(wanting(), HELM, status).verdict == "unknown"
    assert outcome(wanting(), HELM, status, "kubectl-nodes.yaml").verdict == "bid"


OTHER_AUDIT = sample("query-audit-get.txt").text.replace(AUDITOR, "akash1other")


@pytest.mark.parametrize("answer", [OTHER_AUDIT, "Error: invalid provider: address not found"])
def test_the_answer_about_one_auditor_says_nothing_of_another(answer):
    pasted = Source("audit", f"$ provider-services query audit get OWNER akash1other\n{answer}")
    assert outcome("deploy.yaml", HELM, GRPC, pasted).verdict == "unknown"
    assert outcome("deploy.yaml", HELM, GRPC, pasted, CONSOLE).verdict == "bid"
    assert outcome("deploy.yaml", HELM, GRPC, pasted, "query-audit-get.json").verdict == "bid"


def test_the_records_of_several_auditors_add_up_and_one_that_is_not_used_is_named():
    other = Source("other", OTHER_AUDIT)
    assert set(known(other, "query-audit-get.json").provider.audits) == {AUDITOR, "akash1other"}
    assert codes(known(other, CONSOLE)) == ["sources-disagree"]
    assert faults(known, other, '{"providers": []}')[0].code == "conflict"


def test_a_provider_that_is_not_found_is_not_one_without_signatures():
    pasted = "$ akash query provider get OWNER\nError: invalid provider: address not found"
    assert faults(known, Source("record", pasted))[0].code == "source-failed"


def test_inputs_of_different_hosts_draw_a_warning():
    status = Source(GRPC, sample(GRPC).text.replace("larkspur", "other"))
    assert "provider.other.example" in known(HELM, status).findings[0].message


def test_a_snapshot_that_beats_a_fresher_status_says_so():
    snapshot = Source("snapshot", known(GRPC).snapshot())
    busier = Source(GRPC, sample(GRPC).text.replace("8600m", "63"))
    assert codes(known(snapshot, GRPC)) == []
    assert "gpu-1 has other amounts in use" in words(known(snapshot, busier))
