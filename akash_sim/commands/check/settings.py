"""Helm values that stop every bid, or that do not do what they seem to."""

from collections.abc import Iterator

from attrs import evolve

from akash_sim.diagnose.bid import chain
from akash_sim.engine.gates import refusals_of_every_bid
from akash_sim.fixes.operator import depositing_the_minimum
from akash_sim.inputs.facts import Facts
from akash_sim.inputs.helm import OVERCOMMITS
from akash_sim.inputs.provider import bid_deposit
from akash_sim.model import reasons
from akash_sim.model.cluster import Supply
from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.provider import Provider


def check_settings(provider: Provider, facts: Facts) -> Iterator[Finding]:
    for refusal in refusals_of_every_bid(provider):
        if isinstance(refusal, reasons.DepositRefused):
            yield evolve(
                chain.deposit_refused(refusal), proposals=(depositing_the_minimum(refusal),)
            )
        else:
            yield chain.window_out_of_bounds(refusal)

    for setting in (facts.settings[name] for name in OVERCOMMITS if name in facts.settings):
        percent = int(setting.text or 0)
        if percent % 100:
            message = (
                f"overcommit goes in whole hundreds, so {percent} acts as {percent // 100 * 100}"
            )
            yield warning(Code.SETTING_SUSPECT, message, setting.span)

    written, deposit = facts.settings.get("bid_deposit"), bid_deposit(facts.settings)
    if written and written.text != deposit.text:
        message = "`bid_deposit` has no effect, since the chart's `bidmindeposit` overrides it"
        yield warning(Code.SETTING_SUSPECT, message, written.span, "set `bidmindeposit`")

    host = facts.host_uri
    if host and host.value.startswith("https://provider.provider."):
        message = "the chart puts `provider.` in front of the domain, so the host has it twice"
        yield warning(Code.SETTING_SUSPECT, message, host.span, "leave `provider.` out of `domain`")
    elif host and "$" in host.value:
        message = "Helm does not expand this variable"
        yield warning(Code.SETTING_SUSPECT, message, host.span, "write the domain itself")

    pool, switch = provider.cluster.leased_ips, facts.settings.get("ipoperator")
    if provider.ip_operator is True and isinstance(pool, Supply) and not pool.total:
        message = "the IP operator is on, but its pool has no addresses"
        span = switch.span if switch else pool.span
        yield warning(Code.SETTING_SUSPECT, message, span, "check MetalLB's address pool")

    for attribute in provider.known_attributes:
        if attribute.key == "host" and attribute.value != "akash":
            message = "many SDLs, and the audit's, require `host: akash`"
            remedy = "it is a fixed word, and not a host's name"
            yield warning(Code.SETTING_SUSPECT, message, attribute.span, remedy)
