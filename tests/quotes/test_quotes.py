"""Quotes: exact only where the bids determine the price, and else a range that mostly holds it."""

import json
import math
import random
from decimal import Decimal

import pytest

import akash_sim
from build import SAMPLES, faults, words
from invented import CARDS, NOW, RATES, Job, Market, Seller
from schema import assert_valid

MARKET = SAMPLES / "market"
LARKSPUR = "akash1zd7xxf5020gqstdgs0dpl2w924m594a8uxwjjy"
TANSY = "akash1uclcuattm0ua74afnce3q5zhdk708rqxln83e6"


def table(level, cards=1.0):
    rates = {part: usd * level for part, usd in RATES.items()}
    return Seller("a", [], rates | {card: usd * cards for card, (_, usd) in CARDS.items()}).price


ONE, OTHER, DEARER_CARDS = table(1.25), table(0.9, 1.4), table(1.25, 1.1)


def quotes(manner, bids=150, jobs=None):
    """Return each quote with the true price. `manner` takes a job, a time up to 1, and chance."""
    chance, past, fresh = random.Random(7), Market([]), Market([])
    for step in range(bids):
        job = Job.drawn(chance)
        past.hold(job, NOW + 500 * (step - bids), {"akash1a": manner(job, step / bids, chance)})
    jobs = jobs or [Job.drawn(chance) for _ in range(100)]
    for job in jobs:
        fresh.hold(job, NOW, {}, tenant="akash1new")
    report = akash_sim.price(past.listing("bids"), fresh.listing("orders"))
    return [
        (order.quotes[0].quote, manner(job, 1, chance))
        for order, job in zip(report.orders, jobs, strict=True)
    ]


def holds(quote, price):
    return (
        bool(quote.low)
        and float(quote.low.amount) - 1e-5 <= price <= float(quote.high.amount) + 1e-5
    )


@pytest.mark.parametrize(
    "manner",
    [
        lambda job, time, _: ONE(job),
        lambda job, time, _: ONE(job) + 3,
        lambda job, time, _: max(25, ONE(job)),
        lambda job, time, _: (OTHER if time < 0.5 else ONE)(job),
        lambda job, time, _: (DEARER_CARDS if time < 0.5 else ONE)(job),
    ],
    ids=["table", "fee", "minimum", "new table", "new rates for cards"],
)
def test_a_table_is_learnt_to_the_last_digit(manner):
    found = quotes(manner)
    assert all(quote.basis == "exact" and holds(quote, price) for quote, price in found)


@pytest.mark.parametrize(
    ("manner", "widest"),
    [
        (lambda job, time, _: math.ceil(ONE(job)), 1.1),
        (lambda job, time, _: round(ONE(job), 2), 1.01),
        (lambda job, time, chance: ONE(job) * chance.uniform(0.75, 1), 1.5),
        (lambda job, time, chance: ONE(job) * (0.8 if chance.random() < 0.1 else 1), 1.5),
        (lambda job, time, _: ONE(job) * (1 + time / 2), 1.05),
        (lambda job, time, _: ONE(job) * (0.85 if job.gpus == 4 else 1), 1.4),
        (lambda job, time, _: math.ceil((OTHER if time < 0.6 else ONE)(job)), 1.1),
    ],
    ids=["whole", "cents", "haggling", "favours", "drift", "bulk discount", "whole and new"],
)
def test_any_other_manner_gets_a_range_that_mostly_holds(manner, widest):
    found = quotes(manner)
    assert {quote.basis for quote, _ in found} == {"range"}
    assert sum(holds(*pair) for pair in found) >= 85
    widths = sorted(quote.high.amount / quote.low.amount for quote, _ in found)
    assert widths[50] < widest


@pytest.mark.parametrize("bids", [1, 2, 5])
def test_a_few_bids_never_give_a_wrong_exact_quote(bids):
    found = quotes(lambda job, time, _: ONE(job), bids)
    assert all(holds(quote, price) for quote, price in found if quote.basis == "exact")
    assert any(quote.basis == "none" for quote, _ in found)


