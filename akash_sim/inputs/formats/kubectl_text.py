"""The text of `kubectl describe nodes` and of `kubectl get nodes --show-labels`."""

import re
from collections.abc import Iterator
from typing import NoReturn

from attrs import define, evolve, field

from akash_sim.inputs.facts import Facts, NodeFacts, Stated
from akash_sim.inputs.formats.kubectl import kubernetes_node, with_figures, with_requests
from akash_sim.inputs.values import cut_off, parse_quantity, parse_taint
from akash_sim.model.cluster import Label, Taint
from akash_sim.model.finding import Code, Finding, InputError, warning
from akash_sim.model.missing import Gap
from akash_sim.model.report import Kind
from akash_sim.reading import Findings
from akash_sim.records import frozen
from akash_sim.source.text import Source, Span

DESCRIBED_NODE = re.compile(r"^[ \t]*(?:Name:[ \t]+\S+\s+Roles:|Allocatable:[ \t]*\r?$)", re.M)
LISTING_HEADER = re.compile(r"^[ \t]*NAME[ \t]+STATUS\b.{0,500}\bLABELS[ \t]*\r?$", re.M)

_HEADING = re.compile(r"([ \t]*)([A-Z][A-Za-z -]{1,30}):(?:\s+|$)")
_LABEL = re.compile(r"([A-Za-z0-9][\w./-]{0,320})=([\w.-]{0,63})", re.ASCII)
_ROW = re.compile(r"\s*(\S+)\s+(Ready|NotReady|Unknown)((?:,\w+)*)\s")
_WITHIN_A_NODE = re.compile(r"\s*(?:Events|Allocated resources|Allocatable):")
_EVENT = re.compile(r"\s*(?:Type|-{4}|Normal|Warning)\s|\s+\S")
_NONE = "<none>"
_READ = ("Labels", "Taints", "Conditions", "Capacity", "Allocatable", "Allocated resources")
_WRAPS = ("Labels", "Taints")  # of any other row, the first columns are enough


@frozen
class _Line:
    """A line that is stripped, and whole again if a terminal has wrapped it."""

    text: str
    span: Span

    def refuse(self, message: str) -> NoReturn:
        raise InputError(Finding(Code.INVALID_VALUE, message, self.span))


def _line(span: Span, start: int = 0) -> _Line:
    text = span.text[start:]
    stripped = text.strip()
    start += len(text) - len(text.lstrip())
    return _Line(stripped, span.part(start, start + len(stripped)))


def _joined(line: _Line, rest: Span) -> _Line:
    gap = line.span.source.text[line.span.end : rest.start].strip("\r\n")
    return _Line(line.text + gap + rest.text.rstrip(), evolve(line.span, end=rest.end))


def _lines(source: Source) -> Iterator[tuple[Span, bool]]:
    """Yield each line that says something, and whether the one before ran to the widest column."""
    width = max(map(len, source.text.splitlines()), default=0)
    was_full = False
    for line in source.lines():
        if line.text.strip() and line.text[0] != "#":
            yield line, was_full
        was_full = line.end - line.start == width


def _label(text: str, line: _Line) -> Label:
    found = _LABEL.fullmatch(text)
    if not found:
        line.refuse("this is not a label as kubectl prints one, `key=value`")
    return Label(found[1], found[2], line.span.narrowed_to(f"{found[1]}="))


def read_label_listing(source: Source) -> Facts:
    """Read each node's labels, and whether it is ready or cordoned. It shows no figure or taint."""
    rows: list[_Line] = []
    for line, follows_full_line in _lines(source):
        if _ROW.match(line.text):
            rows.append(_line(line))
        elif rows and follows_full_line:
            rows[-1] = _joined(rows[-1], line)
        elif rows and not LISTING_HEADER.match(line.text):
            _line(line).refuse("this is not a row of `kubectl get nodes --show-labels`")
    if not rows:
        raise cut_off(source.whole, "no node follows the heading")
    return Facts(kind=Kind.NODE_LABELS, nodes=Stated(tuple(map(_listed_node, rows)), rows[0].span))


def _listed_node(row: _Line) -> NodeFacts:
    words = row.text.split()
    name, status, last = words[0], words[1], words[-1]
    if last != _NONE and "=" not in last.rpartition(",")[2]:
        raise cut_off(row.span, "this row does not end in a whole label")
    labels = () if last == _NONE else tuple(_label(text, row) for text in last.split(","))
    states = status.split(",")
    conditions, cordoned = {"Ready": str("Ready" in states)}, "SchedulingDisabled" in states
    node = kubernetes_node(name, row.span, labels, conditions, cordoned)
    return evolve(node, under_pressure=None)


@define
class _NodeBlock:
    """One node's lines, under their headings."""

    name: _Line
    sections: dict[str, list[_Line]] = field(factory=dict)

    def __getitem__(self, heading: str) -> list[_Line]:
        return [line for line in self.sections.get(heading, ()) if line.text != _NONE]


