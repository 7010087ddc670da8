"""Go's `filepath.Match`, by which a wanted attribute key matches an offered one.

`fnmatch` will not do: there `*` crosses `/`, `!` negates, and no pattern is malformed.
"""

import re
from functools import lru_cache

_SPECIAL = frozenset("*?[\\")
_MEMBER = r"(\\.|[^\\\]\-])"
_RANGE = re.compile(rf"{_MEMBER}(?:-{_MEMBER})?", re.DOTALL)
_TOKEN = re.compile(rf"\[\^?+(?:{_RANGE.pattern})++\]|\\.|.", re.DOTALL)


def glob_match(pattern: str, name: str) -> bool:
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
