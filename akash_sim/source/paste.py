"""What a terminal, a chat or a web page adds to a file, and how to take it off again.

Lines keep their numbers, so that a finding points into the file as it was saved.
"""

import re

from attrs import evolve

from akash_sim.records import frozen
from akash_sim.source.text import Source, Span

COMMAND = (
    r"(?:sudo +)?(?:kubectl|k3s|helm|curl|grpcurl|provider-services|akash|nvidia-smi|lspci"
    r"|cat|type|Get-Content)(?:\.exe)?(?=\s)"
)
REST_OF_COMMAND = r"(?:.*\\\r?\n){0,20}.*\n?"  # a backslash continues it
_USER_AT_HOST = r"\[?[\w.-]{1,50}@[\w.-]{1,100}"
_PROMPT = rf"""
    (?:\([\w.-]{{1,50}}\)[ ])?                                           # (venv)
    (?: {_USER_AT_HOST}[ ](?:MINGW|MSYS|UCRT).{{0,200}}\n\$              # Git Bash, in two lines
      | {_USER_AT_HOST}(?:(?::(?![ ])|[ ])[^\n$\#%>]{{0,200}})?[$\#%>](?!\S)   # root@node1:~#
      | (?:~[\w/.-]{{0,200}}[ ]?|(?:ba|z)?sh-[\d.]{{1,9}})[$\#](?!\S)    # ~/akash$
      | [\w.-]{{1,100}}:[~/][^\s$\#]{{0,200}}[ ]?[$\#](?!\S)                 # node1:~$
      | [^\s\#]{{1,100}}[$\#%>](?=[ ]?{COMMAND})                          # any, by its command
      | ┌.{{0,200}}\n└─[$\#]                                             # Kali
      | (?:(?:\A|(?<=\n\n)|(?<=\n\r\n))[^\n:{{}}]{{1,200}}\n)?\u276f(?!\S)   # Starship
      | [$%➜](?!\S)
      | (?:PS[ ]|[A-Z]:\\)[^\n>]{{0,200}}>                               # PS C:\>
    )
"""
# In a chat a fence may share its line with the words before it, or with the last line.
_FENCE = r"""
    ^[ ]{0,3}(?:```|~~~)[`~]*[\w-]*[ \t]*\r?$\n?
  | ^(?:\w[^\n:\#"`]{0,200}:?[ ]?)?```(?:\w+[ \t]*\r?\n)?
  | ```\s*\Z
"""
_DIVIDER = re.compile(
    rf"""(?P<fence>{_FENCE})
      | (?:^|(?<=\}})(?={_USER_AT_HOST}))   # curl ends its output without a line break
        {_PROMPT}{REST_OF_COMMAND}""",
    re.M | re.X,
)
# What a command prints beside its answer.
_NOISE = (
    r" *% Total .*\n.*\n(?:[ \d][\d kMG.:-]{50,}\s)*"
    r"|HTTP/[\d.]+ \d{3}.*\n(?:[\w-]+: .*\n)*\s*"
    r"|(?:WARNING|Warning): .*\n"
    r"|[EWI]\d{4} .{0,40}(?:memcache|request|loader|warnings)\.go:.*\n"
    r"|//.*\n"
)
_ON_TOP = re.compile(rf"\s*((?:[#>] *)?{COMMAND}{REST_OF_COMMAND})?(?:{_NOISE})*")

_COLOUR = re.compile(r"\x1b(?:\[[0-9;?]{0,30}[A-Za-z]|\][^\x07\n]{0,300}\x07|\(B)")
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"
_SPACED_BY_A_WEB_PAGE = re.compile(f"[\n:,{_NO_BREAK_SPACE}] ?{_NO_BREAK_SPACE}")
_ELLIPSIS = re.compile(r"^[ \t]*(?:- )?(?:\.{3,}|…|\[\.\.\.\]|<snip>)[ \t,]*\r?$", re.M)

_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.M)
# What log viewers and `cat -n` put before a line. It counts only if every line has it.
_PREFIXES = (
    r"[\w./-]{1,100} +\| ?",
    r"\[[\w./: -]{1,200}\] ?",
    r"\([\w.]{1,100} pid=[^)\n]{1,100}\) ?",
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\S{0,20}[ \t]?",
    r" {0,6}\d{1,7}\t",
)
_CONTAINER = re.compile(r"[a-z][a-z0-9]{0,60}[-_][\w./-]{1,100}:?(?=\s)")
_FEWEST_PREFIXED = 3  # lines

