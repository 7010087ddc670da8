"""Finding the SDLs among files and folders."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from attrs import Factory, define

from akash_sim.inputs.read import Input
from akash_sim.loading.options import File, checked_file
from akash_sim.loading.orders import as_skipped
from akash_sim.loading.sources import name_of, read_file
from akash_sim.model.finding import Finding, InputError, usage
from akash_sim.model.report import Kind
from akash_sim.source.files import Loaded, files_in, is_folder
from akash_sim.source.text import Source

# The sections are looked for in the text, so that an SDL with broken YAML is not passed over.
_KEY = re.compile(r"""(?:^|\r)([ \t]*)["']?(services|profiles|deployment)["']? *:""", re.MULTILINE)
_KEY_IN_JSON = re.compile(r'[{,]\s*()"(services|profiles|deployment)"\s*:')
_WHAT_AN_SDL_HAS = "an SDL has `services`, `profiles` and `deployment`"


@define
class Found:
    sdls: dict[Path | File, Input] = Factory(dict)  # each once, however often it is named
    others: int = 0
    unreadable: list[Finding] = Factory(list)


def find_sdls(paths: Iterable[File], only_sdls: bool) -> Found:
    """Read the files. Raises `InputError` for one that is named and is no SDL, or for no SDL."""
    found = Found()
    for path in map(checked_file, paths):
        if isinstance(path, Source) or not is_folder(path):
            _add(found, path, is_named=not only_sdls)
            continue
        for file in files_in(Path(path), also=(".sdl",)):
            try:
                _add(found, file, is_named=False)
            except InputError as error:
                found.unreadable.append(as_skipped(name_of(file), error.findings[0]))
    if not found.sdls and not only_sdls:
        raise InputError(*usage("no SDL is found", _WHAT_AN_SDL_HAS).findings, *found.unreadable)
    return found


def _add(found: Found, file: File, *, is_named: bool) -> None:
    (given,) = read_file(file, _as_it_is)
    # A Compose file has `services` too, and Helm values may have `deployment`.
    if given.own_text and _sections_in(given.own_text.text) >= (1 if is_named else 2):
        found.sdls.setdefault(given.path.resolve() if given.path else file, given)
    elif is_named:
        raise usage(f"`{given.name}` is not an SDL", _WHAT_AN_SDL_HAS)
    else:
        found.others += 1


def _as_it_is(loaded: Loaded) -> list[Input]:
    """Take a file as the clients do, with no marks of a paste taken off."""
    text = loaded if isinstance(loaded, Source) else None
    return [Input(loaded.name, Kind.SDL, text or (), own_text=text)]


def _sections_in(text: str) -> int:
    """Count the sections of an SDL that stand side by side in the text."""
    keys = set((_KEY_IN_JSON if text.lstrip().startswith("{") else _KEY).findall(text))
    return max(Counter(indent for indent, _ in keys).values(), default=0)
