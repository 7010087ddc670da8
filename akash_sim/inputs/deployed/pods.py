"""The health of a component, from the status of its pods and of their StatefulSet or Deployment."""

from collections.abc import Sequence
from datetime import UTC, datetime

from attrs import evolve

from akash_sim.inputs.deployed.objects import (
    POD,
    WORKLOADS,
    ChartObject,
    at,
    items_at,
    named,
    place_of,
)
from akash_sim.model.installation import LastRun, Part, PodState, Trouble
from akash_sim.reading import Field
from akash_sim.source.scalars import yaml_number

_NO_IMAGE = ("ImagePullBackOff", "ErrImagePull", "ErrImageNeverPull", "InvalidImageName")
_CRASH_LOOP = "CrashLoopBackOff"


def part_of(objects: Sequence[ChartObject]) -> Part | None:
    workload = next((found for found in objects if found.kind in WORKLOADS), None)
    pods = tuple(_pod(found, workload) for found in objects if found.kind == POD)
    if workload is None:
        return Part(pods=pods, span=pods[0].span) if pods else None

    status = workload.at("status")
    ready = _number(at(status, "availableReplicas")) or _number(at(status, "readyReplicas"))
    return Part(
        pods=pods,
        workload=f"{workload.kind.lower()}/{workload.name}",
        wanted=_number(workload.at("spec", "replicas")),
        available=(ready or 0) if status.is_present else None,  # Kubernetes leaves out a zero
        span=place_of(workload.at("metadata", "name").span),
    )


def is_outdated(pod: ChartObject, workload: ChartObject | None) -> bool:
    revision = pod.at("metadata", "labels", "controller-revision-hash").text
    latest = workload.at("status", "updateRevision").text if workload else ""
    return bool(revision and latest and revision != latest)


def _pod(pod: ChartObject, workload: ChartObject | None) -> PodState:
    status = pod.at("status")
    phase, conditions = at(status, "phase"), items_at(status, "conditions")
    state = PodState(
        name=pod.name,
        node=pod.at("spec", "nodeName").text,
        trouble=None,
        status=at(status, "reason").text or phase.text,
        is_outdated=is_outdated(pod, workload),
        span=place_of(phase.span),
    )
    if unscheduled := _unmet(conditions, "PodScheduled"):
        return evolve(state, trouble=Trouble.UNSCHEDULED, message=at(unscheduled, "message").text)
    if phase.text in ("Failed", "Succeeded"):
        return evolve(state, trouble=Trouble.NOT_READY)

    inits = (_with(state, found, True) for found in items_at(status, "initContainerStatuses"))
    containers = [_with(state, found, False) for found in items_at(status, "containerStatuses")]
    if troubled := next((found for found in (*inits, *containers) if found.trouble), None):
        return troubled
    if _unmet(conditions, "Ready") or phase.text in ("Pending", "Unknown"):
        return evolve(state, trouble=Trouble.NOT_READY)
    return max(containers, key=lambda found: found.restarts, default=state)


def _unmet(conditions: list[Field], kind: str) -> Field | None:
    condition = named(conditions, kind, key="type")
    return condition if condition and at(condition, "status").text != "True" else None


def _with(pod: PodState, container: Field, is_init: bool) -> PodState:
    """Return the pod's state as one of its containers shows it."""
    running, waiting, ended = (
        at(container, "state", key) for key in ("running", "waiting", "terminated")
    )
    reason = at(waiting if waiting.is_present else ended, "reason")
    last = ended if ended.is_present else at(container, "lastState", "terminated")
    pod = evolve(
        pod,
        container=at(container, "name").text,
        restarts=_number(at(container, "restartCount")) or 0,
        last_run=_last_run(last) if last.is_present else None,
        running_since=_time(at(running, "startedAt")),
    )

    has_failed = ended.is_present and not (is_init and _number(at(ended, "exitCode")) == 0)
    if reason.text in _NO_IMAGE:
        trouble = Trouble.NO_IMAGE
    elif reason.text == _CRASH_LOOP or has_failed:
        trouble = Trouble.INIT_FAILS if is_init else Trouble.CRASHES
    elif waiting.is_present:
        trouble = Trouble.NOT_READY
    elif is_init and running.is_present and not _runs_beside(container):
        trouble = Trouble.INIT_WAITS
    else:
        return pod
    status = ("Init:" if is_init else "") + (reason.text or "0/1")
    return evolve(pod, trouble=trouble, status=status, span=place_of(reason.span))


def _runs_beside(container: Field) -> bool:
    """Tell whether an init container is a sidecar, which runs for as long as its pod."""
    return at(container, "ready").text == "true"


def _last_run(ended: Field) -> LastRun:
    start, end = _time(at(ended, "startedAt")), _time(at(ended, "finishedAt"))
    seconds = (end - start).total_seconds() if start and end else None
    return LastRun(at(ended, "exitCode").text, at(ended, "reason").text, seconds)


def _number(field: Field) -> int | None:
    number = yaml_number(field.text[:20])
    return None if number is None else int(number)


def _time(field: Field) -> datetime | None:
    try:
        return datetime.fromisoformat(field.text).replace(tzinfo=UTC)
    except ValueError:
        return None
