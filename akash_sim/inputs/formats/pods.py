"""What pods request of their nodes.

Pods are read from plain values and never quoted: their lists are large, and hold secrets.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from akash_sim.inputs.deployed.objects import component_of
from akash_sim.inputs.facts import CPU, EPHEMERAL_STORAGE, GPU_RESOURCES, MEMORY, PodRequest
from akash_sim.inputs.values import parse_quantity
from akash_sim.model.cluster import Holder, Resource
from akash_sim.model.finding import Code, Finding
from akash_sim.model.rules import ProviderRules
from akash_sim.source.text import Span

_CONTAINERS, _VOLUMES, _OVERHEAD = "containers", "volumes", "overhead"
_RESOURCES = {
    CPU: Resource.CPU,
    MEMORY: Resource.MEMORY,
    EPHEMERAL_STORAGE: Resource.EPHEMERAL,
    **dict.fromkeys(GPU_RESOURCES, Resource.GPU),
}
_FINISHED = {"Succeeded": "Completed", "Failed": "Failed"}


class Pods:
    """What the pods on each node request, as the inventory operator sums it."""

    def __init__(self) -> None:
        self.requests: Counter[PodRequest] = Counter()
        self.namespaces: set[str] = set()
        self.holders: list[Holder] = []
        self.odd: list[list[Finding]] = []  # the fault of each pod that is not counted

    def add(self, pod: Any, span: Span) -> None:
        try:
            namespace = str(_nested(pod, "metadata", "namespace"))
            amounts = [(key, parse_quantity(text, key.resource)) for key, text in _requests(pod)]
            if any(amount is None for _, amount in amounts):
                self._refuse("a request of this pod is not a Kubernetes quantity", span)
                return
            held: Counter[Resource] = Counter()
            for request, amount in amounts:
                self.requests[request] += amount or 0
                if amount and request.part == _CONTAINERS and request.resource in _RESOURCES:
                    held[_RESOURCES[request.resource]] += amount
            if held and (Resource.GPU in held or pod["status"].get("phase") in _FINISHED):
                self.holders.append(_holder(pod, held))
            self.namespaces.add(namespace)
        except (AttributeError, TypeError):
            self._refuse("this pod is not laid out as Kubernetes prints one", span)

    def _refuse(self, message: str, span: Span) -> None:
        self.odd.append([Finding(Code.INVALID_VALUE, message, span, quotes_line=False)])


def is_of_a_chart(pod: Any) -> bool:
    """Tell whether this is the pod of a provider or of one of its operators."""
    try:
        metadata = _nested(pod, "metadata")
        names = (str(metadata.get(key)) for key in ("namespace", "name"))
        return component_of(next(names), next(names), _nested(metadata, "labels")) is not None
    except AttributeError:
        return False  # `Pods.add` refuses it


def _holder(pod: Any, held: Counter[Resource]) -> Holder:
    metadata, status = _nested(pod, "metadata"), pod["status"]
    finished_as = _FINISHED.get(status.get("phase"))
    return Holder(
        namespace=str(metadata.get("namespace")),
        name=str(metadata.get("name")),
        node=str(pod["spec"]["nodeName"]),
        amounts=held,
        finished_as=finished_as and str(status.get("reason") or finished_as),
    )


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
