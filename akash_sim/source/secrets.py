"""The only way from an input's text to the output, so that secrets are masked in one place.

Secrets are found by key, at any depth and generously: a line that draws a finding is often
one that was indented wrongly or misspelt.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from attrs import evolve

from akash_sim.records import frozen
from akash_sim.source.text import Source, Span, UnreadableError
from akash_sim.source.tree import Mapping, Node, Scalar, Sequence, leaves, parse_cached

MASK = "****"

_LONGEST_QUOTE = 140  # the longest valid attribute key fits
_SECRET_SECTION = re.compile(
    r"\w*envs?|enviro\w*|cred\w*|commands?|cmd|entrypoint|arg|\w*args"
    r"|letsencrypt|keysecret|authpem|bidpricescr\w*|whitelist\w*|annotations",
    re.IGNORECASE,
)
_SECRET_VALUE = re.compile(
    r"(?i:.*(pass|secret|token|mnemonic|.key).*|auth|node|user(name)?|content)"
    r"|[A-Z][A-Z0-9_]{3,}"  # an environment variable written as a key
)
_OF_SETTINGS = ("ConfigMap", "Secret")
_ASSIGNMENT = re.compile(r"[A-Z_][A-Z0-9_]*=|(?i:key|keysecret|password):")
_PRIVATE_URL = re.compile(r"://[^/?@\s]*[/?@]\S")  # with a login, a path or a query
_BASE64_ONLY = re.compile(r"[+=]")  # no attribute's key has these

_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")

_URL = re.compile(r"(\w{1,20}://)(?:[^\s/]*@)?([^\s/?#'\"]*)([^\s?#'\"]*)[^\s'\"]*")
# Hosted RPC nodes put an API key in front of the chain's own path.
_PUBLIC_PATH = re.compile(r"/(?:akash/|v1/|status$).*|/[\w.-]+\.(?:ya?ml|json|txt)$")
_SECRET_IN_TEXT = re.compile(
    r"((?:pass\w{0,4}|secret|token|key|mnemonic|auth\w{0,9})[\"']? ?[=:] *|bearer +)[^\n]+",
    re.IGNORECASE,
)


@frozen
class Excerpt:
    """One line of an input, safe to show, and the columns to underline (from 0)."""

    text: str
    start: int
    end: int


class Redacted(Source):
    """A copy of an input that knows where the secrets were, which it no longer has."""

    secrets: list[tuple[int, int]] | None


def excerpt(span: Span, *, without_value: bool = False) -> Excerpt | None:
    """Return the line on which `span` starts, with its secrets masked and without its comment.

    None if the file does not parse, as any line may then be secret. `without_value` ends the line
    at `span` if that is a key: nobody can say what an unknown key holds.
    """
    secrets = secrets_in(span.source)
    if secrets is None:
        return None
    line = span.first_line()
    hidden = [(start, end) for start, end in secrets if start < line.end and end > line.start]
    rest = span.source.text[span.end : line.end]
    if without_value and rest.lstrip().startswith(":"):
        line_end = span.end + rest.index(":") + 1
    else:
        line_end = span.end + rest.index(" #") if " #" in rest else line.end

    def shown_up_to(limit: int) -> str:
        text, position = "", line.start
        for start, end in hidden:
            if start >= limit:
                break
            if end > position:
                text += span.source.text[position:start] + MASK
                position = end
        return text + span.source.text[position:limit]

    enclosing = (start for start, end in hidden if start < span.start < end)
    return Excerpt(
        shown_up_to(line_end).rstrip(),
        len(shown_up_to(min(enclosing, default=span.start))),
        len(shown_up_to(min(span.end, line.end)).rstrip()),
    )


def masked_text(source: Source) -> str:
    """Return the whole text with its secrets and comments masked, line for line, for a diff."""
    text, position = "", 0
    for start, end in secrets_in(source) or ():
        if start >= position:
            breaks = re.findall(r"\r?\n", source.text[start:end])
            text += source.text[position:start] + MASK + "".join(breaks)
            position = end
    text += source.text[position:]
    return _COMMENT.sub("# ...", text)  # nobody can say what a comment holds


def is_secret(place: Node | Span) -> bool:
    secrets = secrets_in(place.source)
    return secrets is None or any(start < place.end and end > place.start for start, end in secrets)


def shown_value(text: str, span: Span | None) -> str:
    """Return a value that was read at `span`, or the mask if it is a secret."""
    return MASK if span and is_secret(span) else text


def quote(scalar: Scalar) -> str:
    """Return a scalar's text in backticks, for a message."""
    if is_secret(scalar):
        return f"`{MASK}`"
    if "\n" in scalar.span.text.strip():
        # A stray quote or indent makes a value swallow the following lines, secret or not.
        return "a text of several lines"
    if not scalar.text:
        return "an empty text"
    if len(scalar.text) > _LONGEST_QUOTE:
        return f"a text of {len(scalar.text)} characters"
    return f"`{scalar.text}`"


