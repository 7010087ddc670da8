"""`price` for an operator: the standing, the replay, more nodes and better prices."""

import json
import random

import pytest

import akash_sim
from akash_sim import Source
from build import ROOT, dump, faults, node, provider, run, words
from invented import NOW, Job, Market
from schema import assert_valid

ME, PRICING_BOT = "akash1me", "akash1pas6v0905jgyznpvnjhg7tsthuyqek60gkz7uf"
EIGHT = Job(card="h100", gpus=8)
NEW_NODE = Source("node.yaml", dump({"nodes": [node(cards=[("h100", "80Gi", "sxm", 8)])]}))


def values(usd=1000, cards=(("h100", "80Gi", "sxm", 8),), **more):
    sells = [card[0] for card in cards]
    mappings = ",".join(f"{model}={usd}" for model in sells)
    text = provider(
        node(cards=cards),
        sells=sells,
        audits={},
        price_target_gpu_mappings=mappings,
        **{"from": ME},
        **more,
    )
    return Source("values.yaml", text)


def price(market, own=None, **options):
    report = akash_sim.price(own or values(), *market.past(), **options)
    assert_valid(akash_sim.to_json(report), "price")
    return report


def today(report):
    return next(level for level in report.replay.levels if level.percent == 100)


def to_the_cheapest(market, count=40):
    """Add auctions that show tenants taking the cheapest bid, on a card that we lack."""
    for step in range(count):
        market.hold(
            Job(card="t4", gpus=1), NOW - 90_000 + step, {"akash1a": 200, "akash1b": 400}, "akash1a"
        )
    return market


def test_rank_and_gates_are_those_of_each_auction():
    market = Market([])
    market.hold(EIGHT, NOW - 300, {"akash1a": 30_000, ME: 1})
    market.hold(EIGHT, NOW - 200, {"akash1a": 9000, "akash1b": 40_000})
    market.hold(EIGHT, NOW - 100, {"akash1a": 9000}, ceiling=10_000)
    market.hold(EIGHT, NOW, {"akash1a": 9000}, tenant=PRICING_BOT)
    report = price(market)
    rows = [
        (auction.rank, auction.rivals, auction.stopped_at) for auction in report.replay.auctions
    ]
    assert rows == [(1, 1, None), (2, 2, None), (None, 1, "pricing")]
    assert (report.replay.levels, report.fixes) == ((), ())
    assert "nothing can be said of wins or income" in words(report)


def test_a_lease_holds_its_room_until_it_ends():
    market = to_the_cheapest(Market([]))
    for start in (50_000, 45_000, 41_000, 30_000):  # the last begins after the first has ended
        market.hold(EIGHT, NOW - start, {"akash1a": 90_000}, "akash1a", blocks=10_000)
    report = price(market, add_node=NEW_NODE)
    assert (today(report).bids, today(report).wins.middle) == (4, 2)
    assert float(today(report).income.middle) == pytest.approx(
        2 * 8003.45 * 10_000 / 429_909, abs=0.01
    )
    assert (report.replay.added.bids, report.replay.added.wins.middle) == (0, 1)


def test_another_card_takes_over_when_the_first_is_in_use():
    market = to_the_cheapest(Market([]))
    for start in (50_000, 49_000, 48_000):
        market.hold(
            Job(card="*", gpus=8), NOW - start, {"akash1a": 90_000}, "akash1a", blocks=10_000
        )
    priced = Source("node.yaml", NEW_NODE.text + "price_target_gpu_mappings: h100=1500")
    report = price(market, values(cards=(("a100", "80Gi", "sxm", 8),)), add_node=priced)
    assert (today(report).wins.middle, report.replay.added.wins.middle) == (1, 1)


def test_a_new_card_is_priced_by_the_market_or_not_at_all():
    own = values(cards=(("a100", "80Gi", "sxm", 8),))
    report = price(Market.drawn(auctions=80), own, add_node=NEW_NODE)
    assert any(text.startswith("the new h100 costs $1,") for text in report.assumptions)
    (fault,) = faults(price, to_the_cheapest(Market([])), own, add_node=NEW_NODE)
    assert "has a price for the h100" in fault.message


