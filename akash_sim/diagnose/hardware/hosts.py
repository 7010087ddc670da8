"""What the tools on a host show to be wrong, whichever node they ran on."""

from collections import Counter
from collections.abc import Iterator

from attrs import evolve

from akash_sim.diagnose.hardware.nodes import RESTART_ADVICE
from akash_sim.diagnose.hardware.stock import Hardware
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.missing import Missing
from akash_sim.model.provider import HostCard, HostFault, HostReport, HostTool, Provider
from akash_sim.model.wording import listed, where

FAULTS = {
    HostFault.OFF_THE_BUS: "a card has dropped off the bus",
    HostFault.NO_DRIVER: "the NVIDIA driver does not answer",
    HostFault.NO_NVML: "the driver's library, NVML, does not load",
    HostFault.NO_DEVICES: "no card is found",
}

_AMD = "1002:"


def describe_host(host: HostReport, table: GpuTable) -> str:
    kinds = Counter(_describe_card(card, table) for card in host.cards)
    seen = [f"{count} x {kind}" for kind, count in kinds.items()]
    return f"{who(host)}: {listed([*seen, *map(FAULTS.__getitem__, host.faults)]) or 'no GPU'}"


def who(host: HostReport) -> str:
    return f"{host.tool} on {host.node}" if host.node else host.tool


def _describe_card(card: HostCard, table: GpuTable) -> str:
    if card.pci_id is None:
        return card.name or f"a card of {card.mebibytes} MiB"
    variant = table.by_pci_id(card.pci_id)
    if variant is None:
        return f"{card.name or 'a card'} ({card.pci_id}, which is not in the GPU table)"
    return f"{variant.model} {variant.ram} {variant.interface} ({card.pci_id})"


def built_in_graphics(provider: Provider, table: GpuTable) -> set[str]:
    """AMD's processors have a GPU that nobody means to sell."""
    sells_amd = any("/vendor/amd" in each.key for each in provider.known_attributes)
    if sells_amd or provider.cluster.has_unnamed_gpus:
        return set()
    ids = {card.pci_id for host in provider.hosts for card in host.cards if card.pci_id}
    return {each for each in ids if each.startswith(_AMD) and not table.by_pci_id(each)}


def not_in_the_table(
    hosts: tuple[HostReport, ...], table: GpuTable, built_in: set[str]
) -> Iterator[Finding]:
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


def of_hosts(provider: Provider, table: GpuTable, explained: set[Code]) -> Iterator[Finding]:
    """What the tools show by themselves, or of a node that cannot be told."""
    hosts = list(provider.hosts)
    if Code.GPU_NOT_REGISTERED not in explained:
        for host, fault in [(each, said) for each in hosts for said in each.faults]:
            remedy = "check the NVIDIA container toolkit and runtime, then restart the plugin"
            yield Finding(
                Code.HOST_FAULT,
                f"{who(host)} reports that {FAULTS[fault]}",
                host.span,
                help=[remedy if host.tool is HostTool.DEVICE_PLUGIN else None],
            )

    has_cards = any(node.cards for node in provider.cluster.known_nodes)
    psutil = [host for host in hosts if host.tool is HostTool.PSUTIL]
    ids = (card.pci_id or "" for host in hosts for card in host.cards)
    is_missed = psutil and not any(host.cards for host in psutil) and any(map(table.by_pci_id, ids))
    if is_missed and not has_cards and Code.NVIDIA_DRM_NOT_LOADED not in explained:
        finding = drm_not_loaded("", hosts, table)
        if provider.rules.pci_scan and isinstance(provider.cluster.nodes, Missing):
            doubt = f"Provider {provider.rules.version} may still find them: its status tells."
            finding = evolve(finding, severity=Severity.WARNING, notes=[*finding.notes, doubt])
        yield finding


def on_no_node(hardware: Hardware) -> Iterator[Finding]:
    """A host tool shows a model that no node has, whichever node it ran on."""
    provider, hosts = hardware.provider, list(hardware.provider.hosts)
    if isinstance(hardware.cards, Missing) or provider.cluster.has_unnamed_gpus:
        return
    on_nodes = {card.model for card in hardware.cards}
    if lost := dict.fromkeys(e.model for e in hardware.host_cards if e.model not in on_nodes):
        yield Finding(
            Code.GPU_NOT_REGISTERED,
            f"a host has {listed(lost)} cards, and no node offers one",
            next(host.span for host in hosts if host.cards),
            severity=Severity.WARNING if on_nodes else Severity.ERROR,
            notes=[seen_by(hosts, hardware.table)],
            help=["check NVIDIA's device plugin there; `--node` with its name tells more"],
            quotes_line=False,
        )


def drm_not_loaded(place: str, hosts: list[HostReport], table: GpuTable) -> Finding:
    return Finding(
        Code.NVIDIA_DRM_NOT_LOADED,
        f"the provider's discovery misses the cards{place}: `nvidia_drm` is not loaded",
        next(host.span for host in hosts if host.cards),
        notes=[seen_by(hosts, table)],
        help=[Note("on the host:", ["sudo modprobe nvidia_drm"]), RESTART_ADVICE],
        quotes_line=False,
    )


def seen_by(hosts: list[HostReport], table: GpuTable) -> Note | None:
    rows = [describe_host(host, table) + where(host.span) for host in hosts]
    return Note("the host's own tools:", rows=rows) if rows else None
