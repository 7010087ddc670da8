"""Room that the inventory counts as taken, and that no end of a lease will free."""

import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from attrs import evolve

from akash_sim.diagnose.hardware.nodes import RESTART
from akash_sim.diagnose.running.commands import RESTART_PROVIDER
from akash_sim.engine.placement import Room
from akash_sim.model.cluster import Cluster, Holder, Node, Resource, StuckReservations
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.placement import Need
from akash_sim.model.wording import counted, listed

_MOST_PODS = 4
_WORTH_A_WARNING = 0.1  # of a node's CPU or memory: every cluster has a few finished jobs

_Amounts = Mapping[Resource, int]


def held_room(cluster: Cluster) -> Iterator[Finding]:
    """Yield what is held for nothing, whatever the order."""
    if nodes := [node for node in cluster.included_nodes if _loses_much(node)]:
        has_gpus = any(_held_by_finished(node)[Resource.GPU] for node in nodes)
        yield evolve(
            _finished_pods(nodes), severity=Severity.ERROR if has_gpus else Severity.WARNING
        )

    over = [node for node in cluster.included_nodes if _gpus_without_a_pod(node)]
    unowned = sum(map(_gpus_without_a_pod, over)) - cluster.open_bid_gpus
    if unowned > 0:
        yield _held_by_nothing(unowned, over)
    if cluster.stuck:
        # One status cannot tell it from a lease that was won a minute ago.
        is_seen = over and cluster.stuck.of_leases and cluster.stuck.amounts[Resource.GPU]
        finding = _stuck(cluster.stuck, over)
        yield evolve(finding, severity=Severity.WARNING if is_seen else Severity.NOTE)


def what_keeps_out(need: Need, cluster: Cluster) -> Finding | None:
    """Return the room that is held for nothing, if the replicas would fit once it is let go."""
    if nodes := _that_would_fit(need, cluster, _held_by_finished):
        return _finished_pods(nodes)
    stuck = cluster.stuck
    if stuck and (nodes := _that_would_fit(need, cluster, lambda node: _held_by(stuck, node))):
        return _stuck(stuck, nodes)
    return None


def _that_would_fit(need: Need, cluster: Cluster, held: Callable[[Node], _Amounts]) -> list[Node]:
    """Return the nodes on which letting go of what is `held` makes all the replicas fit."""
    holding = {node.name: node for node in cluster.included_nodes if any(held(node).values())}
    if not holding:
        return []
    trial = Room(tuple(_freed(node, held(node)) for node in cluster.included_nodes)).place(need)
    return [holding[name] for name in trial.nodes if name in holding and trial.is_complete]


def _freed(node: Node, amounts: _Amounts) -> Node:
    supplies = {
        resource: evolve(
            supply, allocated=max(0, (supply.allocated or 0) - amounts.get(resource, 0))
        )
        for resource, supply in node.supplies.items()
    }
    return evolve(node, supplies=supplies)


def _held_by_finished(node: Node) -> Counter[Resource]:
    finished = (Counter(pod.amounts) for pod in node.holders if pod.finished_as)
    return sum(finished, Counter())


def _loses_much(node: Node) -> bool:
    return any(
        resource is Resource.GPU
        or amount >= _WORTH_A_WARNING * (node.supplies[resource].total or 0)
        for resource, amount in _held_by_finished(node).items()
    )


def _held_by(stuck: StuckReservations, node: Node) -> _Amounts:
    """Return the most that they can hold on a node. A status does not say where they are."""
    if node.kubernetes is None or node.kubernetes.gpus_requested is None:
        return stuck.amounts
    gpus = min(stuck.amounts[Resource.GPU], _gpus_without_a_pod(node))
    return {**stuck.amounts, Resource.GPU: gpus}


def _gpus_without_a_pod(node: Node) -> int:
    if node.kubernetes is None or node.kubernetes.gpus_requested is None:
        return 0
    return max(0, (node.supplies[Resource.GPU].allocated or 0) - node.kubernetes.gpus_requested)


def _names(nodes: Sequence[Node]) -> str:
    return listed((node.name for node in nodes), most=3)


def describe_holder(pod: Holder) -> str:
    """Name a pod with its GPUs or, if it has none, with its CPU and memory."""
    shown = (Resource.CPU, Resource.MEMORY)
    others = (f"{key.format(pod.amounts[key])} {key.value}" for key in shown if key in pod.amounts)
    holds = counted(pod.gpus, "GPU") if pod.gpus else listed(others) or "disk"
    state = f" ({pod.finished_as})" if pod.finished_as else ""
    return f"{pod.namespace}/{pod.name}{state} holds {holds}"


def _finished_pods(nodes: Sequence[Node]) -> Finding:
    pods = [pod for node in nodes for pod in node.holders if pod.finished_as]
    pods.sort(key=lambda pod: (-pod.gpus, -pod.amounts.get(Resource.CPU, 0)))
    shown, gpus = pods[:_MOST_PODS], sum(pod.gpus for pod in pods)
    commands = [
        shlex.join(["kubectl", "-n", pod.namespace, "delete", "pod", pod.name]) for pod in shown
    ]
    if len(pods) > len(shown):
        commands += (
            f"kubectl delete pods -A -l akash.network=true --field-selector status.phase={phase}"
            for phase in ("Failed", "Succeeded")
        )
    what = counted(gpus, "GPU") if gpus else "room"
    return Finding(
        Code.HELD_BY_FINISHED_PODS,
        f"the inventory counts {what} on {_names(nodes)} for {counted(len(pods), 'finished pod')}",
        notes=[Note("a pod counts until it is deleted:", rows=map(describe_holder, shown))],
        help=[Note("the operator can delete what has finished:", commands)],
    )


def _stuck(stuck: StuckReservations, nodes: Sequence[Node]) -> Finding:
    place = f" on {_names(nodes)}" if nodes else ""
    if stuck.of_leases:
        message = f"a running lease is counted twice{place}: by its pods, and by its reservation"
        note = (
            f"The status has {counted(stuck.count, 'pending reservation')} beyond its open bids, "
            "and a lease with no active one. That is normal only while a lease's pods start."
        )
        remedy = "if its pods are ready and it stays so, restart the provider:"
    else:
        message = f"room{place} is held by {counted(stuck.count, 'reservation')} with no open bid"
        note = "That is normal only in the five minutes that a won lease waits for its manifest."
        remedy = "if it stays so, restart the provider:"
    help = [Note(remedy, [RESTART_PROVIDER])]
    return Finding(
        Code.RESERVATIONS_STUCK, message, stuck.span, notes=[note], help=help, quotes_line=False
    )


def _held_by_nothing(gpus: int, nodes: Sequence[Node]) -> Finding:
    first, finished = nodes[0], "kubectl get pods -A --field-selector status.phase!=Running"
    return Finding(
        Code.GPU_HELD_BY_NOTHING,
        f"the provider holds {counted(gpus, 'GPU')} on {_names(nodes)} that no pod or open bid has",
        first.supplies[Resource.GPU].span or first.span,
        severity=Severity.WARNING,
        notes=["A dropped reservation keeps its GPUs until the next inventory update."],
        help=[
            Note(
                "finished pods count too, and `describe nodes` omits them; delete any:", [finished]
            ),
            Note("if it stays so, restart the inventory operator:", [RESTART]),
        ],
    )
