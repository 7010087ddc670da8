"""A log in blocks of whole lines: it may be far larger than memory, or still being written."""

import json
from collections.abc import Callable, Generator
from io import BufferedReader, TextIOWrapper
from typing import IO

MAX_LINE = 4 * 2**20  # characters; the rest of a longer line is dropped

_BLOCK = 2**18


def start_of(stream: IO[bytes]) -> str:
    head = stream.read(2**16)
    return head.decode(json.detect_encoding(head), "replace")


def blocks_of(stream: IO[bytes], has_read: Callable[[int], None]) -> Generator[str, None, None]:
    """`has_read` is told the bytes so far, where that is known. A stray byte spoils no line."""
    buffered = stream if isinstance(stream, BufferedReader) else BufferedReader(stream)  # type: ignore[type-var]
    text = TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]), "replace")
    try:
        while block := text.read(_BLOCK):
            block += text.readline(MAX_LINE)
            yield block
            while not block.endswith("\n") and (block := text.readline(MAX_LINE)):
                pass  # the rest of a line that is too long
            if stream.seekable():
                has_read(stream.tell())
    finally:
        text.detach()  # whoever opened the stream closes it
