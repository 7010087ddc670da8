"""From a node's GPU labels back to its cards.

The operator labels memory and interface apart, so a model with several of both can be read in
more than one way. Every reading that the GPU table allows is kept.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, product

from attrs import evolve

from akash_sim.inputs.labels import GpuLabel
from akash_sim.model.gpu import INTERFACES, Card, Cards
from akash_sim.model.gpu_table import GpuTable

_MOST_READINGS = 64  # beyond this the interfaces are simply unknown
_MOST_PAIRINGS_TRIED = 4096

_Counts = dict[str | None, int]  # cards by memory, or by interface; None where no label says


def card_readings(labels: list[GpuLabel], table: GpuTable) -> tuple[Cards, ...]:
    by_model = defaultdict(list)
    for label in labels:
        if label.count != 0:
            by_model[label.vendor, label.model].append(label)

    per_model = [_readings(Card(*model), group, table) for model, group in by_model.items()]
    combinations = list(islice(product(*per_model), _MOST_READINGS + 1))
    if len(combinations) > _MOST_READINGS:
        cards = (evolve(card, interface=None) for readings in per_model for card in readings[0])
        return (completed(cards, table),)
    return tuple(
        completed((card for reading in combination for card in reading), table)
        for combination in combinations
    )


def completed(cards: Iterable[Card], table: GpuTable) -> Cards:
    """In the provider's order, with what the table settles filled in."""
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

    rams: Counter[str | None] = Counter()
    interfaces: Counter[str | None] = Counter()
    for label in labels:
        # The same cards may be labelled twice, with and without the `ram` token.
        if label.ram:
            rams[label.ram] = max(rams[label.ram], label.count or 0)
        if label.interface:
            interfaces[label.interface] = max(interfaces[label.interface], label.count or 0)
    total = max(rams.total(), interfaces.total(), *(label.count or 0 for label in labels))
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

    splits = list(
        islice(product(*(range(n + 1)[:100] for n in rams.values())), _MOST_PAIRINGS_TRIED)
    )
    if set(interfaces) != set(INTERFACES) or splits[-1] != tuple(rams.values()):
        return [tuple(evolve(model, ram=ram, count=count) for ram, count in rams.items())]

    readings = [
        tuple(_split(model, rams, pcie)) for pcie in splits if sum(pcie) == interfaces["pcie"]
    ]
    exist = table.pairings(model.model)
    real = [cards for cards in readings if all((c.ram, c.interface) in exist for c in cards)]
    return real or readings


def _split(model: Card, rams: _Counts, pcie_counts: tuple[int, ...]) -> Iterator[Card]:
    for (ram, count), pcie in zip(rams.items(), pcie_counts, strict=True):
        if pcie:
            yield evolve(model, ram=ram, interface="pcie", count=pcie)
        if count - pcie:
            yield evolve(model, ram=ram, interface="sxm", count=count - pcie)


def _described_by_hand(model: Card, labels: list[GpuLabel], table: GpuTable) -> Cards:
    """Each memory size and interface that is named is a variant that is present."""
    rams: list[str | None] = [*dict.fromkeys(label.ram for label in labels if label.ram)]
    interfaces: list[str | None] = [
        *dict.fromkeys(each.interface for each in labels if each.interface)
    ]
    variants = list(product(rams or [None], interfaces or [None]))
    if len(rams) > 1 and len(interfaces) > 1:
        variants = [each for each in variants if each in table.pairings(model.model)] or variants
    stated = [label.count for label in labels if label.count and not (label.ram or label.interface)]
    count = stated[0] if stated and len(variants) == 1 else None
    return tuple(evolve(model, ram=ram, interface=kind, count=count) for ram, kind in variants)
