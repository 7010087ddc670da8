"""YAML's events without libyaml, as where no compiled code runs.

PyYAML's own scanner differs from libyaml's, and so from Go's, in how it takes tabs and a few signs.
It is shown another character in those places. The text of a value is taken as it is written.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import yaml
from yaml.parser import Parser
from yaml.reader import Reader
from yaml.scanner import Scanner, ScannerError

_TAB_AS_SPACE = {"\t": " "}
_BLANKS = re.compile(r"[ \t\r\n\x85\u2028\u2029]*")
_LEADING_TAB = re.compile(r"[\r\n\x85\u2028\u2029]( *)\t")
# PyYAML quotes the character that it has found, which may be a secret's. libyaml has fixed phrases.
_PHRASES = {
    "found character": "found character that cannot start any token",
    "found unknown escape": "found unknown escape character",
    "expected escape sequence": "did not find expected hexdecimal number",
    "expected alphabetic": "did not find expected alphabetic or numeric character",
    "expected chomping": "did not find expected comment or line break",
    "expected a comment": "did not find expected comment or line break",
    "expected indentation": "found an indentation indicator equal to 0",
    "expected the node content": "did not find expected node content",
    "expected '<document start>'": "did not find expected <document start>",
    "expected ',' or ']'": "did not find expected ',' or ']'",
    "expected ',' or '}'": "did not find expected ',' or '}'",
    "expected ' '": "did not find expected whitespace or line break",
    "mapping values are": "mapping values are not allowed in this context",
    "mapping keys are": "mapping keys are not allowed in this context",
    "sequence entries are": "block sequence entries are not allowed in this context",
}


class Loader(Reader, Scanner, Parser):
    def __init__(self, text: str) -> None:
        self._seen_as: Mapping[str, str] = {}
        Reader.__init__(self, text)
        Scanner.__init__(self)
        Parser.__init__(self)

    def get_event(self) -> Any:
        try:
            return super().get_event()  # type: ignore[no-untyped-call]
        except yaml.MarkedYAMLError as error:
            error.problem = _as_libyaml_says(error.problem or "", error.context or "")
            error.context_mark = error.context_mark or error.problem_mark
            raise
        except (ValueError, OverflowError):
            raise self._error(
                "while parsing a quoted scalar", "found invalid Unicode character escape code"
            ) from None

    def peek(self, index: int = 0) -> str:
        character: str = self.buffer[self.pointer + index : self.pointer + index + 1] or "\0"
        return self._seen_as.get(character, character)

    @contextmanager
    def _seeing(self, characters: Mapping[str, str]) -> Iterator[None]:
        before, self._seen_as = self._seen_as, characters
        try:
            yield
        finally:
            self._seen_as = before

    def _error(self, context: str, problem: str, start: Any = None) -> ScannerError:
        here = self.get_mark()
        return ScannerError(context, start or here, problem, here)

    def scan_to_next_token(self) -> None:
        """Pass over tabs too, except where they would be indentation."""
        super().scan_to_next_token()
        while self.peek() == "\t" and (self.flow_level or not self.allow_simple_key):
            self.forward()
            super().scan_to_next_token()

    def scan_plain(self) -> Any:
        start = self.get_mark()
        with self._seeing({"?": "x"}):
            token = super().scan_plain()
        is_bare_key = self.peek() == ":" and self.peek(1) in ",[]{}"
        if self.flow_level and (is_bare_key or ":?" in token.value):
            raise self._error("while scanning a plain scalar", "found unexpected ':'", start)
        return token

    def scan_plain_spaces(self, indent: int, start_mark: Any) -> Any:
        blanks = _BLANKS.match(self.buffer, self.pointer)
        for tab in _LEADING_TAB.finditer(blanks[0] if blanks else ""):
            if len(tab[1]) < indent:
                self.forward(tab.end() - 1)
                problem = "found a tab character that violates indentation"
                raise self._error("while scanning a plain scalar", problem, start_mark)
        with self._seeing(_TAB_AS_SPACE):
            return super().scan_plain_spaces(indent, start_mark)

    def scan_flow_scalar(self, style: str) -> Any:
        token = super().scan_flow_scalar(style)
        token.value.encode()  # an escaped surrogate is no character
        return token

    def scan_tag(self) -> Any:
        with self._seeing(_TAB_AS_SPACE | dict.fromkeys(",[]{}" if self.flow_level else "", " ")):
            return super().scan_tag()

    def scan_block_scalar_indicators(self, start_mark: Any) -> Any:
        with self._seeing(_TAB_AS_SPACE | {"#": " "}):
            return super().scan_block_scalar_indicators(start_mark)

    def scan_block_scalar_ignored_line(self, start_mark: Any) -> Any:
        with self._seeing(_TAB_AS_SPACE):
            return super().scan_block_scalar_ignored_line(start_mark)

    def scan_block_scalar(self, style: str) -> Any:
        start = self.get_mark()
        token = super().scan_block_scalar(style)
        states_its_indent = any(map(str.isdigit, self.buffer[start.index : start.index + 3]))
        starts_with_a_tab = token.value.lstrip("\n").startswith("\t") and not states_its_indent
        if self.peek() == "\t" or starts_with_a_tab:
            problem = "found a tab character where an indentation space is expected"
            raise self._error("while scanning a block scalar", problem, start)
        return token

    def parse_flow_mapping_value(self) -> Any:
        """Put a value that is left out where the next token starts."""
        event = super().parse_flow_mapping_value()  # type: ignore[no-untyped-call]
        if event.start_mark is event.end_mark and (following := self.peek_token()):
            event.start_mark = event.end_mark = following.start_mark
        return event


def _as_libyaml_says(problem: str, context: str) -> str:
    if problem.startswith("expected <block end>"):
        return "did not find expected " + ("key" if "mapping" in context else "'-' indicator")
    if problem.startswith(("found unexpected", "found a tab", "could not find")):
        return problem
    known = (phrase for start, phrase in _PHRASES.items() if problem.startswith(start))
    return next(known, "found a malformed tag or directive")
