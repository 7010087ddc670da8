"""Prices, and the settings under which there is none."""

import base64
from decimal import Decimal

import pytest

from akash_sim import Gate
from akash_sim.engine import stock_script
from akash_sim.inputs import pricing
from akash_sim.model.gpu import GpuKey
from build import GPU_LABEL, bid, codes, decide, inventory, node, provider, sdl, service, volume

USDC = "ibc/170C677610AC31DF0904FFE09CD3B5C657492170E7E52372E48756B71E56F2F1"
WITHOUT_GPU = Decimal("2.47")  # dollars a month for `service()` at the default targets


def gpu_rate(mappings, card, version=None):
    wanted = service(gpus=1, cards=[card] if card else [])
    host = node(cards=["a100"], labels=[f"{GPU_LABEL}a100"])
    values = provider(host, price_target_gpu_mappings=mappings)
    group = decide(sdl(app=wanted), values, provider_version=version)
    return group.usd_per_month - WITHOUT_GPU


@pytest.mark.parametrize(
    ("mappings", "card", "rate"),
    [
        ("a100=1,a100.80Gi=2,a100.80Gi.sxm=3", {"ram": "80Gi", "interface": "sxm"}, 3),
        ("a100=1,a100.80Gi=2,a100.sxm=3", {"ram": "80Gi", "interface": "sxm"}, 2),
        ("a100=1,a100.sxm=3", {"ram": "80Gi", "interface": "sxm"}, 1),
        ("a100=1,a100.80Gi=2", {}, 1),
        ("t4=50,*=70", {}, 100),
        ("t4=500,*=130", {}, 500),
        ("t4=500, a100=1", {}, 500),
        ("t4=500,,a100=1", {}, 500),
        ("a100=1,a100=", {}, 100),
        ("a100=free", {}, 0),
        ("t4=$9,a100=7", {}, 7),
    ],
)
def test_the_stock_script_looks_up_a_gpu_rate(mappings, card, rate):
    assert gpu_rate(mappings, {"model": "a100", **card}) == rate


@pytest.mark.parametrize(("version", "rate"), [("0.4.6", 130), ("0.6.9", 900)])
def test_a_wildcard_reaches_the_script_as_written_under_0_4_6(version, rate):
    assert gpu_rate("a100=900,*=130", None, version) == rate


@pytest.mark.parametrize(("target", "usd"), [(0, "2.47"), ("0", "0.87")])
def test_a_bare_zero_target_is_dropped_and_a_quoted_one_is_free(target, usd):
    report = bid(sdl(), provider(price_target_cpu=target))
    assert report.groups[0].usd_per_month == Decimal(usd)
    assert codes(report) == (["ignored"] if target == 0 else [])


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"debug_bid_script": "false"}, "`debug_bid_script` makes the script print"),
        ({"price_target_ip": 0.00001}, "cannot read the rate of `price_target_ip`"),
        ({"price_target_cpu": "$2"}, "cannot read the rate of `price_target_cpu`"),
        ({"price_target_cpu": -9}, "below zero"),
        ({"bidpricecpuscale": "cheap"}, "does not start: `bidpricecpuscale` holds"),
        (
            {"bidpricestoragescale": "0.1,beta2=-1"},
            "does not start: `bidpricestoragescale` is negative",
        ),
        ({"bidpricestoragescale": "beta2=1"}, "no price for the storage class `ephemeral`"),
        ({"bidpricecpuscale": "1e-22"}, "more than the 18 decimals"),
        ({"bidpricecpuscale": "1e18"}, "larger than a bid can hold"),
        (
            {f"bidprice{name}scale": 0 for name in ("cpu", "memory", "storage", "endpoint", "ip")},
            "all zero",
        ),
        (
            {f"bidprice{name}scale": 0 for name in ("cpu", "memory", "storage", "endpoint")},
            "comes to zero",
        ),
    ],
)
def test_settings_under_which_no_price_comes_out(values, cause):
    group = decide(sdl(), provider(**values))
    assert group.stopped_at == "pricing"
    assert cause in group.findings[0].message


def test_a_key_that_0_4_6_cannot_place_still_has_its_price():
    assert gpu_rate("a100=1,a100.80Gi=2", {"model": "a100", "ram": "80Gi"}, "0.4.6") == 2


def test_a_bare_false_leaves_debugging_off():
    assert decide(sdl(), provider(debug_bid_script=False)).verdict == "bid"


@pytest.mark.parametrize(
    ("values", "amount"),
    [
        ({"bidpriceipscale": 60}, "6.80224"),
        ({"bidpriceipscale": 60, "letsEncrypt": {"enabled": False}}, "6.80224"),
        (
            {
                "bidpriceipscale": 60,
                "letsEncrypt": {"enabled": False},
                "provider_version": "0.10.1",
            },
            "5.80224",
        ),
        ({"bidpriceipscale": 60, "price_target_cpu": 1.6}, "5.745402"),
        ({"pricing": {"strategy": "scale"}, "price_target_cpu": 9}, "6.80224"),
        ({"pricing": {"strategy": "random"}}, "50"),
    ],
)
def test_the_strategy_follows_from_the_keys(values, amount):
    assert decide(sdl(), provider(**values)).price.amount == Decimal(amount)


