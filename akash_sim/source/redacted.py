"""What takes the place of an input in a pickle, so that no report carries a secret away.

Output shows only the lines that findings point at, and a pickle has them all. So more is taken
for a secret here: comments, keys that nearly spell a secret's, and long or encoded texts.
"""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from akash_sim.source.secrets import Redacted, secrets_in
from akash_sim.source.text import Source
from akash_sim.source.tree import Mapping, Node, Scalar, Sequence, leaves, parse_cached, value_start

_SECRET_KEYS = (
    "command",
    "args",
    "env",
    "credentials",
    "keysecret",
    "whitelist_url",
    "letsEncrypt",
)
_ENCODED_KEY = re.compile(r"[A-Za-z0-9+/]{130,}")  # longer than any attribute's key
_COMMENT_TEXT = re.compile(r"(?<=#)[^\r\n]+")
_NO_LINE_BREAK = re.compile(r"[^\r\n]")


def redacted(source: Source) -> Source:
    """Return a copy with blanks for its secrets, or for all of it if it does not parse."""
    secrets = secrets_in(source)
    root = None if secrets is None else parse_cached(source).root
    text = _blanked(source.text) if root is None else _without_secrets(root, secrets or [])

    copy = Redacted(source.name, text, starts_at=source.starts_at)
    vars(copy).update(secrets=secrets, redacted=copy)
    return copy


def _without_secrets(root: Node, secrets: list[tuple[int, int]]) -> str:
    """Return the text with `x` or `""` for each secret, so that it still parses."""
    text = root.source.text
    hidden = {*secrets, *((node.start, node.end) for node in _possible_secrets(root))}
    scalars = {(node.start, node.end) for node in leaves(root)}

    parts, position = [], 0
    for start, end in sorted(hidden | scalars):
        if start < position:
            continue
        parts.append(_without_comments(text[position:start]))
        parts.append(_stand_in(text[start:end]) if (start, end) in hidden else text[start:end])
        position = end
    return "".join([*parts, _without_comments(text[position:])])


def _possible_secrets(node: Node) -> Iterator[Node]:
    if isinstance(node, Sequence):
        for item in node.items:
            yield from _possible_secrets(item)
    elif isinstance(node, Mapping):
        for key, value in node.pairs:
            is_misspelt = isinstance(key, Scalar) and _nearly_names_a_secret(key.text[:50])
            yield from leaves(value) if is_misspelt else _possible_secrets(value)
    elif "\n" in node.span.text or _ENCODED_KEY.search(node.span.text):
        yield node  # a stray quote makes a value swallow the lines after it


@lru_cache(maxsize=1024)
def _nearly_names_a_secret(key: str) -> bool:
    return bool(get_close_matches(key, _SECRET_KEYS, n=1, cutoff=0.8))


def _stand_in(secret: str) -> str:
    """Return a scalar of the same length and with the same anchor, that says nothing."""
    anchor = secret[: value_start(secret)]
    value = secret.removeprefix(anchor)
    nothing = '""' if value.startswith(("'", '"')) else "x"[: len(value)]
    return anchor + nothing + _blanked(value[len(nothing) :])


def _without_comments(between_scalars: str) -> str:
    return _COMMENT_TEXT.sub(lambda comment: _blanked(comment[0]), between_scalars)


def _blanked(text: str) -> str:
    return _NO_LINE_BREAK.sub(" ", text)
