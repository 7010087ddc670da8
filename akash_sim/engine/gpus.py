"""How placement reads a GPU key, and picks a card for it."""

from functools import lru_cache

from akash_sim.model.attributes import Attributes
from akash_sim.model.cluster import UNLIMITED
from akash_sim.model.gpu import (
    ANY_MODEL,
    INTERFACES,
    VENDORS,
    Card,
    Cards,
    GpuKey,
    key_with_ram_token,
    whole_gibibytes,
)
from akash_sim.model.missing import Missing
from akash_sim.model.order import Unit
from akash_sim.model.placement import WrongCards
from akash_sim.model.rules import DEFAULT_PROVIDER, ProviderRules


def placement_keys(unit: Unit, rules: ProviderRules) -> Attributes:
    """The attributes that placement must parse. An older provider trips over the interconnect."""
    return unit.gpu_keys if rules.interconnect else unit.gpu_attributes


def parse_key(key: str, rules: ProviderRules) -> GpuKey | None:
    """None for a key on which every node fails."""
    return _parsed(key, rules.gpu_key_details)


@lru_cache(maxsize=1024)
def _parsed(key: str, takes_details: bool) -> GpuKey | None:
    segments = key.split("/")
    if len(segments) < 4 or segments[0] != "vendor" or segments[1] not in VENDORS:
        return None
    _, vendor, model_word, model, *details = segments
    if not takes_details:
        return None if details else GpuKey(vendor, model)
    if model_word != "model" or len(details) % 2:
        return None

    ram = interface = None
    for name, value in zip(details[::2], details[1::2], strict=True):
        if name == "ram" and (ram := whole_gibibytes(value)) is None:
            return None
        if name == "interface" and (interface := value) not in INTERFACES:
            return None
    return GpuKey(vendor, model, ram, interface)


def intended_keys(unit: Unit) -> list[GpuKey]:
    """The cards that the tenant means, even where this provider cannot parse the keys."""
    spelt = [key_with_ram_token(each.key) or each.key for each in unit.gpu_keys]
    return [key for text in spelt if (key := parse_key(text, DEFAULT_PROVIDER))]


def last_of_each_model(keys: list[GpuKey]) -> tuple[GpuKey, ...]:
    """The provider keeps one key for each model, so `40Gi` or `80Gi` means `80Gi` alone."""
    return tuple({(key.vendor, key.model): key for key in keys}.values())


def names_one_model(keys: tuple[GpuKey, ...]) -> bool:
    """Then narrowing changes nothing."""
    return len(keys) == 1 and keys[0].model != ANY_MODEL


@lru_cache(maxsize=4096)  # a large cluster has many nodes and few kinds of them
def choose(
    readings: tuple[Cards, ...] | Missing, wanted: tuple[GpuKey, ...], asked: int
) -> GpuKey | WrongCards | None:
    """The key to which the request narrows. None if that depends on something not known."""
    if isinstance(readings, Missing):
        return None
    choices = [
        _choose(cards, wanted, asked, unknown_matches)
        for cards in readings
        for unknown_matches in (True, False)
    ]
    all_refuse = all(isinstance(each, WrongCards) for each in choices)
    return choices[0] if all_refuse or len(set(choices)) == 1 else None


def _choose(
    cards: Cards, wanted: tuple[GpuKey, ...], asked: int, unknown_matches: bool
) -> GpuKey | WrongCards:
    """The card that completes the count names the result, though the others may differ."""
    qualifying = 0
    for card in cards:
        entry = entry_for(card, wanted)
        if entry and _suits(card, entry, unknown_matches):
            qualifying += UNLIMITED if card.count is None else card.count
            if qualifying >= asked:
                return GpuKey(card.vendor, card.model, entry.ram, entry.interface)
    return WrongCards(wanted, asked, qualifying)


def may_suit(card: Card, key: GpuKey) -> bool:
    return entry_for(card, (key,)) is not None and _suits(card, key, unknown_matches=True)


def entry_for(card: Card, wanted: tuple[GpuKey, ...]) -> GpuKey | None:
    """A key for the card's own model hides the wildcard, even if the card does not suit it."""
    by_model = {key.model: key for key in wanted if key.vendor == card.vendor}
    return by_model.get(card.model) or by_model.get(ANY_MODEL)


def _suits(card: Card, entry: GpuKey, unknown_matches: bool) -> bool:
    return all(
        wanted is None or wanted == held or (held is None and unknown_matches)
        for wanted, held in ((entry.ram, card.ram), (entry.interface, card.interface))
    )
