"""Any number of inputs become the facts of one provider. Whole sections win; nodes are joined."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from akash_sim.inputs.facts import GPU_RESOURCES, Facts, NodeFacts, OperatorSettings, Stated
from akash_sim.inputs.helm import PRICE_TARGETS, SCALES, STRATEGY
from akash_sim.inputs.labels import gpu_labels, mounted_classes
from akash_sim.inputs.merge.nodes import may_lack_nodes, merge_nodes
from akash_sim.inputs.merge.sections import Sections
from akash_sim.inputs.merge.settings import merge_settings, other_values_of
from akash_sim.model.cluster import Totals
from akash_sim.model.finding import Code, Finding
from akash_sim.model.missing import Gap
from akash_sim.model.provider import HostReport
from akash_sim.model.report import Kind
from akash_sim.model.rules import DEFAULT_PROVIDER, ProviderRules
from akash_sim.model.wording import ticked
from akash_sim.reading import Findings

_VALUES = (Kind.HELM_RECORD, Kind.PROVIDER_FILE)
_SHOW_THE_VERSION = (Kind.VERSION, Kind.DEPLOYED, Kind.CONSOLE)


def rules_of(files: Sequence[Facts], findings: Findings) -> ProviderRules:
    """Return the rules of the version that runs, else of one that is stated, else the default."""
    sections = Sections(files, findings)
    written = sections.strongest(lambda file: file.version, "`provider_version`")
    tags = sections.by_rank(lambda file: file.image_version, "`image.tag`", _VALUES)
    written = written or (tags[0][1] if tags else None)
    shown = sections.by_rank(lambda file: file.running_version, "the version", _SHOW_THE_VERSION)
    if not shown:
        return written.value if written else DEFAULT_PROVIDER

    source, running = shown[0]
    if written and source.kind is Kind.CONSOLE:  # its record may be old
        return written.value
    if written and written.value.version != running.value.version:
        text = f"it is {written.value.version} here, and {running.value.version} as deployed"
        sections.warn_not_deployed("version", running.span, written.span, [(text, None)])
    return running.value


def merge(
    files: Sequence[Facts], rules: ProviderRules, findings: Findings, host_node: str | None = None
) -> Facts:
    """Return the facts that one provider file would state. Host tools were run on `host_node`."""
    sections = Sections(files, findings)
    audits, audit_gaps = sections.audits()
    classes, class_gaps = sections.storage_classes()
    offered = sections.strongest(lambda file: file.offered_classes, "`cluster_storage`")
    operator = sections.strongest(lambda file: file.operator_settings, "the exclusions")
    settings = merge_settings(sections, rules)
    installation = next((file.installation for file in files if file.installation), None)
    has_values = STRATEGY in settings or any(
        file.kind is Kind.PROVIDER_FILE and Gap.HELM_VALUES not in file.gaps for file in files
    )
    has_prices = any(name in settings for name in (*PRICE_TARGETS, *SCALES, STRATEGY))
    left_open = {
        Gap.HELM_VALUES: not has_values,
        Gap.PRICES: any(Gap.PRICES in file.gaps for file in files) and not has_prices,
        Gap.OTHER_NODES: may_lack_nodes(files),
    }

    nodes, pools = merge_nodes(sections, rules), sections.pools()
    if nodes and operator and offered and rules.inventory_operator:
        configured = (_as_configured(node, operator.value, offered.value) for node in nodes.value)
        nodes = evolve(nodes, value=tuple(configured))
    if nodes and installation and (discovered := installation.discovered_nodes) is not None:
        nodes = evolve(nodes, value=tuple(_if_discovered(node, discovered) for node in nodes.value))
    running = other_values_of([file for file in files if not file.is_kept_by_hand])
    known_nodes = nodes.value if nodes else ()
    totals = sections.strongest(lambda file: file.totals, "the totals")
    if free := sections.strongest(lambda file: file.free_cards, "the free cards"):
        totals = totals or Stated(Totals(span=free.span), free.span)
        totals = evolve(totals, value=evolve(totals.value, free_cards=free.value))

    return Facts(
        kind=Kind.PROVIDER_FILE,
        gaps=audit_gaps | class_gaps | {gap for gap, is_open in left_open.items() if is_open},
        owner=next((file.owner for file in files if file.owner), None),
        host_uri=next((file.host_uri for file in files if file.host_uri), None),
        settings=settings,
        other_values=other_values_of([file for file in files if file.is_kept_by_hand]) or running,
        running_values=running,
        installation=installation,
        attributes=sections.attributes(),
        strategy=sections.strongest(lambda file: file.strategy, "`pricing.strategy`"),
        akt_usd=sections.strongest(lambda file: file.akt_usd, "`pricing.akt_usd`"),
        order_attributes=sections.strongest(
            lambda file: file.order_attributes, "`order_attributes`"
        ),
        audits=audits,
        no_record_by=frozenset().union(*(file.no_record_by for file in files)),
        gpu_table=sections.strongest(lambda file: file.gpu_table, "`gpu_table`"),
        hosts=_hosts(files, known_nodes, host_node, findings),
        is_offline=any(file.is_offline for file in files),
        nodes=nodes,
        pools=pools,
        leased_ips=sections.strongest(lambda file: file.leased_ips, "the leased IPs"),
        totals=totals and _still_needed(totals, known_nodes, has_pools=pools is not None),
        open_bid_gpus=sections.strongest(lambda file: file.open_bid_gpus, "the open bids"),
        stuck=next((file.stuck for file in files if file.stuck), None),
        storage_classes=classes,
        offered_classes=offered,
    )


def _as_configured(
    node: NodeFacts, settings: OperatorSettings, offered: frozenset[str]
) -> NodeFacts:
    """Apply the operator's settings to a node, except where the inventory has applied them."""
    patterns = settings.excluded_nodes
    if not node.in_inventory and any(pattern.search(node.name) for pattern in patterns):
        node = evolve(node, excluded=True)
    if node.in_inventory and node.storage_classes is not None:
        return node
    mounted = mounted_classes(node)
    excluded = (names for nodes, names in settings.excluded_classes if nodes.search(node.name))
    classes = offered if mounted is None else mounted & offered
    return evolve(node, storage_classes=classes.difference(*excluded))


