"""One sample of each format, all of the same cluster."""

from itertools import permutations

import pytest

import akash_sim
from akash_sim import to_json
from build import SAMPLES, codes, edited, given, known, nodes_of, outcome, run, sample, words
from schema import assert_valid

OWNER = "akash1zd7xxf5020gqstdgs0dpl2w924m594a8uxwjjy"
AUDITOR = "akash1q6vp2vu9wrke92gq6tlap0upu04jnskf7tvd94"
BEST = ("provider-helm.yaml", "status-grpc.json", "query-audit-get.json")
KINDS = {
    "console-": "console",
    "deploy": "sdl",
    "device-plugin": "plugin-log",
    "helm-": "provider-file",
    "inventory-operator": "operator-settings",
    "inventory-": "inventory",
    "kubectl-describe": "describe",
    "kubectl-nodes-labels": "node-labels",
    "kubectl-": "kubectl",
    "lspci": "lspci",
    "nvidia-smi": "nvidia-smi",
    "provider-create": "registration",
    "provider-helm": "provider-file",
    "psutil": "psutil",
    "audit": "audits",
    "order": "orders",
    "-provider": "chain-record",
    "status-grpc": "grpc-status",
    "status-rest": "status",
}
NAMES = sorted(path.name for path in SAMPLES.iterdir() if path.suffix not in (".md", ""))


def kind_of(name):
    return next(kind for part, kind in KINDS.items() if part in name)


def named(*kinds):
    return [name for name in NAMES if kind_of(name) in kinds]


ABOUT_PROVIDER = [name for name in NAMES if name not in named("sdl", "orders")]


@pytest.mark.parametrize("name", ABOUT_PROVIDER)
def test_each_sample_is_taken_for_what_it_is(name):
    report = known(name)
    assert to_json(report)["sources"] == [{"name": name, "kind": kind_of(name)}]
    assert_valid(to_json(report), "inventory")
    assert run("inventory", SAMPLES / name).exit_code == 0


@pytest.mark.parametrize("files", list(permutations(("deploy.yaml", *BEST))))
def test_the_best_set_bids_in_any_order(files):
    report = akash_sim.bid(*given(*files))
    assert to_json(report)["groups"][0]["price"] == {"amount": "2110.795540", "denom": "uact"}
    assert (report.verdict, report.findings) == ("bid", ())


def test_the_five_orders_come_out_as_on_the_real_provider():
    report = akash_sim.bid(*given("query-order-list.json", *BEST))
    assert [(g.decision.order.id.dseq, g.stopped_at, codes(g)) for g in report.groups] == [
        ("24000101", None, []),
        ("24000102", "capabilities", ["gpu-key-out-of-order"]),
        ("24000103", "capacity", ["nodes-busy"]),
        ("24000104", "pricing", ["price-above-ceiling"]),
        ("24000105", "provider-attributes", ["attribute-unmet"]),
    ]
    assert "2110.795540 uact" in report.groups[0].headline
    assert "GPUs 2 asked, 1 free of 2" in words(report)
    assert "the price is 596.986804 uact" in words(report)
    assert_valid(to_json(report), "bid")


def test_everything_at_once_still_bids_and_disagrees_about_nothing():
    left_out = ("helm-get-values.txt", "status-rest-flat.json", "device-plugin.log")
    files = [name for name in ABOUT_PROVIDER if name not in left_out]
    report = akash_sim.bid(*given("deploy.yaml", *files))
    assert (report.verdict, codes(report)) == ("bid", ["one-page"])


@pytest.mark.parametrize("name", named("orders"))
def test_an_order_is_the_one_that_its_sdl_makes(name):
    (made,) = akash_sim.order(sample("deploy.yaml")).orders
    report = akash_sim.order(sample(name))
    read = report.orders[0]
    assert str(read.id) == "akash1fkvtczqepapa7flaflxg9s0pjzpyx9qh2hpcf7/24000101/1/1"
    assert (read == made) is ("v1beta4" not in name)  # that one is priced in uakt
    assert_valid(to_json(report), "order")


def test_an_old_order_in_uakt_is_decided_in_either_era():
    today = akash_sim.bid(*given("rest-orders-v1beta4.json", *BEST))
    assert (today.groups[0].price.denom, codes(today)) == ("uact", ["denom-not-uact"])
    then = outcome("rest-orders-v1beta4.json", *BEST, provider_version="0.6.9", akt_usd=2)
    assert (str(then.price.amount), then.price.denom) == ("1055.397770", "uakt")