def read_described_nodes(source: Source, findings: Findings) -> Facts:
    blocks, strays = _blocks(source)
    if not blocks:
        raise cut_off(source.whole, "no node's `Name:` is in it")
    nodes, start = tuple(map(_described_node, blocks)), blocks[0].name.span

    cuts = [line for line in strays if line.start < start.start and _WITHIN_A_NODE.match(line.text)]
    if "Events" not in blocks[-1].sections:
        cuts.append(blocks[-1].name.span)
    if cuts:
        message = "the output is cut off in this node, so others may be missing"
        findings.add(warning(Code.CUT_OFF, message, cuts[0], quotes_line=False))

    foreign = [line for line in strays if line.start > start.start]
    if foreign:
        message = "this is not from `kubectl describe nodes`, and is not read"
        findings.add(warning(Code.IGNORED, message, foreign[0], quotes_line=False))

    gaps = frozenset({Gap.OTHER_NODES} if cuts else ())
    return Facts(kind=Kind.DESCRIBE, nodes=Stated(nodes, start), gaps=gaps)


def _blocks(source: Source) -> tuple[list[_NodeBlock], list[Span]]:
    """Return each node's block, and the lines that are in none.

    Indentation tells only a heading from its rows, since a paste may have lost it.
    """
    blocks: list[_NodeBlock] = []
    strays: list[Span] = []
    section: list[_Line] = []
    margin, title = None, ""
    for line, follows_full_line in _lines(source):
        heading = _HEADING.match(line.text)
        if heading and (len(heading[1]) == margin or (margin is None and heading[2] == "Name")):
            margin, title, rest = len(heading[1]), heading[2], _line(line, heading.end())
            section = [rest] if rest.text else []
            if title == "Name":
                blocks.append(_NodeBlock(rest))
            elif title in blocks[-1].sections and title in ("Labels", "Allocatable"):
                raise cut_off(line, f"this `{title}:` has no `Name:` above it")
            else:
                blocks[-1].sections[title] = section
        elif margin is None:
            strays.append(line)
        elif follows_full_line and section and not line.text[0].isspace() and title in _WRAPS:
            section[-1] = _joined(section[-1], line)
        elif title in _READ:
            section.append(_line(line))
        elif title == "Events" and not follows_full_line and not _EVENT.match(line.text):
            strays.append(line)
    return blocks, strays


def _described_node(block: _NodeBlock) -> NodeFacts:
    if not block.name.text:
        block.name.refuse("this node has no name")
    allocatable = dict(map(_figure, block["Allocatable"]))
    requests = [row for row in block["Allocated resources"] if _is_figure(row)]
    allocated = dict(map(_figure, requests))
    rows = (row.text.split() for row in block["Conditions"])
    conditions = {words[0]: words[1] for words in rows if len(words) > 1}

    # Without leave to list pods, kubectl prints `Pods: not authorized` and no usage.
    has_usage = "Pods" not in block.sections
    # A node whose kubelet has never reported has neither conditions nor figures.
    is_blank = "System Info" in block.sections and not (conditions or allocatable)
    lacking = (
        ("Labels", "Labels" not in block.sections),
        ("Conditions", not conditions and not is_blank),
        ("Allocatable", not allocatable and not is_blank),
        ("Allocated resources", has_usage and "memory" not in allocated),
    )
    for heading, is_lacking in lacking:
        if is_lacking:
            raise cut_off(block.name.span, f"this node lacks its `{heading}:`")

    labels = tuple(_label(line.text, line) for line in block["Labels"])
    cordoned = any(line.text == "true" for line in block["Unschedulable"])
    node = kubernetes_node(block.name.text, block.name.span, labels, conditions, cordoned)
    node = with_figures(
        evolve(node, taints=tuple(map(_taint, block["Taints"]))),
        allocatable,
        capacity=dict(map(_figure, block["Capacity"])),
        spans={_figure(row)[0]: row.span for row in block["Allocatable"]},
    )
    request_spans = {_figure(row)[0]: row.span for row in requests}
    node = evolve(node, figure_spans={**node.figure_spans, **request_spans})
    return with_requests(node, allocated) if has_usage else node


def _is_figure(row: _Line) -> bool:
    """Tell a row of requests from the remark and the heading that their table has too."""
    words = row.text.split()
    return len(words) > 1 and words[1][0].isdigit()


def _figure(row: _Line) -> tuple[str, int]:
    """Read `cpu: 64`, or `cpu 8600m (13%) 8 (12%)`, whose first figure is what is requested."""
    name, quantity, *_ = *row.text.split(), ""
    name = name.removesuffix(":")
    amount = parse_quantity(quantity, name)
    if amount is None:
        row.refuse("this row does not have a Kubernetes quantity after its name")
    return name, amount


def _taint(line: _Line) -> Taint:
    return parse_taint(line.text) or line.refuse("this is not a taint, `key=value:Effect`")
