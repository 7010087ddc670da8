"""The laws of docs/regression.md, over drawn orders and providers."""

from decimal import Decimal

import pytest
import yaml
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

import akash_sim
from akash_sim import Source, Verdict, decide, testing
from akash_sim.model.cluster import Resource
from akash_sim.model.limits import MAX_UNIT_PRICE
from build import GPU_KEY, GPU_LABEL, ROOT, dump, inventory, order, provider, sdl

# Each example reads whole files, so there are fewer of them than of the engine's.
FEW = settings(max_examples=settings.default.max_examples // 3)


def answer(sdl_text, provider_text):
    (group,) = akash_sim.bid(Source("a", sdl_text), Source("b", provider_text)).groups
    decision = group.decision
    offer = [(each.gpu, each.nodes) for each in decision.offer or ()]
    return [step.status for step in decision.steps], decision.price, offer


def shuffled(value, random):
    if isinstance(value, list):
        return [shuffled(each, random) for each in value]
    if isinstance(value, dict):
        keys = random.sample(list(value), len(value))
        return {key: shuffled(value[key], random) for key in keys}
    return value


def rewritten(text, random):
    """With its keys in another order, and comments on and between its lines."""
    lines = dump(shuffled(yaml.safe_load(text), random)).splitlines()
    endings = ("", "", "  # count: 0", "\n# key: value", "\n")
    return "".join(line + random.choice(endings) + "\n" for line in lines)


@st.composite
def bids(draw):
    """A provider file, and those orders of a few on which it bids."""
    text = draw(testing.provider_files())
    drawn = inventory(text).provider
    wanted = [order(sdl()).orders[0], *draw(st.lists(testing.orders(), min_size=3, max_size=3))]
    return text, [each for each in wanted if decide(each, drawn).verdict is Verdict.BID]


@FEW
@given(testing.sdls(), testing.provider_files(), st.randoms(use_true_random=True))
def test_key_order_and_comments_change_nothing(wanted, values, random):
    assert answer(rewritten(wanted, random), rewritten(values, random)) == answer(wanted, values)


attributes = st.tuples(
    st.sampled_from(
        [
            "region",
            "organization",
            "tee/type",
            "capabilities/gpu-interconnect",
            *(GPU_KEY + key for key in ("a100", "a100/80Gi", "h100/ram/80Gi", "t4", "l40")),
            *(f"capabilities/storage/{slot}/{key}" for slot in "129" for key in ("class", "iops")),
            "capabilities/storage/9/persistent",
        ]
    ),
    st.sampled_from(["true", "false", "beta2", "us-east", "cpu"]),
)


@FEW
@given(bids(), attributes)
def test_adding_an_attribute_never_loses_a_bid(provider_and_bids, attribute):
    (text, wanted), (key, value) = provider_and_bids, attribute
    values = yaml.safe_load(text)
    if all(each["key"] != key for each in values["attributes"]):
        values["attributes"].append({"key": key, "value": value})
    for each in wanted:
        testing.assert_bids(each, inventory(dump(values)).provider)


def test_an_attribute_that_the_chain_refuses_is_outside_that_law():
    old, new = (provider(attributes={"host": "akash", **more}) for more in ({}, {"1st": "x"}))
    with pytest.raises(AssertionError, match="lost"):
        testing.assert_not_lost(
            sdl(attributes={"host": "akash"}), inventory(old).provider, inventory(new).provider
        )


def with_ceilings(wanted, amount_for):
    units = (evolve(e, price=evolve(e.price, amount=amount_for(e))) for e in wanted.units)
    return evolve(wanted, units=tuple(units))


@FEW
@given(bids(), st.decimals(0, MAX_UNIT_PRICE, places=6))
def test_raising_the_ceiling_never_loses_a_bid(provider_and_bids, rise):
    text, wanted = provider_and_bids
    drawn = inventory(text).provider
    for each in wanted:
        # From the lowest ceiling that is enough, where a slip would show first.
        price = decide(each, drawn).price.amount
        for more in (Decimal(0), rise):
            amount = min(price + more, Decimal(MAX_UNIT_PRICE))
            raised = with_ceilings(each, lambda unit, amount=amount: amount)
            testing.assert_bids(raised, drawn, price=(price, price))


def test_a_ceiling_past_the_chains_limit_is_outside_that_law():
    raised = with_ceilings(order(sdl()).orders[0], lambda unit: Decimal(MAX_UNIT_PRICE + 1))
    testing.assert_declines(raised, inventory(provider()).provider, gate="group-validation")


@FEW
@given(testing.provider_files(), st.lists(testing.orders(), min_size=3, max_size=3))
def test_a_snapshot_decides_like_a_drawn_provider(text, wanted):
    sources = inventory(text)
    again = inventory(sources.snapshot()).provider
    for each in wanted:
        testing.assert_same_decision(each, sources.provider, again)
        assert decide(each, again).offer == decide(each, sources.provider).offer


def test_each_false_law_has_its_counterexample():
    report = akash_sim.run_scenarios(ROOT / "scenario_examples" / "false-laws.yaml")
    assert report.passed
    assert [test.name for test in report.tests[1::2]] == [
        "adding a node loses it",
        "freeing a card loses it",
        "accepting one more card loses it",
        "renaming a service loses it",
        "pricing another card loses it",
    ]


def test_cards_that_are_labelled_twice_count_alike_in_either_order():
    def gpus(*labels):
        text = dump({"nodes": [{"labels": [GPU_LABEL + each for each in labels]}]})
        (node,) = inventory(text).provider.cluster.nodes
        return node.free[Resource.GPU], [card.count for card in node.cards]

    labels = "a100.ram.80Gi=4", "a100.80Gi=2"
    assert gpus(*labels) == gpus(*reversed(labels)) == (4, [4])
