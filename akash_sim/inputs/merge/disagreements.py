"""Where a weaker input says something else than the one that is used, and it could matter."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from akash_sim.inputs.facts import CPU, GPU_RESOURCES, MEMORY, NodeFacts
from akash_sim.inputs.labels import gpu_labels
from akash_sim.model.attributes import Attributes
from akash_sim.model.cluster import Resource
from akash_sim.model.finding import Code, Finding, Note, warning
from akash_sim.model.missing import Gap
from akash_sim.model.wording import listed, where
from akash_sim.source.secrets import shown_value
from akash_sim.source.text import Span

Difference = tuple[str, Span | None]
"""What the weaker input says against the stronger, and where it says so."""

_MOST_ROWS = 4
_COMPARED = {Resource.CPU: (CPU,), Resource.MEMORY: (MEMORY,), Resource.GPU: (*GPU_RESOURCES,)}


def disagreement(
    what: str, used: Span, other: Span, differences: Sequence[Difference], remedy: str | None = None
) -> list[Finding]:
    if not differences:
        return []
    rows = [text for text, _ in differences[:_MOST_ROWS]]
    if more := len(differences) - len(rows):
        rows.append(f"and {more} more")
    finding = warning(
        Code.SOURCES_DISAGREE,
        f"this input disagrees about {what} with {used.source.name}, which is used",
        differences[0][1] or other,
        notes=[Note("here:", rows=rows)],
        remedy=remedy,
        quotes_line=False,
    )
    return [finding]


def of_attributes(used: Attributes, other: Attributes) -> Iterator[Difference]:
    theirs = {each.key: each for each in used}
    for attribute in other:
        value = shown_value(attribute.value, attribute.span)
        counterpart = theirs.pop(attribute.key, None)
        if counterpart is None:
            yield f"`{attribute.key}` is added", attribute.span
        elif counterpart != attribute:
            held = shown_value(counterpart.value, counterpart.span)
            yield (
                f"`{attribute.key}` is `{value}`, not `{held}`{where(counterpart.span)}",
                attribute.span,
            )
    for lacking in theirs.values():
        yield f"`{lacking.key}`{where(lacking.span)} is missing", None


def of_audits(
    used: Mapping[str, Attributes], other: Mapping[str, Attributes], *, is_whole: bool
) -> Iterator[Difference]:
    """Unless both are whole, only a signature that is not used tells anything."""
    for auditor in sorted({*used, *other}):
        if set(other.get(auditor, ())) - set(used.get(auditor, ())):
            yield f"{auditor} has signed more, or other values", None
        elif is_whole and used.get(auditor) != other.get(auditor):
            yield f"{auditor} has signed less", None


def of_usage(written: NodeFacts, other: NodeFacts) -> Iterator[Difference]:
    """A provider file, such as an old snapshot, beats even a status that is fresher."""
    ours, theirs = (+Counter(node.allocated or {}) for node in (other, written))
    if written.allocatable and other.allocated is not None and ours != theirs:
        yield f"{written.name} has other amounts in use", other.span


def of_pools(used: Collection[str], other: Collection[str]) -> Iterator[Difference]:
    for name in sorted(set(used) ^ set(other)):
        yield f"there is {'a' if name in other else 'no'} pool `{name}`", None


def of_node(used: NodeFacts, other: NodeFacts) -> Iterator[Difference]:
    """What is in use is not compared: it moves, and open bids count in some inputs only."""
    name = used.name
    if used.ready and other.ready is False:
        yield f"{name} is not ready", other.span
    elif used.cordoned is False and other.cordoned:
        yield f"{name} is cordoned", other.span

    for resource, keys in _COMPARED.items():
        if resource is Resource.GPU and other.kubernetes and not used.kubernetes:
            continue  # that has findings of its own, which tell the cause
        ours, theirs = _allocatable(other, keys), _allocatable(used, keys)
        if ours and theirs and ours[0] != theirs[0]:
            here, there = resource.format_apart(ours[0], theirs[0])
            yield (
                f"{name} has {here} {resource.value} allocatable, not {there}{where(theirs[1])}",
                ours[1],
            )

    our_cards, their_cards = _models(other), _models(used)
    if our_cards is not None and their_cards is not None and our_cards != their_cards:
        here, there = _counted(our_cards), _counted(their_cards)
        yield f"{name} shows {here}, not {there}{where(used.cards_span)}", other.cards_span


def _allocatable(node: NodeFacts, keys: Sequence[str]) -> tuple[int, Span] | None:
    figures = node.allocatable or {}
    key = max((key for key in keys if key in figures), key=figures.__getitem__, default=None)
    if key is None or figures[key] < 0 or Gap.TOTALS in node.gaps:
        return None
    return figures[key], node.figure_spans.get(key, node.span)


def _models(node: NodeFacts) -> Counter[str] | None:
    """None unless the node counts its cards."""
    if node.cards is not None:
        counts = [(card.model, card.count) for card in node.cards]
    elif node.labels is not None:
        labels = gpu_labels(node.labels)
        counts = [(each.model, each.count) for each in labels if not (each.ram or each.interface)]
    else:
        return None
    models: Counter[str] = Counter()
    for model, count in counts:
        if count is None:
            return None
        models[model] += count
    return +models


def _counted(models: Counter[str]) -> str:
    return listed(f"{count} x {model}" for model, count in sorted(models.items())) or "no card"
