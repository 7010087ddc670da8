"""Findings about the pods of the provider and of its operators."""

import shlex
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from attrs import evolve

from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.installation import Component, Installation, LastRun, Part, PodState, Trouble
from akash_sim.model.provider import Provider
from akash_sim.model.wording import counted, listed

_CHARTS = {
    Component.PROVIDER: "akash/provider",
    Component.INVENTORY: "akash/akash-inventory-operator",
    Component.HOSTNAME: "akash/akash-hostname-operator",
    Component.IP: "akash/akash-ip-operator",
}
_LIVENESS_KILLS_AFTER = range(240, 400)  # seconds: its first probe, then the grace period
_MANY_RESTARTS = 3
_SHORT_RUN = timedelta(minutes=15)


def about_pods(provider: Provider) -> Iterator[Finding]:
    """Yield why the provider does not bid, then lesser troubles. None of them is an error yet."""
    installation = provider.installation
    if installation is None:
        return
    if not installation.parts:
        message = f"no provider or operator is installed in `{installation.namespace}`"
        remedy = "if it should be, check that these objects are of the right cluster"
        yield warning(Code.MISSING_FACT, message, remedy=remedy)

    down = provider.components_down
    for component in down:
        yield _not_running(component, installation)
    for component, part in installation.parts.items():
        if component is Component.DISCOVERY:
            yield from _discovery_troubles(part, installation)
        elif component not in down:
            for pod in part.pods:
                yield from _outdated(pod, installation)
                yield from _restarts(pod, installation)


def _kubectl(installation: Installation, *arguments: str) -> str:
    return shlex.join(["kubectl", "-n", installation.namespace, *arguments])


def _not_running(component: Component, installation: Installation) -> Finding:
    part, notes = installation.parts.get(component), []
    remedies: list[Note | str]
    if part is None:
        state, remedies = "is not installed", [f"install the chart `{_CHARTS[component]}`"]
    elif part.wanted == 0:
        scale = _kubectl(installation, "scale", part.workload or "", "--replicas=1")
        state, remedies = "is scaled to zero", [Note("when the maintenance is over:", [scale])]
    elif not part.pods:
        describe = _kubectl(installation, "describe", part.workload or "")
        state, remedies = "has no pod that is available", [Note("see why:", [describe])]
    else:
        pod = part.pods[0]
        what, cause, remedy = _trouble_of(pod, component, installation)
        state, notes, remedies = f"is down, as its pod {pod.name} {what}", [cause], [remedy]
        if component is Component.PROVIDER and pod.is_outdated:
            why = "it has older settings, as `helm upgrade` replaces no pod that is not ready; "
            delete = _kubectl(installation, "delete", "pod", pod.name)
            remedies.append(Note(f"{why}if that upgrade was the correction:", [delete]))
        elif component is Component.PROVIDER:
            remedies.append("a restart cures nothing until the cause is mended")
    if component is Component.IP:
        remedies.append("or set `ipoperator: false`, and sell no IPs")

    is_provider = component is Component.PROVIDER
    return Finding(
        Code.PROVIDER_NOT_RUNNING if is_provider else Code.OPERATOR_DOWN,
        f"{component.value} {state}",
        (part.pods[0].span if part.pods else part.span) if part else None,
        severity=Severity.WARNING,
        notes=[*notes, None if is_provider else _effect_of(component)],
        help=remedies,
    )


def _effect_of(operator: Component) -> str:
    if operator is Component.INVENTORY:
        return "Without it the provider has no current inventory to bid from."
    return "A provider that starts without it waits for it, and looks at no order."


def _trouble_of(
    pod: PodState, component: Component, installation: Installation
) -> tuple[str, str | None, Note]:
    """Return what the pod does, its likely cause, and the next step."""
    describe = Note("see why:", [_kubectl(installation, "describe", "pod", pod.name)])
    log = _kubectl(installation, "logs", pod.name, "-c", pod.container)
    reads = "; `akash-sim logs` reads it" if component is Component.PROVIDER else ""
    restarts = f" after {counted(pod.restarts, 'restart')}" if pod.restarts else ""
    state = f"is in {pod.status}{restarts}"
    match pod.trouble:
        case Trouble.UNSCHEDULED:
            said = f"Kubernetes says: {pod.message[:300]}" if pod.message else None
            return "is Pending, with no node to run on", said, describe
        case Trouble.NO_IMAGE:
            return state, "Its image cannot be pulled.", Note("check `image.tag` in the values")
        case Trouble.INIT_WAITS:
            cause = "If it has done so for minutes, it is waiting for the RPC node."
            return "still runs its init container", cause, Note(f"see its log{reads}:", [log])
        case Trouble.INIT_FAILS:
            cause = "That is mostly the key, `from`, the RPC node or the wallet's balance."
            return state, cause, Note(f"the log of its init container says why{reads}:", [log])
        case Trouble.CRASHES:
            previous = Note(f"the log of its last run says why{reads}:", [f"{log} --previous"])
            return state, _how_it_ended(pod.last_run) if pod.last_run else None, previous
        case _:
            return f"is not ready ({pod.status})", None, describe


def _how_it_ended(run: LastRun) -> str:
    if run.reason == "OOMKilled":
        return "It was last killed for using more than its memory limit."
    meaning = {"1": ", on an error", "2": ", which is a panic"}.get(run.exit_code, "")
    if run.exit_code in ("137", "143") and int(run.seconds or 0) in _LIVENESS_KILLS_AFTER:
        meaning = " after about five minutes, most likely killed by its liveness probe"
    return f"It last ended with exit code {run.exit_code}{meaning}."


def _outdated(pod: PodState, installation: Installation) -> Iterator[Finding]:
    if pod.is_outdated:
        yield warning(
            Code.NOT_DEPLOYED,
            f"{pod.name} still runs with the settings of an earlier `helm upgrade`",
            pod.span,
            Note("see if it is being replaced:", [_kubectl(installation, "get", "pods")]),
        )


def _restarts(pod: PodState, installation: Installation) -> Iterator[Finding]:
    """Note many restarts. They draw a warning if the pod may only be between two crashes."""
    if pod.restarts < _MANY_RESTARTS or pod.last_run is None:
        return
    log = _kubectl(installation, "logs", pod.name, "-c", pod.container, "--previous")
    finding = warning(
        Code.POD_RESTARTS,
        f"{pod.name} runs, after {counted(pod.restarts, 'restart')}",
        pod.span,
        Note("the log of its last run says why:", [log]),
        notes=[_how_it_ended(pod.last_run)],
    )
    lasted, since = pod.last_run.seconds, pod.running_since
    was_short = lasted is not None and lasted < _SHORT_RUN.total_seconds()
    is_recent = since is not None and datetime.now(UTC) - since < _SHORT_RUN
    yield finding if was_short and is_recent else evolve(finding, severity=Severity.NOTE)


def _discovery_troubles(part: Part, installation: Installation) -> Iterator[Finding]:
    if troubled := [pod for pod in part.pods if pod.trouble]:
        first, nodes = troubled[0], listed((pod.node or pod.name for pod in troubled), most=3)
        what, cause, remedy = _trouble_of(first, Component.DISCOVERY, installation)
        message = f"hardware discovery does not run on {nodes}: its pod {what}"
        notes = [cause, "A node without it is not for sale."]
        yield warning(Code.NODE_NOT_IN_INVENTORY, message, first.span, remedy, notes=notes)
