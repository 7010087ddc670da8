"""Nodes, pods, storage classes and Akash's own objects, as kubectl prints them in YAML or JSON."""

import re
from collections.abc import Iterable, Mapping

from attrs import evolve

from akash_sim.inputs.deployed.objects import (
    CONFIG_MAP,
    POD,
    WORKLOADS,
    ChartObject,
    ChartObjects,
    chart_object,
    place_of,
)
from akash_sim.inputs.facts import (
    CPU,
    EPHEMERAL_STORAGE,
    GPU_RESOURCES,
    MEMORY,
    NVIDIA_GPU,
    Facts,
    NodeFacts,
    Stated,
)
from akash_sim.inputs.formats.pods import Pods, is_of_a_chart
from akash_sim.inputs.labels import MANAGED, cards_span
from akash_sim.inputs.values import (
    cut_off,
    read_flag,
    read_name,
    read_quantity,
    read_taint,
)
from akash_sim.model.cluster import PASSTHROUGH_GPU, Holder, KubernetesView, Label, StorageClass
from akash_sim.model.finding import Code, Finding, InputError, Note, warning
from akash_sim.model.missing import Gap
from akash_sim.model.report import Kind
from akash_sim.model.wording import counted
from akash_sim.reading import Entries, Field, Findings, peek
from akash_sim.source import tree
from akash_sim.source.json_text import scannable
from akash_sim.source.long_list import LongList
from akash_sim.source.text import Source, Span

NODE, STORAGE_CLASS = "Node", "StorageClass"
KINDS = (NODE, POD, STORAGE_CLASS, CONFIG_MAP, *WORKLOADS)
CHART_OBJECTS = "the objects of Akash's charts"  # for `asked_for`, which is otherwise a kind

_UNCOUNTED = re.compile(r"aliyun\.com/gpu-.+|nvidia\.com/mig-.+|nvidia\.com/.+\.shared")
_PRESSURES = ("MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable")


def read_objects(root: Field, asked_for: str | None) -> Facts:
    """Read one object, or a list of them.

    `asked_for` is the kind of which we asked for all ourselves: an empty list does not say.
    """
    top, objects = root.entries(), _ObjectReader(root.findings, asked_for)
    if "items" not in top:
        objects.add(root, top["kind"].text)
        return objects.facts(root.span, is_list=False)

    if "kind" not in top:  # kubectl prints it after the items
        raise cut_off(top["items"].span, "the list does not end in `kind: List`")
    if top["metadata"].entries()["continue"].text:
        objects.warn_of_one_page(top["items"].span)
    listed = top["kind"].text.removesuffix("List") or asked_for
    for item in top["items"].items():
        objects.add_item(item, peek(item)["kind"].text or listed)
    return objects.facts(top["items"].span, is_list=True, listed=listed)


def read_long_list(items: LongList, findings: Findings, asked_for: str | None) -> Facts:
    objects, start = _ObjectReader(findings, asked_for), Source(items.name, "").whole
    metadata = items.envelope.get("metadata")
    if isinstance(metadata, dict) and metadata.get("continue"):
        objects.warn_of_one_page(start)
    listed = str(items.envelope.get("kind", "")).removesuffix("List") or asked_for
    for value, source in items:
        kind = str(value.get("kind") or listed) if isinstance(value, dict) else None
        if kind == POD and not is_of_a_chart(value):  # there may be very many, so they get no tree
            objects.kinds.add(POD)
            objects.pods.add(value, source.whole)
        else:
            objects.add_item(Field(findings, tree.parse(scannable(source)).root), kind)
    return objects.facts(start, is_list=True, listed=listed)


