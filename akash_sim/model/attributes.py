"""Attributes, how they match, and the capabilities that a provider's attributes spell."""

import re
from collections.abc import Iterable
from operator import attrgetter

from attrs import evolve, field

from akash_sim.model.glob import glob_match
from akash_sim.records import frozen
from akash_sim.source.text import Span

PROVIDER_KEY = re.compile(r"[a-zA-Z][\w/.\-]{1,126}", re.ASCII)
WANTED_KEY = re.compile(PROVIDER_KEY.pattern + r"[\w*]?", re.ASCII)

GPU_CAPABILITY = "capabilities/gpu"
STORAGE_CAPABILITY = "capabilities/storage"


@frozen
class Attribute:
    """A key and its value, as an order wants it or a provider offers it."""

    key: str
    value: str
    span: Span | None = field(default=None, eq=False, repr=False)
    meant: str | None = field(default=None, eq=False, repr=False)  # before Helm changed the value

    def matches(self, offered: "Attribute") -> bool:
        """This key is a glob; the value is compared as it is."""
        return self.value == offered.value and glob_match(self.key, offered.key)


Attributes = tuple[Attribute, ...]


def value_of(attributes: Attributes, key: str) -> str | None:
    for attribute in attributes:
        if attribute.key == key:
            return attribute.value
    return None


def by_key(attributes: Iterable[Attribute]) -> Attributes:
    return tuple(sorted(attributes, key=attrgetter("key")))


def unmet(wanted: Attributes, offered: Attributes) -> Attributes:
    return tuple([want for want in wanted if not any(map(want.matches, offered))])


def gpu_capabilities(attributes: Attributes) -> Attributes:
    """The GPU attributes, keyed as an order spells them: `vendor/nvidia/model/a100`."""
    return tuple(
        evolve(attribute, key=attribute.key.split("/", 2)[2])
        for attribute in attributes
        if attribute.key.startswith(GPU_CAPABILITY) and attribute.key.count("/") >= 3
    )


def storage_slots(attributes: Attributes) -> dict[str, Attributes]:
    """`capabilities/storage/1/class` is `class` in slot `1`."""
    slots: dict[str, Attributes] = {}
    for attribute in attributes:
        if attribute.key.startswith(STORAGE_CAPABILITY) and attribute.key.count("/") == 3:
            slot, key = attribute.key.split("/")[2:]
            slots[slot] = (*slots.get(slot, ()), evolve(attribute, key=key))
    return slots
