"""The gates around placement, where no recording covers them."""

import pytest

import akash_sim
from akash_sim import Gate
from akash_sim.model.attributes import glob_match
from build import bid, codes, decide, faults, inventory, node, order, provider, sdl, service, volume


@pytest.mark.parametrize(
    ("pattern", "name", "matches"),
    [
        ("model/*", "model/a100", True),
        ("model/*", "model/a100/ram/80Gi", False),
        ("reg*", "reg", True),
        ("a*b*c", "axxbxbxc", True),
        ("a?c", "a/c", False),
        ("[a-c]x", "bx", True),
        ("[^a-c]x", "bx", False),
        ("[!a]x", "!x", True),
        ("[!a]x", "bx", False),
        ("[c-a]", "b", False),
        ("a\\*", "a*", True),
        ("a\\*", "ab", False),
        ("[a", "[a", False),
        ("[]a]", "]", False),
        ("[a-]", "a", False),
        ("a\\", "a\\", False),
        ("a*" * 60 + "b", "a" * 120, False),
    ],
)
def test_a_wanted_key_is_a_go_glob(pattern, name, matches):
    assert glob_match(pattern, name) is matches


def test_every_blocker_is_reported_and_the_first_is_the_one_logged():
    wanted = sdl(attributes={"region": "moon"}, app=service(cpu=64, amount=1, ip="lb"))
    group = decide(wanted, provider())
    assert codes(group) == [
        "attribute-unmet",
        "ip-operator-off",
        "no-node-fits",
        "price-above-ceiling",
    ]
    assert group.log == "unable to fulfill: incompatible provider attributes"


def test_the_log_is_not_known_when_an_earlier_gate_is_not():
    group = decide(sdl(signed_by={"anyOf": ["akash1a"]}, app=service(cpu=64)), provider())
    assert (group.verdict, group.stopped_at, group.log) == ("decline", "capacity", None)


@pytest.mark.parametrize(
    ("wanted", "values", "gate"),
    [
        (sdl(attributes={"host": "akash"}), "nodes: [{}]", "provider-attributes"),
        (sdl(app=service(volumes=[volume("1Gi", "ram")])), "nodes: [{}]", "capabilities"),
        (sdl(signed_by={"allOf": ["akash1a"]}), provider(), "auditors"),
        (sdl(app=service(ip="lb")), provider(ipoperator=True), "leased-ips"),
        (sdl(), "attributes: []", "capacity"),
    ],
)
def test_a_gate_that_lacks_a_fact_is_unknown_and_says_how_to_supply_it(wanted, values, gate):
    group = decide(wanted, values)
    assert [step.gate for step in group.decision.steps if step.status != "pass"] == [gate]
    assert group.verdict == "unknown"
    (finding,) = group.findings
    assert finding.code == "missing-fact"
    assert finding.help[0].literals


def test_an_order_that_asks_for_no_attribute_needs_none_to_be_known():
    assert decide(sdl(), "nodes: [{}]").verdict == "bid"


def test_an_order_past_the_limits_of_an_older_release_is_refused_by_its_chain_and_provider():
    wanted = sdl(app=service(cpu=0.1, count=51))
    (fault,) = faults(bid, wanted, provider(), provider_version="0.4.6")
    assert fault.message.endswith("the replica count of `app` is 51, above the maximum of 50")

    old = inventory(provider(), provider_version="0.4.6").provider
    assert akash_sim.decide(order(wanted).orders[0], old).stopped_at == "group-validation"


@pytest.mark.parametrize(("version", "verdict"), [("0.14.0", "bid"), ("0.16.2", "decline")])
def test_an_overdrawn_ip_pool_wraps_around_before_0_16(version, verdict):
    overdrawn = provider(ipoperator=True, ips={"total": 1, "in_use": 2})
    assert decide(sdl(app=service(ip="lb")), overdrawn, provider_version=version).verdict == verdict


