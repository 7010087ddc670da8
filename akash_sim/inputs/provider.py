"""From the merged facts to the provider that the engine decides for."""

from collections.abc import Mapping

from akash_sim.inputs.discovery import discover_node, discover_pools
from akash_sim.inputs.facts import Facts
from akash_sim.inputs.helm import OVERCOMMITS
from akash_sim.inputs.merge import merge, rules_of
from akash_sim.inputs.pricing import pricing_of, uses_container_variables
from akash_sim.inputs.read import read_inputs
from akash_sim.inputs.values import host_of
from akash_sim.model.cluster import Cluster, StorageClasses
from akash_sim.model.gpu_table import GpuTable, built_in_table
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.order import Window
from akash_sim.model.provider import DEFAULT_DEPOSIT, Overcommit, Provider, Setting
from akash_sim.model.quantity import go_duration
from akash_sim.model.rules import ProviderRules
from akash_sim.reading import Findings
from akash_sim.source.scalars import GO_TRUE
from akash_sim.source.text import Source


def provider_of(
    facts: Facts, rules: ProviderRules, table: GpuTable, findings: Findings
) -> Provider:
    """Without Helm values, a setting that nothing shows is unknown and not the chart's default."""
    settings, has_values = facts.settings, Gap.HELM_VALUES not in facts.gaps
    texts = {name: setting.text for name, setting in settings.items()}
    # The division is a whole one, so anything below 100 percent does nothing.
    levels = (1 + int(texts.get(name) or 0) // 100 for name in OVERCOMMITS)
    knows_ips = has_values or "ipoperator" in settings
    knows_window = has_values or "reclamationWindow" in settings
    knows_prices = has_values or facts.strategy is not None
    return Provider(
        attributes=facts.attributes.value if facts.attributes else Missing.ATTRIBUTES,
        order_attributes=facts.order_attributes.value if facts.order_attributes else (),
        audits=facts.audits.value if facts.audits else Missing.AUDITS,
        cluster=_cluster(facts, rules, table, findings),
        pricing=pricing_of(settings, facts.strategy) if knows_prices else Missing.PRICING,
        akt_usd=facts.akt_usd.value if facts.akt_usd else None,
        overcommit=Overcommit(*levels),
        ip_operator=texts.get("ipoperator") in GO_TRUE if knows_ips else Missing.LEASED_IPS,
        reclamation_window=_window(settings) if knows_window else Missing.RECLAMATION,
        bid_deposit=bid_deposit(settings),
        rules=rules,
        owner=facts.owner.value if facts.owner else None,
        hostname=host_of(facts.host_uri),
        hosts=facts.hosts,
        gaps=facts.gaps,
    )


def provider_in(source: Source, rules: ProviderRules | None = None) -> Provider:
    """From one text that the program has made itself. Raises `InputError`."""
    findings = Findings()
    files = [each.content for each in read_inputs(source) if isinstance(each.content, Facts)]
    rules = rules or rules_of(files, findings)
    provider = provider_of(merge(files, rules, findings), rules, built_in_table(), findings)
    findings.accepted()
    return provider


def _cluster(facts: Facts, rules: ProviderRules, table: GpuTable, findings: Findings) -> Cluster:
    nodes, pools, classes = facts.nodes, facts.pools, facts.storage_classes
    offered = facts.offered_classes if rules.inventory_operator else None
    return Cluster(
        nodes=tuple(discover_node(node, rules, table, findings) for node in nodes.value)
        if nodes
        else Missing.NODES,
        pools=discover_pools(pools.value, rules) if pools else Missing.POOLS,
        leased_ips=facts.leased_ips.value if facts.leased_ips else Missing.LEASED_IPS,
        totals=facts.totals.value if facts.totals else None,
        open_bid_gpus=facts.open_bid_gpus.value if facts.open_bid_gpus else 0,
        classes=StorageClasses(
            known=classes.value if classes else {},
            are_all=classes is not None and Gap.OTHER_CLASSES not in facts.gaps,
            offered=offered.value if offered else None,
        ),
    )


def _window(settings: Mapping[str, Setting]) -> Window | None:
    setting = settings.get("reclamationWindow")
    nanoseconds = go_duration(setting.text) if setting else None
    return Window(nanoseconds, setting.span) if setting and nanoseconds else None


def bid_deposit(settings: Mapping[str, Setting]) -> Setting:
    setting = settings.get("bidmindeposit" if uses_container_variables(settings) else "bid_deposit")
    return setting if setting and setting.text else DEFAULT_DEPOSIT
