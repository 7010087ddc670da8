"""A status page as the tables that operators print with Akash's `provider_info2.sh`."""

import re
from decimal import Decimal

from attrs import evolve

from akash_sim.inputs.facts import (
    CPU,
    EPHEMERAL_STORAGE,
    MEMORY,
    NVIDIA_GPU,
    Facts,
    NodeFacts,
    Stated,
)
from akash_sim.inputs.formats.status import listed_node
from akash_sim.inputs.values import ADDRESS, cut_off, unquoted_error
from akash_sim.model.cluster import Supply
from akash_sim.model.finding import Code, Finding, Severity
from akash_sim.model.missing import Gap
from akash_sim.model.quantity import GI
from akash_sim.model.report import Kind
from akash_sim.reading import Findings
from akash_sim.source.text import Source, Span

SIGN = re.compile(r'^(?:PROVIDER INFO\s*$|"name"\s+"cpu\(t/a/u\)")', re.M)

_CELL = re.compile(r'"([^"]*)"|(\S+)')
_FIGURE = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,20})?(?:e\+?[0-9]{1,2})?")
_COLUMNS = {
    "cpu(t/a/u)": (CPU, 1000),
    "gpu(t/a/u)": (NVIDIA_GPU, 1),
    "mem(t/a/u GiB)": (MEMORY, GI),
    "ephemeral(t/a/u GiB)": (EPHEMERAL_STORAGE, GI),
}
_ROUNDED = "this table rounds its figures, so an order that fits by less than 0.1Gi is in doubt"

_Row = tuple[dict[str, str], Span]


def read_status_table(source: Source, findings: Findings) -> Facts:
    tables = _tables(source)
    if not tables.get("name"):
        raise cut_off(source.whole, "no node follows the heading")
    nodes = tuple(_node(*row) for row in tables["name"])
    findings.add(
        Finding(
            Code.PARTIAL_INPUT, _ROUNDED, nodes[0].span, severity=Severity.NOTE, quotes_line=False
        )
    )

    facts = Facts(kind=Kind.STATUS, nodes=Stated(nodes, nodes[0].span), nodes_keep_order=True)
    for cells, line in tables.get("hostname", ()):
        facts = evolve(facts, host_uri=Stated(f"https://{cells['hostname']}:8443", line))
        if ADDRESS.fullmatch(cells.get("address", "")):
            facts = evolve(facts, owner=Stated(cells["address"], line))
    if "storage class" in tables:  # else the paste ends before them, and they are not known
        held = tables.get("cpu(cores)", [])  # the active total, and the pending one
        pools = {
            cells["storage class"]: _pool(cells, line, held)
            for cells, line in tables["storage class"]
        }
        facts = evolve(facts, pools=Stated(pools, source.whole))
    return facts


def _tables(source: Source) -> dict[str, list[_Row]]:
    """Return the rows of each table under the name of its first column."""
    tables: dict[str, list[_Row]] = {}
    heading: list[str] = []
    for line in source.lines():
        cells = [quoted or bare for quoted, bare in _CELL.findall(line.text)]
        if not cells or line.text.rstrip().endswith(":"):
            heading = []
        elif not heading and line.text.startswith('"'):
            heading = cells
            tables.setdefault(heading[0], [])
        elif heading and len(cells) != len(heading):
            raise cut_off(line, "this row does not have a cell for each column")
        elif heading:
            tables[heading[0]].append((dict(zip(heading, cells, strict=True)), line))
    return tables


def _amount(text: str, unit: int, line: Span) -> int:
    if not _FIGURE.fullmatch(text):
        raise unquoted_error(
            Code.INVALID_VALUE, "this row has a figure that is no number", line, None
        )
    return int(Decimal(text) * unit)


def _node(cells: dict[str, str], line: Span) -> NodeFacts:
    supplies = {}
    for column, (resource, unit) in _COLUMNS.items():
        figures = [*cells.get(column, "").split("/"), ""]
        total, free = (_amount(text, unit, line) for text in figures[:2])
        # A free figure beyond the total has wrapped around below zero.
        supplies[resource] = Supply(
            max(0, total), max(0, total - free) if 0 <= free <= total else total, line
        )
    node = listed_node(cells["name"], line, supplies)
    return evolve(node, gaps=node.gaps | {Gap.INTERCONNECT})


def _pool(cells: dict[str, str], line: Span, reservations: list[_Row]) -> Supply:
    free = max(0, _amount(cells.get("available space(GiB)", ""), GI, line))
    column = f"{cells['storage class']}(GiB)"
    held = sum(_amount(row.get(column, "0"), GI, place) for row, place in reservations)
    return Supply(free + held, held, line)
