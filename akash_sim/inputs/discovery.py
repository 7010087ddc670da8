"""From the nodes as written to the inventory that a provider of some version would hold."""

from collections.abc import Iterable, Mapping

from akash_sim.inputs.cards import card_readings, completed
from akash_sim.inputs.facts import NodeFacts
from akash_sim.inputs.labels import MANAGED, class_labels, gpu_labels, is_switched_off
from akash_sim.model.cluster import UNLIMITED, Exclusion, Interconnect, Node, Resource, Supply
from akash_sim.model.finding import Code, Finding, Severity
from akash_sim.model.gpu import Card, Cards
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.missing import Missing
from akash_sim.model.order import PERSISTENT_CLASSES
from akash_sim.model.rules import ProviderRules
from akash_sim.model.wording import ticked
from akash_sim.reading import Findings

_PLAIN_RESOURCES = {
    Resource.CPU: "cpu",
    Resource.MEMORY: "memory",
    Resource.EPHEMERAL: "ephemeral-storage",
}
_GPU_RESOURCES = {"nvidia.com/gpu": "nvidia", "nvidia.com/pgpu": "nvidia", "amd.com/gpu": "amd"}
_PASSTHROUGH = "nvidia.com/pgpu"


def discover_node(
    facts: NodeFacts, rules: ProviderRules, table: GpuTable, findings: Findings
) -> Node:
    labels = {label.key: label.value for label in facts.labels or ()}
    if rules.inventory_operator:
        readings, classes = _cards(facts, table), _classes(facts, labels)
    else:
        readings, classes = (
            _labelled_model(facts, rules, findings),
            _labelled_classes(facts, labels),
        )

    supplies = {
        resource: _supply(facts, name, rules) for resource, name in _PLAIN_RESOURCES.items()
    }
    supplies[Resource.GPU] = _gpu_supply(facts, readings, rules, findings)
    if readings is Missing.CARDS and supplies[Resource.GPU].allocatable == 0:
        readings = ((),)
    if isinstance(facts.interconnect, Interconnect):
        supplies[Resource.INTERCONNECT] = _supply(facts, facts.interconnect.resource, rules)
    return Node(
        name=facts.name,
        supplies=supplies,
        card_readings=readings,
        storage_classes=classes,
        interconnect=facts.interconnect,
        architecture=facts.architecture or labels.get("kubernetes.io/arch"),
        labels=facts.labels or (),
        taints=facts.taints,
        exclusion=_exclusion(facts, rules),
        span=facts.span,
    )


def discover_pools(pools: Mapping[str, Supply], rules: ProviderRules) -> dict[str, Supply]:
    return {
        name: _as_read(pool.allocatable, pool.allocated, rules)
        for name, pool in pools.items()
        if rules.inventory_operator or name in PERSISTENT_CLASSES
    }


def _exclusion(facts: NodeFacts, rules: ProviderRules) -> Exclusion | None:
    if not facts.ready:
        return Exclusion.NOT_READY
    if facts.cordoned:
        return Exclusion.CORDONED
    if rules.taints_exclude and any(taint.effect != "PreferNoSchedule" for taint in facts.taints):
        return Exclusion.TAINTED
    return None


def _cards(facts: NodeFacts, table: GpuTable) -> tuple[Cards, ...] | Missing:
    if facts.cards is not None:
        return (completed((card for card in facts.cards if card.count != 0), table),)
    if facts.labels is not None:
        return card_readings(gpu_labels(facts.labels), table)
    return Missing.CARDS


def _labelled_model(
    facts: NodeFacts, rules: ProviderRules, findings: Findings
) -> tuple[Cards, ...]:
    """One model a node, from a label whose value is ignored. Of several, any may be drawn."""
    models = sorted({(each.vendor, each.model) for each in gpu_labels(facts.labels or ())})
    if facts.cards and not models:
        message = f"provider {rules.version} reads GPUs from node labels alone, and ignores `gpus`"
        findings.add(Finding(Code.IGNORED, message, facts.span, severity=Severity.WARNING))
    return tuple((Card(vendor, model),) for vendor, model in models) or ((),)


def _classes(facts: NodeFacts, labels: dict[str, str]) -> frozenset[str] | None:
    if facts.storage_classes is not None:
        return facts.storage_classes
    labelled = class_labels(facts.labels or ())
    if labelled or MANAGED in labels:
        return frozenset(name for name, label in labelled.items() if not is_switched_off(label))
    return None


def _labelled_classes(facts: NodeFacts, labels: dict[str, str]) -> frozenset[str]:
    older = labels.get(f"{MANAGED}/storageclasses", "").split(".")
    return frozenset(class_labels(facts.labels or ()) or filter(None, older))


def _supply(facts: NodeFacts, name: str, rules: ProviderRules) -> Supply:
    return _as_read(facts.allocatable.get(name), _allocated(facts, [name]), rules)


def _allocated(facts: NodeFacts, names: Iterable[str]) -> int | None:
    if facts.allocated is None:
        return None
    return sum(facts.allocated.get(name, 0) for name in names)


def _as_read(allocatable: int | None, allocated: int | None, rules: ProviderRules) -> Supply:
    if allocatable == -1 and rules.minus_one_is_unlimited:
        allocatable = UNLIMITED
    return Supply(allocatable and max(0, allocatable), allocated and max(0, allocated))


def _gpu_supply(
    facts: NodeFacts,
    readings: tuple[Cards, ...] | Missing,
    rules: ProviderRules,
    findings: Findings,
) -> Supply:
    cards = None if isinstance(readings, Missing) else readings[0]
    names = [name for name in _GPU_RESOURCES if name != _PASSTHROUGH or rules.passthrough_gpus]
    if not rules.inventory_operator:
        names = [
            name for name in names if any(_GPU_RESOURCES[name] == c.vendor for c in cards or ())
        ]

    figures = {name: facts.allocatable[name] for name in names if name in facts.allocatable}
    if len(set(figures.values())) > 1:
        findings.add(
            Finding(
                Code.GPU_COUNT_AMBIGUOUS,
                f"this node has {ticked(figures)}, and the provider counts one of them at random",
                facts.span,
                severity=Severity.WARNING,
                notes=["The larger figure is used here."],
            )
        )

    allocatable: int | None = None
    if figures:
        allocatable = max(figures.values())
    elif not _GPU_RESOURCES.keys().isdisjoint(facts.allocatable):
        allocatable = 0  # stated under a name that this provider does not count
    elif cards is not None and all(card.count is not None for card in cards):
        allocatable = sum(card.count or 0 for card in cards)
    return _as_read(allocatable, _allocated(facts, names), rules)
