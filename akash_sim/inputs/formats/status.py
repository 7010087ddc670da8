"""A provider's `:8443/status`: free figures for each node, and nothing of cards or classes."""

from collections import Counter
from collections.abc import Mapping

from attrs import evolve

from akash_sim.inputs.facts import (
    CPU,
    EPHEMERAL_STORAGE,
    MEMORY,
    NVIDIA_GPU,
    Facts,
    NodeFacts,
    Stated,
    default_node_name,
    stated,
)
from akash_sim.inputs.formats.figures import Figures, read_number
from akash_sim.inputs.values import read_name, read_owner
from akash_sim.model.cluster import Resource, StuckReservations, Supply
from akash_sim.model.finding import Code
from akash_sim.model.missing import Gap
from akash_sim.model.provider import Setting
from akash_sim.model.quantity import format_duration
from akash_sim.model.report import Kind
from akash_sim.model.rules import provider_rules
from akash_sim.reading import Entries, Field
from akash_sim.source.text import Span

_FIGURES = (
    ("cpu", CPU, Resource.CPU),
    ("gpu", NVIDIA_GPU, Resource.GPU),  # it counts cards of any vendor
    ("memory", MEMORY, Resource.MEMORY),
    ("storage_ephemeral", EPHEMERAL_STORAGE, Resource.EPHEMERAL),
)


def read_status(root: Field) -> Facts:
    top = root.entries()
    inventory = top["cluster"].entries()["inventory"].entries()
    window = top["reclamation_window"]
    facts = Facts(
        kind=Kind.STATUS,
        owner=read_owner(top["address"]),
        host_uri=stated(top["cluster_public_hostname"], host_uri),
        settings=window_setting(read_number(window), window),
    )
    if inventory["error"].is_set:
        inventory["error"].warn(
            Code.OPERATOR_DOWN,
            "the provider has no inventory yet, and keeps every order waiting until it has one",
            "check that the inventory operator is running",
        )
        return facts

    available, figures = inventory["available"].entries(), Figures()
    if not inventory["available"].is_present:
        inventory["available"].refuse_value("the free figures")
    items = available["nodes"].items()
    nodes = [
        _node(item, default_node_name(number, len(items)), figures)
        for number, item in enumerate(items, start=1)
    ]
    pools = _pools(available["storage"], inventory, figures)
    figures.report(root.findings)

    bids = [item.entries() for item in inventory["pending"].items()]
    pending = {
        resource: sum(read_number(bid[written]) for bid in bids)
        for written, _, resource in _FIGURES
    }
    leases = read_number(top["cluster"].entries()["leases"]) - len(inventory["active"].items())
    is_flat = any(Gap.TOTALS in node.gaps for node in nodes)
    return evolve(
        facts,
        nodes=Stated(tuple(nodes), available["nodes"].span),
        nodes_keep_order=True,
        nodes_are_named=not is_flat,
        pools=Stated(pools, available["storage"].span),
        open_bid_gpus=Stated(pending[Resource.GPU], inventory.owner.span),
        stuck=stuck_among(
            len(bids), pending, top["bidengine"], leases, inventory["pending"].key_span
        ),
    )


def stuck_among(
    count: int, amounts: Mapping[Resource, int], bid_engine: Field, leases: int, span: Span
) -> StuckReservations | None:
    """Return the pending reservations beyond the orders that the bid engine has in hand.

    `leases` counts those that are deployed and have no active reservation.
    """
    beyond = count - read_number(bid_engine.entries()["orders"])
    if beyond <= 0 or not bid_engine.is_present:
        return None
    return StuckReservations(count=beyond, of_leases=leases > 0, amounts=amounts, span=span)


def read_version(root: Field) -> Facts:
    """Read `:8443/version`."""
    version = root.entries()["akash"].entries()["version"]
    rules = provider_rules(version.text)
    if rules is None:
        message = f"{version.shown} names no provider version"
        version.warn(Code.IGNORED, message, "state the version with `--provider-version`")
        return Facts(kind=Kind.VERSION)
    return Facts(kind=Kind.VERSION, running_version=Stated(rules, version.span))


def host_uri(hostname: Field) -> str:
    return f"https://{hostname.scalar().text}:8443"


def window_setting(nanoseconds: int, field: Field) -> dict[str, Setting]:
    """Return a status's reclamation window as a setting. If it shows none, none is offered."""
    text = format_duration(nanoseconds) if nanoseconds else ""
    return {"reclamationWindow": Setting("reclamationWindow", text, field.span)}


def listed_node(name: str, span: Span, supplies: Mapping[str, Supply]) -> NodeFacts:
    """Return a node of a provider's own inventory, which holds only those that it can use."""
    return NodeFacts(
        name=name,
        allocatable={key: supply.allocatable or 0 for key, supply in supplies.items()},
        allocated={key: supply.allocated or 0 for key, supply in supplies.items()},
        ready=True,
        cordoned=False,
        under_pressure=False,
        in_inventory=True,
        gaps=frozenset({Gap.LABELS}),
        span=span,
        figure_spans={key: supply.span or span for key, supply in supplies.items()},
    )


def _node(field: Field, default_name: str, figures: Figures) -> NodeFacts:
    entries = field.entries()
    is_flat = "cpu" in entries
    name = default_name if is_flat else read_name(entries["name"], "the name of the node")
    if not is_flat and not entries["available"].is_set:
        entries["available"].refuse_value("the free figures")
    free = entries if is_flat else entries["available"].entries()
    total = entries["allocatable"].entries()

    supplies = {
        key: figures.from_free(
            free[written], read_number(total[written]), f"{resource.value} on {name}", key
        )
        for written, key, resource in _FIGURES
    }
    node = listed_node(name, entries["name"].span, supplies)
    gaps = {Gap.INTERCONNECT, Gap.TOTALS} if is_flat else {Gap.INTERCONNECT}
    return evolve(node, gaps=node.gaps | gaps)


def _pools(field: Field, inventory: Entries, figures: Figures) -> dict[str, Supply]:
    """Read the pools. The size of each is what is free, plus what leases and open bids hold."""
    held: Counter[str] = Counter()
    for reservation in (*inventory["active"].items(), *inventory["pending"].items()):
        for name, size in reservation.entries()["storage"].entries().items():
            held[name] += read_number(size)

    pools = {}
    for entries in (item.entries() for item in field.items()):
        name, size = read_name(entries["class"], "the name of a class"), entries["size"]
        pools[name] = figures.from_free(size, read_number(size) + held[name], f"the {name} pool")
    return pools
