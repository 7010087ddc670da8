"""`diff` finds what a change does to orders, says each thing once, and finds nothing else."""

import json
import shlex
from base64 import b64encode

import pytest
import yaml

import akash_sim
from akash_sim import Change, Source
from build import GPU_KEY, SAMPLES, dump, faults, given, node, provider, run, sample, sdl, service
from build import words as words_of
from schema import assert_valid

VALUES = sample("provider-helm.yaml").text
CLUSTER = ("status-grpc.json", "query-audit-get.json")
AUDITOR = "akash1q6vp2vu9wrke92gq6tlap0upu04jnskf7tvd94"


def replaced(text, old, new):
    assert old in text
    return text.replace(old, new)


def without_attributes(ending):
    values = yaml.safe_load(VALUES)
    kept = [each for each in values["attributes"] if not each["key"].endswith(ending)]
    assert len(kept) < len(values["attributes"])
    return dump(values | {"attributes": kept})


def with_cards(*counts):
    nodes = (
        node(f"gpu-{number}", cpu=64, cards=[("h100", "80Gi", "sxm", count)])
        for number, count in enumerate(counts)
    )
    return provider(*nodes, sells=["h100", "h100/ram/80Gi"])


def diff(old, new, *files, draws=0, **options):
    sides = Source("old.yaml", old), Source("new.yaml", new)
    return akash_sim.diff(*sides, *given(*files), draws=draws, **options)


def told(report):
    return [f"{each.change}: {each.title}" for each in report.differences]


def assert_bid_reproduces(report, old, new, *files, **options):
    for difference in report.differences:
        for text, outcome in ((old, difference.old), (new, difference.new)):
            sources = Source("provider.yaml", text), *given(*files)
            (group,) = akash_sim.bid(difference.sdl, *sources, **options).groups
            assert (group.verdict, group.price) == (outcome.verdict, outcome.price)


CHANGES = {
    "a dropped ram key": (
        (VALUES, without_attributes("a100/ram/80Gi"), *CLUSTER),
        "lost: an order for 1 x a100 80Gi",
    ),
    "a dropped ram key, from Helm values alone": (
        (VALUES, without_attributes("a100/ram/80Gi")),
        "lost: an order for 1 x a100 80Gi",
    ),
    "a dropped ram token": (
        (VALUES, replaced(VALUES, "a100/ram/80Gi\n", "a100/80Gi\n")),
        "lost: an order for 1 x a100 80Gi",
    ),
    "a removed storage class": (
        (VALUES, without_attributes(("1/class", "1/persistent")), *CLUSTER),
        "lost: an order for a 128Mi beta3 volume",
    ),
    "a changed GPU price": (
        (VALUES, replaced(VALUES, "rtx4090=250", "rtx4090=260"), *CLUSTER),
        "repriced: an order for 1 x rtx4090",
    ),
    "one GPU fewer on the largest node": (
        (with_cards(4, 8), with_cards(4, 7)),
        "lost: an order for 8 x h100",
    ),
    "a lost signature": (
        (
            f"{VALUES}audits: {{{AUDITOR}: {{host: akash, tier: community}}}}",
            f"{VALUES}audits: {{{AUDITOR}: {{host: akash}}}}",
        ),
        f"lost: an order that requires `tier: community` and the signature of `{AUDITOR}`",
    ),
}


@pytest.mark.parametrize(("files", "expected"), CHANGES.values(), ids=CHANGES)
def test_a_change_is_found_on_the_edges_so_that_no_seed_matters(files, expected):
    report = diff(*files)
    assert told(report) == [expected]
    assert_bid_reproduces(report, *files)


