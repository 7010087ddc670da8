"""Small helpers for sentences and for the commands that they suggest."""

from collections.abc import Iterable
from difflib import get_close_matches

from akash_sim.source.files import STANDARD_INPUT, STANDARD_INPUT_NAME
from akash_sim.source.text import Span

_LONGEST_NAME = 200  # comparing is quadratic, and nothing longer is a slip of the finger


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(words: Iterable[str], conjunction: str = "and", most: int = 8) -> str:
    """Join words as `a, b and c`, or as `a, b and 7 more`."""
    items = list(words)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def ticked(words: Iterable[str], conjunction: str = "and", most: int = 8) -> str:
    return listed((f"`{word}`" for word in words), conjunction, most)


def span_of_minutes(minutes: int) -> str:
    if minutes < 2 * 60:
        return counted(max(1, minutes), "minute")
    hours = minutes // 60
    return counted(hours, "hour") if hours < 48 else counted(hours // 24, "day")


def where(span: Span | None) -> str:
    """Return a place such as ` (provider.yaml:9)`, to follow the thing that stands there."""
    return f" ({span})" if span else ""


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.7) -> str | None:
    """Return the choice that `word` most likely misspells, ignoring case, `_` and `-`."""
    spellings = {_squeezed(choice): choice for choice in choices}
    close = get_close_matches(_squeezed(word), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def _squeezed(word: str) -> str:
    return word[:_LONGEST_NAME].lower().replace("_", "").replace("-", "")


def not_an_option(path: str) -> str:
    """Spell a path so that a command does not take a name such as `-x.yaml` for a flag."""
    return f"./{path}" if path.startswith("-") else path


def as_argument(name: str) -> str:
    """Spell an input's name as the argument of a suggested command."""
    if name == STANDARD_INPUT_NAME:
        return STANDARD_INPUT
    return not_an_option(name)
