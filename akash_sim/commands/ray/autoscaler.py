"""The cluster file of `ray up`: today's with node types, and the old one with `head_node`."""

from akash_sim.commands.ray.cluster import CPU, GPU, MEMORY, Amounts, Group, Node, Plan
from akash_sim.commands.ray.stated import read_supply
from akash_sim.inputs.values import read_count
from akash_sim.reading import Entries

_DEFAULT_MAX_WORKERS = 2  # on AWS, Azure and GCP


def read_autoscaler(top: Entries) -> Plan:
    most = read_count(top["max_workers"])
    most = _DEFAULT_MAX_WORKERS if most is None else most
    types = top["available_node_types"]
    return Plan(
        groups=tuple(_of_types(top, most) if types.is_set else _of_an_old_file(top, most)),
        autoscales=True,
        most_workers=most,
        is_kuberay=False,
        span=types.key_span if types.is_set else top["min_workers"].span,
    )


def _shape(name: str, amounts: Amounts) -> Node:
    """What is left out comes from the cloud's instance type, which no file here shows."""
    unknown = frozenset({CPU, GPU, MEMORY} - amounts.keys())
    return Node(name=name, total=amounts, unknown=unknown, hides_types=True)


def _of_types(top: Entries, most_workers: int) -> list[Group]:
    types, head = top["available_node_types"].entries(), top["head_node_type"]
    if head.text not in types:
        head.refuse_choice(list(types))
    groups: list[Group] = []
    for name, entries in ((name, each.entries()) for name, each in types.items()):
        shape = _shape(name, read_supply(entries["resources"]))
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
