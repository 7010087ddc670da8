"""Nodes, pods and storage classes, as kubectl prints them in YAML or JSON.

Pods are read from plain values and never quoted: their lists are large, and hold secrets.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve

from akash_sim.inputs.facts import (
    CPU,
    EPHEMERAL_STORAGE,
    GPU_RESOURCES,
    MEMORY,
    NVIDIA_GPU,
    Facts,
    NodeFacts,
    PodRequest,
    Stated,
)
from akash_sim.inputs.labels import MANAGED, cards_span
from akash_sim.inputs.values import (
    cut_off,
    parse_quantity,
    read_flag,
    read_name,
    read_quantity,
    read_taint,
)
from akash_sim.model.cluster import PASSTHROUGH_GPU, KubernetesView, Label, StorageClass
from akash_sim.model.finding import Code, Finding, InputError, Note, warning
from akash_sim.model.missing import Gap
from akash_sim.model.report import Kind
from akash_sim.model.rules import ProviderRules
from akash_sim.reading import Entries, Field, Findings
from akash_sim.source import tree
from akash_sim.source.json_text import scannable
from akash_sim.source.long_list import LongList
from akash_sim.source.text import Source, Span

NODE, POD, STORAGE_CLASS = KINDS = "Node", "Pod", "StorageClass"

_UNCOUNTED = re.compile(r"aliyun\.com/gpu-.+|nvidia\.com/mig-.+|nvidia\.com/.+\.shared")
_PRESSURES = ("MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable")
_CONTAINERS, _VOLUMES, _OVERHEAD = "containers", "volumes", "overhead"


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
        objects.add(item, item.entries()["kind"].text or listed)
    return objects.facts(top["items"].span, is_list=True, listed=listed)


def read_long_list(items: LongList, findings: Findings, asked_for: str | None) -> Facts:
    objects, start = _ObjectReader(findings, asked_for), Source(items.name, "").whole
    metadata = items.envelope.get("metadata")
    if isinstance(metadata, dict) and metadata.get("continue"):
        objects.warn_of_one_page(start)
    listed = str(items.envelope.get("kind", "")).removesuffix("List") or asked_for
    for value, source in items:
        kind = str(value.get("kind") or listed) if isinstance(value, dict) else None
        if kind == POD:  # there may be very many, so they get no tree
            objects.pods.add(value, source.whole)
        else:
            objects.add(Field(findings, tree.parse(scannable(source)).root), kind)
    return objects.facts(start, is_list=True, listed=listed)


class _ObjectReader:
    def __init__(self, findings: Findings, asked_for: str | None) -> None:
        self.findings = findings
        self.asked_for = asked_for
        self.nodes: list[NodeFacts] = []
        self.classes: dict[str, StorageClass] = {}
        self.pods = _Pods(findings)
        self.is_whole = True

    def add(self, field: Field, kind: str | None) -> None:
        if kind == NODE:
            self.nodes.append(_node(field.entries()))
        elif kind == STORAGE_CLASS:
            self.classes.update([_storage_class(field.entries())])
        elif kind == POD and field.node:
            self.pods.add(tree.as_json_value(field.node), field.span)
        else:
            message = "of kubectl's objects, only nodes, pods and storage classes are read"
            finding = Finding(Code.UNRECOGNISED_FILE, message, field.span, quotes_line=False)
            raise InputError(finding)

    def warn_of_one_page(self, span: Span) -> None:
        self.is_whole = False
        self._warn(Code.ONE_PAGE, "this is one page of a longer list", span)

    def _warn(self, code: Code, message: str, span: Span, remedy: Note | None = None) -> None:
        self.findings.add(warning(code, message, span, remedy, quotes_line=False))

    def facts(self, span: Span, *, is_list: bool, listed: str | None = None) -> Facts:
        present = {NODE: self.nodes, POD: self.pods.count, STORAGE_CLASS: self.classes}
        kinds = {kind for kind in KINDS if present[kind] or kind == listed}
        if not kinds:
            self._warn(Code.IGNORED, "this list is empty, and does not say of what", span)
        # Every cluster has pods in several namespaces.
        seem_few = self.asked_for is None and len(self.pods.namespaces) == 1
        if seem_few:
            message = "these pods are all of one namespace, so more may be in use than they show"
            remedy = Note("list them all with:", ["kubectl get pods -A -o json"])
            self._warn(Code.PARTIAL_INPUT, message, span, remedy)

        gaps = set()
        if STORAGE_CLASS in kinds and not (is_list and self.is_whole):
            gaps.add(Gap.OTHER_CLASSES)
        if NODE in kinds and not self.is_whole:
            gaps.add(Gap.OTHER_NODES)
        return Facts(
            kind=Kind.KUBECTL,
            gaps=frozenset(gaps),
            pods_are_all=self.is_whole and not seem_few,
            nodes=Stated(tuple(self.nodes), span) if NODE in kinds else None,
            pods=Stated(self.pods.requests, span) if POD in kinds else None,
            storage_classes=Stated(self.classes, span) if STORAGE_CLASS in kinds else None,
        )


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


def with_requests(node: NodeFacts, requests: Mapping[str, int]) -> NodeFacts:
    gpus = max(0, sum(requests.get(key, 0) for key in GPU_RESOURCES))
    view = evolve(node.kubernetes or KubernetesView(), gpus_requested=gpus)
    return evolve(node, allocated=requests, kubernetes=view)


class _Pods:
    """What the pods on each node request, as the inventory operator sums it."""

    def __init__(self, findings: Findings) -> None:
        self.count = 0
        self.requests: Counter[PodRequest] = Counter()
        self.namespaces: set[str] = set()
        self._findings = findings

    def add(self, pod: Any, span: Span) -> None:
        self.count += 1
        try:
            self.namespaces.add(str(_nested(pod, "metadata", "namespace")))
            for request, quantity in _requests(pod):
                amount = parse_quantity(quantity, request.resource)
                if amount is None:
                    self._refuse("a request of this pod is not a Kubernetes quantity", span)
                self.requests[request] += amount or 0
        except (AttributeError, TypeError):
            self._refuse("this pod is not laid out as Kubernetes prints one", span)

    def _refuse(self, message: str, span: Span) -> None:
        self._findings.add(Finding(Code.INVALID_VALUE, message, span, quotes_line=False))


def _nested(value: Any, *keys: str) -> Any:
    for key in keys:
        value = (value or {}).get(key)
    return value or {}


def _requests(pod: Any) -> Iterator[tuple[PodRequest, str]]:
    """Yield a scheduled pod's requests. As the operator does, leave out its init containers."""
    spec, status = _nested(pod, "spec"), _nested(pod, "status")
    node, is_running = _nested(spec, "nodeName"), status.get("phase") == "Running"
    is_scheduled = any(
        condition.get("type") == "PodScheduled" and condition.get("status") == "True"
        for condition in _nested(status, "conditions")
    )
    if not node or not is_scheduled:
        return

    in_memory = [
        volume["emptyDir"]["sizeLimit"]
        for volume in _nested(spec, "volumes")
        if _nested(volume, "emptyDir", "medium") == "Memory"
        and _nested(volume, "emptyDir", "sizeLimit")
    ]
    for container in _nested(spec, "containers"):
        for resource, quantity in _nested(container, "resources", "requests").items():
            yield PodRequest(node, is_running, _CONTAINERS, resource), quantity
        for size in in_memory:  # once for each container, though they share the volume
            yield PodRequest(node, is_running, _VOLUMES, MEMORY), size
    for resource, quantity in _nested(spec, "overhead").items():
        yield PodRequest(node, is_running, _OVERHEAD, resource), quantity


def usage_by_node(requests: Counter[PodRequest], rules: ProviderRules) -> dict[str, Counter[str]]:
    counts = {
        _CONTAINERS: True,
        _VOLUMES: rules.ram_volumes_use_memory,
        _OVERHEAD: rules.pod_overhead_counts,
    }
    usage: dict[str, Counter[str]] = {}
    for request, amount in requests.items():
        if counts[request.part] and (request.is_running or not rules.only_running_pods_count):
            usage.setdefault(request.node, Counter())[request.resource] += amount
    return usage
