"""Any number of provider files become one provider. Whole sections win; nodes join by name."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TypeVar

from attrs import evolve, fields

from akash_sim.inputs.discovery import discover_node, discover_pools
from akash_sim.inputs.facts import Facts, NodeFacts, Stated
from akash_sim.inputs.helm import OVERCOMMITS
from akash_sim.inputs.pricing import pricing_of, uses_container_variables
from akash_sim.model.cluster import Cluster
from akash_sim.model.finding import Code, Finding
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.missing import Missing
from akash_sim.model.order import Window
from akash_sim.model.provider import DEFAULT_DEPOSIT, Overcommit, Provider, Setting
from akash_sim.model.quantity import go_duration
from akash_sim.model.rules import DEFAULT_PROVIDER, ProviderRules
from akash_sim.reading import Findings
from akash_sim.source.scalars import GO_TRUE
from akash_sim.source.text import Span

T = TypeVar("T")


def merge(
    files: Sequence[Facts],
    findings: Findings,
    table: GpuTable,
    rules: ProviderRules | None = None,
    akt_usd: Decimal | None = None,
) -> Provider:
    """`rules` and `akt_usd`, where given, beat what the files say."""
    rules = (
        rules
        or _agreed("`provider_version`", (file.version for file in files), findings)
        or _agreed("`image.tag`", (file.image_version for file in files), findings)
        or DEFAULT_PROVIDER
    )
    settings = _settings(files, findings)
    strategy = _agreed("`pricing.strategy`", (file.strategy for file in files), findings)
    attributes = _agreed("`attributes`", (file.attributes for file in files), findings)
    demanded = _agreed("`order_attributes`", (file.order_attributes for file in files), findings)
    audits = _agreed("`audits`", (file.audits for file in files), findings)

    texts = {name: setting.text for name, setting in settings.items()}
    # The division is a whole one, so anything below 100 percent does nothing.
    levels = (1 + int(texts.get(name) or 0) // 100 for name in OVERCOMMITS)
    return Provider(
        attributes=Missing.ATTRIBUTES if attributes is None else attributes,
        order_attributes=demanded or (),
        audits=Missing.AUDITS if audits is None else audits,
        cluster=_cluster(files, rules, table, findings),
        pricing=pricing_of(settings, strategy),
        akt_usd=akt_usd or _agreed("`pricing.akt_usd`", (file.akt_usd for file in files), findings),
        overcommit=Overcommit(*levels),
        ip_operator=texts.get("ipoperator") in GO_TRUE,
        reclamation_window=_reclamation_window(settings.get("reclamationWindow")),
        bid_deposit=_bid_deposit(settings),
        rules=rules,
    )


def _agreed(what: str, statements: Iterable[Stated[T] | None], findings: Findings) -> T | None:
    stated = [statement for statement in statements if statement]
    for other in stated[1:]:
        if other != stated[0]:
            findings.add(_disagreement(what, stated[0].span, other.span))
    return stated[0].value if stated else None


def _disagreement(what: str, first: Span | None, second: Span | None) -> Finding:
    message = f"this disagrees with {first} about {what}"
    return Finding(Code.CONFLICT, message, second, help=["keep one of the two"])


def _settings(files: Sequence[Facts], findings: Findings) -> dict[str, Setting]:
    settings: dict[str, Setting] = {}
    for file in files:
        for name, setting in file.settings.items():
            if settings.setdefault(name, setting) != setting:
                findings.add(_disagreement(f"`{name}`", settings[name].span, setting.span))
    return settings


def _cluster(
    files: Sequence[Facts], rules: ProviderRules, table: GpuTable, findings: Findings
) -> Cluster:
    written = _nodes(files, findings)
    nodes = tuple(discover_node(node, rules, table, findings) for node in written or ())
    pools = _agreed("`cluster.storage`", (file.pools for file in files), findings)
    ips = _agreed("`cluster.leased_ips`", (file.leased_ips for file in files), findings)
    return Cluster(
        Missing.NODES if written is None else nodes,
        Missing.POOLS if pools is None else discover_pools(pools, rules),
        ips or Missing.LEASED_IPS,
    )


def _nodes(files: Sequence[Facts], findings: Findings) -> list[NodeFacts] | None:
    """Sorted by name. `node_labels` are those of the only node."""
    written = [node for file in files for node in file.nodes or ()]
    names = {node.name for node in written} or {"node-1"}
    for labels in (file.node_labels for file in files if file.node_labels):
        if len(names) > 1:
            message = f"`node_labels` describes one node, and there are {len(names)}"
            remedy = "give each node its own `labels`"
            findings.add(Finding(Code.CONFLICT, message, labels.span, help=[remedy]))
        else:
            written.append(NodeFacts(name=min(names), labels=labels.value, span=labels.span))
    if not written and all(file.nodes is None for file in files):
        return None

    nodes: dict[str, NodeFacts] = {}
    for node in written:
        nodes[node.name] = _joined(nodes[node.name], node, findings) if node.name in nodes else node
    return [nodes[name] for name in sorted(nodes)]


def _joined(first: NodeFacts, second: NodeFacts, findings: Findings) -> NodeFacts:
    def filled_in(node: NodeFacts, other: NodeFacts) -> NodeFacts:
        gaps = (key.name for key in fields(NodeFacts) if getattr(node, key.name) is None)
        return evolve(node, **{key: getattr(other, key) for key in gaps})

    joined = filled_in(first, second)
    if joined != filled_in(second, first):
        findings.add(_disagreement(f"the node `{first.name}`", first.span, second.span))
    return joined


def _reclamation_window(setting: Setting | None) -> Window | None:
    nanoseconds = go_duration(setting.text) if setting else None
    return Window(nanoseconds, setting.span) if setting and nanoseconds else None


def _bid_deposit(settings: Mapping[str, Setting]) -> Setting:
    setting = settings.get("bidmindeposit" if uses_container_variables(settings) else "bid_deposit")
    return setting if setting and setting.text else DEFAULT_DEPOSIT
