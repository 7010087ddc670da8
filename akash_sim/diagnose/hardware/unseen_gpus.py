"""A GPU is there, but something between the card and the provider's inventory does not see it."""

from collections.abc import Iterator

from attrs import evolve

from akash_sim.diagnose.hardware.hosts import (
    built_in_graphics,
    drm_not_loaded,
    not_in_the_table,
    of_hosts,
    on_no_node,
    seen_by,
)
from akash_sim.diagnose.hardware.nodes import RESTART, RESTART_ADVICE, at_most_a_few
from akash_sim.diagnose.hardware.stock import Hardware
from akash_sim.model.cluster import PASSTHROUGH_GPU, KubernetesView, Node, Resource
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.missing import Missing
from akash_sim.model.provider import HostFault, HostReport, HostTool, Provider
from akash_sim.model.wording import counted, listed, ticked, where
from akash_sim.source.text import Span

_COUNTS_ONLY = "The provider counts only whole cards, under a name such as `nvidia.com/gpu`."


def unseen_gpus(provider: Provider, table: GpuTable) -> list[Finding]:
    """An error is a card that cannot be sold until someone acts."""
    built_in = built_in_graphics(provider, table)
    findings = list(not_in_the_table(provider.hosts, table, built_in))
    hosts = (
        evolve(host, cards=tuple(card for card in host.cards if card.pci_id not in built_in))
        for host in provider.hosts
    )
    provider = evolve(provider, hosts=tuple(hosts))

    for node in provider.cluster.known_nodes:
        if node.exclusion is None:
            findings += _of_node(node, provider, table)
    findings += of_hosts(provider, table, explained={each.code for each in findings})
    if not any(e.severity is Severity.ERROR or e.code is Code.GPU_NOT_REGISTERED for e in findings):
        findings += on_no_node(Hardware(provider, table))
    findings += _held_by_nothing(provider)
    return at_most_a_few(findings)


def _of_node(node: Node, provider: Provider, table: GpuTable) -> Iterator[Finding]:
    hosts = [host for host in provider.hosts if host.node == node.name]
    view, gpus = node.kubernetes, node.supplies[Resource.GPU]
    counted_here = gpus.total
    registered = view.gpus if view and view.gpus is not None else counted_here
    seen = max((len(host.cards) for host in hosts), default=0)
    cards = [] if isinstance(node.card_readings, Missing) else list(node.cards)

    if view and view.passthrough and not provider.rules.passthrough_gpus:
        yield _under_other_names(node, evolve(view, uncounted=(PASSTHROUGH_GPU,)), is_all=True)
    elif view and view.uncounted:
        yield _under_other_names(node, view, is_all=not registered)
    elif view and registered is not None and registered < (view.gpu_capacity or 0):
        yield _unhealthy(node, view, view.gpu_capacity or 0)
    elif registered == 0 and (seen or cards or counted_here):
        yield _not_registered(node, hosts, table)
    elif view and registered is not None and registered < (counted_here or 0):
        yield _unhealthy(node, view, counted_here or 0)
    elif view and counted_here is not None and counted_here < (registered or 0):
        yield Finding(
            Code.INVENTORY_STALE,
            f"Kubernetes has {counted(registered or 0, 'GPU')} on {node.name}, "
            f"and the provider's inventory has {counted_here}",
            gpus.span,
            notes=[
                f"The device plugin works{where(view.span)}. "
                "Most likely the inventory operator started before it."
            ],
            help=[RESTART_ADVICE],
        )
    elif registered is not None and registered < seen:
        yield warning(
            Code.GPU_NOT_REGISTERED,
            f"{node.name} has {counted(seen, 'card')}, and Kubernetes only {registered}",
            gpus.span,
            notes=[seen_by(hosts, table)],
            remedy="look for errors in the log of its device plugin",
        )

    if hosts:
        yield from _other_models(node, hosts, provider, table)
    has_no_model = not cards and not isinstance(node.card_readings, Missing)
    if counted_here and has_no_model:
        yield from _not_recognised(node, counted_here, hosts, table)


def _other_models(
    node: Node, hosts: list[HostReport], provider: Provider, table: GpuTable
) -> Iterator[Finding]:
    """The cards that a host tool shows are those of another node."""
    shown = {
        card.model for card in Hardware(evolve(provider, hosts=tuple(hosts)), table).host_cards
    }
    elsewhere = [each.name for each in provider.cluster.known_nodes if shown & _models_of(each)]
    if node.cards and elsewhere and node.name not in elsewhere:
        yield warning(
            Code.SOURCES_DISAGREE,
            f"{node.name} has {listed(sorted(_models_of(node)))} cards in the inventory, "
            f"and {listed(sorted(shown))} cards by the host's tools",
            next(host.span for host in hosts if host.cards),
            f"if they ran on {listed(elsewhere, 'or', most=3)}, say so with `--node`",
            quotes_line=False,
        )


def _models_of(node: Node) -> set[str]:
    return {card.model for card in node.cards}


