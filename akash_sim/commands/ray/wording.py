"""Demands, amounts and nodes in words."""

from collections.abc import Iterator
from itertools import groupby

from akash_sim.commands.ray.cluster import GPU, ONE, Amounts, Demand, Extent, Node, Strategy
from akash_sim.commands.ray.decision import Fit, room_of
from akash_sim.model.decision import RayVerdict
from akash_sim.model.quantity import format_bytes
from akash_sim.model.wording import counted, listed, ticked


def amount(name: str, units: int) -> str:
    if name.endswith("memory"):
        return format_bytes(units // ONE)
    return f"{units / ONE:.4f}".rstrip("0").rstrip(".")


def describe_bundle(bundle: Amounts) -> str:
    return "{" + ", ".join(f"{name}: {amount(name, bundle[name])}" for name in bundle) + "}"


def describe_demand(demand: Demand) -> str:
    runs = [(bundle, len(list(alike))) for bundle, alike in groupby(demand.bundles)]
    if demand.strategy is None:
        return f"{demand.count} x {demand.kind} `{describe_bundle(runs[0][0])}`"
    bundles = listed((f"{count} x `{describe_bundle(bundle)}`" for bundle, count in runs), most=5)
    return f"a {demand.strategy} group of {bundles or 'no bundles'}"


def what_one_node_must_hold(demand: Demand) -> list[Amounts]:
    if demand.strategy is Strategy.STRICT_PACK:
        return [demand.total]
    return list({tuple(sorted(bundle.items())): bundle for bundle in demand.bundles}.values())


def by_node(fit: Fit, demand: Demand) -> tuple[tuple[str, str], ...]:
    """Return what each node takes or lacks. Nodes that fare alike are named together."""
    names: dict[str, list[str]] = {}
    hosts = fit.placement.hosts if fit.verdict is RayVerdict.PLACED else None
    if hosts is None:
        shapes = what_one_node_must_hold(demand)
        for _, run in groupby(fit.nodes, lambda node: node.figures):
            alike = list(run)
            outcome = _room_on(alike[0], demand, shapes, fit.extent)
            names.setdefault(outcome, []).extend(node.name for node in alike)
    else:
        what = "bundle" if demand.strategy else demand.kind
        for index, count in sorted(hosts.items()):
            names.setdefault(f"takes {count} x {what}", []).append(fit.nodes[index].name)
    return tuple((listed(alike, most=3), outcome) for outcome, alike in names.items())


def _room_on(node: Node, demand: Demand, shapes: list[Amounts], extent: Extent) -> str:
    if extent is Extent.SUM:
        return "; ".join(_shortages(node, demand, demand.total, extent)) or "enough of each in sum"
    room = room_of(node, demand, hopeful=True)
    parts = []
    for shape in shapes[:4]:
        outcome = listed(_shortages(node, demand, shape, extent))
        unknown = [name for name in shape if node.may_have(name)]
        if not outcome and unknown:
            outcome = f"its {ticked(unknown)} {'are' if unknown[1:] else 'is'} not known"
        elif not outcome and demand.strategy is Strategy.STRICT_PACK:
            outcome = "enough of each in sum"
        elif not outcome:
            outcome = f"room for {room.copies(shape)}" if shape else "room"
        parts.append(f"for `{describe_bundle(shape)}`, {outcome}" if shapes[1:] else outcome)
    return "; ".join(parts)


def _shortages(node: Node, demand: Demand, asked: Amounts, extent: Extent) -> Iterator[str]:
    room = room_of(node, demand, hopeful=True)
    for name, wanted in asked.items():
        free, total = room.free(name), node.total.get(name, 0)
        figures = f"{name} {amount(name, wanted)} asked, {amount(name, free)} free"
        if wanted > free and extent is Extent.ONE:
            yield figures
        elif wanted > free:
            yield f"{figures} of {amount(name, total)}" if total else f"no `{name}`"
        elif (
            name == GPU
            and extent is Extent.ALL
            and asked in demand.bundles
            and not room.copies({GPU: wanted})
        ):
            yield f"{figures}, but in pieces on {counted(len(room.gpu_shares), 'device')}"
