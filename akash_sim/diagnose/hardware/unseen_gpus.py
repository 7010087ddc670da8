"""GPUs that are there but do not reach the inventory, as the nodes and host tools show them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.hardware.nodes import RESTART_ADVICE, at_most_a_few
from akash_sim.model.cluster import PASSTHROUGH_GPU, KubernetesView, Node, Resource
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.gpu import Cards
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.missing import Missing
from akash_sim.model.provider import HostCard, HostFault, HostReport, HostTool, Provider
from akash_sim.model.wording import counted, listed, ticked, where
from akash_sim.source.text import Span

_COUNTS_ONLY = "The provider counts only whole cards, under a name such as `nvidia.com/gpu`."
_CHECK_THE_TOOLKIT = "check the NVIDIA container toolkit and runtime, then restart the plugin"
_FAULTS = {
    HostFault.OFF_THE_BUS: "a card has dropped off the bus",
    HostFault.NO_DRIVER: "the NVIDIA driver does not answer",
    HostFault.NO_NVML: "the driver's library, NVML, does not load",
    HostFault.NO_DEVICES: "no card is found",
    HostFault.ON_NOUVEAU: "a card is bound to the driver `nouveau`",
    HostFault.ON_VFIO: "a card is bound to the driver `vfio-pci`",
}
_WRONG_DRIVERS = {
    HostFault.ON_NOUVEAU: "the device plugin needs NVIDIA's own driver: install it, "
    "blacklist `nouveau`, and reboot",
    HostFault.ON_VFIO: "unless it is meant for a virtual machine or for Kata, "
    "bind it to NVIDIA's own driver",
}

_AMD = "1002:"

_Hosts = Sequence[HostReport]


def unseen_gpus(provider: Provider, table: GpuTable) -> list[Finding]:
    """Return findings on unseen GPUs. An error is a card that cannot be sold until someone acts."""
    built_in = _built_in_graphics(provider, table)
    findings = list(_not_in_the_table(provider.hosts, table, built_in))
    hosts = (
        evolve(host, cards=tuple(card for card in host.cards if card.pci_id not in built_in))
        for host in provider.hosts
    )
    provider = evolve(provider, hosts=tuple(hosts))

    for node in provider.cluster.known_nodes:
        if node.exclusion is None:
            findings += _of_node(node, provider, table)
    findings += _of_hosts(provider, table, explained={finding.code for finding in findings})
    has_error = any(finding.severity is Severity.ERROR for finding in findings)
    if not has_error and all(finding.code is not Code.GPU_NOT_REGISTERED for finding in findings):
        findings += _on_no_node(Hardware(provider, table))
    return at_most_a_few(findings)


def _built_in_graphics(provider: Provider, table: GpuTable) -> set[str]:
    """Return the PCI ids taken for the GPU in an AMD processor, which nobody means to sell."""
    sells_amd = any("/vendor/amd" in attribute.key for attribute in provider.known_attributes)
    if sells_amd or provider.cluster.has_unnamed_gpus:
        return set()
    ids = {card.pci_id for host in provider.hosts for card in host.cards if card.pci_id}
    return {pci_id for pci_id in ids if pci_id.startswith(_AMD) and not table.by_pci_id(pci_id)}


def _not_in_the_table(hosts: _Hosts, table: GpuTable, built_in: set[str]) -> Iterator[Finding]:
    cards = {card.pci_id: card for host in hosts for card in host.cards if card.pci_id}
    unknown = {pci_id: card for pci_id, card in cards.items() if not table.by_pci_id(pci_id)}
    for pci_id, card in unknown.items():
        if pci_id in built_in:
            message = f"{pci_id} is not in the GPU table, and is taken for built-in graphics"
            yield Finding(Code.GPU_NOT_IN_TABLE, message, card.span, severity=Severity.NOTE)
            continue
        yield Finding(
            Code.GPU_NOT_IN_TABLE,
            f"the PCI id {pci_id} is not in {table.origin}",
            card.span,
            # Beside a card that is known, it may be there only for a screen.
            severity=Severity.ERROR if len(unknown) == len(cards) else Severity.WARNING,
            notes=["A provider makes no card of it, so no order gets it, whatever is advertised."],
            help=[
                "have it added to `devices/pcie/gpus.json` in akash-network/provider-configs; "
                "if it is there by now, pass that file as `--gpu-table`"
            ],
        )


def _of_node(node: Node, provider: Provider, table: GpuTable) -> Iterator[Finding]:
    hosts = [host for host in provider.hosts if host.node == node.name]
    view, gpus = node.kubernetes, node.supplies[Resource.GPU]
    counted_here = gpus.total
    registered = view.gpus if view and view.gpus is not None else counted_here
    seen = max((len(host.cards) for host in hosts), default=0)

    if view and view.passthrough and not provider.rules.passthrough_gpus:
        yield _under_other_names(node, evolve(view, uncounted=(PASSTHROUGH_GPU,)), is_all=True)
    elif view and view.uncounted:
        yield _under_other_names(node, view, is_all=not registered)
    elif view and registered is not None and registered < (view.gpu_capacity or 0):
        yield _unhealthy(node, view, view.gpu_capacity or 0)
    elif registered == 0 and (seen or node.cards or counted_here):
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
            notes=[_seen_by(hosts, table)],
            remedy="look for errors in the log of its device plugin",
        )

    if hosts:
        yield from _other_models(node, hosts, provider, table)
    has_no_model = not node.cards and not isinstance(node.card_readings, Missing)
    if counted_here and has_no_model:
        yield from _not_recognised(node, counted_here, hosts, table)


def _other_models(
    node: Node, hosts: _Hosts, provider: Provider, table: GpuTable
) -> Iterator[Finding]:
    """Warn if the cards that a host tool shows are those of another node."""
    shown = _models_of(Hardware(evolve(provider, hosts=tuple(hosts)), table).host_cards)
    nodes = provider.cluster.known_nodes
    elsewhere = [other.name for other in nodes if shown & _models_of(other.cards)]
    if node.cards and elsewhere and node.name not in elsewhere:
        yield warning(
            Code.SOURCES_DISAGREE,
            f"{node.name} has {listed(sorted(_models_of(node.cards)))} cards in the inventory, "
            f"and {listed(sorted(shown))} cards by the host's tools",
            next(host.span for host in hosts if host.cards),
            f"if they ran on {listed(elsewhere, 'or', most=3)}, say so with `--node`",
            quotes_line=False,
        )


def _models_of(cards: Cards) -> set[str]:
    return {card.model for card in cards}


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


def _not_registered(node: Node, hosts: _Hosts, table: GpuTable) -> Finding:
    faults = {fault for host in hosts for fault in host.faults}
    if wrong_driver := next(filter(None, map(_WRONG_DRIVERS.get, sorted(faults))), None):
        cause, remedy = None, wrong_driver
    elif faults & {HostFault.NO_DRIVER, HostFault.OFF_THE_BUS}:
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
        notes=[_seen_by(hosts, table), cause, gpushare if uses_gpushare else None],
        help=[remedy],
        quotes_line=False,
    )


def _not_recognised(node: Node, gpus: int, hosts: _Hosts, table: GpuTable) -> Iterator[Finding]:
    ids = {card.pci_id for host in hosts for card in host.cards if card.pci_id}
    if ids and not any(map(table.by_pci_id, ids)):
        return  # that has its own finding
    psutil = [host for host in hosts if host.tool is HostTool.PSUTIL]
    if ids and psutil and not any(host.cards for host in psutil):
        yield _drm_not_loaded(f" on {node.name}", hosts, table)
        return

    unlisted = "Its PCI id may not be in the GPU table, or `nvidia_drm` may not be loaded."
    if ids:
        unlisted = "Its PCI id is in the GPU table, so `nvidia_drm` may not be loaded."
    tools = ["lspci -nn", "provider-services tools psutil list gpu"]
    remedy = RESTART_ADVICE if psutil and ids else Note("to tell, give the output of these:", tools)
    yield Finding(
        Code.GPU_NOT_RECOGNISED,
        f"{node.name} has {counted(gpus, 'GPU')} of no model that the provider knows",
        node.cards_span or node.span,
        notes=["No GPU order fits there, not even one for any model.", unlisted],
        help=[remedy],
        quotes_line=False,
    )


def _of_hosts(provider: Provider, table: GpuTable, explained: set[Code]) -> Iterator[Finding]:
    """Yield the faults that host tools show by themselves, or of a node that cannot be told."""
    hosts = provider.hosts
    has_cards = any(node.cards for node in provider.cluster.known_nodes)
    faults = [(host, fault) for host in hosts for fault in host.faults]
    if Code.GPU_NOT_REGISTERED not in explained:
        for host, fault in faults:
            message = f"{_tool_and_node(host)} reports that {_FAULTS[fault]}"
            remedy = _CHECK_THE_TOOLKIT if host.tool is HostTool.DEVICE_PLUGIN else None
            finding = Finding(
                Code.HOST_FAULT, message, host.span, help=[_WRONG_DRIVERS.get(fault, remedy)]
            )
            if fault is not HostFault.ON_VFIO:
                yield finding
            elif not has_cards:  # else it is passed through to a node that has it
                yield evolve(finding, severity=Severity.WARNING)

    psutil = [host for host in hosts if host.tool is HostTool.PSUTIL]
    ids = (card.pci_id or "" for host in hosts for card in host.cards)
    is_missed = psutil and not any(host.cards for host in psutil) and any(map(table.by_pci_id, ids))
    if is_missed and not has_cards and Code.NVIDIA_DRM_NOT_LOADED not in explained:
        finding = _drm_not_loaded("", hosts, table)
        if provider.rules.pci_scan and isinstance(provider.cluster.nodes, Missing):
            doubt = f"Provider {provider.rules.version} may still find them: its status tells."
            finding = evolve(finding, severity=Severity.WARNING, notes=[*finding.notes, doubt])
        yield finding


def _on_no_node(hardware: Hardware) -> Iterator[Finding]:
    """Report models that a host tool shows and no node has, whichever node it ran on."""
    provider, hosts = hardware.provider, hardware.provider.hosts
    if isinstance(hardware.cards, Missing) or provider.cluster.has_unnamed_gpus:
        return
    on_nodes = _models_of(hardware.cards)
    on_hosts = dict.fromkeys(card.model for card in hardware.host_cards)
    if lost := [model for model in on_hosts if model not in on_nodes]:
        yield Finding(
            Code.GPU_NOT_REGISTERED,
            f"a host has {listed(lost)} cards, and no node offers one",
            next(host.span for host in hosts if host.cards),
            severity=Severity.WARNING if on_nodes else Severity.ERROR,
            notes=[_seen_by(hosts, hardware.table)],
            help=["check NVIDIA's device plugin there; `--node` with its name tells more"],
            quotes_line=False,
        )


def _drm_not_loaded(place: str, hosts: _Hosts, table: GpuTable) -> Finding:
    return Finding(
        Code.NVIDIA_DRM_NOT_LOADED,
        f"the provider's discovery misses the cards{place}: `nvidia_drm` is not loaded",
        next(host.span for host in hosts if host.cards),
        notes=[_seen_by(hosts, table)],
        help=[Note("on the host:", ["sudo modprobe nvidia_drm"]), RESTART_ADVICE],
        quotes_line=False,
    )


def _seen_by(hosts: _Hosts, table: GpuTable) -> Note | None:
    rows = [describe_host(host, table) + where(host.span) for host in hosts]
    return Note("the host's own tools:", rows=rows) if rows else None


def describe_host(host: HostReport, table: GpuTable) -> str:
    kinds = Counter(_describe_card(card, table) for card in host.cards)
    seen = [f"{count} x {kind}" for kind, count in kinds.items()]
    faults = [_FAULTS[fault] for fault in host.faults]
    return f"{_tool_and_node(host)}: {listed(seen + faults) or 'no GPU'}"


def _tool_and_node(host: HostReport) -> str:
    return f"{host.tool} on {host.node}" if host.node else host.tool


def _describe_card(card: HostCard, table: GpuTable) -> str:
    if card.pci_id is None:
        return card.name or f"a card of {card.mebibytes} MiB"
    variant = table.by_pci_id(card.pci_id)
    if variant is None:
        return f"{card.name or 'a card'} ({card.pci_id}, which is not in the GPU table)"
    return f"{variant.model} {variant.ram} {variant.interface} ({card.pci_id})"
