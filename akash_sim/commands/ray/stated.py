"""Ray clusters as YAML files state them: the cluster file of `ray up`, and nodes with a demand."""

from typing import TypeGuard

from attrs import evolve

from akash_sim.commands.ray.cluster import (
    CPU,
    GPU,
    MAX_BUNDLES,
    MEMORY,
    Amounts,
    Demand,
    Group,
    Node,
    PlannedCluster,
    RunningCluster,
    Setup,
    Strategy,
    in_units,
)
from akash_sim.inputs.values import read_count, read_name
from akash_sim.model.finding import Code
from akash_sim.model.quantity import kubernetes_quantity
from akash_sim.model.wording import nearest
from akash_sim.reading import Entries, Field
from akash_sim.source.scalars import yaml_number

STATED_KEYS = ("nodes", "running", "demand")

_KINDS = ("task", "actor", "placement_group")
_LARGEST = 2**63

_DEFAULT_MAX_WORKERS = 2  # on AWS, Azure and GCP


def is_amount(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < _LARGEST


def are_amounts(value: object) -> TypeGuard[dict[str, float]]:
    """Tell whether a value maps names to amounts."""
    if not isinstance(value, dict):
        return False
    return all(isinstance(name, str) and is_amount(amount) for name, amount in value.items())


def parse_amount(text: str) -> float | None:
    """Return the amount in a number, or in a size such as `16Gi`."""
    number = yaml_number(text)
    amount = kubernetes_quantity(text) if number is None and text.endswith("i") else number
    return amount if is_amount(amount) else None


def _read_amounts(field: Field) -> dict[str, float]:
    amounts = {}
    for name, entry in field.entries("{CPU: 1, GPU: 0.5}").items():
        amount = parse_amount(entry.text)
        if amount is None:
            entry.refuse_value("a number")
        amounts[name] = amount or 0
    return amounts


def _read_supply(field: Field) -> Amounts:
    amounts = _read_amounts(field)
    if any(amount < 0 for amount in amounts.values()):
        field.refuse(Code.INVALID_VALUE, f"{field.name} has an amount below zero")
    return {name: in_units(amount) for name, amount in amounts.items()}


def read_stated(top: Entries) -> Setup:
    # Other keys, such as a note, may stand beside them. A slip would lose a whole section.
    for key, entry in top.items():
        if key not in STATED_KEYS and nearest(key, STATED_KEYS, cutoff=0.8):
            entry.refuse_key(STATED_KEYS)

    nodes: dict[str, Node] = {}
    for number, item in enumerate(top["nodes"].items(), start=1):
        entries = item.closed("name", "resources", example="- {name: head, resources: {CPU: 4}}")
        name = entries["name"].scalar().text or f"node-{number}"
        if name in nodes:
            entries["name"].refuse(Code.DUPLICATE, f"two nodes are named `{name}`")
        nodes[name] = Node(name=name, total=_read_supply(entries["resources"]))

    running = []
    for entries in (item.closed("node", "resources") for item in top["running"].items()):
        name = read_name(entries["node"], "the name of a node")
        running.append((name, _read_supply(entries["resources"]), entries["node"].span))
    live = RunningCluster(nodes=tuple(nodes.values()), size=len(nodes), span=top["nodes"].span)
    return Setup(
        live=live if top["nodes"].is_set else None,
        running=tuple(running),
        demands=(_demand(top["demand"]),) if top["demand"].is_set else (),
    )


def _demand(field: Field) -> Demand:
    entries = field.closed("kind", "resources", "count", "strategy", "bundles")
    kind, strategy = entries["kind"], entries["strategy"]
    if kind.is_set and kind.text not in _KINDS:
        kind.refuse_choice(_KINDS)
    is_group = kind.text == "placement_group" or (not kind.is_set and "bundles" in entries)
    for key in ("resources", "count") if is_group else ("strategy", "bundles"):
        if entries[key].is_set and not kind.refused:
            what = "a placement group" if is_group else "a task or an actor"
            entries[key].refuse(Code.CONFLICT, f"{what} has no `{key}`")
    if not is_group:
        count = read_count(entries["count"])
        if count == 0:
            entries["count"].refuse_value("at least 1")
        amounts = _read_amounts(entries["resources"])
        demand = Demand(asked=(amounts,), count=count or 1, span=field.span)
        return evolve(demand, kind=kind.text) if kind.text else demand

    if strategy.is_set and strategy.text not in list(Strategy):
        strategy.refuse_choice(list(Strategy))
    bundles = entries["bundles"].items()
    if len(bundles) > MAX_BUNDLES:
        entries["bundles"].refuse(Code.OUT_OF_BOUNDS, f"the limit is {MAX_BUNDLES:,} bundles")
    return Demand(
        asked=tuple(map(_read_amounts, bundles[:MAX_BUNDLES])),
        strategy=Strategy(strategy.text) if strategy.text in list(Strategy) else Strategy.PACK,
        span=field.span,
    )


def read_autoscaler(top: Entries) -> PlannedCluster:
    most = read_count(top["max_workers"])
    most = _DEFAULT_MAX_WORKERS if most is None else most
    types = top["available_node_types"]
    return PlannedCluster(
        groups=tuple(_of_types(top, most) if types.is_set else _of_an_old_file(top, most)),
        autoscales=True,
        most_workers=most,
        is_kuberay=False,
        span=types.key_span if types.is_set else top["min_workers"].span,
    )


def _shape(name: str, amounts: Amounts) -> Node:
    """Return a node type. What it leaves out is the cloud's instance type's, and so not known."""
    unknown = frozenset({CPU, GPU, MEMORY} - amounts.keys())
    return Node(name=name, total=amounts, unknown=unknown, hides_types=True)


def _of_types(top: Entries, most_workers: int) -> list[Group]:
    types, head = top["available_node_types"].entries(), top["head_node_type"]
    if head.text not in types:
        head.refuse_choice(list(types))
    groups: list[Group] = []
    for name, node_type in types.items():
        entries = node_type.entries()
        shape = _shape(name, _read_supply(entries["resources"]))
        least, most = read_count(entries["min_workers"]) or 0, read_count(entries["max_workers"])
        if most is None:
            most = 0 if name == head.text else most_workers
        if name == head.text:
            groups.insert(0, Group(shape=shape, count=1, most=1, is_head=True))
        if least or most:
            groups.append(Group(shape=shape, count=least, most=max(least, most)))
    return groups


def _of_an_old_file(top: Entries, most: int) -> list[Group]:
    least = max(read_count(top[key]) or 0 for key in ("min_workers", "initial_workers"))
    return [
        Group(shape=_shape("head", {}), count=1, most=1, is_head=True),
        Group(shape=_shape("worker", {}), count=least, most=max(least, most)),
    ]
