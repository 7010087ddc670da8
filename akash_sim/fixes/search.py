"""Making proposals in memory, round after round, and keeping what is seen to help."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from attrs import evolve

from akash_sim.fixes.editing import editors_for, edits_for
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import InputError, usage
from akash_sim.model.fix import EditableFiles, Fix, Proposal, Safety, Side, losses_of
from akash_sim.model.report import FixResult
from akash_sim.model.wording import listed
from akash_sim.reading import unreadable_as_input_error
from akash_sim.records import frozen
from akash_sim.source.diff import Edit, joined_edits
from akash_sim.source.edits import EditError

MOST_FAULTS = 100  # that one fix takes on, as each costs a look through the whole file
_MOST_TRIED_ALONE = 20  # in a round, as the whole file is parsed for each
_MOST_ROUNDS = 6  # a mended blocker can bring the next to light
_BY_HAND = " (by hand, as it is under a YAML anchor that other places may share)"


@frozen(kw_only=True)
class Trial:
    """What is seen with some edits made."""

    options: Sequence[Sequence[Proposal]]  # for each fault, what might mend it, best first
    score: tuple[int, ...]  # lower is better
    is_clear: bool
    verdict: Verdict | None
    outcome: str


@frozen
class FixSearch:
    """The search for edits to `loaded` that do better than it does, or than `to_beat`."""

    loaded: LoadedInputs
    evaluate: Callable[[LoadedInputs], Trial]  # may raise `InputError`
    first_trial: Trial  # of `loaded` as it is
    sides: Collection[Side]
    only: Path | None = None  # the one file that may be edited
    to_beat: Trial | None = None

    def fix(self, safety: Safety) -> Fix | None:
        """Return the best fix that is at least this safe."""
        return self._search(safety)[0]

    def safest_fix(self) -> Fix | None:
        """Return the safest fix that clears everything, else the safest that helps and applies."""
        partial = None
        for fix in filter(None, map(self.fix, Safety)):
            if fix.is_complete:
                return fix
            if not partial and fix.safety is not Safety.ADVICE:
                partial = fix
        return partial

    def apply(self, safety: Safety) -> tuple[Fix | None, LoadedInputs]:
        """Write the best fix to its file. Return it, and the inputs as they then are."""
        from akash_sim.source.writing import rewrite

        fix, edits = self._search(safety)
        for edit in edits:
            assert self.only, "only a file that the user has named is written"
            with unreadable_as_input_error():
                rewrite(self.only, edit.before, edit.after)
        return fix and evolve(fix, file=None), self.loaded.with_edits(edits)

    def _search(self, safety: Safety) -> tuple[Fix | None, tuple[Edit, ...]]:
        """Return the fix of the last round that helped, and its edits."""
        best: tuple[Fix | None, tuple[Edit, ...]] = None, ()
        loaded, trial = self.loaded, self.first_trial
        best_score = (self.to_beat or trial).score
        edits: tuple[Edit, ...] = ()
        made: dict[Proposal, Safety] = {}

        for rounds_left in reversed(range(_MOST_ROUNDS + 1)):
            if trial.score < best_score:
                best, best_score = (self._fix(made, edits, trial), edits), trial.score
            if trial.is_clear or not rounds_left:
                break

            files = loaded.editable(self.only)
            chosen = self._chosen(trial, files, safety, made)
            new_edits = edits_for(chosen, files)
            if chosen and not new_edits:  # one of them cannot be written, so find out which
                chosen = self._chosen(trial, files, safety, made, tries_each=True)
                new_edits = edits_for(chosen, files)
            if not new_edits:
                break
            edits, made = joined_edits(edits, new_edits), made | chosen
            try:
                loaded = loaded.with_edits(new_edits)
                trial = self.evaluate(loaded)
            except InputError:
                break
        return best

    def _chosen(
        self,
        trial: Trial,
        files: EditableFiles,
        safety: Safety,
        made: Collection[Proposal],
        tries_each: bool = False,
    ) -> dict[Proposal, Safety]:
        """Return, for each fault, the first proposal that is allowed and has a place in a file."""
        chosen = {}
        most = min(MOST_FAULTS - len(made), _MOST_TRIED_ALONE if tries_each else MOST_FAULTS)
        for proposals in trial.options[: max(0, most)]:
            for proposal in proposals:
                if proposal.side not in self.sides or proposal in made:
                    continue
                with suppress(EditError):
                    editors = editors_for(proposal.changes, files)
                    is_shared = any(editor.touches_anchor for editor in editors)
                    actual = Safety.ADVICE if is_shared else proposal.safety
                    if safety.allows(actual):
                        for editor in editors if tries_each else ():
                            editor.result()
                        chosen[proposal] = actual
                        break
        return chosen

    def _fix(self, made: Mapping[Proposal, Safety], edits: Sequence[Edit], trial: Trial) -> Fix:
        """Describe the edits. With none, the files were right and the chain is behind them."""
        titles = dict.fromkeys(
            proposal.title + (_BY_HAND if safety is not proposal.safety else "")
            for proposal, safety in made.items()
        )
        sides = {proposal.side for proposal in made} or {Side.OPERATOR}
        safety = max(made.values(), key=list(Safety).index, default=Safety.SAFE)
        is_one_file = len(edits) == 1 and self.loaded.path_of(edits[0].before)
        return Fix(
            title=listed(titles, most=4) or "register the attributes that the file already has",
            sides=tuple(side for side in Side if side in sides),
            safety=safety,
            diffs=tuple(edit.diff() for edit in edits),
            outcome=trial.outcome,
            verdict_after=trial.verdict,
            is_complete=trial.is_clear,
            file=edits[0].before.name if is_one_file and safety is not Safety.ADVICE else None,
            losses=losses_of(made),
            edited=tuple(edit.after.whole for edit in edits),
            registered_by=self.loaded.registered_by,
            awaits_upgrade=Side.OPERATOR in sides and self.loaded.awaits_upgrade,
        )


def about_the_search(faults: int) -> list[str]:
    """Return the line that says that the search was cut, if it was."""
    if faults <= MOST_FAULTS:
        return []
    return [f"fixes for more than the first {MOST_FAULTS} of {faults} faults"]


def fix_file(
    loaded: LoadedInputs,
    file: str | PathLike[str],
    evaluate: Callable[[LoadedInputs], Trial],
    safety: Safety,
) -> tuple[FixResult, LoadedInputs]:
    """Do what `--fix` does. Return what was done, and the inputs with that file on the chain."""
    name, path = _own_file(loaded, file)
    upgraded = loaded.after_upgrade(loaded.editable(path).attributes)
    search = FixSearch(upgraded, evaluate, evaluate(upgraded), list(Side), path)
    loaded.simulation()  # inputs that disagree as they stand are refused before any is edited

    applied, fixed = search.apply(safety)
    awaits_upgrade = not upgraded.has_the_provider_of(loaded)
    return FixResult(name, applied, awaits_upgrade, upgraded.registered_by), fixed


def _own_file(loaded: LoadedInputs, file: str | PathLike[str]) -> tuple[str, Path]:
    for given in loaded.inputs:
        with suppress(OSError, ValueError):
            if given.path and given.path.samefile(file):
                return given.name, given.path
    raise usage(
        "`--fix` must name your own SDL or provider file, and one that is among the inputs",
        "a command's output, a paste, a URL and standard input are never edited",
    )
