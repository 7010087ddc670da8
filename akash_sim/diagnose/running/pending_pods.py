"""The provider bids, but Kubernetes would leave the pod Pending.

A bid heeds neither taints, nor labels, nor a card's health, and the pod does. Each is tested by
placing the order again on the nodes as Kubernetes sees them.
"""

import shlex
from collections.abc import Callable, Iterator
from operator import is_

from attrs import evolve

from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.hardware.nodes import RESTART
from akash_sim.engine.capacity import reserve
from akash_sim.engine.needs import TEE_PLATFORM_LABELS
from akash_sim.model.cluster import PASSTHROUGH_GPU, Node, Resource, Taint
from akash_sim.model.decision import Status
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.gpu import LABEL_PREFIX
from akash_sim.model.provider import Provider
from akash_sim.model.wording import listed, ticked

PENDING_CODES = (
    Code.ONLY_TAINTED_NODES_FIT,
    Code.SELECTOR_LABEL_MISSING,
    Code.TOO_FEW_HEALTHY_GPUS,
    Code.GPU_RESOURCE_DIFFERS,
)

_EXCLUDE_IT = "list it under `inventoryConfig.exclude.nodes` in the inventory operator's values"
_CORDON = "node.kubernetes.io/unschedulable"
_PRESSURES = {
    "node.kubernetes.io/disk-pressure": "disk space",
    "node.kubernetes.io/memory-pressure": "memory",
    "node.kubernetes.io/pid-pressure": "process ids",
}
_KATA = "katacontainers.io/kata-runtime"

_Words = Note | str
_AsKubernetesSees = Callable[[Node, Case], Node | None]


def will_not_run(case: Case, pod: str = "the pod") -> list[Finding]:
    """Return why the pod of this bid would stay Pending. `pod` is what the messages call it."""
    if not case.decision.offer:
        return []
    causes = (
        (_untainted, _tainted),
        (_labelled, _unlabelled),
        (_healthy, _unhealthy),
        (_of_the_right_resource, _wrong_resource),
    )
    if _fits(case, *(view for view, _ in causes)):
        return []
    # Each cause is named if it is enough by itself. If none is, it takes them all.
    enough = [(view, finding_for) for view, finding_for in causes if not _fits(case, view)]
    nodes = case.provider.cluster.included_nodes
    chosen = {name for offer in case.decision.offer for name in offer.nodes}

    findings = []
    for view, finding_for in enough or causes:
        affected = [node for node in nodes if view(node, case) is not node]
        if affected:
            among_chosen = [node for node in affected if node.name in chosen]
            cause = finding_for(among_chosen or affected, case)
            findings.append(evolve(cause, message=f"{pod} would stay Pending: {cause.message}"))
    return findings


def tainted_nodes(provider: Provider) -> list[Finding]:
    """Report tainted or closed nodes. Most clusters have a taint, so without GPUs it is a note."""
    included = provider.cluster.included_nodes
    nodes = [node for node in included if _repelling(node) or _is_closed(node)]
    if not nodes:
        return []
    is_all = len(nodes) == len(included)
    first = max(nodes, key=lambda node: (bool(node.cards), bool(short_of(node))))
    is_grave = first.cards or _is_closed(first) or short_of(first)
    severity = Severity.WARNING if is_grave else Severity.NOTE
    names = listed((node.name for node in nodes), most=3)
    message = f"a bid that fits only on {names} leaves its pod Pending"
    finding = _tainted([first])
    message += ", as it is cordoned or not Ready" if _is_closed(first) else ""
    return [evolve(finding, message=message, severity=Severity.ERROR if is_all else severity)]


def _fits(case: Case, *views: _AsKubernetesSees) -> bool:
    before = nodes = case.provider.cluster.included_nodes
    for view in views:
        nodes = tuple(seen for node in nodes if (seen := view(node, case)))
    if len(nodes) == len(before) and all(map(is_, nodes, before)):
        return True
    provider = evolve(case.provider, cluster=evolve(case.provider.cluster, nodes=nodes))
    return reserve(case.order, provider).step.status is not Status.FAIL


def _warning(code: Code, message: str, node: Node, note: _Words | None, remedy: _Words) -> Finding:
    span = node.kubernetes and node.kubernetes.span  # these causes are all Kubernetes' own
    return warning(code, message, span or node.span, notes=[note], remedy=remedy, quotes_line=False)


def _repelling(node: Node) -> list[Taint]:
    return [taint for taint in node.taints if taint.repels]


def short_of(node: Node) -> list[str]:
    """Return what Kubernetes has tainted the node for lacking."""
    return [_PRESSURES[taint.key] for taint in node.taints if taint.key in _PRESSURES]


def _is_closed(node: Node) -> bool:
    return node.kubernetes is not None and not node.kubernetes.schedulable


def _untainted(node: Node, case: Case) -> Node | None:
    return None if _repelling(node) or _is_closed(node) else node


