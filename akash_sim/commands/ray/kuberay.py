"""A RayCluster, RayJob or RayService: the nodes that KubeRay's operator would start."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress

from attrs import evolve

from akash_sim.commands.ray.cluster import (
    CPU,
    GPU,
    MEMORY,
    ONE,
    Group,
    Node,
    PlannedCluster,
    in_units,
)
from akash_sim.commands.ray.stated import are_amounts, parse_amount
from akash_sim.inputs.values import read_count, read_flag, read_name, read_quantity
from akash_sim.model.finding import Code
from akash_sim.model.quantity import kubernetes_quantity
from akash_sim.reading import Entries, Field
from akash_sim.records import frozen

CLUSTER_KEYS = {"RayCluster": None, "RayJob": "rayClusterSpec", "RayService": "rayClusterConfig"}

_GPU_KEY = re.compile(r".*gpu|nvidia\.com/mig-\d+g\.\d+gb", re.IGNORECASE)
_START_PARAMETERS = {CPU: "num-cpus", GPU: "num-gpus", MEMORY: "memory"}
_DEVICES = {"google.com/tpu": "TPU", "aws.amazon.com/neuroncore": "neuron_cores"}
_NO_LIMIT = 2**31 - 1


@frozen
class PodGroup:
    """The head, or a worker group, as the manifest has it."""

    name: str
    entries: Entries
    count: int
    most: int
    is_head: bool

    @property
    def pod(self) -> Entries:
        return self.entries["template"].entries()["spec"].entries()

    @property
    def container(self) -> Entries:
        """The pod's first container, which is the only one that counts."""
        containers = self.pod["containers"]
        if not containers.items():
            containers.refuse_value("a list with Ray's container first")
        return next((item.entries() for item in containers.items()), Entries(containers))

    def figures(self, part: str) -> Entries:
        return self.container["resources"].entries()[part].entries()

    @property
    def gpus(self) -> int:
        """The pod's GPU limit. Of several, the first by name that is not zero counts."""
        limits = self.figures("limits")
        counts = (read_quantity(limits[key]) for key in sorted(limits) if _GPU_KEY.fullmatch(key))
        return next(filter(None, counts), 0)


def cluster_spec(top: Entries) -> Entries:
    spec, key = top["spec"].entries(), CLUSTER_KEYS[top["kind"].text]
    if key and not spec[key].is_set:
        expected = "the cluster; for a job on another cluster, give that one's manifest"
        spec[key].refuse_value(expected)
        top.owner.findings.accepted()  # all else would be missing too
    return spec[key].entries() if key else spec


def pod_groups(spec: Entries) -> Iterator[PodGroup]:
    if not spec["headGroupSpec"].is_set:
        spec["headGroupSpec"].refuse_value("the head's template")
        spec.owner.findings.accepted()  # all else would be missing too
    yield PodGroup("head", spec["headGroupSpec"].entries(), 1, 1, is_head=True)
    for entries in (item.entries() for item in spec["workerGroupSpecs"].items()):
        replicas, least, most, hosts = (
            read_count(entries[key])
            for key in ("replicas", "minReplicas", "maxReplicas", "numOfHosts")
        )
        most = _NO_LIMIT if most is None else most
        hosts = 0 if read_flag(entries["suspend"]) else hosts or 1
        count = min(max(replicas or 0, least or 0), most)
        name = read_name(entries["groupName"], "the name of the group")
        yield PodGroup(name, entries, count * hosts, most * hosts, is_head=False)


def read_kuberay(top: Entries) -> PlannedCluster:
    spec = cluster_spec(top)
    switch = spec["enableInTreeAutoscaling"]
    return PlannedCluster(
        groups=tuple(_group(pods, top) for pods in pod_groups(spec)),
        autoscales=bool(read_flag(switch)),
        is_kuberay=True,
        span=spec["workerGroupSpecs"].key_span,
        autoscaling_span=(switch if switch.is_present else spec["headGroupSpec"]).key_span,
        ray_version=spec["rayVersion"].scalar().text or None,
    )


