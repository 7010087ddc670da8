"""What Ray prints: `ray status` in each of its layouts, and its warnings about waiting work."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from akash_sim.commands.ray.cluster import (
    MAX_BUNDLES,
    ONE,
    Demand,
    Extent,
    Node,
    ReportedState,
    RunningCluster,
    Setup,
    Strategy,
    in_units,
)
from akash_sim.commands.ray.stated import are_amounts
from akash_sim.inputs.values import cut_off
from akash_sim.model.finding import Code, Finding, InputError, warning
from akash_sim.model.quantity import BINARY_SUFFIXES
from akash_sim.reading import Findings
from akash_sim.source.secrets import masked
from akash_sim.source.text import Source, Span

_STATUS = re.compile(r"\s*(?:=+ Autoscaler status|(?:Total )?Usage:\s*$)")
_HEADING = re.compile(
    r"(Healthy|Active|Idle|Pending|Recent failures|(?:Total )?Usage|(?:Total |Pending )?Demands"
    r"|Total Constraints|From request_resources|Activity|Labels):|Node: (\S+).*"
)
_SIZE = r"([0-9.]{1,30}(?:e[-+]?\d\d?)?) ?(?:([KMGT]i)?B)?"
_USAGE = re.compile(
    rf"{_SIZE}/{_SIZE} (\S+)(?: \({_SIZE} used of {_SIZE} reserved in placement groups\))?"
)
_NODES = re.compile(r"(\d{1,6}) (\S+)")
_DICT = r"\{[^{}]{0,2000}\}"
_TASKS = re.compile(
    rf"({_DICT}): (\d{{1,9}})\+ pending tasks/actors(?: \((\d{{1,9}})\+ using placement groups\))?"
)
_GROUP = re.compile(r"(.*) \((\w+)\): \d+\+ pending placement groups")
_DEMAND = re.compile(f"{_TASKS.pattern}|{_GROUP.pattern}")
_COUNTED_DICT = re.compile(rf"({_DICT})(?: ?\* ?(\d{{1,9}}))?")

_NO_TYPE = re.compile(r"can fulfill (?:resource requests?|cluster constraint)(.*)")
_NO_TYPE_FOR_GROUP = re.compile(r"can fulfill placement group requests(.*)")
_OF_VLLM = re.compile(r"placement group .{0,100}?specs=(\[[^\]]*\])")  # as it waits, or gives up
_STRATEGY = re.compile(r"\b(?:STRICT_)?(?:PACK|SPREAD)\b")
_BUSY = re.compile(r"cannot be scheduled right now:(.*)")
_REQUIRES = re.compile(
    r"It requires (.*?) for (?:execution and (.*?) for )?placement(?:.*?only has remaining (.*))?"
)
_INFEASIBLE = re.compile(r"infeasible resource requests(.*)")
_OLD_AMOUNT = re.compile(r"\{([^{} ]{1,200}): ([0-9.]{1,30})(?: ([KMGT]i)B)?\}")
STARTS = re.compile(
    r"^(?:=+ Autoscaler status|Node status|(?:Total )?Usage:\s*$|\(autoscaler |\(\w+ pid=)", re.M
)
_LONGEST_LINE = 100_000


def read_printed(source: Source, findings: Findings) -> Setup | None:
    """Return what a status or Ray's warnings tell. None if the text holds neither."""
    lines = [line for line in source.lines() if 0 < len(line.text.strip()) < _LONGEST_LINE]
    if any(_STATUS.match(line.text) for line in lines):
        live, demands = _status(lines, source, findings)
    else:  # people often paste the demands alone
        rows = (line for line in lines if _DEMAND.fullmatch(line.text.strip()))
        live, demands = None, [demand for row in rows for demand in _waiting(row)]
    for line in lines:
        demands += _warned_of(line)
        live = live or _remaining(line)
    has_warning = any(_INFEASIBLE.search(line.text) for line in lines)
    return Setup(live=live, demands=tuple(demands)) if live or demands or has_warning else None


def _status(
    lines: list[Span], source: Source, findings: Findings
) -> tuple[RunningCluster, list[Demand]]:
    """Read a status. Of several in a row, as from a monitor's log, the last one counts."""
    sections: dict[tuple[str, str], list[Span]] = {}
    node = heading = ""
    for line in lines:
        if "Autoscaler status" in line.text:
            sections, node, heading = {}, "", ""
        elif found := _HEADING.fullmatch(line.text.strip()):
            node, heading = found[2] or node, (found[1] or "").split(" ")[-1]
            sections.setdefault((node, heading), [])
        elif heading and not line.text.strip().startswith(("(", "---", "Resources")):
            sections[node, heading].append(line)

    def texts(*headings: str) -> list[str]:
        return [line.text.strip() for name in headings for line in sections.get(("", name), [])]

    if not texts("Usage"):
        raise cut_off(source.whole, "this status has no figures under `Usage`")
    if ("", "Demands") not in sections:
        message = "this status ends before its demands, so it may lack resources too"
        remedy = "give all that `ray status` prints"
        findings.add(warning(Code.PARTIAL_INPUT, message, lines[-1], remedy, quotes_line=False))

    counts = map(_NODES.fullmatch, texts("Healthy", "Active", "Idle"))
    size = sum(int(count[1]) for count in counts if count) or None
    nodes = [
        _node(f"node {name[:8]}", rows, False)
        for (name, part), rows in sections.items()
        if name and part == "Usage"
    ]
    summed = _node("the node" if size == 1 else "the cluster", sections["", "Usage"], not nodes)
    is_whole = len(nodes) >= (size or 1) and _add_up_to(summed, nodes)
    live = RunningCluster(
        nodes=tuple(nodes) if is_whole else (summed,),
        extent=Extent.ALL if is_whole or size == 1 else Extent.SUM,
        size=size or len(nodes) or None,
        trouble=tuple(masked(text)[:200] for text in texts("Pending", "failures")),
        span=source.whole,
    )
    waiting = (demand for line in sections.get(("", "Demands"), []) for demand in _waiting(line))
    return live, list(waiting)