def _under_other_names(node: Node, view: KubernetesView, *, is_all: bool) -> Finding:
    which = "its GPUs only" if is_all else "some of its GPUs"
    return Finding(
        Code.GPU_NOT_COUNTED,
        f"{node.name} offers {which} as {ticked(view.uncounted, most=3)}",
        view.span,
        severity=Severity.ERROR if is_all else Severity.WARNING,
        notes=[_COUNTS_ONLY],
        help=[
            "use NVIDIA's device plugin, with the MIG strategy `none` or `single` "
            "and without `renameByDefault`"
        ],
        quotes_line=False,
    )


def _unhealthy(node: Node, view: KubernetesView, cards: int) -> Finding:
    is_counted = (node.supplies[Resource.GPU].total or 0) > (view.gpus or 0)
    return Finding(
        Code.GPU_UNHEALTHY,
        f"only {view.gpus} of the {cards} GPUs on {node.name} are healthy and allocatable",
        view.span,
        severity=Severity.WARNING if view.gpus else Severity.ERROR,
        notes=[f"The provider still counts more{where(_gpus_at(node))}." if is_counted else None],
        help=[Note("on the host, look for the card's errors:", ["dmesg | grep -i xid"])],
    )


def _gpus_at(node: Node) -> Span | None:
    return node.supplies[Resource.GPU].span or node.span


def _not_registered(node: Node, hosts: list[HostReport], table: GpuTable) -> Finding:
    faults = {fault for host in hosts for fault in host.faults}
    if faults & {HostFault.NO_DRIVER, HostFault.OFF_THE_BUS}:
        cause, remedy = None, "mend the driver or the card first, until nvidia-smi lists it"
    elif faults:
        cause = "The plugin ran, and its container saw no device."
        if HostFault.NO_NVML in faults:
            cause = "The plugin ran and could not load the driver's library."
        remedy = "check the NVIDIA container toolkit and runtime there, then restart the plugin"
    elif node.kubernetes:
        cause, remedy = None, "check that NVIDIA's device plugin runs there, and read its log"
    else:
        cause = "Either no device plugin works there, or the inventory operator started before it."
        remedy = "the output of `kubectl describe nodes` tells which"

    uses_gpushare = any(label.key == "gpushare" for label in node.labels)
    gpushare = "Even a working gpushare does not offer that resource, and Akash counts no other."
    has = listed(map(str, node.cards)) or "a GPU"
    return Finding(
        Code.GPU_NOT_REGISTERED,
        f"{node.name} has {has}, but no `nvidia.com/gpu` to allocate",
        node.kubernetes.span if node.kubernetes else _gpus_at(node),
        notes=[seen_by(hosts, table), cause, gpushare if uses_gpushare else None],
        help=[remedy],
        quotes_line=False,
    )


def _not_recognised(
    node: Node, gpus: int, hosts: list[HostReport], table: GpuTable
) -> Iterator[Finding]:
    ids = {card.pci_id for host in hosts for card in host.cards if card.pci_id}
    if ids and not any(map(table.by_pci_id, ids)):
        return  # that has its own finding
    psutil = [host for host in hosts if host.tool is HostTool.PSUTIL]
    if ids and psutil and not any(host.cards for host in psutil):
        yield drm_not_loaded(f" on {node.name}", hosts, table)
        return

    unlisted = "Its PCI id may not be in the GPU table, or `nvidia_drm` may not be loaded."
    if ids:
        unlisted = "Its PCI id is in the GPU table, so `nvidia_drm` may not be loaded."
    tools = ["lspci -nn", "provider-services tools psutil list gpu"]
    yield Finding(
        Code.GPU_NOT_RECOGNISED,
        f"{node.name} has {counted(gpus, 'GPU')} of no model that the provider knows",
        node.cards_span or node.span,
        notes=["No GPU order fits there, not even one for any model.", unlisted],
        help=[
            RESTART_ADVICE if psutil and ids else Note("to tell, give the output of these:", tools)
        ],
        quotes_line=False,
    )


def _held_by_nothing(provider: Provider) -> Iterator[Finding]:
    """Open bids hold GPUs that no pod has asked for yet, so they are allowed for."""
    excess = {
        node.name: (node.supplies[Resource.GPU].allocated or 0) - view.gpus_requested
        for node in provider.cluster.included_nodes
        if (view := node.kubernetes) and view.gpus_requested is not None
    }
    held = [node for node in provider.cluster.included_nodes if excess.get(node.name, 0) > 0]
    unowned = sum(excess[node.name] for node in held) - provider.cluster.open_bid_gpus
    if unowned > 0:
        names = listed((node.name for node in held), most=3)
        yield warning(
            Code.GPU_HELD_BY_NOTHING,
            f"the provider holds {counted(unowned, 'GPU')} on {names} that no pod or open bid has",
            _gpus_at(held[0]),
            notes=["A dropped reservation keeps its GPUs until the next inventory update."],
            remedy=Note("if it stays so, restart the inventory operator:", [RESTART]),
        )
