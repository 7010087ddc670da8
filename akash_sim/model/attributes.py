"""Attributes, how they match, and the capabilities that a provider's attributes spell."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from operator import attrgetter

from attrs import evolve, field

from akash_sim.model.wording import ticked
from akash_sim.records import frozen
from akash_sim.source.secrets import shown_value
from akash_sim.source.text import Span

PROVIDER_KEY = re.compile(r"[a-zA-Z][\w/.\-]{1,126}", re.ASCII)
WANTED_KEY = re.compile(PROVIDER_KEY.pattern + r"[\w*]?", re.ASCII)

GPU_CAPABILITY = "capabilities/gpu"
STORAGE_CAPABILITY = "capabilities/storage"
RAM_CLASS = "ram"

_SPECIAL = frozenset("*?[\\")
_MEMBER = r"(\\.|[^\\\]\-])"
_RANGE = re.compile(rf"{_MEMBER}(?:-{_MEMBER})?", re.DOTALL)
_TOKEN = re.compile(rf"\[\^?+(?:{_RANGE.pattern})++\]|\\.|.", re.DOTALL)


@frozen
class Attribute:
    """A key and its value, as an order wants it or a provider offers it."""

    key: str
    value: str
    span: Span | None = field(default=None, eq=False, repr=False)
    meant: str | None = field(default=None, eq=False, repr=False)  # before Helm changed the value

    def matches(self, offered: "Attribute") -> bool:
        """Tell whether `offered` has the same value and a key that fits this one as a glob."""
        return self.value == offered.value and glob_match(self.key, offered.key)


Attributes = tuple[Attribute, ...]


def value_of(attributes: Attributes, key: str) -> str | None:
    for attribute in attributes:
        if attribute.key == key:
            return attribute.value
    return None


def by_key(attributes: Iterable[Attribute]) -> Attributes:
    return tuple(sorted(attributes, key=attrgetter("key")))


def unmet(wanted: Attributes, offered: Collection[Attribute]) -> Attributes:
    """Return the wanted attributes that none matches. A set answers at once for a plain key."""

    def is_met(want: Attribute) -> bool:
        is_plain = isinstance(offered, frozenset) and _SPECIAL.isdisjoint(want.key)
        return want in offered if is_plain else any(map(want.matches, offered))

    return tuple([want for want in wanted if not is_met(want)])


def gpu_capabilities(attributes: Attributes) -> Attributes:
    """Return the GPU attributes, keyed as an order spells them: `vendor/nvidia/model/a100`."""
    return tuple(
        evolve(attribute, key=attribute.key.split("/", 2)[2])
        for attribute in attributes
        if attribute.key.startswith(GPU_CAPABILITY) and attribute.key.count("/") >= 3
    )


def storage_slots(attributes: Attributes) -> dict[str, Attributes]:
    """Group storage attributes by slot: `capabilities/storage/1/class` is `class` in slot `1`."""
    slots: dict[str, Attributes] = {}
    for attribute in attributes:
        if attribute.key.startswith(STORAGE_CAPABILITY) and attribute.key.count("/") == 3:
            slot, key = attribute.key.split("/")[2:]
            slots[slot] = (*slots.get(slot, ()), evolve(attribute, key=key))
    return slots


def slot_for_class(name: str) -> Attributes:
    return Attribute("class", name), Attribute("persistent", str(name != RAM_CLASS).lower())


def format_attribute(attribute: Attribute) -> str:
    value = shown_value(attribute.value, attribute.span)
    return f"{attribute.key}: {value}" if value else f'{attribute.key}: ""'


def format_attributes(attributes: Attributes) -> str:
    return ticked(map(format_attribute, attributes))


def glob_match(pattern: str, name: str) -> bool:
    """Match as Go's `filepath.Match` does.

    `fnmatch` will not do: there `*` crosses `/`, `!` negates, and no pattern is malformed.
    """
    if _SPECIAL.isdisjoint(pattern):
        return pattern == name
    compiled = _compile(pattern)
    return compiled is not None and compiled.fullmatch(name) is not None


@lru_cache(maxsize=1024)
def _compile(pattern: str) -> re.Pattern[str] | None:
    chunks = [""]  # the stretches between stars
    for token in (found.group() for found in _TOKEN.finditer(pattern)):
        if token in ("[", "\\"):
            return None
        if token == "*":
            chunks.append("")
        elif token == "?":
            chunks[-1] += "[^/]"
        elif token.startswith("["):
            chunks[-1] += _character_class(token[1:-1])
        else:
            chunks[-1] += re.escape(token[-1])

    first, *rest = chunks
    # Go takes the first place where a chunk fits and never goes back. So do atomic groups.
    middle = "".join(f"(?>[^/]*?{chunk})" for chunk in rest[:-1])
    last = f"[^/]*{rest[-1]}" if rest else ""
    return re.compile(first + middle + last, re.DOTALL)


def _character_class(members: str) -> str:
    ranges = [
        (low[-1], (high or low)[-1]) for low, high in _RANGE.findall(members.removeprefix("^"))
    ]
    spelt = "".join(f"{re.escape(low)}-{re.escape(high)}" for low, high in ranges if low <= high)
    if members.startswith("^"):
        return f"[^{spelt}]" if spelt else "."
    return f"[{spelt}]" if spelt else "(?!)"


def invalid_keys(attributes: Attributes) -> Iterator[tuple[Attribute, bool]]:
    """Yield each attribute that group validation refuses, and whether that is for a repeat."""
    seen = set()
    for attribute in attributes:
        if attribute.key in seen or not WANTED_KEY.fullmatch(attribute.key):
            yield attribute, attribute.key in seen
        seen.add(attribute.key)
