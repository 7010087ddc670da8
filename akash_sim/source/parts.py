"""Outputs that follow each other in a message with no fence or prompt, and the words among them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from akash_sim.source import tree
from akash_sim.source.paste import COMMAND, JSON_START, REST_OF_COMMAND, Piece, mended, pieces_of
from akash_sim.source.text import Source, Span, UnreadableError

Signs = Mapping[str, Sequence[re.Pattern[str]]]
"""For each kind of plain text, how its lines may start."""

MAX_PASTE = 2**20  # characters; a longer text was saved by a program, and is one output

_JSON, _YAML, _PLAIN, _WORDS, _COMMAND = "JSON", "YAML", "plain", "words", "command"
_LOOK_AHEAD = 1000
_BARE_COMMAND = re.compile(f"{COMMAND}{REST_OF_COMMAND}")
# The three keys are those of a node's description that has lost its indentation.
_YAML_LINE = re.compile(r"---\s*$|- key:|(?!cpu:|memory:|pods:)[a-z_]\w*:(?:\s|$)", re.M)
_FIRST_KEY = re.compile(r'[\[\s]*\{\s*"[^"]*"')
# A line that could be a mistyped setting, such as `ipoperator true`, must not pass for words.
_SENTENCE = re.compile(
    r"""(?: \[(?!snip)[A-Za-z][^\]{"\n]*\] | \*\*.+ | ={3,}[\w ]*=* | -{4,}
          | [A-Z][a-z']*[,.!?]*(?:[ ][^\s{}|=":]+)*
          | [a-z']+,?(?:[ ][^\s{}|=":]+){3,}
        )(?::(?!\s*\n[ \t]+\S))?[ \t]*\r?$""",
    re.M | re.X,
)
_NOT_IN_WORDS = re.compile(r"[{}|]|\S {3,}\S|\w=\w|\S{60}|^\s*(?:- )?[a-z_]\w*:(?:\s|$)", re.M)
_LINKS = re.compile(r"https?://\S+|`[^`\n]*`")


def parts_of(piece: Piece, signs: Signs) -> list[Piece]:
    """Return the outputs in a piece, without the sentences around them."""
    source = piece.source
    stretches = list(_stretches(source, signs)) if len(source.text) <= MAX_PASTE else []
    if not stretches or stretches[0][0].text.strip() == source.text.strip():
        return [piece]
    parts = [
        Piece(mended(span.as_source()), above, piece.may_be_prose) for span, above in stretches
    ]
    return [evolve(parts[0], command=parts[0].command or piece.command), *parts[1:]]


def is_only_words(source: Source) -> bool:
    """Tell whether a text reads as a person's message, which is passed over without a warning."""
    return not _NOT_IN_WORDS.search(_LINKS.sub("", source.text[:MAX_PASTE]))


def only_document(source: Source) -> Source:
    """Return the one YAML or JSON document of a paste, for an input that can be nothing else."""
    pieces = pieces_of(source)
    if len(pieces) == 1 and is_one_document(pieces[0].source):
        return pieces[0].source
    parts = [part.source for piece in pieces for part in parts_of(piece, {})]
    documents = [part for part in parts if not is_only_words(part)]
    if len(documents) > 1:
        message = "this file should hold one document, and a second starts here"
        raise UnreadableError(message, Span(documents[1], 0, 0))
    return documents[0] if documents else source


def is_one_document(source: Source) -> bool:
    """Tell whether a text is YAML or JSON from end to end. A sentence can pass for a key."""
    try:
        document = tree.parse_cached(source)
    except UnreadableError:
        return False
    root = document.root
    keys = (key.span.text for key, _ in root.pairs) if isinstance(root, tree.Mapping) else ()
    has_words = any(" " in key and _SENTENCE.match(key) for key in keys)
    return isinstance(root, tree.Mapping | tree.Sequence) and not (document.further or has_words)


def _stretches(source: Source, signs: Signs) -> Iterator[tuple[Span, str]]:
    """Yield each output, with the command that stands above it."""
    kind: str | None = None
    start = end = 0
    command = ""
    for line_kind, span in _classified(source, signs):
        is_text = kind in signs
        if line_kind == _WORDS and is_text:
            continue  # they are its own, unless nothing more of it follows
        goes_on = line_kind in (kind, _PLAIN) or (kind == _PLAIN and line_kind in (_YAML, *signs))
        if kind and kind.startswith(_JSON):
            goes_on = line_kind == kind  # as psutil prints one object after another
        if kind and not goes_on:
            yield Span(source, start, end), command
            kind, command = None, ""

        if line_kind == _COMMAND:
            command = span.text
        elif line_kind != _WORDS:
            start = start if kind else span.start
            kind, end = line_kind if kind in (None, _PLAIN) else kind, span.end
    if kind:
        yield Span(source, start, end), command


def _classified(source: Source, signs: Signs) -> Iterator[tuple[str, Span]]:
    """Yield each line with its kind, and a command or a JSON document as one line."""
    text, position = source.text, 0
    for start, end in zip(source.line_starts, [*source.line_starts[1:], len(text)], strict=True):
        line, ahead = text[start:end], text[start : start + _LOOK_AHEAD]
        if start < position or not line.strip():
            continue
        starting = (name for name in signs if any(sign.match(ahead) for sign in signs[name]))
        if line[0].isspace():
            kind = _PLAIN
        elif JSON_START.match(ahead) and (first_key := _FIRST_KEY.match(ahead)):
            kind, end = _JSON + "".join(first_key[0].split()), _end_of_json(text, start)
        elif sign := next(starting, None):
            kind = sign
        elif command := _BARE_COMMAND.match(text, start):
            kind, end = _COMMAND, command.end()
        elif _YAML_LINE.match(line):
            kind = _YAML
        else:
            kind = _WORDS if _SENTENCE.match(ahead) else _PLAIN
        position = end
        yield kind, Span(source, start, end)


def _end_of_json(text: str, start: int) -> int:
    """Return the end of its last line. One that is cut off or wrapped runs to an empty line."""
    try:
        end = json.JSONDecoder().raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        gap = re.compile(r"\n\r?\n(?![ \t}\]])").search(text, start)
        return gap.end() if gap else len(text)
    return text.find("\n", end) + 1 or len(text)