JSON_START = re.compile(r'[\[\s]{0,200}\{\s*"')


@frozen
class Piece:
    source: Source
    command: str  # the one that printed it, if the paste shows that. It may hold secrets
    may_be_prose: bool  # it stands outside the fences


def pieces_of(source: Source) -> list[Piece]:
    """Return each command's output and each fenced block. A clean file is its own only piece."""
    source = source.with_text(without_prefixes(as_plain_text(source.text)))
    dividers = list(_DIVIDER.finditer(source.text))
    has_blocks = sum(divider["fence"] is not None for divider in dividers) > 1

    pieces, start, command, is_fenced = [], 0, "", False
    for divider in (*dividers, None):
        end = divider.start() if divider else len(source.text)
        on_top, output = _command_and_output(Span(source, start, end))
        if output:
            may_be_prose = has_blocks and not is_fenced
            output = mended(output.with_text(without_prefixes(output.text)))
            pieces.append(Piece(output, command + on_top, may_be_prose))
        if divider:
            start, command = divider.end(), divider.group()
            is_fenced ^= divider["fence"] is not None
    return pieces


def first_mark(source: Source) -> tuple[str, Span] | None:
    """Return what shows that `source` was pasted, and where."""
    on_top = _ON_TOP.match(source.text)
    if found := _COLOUR.search(source.text):
        mark = "a terminal's colour codes"
    elif found := _DIVIDER.search(source.text):
        mark = "a Markdown fence" if found["fence"] else "a shell prompt"
    elif found := _SPACED_BY_A_WEB_PAGE.search(source.text):
        return "no-break spaces", Span(source, found.end() - 1, found.end())
    elif without_prefixes(source.text) != source.text:
        return "quote marks or another prefix before its lines", source.whole
    elif (found := on_top) and found.group().strip():
        mark = "a command on top"
    else:
        return None
    return mark, Span(source, found.start(), found.start())


def ellipses(source: Source) -> list[Span]:
    """Return the lines that say only `...`, as people write where they cut something out."""
    if not any(sign in source.text for sign in ("...", "…", "<snip>")):
        return []
    lines = (Span(source, *found.span()) for found in _ELLIPSIS.finditer(source.text))
    return [line.narrowed_to(line.text.strip(" \t\r-,")) for line in lines]


def is_a_mark(line: str) -> bool:
    """Tell whether a line is a fence, a prompt or a command, and so no part of the output."""
    return bool(_DIVIDER.match(line) or re.match(COMMAND, line))


def without_prefixes(text: str) -> str:
    """Take off a quotation's marks, and any prefix that all lines share."""
    if text.startswith(">") or "\n>" in text:
        text = _QUOTE_MARKS.sub("", text)
    first = text[:1000].lstrip("\r\n")
    name = _CONTAINER.match(first)
    for prefix in (*_PREFIXES, *([f"{re.escape(name[0])} ?"] if name else [])):
        if re.match(prefix, first) and not re.search(f"^(?!{prefix})[ \t]*\\S", text, re.M):
            bare, lines = re.subn(f"^{prefix}", "", text, flags=re.M)
            return bare if lines >= _FEWEST_PREFIXED or JSON_START.match(bare) else text
    return text


def as_plain_text(text: str) -> str:
    text = _COLOUR.sub("", text)
    if _NO_BREAK_SPACE in text and _SPACED_BY_A_WEB_PAGE.search(text):
        return text.replace(_NO_BREAK_SPACE, " ")
    return text


def _command_and_output(stretch: Span) -> tuple[str, Source | None]:
    """Split a stretch into the command on top, if any, and what follows it."""
    on_top = _ON_TOP.match(stretch.source.text, stretch.start, stretch.end)
    if on_top and on_top.group().strip():
        stretch = evolve(stretch, start=on_top.end())
    command = (on_top[1] if on_top else None) or ""
    if not stretch.text.strip():
        return command, None
    return command, stretch.source if stretch == stretch.source.whole else stretch.as_source()


def mended(output: Source) -> Source:
    if not JSON_START.match(output.text):
        return output

    from akash_sim.source.json_text import mended_json

    return mended_json(output)