@pytest.mark.parametrize(("seed", "name"), list(enumerate(CHANGES)))
def test_drawn_orders_do_not_tell_it_again(seed, name):
    files, expected = CHANGES[name]
    report = diff(*files, draws=80, seed=seed)
    assert report.tried.drawn
    assert told(report) == [expected]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (with_cards(8, 8), with_cards(8, 7), "lost: an order for 2 replicas of 8 x h100"),
        (with_cards(8, 2), with_cards(8, 1), "lost: an order for 5 replicas of 2 x h100"),
        (with_cards(4), with_cards(5), "gained: an order for 5 x h100"),
        (provider(node(cpu=16)), provider(node(cpu=12)), "lost: an order for 13 CPU"),
        (
            provider(node(memory="64Gi")),
            provider(node(memory="65535Mi")),
            "lost: an order for 64Gi memory",
        ),
        (
            provider(node(classes=["beta2"]), storage={"beta2": "1Ti"}),
            provider(node(classes=["beta2"]), storage={"beta2": "500Gi"}),
            "lost: an order for a 501Gi beta2 volume",
        ),
        (
            provider(ipoperator=True, ips={"total": 4, "in_use": 0}),
            provider(ipoperator=True, ips={"total": 2, "in_use": 0}),
            "lost: an order for 3 leased IPs",
        ),
        (
            provider(reclamationWindow="48h"),
            provider(reclamationWindow="24h"),
            "lost: an order that requires a reclamation window of 48h",
        ),
        (provider(), provider(pricing={"strategy": "custom"}), "lost: even a plain order"),
        (
            provider(attributes={"tier": "gold"}),
            provider(attributes={"tier": "gold"}, order_attributes={"tier": "gold"}),
            "lost: even a plain order",
        ),
    ],
)
def test_the_smallest_order_is_shown(old, new, expected):
    report = diff(old, new)
    assert told(report) == [expected]
    assert_bid_reproduces(report, old, new)


def test_one_small_node_among_many_of_other_sizes_is_noticed():
    def cluster(smallest):
        return provider(node("a", cpu=smallest), *(node(f"b{n}", cpu=20 + n) for n in range(12)))

    assert told(diff(cluster(10), cluster(9))) == ["lost: an order for 27 replicas of 10 CPU"]


def test_a_provider_that_demands_an_attribute_is_tried_with_it():
    def values(cpu):
        gold = {"tier": "gold"}
        return provider(node(cpu=cpu), attributes=gold, order_attributes=gold)

    assert told(diff(values(8), values(4))) == [
        "lost: an order for 5 CPU that requires `tier: gold`"
    ]


def test_a_reformatted_copy_is_no_difference():
    values = yaml.safe_load(VALUES)
    values["attributes"].reverse()
    copy = json.dumps(dict(reversed(values.items())), indent=3)
    report = diff(VALUES, copy, *CLUSTER, draws=80, seed=1)
    assert (report.differences, report.passed) == ((), True)
    assert report.old.bids == report.new.bids > 100
    assert f"No difference in {report.tried.total} orders" in words_of(report)


def test_a_storage_slots_number_is_no_difference():
    assert told(diff(VALUES, replaced(VALUES, "storage/1/", "storage/7/"))) == []


def test_the_forms_of_one_card_are_one_difference():
    values = yaml.safe_load(VALUES)
    values["attributes"] = [each for each in values["attributes"] if "a100" not in each["key"]]
    (lost,) = diff(VALUES, dump(values), *CLUSTER).differences
    assert lost.title == "an order for 1 x a100"
    assert [key.removeprefix("vendor/nvidia/model/") for key in lost.other_keys] == [
        "a100/ram/80Gi",
        "a100/interface/sxm",
        "a100/ram/80Gi/interface/sxm",
    ]


def test_a_new_price_for_every_order_does_not_hide_one_for_a_card():
    dearer = replaced(replaced(VALUES, "cpu: 1.60", "cpu: 2"), "a100.80Gi=900", "a100.80Gi=800")
    report = diff(VALUES, dearer, *CLUSTER)
    assert [each.repriced_part for each in report.differences] == ["a100 80Gi", "CPU"]
    assert report.passed
    assert not diff(VALUES, dearer, strict=True).passed


def test_each_sides_attributes_beat_the_chains():
    new = without_attributes("model/rtx4090")
    report = diff(VALUES, new, "query-provider-get.json", "status-grpc.json")
    assert told(report) == ["lost: an order for 1 x rtx4090"]
    assert report.new.arguments == (
        "new.yaml",
        "query-provider-get.json",
        "status-grpc.json",
        "--after-upgrade",
    )
    assert "what new.yaml says is in force" in words_of(report)