def masked(text: str) -> str:
    """Mask logins, tokens and the like in a URL, or in what another program printed."""
    return _SECRET_IN_TEXT.sub(rf"\1{MASK}", _URL.sub(_public_part, text))


def _public_part(url: re.Match[str]) -> str:
    scheme, host, path = url.groups()
    public = _PUBLIC_PATH.search(path)
    shown = public.group() if public else ""
    is_whole = path.removesuffix(shown) in ("", "/")
    return scheme + host + ("" if is_whole else f"/{MASK}") + shown


@lru_cache(maxsize=8)
def secrets_in(source: Source) -> list[tuple[int, int]] | None:
    """Return where each secret starts and ends, or None if the text does not parse."""
    if isinstance(source, Redacted):
        return source.secrets
    try:
        document = parse_cached(source)
    except UnreadableError:
        return None
    nodes = _secret_nodes(document.root, in_list=False) if document.root else ()
    ranges = {(node.start, node.end) for node in nodes if node.end > node.start}
    if document.further:
        ranges.add((document.further.start, len(source.text)))
    return sorted(ranges)


def _secret_nodes(node: Node, in_list: bool) -> Iterator[Node]:
    if isinstance(node, Scalar):
        if _ASSIGNMENT.match(node.text) or _PRIVATE_URL.search(node.text):
            yield node
    elif isinstance(node, Sequence):
        for item in node.items:
            yield from _secret_nodes(item, in_list=True)
    elif isinstance(node, Mapping):
        yield from _secret_entries(node, in_list)


def _secret_entries(mapping: Mapping, in_list: bool) -> Iterator[Node]:
    may_name_attribute = in_list
    holds_settings = any(
        _text(key) == "kind" and _text(value) in _OF_SETTINGS for key, value in mapping.pairs
    )
    for key, value in mapping.pairs:
        yield from _secret_nodes(key, in_list=False)
        name = _text(key)
        if name.lower() == "key":
            # In a list entry it names an attribute, once. Anywhere else it is the wallet's.
            if not (may_name_attribute and _could_name_attribute(value)):
                yield from leaves(value)
            may_name_attribute = False
        elif holds_settings and name.lower().endswith("data") and name != "metadata":
            yield from leaves(value)
        elif name == "price_target_gpu_mappings" and "\n" not in value.span.text:
            continue  # `A100=950` only looks like an environment variable
        elif name == "attributes" and isinstance(value, Mapping):
            yield from _secret_attributes(value)
        elif _SECRET_SECTION.fullmatch(name) or (
            _SECRET_VALUE.fullmatch(name) and not isinstance(value, Mapping)
        ):
            yield from leaves(value)
        else:
            yield from _secret_nodes(value, in_list=False)


def _could_name_attribute(node: Node) -> bool:
    text = _text(node)
    return len(text) < _LONGEST_QUOTE and not _BASE64_ONLY.search(text)


def _secret_attributes(attributes: Mapping) -> Iterator[Node]:
    """Yield the secrets among attributes. Those are published, so `env: prod` is no secret."""
    for key, value in attributes.pairs:
        if _text(key) in ("key", "keysecret") or not isinstance(value, Scalar):
            yield from _secret_entries(evolve(attributes, pairs=[(key, value)]), in_list=False)


def _text(node: Node) -> str:
    return node.text[:_LONGEST_QUOTE] if isinstance(node, Scalar) else ""
