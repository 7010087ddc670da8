"""Which preset a version takes, and what the report then admits to."""

import pytest

from akash_sim.model.rules import client_rules, provider_rules
from build import bid, codes, faults, inventory, node, provider, sdl, service


@pytest.mark.parametrize(
    ("version", "preset"),
    [
        ("0.4.8", "0.4.6"),
        ("0.5.0", "0.6.9"),
        ("v0.10.5", "0.6.9"),
        ("0.11", "0.14.0"),
        ("0.14.1-rc0", "0.14.0"),
        ("0.16.0-rc3", "0.16.2"),
        ("0.16.4", "0.16.2"),
        ("0.16.5", "0.16.5"),
        ("1.0.0", "0.16.5"),
    ],
)
def test_a_provider_version_takes_the_preset_of_its_range(version, preset):
    assert provider_rules(version).preset == preset


@pytest.mark.parametrize(
    ("version", "preset"), [("0.30.1", "0.26.1"), ("0.30.2", "today"), ("today", "today")]
)
def test_a_client_version_takes_the_preset_of_its_range(version, preset):
    assert client_rules(version).preset == preset


@pytest.mark.parametrize(
    ("values", "flag", "version"),
    [
        ("", None, "0.16.2"),
        ("image: {tag: 0.6.9}", None, "0.6.9"),
        ("image: {tag: latest}", None, "0.16.2"),
        ("image: {tag: 0.6.9}\nprovider_version: 0.10", None, "0.10"),
        ("provider_version: 0.14.0", "0.4.6", "0.4.6"),
    ],
)
def test_the_flag_beats_the_file_which_beats_the_image_tag(values, flag, version):
    assert (
        inventory(f"nodes: []\n{values}", provider_version=flag).provider.rules.version == version
    )


@pytest.mark.parametrize("option", ["client_version", "provider_version", "akt_usd"])
def test_an_option_that_makes_no_sense_is_a_usage_error(option):
    (fault,) = faults(bid, sdl(), provider(), **{option: "newest"})
    assert fault.code == "usage"


STOCK = {"strategy": "stock"}


def test_a_version_that_is_no_preset_is_a_listed_assumption():
    report = bid(sdl(), provider(pricing=STOCK), client_version="0.38.0", provider_version="0.8.2")
    assert report.assumptions == (
        "client 0.38.0 behaves like today's client",
        "provider 0.8.2 behaves like 0.6.9",
    )


@pytest.mark.parametrize(
    ("wanted", "values", "topic"),
    [
        (sdl(app=service(tee="cpu")), {}, "TEE overhead"),
        (sdl(min_window="2h"), {"reclamationWindow": "2h"}, "reclamation"),
        (sdl(), {"provider_version": "0.16.5"}, "leaving out tainted nodes"),
    ],
)
def test_a_rule_that_was_only_read_is_listed_when_it_is_in_play(wanted, values, topic):
    tainted = node(taints=["dedicated:NoSchedule"])
    (assumption,) = bid(wanted, provider(tainted, pricing=STOCK, **values)).assumptions
    assert assumption.endswith(f"not recorded: {topic}")


@pytest.mark.parametrize(
    ("version", "denom", "warnings"),
    [("0.10.0", "uakt", []), ("0.11.0", "uact", ["denom-not-uact"])],
)
def test_from_0_11_an_sdl_is_decided_as_if_it_said_uact(version, denom, warnings):
    report = bid(sdl(denom="uakt"), provider(), provider_version=version, akt_usd="2")
    assert (report.verdict, report.groups[0].price.denom, codes(report)) == ("bid", denom, warnings)
