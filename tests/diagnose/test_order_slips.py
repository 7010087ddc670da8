"""A tenant who has only an SDL and Console's list is told the cause, and a change that works."""

import pytest

import akash_sim
from akash_sim import Source
from akash_sim.model.order import CONSOLE_AUDITOR
from build import codes, decide, faults, given, node, order, provider, sdl, service, volume, words

MISTYPED = CONSOLE_AUDITOR[:-1]


def on_the_market(**app):
    return akash_sim.market(*given(sdl(app=service(**app)), "console-providers.json"))


def changes(report):
    return [each.title for each in report.by_order[0].changes]


@pytest.mark.parametrize(("written", "meant"), [("A100", "a100"), ("rtx-4090", "rtx4090")])
def test_order_names_the_card_that_is_meant(written, meant):
    report = order(sdl(app=service(cards=[written])))
    assert codes(report) == ["gpu-model-misspelt"]
    assert f"write `{meant}`" in words(report)


@pytest.mark.parametrize("model", ["a100", "*", "z9000"])
def test_a_known_card_and_one_that_may_be_new_draw_no_warning(model):
    assert codes(order(sdl(app=service(cards=[model])))) == []


def test_a_misspelt_card_is_not_called_one_that_the_nodes_lack():
    (miss,) = on_the_market(cards=["A100"]).by_order[0].near_misses
    assert miss.blocker == "a card by a misspelt name or size"


@pytest.mark.parametrize("key", ["anyOf", "allOf"])
def test_an_address_that_is_nearly_consoles_auditor_is_pointed_at(key):
    (finding,) = order(sdl(signed_by={key: [MISTYPED]})).findings
    assert (finding.code, finding.span.text) == ("auditor-misspelt", MISTYPED)


@pytest.mark.parametrize(
    "address", [CONSOLE_AUDITOR, "akash1fkvtczqepapa7flaflxg9s0pjzpyx9qh2hpcf7"]
)
def test_a_right_address_draws_no_warning(address):
    assert codes(order(sdl(signed_by={"anyOf": [address]}))) == []


def test_the_address_is_mended_only_where_that_auditor_has_signed():
    def fix(audits):
        (found,) = decide(
            sdl(signed_by={"anyOf": [MISTYPED]}), provider(node(), audits=audits)
        ).fixes
        return found.title, found.safety, found.verdict_after

    assert fix({CONSOLE_AUDITOR: {"host": "akash"}}) == ("name Console's auditor", "unsafe", "bid")
    assert fix({}) == ("accept a provider that is not audited", "advice", "bid")


def test_another_class_is_offered_though_the_pools_are_not_known():
    report = on_the_market(volumes=[volume("1Gi", "beta2")])
    assert changes(report)[0] == "ask for the class `beta3`"


def test_a_blocker_that_shows_only_after_the_first_is_mended_too():
    assert changes(on_the_market(cards=["h100"], gpus=4))[0] == (
        "accept the a100 80Gi too and ask for at most 3 GPUs (all nodes together have that free)"
    )


@pytest.mark.parametrize(("gpus", "has", "can_wait"), [(4, "free", True), (8, "in all", False)])
def test_a_shortage_says_whether_waiting_can_help(gpus, has, can_wait):
    (miss,) = on_the_market(cards=["a100"], gpus=gpus).by_order[0].near_misses
    assert miss.blocker == f"more GPUs than the nodes have {has}"
    assert any("waiting cannot help" in note.text for note in miss.finding.notes) is not can_wait


def test_a_tenant_gets_no_advice_for_the_operator_of_the_only_provider_online():
    assert on_the_market().by_provider is None


def test_the_only_sdl_being_broken_is_the_error():
    broken = Source("deploy.yaml", "services:\n\tweb: {}\n")
    (fault,) = faults(akash_sim.market, *given(broken, "console-providers.json"))
    assert (fault.code, fault.help[0].text) == ("unreadable-file", "indent with spaces, not tabs")
