"""Words for what a host tool saw."""

from collections import Counter

from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.provider import HostCard, HostFault, HostReport
from akash_sim.model.wording import listed

FAULTS = {
    HostFault.OFF_THE_BUS: "a card has dropped off the bus",
    HostFault.NO_DRIVER: "the NVIDIA driver does not answer",
    HostFault.NO_NVML: "the driver's library, NVML, does not load",
    HostFault.NO_DEVICES: "no card is found",
}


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
