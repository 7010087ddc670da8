"""From the merged facts to the engine's provider, with the inventory that its version holds."""

from collections.abc import Iterable, Mapping

from attrs import evolve

from akash_sim.inputs.cards import card_readings, completed_cards, labelled_gpu_count
from akash_sim.inputs.facts import CPU, EPHEMERAL_STORAGE, GPU_RESOURCES, MEMORY, Facts, NodeFacts
from akash_sim.inputs.helm import OVERCOMMITS
from akash_sim.inputs.labels import MANAGED, class_labels, gpu_labels, mounted_classes
from akash_sim.inputs.merge import merge, rules_of
from akash_sim.inputs.pricing import pricing_of, uses_container_variables
from akash_sim.inputs.read import read_inputs
from akash_sim.inputs.values import host_of
from akash_sim.model.cluster import (
    PASSTHROUGH_GPU,
    UNLIMITED,
    Cluster,
    Exclusion,
    Interconnect,
    Node,
    Resource,
    StorageClasses,
    Supply,
)
from akash_sim.model.finding import Code, warning
from akash_sim.model.gpu import Card, Cards
from akash_sim.model.gpu_table import GpuTable, built_in_table
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.order import PERSISTENT_CLASSES, Window
from akash_sim.model.provider import DEFAULT_DEPOSIT, Overcommit, Provider, Setting
from akash_sim.model.quantity import go_duration
from akash_sim.model.rules import ProviderRules
from akash_sim.reading import Findings
from akash_sim.source.scalars import GO_TRUE
from akash_sim.source.text import Source

_PLAIN_RESOURCES = {
    Resource.CPU: CPU,
    Resource.MEMORY: MEMORY,
    Resource.EPHEMERAL: EPHEMERAL_STORAGE,
}
_HANDLES = "rdma/rdma_shared_device_"  # the inventory operator's default pattern