class _ObjectReader:
    def __init__(self, findings: Findings, asked_for: str | None) -> None:
        self.findings = findings
        self.asked_for = asked_for
        self.kinds: set[str | None] = set()
        self.nodes: list[NodeFacts] = []
        self.classes: dict[str, StorageClass] = {}
        self.pods = Pods()
        self.of_charts: list[ChartObject] = []
        self.odd_nodes: list[tuple[Finding, ...]] = []
        self.unread: list[Span] = []  # objects of other kinds
        self.is_whole = True

    def add(self, field: Field, kind: str | None) -> None:
        self.kinds.add(kind)
        if kind == NODE:
            self.nodes.append(_node(field.entries()))
        elif kind == STORAGE_CLASS:
            self.classes.update([_storage_class(field.entries())])
        elif kind == "Secret":
            message = "this is a Secret, which is not read; take it out before you share the file"
            self._warn(Code.IGNORED, message, field.span)
        elif kind and kind in KINDS and field.node:
            self.of_charts += filter(None, [chart_object(kind, field.node)])
            if kind == POD:
                self.pods.add(tree.as_json_value(field.node), field.span)
        else:
            self.unread.append(field.span)

    def add_item(self, item: Field, kind: str | None) -> None:
        """Add an item of a list. A node with a fault is left out, and the rest are then not all."""
        if kind != NODE:
            self.add(item, kind)
            return
        self.kinds.add(kind)
        nodes, faults = item.apart(lambda field: _node(field.entries()))
        self.nodes += nodes
        self.odd_nodes += [faults] if faults else []

    def warn_of_one_page(self, span: Span) -> None:
        self.is_whole = False
        self._warn(Code.ONE_PAGE, "this is one page of a longer list", span)

    def _warn(self, code: Code, message: str, span: Span, remedy: Note | None = None) -> None:
        self.findings.add(warning(code, message, span, remedy, quotes_line=False))

    def facts(self, span: Span, *, is_list: bool, listed: str | None = None) -> Facts:
        kinds = (self.kinds | {listed}) & {NODE, POD, STORAGE_CLASS}
        charts = self._chart_objects(span, is_list)
        self.findings.leave_out("node", self.odd_nodes, has_others=bool(self.nodes))
        self.findings.leave_out("pod", self.pods.odd, has_others=bool(self.pods.namespaces))
        if self.kinds and not (kinds or charts):
            message = "of kubectl's objects, only nodes, pods, storage classes and Akash's are read"
            raise InputError(Finding(Code.UNRECOGNISED_FILE, message, span, quotes_line=False))
        if self.unread and not charts:  # a namespace's objects are of many kinds, as expected
            message = f"{counted(len(self.unread), 'object')} of a `kind` that is not read"
            self._warn(Code.IGNORED, f"this list has {message}", self.unread[0])
        if not kinds and not charts:
            self._warn(Code.IGNORED, "this list is empty, and does not say of what", span)

        # Every cluster has pods in several namespaces.
        seem_few = self.asked_for != POD and len(self.pods.namespaces) == 1
        if seem_few and charts:  # they are given for their health, and say nothing of the load
            kinds.discard(POD)
        elif seem_few:
            message = "these pods are all of one namespace, so more may be in use than they show"
            remedy = Note("list them all with:", ["kubectl get pods -A -o json"])
            self._warn(Code.PARTIAL_INPUT, message, span, remedy)

        gaps = set()
        if STORAGE_CLASS in kinds and not (is_list and self.is_whole):
            gaps.add(Gap.OTHER_CLASSES)
        if NODE in kinds and (self.odd_nodes or not self.is_whole):
            gaps.add(Gap.OTHER_NODES)
        return Facts(
            kind=Kind.KUBECTL,
            gaps=frozenset(gaps),
            pods_are_all=self.is_whole and not seem_few and not self.pods.odd,
            nodes=Stated(tuple(self.nodes), span) if NODE in kinds else None,
            pods=Stated(self.pods.requests, span) if POD in kinds else None,
            holders=tuple(self.pods.holders) if POD in kinds else (),
            storage_classes=Stated(self.classes, span) if STORAGE_CLASS in kinds else None,
            chart_objects=charts,
        )

    def _chart_objects(self, span: Span, is_list: bool) -> ChartObjects | None:
        was_asked = self.asked_for == CHART_OBJECTS
        if not self.of_charts and not was_asked:
            return None
        # A filter by label would have left out the ConfigMap of scripts, which has none.
        is_unfiltered = any(found.component is None for found in self.of_charts)
        has_everything = {POD, *WORKLOADS} <= self.kinds or (POD in self.kinds and is_unfiltered)
        is_whole = was_asked or (is_list and self.is_whole and has_everything)
        return ChartObjects(tuple(self.of_charts), is_whole, place_of(span))


