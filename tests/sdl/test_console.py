"""What Console adds to its client, and the two clients side by side."""

from decimal import Decimal

import pytest

import akash_sim
from akash_sim import Source
from build import bid, codes, decide, faults, node, order, provider, sdl, service, words

AUDITOR = "akash1365yvmc4s7awdyj3n2sav7xfx76adc6dnmlx63"
ANOTHER = "akash1fkvtczqepapa7flaflxg9s0pjzpyx9qh2hpcf7"
AUDITED = provider(node(cards=["h100", "t4"]), sells=["h100", "t4"], audits={AUDITOR: {}})


def message_of(report, code):
    (finding,) = [finding for finding in report.all_findings if finding.code == code]
    return finding.message


def test_via_console_implies_its_client_unless_another_is_named():
    in_gigabytes = sdl(app=service(memory="2GB"))
    assert order(in_gigabytes, via_console=True).orders[0].units[0].memory == 2 * 10**9
    assert faults(order, in_gigabytes, via_console=True, client_version="today")


def test_a_refusal_says_when_the_other_client_accepts():
    with pytest.raises(akash_sim.InputError) as refusal:
        order(sdl(app=service(memory="2GB")))
    assert "pass `--via-console`" in words(refusal.value)
    with pytest.raises(akash_sim.InputError) as refusal:
        order(sdl(app=service(memory="two")))
    assert "--via-console" not in words(refusal.value)


@pytest.mark.parametrize(
    ("text", "client", "refuser"),
    [
        (sdl().replace("'2.1'", "2.1"), "today", "Console"),
        (sdl(app=service(memory="2GB")), "console", "the command line"),
    ],
)
def test_a_bid_says_when_the_other_client_refuses(text, client, refuser):
    report = bid(text, AUDITED, client_version=client)
    assert report.verdict == "bid"
    assert message_of(report, "other-client-refuses").startswith(f"{refuser} refuses")


def test_another_order_is_reported_only_if_it_gets_another_answer():
    text = sdl(attributes={"fast": "X"}).replace("fast: X", "fast: True")
    fast = provider(attributes={"fast": "true"})
    assert "from Console: dcloud: bid" in words(bid(text, fast))
    assert "clients-differ" not in codes(bid(text, provider()))
    assert codes(order(text)) == ["clients-differ"]
    assert not codes(bid(sdl(app=service(cpu=2.01, memory="0.1Gi")), provider()))


def test_a_gibibyte_that_console_reads_as_a_gigabyte_is_warned_of():
    report = order(sdl(app=service(memory="1GiB")), client_version="console")
    assert report.orders[0].units[0].memory == 10**9
    assert "in powers of 1000" in message_of(report, "number-changed")


def test_a_manifest_that_the_provider_refuses_is_warned_of():
    report = order(sdl(My_App=service()), client_version="console")
    assert "not a valid service name" in message_of(report, "manifest-refused")


@pytest.mark.parametrize(
    "text",
    [
        sdl(app=service(cpu=999)),
        sdl(app=service(cards=["t4", "t4"])),
        sdl(app=service(cards=["a 100"])),
        sdl().partition("deployment:")[0] + "deployment: {app: {}}",
    ],
)
def test_the_chain_refuses_what_console_lets_through(text):
    assert "chain-refuses" in codes(order(text, client_version="console"))
    assert {fault.code for fault in faults(bid, text, AUDITED, via_console=True)} == {
        "chain-refuses"
    }


def test_console_converts_uakt_at_the_given_rate_and_rounds_up():
    text = sdl(app=service(amount=55), denom="uakt")
    assert (
        decide(text, AUDITED, via_console=True, akt_usd="0.325").decision.order.ceiling.amount == 18
    )
    assert decide(text, AUDITED, via_console=True).decision.order.ceiling.amount == 55
    assert decide(text, AUDITED, akt_usd="0.325").decision.order.ceiling.amount == 55


def test_a_ceiling_in_uakt_is_raised_in_uakt():
    text = sdl(app=service(amount=1), denom="uakt")
    group = decide(text, AUDITED, via_console=True, akt_usd="0.5")
    assert Decimal(5) < group.price.amount <= 6
    assert [(fix.title, fix.verdict_after) for fix in group.fixes] == [
        ("raise the ceiling to 12", "bid")
    ]


def test_uakt_is_mended_only_with_unsafe_fixes(tmp_path):
    path = tmp_path / "deploy.yaml"
    path.write_text(sdl(denom="uakt"))
    files = path, Source("provider.yaml", provider())
    assert "needs `--unsafe-fixes`" in words(akash_sim.bid(*files, fix=path))
    assert not akash_sim.bid(*files, fix=path, unsafe_fixes=True).findings
    assert path.read_text() == sdl()


@pytest.mark.parametrize(
    ("audits", "options", "is_hidden"),
    [
        ({}, {}, True),
        ({ANOTHER: {}}, {"via_console": True}, True),
        ({AUDITOR: {}, ANOTHER: {}}, {"via_console": True}, False),
        (None, {}, False),  # not known
    ],
)
def test_a_bid_without_consoles_audit_is_said_to_be_hidden(audits, options, is_hidden):
    text = sdl(signed_by={"anyOf": [ANOTHER]} if options else None)
    group = decide(text, provider(audits=audits), **options)
    assert group.verdict == "bid"
    assert ("hidden-by-console" in codes(group)) == is_hidden


@pytest.mark.parametrize(
    ("services", "refusal"),
    [
        ({"app": service(cards=["H100"])}, "the h100"),
        ({"app": service(cpu=1.5, count=3)}, "asks for 4.5 in all"),
        ({"app": service(memory="9Gi"), "db": service(memory="8Gi")}, "asks for 17Gi in all"),
    ],
)
def test_a_trial_has_limits(services, refusal):
    (fault,) = faults(order, sdl(**services), trial=True)
    assert (fault.code, refusal in fault.message) == ("trial-limit", True)
    assert order(sdl(**services), via_console=True).orders


def test_a_trial_may_use_all_that_it_has():
    assert decide(sdl(app=service(cpu=4, memory="16Gi")), AUDITED, trial=True).verdict == "bid"


def test_a_trial_cannot_name_a_closed_card_even_in_an_unused_profile():
    text = sdl(app=service(), big=service(cards=["h200"]))
    text = text.replace("      profile: big", "      profile: app")
    assert [fault.code for fault in faults(order, text, trial=True)] == ["trial-limit"]


def test_a_trial_does_not_see_a_closed_card_that_a_wildcard_draws():
    only_h100 = provider(node(cards=["h100"]), sells=["h100"], audits={AUDITOR: {}})
    assert codes(decide(sdl(app=service(gpus=1)), only_h100, trial=True)) == ["hidden-by-console"]