@pytest.mark.parametrize(("ceiling", "gate"), [(50, None), (49, "max-price")])
def test_random_pricing_fails_only_below_its_lower_bound(ceiling, gate):
    values = provider(pricing={"strategy": "random"})
    assert decide(sdl(app=service(amount=ceiling)), values).stopped_at == gate


SCRIPT = base64.b64encode(b"#!/bin/sh\necho 1\n\n").decode()
FINGERPRINT = "0f4f996a73212503"  # of the script without its trailing line breaks


@pytest.mark.parametrize(
    ("known_as", "denom", "verdict"),
    [
        (None, "uact", "unknown"),
        ("_TODAYS_SCRIPT", "uact", "bid"),
        ("_TODAYS_FORMULA_WITHOUT_UACT", "uact", "decline"),
        ("_TODAYS_FORMULA_WITHOUT_UACT", USDC, "bid"),
        ("_OLDER_FORMULAS", "uact", "decline"),
        ("_OLDER_FORMULAS", USDC, "unknown"),
    ],
)
def test_an_embedded_script_is_known_by_its_fingerprint(known_as, denom, verdict, monkeypatch):
    if known_as:
        is_single = isinstance(getattr(pricing, known_as), str)
        monkeypatch.setattr(pricing, known_as, FINGERPRINT if is_single else (FINGERPRINT,))
    group = decide(sdl(denom=denom), provider(bidpricescript=SCRIPT), provider_version="0.6.9")
    assert group.verdict == verdict


def test_uakt_needs_a_rate_and_the_flag_beats_the_file():
    wanted, old = sdl(denom="uakt"), {"provider_version": "0.6.9"}
    assert decide(wanted, provider(), **old).verdict == "unknown"
    group = decide(wanted, provider(pricing={"akt_usd": 9}), akt_usd=2, **old)
    assert (group.price.amount, group.usd_per_month) == (Decimal("2.872701"), WITHOUT_GPU)


def test_the_stock_script_refuses_other_denominations():
    assert decide(sdl(denom="uatom"), provider(), provider_version="0.6.9").stopped_at == "pricing"


@pytest.mark.parametrize(("ceiling", "verdict"), [(100, "unknown"), (1, "decline")])
def test_a_whitelist_leaves_a_bid_in_doubt_but_not_a_low_ceiling(ceiling, verdict):
    values = provider(whitelist_url="https://list.example")
    assert decide(sdl(app=service(amount=ceiling)), values).verdict == verdict


def test_the_classes_default_and_ram_are_free():
    values = provider(node(classes=["default"]), storage={"default": "1Ti"})
    volumes = [volume("9Gi", "default"), volume("9Gi", "ram", "shm")]
    assert decide(sdl(app=service(volumes=volumes)), values).usd_per_month == WITHOUT_GPU


@pytest.mark.parametrize(
    ("cards", "usd", "status"),
    [(["a100"], "902.47", "pass"), (["a100", "t4"], None, "skipped"), ([], None, "skipped")],
)
def test_without_capacity_the_price_is_given_if_no_choice_of_card_changes_it(cards, usd, status):
    values = provider(sells=["a100"], price_target_gpu_mappings="a100=900,t4=80")
    group = decide(sdl(app=service(gpus=1, cards=cards)), values)
    assert group.stopped_at == "capacity"
    assert group.usd_per_month == (usd and Decimal(usd))
    assert group.decision.step(Gate.PRICING).status == status


@pytest.mark.parametrize(("ceiling", "verdict"), [(191, "decline"), (192, "unknown")])
def test_a_ceiling_below_the_cheapest_card_declines_on_helm_values_alone(ceiling, verdict):
    values = (
        "attributes: {capabilities/gpu/vendor/nvidia/model/t4: true}\n"
        "price_target_gpu_mappings: a100=900,t4=80"
    )
    group = decide(sdl(app=service(gpus=1, amount=ceiling)), values)
    assert (group.verdict, group.price) == (verdict, None)


def test_the_amount_that_the_help_names_is_the_least_whole_one_that_gets_a_bid():
    def with_amount(amount):
        return decide(
            sdl(x=service(cpu=4, count=3, amount=amount), y=service(amount=1)), provider()
        )

    least = int(with_amount(1).findings[0].help[0].text.split()[-1])
    assert (with_amount(least - 1).verdict, with_amount(least).verdict) == ("decline", "bid")