def test_a_change_that_a_stronger_input_overrides_is_pointed_out():
    smaller = replaced(sample("status-grpc.json").text, '"64"', '"32"')
    report = diff(sample("status-grpc.json").text, smaller, provider(node("gpu-1"), node("gpu-2")))
    assert "an input for both sides overrides that" in words_of(report)


@pytest.mark.parametrize(
    ("values", "said"),
    [
        (VALUES, "not compared signatures: add"),
        (provider(pricing={"strategy": "custom"}), "prices, as a custom script sets them"),
        (provider(bidmindeposit="5uakt", bid_deposit="5uakt"), "both sides decline every order"),
        (
            provider(node(cards=["h100"], allocated={"nvidia.com/gpu": 4})),
            "nodes whose GPUs are all in use: pass `--idle`",
        ),
    ],
)
def test_no_difference_says_what_could_not_be_compared(values, said):
    assert said in words_of(diff(values, values))


def test_provider_versions_are_compared():
    tainted = provider(node("a", cpu=4), node("b", cpu=8, taints=["dedicated:NoSchedule"]))
    report = akash_sim.diff(Source("values", tainted), new_provider_version="0.16.5", draws=0)
    assert told(report)[0] == "lost: an order for 5 CPU"
    assert report.new.arguments == ("values", "--provider-version=0.16.5")


def test_client_versions_are_compared():
    report = diff(VALUES, VALUES, *CLUSTER, new_client_version="0.26.1")
    outcomes = {each.title: each.new.verdict for each in report.differences}
    assert outcomes["an order for 1 x a100 80Gi"] == "decline"
    assert outcomes["an order for a 128Mi ram volume"] == "refused"
    assert_valid(akash_sim.to_json(report), "diff")


def test_a_real_order_that_is_priced_out_is_lost():
    capped = Source("mine.yaml", sdl(app=service(cpu=4, cards=["rtx4090"], amount=620)))
    dearer = replaced(VALUES, "rtx4090=250", "rtx4090=300")
    report = diff(VALUES, dearer, *CLUSTER, orders=[capped, sample("query-order-list.json")])
    lost, repriced = report.differences
    assert (lost.change, lost.given_orders) == (Change.LOST, ("mine.yaml",))
    assert lost.title == "an order for 1 x rtx4090 at 582.245312 a block"
    assert (repriced.change, report.tried.given) == (Change.REPRICED, 6)
    assert_bid_reproduces(report, VALUES, dearer, *CLUSTER)


def test_a_real_order_that_no_sdl_can_spell_is_shown_as_it_is():
    for_amd = Source("order.json", sample("query-order-get.json").text.replace("nvidia", "amd"))
    values = VALUES.replace("nvidia", "amd")
    (lost,) = diff(values, values.replace("a100", "mi100"), orders=for_amd).differences
    assert (lost.title, lost.sdl) == ("the order in order.json", None)


def test_a_folder_of_orders_may_hold_other_files(tmp_path):
    (tmp_path / "good.yaml").write_text(sdl())
    (tmp_path / "refused.yaml").write_text(sdl(app=service(cpu=0)))
    (tmp_path / "broken.yaml").write_text("services: [")
    report = diff(VALUES, VALUES, orders=tmp_path)
    assert report.tried.given == 1
    assert [each.code for each in report.findings] == ["file-skipped"] * 2


def test_a_seed_repeats_a_run():
    first, again, other = (diff(VALUES, VALUES, draws=40, seed=seed) for seed in (7, 7, 8))
    assert akash_sim.to_json(first) == akash_sim.to_json(again)
    assert (first.tried, first.old) != (other.tried, other.old)


def test_progress_is_told_to_the_end():
    steps = []
    diff(VALUES, VALUES, draws=20, progress=lambda done, total: steps.append(done / total))
    assert steps == sorted(steps)
    assert steps[-1] == 1


