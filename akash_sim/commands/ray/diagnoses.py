"""Why a demand is not placed, and what is odd about a cluster whatever the demand."""

import json
import shlex
from collections.abc import Callable, Iterator
from itertools import islice

from attrs import evolve

from akash_sim.commands.ray.cluster import CPU, GPU, MEMORY, ONE, Demand, Extent, Node, Setup
from akash_sim.commands.ray.decision import Fit, autoscaling_helps, decide
from akash_sim.commands.ray.lack_of_room import lack_of_room
from akash_sim.commands.ray.remedies import Diagnosis, Remedy
from akash_sim.model.decision import RayVerdict
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.fix import AddBeside, Rewrite
from akash_sim.model.wording import counted, listed, nearest, not_an_option, ticked

_MOST_UNDECLARED = 10
_OF_A_NODE = "node:"
_OTHER_ACCELERATORS = ("TPU", "neuron_cores", "HPU", "NPU")
_HAND_MADE = "accelerator_type_"
_OWN_NAMES = {  # by what people write for them, after Ray's options or Kubernetes
    **dict.fromkeys(("cpu", "cpus", "num_cpus"), CPU),
    **dict.fromkeys(("gpu", "gpus", "num_gpus", "nvidia.com/gpu"), GPU),
    **dict.fromkeys(("memory", "mem", "ram"), MEMORY),
}


def diagnose(setup: Setup, demand: Demand, fit: Fit) -> list[Diagnosis]:
    """Return the causes for a demand that does not fit, or that Ray reports as waiting anyway."""
    if causes := list(islice(_undeclared(setup, demand, fit), _MOST_UNDECLARED)):
        return causes
    missing, lack = list(_missing_workers(setup, demand)), lack_of_room(setup, demand, fit)
    # The manifest is not to blame if it would do as it stands, or if nothing is known to be short.
    would_do = missing and decide(evolve(setup, live=None), demand).verdict is RayVerdict.PLACED
    if would_do or (fit.verdict is RayVerdict.UNKNOWN and not demand.reported):
        return [*missing, lack]
    hidden = (*_hidden_gpus(setup, demand), *_mistaken_cards(setup, demand))
    return [*hidden, *missing, lack, *_no_autoscaling(setup, demand)]


def about_the_cluster(setup: Setup) -> list[Finding]:
    checks = (_hidden_gpus, _missing_workers, _no_autoscaling)
    findings = (finding for check in checks for finding, _ in check(setup, None))
    return [evolve(finding, severity=Severity.WARNING) for finding in findings]


def _undeclared(setup: Setup, demand: Demand, fit: Fit) -> Iterator[Diagnosis]:
    if not fit.nodes or fit.extent is Extent.ONE:
        return
    nodes = [*fit.nodes, *(group.shape for group in (setup.plan.groups if setup.plan else ()))]
    declared = sorted({name for node in nodes for name, total in node.total.items() if total})
    for name in demand.total:
        if name in (CPU, GPU, MEMORY, *declared) or any(node.may_have(name) for node in nodes):
            continue
        own_name = _OWN_NAMES.get(name.lower().replace("-", "_"))
        if name.startswith(_OF_A_NODE):
            yield _pinned_to_no_node(demand, name)
        elif meant := own_name or nearest(name, declared, cutoff=0.85):
            yield _misspelt(demand, name, meant, is_declared=meant in declared)
        else:
            yield _declared_nowhere(setup, demand, name)


def _misspelt(demand: Demand, name: str, meant: str, *, is_declared: bool) -> Diagnosis:
    there = "there is" if is_declared else "Ray's own name is"
    finding = Finding(
        Code.RAY_RESOURCE_MISSPELT,
        f"no node declares `{name}`, but {there} `{meant}`",
        demand.span,
        notes=["Names must match exactly, capitals too."],
    )
    title = f"ask for `{meant}`, if that is meant"
    return finding, [Remedy(title, of_demand=lambda old: old.renaming(name, meant), combines=True)]


def _pinned_to_no_node(demand: Demand, name: str) -> Diagnosis:
    finding = Finding(
        Code.RAY_RESOURCE_UNDECLARED,
        f"the demand is pinned to `{name}`, and Ray knows no node by that address",
        demand.span,
        notes=[
            "Ray gives each node one such name, from its IP address. "
            "Declaring it by hand would only hide the wrong address."
        ],
        help=[
            Note(
                "have the program use an address from this list (vLLM takes `VLLM_HOST_IP`):",
                ["ray list nodes"],
            )
        ],
    )
    return finding, []


def _mistaken_cards(setup: Setup, demand: Demand) -> Iterator[Diagnosis]:
    """Point at another accelerator that lies idle while GPUs are short."""
    nodes = setup.live.nodes if setup.live else ()
    if demand.total.get(GPU, 0) <= sum(node.total.get(GPU, 0) for node in nodes):
        return
    for name in _OTHER_ACCELERATORS:
        is_there = any(node.total.get(name) for node in nodes)
        is_used = any(held.get(name) for node in nodes for held in node.held)
        if is_there and not is_used and name not in demand.total:
            finding = warning(
                Code.RAY_GPUS_HIDDEN,
                f"the cluster has an idle `{name}`: Ray may have taken a GPU for it",
                remedy="if no machine has one, check `nvidia-smi` on each, and start Ray there "
                "with `--num-gpus`",
            )
            yield finding, []