@pytest.mark.parametrize(
    ("asked", "offered", "version", "verdict"),
    [
        ("24h", "24h", "0.16.2", "bid"),
        ("24h", "23h59m", "0.16.2", "decline"),
        ("24h", None, "0.16.2", "decline"),
        ("24h", "24h", "0.6.9", "decline"),
        (None, "1h", "0.16.2", "bid"),
        (None, "720h", "0.16.2", "bid"),
        (None, "59m", "0.16.2", "decline"),
        (None, "721h", "0.14.0", "decline"),
        (None, "59m", "0.6.9", "bid"),
    ],
)
def test_the_chain_checks_the_reclamation_window(asked, offered, version, verdict):
    values = provider(reclamationWindow=offered)
    group = decide(sdl(min_window=asked), values, provider_version=version)
    assert group.verdict == verdict
    if verdict == "decline":
        assert (group.stopped_at, group.log) == (Gate.CHAIN_BID, "bid failed")
        assert codes(group) == ["reclamation-window"]


@pytest.mark.parametrize("window", ["59m", "721h"])
def test_an_sdl_whose_window_the_chain_refuses_is_bad_input(window):
    (fault,) = faults(bid, sdl(min_window=window), provider())
    assert fault.code == "chain-refuses"


NO_LETS_ENCRYPT = {"letsEncrypt": {"enabled": False}}


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ({"bidmindeposit": "500000uact"}, "bid"),
        ({"bidmindeposit": "499999uakt"}, "decline"),
        ({"bidmindeposit": "5000000uatom"}, "decline"),
        ({"bid_deposit": "1uakt"}, "bid"),
        ({"bid_deposit": "1uakt", **NO_LETS_ENCRYPT}, "bid"),
        ({"bid_deposit": "1uakt", "provider_version": "0.10.1", **NO_LETS_ENCRYPT}, "decline"),
    ],
)
def test_the_chain_checks_the_deposit(values, verdict):
    assert decide(sdl(), provider(**values)).verdict == verdict


def test_idle_frees_nodes_pools_and_ips():
    busy = provider(
        node(classes=["beta3"], allocated={"cpu": 16}),
        storage={"beta3": "1Ti"},
        ipoperator=True,
        ips={"total": 1, "in_use": 1},
    ).replace("allocated: 0", "allocated: 1Ti")
    wanted = sdl(app=service(ip="lb", volumes=[volume("1Gi", "beta3")]))
    assert codes(decide(wanted, busy)) == ["not-enough-ips", "storage-pool-full", "nodes-busy"]
    assert decide(wanted, busy, idle=True).verdict == "bid"


@pytest.mark.parametrize(
    ("signed_by", "verdict"),
    [
        ({"allOf": ["akash1a", "akash1b"]}, "decline"),
        ({"anyOf": ["akash1a", "akash1b"]}, "unknown"),
        ({"anyOf": ["akash1a"]}, "decline"),
    ],
)
def test_an_auditor_whose_record_was_not_given_can_only_save_an_any_of(signed_by, verdict):
    region = {"region": "eu"}
    values = provider(attributes=region, audits={"akash1a": {}}, unknown=["other-auditors"])
    assert decide(sdl(attributes=region, signed_by=signed_by), values).verdict == verdict


@pytest.mark.parametrize(("asked", "status"), [("24h", "unknown"), (None, "pass")])
def test_an_unknown_reclamation_window_matters_only_to_an_order_that_needs_one(asked, status):
    group = decide(sdl(min_window=asked), provider(unknown=["helm-values"]))
    assert group.decision.step(Gate.CHAIN_BID).status == status


def test_a_shortage_of_ips_says_how_many_are_asked_and_free():
    wanted = sdl(x=service(ip="front"), y=service(ip="back"))
    values = provider(ipoperator=True, ips={"total": 4, "in_use": 3})
    (shortage,) = decide(wanted, values).decision.step(Gate.LEASED_IPS).reasons
    assert (shortage.asked, shortage.free) == (2, 1)


def test_a_bid_has_passed_every_gate_in_the_providers_order():
    steps = decide(sdl(), provider()).decision.steps
    assert [(step.gate, step.status) for step in steps] == [(gate, "pass") for gate in Gate]


def test_too_many_volumes_are_told_with_their_service_and_the_limit():
    volumes = [volume("1Gi", "beta3", name) for name in "abcd"]
    group = decide(sdl(app=service(volumes=volumes)), provider())
    (reason,) = group.decision.step(Gate.VOLUME_COUNT).reasons
    assert (reason.unit.name, reason.limit) == ("app", 4)
