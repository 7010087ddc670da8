"""A fix as text: what it does, what was seen with it made, its diff, and how to apply it."""

import re
import shlex
import textwrap
from collections.abc import Iterable

from akash_sim.model.finding import Finding
from akash_sim.model.fix import Fix, Safety
from akash_sim.model.report import Fixing
from akash_sim.model.wording import counted, listed, not_an_option
from akash_sim.render.page import Page, Style

_HUNK = re.compile(r"@@ -(\d+)")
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
    write_diff_lines(page, fix.diff, _MOST_LINES_OF_ADVICE if is_brief else None)
    if not fix.diff:
        page.paragraph("the chain has another list: run `helm upgrade` with these values", "  ")
    elif fix.file:
        unsafe = " --unsafe-fixes" if fix.safety is Safety.UNSAFE else ""
        path = not_an_option(fix.file)
        page.line(f"to apply it, add: --fix {shlex.quote(path)}{unsafe}", "  ")


def keys_to_write(finding: Finding) -> list[str]:
    """Those that its help lists, and that a fix's diff may show too."""
    literals = [each.strip().removeprefix("- ") for note in finding.help for each in note.literals]
    return [each.removeprefix("key: ") for each in literals if not each.startswith("value:")]


def write_fixing(page: Page, fixing: Fixing | None, still_offered: Iterable[Fix]) -> None:
    if fixing is None:
        return
    if fixing.applied:
        page.paragraph(f"{fixing.file}: {fixing.applied.title}", "EDITED  ", style=Style.INFO)
        write_diff_lines(page, fixing.applied.diff)
    else:
        is_unsafe = any(e.file == fixing.file and e.safety is Safety.UNSAFE for e in still_offered)
        why = "its only fix needs `--unsafe-fixes`" if is_unsafe else "it has no fix to apply"
        page.paragraph(f"{fixing.file}: {why}", "UNCHANGED  ", style=Style.INFO)
    if fixing.awaits_upgrade:
        page.paragraph(
            "What follows holds once `helm upgrade` has put this file on the chain.", "  "
        )
    page.gap()


def write_diff_lines(page: Page, diff: str, most: int | None = None) -> None:
    """Each file's changed lines, under their places."""
    lines = [line.removesuffix("\r") for line in diff.split("\n")]
    headers = [n for n in range(len(lines) - 2) if _is_header(*lines[n : n + 3])]
    for start, end in zip(headers, [*headers[1:], len(lines)], strict=False):
        body = lines[start + 2 : end]
        numbers = dict.fromkeys(hunk[1] for line in body if (hunk := _HUNK.match(line)))
        page.line(f"{lines[start][4:]}:{', '.join(numbers)}", "  --> ", Style.INFO)
        changed = [line for line in body if line.startswith(("-", "+"))]
        texts = textwrap.dedent("\n".join(line[1:] for line in changed)).split("\n")
        for line, text in list(zip(changed, _cut_down(texts), strict=True))[:most]:
            page.line(text, f"  {line[0]}  ", Style.BAD if line[0] == "-" else Style.GOOD)
        if most and len(changed) > most:
            page.line(f"and {counted(len(changed) - most, 'more line')}, which -v shows", "  ")


def _is_header(old: str, new: str, hunk: str) -> bool:
    return old.startswith("--- ") and new.startswith("+++ ") and hunk.startswith("@@")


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