def _if_discovered(node: NodeFacts, discovered: frozenset[str]) -> NodeFacts:
    """Leave out a node of kubectl's that has no discovery pod, unless an inventory lists it."""
    is_lost = node.kubernetes and node.in_inventory is None and node.name not in discovered
    return evolve(node, in_inventory=False) if is_lost else node


def _still_needed(
    stated: Stated[Totals], nodes: Sequence[NodeFacts], has_pools: bool
) -> Stated[Totals] | None:
    """Return the totals that nothing else covers. They are the weakest input, and may be old."""
    totals = stated.value
    if any(node.allocatable for node in nodes):
        totals = evolve(totals, supplies={})
    if any(node.cards is not None or node.labels is not None for node in nodes):
        totals = evolve(totals, cards=None, free_cards=None)
    if has_pools:
        totals = evolve(totals, persistent=None)
    return evolve(stated, value=totals) if totals != Totals() else None


def _hosts(
    files: Iterable[Facts], nodes: Sequence[NodeFacts], chosen: str | None, findings: Findings
) -> tuple[HostReport, ...]:
    """Return the host tools' reports, tied to the chosen node or else the only one with GPUs."""
    reports = [report for file in files for report in file.hosts]
    names = [node.name for node in nodes]
    if chosen and not reports:
        message = "`--node` says where nvidia-smi, lspci or psutil ran, and no such file is given"
        findings.add(Finding(Code.USAGE, message))
    elif chosen and names and chosen not in names:
        message = f"`--node` must be {ticked(names, 'or')}, not `{chosen}`"
        findings.add(Finding(Code.USAGE, message))
    if not reports:
        return ()

    candidates = [node.name for node in nodes if _has_gpus(node)] or names
    name = chosen or (candidates[0] if len(candidates) == 1 else None)
    placed = (evolve(report, node=report.node or name) for report in reports)
    return tuple(sorted(placed, key=lambda report: report.tool))


def _has_gpus(node: NodeFacts) -> bool:
    counted = any((node.allocatable or {}).get(name) for name in GPU_RESOURCES)
    return counted or bool(node.cards or gpu_labels(node.labels or ()))
