"""From a node's GPU labels back to its cards.

The operator labels memory and interface apart, so a model with several of both can be read in
more than one way. Every reading that the GPU table allows is kept.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product
from operator import attrgetter

from attrs import evolve

from akash_sim.inputs.labels import GpuLabel
from akash_sim.model.gpu import INTERFACES, Card, Cards
from akash_sim.model.gpu_table import GpuTable

_MOST_READINGS = 64  # beyond this the interfaces are simply unknown
_MOST_PAIRINGS_TRIED = 4096

_Counts = dict[str | None, int]  # cards by memory, or by interface; None where no label says


def card_readings(labels: list[GpuLabel], table: GpuTable) -> tuple[Cards, ...]:
    by_model = _by_model(labels)
    per_model = [_readings(Card(*model), group, table) for model, group in by_model.items()]
    combinations = list(islice(product(*per_model), _MOST_READINGS + 1))
    if len(combinations) > _MOST_READINGS:
        cards = (evolve(card, interface=None) for readings in per_model for card in readings[0])
        return (completed_cards(cards, table),)
    return tuple(
        completed_cards((card for reading in combination for card in reading), table)
        for combination in combinations
    )


def completed_cards(cards: Iterable[Card], table: GpuTable) -> Cards:
    """Return the cards in the provider's order, with what the table settles filled in."""
    filled = (
        evolve(
            card,
            vendor=card.vendor or table.only_vendor(card.model) or "nvidia",
            ram=card.ram or table.only_ram(card.model),
            interface=card.interface or table.only_interface(card.model),
        )
        for card in cards
    )
    return tuple(sorted(filled, key=lambda card: (card.vendor, card.model, card.ram or "")))


def _readings(model: Card, labels: list[GpuLabel], table: GpuTable) -> list[Cards]:
    if any(label.count is None for label in labels):
        return [_described_by_hand(model, labels, table)]

    rams = _cards_by(labels, attrgetter("ram"))
    interfaces = _cards_by(labels, attrgetter("interface"))
    total = _count_of_model(labels) or 0
    rams[None], interfaces[None] = total - rams.total(), total - interfaces.total()
    return _paired(model, +rams, +interfaces, table)


def _paired(model: Card, rams: _Counts, interfaces: _Counts, table: GpuTable) -> list[Cards]:
    if len(rams) == 1 or len(interfaces) == 1:
        return [
            tuple(
                evolve(model, ram=ram, interface=interface, count=min(with_ram, with_interface))
                for ram, with_ram in rams.items()
                for interface, with_interface in interfaces.items()
            )
        ]

    pcie_counts = (range(count + 1)[:100] for count in rams.values())
    splits = list(islice(product(*pcie_counts), _MOST_PAIRINGS_TRIED))
    if set(interfaces) != set(INTERFACES) or splits[-1] != tuple(rams.values()):
        return [tuple(evolve(model, ram=ram, count=count) for ram, count in rams.items())]

    readings = [
        tuple(_split(model, rams, pcie)) for pcie in splits if sum(pcie) == interfaces["pcie"]
    ]
    exist = table.pairings(model.model)
    real = [
        cards for cards in readings if all((card.ram, card.interface) in exist for card in cards)
    ]
    return real or readings


def _split(model: Card, rams: _Counts, pcie_counts: tuple[int, ...]) -> Iterator[Card]:
    for (ram, count), pcie in zip(rams.items(), pcie_counts, strict=True):
        if pcie:
            yield evolve(model, ram=ram, interface="pcie", count=pcie)
        if count - pcie:
            yield evolve(model, ram=ram, interface="sxm", count=count - pcie)


def _described_by_hand(model: Card, labels: list[GpuLabel], table: GpuTable) -> Cards:
    """Return a card for each memory size and interface that hand-set labels name."""
    rams = dict.fromkeys(label.ram for label in labels if label.ram)
    interfaces = dict.fromkeys(label.interface for label in labels if label.interface)
    variants = list(product(rams or [None], interfaces or [None]))
    if len(rams) > 1 and len(interfaces) > 1:
        variants = [pair for pair in variants if pair in table.pairings(model.model)] or variants

    def count(ram: str | None) -> int | None:
        if len(variants) == 1:
            return _count_of_model(labels)
        counts = (label.count for label in labels if ram and label.ram == ram)
        return next(filter(None, counts), None)

    return tuple(evolve(model, ram=ram, interface=kind, count=count(ram)) for ram, kind in variants)


def labelled_gpu_count(labels: list[GpuLabel]) -> int | None:
    """Return how many cards the labels show, or None if they leave some model's count open."""
    counts = [_count_of_model(group) for group in _by_model(labels).values()]
    return None if None in counts else sum(filter(None, counts))


def _count_of_model(labels: list[GpuLabel]) -> int | None:
    counts = [label.count or 0 for label in labels if not (label.ram or label.interface)]
    for part in (attrgetter("ram"), attrgetter("interface")):
        by_part = _cards_by(labels, part)
        if all(by_part.values()):  # else one of its labels has no count
            counts.append(by_part.total())
    return max(counts, default=0) or None


def _cards_by(
    labels: list[GpuLabel], part: Callable[[GpuLabel], str | None]
) -> Counter[str | None]:
    """Count the cards by memory, or by interface.

    The same cards may be labelled twice, with and without the `ram` token.
    """
    counts: Counter[str | None] = Counter()
    for label in labels:
        if name := part(label):
            counts[name] = max(counts[name], label.count or 0)
    return counts


def _by_model(labels: list[GpuLabel]) -> dict[tuple[str, str], list[GpuLabel]]:
    groups = defaultdict(list)
    for label in labels:
        if label.count != 0:
            groups[label.vendor, label.model].append(label)
    return groups