def test_a_debugging_script_is_a_blocker_even_when_no_card_is_chosen():
    values = provider(
        node(cards=["a100"], memory="1Mi"),
        sells=["a100"],
        debug_bid_script=True,
        price_target_gpu_mappings="a100=900,t4=50",
    )
    group = decide(sdl(app=service(gpus=1)), values)
    assert codes(group) == ["no-node-fits", "pricing-fails"]


@pytest.mark.parametrize(("ceiling", "gate"), [("5.745402", None), ("5.745401", "pricing")])
def test_the_stock_script_bids_at_exactly_the_ceiling_and_names_its_price_above_it(ceiling, gate):
    group = decide(sdl(app=service(amount=ceiling)), provider())
    assert group.stopped_at == gate
    assert (group.price.amount, group.price.denom) == (Decimal("5.745402"), "uact")


@pytest.mark.parametrize(("version", "usd"), [("0.6.9", "1.67"), ("0.4.6", "2.47")])
def test_overcommit_lowers_the_stock_price_except_under_0_4_6(version, usd):
    group = decide(sdl(), provider(overcommit_pct_cpu=100), provider_version=version)
    assert group.usd_per_month == Decimal(usd)


ONLY_CPU = {f"price_target_{name}": "0" for name in ("memory", "hd_ephemeral", "endpoint")}


def test_the_stock_script_gives_no_bid_when_all_is_free():
    group = decide(sdl(), provider(price_target_cpu="0", **ONLY_CPU))
    assert group.stopped_at == "pricing"
    assert "comes to zero" in group.findings[0].message


@pytest.mark.parametrize(
    ("exact", "printed"),
    [
        ("1.0000005", "1.000000"),
        ("1.0000015", "1.000001"),
        ("3.0000025", "3.000002"),
        ("5.7454025", "5.745402"),
        ("7.0000035", "7.000004"),
        ("17.1199025", "17.119903"),
        ("100.0000045", "100.000004"),
        ("1049.6639995", "1049.663999"),
    ],
)
def test_a_uakt_price_halfway_between_two_digits_is_rounded_as_a_long_double(exact, printed):
    """`printed` is from bash's `printf %.6f` on x86-64."""
    values = provider(price_target_cpu=str(Decimal(exact) * Decimal("0.429909")), **ONLY_CPU)
    group = decide(sdl(denom="uakt"), values, provider_version="0.6.9", akt_usd=1)
    assert group.price.amount == Decimal(printed)


def test_an_amd_card_is_priced_by_its_bare_model():
    known = inventory(provider(price_target_gpu_mappings="mi100=70,mi100.32Gi=90"))
    assert stock_script.gpu_rate(GpuKey("amd", "mi100", "32Gi"), known.provider.pricing).usd == 70


def test_the_script_sees_no_interface_under_0_4_6():
    assert gpu_rate("a100=1,a100.sxm=3", {"model": "a100", "interface": "sxm"}, "0.4.6") == 1


def test_a_wildcard_has_no_price_while_it_could_get_a_model_whose_rate_is_unreadable():
    group = decide(sdl(app=service(gpus=1)), "attributes: []\nprice_target_gpu_mappings: t4=$10")
    assert (group.price, group.decision.step(Gate.PRICING).status) == (None, "unknown")


@pytest.mark.parametrize(("memory", "amount"), [("1Mi", 1), ("100Mi", 4)])
def test_the_lower_bound_of_random_pricing_is_whole_and_at_least_one(memory, amount):
    values = provider(pricing={"strategy": "random"})
    assert decide(sdl(app=service(memory=memory)), values).price.amount == amount


def test_scale_pricing_names_each_class_that_it_has_no_price_for():
    wanted = sdl(app=service(volumes=[volume("1Gi", "beta1"), volume("1Gi", "beta3", "logs")]))
    step = decide(wanted, provider(pricing={"strategy": "scale"})).decision.step(Gate.PRICING)
    assert sorted(reason.storage_class for reason in step.reasons) == ["beta1", "beta3"]


def test_every_card_of_every_replica_is_charged():
    def price(rate):
        values = provider(node(cards=["a100"]), sells=["a100"], price_target_gpu_mappings=rate)
        return decide(sdl(app=service(cards=["a100"], gpus=2, count=2)), values).usd_per_month

    assert price("a100=300") - price("a100=200") == 400


def test_the_endpoints_of_every_service_are_charged():
    def price(rate):
        values = provider(price_target_endpoint=rate)
        return decide(sdl(x=service(), y=service()), values).usd_per_month

    assert price(11) - price(1) == 20


def test_scale_pricing_charges_a_ram_volume_as_ephemeral():
    def price(*volumes):
        values = provider(bidpricestoragescale="0.001")
        return decide(sdl(app=service(volumes=volumes)), values).price

    assert price(volume("1Gi", "ram")).amount - price().amount == Decimal("1.024")