def _group(pods: PodGroup, top: Entries) -> Group:
    overrides = _overrides(pods)
    amounts = _of_the_container(pods) | {name: units for name, (units, _) in overrides.items()}
    unknown = frozenset({CPU, MEMORY} - amounts.keys())
    shape = Node(name=pods.name, total=amounts, unknown=unknown, hides_types=True)
    if own := _own_command(pods, top):
        message = (
            f"`{pods.name}` starts Ray by a command of its own, so its resources are not known"
        )
        own.warn(Code.PARTIAL_INPUT, message, "`ray status -v` shows them", own.key_span)
        shape, overrides = evolve(shape, total={}, unknown=frozenset({"*"})), {}
    most = pods.entries["maxReplicas"]
    return Group(
        shape=shape,
        count=pods.count,
        most=pods.most,
        is_head=pods.is_head,
        most_span=most.span if most.is_set else None,
        gpus_held=pods.gpus,
        gpus_span=overrides[GPU][1].span if GPU in overrides else None,
    )


def _own_command(pods: PodGroup, top: Entries) -> Field | None:
    owners = (top, pods.entries["template"].entries())
    annotations = (owner["metadata"].entries()["annotations"].entries() for owner in owners)
    switches = [entries["ray.io/overwrite-container-cmd"] for entries in annotations]
    for key in ("command", "args"):
        if "ray start" in " ".join(pods.container[key].texts()):
            return pods.container[key]
    return next((switch for switch in switches if switch.text.lower() == "true"), None)


def _of_the_container(pods: PodGroup) -> dict[str, int]:
    limits, requests = pods.figures("limits"), pods.figures("requests")
    millicores = read_quantity(limits["cpu"], "cpu") or read_quantity(requests["cpu"], "cpu")
    figures = {
        CPU: math.ceil((millicores or 0) / 1000),
        MEMORY: read_quantity(limits["memory"]),
        GPU: pods.gpus,
        **{name: read_quantity(limits[key]) for key, name in _DEVICES.items()},
    }
    return {name: amount * ONE for name, amount in figures.items() if amount}


def _overrides(pods: PodGroup) -> dict[str, tuple[int, Field]]:
    """Return the amounts in the group's `resources` or `rayStartParams`, each with its place."""
    parameters, own = pods.entries["rayStartParams"].entries(), pods.entries["resources"]
    clashing = [key for key in (*_START_PARAMETERS.values(), "resources") if key in parameters]
    if own.entries() and clashing:
        message = f"KubeRay refuses `resources` beside `rayStartParams.{clashing[0]}`"
        own.refuse(Code.CONFLICT, message, "keep one of the two")

    fields = {name: parameters[key] for name, key in _START_PARAMETERS.items() if key in parameters}
    for key, entry in own.entries().items():
        known = {"cpu": CPU, "memory": MEMORY}.get(key.lower())
        fields[known or (GPU if _GPU_KEY.fullmatch(key) else key)] = entry
    amounts = {name: (_amount(name, field), field) for name, field in fields.items()}
    custom = parameters["resources"]
    return {name: (amount, custom) for name, amount in _custom(custom).items()} | amounts


def _amount(name: str, field: Field) -> int:
    millis = kubernetes_quantity(field.text, 1000)
    amount = parse_amount(field.text) if millis is None else millis / 1000
    if amount is None or amount < 0:
        field.refuse_value("a number that is not negative")
        return 0
    return math.ceil(amount) * ONE if name == CPU else in_units(amount)


def _custom(field: Field) -> dict[str, int]:
    """Read `rayStartParams.resources`. It is pasted into a shell, so it needs quotes of its own."""
    text = field.text.strip()
    if not field.is_set:
        return {}
    remedy = """write it as in `'"{\\"name\\": 1}"'`"""
    if len(text) < 2 or text[0] not in "\"'" or text[-1] != text[0]:
        message = (
            "the shell mangles `resources` that have no quotes of their own, and Ray does not start"
        )
        field.refuse(Code.INVALID_VALUE, message, remedy)
        return {}

    with suppress(ValueError, RecursionError):
        amounts = json.loads(text[1:-1].replace("\\", ""))
        if are_amounts(amounts) and all(amount >= 0 for amount in amounts.values()):
            return {name: in_units(amount) for name, amount in amounts.items()}
    message = "`resources` must be JSON with a number for each name"
    field.refuse(Code.INVALID_VALUE, message, remedy)
    return {}
