"""`market`: one engine, the views for a tenant and for an operator, and many files."""

import csv
import io
import json
import shutil
from decimal import Decimal

import pytest
import yaml
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st

import akash_sim
from akash_sim import Remote, Source, testing
from build import (
    ROOT,
    SAMPLES,
    codes,
    dump,
    edited,
    faults,
    given,
    node,
    provider,
    run,
    sample,
    sdl,
    service,
    volume,
    words,
)
from schema import assert_valid
from server import serving

OWNER = "akash1zd7xxf5020gqstdgs0dpl2w924m594a8uxwjjy"
CONSOLE_AUDITOR = "akash1365yvmc4s7awdyj3n2sav7xfx76adc6dnmlx63"
SAMPLE = ("provider-helm.yaml", "status-grpc.json", "query-audit-get.json")
FEW = settings(max_examples=settings.default.max_examples // 6)


def market(*files, **options):
    report = akash_sim.market(*given(*files), **options)
    assert_valid(akash_sim.to_json(report), "market")
    return report


def named(**texts):
    return [Source(name, text) for name, text in texts.items()]


def several(strategy):
    return st.lists(strategy, min_size=1, max_size=3)


@FEW
@for_all(several(testing.sdls()), several(testing.provider_files()), st.booleans(), st.booleans())
def test_each_cell_is_what_bid_says_of_that_pair(sdls, values, idle, via_console):
    sdls = [Source(f"sdl-{n}", text) for n, text in enumerate(sdls)]
    values = [Source(f"values-{n}", text) for n, text in enumerate(values)]
    options = {"idle": idle, "via_console": via_console}
    report = market(*sdls, *values, **options)

    for wanted, row in zip(sdls, report.cells, strict=True):
        for offered, cell in zip(values, row, strict=True):
            (group,) = akash_sim.bid(wanted, offered, **options).groups
            assert (cell.verdict, cell.stopped_at) == (group.verdict, group.stopped_at)
            assert (cell.price, cell.usd_per_month) == (group.price, group.usd_per_month)


@pytest.mark.parametrize(
    "lists",
    [
        ("console-providers.json",),
        ("query-provider-list.json", "rest-audit-list.json"),
        ("console-providers.json", "rest-audit-list.json", "query-provider-list.txt"),
    ],
)
def test_a_cell_from_lists_is_what_bid_says_of_that_owner(lists):
    report = market("query-order-list.json", *lists)
    assert len(report.sellers) == 2
    for column, seller in enumerate(report.sellers):
        groups = akash_sim.bid(*given("query-order-list.json", *lists), owner=seller.owner).groups
        cells = [row[column] for row in report.cells]
        assert [(e.verdict, e.stopped_at) for e in cells] == [
            (e.verdict, e.stopped_at) for e in groups
        ]


@FEW
@for_all(testing.sdls(), several(testing.provider_files()))
def test_the_funnel_narrows_to_those_that_bid(wanted, values):
    report = market(Source("sdl", wanted), *values)
    (view,) = report.by_order
    totals = [stage.in_turn.total for stage in view.funnel]
    assert totals == sorted(totals, reverse=True)
    assert all(stage.alone.total >= stage.in_turn.total for stage in view.funnel)
    assert view.funnel[-1].in_turn.certain == [cell.verdict for cell in report.cells[0]].count(
        "bid"
    )


WEST, EAST = {"region": "west"}, {"region": "east"}
H100 = {"sells": ["h100"]}
PROVIDERS = named(
    dear=provider(node(cards=["h100"]), attributes=WEST, price_target_cpu=9, **H100),
    cheap=provider(node(cards=["h100"]), attributes=WEST, **H100),
    values_only=dump(
        {"attributes": yaml.safe_load(provider(attributes=WEST, **H100))["attributes"]}
    ),
    east_1=provider(node(cards=["h100"]), attributes=EAST, **H100),
    east_2=provider(node(cards=["h100"]), attributes=EAST, **H100),
    other_card=provider(node(cards=["a100"]), attributes=WEST, sells=["a100"]),
    nothing_right=provider(attributes=EAST),
)
WANTS_H100 = Source("deploy.yaml", sdl(app=service(cards=["h100"]), attributes=WEST))


def test_a_tenant_sees_each_requirement_alone_and_in_turn():
    (view,) = market(WANTS_H100, *PROVIDERS).by_order
    rows = [(e.requirement, e.alone.certain, e.alone.open, e.in_turn.total) for e in view.funnel]
    assert rows == [
        ("region: west", 4, 0, 4),
        ("advertises h100", 5, 0, 3),
        ("has room", 4, 1, 3),
        ("price within the ceiling", 7, 0, 3),
    ]


def test_bids_come_by_price_and_apart_from_candidates():
    said = words(market(WANTS_H100, *PROVIDERS))
    assert "of 7 providers, 2 would bid, 1 might and 4 would not" in said
    places = [said.index(each) for each in ("cheap 238", "dear 255", "might bid", "values_only")]
    assert places == sorted(places)
    assert "no input gives the nodes (1)" in said


def test_a_near_miss_has_one_blocker():
    (view,) = market(WANTS_H100, *PROVIDERS).by_order
    assert {each.seller.name: each.blocker for each in view.near_misses} == {
        "east_1": "the attribute `region: west`",
        "east_2": "the attribute `region: west`",
        "other_card": "a card that the nodes do not have",
    }


def test_changes_to_the_sdl_are_ranked_and_one_that_loses_more_is_left_out():
    (view,) = market(WANTS_H100, *PROVIDERS).by_order
    assert [(each.title, each.gained.total, each.lost) for each in view.changes] == [
        ("do not require `region`", 2, 0),
        ("accept the a100 too", 1, 0),
    ]
    assert "-        region: west" in view.changes[0].diff


def test_two_changes_go_together_only_if_neither_does_alone():
    elsewhere = provider(node(cards=["a100"]), attributes=EAST, sells=["a100"])
    (view,) = market(WANTS_H100, elsewhere).by_order
    assert view.changes[0].title == "do not require `region` and accept the a100 too"


def test_an_order_too_large_for_consoles_totals_is_cut_down():
    wanted = Source("deploy.yaml", sdl(app=service(cpu=30, count=4)))
    (view,) = market(wanted, "console-providers.json").by_order
    (change,) = view.changes
    assert (change.title, change.gained.certain, change.gained.open) == ("ask for 2 replicas", 0, 1)


def test_an_offline_provider_is_kept_apart():
    report = market(Source("deploy.yaml", sdl()), "console-providers.json")
    assert [seller.is_online for seller in report.sellers] == [True, False]
    assert report.by_order[0].funnel[-1].in_turn.total == 1
    assert "Offline, and not counted: 1 provider. Of those, provider.quillwort" in words(report)


ORDERS = named(
    sells=sdl(),
    audited=sdl(signed_by={"anyOf": [CONSOLE_AUDITOR]}),
    audited_gpu=sdl(app=service(cards=["a100"]), signed_by={"anyOf": [CONSOLE_AUDITOR]}),
    audited_ssd=sdl(
        app=service(volumes=[volume("9Gi", "beta2")]), signed_by={"anyOf": [CONSOLE_AUDITOR]}
    ),
    full_key=sdl(app=service(cards=[{"model": "rtx4090", "ram": "24Gi", "interface": "pcie"}])),
    h200=sdl(app=service(cards=["h200"])),
    west=sdl(attributes={"location-region": "us-west"}),
    thrifty=sdl(app=service(amount=5)),
)


def test_an_operator_sees_the_orders_lost_by_cause():
    losses = market(*ORDERS, *SAMPLE).by_provider.losses
    assert [(len(each.listings), each.alone, each.finding.code) for each in losses] == [
        (3, 2, "not-signed"),
        (1, 1, "gpu-not-advertised"),
        (1, 1, "price-above-ceiling"),
        (1, 1, "gpu-key-out-of-order"),
        (1, 1, "attribute-unmet"),
        (1, 0, "storage-not-advertised"),
    ]
    assert losses[1].cards == (("h200", 1),)


def test_changes_for_an_operator_are_ranked_by_orders_and_then_by_dollars():
    view = market(*ORDERS, *SAMPLE).by_provider
    audit, respell, *cuts = view.changes
    assert (audit.gained.certain, audit.usd_per_month, audit.diff) == (2, Decimal("954.94"), None)
    assert (respell.gained.certain, respell.usd_per_month) == (1, Decimal("252.47"))
    assert "+  - key: capabilities/gpu/vendor/nvidia/model/rtx4090/ram/24Gi/int" in respell.diff
    # The order that sold already brings less, and that counts against the one that is gained.
    assert [(each.title[-3:], each.usd_per_month) for each in cuts] == [
        ("25%", Decimal("1.23")),
        ("50%", Decimal("0.01")),
    ]
    assert view.together.gained.total == 4


def test_no_change_claims_a_place_or_a_card():
    said = words(market(*ORDERS, *SAMPLE), verbose=True).partition("changes for the operator")[2]
    assert "us-west" not in said
    assert "h200" not in said


def test_values_that_are_not_on_the_chain_yet_are_a_change_of_their_own():
    def without_a100(record):
        record["attributes"] = [e for e in record["attributes"] if "a100" not in e["key"]]

    stale = edited("query-provider-get.json", without_a100)
    changes = market("query-order-list.json", stale, *SAMPLE).by_provider.changes
    assert (changes[0].title[:18], changes[0].gained.total) == ("run `helm upgrade`", 1)
    assert all(each.gained.total == 1 for each in changes)


def test_many_of_both_get_sums_and_a_provider_can_be_chosen():
    report = market(*ORDERS, "console-providers.json", PROVIDERS[1])
    assert (report.by_order, report.by_provider) == ((), None)
    assert "MARKET of 8 orders to 2 providers, 1 would get a bid" in words(report)
    chosen = market(*ORDERS, "console-providers.json", owner=OWNER)
    assert chosen.by_provider.seller.name == "provider.larkspur.example"


def test_the_only_provider_online_gets_the_operators_view():
    offline_first = edited("console-providers.json", list.reverse)
    report = market(*ORDERS, offline_first)
    alone = market(*ORDERS, offline_first, owner=OWNER)
    assert report.by_provider.seller.owner == OWNER
    assert words(report).partition("lost")[0] == words(alone).partition("lost")[0]
    assert "Offline, and not counted: provider.quillwort.example." in words(report)


@pytest.mark.parametrize("record", ["query-provider-get.json", "console-provider.json"])
def test_a_record_alone_asks_for_the_helm_values(record):
    said = words(market(*ORDERS, record))
    assert "Helm values too, to have edits to them tried, such as: spell the rtx4090 key" in said

    said = words(market(*ORDERS, record, "provider-helm.yaml"))
    assert ("Helm values too" in said, "+1 spell the rtx4090 key" in said) == (False, True)


def verdicts(report):
    return {seller.name: cell.verdict for seller, cell in report.row(report.listings[0])}


def test_a_file_without_an_owner_goes_with_the_only_provider():
    no_owner = Source("values", sample("provider-helm.yaml").text.replace("from:", "was:"))
    for files in (("provider-helm.yaml",), ("query-provider-get.json", no_owner)):
        report = market("deploy.yaml", *files, "inventory-grpc.json", "query-audit-get.json")
        assert verdicts(report) == {"provider.larkspur.example": "bid"}


def test_among_several_it_goes_by_its_folder(tmp_path):
    for name in ("ours", "theirs"):
        (tmp_path / name).mkdir()
    for name in ("provider-helm.yaml", "inventory-grpc.json", "query-audit-get.txt"):
        shutil.copy(SAMPLES / name, tmp_path / "ours")
    (tmp_path / "theirs" / "values.yaml").write_text("domain: b.example\nattributes: {host: akash}")
    shutil.copy(SAMPLES / "kubectl-nodes.yaml", tmp_path)

    report = akash_sim.market(SAMPLES / "deploy.yaml", tmp_path)
    assert verdicts(report) == {"provider.larkspur.example": "bid", "provider.b.example": "decline"}
    (stray,) = report.findings
    assert stray.message.endswith("it names no owner, and there are several providers")


def test_a_file_that_cannot_be_used_is_reported_and_the_run_goes_on(tmp_path):
    (tmp_path / "good.yaml").write_text(sdl())
    (tmp_path / "refused.yaml").write_text(sdl(app=service(cpu=0)))
    (tmp_path / "broken.yml").write_text("services: [")
    (tmp_path / "binary.json").write_bytes(b"\xff\x00\xfe\x81")
    (tmp_path / "bad-values.yaml").write_text("ipoperator: maybe")
    result = run("market", tmp_path, tmp_path / "absent", ROOT / "market_examples", "-v")
    assert result.exit_code == 0
    assert result.stdout.count("warning[file-skipped]") == 5
    assert "of 4 providers, 4 would bid" in " ".join(result.stdout.split())


def test_one_odd_record_does_not_spoil_consoles_list():
    odd = edited("console-providers.json", lambda records: records[1].update(attributes="none"))
    report = market("deploy.yaml", odd)
    assert [seller.owner for seller in report.sellers] == [OWNER]
    assert "this provider's record is left out" in words(report)


@pytest.mark.parametrize(
    ("files", "options", "said"),
    [
        (["deploy.yaml"], {}, "no provider is given"),
        (["provider-helm.yaml"], {}, "no SDL or order is given"),
        (["deploy.yaml", "console-providers.json"], {"owner": "akash1other"}, "no input tells of"),
        (["deploy.yaml", *PROVIDERS], {"run_embedded_script": True}, "that of one provider"),
    ],
)
def test_bad_usage_is_named(files, options, said):
    assert said in faults(market, *files, **options)[0].message


def test_live_takes_consoles_list():
    with serving({"/v1/providers": sample("console-providers.json").text}) as console:
        report = market("deploy.yaml", remote=Remote(live=True, console_url=console.url))
    assert (console.asked[0], len(report.sellers)) == ("/v1/providers", 2)
    assert "no chain is at hand" in words(report)

    with serving({}) as console:
        result = run("market", SAMPLES / "deploy.yaml", "--live", "--console-url", console.url)
    assert (result.exit_code, "HTTP 404" in result.stderr) == (2, True)


def test_a_lone_sdl_points_to_the_market():
    result = run("bid", ROOT / "sdl_examples" / "web.yaml")
    assert result.exit_code == 2
    assert f"akash-sim market {ROOT / 'sdl_examples' / 'web.yaml'} --live" in result.stderr


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", 'a",=1'])
def test_no_cell_of_the_csv_is_a_formula(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deploy.yaml").write_text(sdl().replace("dcloud", json.dumps(name)))
    (tmp_path / "=values.yaml").write_text(provider())
    (tmp_path / "broken.yaml").write_text("[")
    result = run("market", ".", "--format", "csv")
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in row.values())
    assert (row["provider"], row["verdict"], row["price"]) == ("'=values.yaml", "bid", "5.745402")
    assert name.strip() in row["group"]
    assert "broken.yaml" in result.stderr


def test_progress_is_told_to_the_end():
    steps = []
    market(*ORDERS, *SAMPLE, progress=lambda done, total: steps.append(done / total))
    assert (steps == sorted(steps), steps[-1]) == (True, 1)


def test_no_secret_is_printed():
    text = WANTS_H100.text.replace("image: app", "image: app\n    env: [TOKEN=hunter2]")
    report = market(Source("deploy.yaml", text), *SAMPLE)
    printed = json.dumps(akash_sim.to_json(report)) + words(report, verbose=True)
    assert "file-skipped" not in codes(report)
    assert "hunter2" not in printed
    assert "bm90IGEga2V5" not in printed
