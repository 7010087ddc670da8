"""An SDL with the resources of a KubeRay manifest's pods, to ask who would host them."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from akash_sim.commands.ray.kuberay import PodGroup, cluster_spec, pod_groups
from akash_sim.inputs.values import read_flag, read_quantity
from akash_sim.model.finding import Code, Finding, InputError, warning
from akash_sim.model.gpu_table import built_in_table
from akash_sim.model.money import UACT
from akash_sim.model.quantity import GI, exact_size
from akash_sim.model.wording import ticked
from akash_sim.reading import Entries, Field
from akash_sim.sdl import read_sdl
from akash_sim.source.text import Source

_HEADING = """\
# The resources of a Ray cluster, for `akash-sim bid` and `akash-sim market`. It does not start Ray.
# The route on port 80 is there only because an SDL must have one, and the ceilings are set high.
"""
_CEILING = 1_000_000
_DEFAULTS = {"cpu": (1000, "1"), "memory": (2 * GI, "2Gi"), "ephemeral-storage": (10 * GI, "10Gi")}
_GPU = "nvidia.com/gpu"
_MODEL_LABELS = ("nvidia.com/gpu.product", "cloud.google.com/gke-accelerator")
_OF_A_CONTAINER = ("command", "args", "env", "envFrom", "ports", "volumeMounts")
_OF_A_POD = ("initContainers", "volumes", "nodeSelector", "affinity", "tolerations")


def sdl_for(top: Entries) -> str:
    """Return the SDL. What it leaves behind goes to the reader's findings. Raises `InputError`."""
    spec = cluster_spec(top)
    groups: dict[str, PodGroup] = {}
    for pods in pod_groups(spec):
        if pods.count:
            groups[_service_name(pods.name, groups)] = pods
        else:
            _warn(pods.entries["groupName"], f"`{pods.name}` has no pods now, and is left out")
    if read_flag(autoscaling := spec["enableInTreeAutoscaling"]):
        _warn(autoscaling, "a lease does not autoscale: each group keeps its count")

    services: dict[str, Any] = {name: {"image": _image(pods)} for name, pods in groups.items()}
    services["head"]["expose"] = [{"port": 80, "to": [{"global": True}]}]
    pricing = {name: {"denom": UACT, "amount": _CEILING} for name in groups}
    document = {
        "version": "2.0",
        "services": services,
        "profiles": {
            "compute": {name: {"resources": _resources(pods)} for name, pods in groups.items()},
            "placement": {"dcloud": {"pricing": pricing}},
        },
        "deployment": {
            name: {"dcloud": {"profile": name, "count": pods.count}}
            for name, pods in groups.items()
        },
    }
    for pods in groups.values():
        _name_what_is_left(pods)
    top.owner.findings.accepted()
    text = _HEADING + yaml.safe_dump(document, sort_keys=False, default_flow_style=None)
    try:
        read_sdl(Source("the SDL", text))
    except InputError as error:
        messages = (f"Akash would refuse this cluster: {fault.message}" for fault in error.findings)
        faults = (Finding(Code.OUT_OF_BOUNDS, message, spec.owner.span) for message in messages)
        raise InputError(*faults) from None
    return text


def _warn(field: Field, message: str) -> None:
    finding = warning(Code.NOT_CARRIED_OVER, message, field.key_span, quotes_line=False)
    field.findings.add(finding)


def _service_name(group: str, taken: dict[str, PodGroup]) -> str:
    name = "-".join(re.findall("[a-z0-9]+", group.lower()))
    name = name if name[:1].isalpha() else f"group-{name}".rstrip("-")
    return f"{name}-{len(taken)}" if name in taken else name


def _image(pods: PodGroup) -> str:
    image = pods.container["image"]
    return image.text if image.text and not image.is_secret else "rayproject/ray"


def _figures(pods: PodGroup) -> Iterator[int]:
    """Yield CPU, memory and disk. An SDL's one figure is limit and request, so limits win."""
    limits, requests = pods.figures("limits"), pods.figures("requests")
    guessed = []
    for key, (default, spelt) in _DEFAULTS.items():
        amount = read_quantity(limits[key], key) or read_quantity(requests[key], key)
        guessed += [] if amount else [f"{key}: {spelt}"]
        yield amount or default
    if guessed:
        message = f"`{pods.name}` gives no figure, so it gets {ticked(guessed)}"
        _warn(pods.container["resources"], message)


def _resources(pods: PodGroup) -> dict[str, Any]:
    cpu, memory, disk = _figures(pods)
    resources: dict[str, Any] = {
        "cpu": {"units": f"{cpu}m" if cpu % 1000 else cpu // 1000},
        "memory": {"size": exact_size(memory)},
        "storage": {"size": exact_size(disk)},
    }
    limits = pods.figures("limits")
    for key in (key for key in limits if key not in (*_DEFAULTS, _GPU)):
        _warn(limits[key], f"an SDL cannot ask for `{key}`")
    if gpus := read_quantity(limits[_GPU]):
        selector = pods.pod["nodeSelector"].entries()
        products = (selector[key].text.removeprefix("nvidia-") for key in _MODEL_LABELS)
        models = [{"model": model} for model in map(built_in_table().respelt, products) if model]
        resources["gpu"] = {"units": gpus, "attributes": {"vendor": {"nvidia": models[:1]}}}
        if not models:
            _warn(limits[_GPU], f"`{pods.name}` names no GPU model, so it takes any NVIDIA card")
    return resources


def _name_what_is_left(pods: PodGroup) -> None:
    fields = [
        *(pods.entries[key] for key in ("rayStartParams", "resources")),
        *(pods.container[key] for key in _OF_A_CONTAINER),
        *(pods.pod[key] for key in _OF_A_POD),
    ]
    if left := [field for field in fields if field.is_set and (field.is_list or field.entries())]:
        keys = ticked((field.key_text for field in left), most=13)
        _warn(left[0], f"left behind of `{pods.name}`: {keys}")
    if len(pods.pod["containers"].items()) > 1:
        _warn(pods.pod["containers"], f"of `{pods.name}`, only the first container is carried over")
