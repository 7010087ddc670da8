"""A log's lines, one at a time: it may be far larger than memory, or still being written."""

import json
from collections.abc import Callable, Generator
from functools import partial
from io import BufferedReader, TextIOWrapper
from typing import IO

MAX_LINE = 4 * 2**20  # characters; the rest of a longer line is dropped

_LINES_A_STEP = 10_000


def start_of(stream: IO[bytes]) -> str:
    head = stream.read(2**16)
    return head.decode(json.detect_encoding(head), "replace")


def lines_of(stream: IO[bytes], has_read: Callable[[int], None]) -> Generator[str, None, None]:
    """`has_read` is told the bytes so far, where that is known. A stray byte spoils no line."""
    buffered = stream if isinstance(stream, BufferedReader) else BufferedReader(stream)  # type: ignore[type-var]
    text = TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]), "replace")
    try:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE), "")):
            yield line
            while len(line) == MAX_LINE and not line.endswith("\n"):
                line = text.readline(MAX_LINE)
            if not number % _LINES_A_STEP and stream.seekable():
                has_read(stream.tell())
    finally:
        text.detach()  # whoever opened the stream closes it