def test_no_secret_gets_into_an_sdl():
    values = 'keysecret: &s "hunter2"\nattributes: [{key: note, value: *s}, {key: a, value: b}]'
    own = Source("mine.yaml", sdl().replace("image: app", "image: app\n    env: [TOKEN=hunter2]"))
    report = diff(values, "attributes: []\nbid_deposit: 1uakt\nbidmindeposit: 1uakt", orders=own)
    assert report.differences
    assert "hunter2" not in json.dumps(akash_sim.to_json(report)) + akash_sim.to_text(report)


@pytest.mark.parametrize(
    ("files", "options", "said"),
    [
        ([VALUES], {}, "nothing to compare"),
        ([VALUES, VALUES, "deploy.yaml"], {}, "holds an SDL, and nothing of a provider"),
        ([VALUES, VALUES], {"orders": sample("status-grpc.json")}, "and no orders"),
        ([VALUES, VALUES], {"draws": -1}, "`--draws` must be from 0"),
        ([VALUES, VALUES], {"new_provider_version": "latest"}, "must be such as `0.16.2`"),
    ],
)
def test_bad_usage_is_named(files, options, said):
    (fault,) = faults(akash_sim.diff, *given(*files), **options)
    assert said in fault.message


def test_the_command_that_is_printed_reproduces_the_loss(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my values.yaml").write_text(VALUES.replace(GPU_KEY + "rtx4090\n", "gone\n"))
    arguments = "-", "my values.yaml", SAMPLES / "status-grpc.json", "--idle", "--draws=0"
    result = run("diff", *arguments, "--save", "found", stdin=VALUES)
    assert result.exit_code == 1

    program, *command = shlex.split(result.stdout.splitlines()[-1])
    again = run(*command)
    assert (program, again.exit_code) == ("akash-sim", 1)
    assert "vendor/nvidia/model/rtx4090" in again.stdout
    assert_valid(json.loads(run("diff", *arguments, "--format=json", stdin=VALUES).stdout), "diff")


def test_saving_overwrites_nothing(tmp_path):
    mine = tmp_path / "lost-8-x-h100.yaml"
    mine.write_text("mine")
    for _ in range(2):
        (lost,) = diff(with_cards(8), with_cards(7), save=tmp_path).differences
    assert mine.read_text() == "mine"
    assert sorted(tmp_path.iterdir()) == [tmp_path / "lost-8-x-h100-2.yaml", mine]
    assert (tmp_path / "lost-8-x-h100-2.yaml").read_text() == lost.sdl.text


@pytest.mark.parametrize("record", ["query-provider-get.json", "console-provider.json"])
def test_bid_reproduces_a_loss_beside_a_record_of_the_old_attributes(record):
    new = without_attributes("model/rtx4090")
    report = diff(VALUES, new, record, "status-grpc.json")
    assert told(report) == ["lost: an order for 1 x rtx4090"]
    assert_bid_reproduces(report, VALUES, new, record, "status-grpc.json", after_upgrade=True)


@pytest.mark.parametrize(
    ("new", "files"),
    [
        (replaced(VALUES, "\nattributes:", "\natributes:"), ()),
        (replaced(VALUES, "\nattributes:\n", "\nattributes:\n  - {key: host, value: x}\n"), ()),
        (replaced(VALUES, yaml.safe_load(VALUES)["from"], AUDITOR), ("query-audit-get.txt",)),
        (VALUES + "\nwhitelist_enabled: true\nwhitelist_url: https://example.com/list\n", ()),
    ],
    ids=["misspelt attributes", "rejected attributes", "another owner", "a whitelist"],
)
def test_a_fact_that_goes_missing_is_one_loss_and_no_gain(new, files):
    report = diff(VALUES, new, *files)
    assert [each.change for each in report.differences] == [Change.LOST]
    assert "new is in doubt:" in words_of(report)


def test_the_chain_keeps_its_attributes_when_a_list_is_rejected():
    twice = replaced(VALUES, "\nattributes:\n", "\nattributes:\n  - {key: host, value: x}\n")
    report = diff(twice, VALUES, "query-provider-get.json")
    assert told(report) == []
    assert "attributes-rejected" in [each.code for each in report.findings]


def test_a_second_file_is_not_taken_for_a_side_when_versions_are_compared():
    files = given(VALUES, "status-grpc.json")
    (fault,) = faults(akash_sim.diff, *files, new_provider_version="0.16.5")
    assert "give the first file twice" in fault.help[0].text


def test_a_new_taint_is_said_not_to_be_compared():
    tainted = provider(node(taints=["gpu=true:NoSchedule"]))
    assert "the taints differ" in words_of(diff(provider(node()), tainted))


@pytest.mark.parametrize("step", [1, -1])
def test_a_custom_script_on_one_side_leaves_prices_not_compared(step):
    sides = [provider(pricing={"strategy": "custom"}), provider()][::step]
    assert any("a custom script sets them" in each for each in diff(*sides).not_compared)


def test_a_script_on_one_side_is_run_against_the_other_sides_own_prices():
    flat_rate = provider(bidpricescript=b64encode(b"#!/bin/sh\necho -n 7").decode())
    report = diff(flat_rate, provider(), run_embedded_script=True)
    repriced = next(each for each in report.differences if each.change == "repriced")
    assert (repriced.old.price.amount, repriced.new.price.amount == 7) == (7, False)
    assert "--run-embedded-script" not in report.new.arguments

    (fault,) = faults(diff, provider(), provider(), run_embedded_script=True)
    assert "needs Helm values with a `bidpricescript`" in fault.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('chainid: "akashnet-2"', "chainid: akashnet2"),
        ("\nkeysecret:", "\nkey_secret:"),
        ("\ndomain:", "\ndomian:"),
    ],
)
def test_values_that_cannot_start_lose_every_order(old, new):
    report = diff(VALUES, replaced(VALUES, old, new), *CLUSTER)
    assert (report.passed, report.stops_provider) == (False, True)
    assert words_of(report).startswith("FAIL Every order is lost")
    assert diff(replaced(VALUES, old, new), VALUES).passed


