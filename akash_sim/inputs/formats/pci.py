"""Cards by their PCI ids, from `lspci -nn` and from the provider's own `psutil` tool."""

import re
from collections.abc import Iterable, Iterator

from akash_sim.inputs.facts import Facts
from akash_sim.inputs.values import PCI_ID
from akash_sim.model.gpu import PCI_VENDORS
from akash_sim.model.provider import HostCard, HostReport, HostTool
from akash_sim.model.report import Kind
from akash_sim.reading import Entries, Field, Findings, read_document
from akash_sim.source.text import Source, Span

LSPCI_DEVICE = re.compile(
    r"(?<![^\r\n])[ \t]*[0-9a-f:]{5,14}\.[0-7] [^\[\n]{1,80}\[([0-9a-f]{4})\]: "
    r"(.{1,300}?) \[([0-9a-f]{4}:[0-9a-f]{4})\]",
)

_DISPLAY_CLASSES = ("0300", "0302", "0380")
_NEXT_OBJECT = re.compile(r"(?<=\})\s*(?=\{)")


def read_lspci(source: Source, findings: Findings) -> Facts:
    cards = (
        HostCard(device[2], device[3], span=Span(source, *device.span(3)))
        for device in LSPCI_DEVICE.finditer(source.text)
        if device[1] in _DISPLAY_CLASSES
    )
    return Facts(kind=Kind.LSPCI, hosts=(_report(HostTool.LSPCI, source, cards),))


def read_psutil(source: Source, findings: Findings) -> Facts:
    top = Field(findings, read_document(source)[0]).entries()
    if "cards" in top:
        devices = [card.entries()["pci"].entries() for card in top["cards"].items()]
    else:  # the filter in Akash's docs prints one object after another
        devices = [Field(findings, read_document(each)[0]).entries() for each in _objects(source)]
    return Facts(kind=Kind.PSUTIL, hosts=(_report(HostTool.PSUTIL, source, map(_card, devices)),))


def _objects(source: Source) -> Iterator[Source]:
    starts = [0, *(gap.end() for gap in _NEXT_OBJECT.finditer(source.text))]
    for start, end in zip(starts, [*starts[1:], len(source.text)], strict=True):
        yield Span(source, start, end).as_source()


def _card(device: Entries) -> HostCard:
    vendor, product = device["vendor"].entries(), device["product"].entries()
    pci_id = f"{vendor['id'].scalar().text}:{product['id'].scalar().text}".lower()
    if vendor["id"].text and not PCI_ID.fullmatch(pci_id):
        product["id"].refuse_value("a PCI id of four hexadecimal digits")
    name = product["name"].scalar().text
    return HostCard(None if name in ("", "unknown") else name, pci_id, span=product["id"].span)


def _report(tool: HostTool, source: Source, cards: Iterable[HostCard]) -> HostReport:
    """A server's management graphics are no GPU."""
    gpus = tuple(card for card in cards if (card.pci_id or "")[:4] in PCI_VENDORS)
    return HostReport(tool, gpus, span=gpus[0].span if gpus else source.whole)
