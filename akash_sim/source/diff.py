"""An edit to a file, and its diff, which is safe to show."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from akash_sim.records import frozen
from akash_sim.source.secrets import masked_text
from akash_sim.source.text import Source

_LINE = re.compile(r".*\n|.+")


Splice = tuple[int, int, str]
"""The start and the end of some characters, and the text that takes their place."""


@frozen
class Hunk:
    """Lines that were replaced. It has no lines of context, as those may hold other secrets."""

    old_lines_above: int
    new_lines_above: int
    removed: tuple[str, ...]  # each with its line break
    added: tuple[str, ...]

    @property
    def line(self) -> int:
        """The first line that goes, or else the line after which the new ones come."""
        return self.old_lines_above + bool(self.removed)


@frozen
class FileDiff:
    """What an edit changes in one file, with secrets and comments masked."""

    file: str
    hunks: tuple[Hunk, ...]

    def writes(self, key: str) -> bool:
        """Tell whether a new line has this attribute key."""
        whole_key = rf"(?<![\w/.-]){re.escape(key)}(?![\w/.-])"
        return any(re.search(whole_key, line) for hunk in self.hunks for line in hunk.added)


@frozen(eq=False)
class Edit:
    """A file before and after some changes, and the splices that made them, round by round."""

    before: Source
    after: Source
    rounds: tuple[tuple[Splice, ...], ...]

    def diff(self) -> FileDiff:
        """Return the lines that the splices changed.

        A search for equal lines would pair one attribute's `value` with that of another.
        """
        old, new = (_LINE.findall(masked_text(source)) for source in (self.before, self.after))
        kept = [(i, j) for i, j in self._surviving_lines() if old[i] == new[j]]
        above = self.before.starts_at[0] - 1  # the lines above a part of a paste

        hunks = []
        for (i, j), (next_i, next_j) in pairwise([(-1, -1), *kept, (len(old), len(new))]):
            removed, added = tuple(old[i + 1 : next_i]), tuple(new[j + 1 : next_j])
            if removed != added:
                hunks.append(Hunk(above + i + 1, above + j + 1, removed, added))
        return FileDiff(self.before.name, tuple(hunks))

    def _surviving_lines(self) -> Iterator[tuple[int, int]]:
        """Yield the old and the new index of each line whose start is still that of a line."""
        starts = dict(enumerate(_line_starts(self.before)))
        for splices in self.rounds:
            starts = dict(_moved(starts, splices))

        new_lines = {start: index for index, start in enumerate(_line_starts(self.after))}
        return ((index, new_lines[start]) for index, start in starts.items() if start in new_lines)


def _line_starts(source: Source) -> Iterator[int]:
    return (line.start() for line in _LINE.finditer(source.text))


def _moved(offsets: dict[int, int], splices: tuple[Splice, ...]) -> Iterator[tuple[int, int]]:
    """Yield where each offset is after the splices, unless one of them replaces it."""
    ends = [end for _, end, _ in splices]
    shifts = [0, *accumulate(len(text) - (end - start) for start, end, text in splices)]
    for index, offset in offsets.items():
        passed = bisect_right(ends, offset)
        if passed == len(splices) or offset < splices[passed][0]:
            yield index, offset + shifts[passed]


def joined_edits(earlier: Iterable[Edit], later: Iterable[Edit]) -> tuple[Edit, ...]:
    """Return one edit for each file, from its first text to its last."""
    edits = list(earlier)
    for edit in later:
        for index, first in enumerate(edits):
            if first.after is edit.before:
                edits[index] = Edit(first.before, edit.after, first.rounds + edit.rounds)
                break
        else:
            edits.append(edit)
    return tuple(edits)


def unified(diffs: Iterable[FileDiff]) -> str:
    """Spell diffs as `patch` reads them."""
    lines = []
    for diff in diffs:
        lines += [f"--- {diff.file}\n", f"+++ {diff.file}\n"] if diff.hunks else []
        for hunk in diff.hunks:
            old = _range(hunk.old_lines_above, hunk.removed)
            lines.append(f"@@ -{old} +{_range(hunk.new_lines_above, hunk.added)} @@\n")
            lines += [*(f"-{line}" for line in hunk.removed), *(f"+{line}" for line in hunk.added)]

    unended = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + unended for line in lines)


def _range(lines_above: int, lines: tuple[str, ...]) -> str:
    first = lines_above + bool(lines)
    return str(first) if len(lines) == 1 else f"{first},{len(lines)}"
