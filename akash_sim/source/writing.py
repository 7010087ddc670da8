"""Writing files: replacing one in a single step, and saving a new one without overwriting any."""

import os
import shutil
from contextlib import suppress
from itertools import count, product
from pathlib import Path

from akash_sim.source.text import Source, UnreadableError

_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


def rewrite(path: Path, before: Source, after: Source) -> None:
    """Replace a file's text, keeping its encoding and any symbolic link to it.

    Raises `UnreadableError`, and the file is then as it was.
    """
    try:
        target = path.resolve(strict=True)
        data = _encoded_like(target.read_bytes(), before, after)
        if not os.access(target, os.W_OK):
            raise UnreadableError(f"`{before.name}` is read-only, so it is left as it is")
        if target.stat().st_nlink > 1:
            # Replacing it would part its names, and writing into it could leave it half written.
            message = f"`{before.name}` is a hard link, so it is left as it is"
            raise UnreadableError(message, remedy="make the edit by hand, or fix a copy")
        _replace(target, data)
    except OSError as error:
        raise UnreadableError(f"cannot write `{before.name}`: {error.strerror}") from None


def save(path: Path, text: str) -> None:
    """Write a file in one step, in place of any that is there. Raises `UnreadableError`."""
    target = path.resolve()
    is_new = not os.path.lexists(target)
    try:
        if is_new:
            target.touch()  # so that it has the usual permissions
        _replace(target, text.encode())
    except OSError as error:
        if is_new:
            with suppress(OSError):
                target.unlink()
        raise UnreadableError(f"cannot write `{path}`: {error.strerror}") from None


def save_new(folder: Path, source: Source) -> Path:
    """Save a text under its name, numbered if another text has that. Raises `UnreadableError`."""
    data, wanted = source.text.encode(), folder / source.name
    paths = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path = next(path for path in paths if not path.exists() or path.read_bytes() == data)
        with suppress(FileExistsError), path.open("xb") as stream:
            stream.write(data)
    except OSError as error:
        raise UnreadableError(f"cannot write in `{folder}`: {error.strerror}") from None
    return path


def _encoded_like(saved: bytes, before: Source, after: Source) -> bytes:
    for mark, encoding in product(("", "\ufeff"), _ENCODINGS):
        if (mark + before.text).encode(encoding) == saved:
            return (mark + after.text).encode(encoding)
    raise UnreadableError(
        f"`{before.name}` has changed since it was read, or is a paste, so it is left as it is"
    )


def _replace(target: Path, data: bytes) -> None:
    # The new file starts out private: Helm values hold the wallet's key.
    draft = target.with_name(f".akash-sim-{os.urandom(8).hex()}")
    try:
        draft.touch(0o600, exist_ok=False)
        with draft.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(PermissionError, AttributeError):  # not ours to give away, or on Windows
            os.chown(draft, target.stat().st_uid, target.stat().st_gid)
        shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
