"""Sizes, CPU amounts and durations: how Kubernetes and Go spell them, and how we print them."""

import math
import re
from fractions import Fraction
from functools import lru_cache

KI, MI, GI, TI, PI, EI = 2**10, 2**20, 2**30, 2**40, 2**50, 2**60
BINARY_SUFFIXES = {"Ki": KI, "Mi": MI, "Gi": GI, "Ti": TI, "Pi": PI, "Ei": EI}
DECIMAL_SUFFIXES = {suffix: 1000**power for power, suffix in enumerate("kMGTPE", start=1)}

SECOND = 10**9
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE

_DECIMAL = r"(?:[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})"
_KUBERNETES = re.compile(rf"([-+]?{_DECIMAL}(?:[eE][-+]?[0-9]{{1,2}})?)([A-Za-z]*)")
_KUBERNETES_UNITS: dict[str, int | Fraction] = {
    "": 1,
    "m": Fraction(1, 10**3),
    "u": Fraction(1, 10**6),
    "n": Fraction(1, 10**9),
    **BINARY_SUFFIXES,
    **DECIMAL_SUFFIXES,
}

_GO_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_GO_FLOAT = re.compile(
    rf"[-+]?(?:{_GO_DIGITS}(?:\.(?:{_GO_DIGITS})?)?|\.{_GO_DIGITS})(?:[eE][-+]?{_GO_DIGITS})?"
)

_DURATION_PART = re.compile(rf"({_DECIMAL})(ns|us|µs|ms|s|m|h)")
_DURATION = re.compile(rf"[-+]?(?:0|(?:{_DURATION_PART.pattern})+)")
_NANOSECONDS = {"ns": 1, "us": 10**3, "µs": 10**3, "ms": 10**6, "s": SECOND, "m": MINUTE, "h": HOUR}

_LOOSE_SIZE = re.compile(rf"({_DECIMAL}) *([kmgtpe])i?b?", re.IGNORECASE)


@lru_cache(maxsize=4096)  # a large cluster repeats a few figures
def kubernetes_quantity(text: str, per_unit: int = 1) -> int | None:
    """Read `2500m`, `64Gi` or `1e9` exactly, then round up. `per_unit` is 1000 for millicores."""
    found = _KUBERNETES.fullmatch(text)
    if not found or found[2] not in _KUBERNETES_UNITS:
        return None
    return math.ceil(Fraction(found[1]) * _KUBERNETES_UNITS[found[2]] * per_unit)


def scaled_float(text: str, unit: int) -> int | None:
    """Multiply as the client does, in doubles and then truncated: 2.01 CPUs are 2009m."""
    if not _GO_FLOAT.fullmatch(text):
        return None
    product = float(text) * unit
    return int(product) if 0 <= product < 2**64 else None


def sdl_size(text: str, suffixes: dict[str, int]) -> int | None:
    for length in (2, 1):
        if unit := suffixes.get(text[-length:]):
            return scaled_float(text[:-length], unit)
    return scaled_float(text, 1)


def respelt_size(text: str) -> str | None:
    """Respell a size such as `512MB`, `512mb` or `512 MiB` as `512Mi`."""
    found = _LOOSE_SIZE.fullmatch(text.strip())
    return f"{found[1]}{found[2].upper()}i" if found else None


def go_duration(text: str) -> int | None:
    """Return the nanoseconds in a duration such as `1h30m`."""
    if not _DURATION.fullmatch(text):
        return None
    parts = _DURATION_PART.findall(text)
    total = sum(int(Fraction(number) * _NANOSECONDS[unit]) for number, unit in parts)
    return -total if text.startswith("-") else total


def format_bytes(size: int) -> str:
    """Spell a size in the largest binary unit, cut to two decimals so as never to overstate."""
    for suffix, unit in reversed(BINARY_SUFFIXES.items()):
        if size >= unit:
            return _fixed_point(size * 100 // unit, places=2) + suffix
    if size == 0:
        return "0"
    return "1 byte" if size == 1 else f"{size} bytes"


def format_bytes_apart(one: int, other: int) -> tuple[str, str]:
    """Spell two sizes that are compared, in full where their short forms would look the same."""
    if one != other and format_bytes(one) == format_bytes(other):
        return _exact_bytes(one), _exact_bytes(other)
    return format_bytes(one), format_bytes(other)


def _exact_bytes(size: int) -> str:
    exact = exact_size(size)
    return exact if isinstance(exact, str) else f"{size} bytes"


def exact_size(size: int) -> str | int:
    """Spell a size in the largest binary unit that divides it, or else as a number of bytes."""
    for suffix, unit in reversed(BINARY_SUFFIXES.items()):
        if size % unit == 0:
            return f"{size // unit}{suffix}"
    return size


def format_cpu(millicores: int) -> str:
    return _fixed_point(millicores, places=3)


def format_duration(nanoseconds: int) -> str:
    for suffix, unit in (("h", HOUR), ("m", MINUTE)):
        if nanoseconds % unit == 0:
            return f"{nanoseconds // unit}{suffix}"
    return _fixed_point(nanoseconds, places=9) + "s"


def _fixed_point(value: int, places: int) -> str:
    whole, fraction = divmod(abs(value), 10**places)
    digits = f"{whole}.{fraction:0{places}}".rstrip("0").rstrip(".")
    return f"-{digits}" if value < 0 else digits
