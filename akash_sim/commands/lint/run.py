"""Checking SDLs with no provider at hand."""

from collections.abc import Iterable
from functools import lru_cache

from attrs import evolve

from akash_sim.commands.lint.clients import findings_of
from akash_sim.commands.lint.files import find_sdls
from akash_sim.commands.lint.report import LintedFile, LintReport
from akash_sim.fixes.search import FixSearch, Trial
from akash_sim.inputs.read import Input
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.loading.options import ONLY_URLS, File, Options, checked_codes
from akash_sim.loading.sources import gpu_table_from
from akash_sim.model.finding import Code, Finding, Severity, usage
from akash_sim.model.fix import Fix, Safety, Side
from akash_sim.model.gpu_table import GpuTable, built_in_table
from akash_sim.model.wording import counted
from akash_sim.records import frozen
from akash_sim.source.text import Source


def lint(
    *paths: File,
    fix: bool = False,
    unsafe_fixes: bool = False,
    strict: bool = False,
    ignore: Iterable[str] = (),
    only_sdls: bool = False,
    gpu_table: File | None = None,
) -> LintReport:
    """Check SDLs against both clients and the chain. With `fix`, each file is mended first.

    In a folder, or with `only_sdls`, a file that is no SDL is passed over. Raises `InputError` if
    a path cannot be read or holds no SDL.
    """
    if unsafe_fixes and not fix:
        raise usage("`--unsafe-fixes` has no effect without `--fix`")
    table = built_in_table() if gpu_table is None else gpu_table_from(gpu_table, ONLY_URLS)
    safety = (Safety.UNSAFE if unsafe_fixes else Safety.SAFE) if fix else None
    linter = _Linter(table, checked_codes(ignore), safety)

    found = find_sdls(paths, only_sdls)  # all are read first, so a slip in a path edits nothing
    return LintReport(
        files=tuple(map(linter.linted, found.sdls.values())),
        findings=tuple(fault for fault in found.unreadable if fault.code not in linter.ignored),
        passed_over=found.others,
        strict=strict,
    )


@frozen(eq=False)
class _Linter:
    table: GpuTable
    ignored: frozenset[Code]
    to_apply: Safety | None

    def linted(self, given: Input) -> LintedFile:
        loaded, applied = LoadedInputs(options=Options(), inputs=(given,)), None
        if self.to_apply and given.path:
            applied, loaded = self._search(loaded).apply(self.to_apply)

        found = self._heeded(loaded)
        fixes = self._fixes(loaded) if any(finding.proposals for finding in found) else ()
        return LintedFile(
            name=given.name,
            findings=tuple(evolve(finding, file=given.name) for finding in found),
            ignored=len(_findings(self, _text_of(loaded))) - len(found),
            fixes=fixes,
            applied=applied,
        )

    def _heeded(self, loaded: LoadedInputs) -> list[Finding]:
        found = _findings(self, _text_of(loaded))
        return [finding for finding in found if finding.code not in self.ignored]

    def _search(self, loaded: LoadedInputs) -> FixSearch:
        path = loaded.inputs[0].path
        return FixSearch(loaded, self._trial, self._trial(loaded), [Side.TENANT], path)

    def _fixes(self, loaded: LoadedInputs) -> tuple[Fix, ...]:
        """Return the safe fix, and the unsafe one if that does more."""
        search = self._search(loaded)
        fixes = filter(None, map(search.fix, (Safety.SAFE, Safety.UNSAFE)))
        return tuple({fix.safety: fix for fix in fixes}.values())

    def _trial(self, loaded: LoadedInputs) -> Trial:
        found = self._heeded(loaded)
        options = [finding.proposals for finding in found if finding.proposals]
        errors = sum(finding.severity is Severity.ERROR for finding in found)
        return Trial(
            options=options,
            # A mended fault can bring others to light, so only those with a remedy are counted.
            score=(sum(option[0].safety is Safety.SAFE for option in options), len(options)),
            is_clear=not options,
            verdict=None,
            outcome=f"{counted(errors, 'error')} left" if errors else "both clients accept it",
        )


@lru_cache(maxsize=8)  # a search looks at one text several times
def _findings(linter: _Linter, sdl: Source) -> list[Finding]:
    return findings_of(sdl, linter.table)


def _text_of(loaded: LoadedInputs) -> Source:
    text = loaded.inputs[0].own_text
    assert text, "an SDL keeps its text"
    return text
