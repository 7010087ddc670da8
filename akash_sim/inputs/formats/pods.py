"""What the pods on each node request, as the inventory operator sums it.

Pods are read from plain values and never quoted: their lists are large, and hold secrets.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from akash_sim.inputs.facts import MEMORY, Request
from akash_sim.inputs.values import parse_quantity
from akash_sim.model.finding import Code, Finding, Note, warning
from akash_sim.model.rules import ProviderRules
from akash_sim.reading import Findings
from akash_sim.source.text import Span

_CONTAINERS, _VOLUMES, _OVERHEAD = "containers", "volumes", "overhead"


class Pods:
    def __init__(self, findings: Findings) -> None:
        self.count = 0
        self._findings = findings
        self.requests: Counter[Request] = Counter()
        self._namespaces: set[str] = set()

    def add(self, pod: Any, span: Span) -> None:
        self.count += 1
        try:
            self._namespaces.add(str(_at(pod, "metadata", "namespace")))
            for request, quantity in _requests(pod):
                amount = parse_quantity(quantity, request.resource)
                if amount is None:
                    self._refuse("a request of this pod is not a Kubernetes quantity", span)
                self.requests[request] += amount or 0
        except (AttributeError, TypeError):
            self._refuse("this pod is not laid out as Kubernetes prints one", span)

    def _refuse(self, message: str, span: Span) -> None:
        self._findings.add(Finding(Code.INVALID_VALUE, message, span, quotes_line=False))

    def are_of_one_namespace(self, span: Span) -> bool:
        """Warns if so: every cluster has pods in several."""
        if len(self._namespaces) == 1:
            self._findings.add(
                warning(
                    Code.PARTIAL_INPUT,
                    "these pods are all of one namespace, so more may be in use than they show",
                    span,
                    Note("list them all with:", ["kubectl get pods -A -o json"]),
                    quotes_line=False,
                )
            )
        return len(self._namespaces) == 1


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = (value or {}).get(key)
    return value or {}


def _requests(pod: Any) -> Iterator[tuple[Request, str]]:
    """Init containers are left out, as the operator leaves them out."""
    spec, status = _at(pod, "spec"), _at(pod, "status")
    node, is_running = _at(spec, "nodeName"), status.get("phase") == "Running"
    is_scheduled = any(
        each.get("type") == "PodScheduled" and each.get("status") == "True"
        for each in _at(status, "conditions")
    )
    if not node or not is_scheduled:
        return

    in_memory = [
        volume["emptyDir"]["sizeLimit"]
        for volume in _at(spec, "volumes")
        if _at(volume, "emptyDir", "medium") == "Memory" and _at(volume, "emptyDir", "sizeLimit")
    ]
    for container in _at(spec, "containers"):
        for resource, quantity in _at(container, "resources", "requests").items():
            yield Request(node, is_running, _CONTAINERS, resource), quantity
        for size in in_memory:  # once for each container, though they share the volume
            yield Request(node, is_running, _VOLUMES, MEMORY), size
    for resource, quantity in _at(spec, "overhead").items():
        yield Request(node, is_running, _OVERHEAD, resource), quantity


def usage_by_node(requests: Counter[Request], rules: ProviderRules) -> dict[str, Counter[str]]:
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
