"""Making proposals in memory, round after round, and keeping what is seen to help."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from akash_sim.fixes.editing import Editable, editors_for
from akash_sim.model.decision import Verdict
from akash_sim.model.fix import Fix, Proposal, Safety, Side
from akash_sim.model.wording import listed
from akash_sim.records import frozen
from akash_sim.source.diff import Edit, joined_edits
from akash_sim.source.edits import EditError
from akash_sim.source.text import Source

Edited = Mapping[Source, Source]
"""Each file as it was read, and as it is after the edits."""

_MOST_ROUNDS = 6  # a mended blocker can bring the next to light
_BY_HAND = " (by hand, as it is under a YAML anchor that other places may share)"


@frozen(kw_only=True)
class Trial:
    """What is seen with some edits made."""

    files: Editable
    options: Sequence[Sequence[Proposal]]  # for each fault, what might mend it, best first
    score: tuple[int, ...]  # lower is better
    is_clear: bool
    verdict: Verdict | None
    outcome: str


Bench = Callable[[Edited], Trial | None]
"""Reads the edited files afresh. None if they are refused."""


def search(bench: Bench, start: Trial, sides: Collection[Side], safety: Safety) -> Fix | None:
    """None unless it ends better than `start`. It stops at the last round that helped."""
    best: Fix | None = None
    best_score, trial = start.score, bench({})
    edits: tuple[Edit, ...] = ()
    made: dict[Proposal, Safety] = {}
    for _ in range(_MOST_ROUNDS + 1):
        if trial is None:
            break
        if trial.score < best_score:
            best, best_score = _fix(made, edits, trial), trial.score
        chosen = {} if trial.is_clear else _chosen(trial, sides, safety, made)
        try:
            changes = (change for proposal in chosen for change in proposal.changes)
            results = [editor.result() for editor in editors_for(changes, trial.files)]
        except EditError:
            break
        if not results:
            break
        edits = joined_edits(edits, results)
        made |= chosen
        trial = bench({edit.before: edit.after for edit in edits})
    return best


def _chosen(
    trial: Trial, sides: Collection[Side], safety: Safety, made: Collection[Proposal]
) -> dict[Proposal, Safety]:
    """For each fault, the first proposal that is allowed and can be written."""
    chosen = {}
    for options in trial.options:
        allowed = (each for each in options if each.side in sides and each not in made)
        for proposal in allowed:
            with suppress(EditError):
                editors = editors_for(proposal.changes, trial.files)
                is_shared = any(editor.touches_anchor for editor in editors)
                actual = Safety.ADVICE if is_shared else proposal.safety
                if safety.allows(actual) and all(editor.result() for editor in editors):
                    chosen[proposal] = actual
                    break
    return chosen


def _fix(made: Mapping[Proposal, Safety], edits: Sequence[Edit], trial: Trial) -> Fix:
    """With nothing made, the files were right all along, and the chain is behind them."""
    titles = dict.fromkeys(
        proposal.title + (_BY_HAND if safety is not proposal.safety else "")
        for proposal, safety in made.items()
    )
    return Fix(
        title=listed(titles, most=4) or "register the attributes that the file already has",
        sides=tuple(side for side in Side if any(each.side is side for each in made))
        or (Side.OPERATOR,),
        safety=max(made.values(), key=list(Safety).index, default=Safety.SAFE),
        diffs=tuple(edit.diff() for edit in edits),
        outcome=trial.outcome,
        verdict_after=trial.verdict,
        is_complete=trial.is_clear,
        edited={edit.before: edit.after for edit in edits},
    )


def safest(
    bench: Bench, start: Trial, sides: Collection[Side], levels: Iterable[Safety]
) -> Fix | None:
    """The safest that clears everything. Failing that, the safest that helps and is no advice."""
    partial = None
    for safety in levels:
        fix = search(bench, start, sides, safety)
        if fix and fix.is_complete:
            return fix
        if fix and not partial and fix.safety is not Safety.ADVICE:
            partial = fix
    return partial
