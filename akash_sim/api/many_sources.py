"""The inputs of a market: folders are opened, and a file that cannot be read is left out."""

from collections.abc import Iterable, Iterator
from os import fspath
from pathlib import Path

from akash_sim.api.demand import as_skipped
from akash_sim.api.options import File, Remote
from akash_sim.api.sources import Sources
from akash_sim.inputs.merge.providers import Dossier, Folders, Stray, dossiers_of, folder_of
from akash_sim.model.finding import Finding, InputError
from akash_sim.source.files import files_in, is_folder
from akash_sim.source.text import Source


class ManySources(Sources):
    def __init__(self, files: Iterable[File], remote: Remote, owner: str | None) -> None:
        self.skipped: list[Finding] = []
        # These change what is said of a provider, so they come first where a list is cut short.
        self.at_odds: list[Finding] = []
        self._opened: set[Path] = set()
        self._spoilt: set[Path] = set()
        super().__init__(self._each_file(files), remote, owner)

    @property
    def findings(self) -> list[Finding]:
        return [*self.at_odds, *self.skipped, *super().findings]

    def lacking(self, refusal: InputError) -> InputError:
        """What was left out may be what is lacking."""
        return InputError(*super().lacking(refusal).findings, *self.at_odds, *self.skipped)

    def dossiers(self, chosen: str | None) -> tuple[list[Dossier], list[Stray]]:
        folders = Folders(frozenset(self._opened), frozenset(self._spoilt))
        return dossiers_of([e for e in self.inputs if not e.kind.is_order], folders, chosen)

    def _each_file(self, files: Iterable[File]) -> Iterator[File]:
        for file in files:
            if isinstance(file, Source) or not is_folder(file):
                yield file
            else:
                found = list(map(str, files_in(Path(file), also=(".txt",))))
                self._opened.update(map(folder_of, found))
                yield from found

    def _read_files(self, files: Iterable[File]) -> None:
        for file in files:
            try:
                super()._read_files([file])
            except InputError as error:
                name = file.name if isinstance(file, Source) else fspath(file)
                self.skipped.append(as_skipped(name, error.findings[0]))
                self._spoilt.add(folder_of(name))

    def _look_up(self, chosen: str | None) -> None:
        """One provider is asked about as in `bid`. Otherwise Console's list says who there is."""
        dossiers, _ = self.dossiers(chosen)
        if chosen or len(dossiers) == 1:
            super()._look_up(chosen)
        else:
            self._fetch(f"{self._remote.console_url.rstrip('/')}/v1/providers", insecure=False)
