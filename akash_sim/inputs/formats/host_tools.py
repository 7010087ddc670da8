"""What tools on a host print: nvidia-smi, a device plugin's log, lspci and psutil."""

import re
from collections.abc import Iterable, Iterator

from akash_sim.inputs.facts import Facts
from akash_sim.inputs.values import PCI_ID
from akash_sim.model.finding import Code, warning
from akash_sim.model.gpu import PCI_VENDORS
from akash_sim.model.provider import HostCard, HostFault, HostReport, HostTool
from akash_sim.model.report import Kind
from akash_sim.reading import Entries, Field, Findings, read_document
from akash_sim.source.text import Source, Span

_FAULTS = {
    "Unable to determine the device handle": HostFault.OFF_THE_BUS,
    "NVIDIA-SMI has failed": HostFault.NO_DRIVER,
    "Failed to initialize NVML": HostFault.NO_NVML,
    "No devices were found": HostFault.NO_DEVICES,
    "No devices found": HostFault.NO_DEVICES,
}
_BRAND = r"(?:NVIDIA|Tesla|GeForce|Quadro|TITAN|GRID) "
_COLUMN = r'memory\.total|pci\.device_id|(?:gpu_)?name"? ?[,;\t\r\n]'

_TABLE_TOP = re.compile(r"^(?:\w{3} \w{3} .{10,20}\d{4}\s*\n)?\+-{20,}\+\s*\|\s*NVIDIA-SMI", re.M)
_NVIDIA_SMI_SIGN = re.compile(
    r"^[ \t]*(?:\|[ \t]*NVIDIA-SMI |GPU \d+: |NVIDIA-SMI has failed|No devices were found"
    r"|Unable to determine the device handle|Failed to initialize NVML)",
    re.M,
)
# On the first line: a heading, or a cell that only nvidia-smi writes.
_CSV_SIGN = re.compile(
    r"\A(?:\s|#.*\n)*+(?:(?:(?!: )[^,;\t\n]){1,60}+[,;\t] ?){0,20}"
    rf'[" ]{{0,4}}(?:{_BRAND}|0x[0-9A-F]{{4}}10DE|\d+ MiB|{_COLUMN})'
)
NVIDIA_SMI_SIGNS = (_TABLE_TOP, _NVIDIA_SMI_SIGN, _CSV_SIGN)
PLUGIN_LOG_SIGN = re.compile(r"^[^#\n]{0,300}(?:No devices found|Failed to initialize NVML)", re.M)

_TABLE_CARD = re.compile(r"\s*\d+\s+(\S.*?)\s+(?:On|Off|N/A|WDDM|TCC|MCDM)\s*")
_BUS_ID = re.compile(r"\s*[0-9A-Fa-f]{4,8}:[0-9A-Fa-f]{2}:")
_TABLE_MEMORY = re.compile(r"MiB\s*/\s*([0-9]{1,9})MiB")
_LISTED_CARD = re.compile(r"\s*GPU \d+: (.+?)(?: \(UUID.*)?")  # a MIG line is a slice, not a card
_PCI_ID = re.compile(r"0x([0-9a-f]{4})([0-9a-f]{4})")  # the device comes first
_MEBIBYTES = re.compile(r"([0-9]{1,9})( ?MiB)?")
_LONGEST_LINE = 1000

LSPCI_DEVICE = re.compile(
    r"(?<![^\r\n])[ \t]*[0-9a-f:]{5,14}\.[0-7] [^\[\n]{1,80}\[([0-9a-f]{4})\]: "
    r"(.{1,300}?) \[([0-9a-f]{4}:[0-9a-f]{4})\]",
)
_DISPLAY_CLASSES = ("0300", "0302", "0380")
# Of `lspci -nnk`: an NVIDIA display device, and the indented lines under it.
_LSPCI_DRIVER = re.compile(
    r"\[030[02]\]: .{1,300}\[10de:.{1,99}\n(?:[ \t]+[A-Z].{1,300}\n){0,30}?"
    r"[ \t]+Kernel driver in use: (\S+)"
)
_OTHER_DRIVERS = {"nouveau": HostFault.ON_NOUVEAU, "vfio-pci": HostFault.ON_VFIO}
_NEXT_OBJECT = re.compile(r"(?<=\})\s*(?=\{)")


def read_nvidia_smi(source: Source, findings: Findings) -> Facts:
    lines = [line for line in source.lines() if line.end - line.start < _LONGEST_LINE]
    lines = [line for line in lines if line.text.strip() and not line.text.startswith("#")]
    table = [line for line in lines if line.text.lstrip().startswith(("|", "+-"))]
    if table:
        cards = tuple(_table_cards(table))
        if not table[-1].text.strip().startswith("+-") or not cards:
            message = "this table is cut off, so it may not show every card"
            findings.add(warning(Code.CUT_OFF, message, table[-1]))
    else:
        cards = tuple(_listed_cards(lines)) or tuple(_csv_cards(lines))
        if not cards and not any(words in source.text for words in _FAULTS):
            message = "this shows no card, so it may be cut off: nvidia-smi says so if it has none"
            findings.add(warning(Code.CUT_OFF, message, source.whole))
    return Facts(kind=Kind.NVIDIA_SMI, hosts=(_report(HostTool.NVIDIA_SMI, source, cards),))