def _declared_nowhere(setup: Setup, demand: Demand, name: str) -> Diagnosis:
    notes = []
    rest_fits = decide(setup, demand.renaming(name, None)).verdict is RayVerdict.PLACED
    others = listed(other for other in demand.total if other != name)
    if rest_fits and others:
        notes.append(f"There is enough {others}.")
    if name.startswith(_HAND_MADE):
        notes.append(
            "It is a label made by hand. What Ray detects has a colon, as in "
            "`accelerator_type:A100`."
        )

    needed = max(1, -(-demand.total[name] // ONE))  # rounded up
    command = f"ray start --resources={shlex.quote(json.dumps({name: needed}))}"
    finding = Finding(
        Code.RAY_RESOURCE_UNDECLARED,
        f"no node declares the resource `{name}`",
        demand.span,
        notes=notes,
        help=[Note("on each node that has it, or as `resources` in its group:", [command])],
    )
    declaring = Remedy(f"declare `{name}`", of_setup=_declaring(name, needed * ONE), combines=True)
    dropping = Remedy(
        f"drop `{name}` from the demand", of_demand=lambda old: old.renaming(name, None)
    )
    return finding, [declaring, dropping]


def _declaring(name: str, units: int) -> Callable[[Setup], Setup]:
    def with_it(node: Node) -> Node:
        return evolve(node, total={**node.total, name: units})

    def change(setup: Setup) -> Setup:
        live, plan = setup.live, setup.plan
        if live:
            live = evolve(live, nodes=tuple(map(with_it, live.nodes)))
        if plan:
            groups = tuple(evolve(group, shape=with_it(group.shape)) for group in plan.groups)
            plan = evolve(plan, groups=groups)
        return evolve(setup, live=live, plan=plan)

    return change


def _hidden_gpus(setup: Setup, demand: Demand | None) -> Iterator[Diagnosis]:
    if setup.plan is None or (demand and GPU not in demand.total):
        return
    for group in setup.plan.groups:
        seen, pods = group.shape.total.get(GPU, 0) // ONE, max(1, group.count)
        if group.gpus_span and seen < group.gpus_held:
            finding = Finding(
                Code.RAY_GPUS_HIDDEN,
                f"Ray sees {seen * pods} of the {group.gpus_held * pods} GPUs that the pods of "
                f"`{group.shape.name}` hold",
                group.gpus_span,
                notes=["This setting overrides the container's limit."],
                help=[f"delete it, or set it to {group.gpus_held}"],
            )
            edit = Rewrite(group.gpus_span, str(group.gpus_held), quoted=True)
            title = f"let Ray see all GPUs of `{group.shape.name}`"
            yield finding, [Remedy(title, (edit,), combines=True, restarts_pods=True)]


def _no_autoscaling(setup: Setup, demand: Demand | None) -> Iterator[Diagnosis]:
    plan = setup.plan
    if plan is None or plan.autoscales or plan.autoscaling_span is None:
        return
    groups = [group for group in plan.groups if group.most_span and group.most > group.count]
    if not groups:
        return

    names = ticked(group.shape.name for group in groups)
    would_help = demand is not None and autoscaling_helps(setup, demand)
    notes = []
    if demand and would_help is False:
        notes.append("More such pods would not place this demand either.")
    finding = Finding(
        Code.RAY_AUTOSCALING_OFF,
        f"autoscaling is off, so `maxReplicas` adds nothing to {names}",
        groups[0].most_span,
        severity=Severity.ERROR if would_help else Severity.WARNING,
        notes=notes,
        help=["a group grows only with `enableInTreeAutoscaling: true`"],
    )
    span, key = plan.autoscaling_span, "enableInTreeAutoscaling"
    is_set = span.text.strip("\"'") == key
    edit = Rewrite(span, "true", beside=key) if is_set else AddBeside(span, key, "true", plain=True)
    yield finding, [Remedy("turn on autoscaling", (edit,), combines=True)]


def _missing_workers(setup: Setup, demand: Demand | None) -> Iterator[Diagnosis]:
    live, plan = setup.live, setup.plan
    if not (live and plan) or plan.size == 1 or (live.size or 0) >= plan.size:
        return
    if live.size is None and (demand is None or live.extent is not Extent.ONE):
        return
    expected, up = counted(plan.size - 1, "worker"), max(0, (live.size or 0) - 1)
    message = f"{expected} should be up, and there {'is' if up == 1 else 'are'} {up}"
    if live.size is None:
        message = f"{expected} should be up, and the warning shows only one node"
    command = shlex.join(["ray", "monitor", not_an_option(plan.span.source.name)])
    if plan.is_kuberay:
        command = "kubectl describe pods -l ray.io/node-type=worker"
    finding = Finding(
        Code.RAY_WORKERS_MISSING,
        message,
        plan.span,
        severity=Severity.ERROR if live.size else Severity.WARNING,
        notes=[Note("Ray reports:", rows=live.trouble[:5]) if live.trouble else None],
        help=[Note("compare with `ray status`, and read why a launch failed:", [command])],
    )
    yield finding, [Remedy("bring up every worker", of_setup=lambda old: evolve(old, live=None))]
