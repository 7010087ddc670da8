"""JSON as a terminal leaves it, made fit for the YAML scanner."""

import json
import re

from akash_sim.source.text import Source

_ONE_LONG_LINE = re.compile(r"\s*[^\n]{20,}\n\s*\S")
_UNSCANNABLE = re.compile(
    r"\\\\|(?:\\u[dD][89a-fA-F][0-9a-fA-F]{2}){1,2}|[\x7f-\x9f\u2028\u2029\ufffe\uffff]"
)


def mended_json(source: Source) -> Source:
    """Return JSON without a shell's end mark, and without the line breaks of a narrow terminal."""
    text = source.text
    if text.rstrip().endswith("}%"):  # zsh marks output that ends without a line break
        text = text.rstrip().removesuffix("%")
    if _ONE_LONG_LINE.match(text) and not _is_json(text):
        # A terminal breaks a long line in mid-word, which YAML would read as a space.
        joined = re.sub(r"\r?\n", "", text)
        text = joined if _is_json(joined) else text
    return scannable(source.with_text(text))


def scannable(json_source: Source) -> Source:
    """Respell surrogate pairs and control characters, which JSON allows and YAML does not."""

    def respelt(found: re.Match[str]) -> str:
        if found.group() == "\\\\":  # matched only so that it escapes nothing after it
            return found.group()
        characters = json.loads(f'"{found.group()}"').encode(errors="replace").decode()
        return "".join(f"\\U{ord(character):08x}" for character in characters)

    return json_source.with_text(_UNSCANNABLE.sub(respelt, json_source.text))


def _is_json(text: str) -> bool:
    try:
        json.loads(text, object_pairs_hook=len)  # the values are of no interest
    except (ValueError, RecursionError):
        return False
    return True
