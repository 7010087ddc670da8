"""How placement reads a GPU key, and picks a card for it."""

import re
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
from akash_sim.model.rules import ProviderRules

# Stricter than the client's: a suffix, no exponent, and a leading zero only before the point.
_PROVIDERS_SIZE = re.compile(r"[-+]?(?:[1-9][0-9]*(?:\.[0-9]*)?|0?\.[0-9]*)[KMGTPE]i")


def placement_keys(unit: Unit, rules: ProviderRules) -> Attributes:
    """Return the attributes that placement parses. An older provider trips over interconnect."""
    return unit.gpu_keys if rules.interconnect else unit.gpu_attributes


def parse_key(key: str, rules: ProviderRules) -> GpuKey | None:
    """Parse a GPU key as placement does. Return None for one on which every node fails."""
    return None if has_malformed_ram(key) else _parsed(key, rules.gpu_key_details)


@lru_cache(maxsize=1024)
def has_malformed_ram(key: str) -> bool:
    details = key.split("/")[4:]
    pairs = zip(details[::2], details[1::2], strict=False)
    return any(name == "ram" and not _PROVIDERS_SIZE.fullmatch(size) for name, size in pairs)


def key_as_meant(key: str) -> GpuKey | None:
    """Parse a GPU key for advice, which also takes a size that only the client can read."""
    return _parsed(key, takes_details=True)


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
    """Return the cards that the tenant means, even where this provider cannot parse the keys."""
    spelt = [key_with_ram_token(attribute.key) or attribute.key for attribute in unit.gpu_keys]
    return [key for text in spelt if (key := key_as_meant(text))]


def last_of_each_model(keys: list[GpuKey]) -> tuple[GpuKey, ...]:
    """Keep the last key for each model, as the provider does: `40Gi` or `80Gi` means `80Gi`."""
    return tuple({(key.vendor, key.model): key for key in keys}.values())


def names_one_model(keys: tuple[GpuKey, ...]) -> bool:
    """Tell whether the keys name exactly one model, in which case narrowing changes nothing."""
    return len(keys) == 1 and keys[0].model != ANY_MODEL


@lru_cache(maxsize=4096)  # a large cluster has many nodes and few kinds of them
def choose(
    readings: tuple[Cards, ...] | Missing, wanted: tuple[GpuKey, ...], asked: int
) -> GpuKey | WrongCards | None:
    """Return the key to which the request narrows, or None if that depends on an unknown fact."""
    if isinstance(readings, Missing):
        return None
    choices = [
        _choose(cards, wanted, asked, unknown_matches)
        for cards in readings
        for unknown_matches in (True, False)
    ]
    all_refuse = all(isinstance(choice, WrongCards) for choice in choices)
    return choices[0] if all_refuse or len(set(choices)) == 1 else None


def _choose(
    cards: Cards, wanted: tuple[GpuKey, ...], asked: int, unknown_matches: bool
) -> GpuKey | WrongCards:
    """Return the key of the card that completes the count, though the other cards may differ."""
    qualifying = 0
    for card in cards:
        key = _key_for(card, wanted)
        if key and _suits(card, key, unknown_matches):
            qualifying += UNLIMITED if card.count is None else card.count
            if qualifying >= asked:
                return GpuKey(card.vendor, card.model, key.ram, key.interface)
    return WrongCards(wanted, asked, qualifying)


def may_suit(card: Card, key: GpuKey) -> bool:
    return _key_for(card, (key,)) is not None and _suits(card, key, unknown_matches=True)


def _key_for(card: Card, wanted: tuple[GpuKey, ...]) -> GpuKey | None:
    """Return the key for the card's model, even one that it does not suit, else the wildcard."""
    by_model = {key.model: key for key in wanted if key.vendor == card.vendor}
    return by_model.get(card.model) or by_model.get(ANY_MODEL)


def _suits(card: Card, key: GpuKey, unknown_matches: bool) -> bool:
    return all(
        wanted is None or wanted == held or (held is None and unknown_matches)
        for wanted, held in ((key.ram, card.ram), (key.interface, card.interface))
    )
