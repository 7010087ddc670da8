"""HTML that is built so that text can only ever be text."""

import re
from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from akash_sim.output.text import inert

_NAME = re.compile(r"`([^`]+)`")


class Html(str):
    """Markup. Any other string is text, and is escaped."""

    __slots__ = ()


Parts: TypeAlias = "str | Iterable[Parts] | None"


def joined(parts: Parts) -> Html:
    if isinstance(parts, Html):
        return parts
    if isinstance(parts, str):
        return Html(escape(inert(parts)))
    return Html("".join(map(joined, parts or ())))


def tag(name: str, *parts: Parts, **attributes: object) -> Html:
    """Make an element. `name` may have classes, as in `p.note`. In an attribute, `_` is `-`."""
    name, *classes = filter(None, name.split("."))
    stated = {"class": " ".join(classes) or None, **attributes}
    spelt = (
        f' {key.replace("_", "-")}="{joined(str(value))}"'
        for key, value in stated.items()
        if value is not None
    )
    return Html(f"<{name}{''.join(spelt)}>{joined(parts)}</{name}>")


def sentence(text: str) -> Html:
    """Return a sentence of a document, with what stands in backticks as code."""
    pieces = enumerate(_NAME.split(text))
    return joined(tag("code", piece) if index % 2 else piece for index, piece in pieces)
