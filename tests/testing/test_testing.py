"""The public strategies draw what they promise, and the assertions fail when they should."""

from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import akash_sim
from akash_sim import Gate, Source, Verdict, decide, testing
from akash_sim.model.quantity import GI
from build import inventory, node, order, provider, sdl, service

FORMS = ["a100", "a100/ram/80Gi", "a100/interface/sxm", "a100/ram/80Gi/interface/sxm"]
VALUES = provider(
    node(cpu=16, cards=["a100"], classes=["beta3"]),
    sells=FORMS,
    storage={"beta3": "100Gi"},
    overcommit_pct_cpu=100,
)
SHRINKING = (Phase.generate, Phase.shrink)
PROVIDER = inventory(VALUES).provider
SMALLER = inventory(provider(node(cpu=2))).provider
DEARER = inventory(provider(node(cpu=2), price_target_cpu=5)).provider


def drawn(strategy, count):
    values = []

    @settings(max_examples=count)
    @given(strategy)
    def collect(value):
        values.append(value)

    collect()
    return values


@pytest.fixture(scope="module")
def edge_orders():
    return drawn(testing.orders_for(PROVIDER), 600)


def test_orders_for_has_exact_fits_and_one_over(edge_orders):
    verdicts = {
        each.units[0].cpu: decide(each, PROVIDER).step(Gate.CAPACITY).status
        for each in edge_orders
        if [unit.count for unit in each.units] == [1] and each.units[0].memory < GI
    }
    # At twice overcommitted, 32,001 millicores are rounded up to more than the node's 16 cores.
    assert (verdicts[32_000], verdicts[32_001]) == ("pass", "fail")


def test_orders_for_has_each_key_and_class(edge_orders):
    units = [unit for each in edge_orders for unit in each.units]
    keys = {key.key.removeprefix("vendor/nvidia/model/") for unit in units for key in unit.gpu_keys}
    assert keys == {*FORMS, "*"}
    assert {"beta3", "ram"} <= {volume.storage_class for unit in units for volume in unit.volumes}


def test_orders_for_has_ceilings_around_the_price(edge_orders):
    decisions = (decide(each, PROVIDER) for each in edge_orders)
    margins = {each.order.ceiling.amount - each.price.amount for each in decisions if each.price}
    assert {Decimal("-0.000001"), 0, Decimal("0.000001")} <= margins


@given(testing.sdls())
def test_the_client_accepts_every_sdl_without_a_warning(text):
    report = order(text)
    assert (len(report.orders), report.findings) == (1, ())


def test_drawn_providers_are_whole_and_often_bid():
    pairs = drawn(st.tuples(testing.orders(), testing.providers()), 150)
    decisions = [decide(*pair) for pair in pairs]
    verdicts = Counter(each.verdict for each in decisions)
    assert verdicts.keys() == {Verdict.BID, Verdict.DECLINE}
    assert verdicts[Verdict.BID] > len(pairs) / 10
    assert len({each.stopped_at for each in decisions}) >= 5


@settings(max_examples=30)
@given(testing.provider_files(testing.nodes().filter(lambda each: each["gpus"]), max_nodes=2))
def test_a_provider_is_made_of_the_nodes_that_are_asked_for(text):
    report = inventory(text)
    assert report.findings == ()
    assert len(report.provider.cluster.nodes) <= 2
    assert all(each.cards for each in report.provider.cluster.nodes)


def test_a_drawn_sdl_shrinks_to_a_plain_one():
    text = find(testing.sdls(), lambda each: "gpu" in each, settings=settings(phases=SHRINKING))
    (unit,) = order(text).orders[0].units
    assert (unit.cpu, unit.count, unit.gpus, len(unit.volumes)) == (100, 1, 1, 1)


def test_a_failing_property_prints_an_sdl_that_bid_takes():
    @given(testing.orders_for(PROVIDER))
    def everything_sells(wanted):
        testing.assert_bids(wanted, PROVIDER)

    with pytest.raises(AssertionError) as failure:
        everything_sells()
    (text,) = (note for note in failure.value.__notes__ if note.startswith("# deploy.yaml"))
    assert akash_sim.bid(Source("a", text), Source("b", VALUES)).verdict == "decline"


FOUR_CPUS = sdl(app=service(cpu=4))
UNKNOWN = inventory("attributes: []").provider


@pytest.mark.parametrize(
    ("assertion", "arguments", "terms", "failure"),
    [
        (testing.assert_bids, (sdl(), SMALLER), {"usd_per_month": (2, "2.47")}, None),
        (testing.assert_bids, (sdl(), SMALLER), {"price": (None, 5.5)}, "at most 5.5 uact"),
        (testing.assert_bids, (FOUR_CPUS, SMALLER), {}, "but got a decline at `capacity`"),
        (testing.assert_bids, (sdl(), UNKNOWN), {}, "but got an unknown verdict"),
        (testing.assert_declines, (FOUR_CPUS, SMALLER), {"gate": "capacity"}, None),
        (testing.assert_declines, (FOUR_CPUS, SMALLER), {"gate": Gate.PRICING}, "at `pricing`"),
        (testing.assert_declines, (FOUR_CPUS, SMALLER), {"finding": "nodes-busy"}, "`nodes-busy`"),
        (testing.assert_declines, (sdl(), UNKNOWN), {}, "expected a decline"),
        (testing.assert_no_bid_below, (FOUR_CPUS, SMALLER), {"usd_per_month": 99}, None),
        (testing.assert_no_bid_below, (sdl(), SMALLER), {"usd_per_month": 99}, "but got 2.47"),
        (testing.assert_not_lost, (FOUR_CPUS, SMALLER, PROVIDER), {}, None),
        (testing.assert_not_lost, (FOUR_CPUS, PROVIDER, SMALLER), {}, "this order is lost"),
        (testing.assert_not_lost, (FOUR_CPUS, UNKNOWN, SMALLER), {}, "this order is lost"),
        (testing.assert_same_decision, (FOUR_CPUS, SMALLER, DEARER), {}, None),
        (testing.assert_same_decision, (sdl(), SMALLER, DEARER), {}, "this order is repriced"),
    ],
)
def test_an_assertion(assertion, arguments, terms, failure):
    if failure is None:
        assert assertion(*arguments, **terms) is None
        return
    with pytest.raises(AssertionError) as raised:
        assertion(*arguments, **terms)
    assert failure in str(raised.value).splitlines()[0]


def test_a_failure_prints_the_order_and_the_trace():
    with pytest.raises(AssertionError) as raised:
        testing.assert_bids(order(FOUR_CPUS).orders[0], SMALLER)
    said = " ".join(str(raised.value).split())
    assert "ORDER dcloud" in said
    assert "pass leased-ips fail capacity (the provider stops here) pass pricing" in said
    assert "error[no-node-fits]" in said


def test_a_path_in_place_of_a_provider_gets_a_hint():
    with pytest.raises(TypeError, match=r"akash_sim\.inventory"):
        testing.orders_for("provider.yaml")
