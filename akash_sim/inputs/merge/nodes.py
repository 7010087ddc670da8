"""Nodes are joined by name: each fact about one comes from the strongest input that knows it.

A weaker input that says otherwise gets a warning, where that could matter.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from attrs import evolve, fields

from akash_sim.inputs import formats
from akash_sim.inputs.facts import CPU, GPU_RESOURCES, MEMORY, Facts, NodeFacts, Stated
from akash_sim.inputs.labels import gpu_labels, mounted_classes
from akash_sim.inputs.merge.sections import (
    CAPACITY,
    FROM_KUBECTL,
    OWN_INVENTORIES,
    Difference,
    Sections,
)
from akash_sim.model.cluster import Resource
from akash_sim.model.finding import Code, Finding, Note, warning
from akash_sim.model.missing import Gap
from akash_sim.model.report import Kind
from akash_sim.model.rules import ProviderRules
from akash_sim.model.wording import listed, where
from akash_sim.reading import Findings
from akash_sim.records import frozen
from akash_sim.source.text import Span

_ONLY_NODE = "node-1"
_NAME_THEM_TOO = (
    "written nodes replace those of other inputs; to keep one of those, "
    "write `- name: NAME` for it too, and its figures are filled in"
)
_COMPARED = {Resource.CPU: (CPU,), Resource.MEMORY: (MEMORY,), Resource.GPU: (*GPU_RESOURCES,)}


@frozen
class _View:
    """The nodes according to the inputs of one rank."""

    kind: Kind
    nodes: dict[str, NodeFacts]
    span: Span
    keeps_order: bool = False
    has_names: bool = True

    @property
    def is_roster(self) -> bool:
        """Whether it claims to hold every node that counts. kubectl may be asked for a few."""
        if self.kind is Kind.PROVIDER_FILE:
            return not self.nodes or any(node.allocatable for node in self.nodes.values())
        return self.kind in OWN_INVENTORIES


def merge_nodes(sections: Sections, rules: ProviderRules) -> Stated[tuple[NodeFacts, ...]] | None:
    """Return the nodes of all inputs, in the order in which the provider tries them."""
    views = [view for kind in CAPACITY if (view := _view(kind, sections))]
    views = _with_node_labels(_matched_by_name(views, sections.findings), sections)
    views = _with_pods(views, sections, rules)
    if not views:
        return None

    roster = next((view for view in views if view.is_roster), None)
    joined: dict[str, NodeFacts] = {}
    for view in views:
        differences: list[Difference] = []
        for name, node in view.nodes.items():
            if name in joined:
                differences += _node_differences(joined[name], node)
                if views[0].kind is Kind.PROVIDER_FILE and name in views[0].nodes:
                    differences += _usage_differences(views[0].nodes[name], node)
                node = _filled_from(joined[name], node)
            elif roster and name not in roster.nodes:
                if view.kind in FROM_KUBECTL and roster.kind in OWN_INVENTORIES:
                    node = evolve(node, in_inventory=False)  # that has a finding of its own
                else:
                    differences += _left_out(node, rules)
                    is_written = roster.kind is Kind.PROVIDER_FILE
                    listed_too = node.in_inventory if is_written else None
                    node = evolve(node, excluded=True, in_inventory=listed_too)
            joined[name] = node
        used = roster if roster and roster is not view else views[0]
        is_replaced = used.kind is Kind.PROVIDER_FILE and view.nodes.keys() - used.nodes.keys()
        remedy = _NAME_THEM_TOO if is_replaced else None
        sections.warn("nodes", used.span, view.span, differences, remedy)

    first = list(roster.nodes) if roster and roster.keeps_order else []
    names = sorted(joined) if first == sorted(first) else [*first, *sorted(joined.keys() - first)]
    return Stated(tuple(joined[name] for name in names), (roster or views[0]).span)


def may_lack_nodes(files: Sequence[Facts]) -> bool:
    """Tell whether a list of nodes is only a part, and no whole inventory makes up for it."""
    with_nodes = [file for file in files if file.nodes]
    partial = [Gap.OTHER_NODES in file.gaps for file in with_nodes]
    return any(partial) and all(file.kind not in OWN_INVENTORIES for file in with_nodes)


def _view(kind: Kind, sections: Sections) -> _View | None:
    files = [file for file in sections.files if file.kind is kind and file.nodes]
    if kind in OWN_INVENTORIES:  # each is the whole cluster, so two must be the same
        sections.by_rank(_names, "the nodes", [kind])
    lists = [file.nodes for file in files if file.nodes]
    if not lists:
        return None

    nodes: dict[str, NodeFacts] = {}
    for node in (node for stated in lists for node in stated.value):
        nodes[node.name] = _agreed(nodes[node.name], node, sections) if node.name in nodes else node
    return _View(kind, nodes, lists[0].span, files[0].nodes_keep_order, files[0].nodes_are_named)


def _names(file: Facts) -> Stated[list[str]] | None:
    nodes = file.nodes
    return Stated([node.name for node in nodes.value], nodes.span) if nodes else None


def _agreed(first: NodeFacts, second: NodeFacts, sections: Sections) -> NodeFacts:
    joined = _with_blanks_filled(first, second)
    if joined != _with_blanks_filled(second, first):
        sections.conflict(f"the node `{first.name}`", first.span, second.span)
    return evolve(joined, figure_spans={**second.figure_spans, **first.figure_spans})


def _with_blanks_filled(node: NodeFacts, other: NodeFacts) -> NodeFacts:
    blanks = (key.name for key in fields(NodeFacts) if getattr(node, key.name) is None)
    return evolve(node, **{key: getattr(other, key) for key in blanks})


def _filled_from(node: NodeFacts, weaker: NodeFacts) -> NodeFacts:
    """Fill a node in from a weaker input. Figures, cards and classes each come whole from one."""
    with_figures = node if node.allocatable is not None else weaker
    others = {
        key: amount
        for key, amount in (weaker.allocatable or {}).items()
        if "/" in key and key not in GPU_RESOURCES
    }
    gaps = with_figures.gaps - {Gap.LABELS}
    if node.labels is None and weaker.labels is None:
        gaps |= (node.gaps | weaker.gaps) & {Gap.LABELS}
    if weaker.allocatable and Gap.INTERCONNECT not in weaker.gaps:
        gaps -= {Gap.INTERCONNECT}

    filled = _with_blanks_filled(node, weaker)
    with_classes = filled if mounted_classes(node) is None else node
    return evolve(
        filled,
        allocatable=with_figures.allocatable and others | dict(with_figures.allocatable),
        allocated=node.allocated if with_figures is node else filled.allocated,
        figure_spans=with_figures.figure_spans,
        cards=filled.cards if node.labels is None else node.cards,
        storage_classes=with_classes.storage_classes,
        gaps=gaps,
    )


def _matched_by_name(views: list[_View], findings: Findings) -> list[_View]:
    """Join nameless nodes to the others if there is one on each side, or else drop one side."""
    nameless = next((view for view in views if not view.has_names), None)
    names = {name for view in views if view.has_names for name in view.nodes}
    if nameless is None or not names or names <= nameless.nodes.keys():
        return views
    if len(names) == len(nameless.nodes) == 1:
        (name,), (node,) = names, nameless.nodes.values()
        named = evolve(nameless, nodes={name: evolve(node, name=name)})
        return [named if view is nameless else view for view in views]

    is_used = next(view for view in views if view.is_roster) is nameless
    named_views = [view for view in views if view is not nameless]
    kept, dropped = ([nameless], named_views) if is_used else (named_views, [nameless])
    for view in dropped:
        message = f"these nodes are not used: those of {nameless.span.source.name} have no names"
        findings.add(warning(Code.IGNORED, message, view.span))
    return kept


def _with_node_labels(views: list[_View], sections: Sections) -> list[_View]:
    """Return the views with `node_labels` given to the only node."""
    names = {name for view in views for name in view.nodes} or {_ONLY_NODE}
    for labels in (file.node_labels for file in sections.files if file.node_labels):
        if len(names) > 1:
            message = f"`node_labels` describes one node, and there are {len(names)}"
            remedy = "give each node its own `labels`"
            sections.findings.add(Finding(Code.CONFLICT, message, labels.span, help=[remedy]))
            continue
        node = NodeFacts(name=min(names), labels=labels.value, span=labels.span)
        if views and views[0].kind is Kind.PROVIDER_FILE:
            written, *views = views
            node = _agreed(written.nodes.get(node.name, node), node, sections)
        views = [_View(Kind.PROVIDER_FILE, {node.name: node}, node.span), *views]
    return views


def _with_pods(views: list[_View], sections: Sections, rules: ProviderRules) -> list[_View]:
    """Add the pods' sums to kubectl's nodes. They follow the operator, so they beat `describe`."""
    ranked = sections.by_rank(lambda file: file.pods, "the pods")
    if not ranked:
        return views
    source, pods = ranked[0]
    if all(view.kind not in FROM_KUBECTL for view in views):
        message = "pods count only together with kubectl's nodes"
        remedy = Note("give the output of this too:", ["kubectl get nodes -o json"])
        sections.findings.add(warning(Code.IGNORED, message, pods.span, remedy, quotes_line=False))

    usage = formats.pods.usage_by_node(pods.value, rules)
    holders = defaultdict(list)
    for holder in source.holders:
        if not (holder.finished_as and rules.only_running_pods_count):
            holders[holder.node].append(holder)

    def with_usage(view: _View) -> _View:
        nodes = {
            name: formats.kubectl.with_requests(node, usage.get(name, {}), holders[name])
            for name, node in view.nodes.items()
        }
        return evolve(view, nodes=nodes)

    # Some of the pods would show less in use than `describe` knows of.
    kinds = FROM_KUBECTL if source.pods_are_all else (Kind.KUBECTL, Kind.NODE_LABELS)
    return [with_usage(view) if view.kind in kinds else view for view in views]


def _left_out(node: NodeFacts, rules: ProviderRules) -> Iterator[Difference]:
    is_tainted = any(taint.repels for taint in node.taints or ())
    has_a_reason = node.ready is False or node.cordoned or (is_tainted and rules.taints_exclude)
    if not has_a_reason:
        yield f"there is also {node.name}, which is left out", node.span


def _usage_differences(written: NodeFacts, other: NodeFacts) -> Iterator[Difference]:
    """Yield a difference in use. A provider file, even an old snapshot, beats a fresh status."""
    ours, theirs = (+Counter(node.allocated or {}) for node in (other, written))
    if written.allocatable and other.allocated is not None and ours != theirs:
        yield f"{written.name} has other amounts in use", other.span


def _node_differences(used: NodeFacts, other: NodeFacts) -> Iterator[Difference]:
    """Yield how two inputs differ about a node.

    What is in use is not compared: it moves, and open bids count in some inputs only.
    """
    name = used.name
    if used.ready and other.ready is False:
        yield f"{name} is not ready", other.span
    elif used.cordoned is False and other.cordoned:
        yield f"{name} is cordoned", other.span

    for resource, keys in _COMPARED.items():
        if resource is Resource.GPU and other.kubernetes and not used.kubernetes:
            continue  # that has findings of its own, which tell the cause
        ours, theirs = _allocatable(other, keys), _allocatable(used, keys)
        if ours and theirs and ours[0] != theirs[0]:
            here, there = resource.format_apart(ours[0], theirs[0])
            text = f"{name} has {here} {resource.value} allocatable, not {there}{where(theirs[1])}"
            yield text, ours[1]

    our_cards, their_cards = _models(other), _models(used)
    if our_cards is not None and their_cards is not None and our_cards != their_cards:
        here, there = _counted(our_cards), _counted(their_cards)
        yield f"{name} shows {here}, not {there}{where(used.cards_span)}", other.cards_span


def _allocatable(node: NodeFacts, keys: Sequence[str]) -> tuple[int, Span] | None:
    figures = node.allocatable or {}
    key = max((key for key in keys if key in figures), key=figures.__getitem__, default=None)
    if key is None or figures[key] < 0 or Gap.TOTALS in node.gaps:
        return None
    return figures[key], node.figure_spans.get(key, node.span)


def _models(node: NodeFacts) -> Counter[str] | None:
    """Count the cards of each model, or return None if the node does not count them."""
    if node.cards is not None:
        counts = [(card.model, card.count) for card in node.cards]
    elif node.labels is not None:
        labels = gpu_labels(node.labels)
        counts = [
            (label.model, label.count) for label in labels if not (label.ram or label.interface)
        ]
    else:
        return None
    models: Counter[str] = Counter()
    for model, count in counts:
        if count is None:
            return None
        models[model] += count
    return +models


def _counted(models: Counter[str]) -> str:
    return listed(f"{count} x {model}" for model, count in sorted(models.items())) or "no card"