def test_a_changed_key_that_is_not_simulated_is_named_without_its_value():
    old, new = (f"{VALUES}\ngas: {n}\nlogging: {{token: secret-{n}}}\n" for n in (1, 2))
    report = diff(old, new + "tolerations: [a]\n")
    assert [(key.name, key.change) for key in report.not_simulated] == [
        ("gas", "changed"),
        ("logging.token", "changed"),
        ("tolerations", "added"),
    ]
    assert "No difference" not in words_of(report)
    assert "secret-" not in words_of(report) + json.dumps(akash_sim.to_json(report))
    assert (report.passed, diff(old, new, strict=True).passed) == (True, False)


@pytest.mark.parametrize(
    ("rate", "limit", "passed"),
    [(110, 10, True), (111, 10, False), (89, "10%", False), (1, None, True)],
)
def test_a_price_may_move_only_so_far(rate, limit, passed):
    old, new = (
        provider(node(cards=["a100"]), sells=["a100"], price_target_gpu_mappings=f"a100={usd}")
        for usd in (100, rate)
    )
    assert diff(old, new, max_price_change=limit).passed is passed


def test_a_price_that_becomes_unknown_is_not_within_a_limit():
    report = diff(provider(), provider(pricing={"strategy": "custom"}), max_price_change=50)
    assert not report.passed
    old, new = (provider(pricing={"strategy": "custom"}, price_target_cpu=usd) for usd in (1, 9))
    assert not diff(old, new, max_price_change=50).passed


def test_a_limit_must_be_a_percentage():
    (fault,) = faults(diff, provider(), provider(), max_price_change="-5")
    assert fault.code == "usage"


def test_both_sides_are_laid_over_the_files_of_f():
    base = Source("base.yaml", VALUES)
    report = diff("price_target_cpu: 2", "ipoperator: false", *CLUSTER, values=[base])
    assert any("leased IP" in line and line.startswith("lost") for line in told(report))
    assert not report.stops_provider
    assert report.new.arguments[:4] == ("-f", "base.yaml", "-f", "new.yaml")