def summary(name):
    return {
        node.name: (node.supplies, node.card_readings, node.storage_classes, node.exclusion)
        for node in nodes_of(name).values()
    }


@pytest.mark.parametrize(
    "name", ["inventory-grpc.json", "inventory-rest.json", "kubectl-describe-nodes.txt"]
)
def test_the_full_views_give_the_same_nodes_and_cards(name):
    assert summary(name) == summary("status-grpc.json")
    assert str(nodes_of(name)["gpu-1"].cards[0]) == "2 x a100 80Gi sxm"


def test_the_status_page_gives_the_same_figures_and_pools():
    page, full = (known(name).provider.cluster for name in ("status-rest.json", "status-grpc.json"))
    assert [node.supplies for node in page.nodes] == [node.supplies for node in full.nodes]
    assert page.pools == full.pools


def test_the_oldest_status_gives_the_same_free_figures():
    def free(name):
        return [[each.free for each in node.supplies.values()] for node in nodes_of(name).values()]

    assert free("status-rest-flat.json") == free("status-grpc.json")


@pytest.mark.parametrize("name", named("kubectl", "describe", "node-labels"))
def test_every_listing_of_nodes_gives_the_same_labels_and_cards(name):
    if "storageclasses" in name:
        assert set(known(name).provider.cluster.classes.known) == {"beta3", "local-path"}
        return
    expected = nodes_of("kubectl-nodes.yaml")
    for node in nodes_of(name).values():
        assert set(node.labels) == set(expected[node.name].labels)
        assert node.card_readings == expected[node.name].card_readings
    assert bool(nodes_of(name)["ctl-1"].taints) is ("labels" not in name)


@pytest.mark.parametrize("name", named("chain-record", "console", "registration", "provider-file"))
def test_every_record_gives_the_same_attributes(name):
    attributes = known(name, owner=OWNER).provider.attributes
    assert attributes == known("provider-helm.yaml").provider.attributes
    assert len(attributes) == 18


@pytest.mark.parametrize("name", named("audits"))
def test_every_audit_query_gives_the_same_signatures(name):
    (signed,) = known(name).provider.audits.values()
    assert [each.value for each in signed] == ["akash", "eu-west", "larkspur", "community"]


@pytest.mark.parametrize(
    ("name", "pci_id", "mebibytes"),
    [
        ("nvidia-smi.txt", None, 81920),
        ("nvidia-smi-list.txt", None, None),
        ("nvidia-smi-query.csv", "10de:20b2", 81920),
        ("lspci-nn.txt", "10de:20b2", None),
        ("lspci-nn-rtx.txt", "10de:2684", None),
        ("psutil-gpu.json", "10de:20b2", None),
        ("psutil-gpu-jq.txt", "10de:20b2", None),
    ],
)
def test_a_host_tool_shows_its_two_cards_and_nothing_else(name, pci_id, mebibytes):
    (host,) = known(name).provider.hosts
    assert [(card.pci_id, card.mebibytes) for card in host.cards] == [(pci_id, mebibytes)] * 2


def test_via_console_adds_an_auditor_who_has_not_signed():
    unsigned = sample("deploy.yaml").text.replace("anyOf", "allOf")
    files = given(akash_sim.Source("deploy.yaml", unsigned), *BEST)
    assert akash_sim.bid(*files).verdict == "bid"
    report = akash_sim.bid(*files, via_console=True)
    assert report.groups[0].stopped_at == "auditors"
    assert "akash1365yvmc4s7awdyj3n2sav7xfx76adc6dnmlx63 has no record" in words(report)


def test_via_console_keeps_the_sdls_own_auditors_and_leaves_an_order_alone():
    (made,) = akash_sim.order(sample("deploy.yaml"), via_console=True).orders
    assert (len(made.signed_by.any_of), made.signed_by.any_of[0]) == (2, AUDITOR)
    report = akash_sim.order(sample("rest-order.json"), via_console=True)
    assert (report.orders[0].signed_by.any_of, codes(report)) == ((AUDITOR,), ["ignored"])


def test_an_object_of_another_kind_in_a_list_of_nodes_is_named():
    nodes = edited("kubectl-nodes.json", lambda listing: listing["items"][0].update(kind="node"))
    assert "1 object of a `kind` that is not read" in words(known(nodes))
