"""From a file, or any stream of bytes, to text: whole, or a log in blocks of lines."""

import codecs
import json
import os
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from itertools import chain
from os import PathLike, fspath
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeAlias

from akash_sim.source.secrets import masked
from akash_sim.source.text import Source, UnreadableError

if TYPE_CHECKING:
    from akash_sim.source.long_list import LongList

Loaded: TypeAlias = "Source | LongList"

MAX_BYTES = 128 * 2**20
MAX_LIST_BYTES = 2**30  # kubectl's JSON lists are never held whole
MAX_LINE = 4 * 2**20  # characters; the rest of a longer line in a log is dropped
STANDARD_INPUT, STANDARD_INPUT_NAME = "-", "<stdin>"

_CHUNK = 2**20
_BLOCK = 2**18
# Protobuf's tag of the field `cluster`, perhaps after gRPC's prefix. No text starts so.
_GRPC_STATUS = re.compile(rb"(?:\0\0...)?\x12", re.DOTALL)
_SUFFIXES = (".yaml", ".yml", ".json")


@contextmanager
def opened(path: str | PathLike[str]) -> Iterator[tuple[str, IO[bytes]]]:
    """Open a file and give its name for reports and its bytes. `-` is standard input."""
    name = fspath(path)
    if "\n" in name or "\0" in name:
        # Most likely a file's content, with its secrets, so it is not repeated.
        remedy = "in Python, pass text as `Source(name, text)`"
        raise UnreadableError("a text was given in place of a file's name", remedy=remedy)
    if "://" in name:
        remedy = "save its answer as a file, and give that"
        raise UnreadableError(f"a URL cannot be given here: `{masked(name)}`", remedy=remedy)
    try:
        if name == STANDARD_INPUT:
            yield STANDARD_INPUT_NAME, sys.stdin.buffer
        else:
            with Path(name).open("rb") as stream:
                yield name, stream
    except OSError as error:
        raise UnreadableError(f"cannot read `{name}`: {error.strerror}") from None


def load(name: str, stream: IO[bytes]) -> Loaded:
    """Read a stream as one text, or as a `LongList`, for which the stream must stay open."""
    head = stream.read(_CHUNK)
    if _GRPC_STATUS.match(head):
        from akash_sim.source.grpc_status import status_as_json

        return Source(name, status_as_json(name, b"".join(_chunks(name, head, stream, MAX_BYTES))))

    encoding = json.detect_encoding(head)
    if len(head) == _CHUNK:
        from akash_sim.source.long_list import as_long_list

        texts = _decoded(name, _chunks(name, head, stream, MAX_LIST_BYTES), encoding)
        if long_list := as_long_list(name, head.decode(encoding, "replace"), texts):
            return long_list
    return Source(name, "".join(_decoded(name, _chunks(name, head, stream, MAX_BYTES), encoding)))


def load_file(path: str | PathLike[str]) -> Loaded:
    """Load a file and close it, so a `LongList` that this returns cannot be read on."""
    with opened(path) as (name, stream):
        return load(name, stream)


def _chunks(name: str, head: bytes, stream: IO[bytes], limit: int) -> Iterator[bytes]:
    too_large = UnreadableError(
        f"`{name}` is larger than the limit of {limit >> 20} MiB",
        remedy=f"a list from kubectl with `-o json` may have up to {MAX_LIST_BYTES >> 20} MiB",
    )
    if stream.seekable():
        position = stream.tell()
        if stream.seek(0, 2) > limit:
            raise too_large
        stream.seek(position)

    size = 0
    for chunk in chain([head], iter(lambda: stream.read(_CHUNK), b"")):
        size += len(chunk)
        if size > limit:
            raise too_large
        yield chunk


def _decoded(name: str, chunks: Iterable[bytes], encoding: str) -> Iterator[str]:
    line = 1
    try:
        for text in codecs.iterdecode(chunks, encoding):
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise UnreadableError(
            f"`{name}` is not a text file: line {line} is not valid {error.encoding.upper()}",
            remedy="save it as UTF-8",
        ) from None


def is_folder(path: str | PathLike[str]) -> bool:
    # Unlike `Path.is_dir`, this never raises: `opened` says what is wrong with a name.
    return path != STANDARD_INPUT and os.path.isdir(path)  # noqa: PTH112


def files_in(folder: Path, also: tuple[str, ...] = ()) -> list[Path]:
    """Return the files at any depth that are YAML, JSON or end in `also`, except hidden ones."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() in (*_SUFFIXES, *also))
    return sorted(
        path
        for path in found
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    )


def start_of(stream: IO[bytes]) -> str:
    head = stream.read(2**16)
    return head.decode(json.detect_encoding(head), "replace")


def blocks_of(stream: IO[bytes], has_read: Callable[[int], None]) -> Generator[str, None, None]:
    """Yield a stream's text in blocks of whole lines. A stray byte spoils no line.

    `has_read` is told the number of bytes read so far, where that is known.
    """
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