def test_a_table_that_has_just_changed_is_not_quoted_as_it_was():
    found = quotes(lambda job, time, _: (OTHER if time < 0.96 else ONE)(job))
    quoted = [pair for pair in found if pair[0].low]
    assert sum(holds(*pair) for pair in quoted) >= 0.85 * len(quoted) > 0


def test_repeats_of_one_shape_determine_no_other():
    past, fresh = Market([]), Market([])
    for step in range(50):
        past.hold(Job(), NOW + step, {"akash1a": ONE(Job())})
    for job in (Job(), Job(cpu=16), Job(card="t4", gpus=1)):
        fresh.hold(job, NOW, {}, tenant="akash1new")
    report = akash_sim.price(past.listing("bids"), fresh.listing("orders"))
    assert [order.quotes[0].quote.basis for order in report.orders] == ["range", "range", "none"]


def test_an_order_beside_its_bid_shows_overcommit():
    chance, market, halved = random.Random(1), Market([]), Market([])
    for step in range(60):
        job = Job.drawn(chance)
        market.hold(job, NOW + step, {})
        job.cpu /= 2
        halved.hold(job, NOW + step, {"akash1a": ONE(job)})
    report = akash_sim.price(market.listing("orders"), halved.listing("bids"))
    assert holds(report.orders[-1].quotes[0].quote, ONE(job))


def test_the_sample_market():
    report = akash_sim.price(MARKET / "rest-bids.json", MARKET / "rest-orders.json")
    printed = akash_sim.to_json(report)
    assert_valid(printed, "price")
    by_name = {(row["order"].split("/")[1], row["provider"]): row for row in printed["quotes"]}
    assert len(printed["quotes"]) == 21 * 3

    a100 = by_name["24000101", LARKSPUR]
    assert (a100["basis"], a100["low"], a100["bids"]) == ("exact", a100["high"], 15)
    assert abs(Decimal(a100["low"]["amount"]) - Decimal("2110.795540")) <= Decimal("0.000001")
    assert by_name["24000101", TANSY]["basis"] == "none"
    erratic = by_name["23950000", TANSY]
    assert Decimal(erratic["low"]["amount"]) <= 2 and Decimal(erratic["high"]["amount"]) >= 7  # noqa: PT018
    assert "1 of 40 bids tell no price of today" in words(report)


def test_one_whole_bid_from_console_bounds_an_order_for_that_card():
    report = akash_sim.price(MARKET / "console-gpu-prices-debug.json", SAMPLES / "rest-order.json")
    quote = next(
        offer.quote
        for offer in report.orders[0].quotes
        if offer.name == "provider.larkspur.example"
    )
    assert (quote.basis, holds(quote, 2110.79554)) == ("range", True)


def test_consoles_sums_are_named_as_the_markets_and_are_no_quote():
    files = SAMPLES / "console-provider.json", MARKET / "console-gpu-prices.json"
    report = akash_sim.bid(SAMPLES / "rest-order.json", *files)
    assert (report.groups[0].quote.basis, report.groups[0].likely) == ("none", None)
    assert "the market's range for the a100 is $1.15 to $1.26 a GPU-hour" in words(report)


@pytest.mark.parametrize(("ceiling", "likely"), [("10000", "bid"), ("100", "decline")])
def test_a_quote_leaves_the_verdict_unknown(ceiling, likely):
    order = akash_sim.Source(
        "order.json", (SAMPLES / "rest-order.json").read_text().replace("10000.", f"{ceiling}.")
    )
    report = akash_sim.bid(
        order,
        SAMPLES / "console-provider.json",
        SAMPLES / "status-grpc.json",
        MARKET / "rest-bids.json",
    )
    printed = akash_sim.to_json(report)
    assert_valid(printed, "bid")
    (group,) = printed["groups"]
    assert (group["verdict"], group["price"], group["quote"]["basis"], group["likely"]) == (
        "unknown",
        None,
        "exact",
        likely,
    )


def test_without_bids_there_is_no_price():
    empty = akash_sim.Source("bids.json", json.dumps({"bids": []}))
    (fault,) = faults(akash_sim.price, SAMPLES / "deploy.yaml", empty)
    assert fault.message.startswith("no bid in uact is given")