def _add_up_to(summed: Node, nodes: list[Node]) -> bool:
    """Tell whether the nodes make up the sum, as they do not if a paste ends within one."""
    return all(
        sum(node.total.get(name, 0) for node in nodes) > total - ONE
        for name, total in summed.total.items()
        if not name.endswith("memory")  # sizes are rounded
    )


def _node(name: str, rows: list[Span], hides_types: bool) -> Node:
    total, held = {}, {}
    for row in rows:
        if found := _USAGE.fullmatch(row.text.strip()):
            parts = found.groups()
            used, whole, in_groups, reserved = (
                _units(row, *parts[n : n + 2]) for n in (0, 2, 5, 7)
            )
            # What a group has reserved and does not use is not free either.
            total[parts[4]], held[parts[4]] = whole, used + max(0, reserved - in_groups)
        elif re.match(r"\s*[0-9]", row.text) and "/" in row.text:
            raise _unreadable(row, "a line of usage, such as `2.0/8.0 CPU`")
    return Node(name=name, total=total, held=(held,), hides_types=hides_types, is_summed=True)


def _units(line: Span, number: str | None, suffix: str | None) -> int:
    try:
        return in_units(float(number or 0) * BINARY_SUFFIXES.get(suffix or "", 1))
    except ValueError:
        raise _unreadable(line, "a line with numbers") from None


def _waiting(line: Span) -> Iterator[Demand]:
    text = line.text.strip()
    if tasks := _TASKS.fullmatch(text):
        if int(tasks[2]) > int(tasks[3] or 0):  # the others wait for their group, which has a line
            yield Demand(asked=(_amounts(tasks[1], line),), reported=ReportedState.WAITS, span=line)
    elif (group := _GROUP.fullmatch(text)) and group[2] in list(Strategy):
        bundles, strategy = _bundles(group[1], line), Strategy(group[2])
        yield Demand(asked=bundles, strategy=strategy, reported=ReportedState.WAITS, span=line)
    elif text.startswith("{'") and "request_resources" not in text:
        raise _unreadable(line, "a demand, such as `{'CPU': 1.0}: 1+ pending tasks/actors`")


def _bundles(text: str, line: Span) -> tuple[Mapping[str, float], ...]:
    literals = _COUNTED_DICT.findall(text)
    runs = [(_amounts(literal, line), int(count or 1)) for literal, count in literals]
    if sum(count for _, count in runs) > MAX_BUNDLES:
        raise _unreadable(line, f"a group within the limit of {MAX_BUNDLES:,} bundles")
    return tuple(bundle for bundle, count in runs for _ in range(count))


def _amounts(literal: str, line: Span) -> dict[str, float]:
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if are_amounts(amounts := ast.literal_eval(literal)):
            return amounts
    raise _unreadable(line, "resources, such as `{'CPU': 1.0}`")


def _warned_of(line: Span) -> Iterator[Demand]:
    fits_no_type, all_busy = ReportedState.FITS_NO_TYPE, ReportedState.ALL_BUSY
    if requires := _REQUIRES.search(line.text):
        if asked := _old_amounts(requires[2] or requires[1], line):
            yield Demand(asked=(asked,), reported=ReportedState.WAITS, span=line)
        return
    if group := _NO_TYPE_FOR_GROUP.search(line.text):
        named = _STRATEGY.search(group[1])
        strategy = Strategy(named[0]) if named else Strategy.PACK  # Ray's default
        if bundles := _bundles(group[1], line):
            yield Demand(asked=bundles, strategy=strategy, reported=fits_no_type, span=line)
        return
    if (group := _OF_VLLM.search(line.text)) and (bundles := _bundles(group[1], line)):
        yield Demand(asked=bundles, strategy=Strategy.PACK, reported=ReportedState.WAITS, span=line)
        return
    states = {_NO_TYPE: fits_no_type, _BUSY: all_busy, _INFEASIBLE: fits_no_type}
    for pattern, state in states.items():
        found = pattern.search(line.text)
        for literal, _ in _COUNTED_DICT.findall(found[1]) if found else ():
            asked = _old_amounts(literal, line) or _amounts(literal, line)
            yield Demand(asked=(asked,), reported=state, span=line)


def _old_amounts(text: str, line: Span) -> dict[str, float]:
    amounts = {
        name.strip("'\""): _units(line, number, suffix) / ONE
        for name, number, suffix in _OLD_AMOUNT.findall(text)
    }
    if not amounts and (literal := _COUNTED_DICT.search(text)):
        return _amounts(literal[1], line)
    return amounts


def _remaining(line: Span) -> RunningCluster | None:
    requires = _REQUIRES.search(line.text)
    if not requires or requires[3] is None:
        return None
    free = {name: in_units(amount) for name, amount in _old_amounts(requires[3], line).items()}
    addresses = (name.removeprefix("node:") for name in free if name.startswith("node:"))
    node = Node(name=next(addresses, "the node"), total=free, is_summed=True)
    return RunningCluster(nodes=(node,), extent=Extent.ONE, span=line)


def _unreadable(line: Span, expected: str) -> InputError:
    message = f"this is not {expected}"
    return InputError(Finding(Code.INVALID_VALUE, message, line, quotes_line=False))