def _tainted(nodes: list[Node], case: Case | None = None) -> Finding:
    first, names = nodes[0], listed((node.name for node in nodes), most=3)
    taints = [f"{taint.key}:{taint.effect}" for taint in _repelling(first)]
    is_kubernetes_own = any(
        taint.key.startswith("node.kubernetes.io/") and taint.key not in _PRESSURES
        for taint in _repelling(first)
    )
    if _is_closed(first) or is_kubernetes_own:  # it would put such a taint back
        is_cordoned = any(taint.key == _CORDON for taint in first.taints)
        action = ["uncordon"] if is_cordoned else ["describe", "node"]
        command = shlex.join(["kubectl", *action, first.name])
        message = f"it fits only with {names}, which is cordoned or not Ready"
        remedy = Note("to open it again:" if is_cordoned else "see why:", [command])
        return _warning(Code.NODE_NOT_READY, message, first, None, remedy)
    if lacking := listed(short_of(first)):
        describe = shlex.join(["kubectl", "describe", "node", first.name])
        return _warning(
            Code.ONLY_TAINTED_NODES_FIT,
            f"it fits only with {names}, tainted {ticked(taints)}",
            first,
            f"Kubernetes sets that taint while {first.name} is short of {lacking}, "
            "and puts it back if it is removed.",
            Note(f"free up {lacking} there; its conditions tell more:", [describe]),
        )
    removals = (f"{taint}-" for taint in taints)
    command = shlex.join(["kubectl", "taint", "node", first.name, *removals])
    return _warning(
        Code.ONLY_TAINTED_NODES_FIT,
        f"it fits only with {names}, tainted {ticked(taints)}",
        first,
        "The provider counts tainted nodes, and a tenant's pod tolerates no taint.",
        Note(f"{_EXCLUDE_IT}, or open it to tenants:", [command]),
    )


def _lacking_labels(node: Node, case: Case) -> Iterator[str]:
    """Yield the labels that the pod requires and the node lacks. Hand-written nodes lack none."""
    labels = {label.key: label.value for label in node.labels}
    offers = case.decision.offer or ()
    models = {card.model for card in node.cards}
    gpu_labels = [
        f"{LABEL_PREFIX}vendor.{offer.gpu.vendor}.model.{offer.gpu.model}"
        for offer in offers
        if offer.gpu and offer.gpu.model in models
    ]
    if node.kubernetes is None:
        return
    if not case.provider.rules.inventory_operator:
        yield from (f"{key}=true" for key in gpu_labels if labels.get(key) != "true")
        return

    needs = (placement.need for placement in case.decision.placements)
    classes = {name for need in needs for name in need.storage_classes}
    mounted = sorted(classes if node.storage_classes is None else classes & node.storage_classes)
    counted = gpu_labels + [f"akash.network/capabilities.storage.class.{name}" for name in mounted]
    switches = ["akash.network"]
    if case.order.tee and case.provider.rules.tee:
        held = [key for key in TEE_PLATFORM_LABELS if labels.get(key) == "true"]
        switches += [_KATA, *(held or TEE_PLATFORM_LABELS[:1])]
        switches += ["nvidia.com/cc.ready.state"] if case.order.tee == "cpu-gpu" else []
    yield from (f"{key}=true" for key in switches if labels.get(key) != "true")
    yield from (key for key in counted if not labels.get(key, "").lstrip("0").isdecimal())


def _labelled(node: Node, case: Case) -> Node | None:
    return None if any(_lacking_labels(node, case)) else node


def _unlabelled(nodes: list[Node], case: Case) -> Finding:
    first = nodes[0]
    lacking = list(dict.fromkeys(_lacking_labels(first, case)))
    remedy = Note("the inventory operator sets Akash's labels when it starts:", [RESTART])
    if not case.provider.rules.inventory_operator:
        command = shlex.join(["kubectl", "label", "node", first.name, "--overwrite", *lacking])
        remedy = Note("run:", [command])
    message = f"{first.name} lacks a label that it requires"
    note = Note("missing, or with another value:", lacking)
    return _warning(Code.SELECTOR_LABEL_MISSING, message, first, note, remedy)


def _healthy(node: Node, case: Case) -> Node | None:
    view, gpus = node.kubernetes, node.supplies[Resource.GPU]
    if view is None or view.gpus is None or view.gpus >= (gpus.total or 0):
        return node
    healthy = evolve(gpus, allocatable=view.gpus)
    return evolve(node, supplies={**node.supplies, Resource.GPU: healthy})


def _unhealthy(nodes: list[Node], case: Case) -> Finding:
    first = nodes[0]
    healthy = first.kubernetes.gpus if first.kubernetes else 0
    total = first.supplies[Resource.GPU].total
    return _warning(
        Code.TOO_FEW_HEALTHY_GPUS,
        f"the provider counts {total} GPUs on {first.name}, and only {healthy} are healthy",
        first,
        "Kubernetes makes only healthy cards allocatable.",
        Note("mend or reset the card, then restart the inventory operator:", [RESTART]),
    )


def _of_the_right_resource(node: Node, case: Case) -> Node | None:
    # The inventory has one count for both of NVIDIA's resources, and the pod asks for one.
    view, gpus = node.kubernetes, node.supplies[Resource.GPU]
    wants_gpus = any(unit.gpus for unit in case.order.units)
    is_kata = bool(case.order.tee and case.provider.rules.tee)
    if not (view and view.gpus and wants_gpus) or view.passthrough == is_kata:
        return node
    return evolve(node, supplies={**node.supplies, Resource.GPU: evolve(gpus, allocatable=0)})


def _wrong_resource(nodes: list[Node], case: Case) -> Finding:
    first = nodes[0]
    has, asks = "nvidia.com/gpu", PASSTHROUGH_GPU
    if first.kubernetes and first.kubernetes.passthrough:
        has, asks = asks, has
    return _warning(
        Code.GPU_RESOURCE_DIFFERS,
        f"it asks for `{asks}`, and {first.name} offers its GPUs as `{has}`",
        first,
        "The provider counts both alike.",
        f"only a TEE order can use `{PASSTHROUGH_GPU}`, and it can use no other",
    )