def provider_of(
    facts: Facts, rules: ProviderRules, table: GpuTable, findings: Findings
) -> Provider:
    settings, has_values = facts.settings, Gap.HELM_VALUES not in facts.gaps
    texts = {name: setting.text for name, setting in settings.items()}
    # The division is a whole one, so anything below 100 percent does nothing.
    levels = (1 + int(texts.get(name) or 0) // 100 for name in OVERCOMMITS)
    # Without Helm values, a setting that nothing shows is unknown and not the chart's default.
    knows_ips = has_values or "ipoperator" in settings
    knows_window = has_values or "reclamationWindow" in settings
    knows_prices = (has_values or facts.strategy is not None) and Gap.PRICES not in facts.gaps
    ip_operator = texts.get("ipoperator") in GO_TRUE
    return Provider(
        attributes=facts.attributes.value if facts.attributes else Missing.ATTRIBUTES,
        order_attributes=facts.order_attributes.value if facts.order_attributes else (),
        audits=facts.audits.value if facts.audits else Missing.AUDITS,
        no_record_by=facts.no_record_by,
        cluster=_cluster(facts, rules, table, findings),
        pricing=pricing_of(settings, facts.strategy) if knows_prices else Missing.PRICING,
        akt_usd=facts.akt_usd.value if facts.akt_usd else None,
        overcommit=Overcommit(*levels),
        ip_operator=ip_operator if knows_ips else Missing.LEASED_IPS,
        reclamation_window=_window(settings) if knows_window else Missing.RECLAMATION,
        bid_deposit=bid_deposit(settings),
        rules=rules,
        owner=facts.owner.value if facts.owner else None,
        hostname=host_of(facts.host_uri),
        hosts=facts.hosts,
        gaps=facts.gaps,
        installation=facts.installation,
    )


def read_provider(source: Source, rules: ProviderRules | None = None) -> Provider:
    """Return the provider in a text that the program has made itself. Raises `InputError`."""
    findings = Findings()
    files = [given.content for given in read_inputs(source) if isinstance(given.content, Facts)]
    rules = rules or rules_of(files, findings)
    provider = provider_of(merge(files, rules, findings), rules, built_in_table(), findings)
    findings.accepted()
    return provider


def _window(settings: Mapping[str, Setting]) -> Window | None:
    setting = settings.get("reclamationWindow")
    nanoseconds = go_duration(setting.text) if setting else None
    return Window(nanoseconds, setting.span) if setting and nanoseconds else None


def bid_deposit(settings: Mapping[str, Setting]) -> Setting:
    setting = settings.get("bidmindeposit" if uses_container_variables(settings) else "bid_deposit")
    return setting if setting and setting.text else DEFAULT_DEPOSIT


def _cluster(facts: Facts, rules: ProviderRules, table: GpuTable, findings: Findings) -> Cluster:
    nodes, pools, classes = facts.nodes, facts.pools, facts.storage_classes
    offered = facts.offered_classes if rules.inventory_operator else None
    return Cluster(
        nodes=tuple(_node(node, rules, table, findings) for node in nodes.value)
        if nodes
        else Missing.NODES,
        pools=_pools(pools.value, rules) if pools else Missing.POOLS,
        leased_ips=facts.leased_ips.value if facts.leased_ips else Missing.LEASED_IPS,
        totals=facts.totals.value if facts.totals else None,
        open_bid_gpus=facts.open_bid_gpus.value if facts.open_bid_gpus else 0,
        stuck=facts.stuck,
        classes=StorageClasses(
            known=classes.value if classes else {},
            are_all=classes is not None and Gap.OTHER_CLASSES not in facts.gaps,
            offered=offered.value if offered else None,
        ),
    )


def _pools(pools: Mapping[str, Supply], rules: ProviderRules) -> dict[str, Supply]:
    return {
        name: _as_read(pool, rules)
        for name, pool in pools.items()
        if rules.inventory_operator or name in PERSISTENT_CLASSES
    }


def _node(facts: NodeFacts, rules: ProviderRules, table: GpuTable, findings: Findings) -> Node:
    labels = {label.key: label.value for label in facts.labels or ()}
    if rules.inventory_operator:
        readings, classes = _cards(facts, table), mounted_classes(facts)
    elif Gap.LABELS in facts.gaps:
        readings, classes = Missing.CARDS, None
    else:
        readings = _labelled_model(facts, rules, findings)
        older = labels.get(f"{MANAGED}/storageclasses", "").split(".")
        classes = frozenset(class_labels(facts.labels or ()) or filter(None, older))

    supplies = {
        resource: _supply(facts, name, rules) for resource, name in _PLAIN_RESOURCES.items()
    }
    gpu_names = _gpu_resource_names(readings, rules)
    gpu_counts = _gpu_counts(facts, gpu_names, readings, rules)
    gpu_span = next(filter(None, map(facts.figure_spans.get, gpu_names)), facts.cards_span)
    gpus = Supply(max(gpu_counts, default=None), _allocated(facts, gpu_names), gpu_span)
    supplies[Resource.GPU] = _as_read(gpus, rules)
    if readings is Missing.CARDS and gpu_counts == {0}:
        readings = ((),)
    interconnect = _interconnect(facts)
    if isinstance(interconnect, Interconnect):
        supplies[Resource.INTERCONNECT] = _supply(facts, interconnect.resource or "", rules)

    return Node(
        name=facts.name,
        supplies=supplies,
        card_readings=readings,
        gpu_count_varies=len(gpu_counts) > 1,
        storage_classes=classes,
        interconnect=interconnect,
        architecture=facts.architecture or labels.get("kubernetes.io/arch"),
        labels=facts.labels or (),
        taints=facts.taints or (),
        exclusion=_exclusion(facts, rules),
        kubernetes=facts.kubernetes,
        gaps=facts.gaps,
        span=facts.span,
        cards_span=facts.cards_span,
    )


def _interconnect(facts: NodeFacts) -> Interconnect | Missing | None:
    names = (name for name in facts.allocatable or () if name.startswith(_HANDLES))
    handles = min(names, default=None)
    if facts.interconnect is None:
        # Only the host knows the fabric, but a node whose resources show no handles has none.
        shows_none = facts.allocatable and not handles and Gap.INTERCONNECT not in facts.gaps
        return None if shows_none else Missing.INTERCONNECT
    adapters = facts.interconnect.value
    return adapters and evolve(adapters, resource=adapters.resource or handles)


def _exclusion(facts: NodeFacts, rules: ProviderRules) -> Exclusion | None:
    if facts.ready is False:
        return Exclusion.NOT_READY
    if facts.cordoned:
        return Exclusion.CORDONED
    if rules.taints_exclude and any(taint.repels for taint in facts.taints or ()):
        return Exclusion.TAINTED
    if rules.pressure_excludes and facts.under_pressure:
        return Exclusion.UNDER_PRESSURE
    if facts.excluded:
        return Exclusion.NOT_WRITTEN if facts.in_inventory else Exclusion.EXCLUDED
    return Exclusion.NOT_LISTED if facts.in_inventory is False else None


def _cards(facts: NodeFacts, table: GpuTable) -> tuple[Cards, ...] | Missing:
    if facts.cards is not None:
        return (completed_cards((card for card in facts.cards if card.count != 0), table),)
    if facts.labels is not None:
        return card_readings(gpu_labels(facts.labels), table)
    return Missing.CARDS


def _labelled_model(
    facts: NodeFacts, rules: ProviderRules, findings: Findings
) -> tuple[Cards, ...]:
    """Return a reading for each model that a label names, whatever the label's value.

    The provider takes one model a node. Of several, it may draw any.
    """
    models = sorted({(label.vendor, label.model) for label in gpu_labels(facts.labels or ())})
    if facts.cards and not models:
        message = f"provider {rules.version} reads GPUs from node labels alone, and ignores `gpus`"
        findings.add(warning(Code.IGNORED, message, facts.span))
    return tuple((Card(vendor, model),) for vendor, model in models) or ((),)


def _supply(facts: NodeFacts, name: str, rules: ProviderRules) -> Supply:
    allocatable, span = (facts.allocatable or {}).get(name), facts.figure_spans.get(name)
    return _as_read(Supply(allocatable, _allocated(facts, [name]), span), rules)


def _allocated(facts: NodeFacts, names: Iterable[str]) -> int | None:
    if facts.allocated is None:
        return None
    return sum(facts.allocated.get(name, 0) for name in names)


def _as_read(supply: Supply, rules: ProviderRules) -> Supply:
    allocatable, allocated = supply.allocatable, supply.allocated
    if allocatable == -1 and rules.minus_one_is_unlimited:
        allocatable = UNLIMITED
    return Supply(allocatable, allocated and max(0, allocated), supply.span)


def _gpu_resource_names(readings: tuple[Cards, ...] | Missing, rules: ProviderRules) -> list[str]:
    names = [name for name in GPU_RESOURCES if name != PASSTHROUGH_GPU or rules.passthrough_gpus]
    if rules.inventory_operator or isinstance(readings, Missing):
        return names
    labelled = {card.vendor for cards in readings for card in cards}
    return [name for name in names if GPU_RESOURCES[name] in labelled]


def _gpu_counts(
    facts: NodeFacts, names: list[str], readings: tuple[Cards, ...] | Missing, rules: ProviderRules
) -> set[int]:
    """Return the GPU counts that the provider may take, any one of them. Empty if none is given."""
    allocatable = facts.allocatable or {}
    if not GPU_RESOURCES.keys().isdisjoint(allocatable):
        return {allocatable[name] for name in names if name in allocatable} or {0}
    if isinstance(readings, Missing):
        return set()
    if facts.cards is not None and rules.inventory_operator:
        counts = [card.count for card in facts.cards]
        return set() if None in counts else {sum(filter(None, counts))}
    labelled = labelled_gpu_count(gpu_labels(facts.labels or ()))
    return set() if labelled is None else {labelled}