def contested(count, winner):
    """Auctions for one H100, with rivals at $950 and $1,400 a month."""
    market, chance = Market([]), random.Random(2)
    for step in range(count):
        prices = {"akash1a": 2210, "akash1b": 3260}
        market.hold(
            Job(card="h100", gpus=1), NOW - 500 * (count - step), prices, winner(chance), blocks=400
        )
    return market


def test_income_is_a_range_that_follows_how_tenants_choose():
    thrifty = today(price(contested(60, lambda chance: "akash1a"), values(1400)))
    careless = today(
        price(contested(60, lambda chance: chance.choice(["akash1a", "akash1b"])), values(1400))
    )
    assert thrifty.wins.high < careless.wins.low < careless.wins.high < 60


def test_better_prices_are_an_unsafe_fix_that_was_replayed(tmp_path):
    market, path = contested(60, lambda chance: "akash1a"), tmp_path / "values.yaml"
    path.write_text(values().text)
    (fix,) = price(market, path).fixes
    assert (fix.title, fix.safety) == ("lower every price by 10%", "unsafe")

    assert not price(market, path, fix=path).fixing.applied
    fixed = price(market, path, fix=path, unsafe_fixes=True)
    assert "h100=900" in path.read_text()
    assert (today(fixed).cheapest, fixed.fixes) == (60, ())


def test_a_few_leases_are_no_ground_for_advice():
    assert price(contested(10, lambda chance: "akash1a")).fixes == ()


def test_a_sole_bidder_is_not_told_that_any_price_would_be_paid():
    market = to_the_cheapest(Market([]))
    for step in range(30):
        market.hold(Job(card="h100", gpus=1), NOW - 500 * (30 - step), {ME: 2334.1}, ME, blocks=400)
    report = price(market)
    assert (today(report).wins.low, report.fixes) == (30, ())


def test_without_nodes_nothing_is_earned_and_the_report_says_why():
    report = price(
        contested(30, lambda chance: "akash1a"), Source("values.yaml", "price_target_cpu: 2")
    )
    assert report.replay.levels == ()
    assert "no input describes your nodes" in words(report)
    assert "count as a rival's" in words(report)


def test_the_standing_leaves_out_ones_own_bids():
    arguments = ROOT / "examples" / "larch.yaml", ROOT / "examples" / "market.json"
    standings = json.loads(run("price", *arguments, "--format", "json").stdout)["standings"]
    assert [(row["title"][:8], len(row["others"])) for row in standings] == [
        ("one a100", 1),
        ("one t4 1", 0),
        ("2 CPUs, ", 7),
    ]


@pytest.mark.parametrize(
    "kept",
    [
        lambda bid: bid["id"]["provider"] == ME,
        lambda bid: int(bid["id"]["dseq"]) % 2 or bid["id"]["provider"] == ME,
    ],
)
def test_auctions_that_lack_rivals_bids_are_not_replayed(kept):
    market = Market([])
    for step in range(30):
        market.hold(
            Job(card="h100", gpus=1), NOW - 500 * step, {ME: 2334.1, "akash1a": 2000}, "akash1a"
        )
    market.bids = [pair for pair in market.bids if kept(pair["bid"])]
    report = price(market)
    assert (report.replay, report.fixes) == (None, ())
    assert "30 of 30 auctions are not replayed" in words(report)


def test_with_no_quote_the_report_says_why_and_what_the_market_asks():
    samples = ROOT / "tests" / "samples"
    said = words(
        akash_sim.price(samples / "deploy.yaml", samples / "market" / "console-gpu-prices.json")
    )
    assert "too few bids with this card. By Console, the market's range for the a100" in said


def test_an_offer_of_nothing_does_not_end_the_run():
    market = Market.drawn()
    for pair in market.bids:
        pair["bid"]["resources_offer"][0]["resources"]["cpu"]["units"]["val"] = "0"
    assert akash_sim.price(ROOT / "examples" / "h100.yaml", *market.past()).orders
