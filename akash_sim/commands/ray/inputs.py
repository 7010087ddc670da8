"""Telling Ray's inputs apart by their content, and combining them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from akash_sim.commands.ray.cluster import MAX_NODES, Demand, Extent, ReportedState, Setup, Strategy
from akash_sim.commands.ray.decision import rooms_of
from akash_sim.commands.ray.kuberay import CLUSTER_KEYS, read_kuberay
from akash_sim.commands.ray.printed import STARTS, read_printed
from akash_sim.commands.ray.stated import STATED_KEYS, read_autoscaler, read_stated
from akash_sim.commands.ray.wording import describe_bundle
from akash_sim.model.finding import Code, Finding, InputError, Note, warning
from akash_sim.model.wording import nearest, ticked
from akash_sim.reading import Entries, Field, Findings, peek, read_document
from akash_sim.source.parts import is_one_document, is_only_words, parts_of
from akash_sim.source.paste import Piece, pieces_of
from akash_sim.source.text import Source, Span

_NEXT_DOCUMENT = re.compile(r"^---.*$", re.MULTILINE)
_WARNING = re.compile(r"^[ \t]*(?:WARNING|Warning): .*", re.MULTILINE)
_HAS_CONTENT = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_LOOKS_LIKE_YAML = re.compile(r"^\s*(?:[{]|[\w-]+:(?: |$))", re.MULTILINE)
_ACCEPTED = Note(
    "these are accepted:",
    rows=[
        "the output of `ray status`, and Ray's warnings about work that waits",
        "a RayCluster, RayJob or RayService, and the cluster file of `ray up`",
        "JSON or YAML with any of `nodes`, `running` and `demand`",
    ],
)


def setup_in(sources: Iterable[Source], findings: Findings | None = None) -> Setup:
    """Return what the sources tell together. Warnings go to `findings`. Raises `InputError`."""
    findings = findings or Findings()
    parts: list[Setup] = []
    for source in sources:
        unread: list[Span] = []
        found = [part for piece in pieces_of(source) for part in _parts(piece, findings, unread)]
        found += _warnings(source, findings)
        if not found:
            message = f"`{source.name}` is in no format that `akash-sim ray` reads"
            findings.add(Finding(Code.UNRECOGNISED_FILE, message, help=[_ACCEPTED]))
        for span in unread if found else ():
            message = "from here on, this is in no format that `akash-sim ray` reads"
            findings.add(warning(Code.UNRECOGNISED_FILE, message, span, quotes_line=False))
        parts += found
    findings.accepted()
    setup = _combined(parts, findings)
    findings.accepted()
    return setup


def _warnings(source: Source, findings: Findings) -> Iterator[Setup]:
    """Yield Ray's `WARNING:` lines, which on top of a paste are dropped as kubectl's noise."""
    for line in _WARNING.finditer(source.text):
        if printed := read_printed(Span(source, *line.span()).as_source(), findings):
            yield printed


def _parts(piece: Piece, findings: Findings, unread: list[Span]) -> Iterator[Setup]:
    if printed := read_printed(piece.source, findings):
        yield printed
    parts = [piece] if is_one_document(piece.source) else parts_of(piece, {"Ray": [STARTS]})
    for part in (part for part in parts if not STARTS.search(part.source.text)):
        found = list(_described(part, findings, is_beside=printed is not None))
        yield from found
        if not found and not is_only_words(part.source) and not printed:
            unread.append(part.source.whole)


def _described(piece: Piece, findings: Findings, is_beside: bool) -> Iterator[Setup]:
    try:
        tops = list(documents_in(piece.source, findings))
    except InputError:
        is_a_manifest = "apiVersion:" in piece.source.text
        may_be_other = (
            piece.may_be_prose or is_beside or not _LOOKS_LIKE_YAML.search(piece.source.text)
        )
        if may_be_other and not is_a_manifest:
            return
        raise
    for top in tops:
        if top["kind"].text in CLUSTER_KEYS:
            yield Setup(plan=read_kuberay(top))
        elif not top.keys().isdisjoint(("available_node_types", "head_node", "worker_nodes")):
            yield Setup(plan=read_autoscaler(top))
        elif not top.keys().isdisjoint(STATED_KEYS):
            yield read_stated(top)
        elif nearest(top["kind"].text, CLUSTER_KEYS, cutoff=0.9):
            top["kind"].refuse_choice(list(CLUSTER_KEYS))
            findings.accepted()  # or the file would be called unrecognised too


def documents_in(source: Source, findings: Findings) -> Iterator[Entries]:
    """Yield each YAML document, such as a manifest and its ConfigMap, or a list's items."""
    breaks = list(_NEXT_DOCUMENT.finditer(source.text))
    starts = [0, *(line.end() for line in breaks)]
    ends = [*(line.start() for line in breaks), len(source.text)]
    for start, end in zip(starts, ends, strict=True):
        part = Span(source, start, end).as_source() if breaks else source
        if _HAS_CONTENT.search(part.text):
            top = peek(Field(findings, read_document(part)[0]))
            yield from map(peek, top["items"].items()) if top["items"].is_list else [top]