def _storage_class(entries: Entries) -> tuple[str, StorageClass]:
    metadata = entries["metadata"].entries()
    name = read_name(metadata["name"], "the name of the class")
    provisioner = read_name(entries["provisioner"], "the class's provisioner")
    labelled = metadata["labels"].entries()[MANAGED].text == "true"
    return name, StorageClass(provisioner, labelled, metadata["name"].span)


def _node(entries: Entries) -> NodeFacts:
    metadata, spec, status = (entries[key].entries() for key in ("metadata", "spec", "status"))
    if "status" not in entries:
        raise cut_off(metadata["name"].span, "this node has no `status`")
    figures, capacity = status["allocatable"].entries(), status["capacity"].entries()
    conditions = (item.entries() for item in status["conditions"].items())
    labels = tuple(
        Label(key, value.scalar().text, value.key_span)
        for key, value in metadata["labels"].entries().items()
    )
    node = kubernetes_node(
        read_name(metadata["name"], "the name of the node"),
        metadata["name"].span,
        labels,
        {condition["type"].text: condition["status"].text for condition in conditions},
        cordoned=bool(read_flag(spec["unschedulable"])),
    )
    return with_figures(
        evolve(node, taints=tuple(map(read_taint, spec["taints"].items()))),
        allocatable={key: read_quantity(figures[key], key) or 0 for key in figures},
        capacity={key: read_quantity(capacity[key]) or 0 for key in GPU_RESOURCES},
        spans={key: figure.span for key, figure in figures.items()},
    )


def kubernetes_node(
    name: str, span: Span, labels: tuple[Label, ...], conditions: Mapping[str, str], cordoned: bool
) -> NodeFacts:
    ready = conditions.get("Ready") == "True"
    return NodeFacts(
        name=name,
        labels=labels,
        ready=ready,
        cordoned=cordoned,
        under_pressure=any(conditions.get(pressure, "False") != "False" for pressure in _PRESSURES),
        kubernetes=KubernetesView(schedulable=ready and not cordoned, span=span),
        span=span,
        cards_span=cards_span(labels) or span,
    )


def with_figures(
    node: NodeFacts,
    allocatable: Mapping[str, int],
    capacity: Mapping[str, int],
    spans: Mapping[str, Span],
) -> NodeFacts:
    """Return a node with its figures, and with zero for each that is left out.

    Kubernetes leaves out what a node lacks, as GPUs when no device plugin works.
    """
    zeros = dict.fromkeys((CPU, MEMORY, EPHEMERAL_STORAGE), 0)
    if GPU_RESOURCES.keys().isdisjoint(allocatable):
        zeros[NVIDIA_GPU] = 0
    figures = zeros | {key: allocatable[key] for key in allocatable if key in zeros or "/" in key}
    uncounted = sorted(key for key in figures if figures[key] and _UNCOUNTED.fullmatch(key))
    places = (spans[key] for key in (*GPU_RESOURCES, *uncounted) if key in spans)
    view = evolve(
        node.kubernetes or KubernetesView(),
        gpus=max(0, *(figures.get(key, 0) for key in GPU_RESOURCES)),
        gpu_capacity=max(0, *(capacity.get(key, 0) for key in GPU_RESOURCES)),
        uncounted=tuple(uncounted),
        passthrough=bool(figures.get(PASSTHROUGH_GPU) and not figures.get(NVIDIA_GPU)),
        span=next(places, node.span),
    )
    return evolve(node, allocatable=figures, figure_spans=spans, kubernetes=view)


def with_requests(
    node: NodeFacts, requests: Mapping[str, int], holders: Iterable[Holder] = ()
) -> NodeFacts:
    gpus = max(0, sum(requests.get(key, 0) for key in GPU_RESOURCES))
    view = evolve(node.kubernetes or KubernetesView(), gpus_requested=gpus, holders=tuple(holders))
    return evolve(node, allocated=requests, kubernetes=view)
