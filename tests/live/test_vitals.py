"""The wallet and the RPC node, in `check --live`."""

import pytest
from attrs import evolve

import akash_sim
from akash_sim import Source
from build import faults, run, words
from watched import VALUES, watched


@pytest.fixture
def world():
    with watched() as world:
        yield world


def check(world, more="", **remote):
    values = Source("provider.yaml", VALUES.read_text() + more)
    return akash_sim.check(values, remote=evolve(world.remote, **remote))


def alarms(report):
    return [(found.code, found.severity) for found in report.findings if found.severity != "note"]


def test_a_healthy_provider_draws_no_alarm_and_both_are_checked(world):
    report = check(world)
    assert alarms(report) == []
    assert not [text for text in report.not_checked if "wallet" in text or "RPC node" in text]
    assert "wallet balance and RPC node: pass `--live`" in akash_sim.check(VALUES).not_checked


@pytest.mark.parametrize(
    ("balances", "deposit", "expected"),
    [
        ({}, "500000uakt", [("wallet-empty", "error")]),
        ({"uact": 10**9}, "500000uakt", [("wallet-empty", "error")]),
        ({"uakt": 505_199}, "500000uakt", [("wallet-empty", "error")]),
        ({"uakt": 505_200}, "500000uakt", [("wallet-low", "warning")]),
        ({"uakt": 2_526_000}, "500000uakt", []),
        ({"uakt": 4_000_000}, "5000000uakt", [("wallet-empty", "error")]),
        ({"uakt": 26_000, "uact": 2_500_000}, "500000uact", []),
        ({"uact": 10**9}, "500000uact", [("wallet-empty", "error")]),
    ],
)
def test_the_wallet_must_cover_the_deposit_and_the_fee(world, balances, deposit, expected):
    world.balances = balances
    assert alarms(check(world, f"bidmindeposit: {deposit}\n")) == expected


def test_an_empty_wallet_says_what_to_send_and_where(world):
    world.balances = {"uakt": 120_000}
    said = words(check(world))
    assert "the provider is not in a state to bid" in said
    assert "the wallet holds 0.12 AKT, which is too little for a bid" in said
    assert f"send AKT to `{world.seller.owner}`" in said


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({"rpc_age": 50}, []),
        ({"rpc_age": 600}, [("rpc-fault", "error")]),
        ({"is_catching_up": True}, [("rpc-fault", "error")]),
        ({"chain_age": 600, "balances": {}}, [("source-failed", "warning")]),
    ],
)
def test_a_node_that_is_behind(world, state, expected):
    vars(world).update(state)
    assert alarms(check(world)) == expected


def test_two_nodes_that_are_equally_old_may_be_this_machines_clock(world):
    world.chain_age = world.rpc_age = 62
    report = check(world)
    assert alarms(report) == [("rpc-fault", "warning"), ("source-failed", "warning")]
    assert "clock" in words(report)


@pytest.mark.parametrize("answer", [404, "<html>", "[]", '{"balances": 3}', '{"code": 5}'])
@pytest.mark.parametrize("path", ["/cosmos/bank", "/cosmos/base", "/rpc"])
def test_an_answer_that_cannot_be_used_is_neither_health_nor_a_fault(world, path, answer):
    world.instead[path] = answer
    assert alarms(check(world)) == [("source-failed", "warning")]


@pytest.mark.parametrize("scheme", ["http", "tcp"])
@pytest.mark.parametrize("answer", [None, 403])
def test_the_node_of_the_values_is_asked_and_never_printed(world, scheme, answer):
    host = world.server.url.removeprefix("http://")
    world.rpc_age, world.instead = 600, {"/rpc": answer} if answer else {}
    report = check(
        world, f"node: {scheme}://me:hunter2@{host}/rpc/hunter3?k=hunter4\n", rpc_url=None
    )
    assert "/rpc/hunter3/status?k=hunter4" in world.server.asked
    assert len(alarms(report)) == 1
    assert "hunter" not in words(report) + str(akash_sim.to_json(report))


@pytest.mark.parametrize("host", ["akash-node-1", "akash-node-1.akash-services.svc.cluster.local"])
def test_a_node_that_only_pods_can_reach_is_not_checked(world, host, monkeypatch):
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    report = check(world, f"node: http://{host}:26657\n", rpc_url=None)
    assert alarms(report) == []
    assert "RPC node: only pods know that name" in words(report)


def test_without_a_chain_both_stay_not_checked(world):
    said = words(check(world, "node: https://rpc.example:443\n", chain_url=None, rpc_url=None))
    assert "wallet balance: pass `--chain-url URL`" in said
    assert "RPC node: pass `--rpc-url URL`" in said


def test_the_flags(world):
    world.balances = {}
    assert run("check", VALUES, "--live", *world.flags).exit_code == 1
    (fault,) = faults(check, world, live=False)
    assert fault.message == "`--rpc-url` has no effect without `--live`"