def _combined(parts: Sequence[Setup], findings: Findings) -> Setup:
    plans = [part.plan for part in parts if part.plan]
    lives = [part.live for part in parts if part.live]
    lives.sort(key=lambda live: list(Extent).index(live.extent))
    rivals = [live for live in lives[1:] if live.extent is lives[0].extent is not Extent.ONE]
    _refuse_a_second([plan.span for plan in plans], findings)
    _refuse_a_second([live.span for live in (*lives[:1], *rivals)], findings)

    setup = Setup(
        live=next(iter(lives), None),
        plan=next(iter(plans), None),
        running=tuple(actor for part in parts for actor in part.running),
        demands=_each_once([demand for part in parts for demand in part.demands]),
    )
    if setup.plan and setup.plan.size > MAX_NODES:
        message = f"this asks for {setup.plan.size:,} nodes, and the limit is {MAX_NODES:,}"
        findings.add(Finding(Code.OUT_OF_BOUNDS, message, setup.plan.span))
    elif setup.running:
        _check_running(setup, findings)
    return setup


def _check_running(setup: Setup, findings: Findings) -> None:
    """Report each actor whose node is not there, or had no room for it."""
    planned = setup.plan.nodes if setup.plan else []
    nodes = setup.live.nodes if setup.live and setup.live.extent is Extent.ALL else planned
    any_of_them = Demand(asked=({key: 1 for _, amounts, _ in setup.running for key in amounts},))
    names = [node.name for node in nodes]
    rooms = dict(zip(names, rooms_of(nodes, any_of_them, hopeful=True), strict=True))
    for name, amounts, span in setup.running:
        held = {key: amount for key, amount in amounts.items() if amount}
        if name not in rooms:
            remedy = f"the nodes are {ticked(names)}" if names else "give `nodes`, or a manifest"
            message = f"no node is named `{name}`"
            findings.add(Finding(Code.UNDEFINED_NAME, message, span, help=[remedy]))
        elif left := rooms[name].taking(held):
            rooms[name] = left
        else:
            message = f"`{describe_bundle(held)}` cannot be running on `{name}`: there is no room"
            findings.add(Finding(Code.CONFLICT, message, span))


def _refuse_a_second(spans: Sequence[Span | None], findings: Findings) -> None:
    for span in spans[1:]:
        message, remedy = f"this describes a cluster, and so does {spans[0]}", "give one of the two"
        findings.add(Finding(Code.CONFLICT, message, span, help=[remedy], quotes_line=False))


def _each_once(demands: Sequence[Demand]) -> tuple[Demand, ...]:
    """Drop repeats: a warning repeats a demand of the status, or a STRICT_PACK group's sum."""
    kept: dict[object, Demand] = {}
    for demand in sorted(demands, key=lambda demand: demand.strategy is None):
        key = _identity(demand)
        earlier = kept.setdefault(key, demand)
        if earlier.reported is ReportedState.WAITS:
            kept[key] = evolve(earlier, reported=demand.reported)
    return tuple(kept.values())


def _identity(demand: Demand) -> object:
    if demand.reported is None:
        return id(demand)
    if demand.strategy in (None, Strategy.STRICT_PACK):
        return frozenset(demand.total.items())
    return demand.strategy, tuple(
        sorted(tuple(sorted(bundle.items())) for bundle in demand.bundles)
    )
