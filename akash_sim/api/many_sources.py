"""The inputs of a market: folders are opened, and a file that cannot be read is left out."""

from collections.abc import Iterable, Sequence
from os import fspath
from pathlib import Path

from akash_sim.api.demand import as_skipped
from akash_sim.api.options import File, Remote, checked_file
from akash_sim.api.sources import Sources
from akash_sim.inputs.merge.providers import Dossier, Folders, Stray, dossiers_of, folder_of
from akash_sim.inputs.read import Input, read_inputs
from akash_sim.live import SourceError
from akash_sim.marketplace.order_lists import without_odd_orders
from akash_sim.model.finding import Finding, InputError
from akash_sim.reading import unreadable_as_input_error
from akash_sim.source.files import files_in, is_folder, load, opened
from akash_sim.source.long_list import LongList
from akash_sim.source.paste import pieces_of
from akash_sim.source.text import Source, UnreadableError


class ManySources(Sources):
    def __init__(self, files: Iterable[File], remote: Remote, owner: str | None) -> None:
        self.skipped: list[Finding] = []
        # These change what is said of a provider, so they come first where a list is cut short.
        self.at_odds: list[Finding] = []
        self._faults: list[Finding] = []  # of the files that could not be read
        self._opened: set[Path] = set()
        self._spoilt: set[Path] = set()
        super().__init__(self._each_file(files), remote, owner)

    @property
    def findings(self) -> list[Finding]:
        return [*self.at_odds, *self.skipped, *super().findings]

    def lacking(self, refusal: InputError) -> InputError:
        """What was left out may be what is lacking."""
        if self._faults and not self._opened:
            return InputError(*self._faults)  # each was named, so it is no stray file
        return InputError(*super().lacking(refusal).findings, *self.at_odds, *self.skipped)

    def dossiers(self, chosen: str | None) -> tuple[list[Dossier], list[Stray]]:
        folders = Folders(frozenset(self._opened), frozenset(self._spoilt))
        return dossiers_of([e for e in self.inputs if not e.kind.is_order], folders, chosen)

    def _each_file(self, files: Iterable[File]) -> Iterable[File]:
        """Once, though it may be named and lie in a folder too."""
        by_place: dict[Source | Path, File] = {}
        for given in map(checked_file, files):
            for file in self._files_of(given):
                place = file if isinstance(file, Source) else Path(file).absolute()
                by_place.setdefault(place, file)
        return by_place.values()

    def _files_of(self, given: File) -> Sequence[File]:
        if isinstance(given, Source) or not is_folder(given):
            return [given]
        found = list(map(str, files_in(Path(given), also=(".txt",))))
        self._opened.update(map(folder_of, found))
        return found

    def _read_files(self, files: Iterable[File]) -> None:
        for file in files:
            try:
                self.inputs += _inputs_of(file)
            except InputError as error:
                name = file.name if isinstance(file, Source) else fspath(file)
                self.skipped.append(as_skipped(name, error.findings[0]))
                self._faults += error.findings
                self._spoilt.add(folder_of(name))

    def _note_failure(self, name: str, error: SourceError | UnreadableError | InputError) -> None:
        if isinstance(error, InputError) and (rest := without_odd_orders(error)):
            self.inputs.append(rest)
        else:
            super()._note_failure(name, error)

    def _look_up(self, chosen: str | None) -> None:
        """One provider is asked about as in `bid`. Otherwise Console's list says who there is."""
        dossiers, _ = self.dossiers(chosen)
        if chosen or len(dossiers) == 1:
            super()._look_up(chosen)
        else:
            self._fetch(f"{self._remote.console_url.rstrip('/')}/v1/providers", insecure=False)


def _inputs_of(file: File) -> list[Input]:
    if isinstance(file, Source):
        return _leniently(file)
    with unreadable_as_input_error(), opened(file) as (name, stream):
        return _leniently(load(name, stream))


def _leniently(loaded: Source | LongList) -> list[Input]:
    try:
        return read_inputs(loaded)
    except InputError as error:
        # Of a paste with several outputs, the others would be lost without a word.
        is_one_output = isinstance(loaded, Source) and len(pieces_of(loaded)) == 1
        if is_one_output and (rest := without_odd_orders(error)):
            return [rest]
        raise
