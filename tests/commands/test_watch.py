"""`watch`, round by round, against a provider and a chain on loopback."""

import json
import shlex
import time

import pytest
from attrs import evolve
from prometheus_client.parser import text_string_to_metric_families

import akash_sim
from akash_sim import Source
from build import ROOT, faults, run
from invented import Job
from schema import assert_valid
from watched import A_MINUTE, VALUES, watched

ORDERS, BIDS = "/akash/market/v1beta5/orders", "/akash/market/v1beta5/bids"
A100 = "vendor/nvidia/model/a100"


@pytest.fixture
def world():
    with watched() as world:
        yield world


@pytest.fixture
def rounds(world):
    return started(world, VALUES)


def started(world, *files, **remote):
    rounds = akash_sim.watch(*files, remote=evolve(world.remote, **remote))
    next(rounds)
    return rounds


def a_minute_later(world, rounds):
    """Run one round now and one after the grace. Return the last, with the changes of both."""
    first = next(rounds)
    world.height += A_MINUTE
    last = next(rounds)
    return evolve(last, changes=first.changes + last.changes)


def kinds(report):
    return [change.kind for change in report.changes]


def samples(text):
    families = text_string_to_metric_families(text)
    return {
        (sample.name.removeprefix("akash_sim_"), *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def metrics(report):
    return samples(akash_sim.to_metrics(report))


# Orders and bids


def test_a_provider_that_bids_as_predicted_draws_no_line(world, rounds):
    world.bid(world.order())
    world.order(Job(card="h100", gpus=1))
    world.order(ceiling=1)
    report = a_minute_later(world, rounds)
    assert (report.changes, akash_sim.to_text(report).strip()) == ((), "")
    assert {
        key: value for key, value in metrics(report).items() if value and "total" in key[0]
    } == {
        ("orders_total", "none", "bid"): 1,
        ("orders_total", "capabilities", "decline"): 1,
        ("orders_total", "pricing", "decline"): 1,
        ("bids_total", "that-bid"): 1,
    }


def test_a_miss_is_counted_once_and_the_next_bid_ends_the_run_of_them(world, rounds):
    first, _ = world.order(), world.order()
    world.bid(first, by="akash1rival")
    report = a_minute_later(world, rounds)
    assert kinds(report) == ["missed", "missed"]
    assert report.changes[0].command.endswith(f"| akash-sim logs - --order {first}")
    assert len(akash_sim.to_text(report).splitlines()) == 2
    assert metrics(next(rounds))["missed_bids_in_a_row",] == 2

    world.bid(world.order())
    report = a_minute_later(world, rounds)
    assert (kinds(report), report.tally.missed, report.tally.missed_in_a_row) == (["resumed"], 2, 0)


def test_an_order_that_closes_early_is_no_miss(world, rounds):
    dseq = world.order()
    world.height += A_MINUTE - 1
    next(rounds)
    del world.orders[dseq]
    assert a_minute_later(world, rounds).tally.missed == 0


@pytest.mark.parametrize(("rivals", "missed"), [(20, 1), (21, 0)])
def test_an_order_that_has_all_its_bids_is_no_miss(world, rounds, rivals, missed):
    dseq = world.order()
    for number in range(rivals):
        world.bid(dseq, by=f"akash1rival{number}")
    assert a_minute_later(world, rounds).tally.missed == missed


def test_an_order_that_was_open_long_before_is_not_new(world):
    world.order(age=60)
    assert a_minute_later(world, started(world, VALUES)).tally == akash_sim.BidTally()


@pytest.mark.parametrize(
    "more", ["whitelist_url: https://example.com/list", "bidpricescript: ZWNobyAx"]
)
def test_a_bid_that_is_in_doubt_is_no_miss(world, more):
    rounds = started(world, Source("provider.yaml", VALUES.read_text() + more))
    world.order()
    tally = a_minute_later(world, rounds).tally
    assert (tally.orders, tally.missed) == ({("unknown", "pricing"): 1}, 0)


def test_a_bid_that_rests_on_an_unknown_load_is_no_miss(world):
    nodes = "nodes: [{name: a, allocatable: {cpu: 8, memory: 8Gi, ephemeral-storage: 1Ti}}]"
    rounds = akash_sim.watch(Source("a.yaml", VALUES.read_text() + nodes), remote=world.remote)
    assert "the load is what `a.yaml` says" in akash_sim.to_text(next(rounds))
    world.order()
    tally = a_minute_later(world, rounds).tally
    assert (tally.orders, tally.missed) == ({("unknown", "capacity"): 1}, 0)


def test_room_that_is_taken_meanwhile_is_neither_a_miss_nor_a_misjudgement(world, rounds):
    job = Job(card="a100", gpus=8)
    first, _ = world.order(job), world.order(job)
    world.bid(first, world.seller.price(job))
    world.seller.in_use = 8
    report = a_minute_later(world, rounds)
    assert (report.changes, report.tally.bids) == ((), {"that-bid": 1})


def test_in_the_first_round_the_room_may_be_held_by_the_very_order(world):
    world.bid(world.order(Job(card="a100", gpus=8)))
    world.seller.in_use = 8
    assert a_minute_later(world, started(world, VALUES)).tally.bids == {"nothing": 1}


def test_room_that_has_come_free_since_the_order_makes_no_miss(world, rounds):
    world.instead[ORDERS], world.seller.in_use = 404, 8
    world.order(Job(card="a100", gpus=1))
    next(rounds)
    world.instead, world.seller.in_use = {}, 0
    assert a_minute_later(world, rounds).tally.missed == 0
    assert a_minute_later(world, started(world, VALUES)).tally.missed == 0

    world.order(Job(card="a100", gpus=1))
    assert a_minute_later(world, rounds).tally.missed == 1


def test_without_its_status_an_open_bid_may_hold_the_room(world):
    world.instead["/operator"] = json.dumps(
        world.seller.status()["cluster"]["inventory"]["cluster"]
    )
    world.instead["/status"] = 404
    rounds, job = started(world, VALUES, f"{world.server.url}/operator"), Job(card="a100", gpus=8)
    world.bid(world.order(job), world.seller.price(job))
    world.order(job)
    assert a_minute_later(world, rounds).tally.missed == 0

    world.height += 5 * A_MINUTE
    world.order(job)
    assert a_minute_later(world, rounds).tally.missed == 1


def test_an_order_whose_bids_cannot_be_read_holds_up_no_other(world, rounds):
    for _ in range(3):
        world.bids[world.order()] = [{}]
    world.order()
    a_minute_later(world, rounds)
    assert next(rounds).tally.missed == 1


def test_a_bid_that_was_not_predicted_is_counted_with_the_command_that_explains(world, rounds):
    world.bid(world.order(), 77)
    world.bid(dseq := world.order(Job(card="h100", gpus=1)), 5000)
    report = a_minute_later(world, rounds)
    assert report.tally.bids == {"other-price": 1, "decline": 1}
    assert report.changes[1].text.endswith("5000 uact, and a decline at capabilities was predicted")

    query, command = report.changes[1].command.split(" | akash-sim ")
    assert f"--dseq {dseq} " in query
    order = json.dumps(world.orders[dseq])
    explained = run(*shlex.split(command), f"--console-url={world.server.url}", stdin=order)
    assert (explained.exit_code, "h100" in explained.stdout) == (1, True)


def test_an_order_that_cannot_be_read_is_counted_as_such(world, rounds):
    world.orders[world.order()]["spec"] = {"resources": 7}
    world.order()
    tally = a_minute_later(world, rounds).tally
    assert (tally.orders, tally.missed) == ({("unknown", "unread"): 1, ("bid", "none"): 1}, 1)


@pytest.mark.parametrize("answer", [404, "{}", '{"bids": [{"bid": {}}]}'])
def test_no_miss_is_counted_until_the_bids_can_be_read(world, rounds, answer):
    world.order()
    world.instead[BIDS] = answer
    report = a_minute_later(world, rounds)
    assert (kinds(report), report.sources_up["chain"]) == (["down"], False)
    world.instead.clear()
    assert kinds(next(rounds)) == ["up", "missed"]


def test_a_chain_that_is_behind_is_down_and_shows_no_miss(world, rounds):
    world.order()
    world.chain_age = 900
    report = a_minute_later(world, rounds)
    assert (kinds(report), report.tally.missed) == (["down"], 0)


def test_a_strangers_text_reaches_no_command(world, rounds):
    world.orders[world.order()]["id"]["dseq"] = "1; rm -rf x"
    assert "rm -rf" not in akash_sim.to_text(a_minute_later(world, rounds))


# Findings and sources


def test_a_finding_comes_and_goes_in_one_line_each_though_its_figures_move(world, rounds):
    world.balances = {"uakt": 300}
    report = next(rounds)
    assert (kinds(report), metrics(report)["findings", "wallet-empty", "error"]) == (["found"], 1)
    assert not any(report.sellable.values())
    world.balances = {"uakt": 200}
    assert kinds(next(rounds)) == []
    world.balances = {"uakt": 10**8}
    report = next(rounds)
    assert (kinds(report), all(report.sellable.values())) == (["gone"], True)


def test_a_fault_does_not_end_because_its_source_is_down(world, rounds):
    world.balances = {}
    next(rounds)
    world.instead["/cosmos/bank"] = 404
    report = next(rounds)
    shown = metrics(report)
    assert kinds(report) == ["down"]
    assert (shown["findings", "wallet-empty", "error"], shown["sellable", "cpu"]) == (1, 0)
    assert (shown["source_up", "chain"], ("wallet_bids_covered",) in shown) == (0, False)

    world.instead.clear()
    world.balances = {"uakt": 10**8}
    assert kinds(next(rounds)) == ["up", "gone"]


def test_a_fault_ends_though_a_source_is_down_that_it_never_needed(world):
    world.instead["/rpc"], world.balances = 404, {}
    rounds = started(world, VALUES)
    world.balances = {"uakt": 10**8}
    assert kinds(next(rounds)) == ["gone"]


def test_a_card_that_leaves_the_inventory_stops_selling(world, rounds):
    assert next(rounds).sellable[A100]
    world.instead["/v1/providers"] = json.dumps(world.record())
    world.seller.cards = ["t4"]
    report = next(rounds)
    assert (report.sellable[A100], report.sellable["cpu"]) == (False, True)
    assert "found" in kinds(report)


def test_a_provider_without_an_inventory_is_an_error_and_ends_no_other(world):
    world.instead["/v1/providers"] = json.dumps(world.record())
    world.seller.cards = ["t4"]
    rounds = started(world, VALUES)
    empty = {
        "address": world.seller.owner,
        "cluster": {"inventory": {"error": {}, "available": {}}},
    }
    world.instead["/status"] = json.dumps(empty)
    report = next(rounds)
    assert (kinds(report), any(report.sellable.values())) == (["down", "found"], False)
    assert metrics(report)["findings", "operator-down", "error"] == 1


def test_the_wallet_is_watched_though_nothing_else_can_be_read(world):
    world.instead, world.balances = {"/status": 404, "/v1": 404}, {}
    report = next(akash_sim.watch(owner=world.seller.owner, remote=world.remote))
    assert ([finding.code for finding in report.findings], report.bids_covered) == (
        ["wallet-empty"],
        0,
    )


def test_a_source_that_hangs_is_down_and_the_round_ends(world):
    rounds = started(world, VALUES, timeout=0.5)
    world.instead["/status"] = lambda handler: time.sleep(1)
    report = next(rounds)
    assert report.changes[0].text.startswith("status: it did not answer in time")
    assert "cpu" not in report.sellable


def test_a_provider_that_has_died_is_still_known_by_its_address(world):
    status = {"address": world.seller.owner, "cluster": {"inventory": {"available": {"nodes": []}}}}
    world.instead["/status"] = json.dumps(status)
    rounds = started(world)
    world.instead = {"/status": 404, "/v1": 404}
    report = next(rounds)
    assert report.owner == world.seller.owner
    assert report.sources_up == {"status": False, "console": False, "chain": True, "rpc": True}


def test_it_starts_though_every_source_is_down(world):
    world.instead["/"] = 404
    report = next(akash_sim.watch(remote=world.remote))
    assert (any(report.sources_up.values()), report.sellable) == (False, {})
    assert "cannot be read, so faults may go unseen" in akash_sim.to_text(report)


def test_a_file_is_read_again_and_one_that_breaks_is_a_source_that_is_down(world, tmp_path):
    path = tmp_path / "provider.yaml"
    path.write_text(VALUES.read_text())
    rounds = started(world, path)
    path.write_text("attributes: [\nkey: aHVudGVyMg==")
    report = next(rounds)
    assert (report.sources_up["files"], report.sellable) == (False, {})
    assert "provider.yaml:" in report.changes[0].text
    assert "aHVudGVyMg" not in akash_sim.to_text(report)
    path.write_text(VALUES.read_text() + "bidmindeposit: 5uakt\n")
    assert kinds(next(rounds))[:2] == ["up", "found"]


def test_no_password_of_a_url_reaches_a_line_or_a_metric(world):
    secret = world.server.url.replace("//", "//me:hunter2@")
    urls = {"chain_url": secret, "console_url": secret, "provider_url": secret, "rpc_url": secret}
    rounds = started(world, VALUES, f"{secret}/v1/providers/{world.seller.owner}", **urls)
    world.bid(world.order(), 77)
    reports = [a_minute_later(world, rounds)]
    world.instead["/"] = 403
    reports.append(next(rounds))
    assert kinds(reports[0]) == ["misjudged"]
    for write in (akash_sim.to_text, akash_sim.to_metrics, akash_sim.to_json):
        assert "hunter2" not in str(list(map(write, reports)))


# The command line


def test_once_prints_metrics_alone_and_judges_the_orders_that_are_open(world):
    world.order(age=20)
    result = run("watch", VALUES, "--once", *world.flags)
    assert (result.exit_code, samples(result.stdout)["missed_bids_in_a_row",]) == (0, 1)
    assert "should have had a bid of 9.885813 uact" in result.stderr


def test_json_keeps_to_the_schema(world):
    world.order(age=20)
    world.balances = {}
    report = json.loads(run("watch", VALUES, "--once", "--format=json", *world.flags).stdout)
    assert [change["kind"] for change in report["changes"]][-1] == "missed"
    assert_valid(report, "watch")


def test_an_ignored_code_is_left_out_and_stops_no_sale(world):
    world.balances = {}
    result = run("watch", VALUES, "--once", "--ignore=wallet-empty", *world.flags)
    assert ("wallet-empty" in result.output, samples(result.stdout)["sellable", "cpu"]) == (
        False,
        1,
    )


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["-"], "cannot take `-`"),
        (["no-such.yaml", "--once"], "no-such.yaml"),
        (["no-such.yaml", "--listen=127.0.0.1:0"], "no-such.yaml"),
        ([ROOT / "sdl_examples" / "web.yaml", "--once"], "holds an SDL"),
        ([VALUES, "--listen=9754"], "must be `HOST:PORT`"),
        ([VALUES, "--listen=127.0.0.1:99999"], "must be `HOST:PORT`"),
        ([VALUES, "--interval=600"], "`--interval` must be"),
        ([VALUES, "--grace=0"], "`--grace` must be"),
    ],
)
def test_bad_input_is_refused(world, arguments, said):
    result = run("watch", *arguments, *world.flags)
    assert (result.exit_code, said in result.stderr) == (2, True)


def test_a_port_that_is_taken_is_named(world):
    result = run("watch", VALUES, f"--listen=127.0.0.1:{world.server.server_port}", *world.flags)
    assert (result.exit_code, "already in use" in result.stderr) == (2, True)


def test_it_needs_a_chain(world):
    (fault,) = faults(akash_sim.watch, VALUES, remote=evolve(world.remote, chain_url=None))
    assert "needs the chain" in fault.message
