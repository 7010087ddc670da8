"""A fix as text: what it does, what was seen with it made, its diff, and how to apply it."""

import shlex
import textwrap
from collections.abc import Iterable

from akash_sim.model.fix import Fix, Safety
from akash_sim.model.report import FixResult
from akash_sim.model.wording import counted, listed, not_an_option
from akash_sim.render.page import Page, Style
from akash_sim.source.diff import FileDiff

_LONGEST_LINE = 160  # such as a whole file on one line
_CONTEXT = 60
_MOST_LINES_OF_ADVICE = 6


def write_fix(page: Page, fix: Fix, verbose: bool = True) -> None:
    page.gap()
    what = {Safety.SAFE: "fix", Safety.UNSAFE: "unsafe fix", Safety.ADVICE: "advice"}[fix.safety]
    lead = f"{what} for the {listed(fix.sides)}: "
    page.paragraph(fix.title, lead, hang=2, style=Style.GOOD)
    page.paragraph(f"tested: {fix.outcome}", "  ")
    is_brief = fix.safety is Safety.ADVICE and not verbose
    write_diff_lines(page, fix.diffs, _MOST_LINES_OF_ADVICE if is_brief else None)
    if not fix.diffs:
        page.paragraph(
            f"the chain has another list: run `{fix.registered_by}` with these values", "  "
        )
    elif fix.file:
        unsafe = " --unsafe-fixes" if fix.safety is Safety.UNSAFE else ""
        path = not_an_option(fix.file)
        page.line(f"to apply it, add: --fix {shlex.quote(path)}{unsafe}", "  ")


def write_fixing(page: Page, fixing: FixResult | None, still_offered: Iterable[Fix]) -> None:
    if fixing is None:
        return
    if fixing.applied:
        page.paragraph(f"{fixing.file}: {fixing.applied.title}", "EDITED  ", style=Style.INFO)
        write_diff_lines(page, fixing.applied.diffs)
    else:
        is_unsafe = any(e.file == fixing.file and e.safety is Safety.UNSAFE for e in still_offered)
        why = "its only fix needs `--unsafe-fixes`" if is_unsafe else "it has no fix to apply"
        page.paragraph(f"{fixing.file}: {why}", "UNCHANGED  ", style=Style.INFO)
    if fixing.awaits_upgrade:
        page.paragraph(
            f"What follows holds once `{fixing.registered_by}` has put this file on the chain.",
            "  ",
        )
    page.gap()


def write_diff_lines(page: Page, diffs: Iterable[FileDiff], most: int | None = None) -> None:
    """Each file's changed lines, under their places."""
    for file, hunks in diffs:
        numbers = dict.fromkeys(str(hunk.line) for hunk in hunks)
        page.line(f"{file}:{', '.join(numbers)}", "  --> ", Style.INFO)
        changed = [
            sign + line.rstrip("\r\n")
            for hunk in hunks
            for sign, lines in (("-", hunk.removed), ("+", hunk.added))
            for line in lines
        ]
        texts = textwrap.dedent("\n".join(line[1:] for line in changed)).split("\n")
        for line, text in list(zip(changed, _cut_down(texts), strict=True))[:most]:
            page.line(text, f"  {line[0]}  ", Style.BAD if line[0] == "-" else Style.GOOD)
        if most and len(changed) > most:
            page.line(f"and {counted(len(changed) - most, 'more line')}, which -v shows", "  ")


def _cut_down(texts: list[str]) -> list[str]:
    if len(texts) != 2 or max(map(len, texts)) <= _LONGEST_LINE:
        return texts
    before = _shared_start(*texts) - _CONTEXT
    after = _shared_start(*(text[::-1] for text in texts)) - _CONTEXT
    texts = [f"{text[:-after]}..." if after > 0 else text for text in texts]
    return [f"...{text[before:]}" if before > 0 else text for text in texts]


def _shared_start(one: str, other: str) -> int:
    """How many characters at their start are the same."""
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
