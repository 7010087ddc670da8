"""What host tools saw, held against what the provider has."""

from collections import Counter

from akash_sim.model.cluster import Node, Resource
from akash_sim.model.finding import Code, Finding, Severity
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.host import HostCard, HostFault, HostReport
from akash_sim.model.missing import Missing
from akash_sim.model.provider import Provider
from akash_sim.model.wording import counted, listed, where

_FAULTS = {
    HostFault.OFF_THE_BUS: "a card has dropped off the bus",
    HostFault.NO_DRIVER: "the NVIDIA driver does not answer",
    HostFault.NO_NVML: "the driver's library, NVML, does not load",
    HostFault.NO_DEVICES: "no card is found",
}


def describe_host(host: HostReport, table: GpuTable) -> str:
    kinds = Counter(_describe_card(card, table) for card in host.cards)
    seen = [f"{count} x {kind}" for kind, count in kinds.items()]
    return f"{_who(host)}: {listed([*seen, *map(_FAULTS.__getitem__, host.faults)]) or 'no GPU'}"


def _who(host: HostReport) -> str:
    return f"{host.tool} on {host.node}" if host.node else host.tool


def _describe_card(card: HostCard, table: GpuTable) -> str:
    if card.pci_id is None:
        return card.name or f"a card of {card.mebibytes} MiB"
    variant = table.by_pci_id(card.pci_id)
    if variant is None:
        return f"{card.name or 'a card'} ({card.pci_id}, which is not in the GPU table)"
    return f"{variant.model} {variant.ram} {variant.interface} ({card.pci_id})"


def about_hosts(provider: Provider, table: GpuTable) -> list[Finding]:
    nodes = {node.name: node for node in provider.cluster.known_nodes}
    findings: list[Finding] = []
    for host in provider.hosts:
        findings += (
            Finding(
                Code.HOST_FAULT,
                f"{_who(host)} reports that {_FAULTS[fault]}",
                host.span,
                severity=Severity.WARNING,
            )
            for fault in host.faults
        )
        node = nodes.get(host.node or "")
        if node and not host.faults and (differs := _difference(host, node, table)):
            findings.append(
                Finding(
                    Code.SOURCES_DISAGREE,
                    f"the provider {differs}",
                    host.span,
                    severity=Severity.WARNING,
                    notes=[
                        f"From {describe_host(host, table)}.",
                        "A host tool never adds a card to a node.",
                    ],
                    quotes_line=False,
                )
            )
    return findings


def _difference(host: HostReport, node: Node, table: GpuTable) -> str | None:
    gpus = node.supplies[Resource.GPU]
    if gpus.total is not None and gpus.total < len(host.cards):
        return f"counts {counted(gpus.total, 'GPU')} on {node.name}{where(gpus.span)}"
    if isinstance(node.card_readings, Missing):
        return None
    variants = (table.by_pci_id(card.pci_id or "") for card in host.cards)
    seen, held = {each.model for each in variants if each}, {card.model for card in node.cards}
    if seen - held or (host.cards and not held):
        cards = listed(map(str, node.cards)) or "no card"
        return f"knows of {cards} on {node.name}{where(node.cards_span)}"
    return None
