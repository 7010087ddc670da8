"""A long JSON list from kubectl or from the chain, read one item at a time.

Python's own decoder is used, and not a streaming parser, because it tells where each item and
each fault stands, and stops at deep nesting.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from akash_sim.source.text import CutOffJsonError, Source, Span, UnreadableError
from akash_sim.source.tree import TOO_DEEP

MAX_ITEM_LENGTH = 8 * 2**20  # Kubernetes stores no object above 1.5 MiB

_TOO_LONG = f"this item is longer than the limit of {MAX_ITEM_LENGTH >> 20} MiB"
# What a paste may have on top, then the list's own keys up to its items.
_OPENING = re.compile(r'[^{]{0,1000}(\{[^\[]{0,2000}"(items|bids|leases)"\s*:\s*\[)')
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


class LongList:
    def __init__(
        self, name: str, key: str, envelope: Any, start: int, texts: Iterator[str]
    ) -> None:
        self.name, self.key = name, key
        self.envelope: dict[str, Any] = envelope  # the keys that come before `items`
        self._texts = texts
        self._buffer, self._position = "", 0
        self._line, self._column = 1, 1
        self._fill()
        self._advance(start)

    def __iter__(self) -> Iterator[tuple[Any, Source]]:
        """Yield each item, with its numbers as text, and the text that it was read from."""
        more = not self._skip("]")
        while more:
            yield self._item()
            more = self._skip(",")
            if not more and not self._skip("]"):
                raise self._fault("Expecting ',' delimiter", self._position)
        self._check_the_end()

    @property
    def rest(self) -> str:
        """The text after the list, once all its items have been read."""
        return self._buffer[self._position :]

    def _item(self) -> tuple[Any, Source]:
        self._skip("")
        try:
            value, end = _DECODER.raw_decode(self._buffer, self._position)
        except json.JSONDecodeError as error:
            raise self._fault(error.msg, error.pos) from None
        except RecursionError:
            raise UnreadableError(TOO_DEEP, self._here()) from None
        if end - self._position > MAX_ITEM_LENGTH:
            raise UnreadableError(_TOO_LONG, self._here())
        return value, self._take(end)

    def _check_the_end(self) -> None:
        rest = self.rest
        if rest.count("}") <= rest.count("{"):
            raise CutOffJsonError(self._here())
        if f'"{self.key}"' in rest:
            raise UnreadableError("a second list follows the one that ends here", self._here())

    def _skip(self, sign: str) -> bool:
        """Move past white space, and past `sign` if it comes next."""
        self._fill()
        space = _SPACE.match(self._buffer, self._position)
        end = space.end() if space else self._position
        is_next = self._buffer.startswith(sign, end)
        self._advance(end + len(sign) if is_next else end)
        return is_next

    def _fill(self) -> None:
        """Read on until the buffer holds the whole of the next item, unless that is too long."""
        ahead = len(self._buffer) - self._position
        if ahead > MAX_ITEM_LENGTH:
            return
        texts = []
        for text in self._texts:
            texts.append(text)
            ahead += len(text)
            if ahead > 2 * MAX_ITEM_LENGTH:  # so that the buffer is seldom copied
                break
        if texts:
            self._buffer, self._position = "".join([self._buffer[self._position :], *texts]), 0

    def _take(self, end: int) -> Source:
        text = self._buffer[self._position : end]
        taken = Source(self.name, text, starts_at=(self._line, self._column))
        self._advance(end)
        return taken

    def _advance(self, end: int) -> None:
        if breaks := self._buffer.count("\n", self._position, end):
            self._line += breaks
            self._column = end - self._buffer.rindex("\n", self._position, end)
        else:
            self._column += end - self._position
        self._position = end

    def _here(self) -> Span:
        return self._take(self._position).whole

    def _fault(self, problem: str, position: int) -> UnreadableError:
        ran_out = problem.startswith("Unterminated") or self._buffer.find("}", position) < 0
        if ran_out and len(self._buffer) - self._position > MAX_ITEM_LENGTH:
            return UnreadableError(_TOO_LONG, self._here())
        self._advance(position)
        if ran_out:
            return CutOffJsonError(self._here())
        return UnreadableError(f"not valid JSON: {problem.removesuffix(' at')}", self._here())


def as_long_list(name: str, head: str, texts: Iterator[str]) -> LongList | None:
    """Return the list in `texts`, or None unless their `head` starts such a list."""
    opening = _OPENING.match(head)
    try:
        envelope = _DECODER.decode(opening[1] + "]}") if opening else {}
    except json.JSONDecodeError:
        return None
    if opening and opening[2] in envelope:
        return LongList(name, opening[2], envelope, opening.end(), texts)
    return None
