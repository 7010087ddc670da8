"""The checks in their order. Each does what it can with the inputs that it has."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from akash_sim.commands.check.advertised import check_gpus, check_storage
from akash_sim.commands.check.audits import check_audit_readiness, check_signatures
from akash_sim.commands.check.prices import check_prices
from akash_sim.commands.check.probes import why_pods_would_wait
from akash_sim.diagnose.bid import prices
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.running.cluster import about_the_cluster
from akash_sim.diagnose.running.commands import chain_query
from akash_sim.diagnose.running.pending_pods import tainted_nodes
from akash_sim.diagnose.running.start_up import NOT_RUNNING, as_errors
from akash_sim.engine.gates import refusals_of_every_bid
from akash_sim.fixes.operator import depositing_the_minimum
from akash_sim.fixes.search import Trial
from akash_sim.inputs.facts import Facts
from akash_sim.inputs.helm import OVERCOMMITS
from akash_sim.inputs.provider import bid_deposit
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.model import reasons
from akash_sim.model.cluster import Supply
from akash_sim.model.finding import Code, Finding, Severity, gravest_first, warning
from akash_sim.model.installation import Component, Installation
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.provider import CustomScript, Provider
from akash_sim.model.vitals import Vitals
from akash_sim.model.wording import counted

# To `bid` these are warnings beside the verdict. To a provider they mean that it cannot sell.

_STOPS_SALES = (*NOT_RUNNING, Code.ATTRIBUTES_REJECTED, Code.PROVIDER_OFFLINE)
_AUDITS = chain_query("audit get ADDRESS")


def run_checks(loaded: LoadedInputs, audit_ready: bool) -> list[Finding]:
    """Return every finding. Errors come first: the provider's own, then the hardware's."""
    provider, merged = loaded.simulation().provider, loaded.merged
    hardware, facts = merged.hardware, merged.facts
    about_inputs = about_the_cluster(hardware, [*loaded.findings, *merged.findings])
    about_inputs += tainted_nodes(provider)

    findings = as_errors(about_inputs, _STOPS_SALES)
    findings += [
        *why_pods_would_wait(hardware),
        *check_gpus(hardware),
        *check_storage(hardware),
        *check_prices(hardware, facts.settings),
        *_check_settings(provider, facts),
        *check_signatures(provider),
        *(check_audit_readiness(hardware) if audit_ready else ()),
        *_nothing_to_sell(provider, about_inputs),
    ]
    return gravest_first(sorted(findings, key=lambda finding: finding.code not in NOT_RUNNING))


def _check_settings(provider: Provider, facts: Facts) -> Iterator[Finding]:
    for refusal in refusals_of_every_bid(provider):
        if isinstance(refusal, reasons.DepositRefused):
            proposal = depositing_the_minimum(refusal)
            yield evolve(prices.deposit_refused(refusal), proposals=(proposal,))
        else:
            yield prices.window_out_of_bounds(refusal)

    for setting in (facts.settings[name] for name in OVERCOMMITS if name in facts.settings):
        percent = int(setting.text or 0)
        if percent % 100:
            rounded = percent // 100 * 100
            message = f"overcommit goes in whole hundreds, so {percent} acts as {rounded}"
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


def _nothing_to_sell(provider: Provider, about_inputs: Sequence[Finding]) -> Iterator[Finding]:
    if not isinstance(provider.cluster.nodes, Missing) and not provider.cluster.included_nodes:
        message = "the inventory has no node, so every order gets `insufficient capacity`"
        remedy = "check that the inventory operator runs, and that a node is Ready and uncordoned"
        yield Finding(Code.NODE_NOT_IN_INVENTORY, message, help=[remedy])

    # Without this, values whose list is commented out would pass `--strict`.
    is_said = any(finding.code is Code.ATTRIBUTES_REJECTED for finding in about_inputs)
    if isinstance(provider.attributes, Missing) and not is_said:
        message = "no input lists any attribute, so nothing is known to be on sale"
        remedy = "`akash-sim attributes` writes the list for the hardware"
        yield warning(Code.MISSING_FACT, message, remedy=remedy)


def not_checked(hardware: Hardware, vitals: Vitals | None) -> Iterator[str]:
    """Say what more could be checked, and with which input."""
    provider, cluster = hardware.provider, hardware.provider.cluster
    yield from _not_seen_of_the_deployment(provider.installation)
    if isinstance(provider.attributes, Missing):
        yield "attributes: give a valid list in the Helm values, or the provider's chain record"
    if isinstance(hardware.cards, Missing):
        yield "attributes against the cards: give the gRPC status, or pass `--kube`"
    if isinstance(cluster.pools, Missing):
        yield "storage pools: give a status, or pass `--kube`"
    if not any(node.kubernetes for node in cluster.known_nodes):
        yield "taints and GPU health: give `kubectl describe nodes`, or pass `--kube`"
    if not provider.hosts:
        yield "cards that Kubernetes does not see: give `lspci -nn` of a GPU node"
    if isinstance(provider.pricing, Missing):
        yield "prices: give the Helm values"
    elif provider.pricing == CustomScript():
        yield "the custom price script: pass `--price-script PATH` or `--run-embedded-script`"
    if isinstance(provider.audits, Missing):
        yield f"signatures: give `{_AUDITS}`"
    elif Gap.OLD_SIGNATURES in provider.gaps:
        yield f"stale signatures: give `{_AUDITS}`"
    yield from vitals.unasked if vitals else ["wallet balance and RPC node: pass `--live`"]
    yield "certificates: no file shows them"


def _not_seen_of_the_deployment(installation: Installation | None) -> Iterator[str]:
    if installation is None or Component.PROVIDER not in installation.parts:
        yield "whether it runs, and with these values: pass `--kube`"
        return
    if not installation.shows_settings:
        yield "the deployed attributes and price script: that needs the provider's ConfigMaps"
    if not installation.is_whole:
        yield f"whether every operator runs: give all the objects of `{installation.namespace}`"


def trial_of(findings: Sequence[Finding]) -> Trial:
    errors = sum(finding.severity is Severity.ERROR for finding in findings)
    warnings = sum(finding.severity is Severity.WARNING for finding in findings)
    options = [finding.proposals for finding in findings if finding.proposals]
    left = f"it leaves {counted(errors, 'error')} and {counted(warnings, 'warning')}"
    return Trial(
        options=options,
        score=(errors, sum(len(proposals[-1].changes) for proposals in options), warnings),
        is_clear=not options,
        verdict=None,
        outcome=left if errors or warnings else "no error or warning is left",
    )