def read_plugin_log(source: Source) -> Facts:
    return Facts(kind=Kind.PLUGIN_LOG, hosts=(_report(HostTool.DEVICE_PLUGIN, source, ()),))


def _report(tool: HostTool, source: Source, cards: tuple[HostCard, ...]) -> HostReport:
    faults = {
        fault: source.whole.narrowed_to(words)
        for words, fault in _FAULTS.items()
        if words in source.text
    }
    span = next(iter(faults.values()), cards[0].span if cards else source.whole)
    return HostReport(tool, cards, tuple(faults), span=span)


def _table_cards(table: list[Span]) -> Iterator[HostCard]:
    """Yield the card of each row with a bus id, which the rows of processes and MIG slices lack."""
    for line, below in zip(table, [*table[1:], table[-1]], strict=True):
        _, first, second, *_ = *line.text.split("|"), "", ""
        card = _TABLE_CARD.fullmatch(first) if _BUS_ID.match(second) else None
        if card:
            memory = _TABLE_MEMORY.search(below.text)
            yield HostCard(card[1], mebibytes=int(memory[1]) if memory else None, span=line)


def _listed_cards(lines: list[Span]) -> Iterator[HostCard]:
    for line in lines:
        if card := _LISTED_CARD.fullmatch(line.text.rstrip()):
            yield HostCard(card[1], span=line)


def _csv_cards(lines: list[Span]) -> Iterator[HostCard]:
    """Yield the card of each row. Users choose their own columns, and often omit the heading."""
    columns: list[str] = []
    for line in lines:
        cells = [cell.strip(' "') for cell in re.split("[,;\t]", line.text)]
        names = [cell.partition(" [")[0].removeprefix("gpu_") for cell in cells]
        if any(words in line.text for words in _FAULTS):
            continue
        if {"name", "memory.total", "pci.device_id"} & set(names):
            columns = names
            continue
        row = dict(zip(columns, cells, strict=False)) or _guessed_columns(cells)
        pci_id = _PCI_ID.fullmatch(row.get("pci.device_id", "").lower())
        memory = _MEBIBYTES.fullmatch(row.get("memory.total", ""))
        card = HostCard(
            name=row.get("name") or None,
            pci_id=f"{pci_id[2]}:{pci_id[1]}" if pci_id else None,
            mebibytes=int(memory[1]) if memory else None,
            span=line,
        )
        if card != HostCard():
            yield card


def _guessed_columns(cells: list[str]) -> dict[str, str]:
    """Guess the columns of a row from its cells.

    Of several sizes the largest is the total, and a subsystem id comes after the device's.
    """
    sizes = [found for cell in cells if (found := _MEBIBYTES.fullmatch(cell)) and found[2]]
    return {
        "name": next((cell for cell in cells if re.match(_BRAND, cell)), ""),
        "pci.device_id": next((cell for cell in cells if _PCI_ID.fullmatch(cell.lower())), ""),
        "memory.total": max((size[1] for size in sizes), key=int, default=""),
    }


def read_lspci(source: Source) -> Facts:
    cards = (
        HostCard(device[2], device[3], span=Span(source, *device.span(3)))
        for device in LSPCI_DEVICE.finditer(source.text)
        if device[1] in _DISPLAY_CLASSES
    )
    drivers = (Span(source, *found.span(1)) for found in _LSPCI_DRIVER.finditer(source.text))
    return Facts(kind=Kind.LSPCI, hosts=(_pci_report(HostTool.LSPCI, source, cards, drivers),))


def read_psutil(source: Source, findings: Findings) -> Facts:
    top = Field(findings, read_document(source)[0]).entries()
    if "cards" in top:
        devices = [card.entries()["pci"].entries() for card in top["cards"].items()]
    else:  # the filter in Akash's docs prints one object after another
        devices = [Field(findings, read_document(part)[0]).entries() for part in _objects(source)]
    drivers = (device["driver"].span for device in devices if device["driver"].text)
    report = _pci_report(HostTool.PSUTIL, source, map(_card, devices), drivers)
    return Facts(kind=Kind.PSUTIL, hosts=(report,))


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


def _pci_report(
    tool: HostTool, source: Source, cards: Iterable[HostCard], drivers: Iterable[Span]
) -> HostReport:
    # A server's management graphics are no GPU.
    gpus = tuple(card for card in cards if (card.pci_id or "")[:4] in PCI_VENDORS)
    in_use = {driver.text.strip('"'): driver for driver in drivers}
    # Beside cards that have NVIDIA's driver, one that has another was set apart on purpose.
    wrong = [name for name in in_use if name in _OTHER_DRIVERS and "nvidia" not in in_use]
    span = in_use[wrong[0]] if wrong else gpus[0].span if gpus else source.whole
    return HostReport(tool, gpus, tuple(_OTHER_DRIVERS[name] for name in wrong), span=span)
