"""The sections that many views share: findings, fixes and the footer."""

import shlex
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal

from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, Severity
from akash_sim.model.fix import Fix, Safety
from akash_sim.model.report import FixResult, InputRead
from akash_sim.model.wording import counted, listed, not_an_option
from akash_sim.output.document import (
    Apply,
    Bar,
    Content,
    Diff,
    Flag,
    Headline,
    Indented,
    Labelled,
    Line,
    Listing,
    Paragraph,
    Quote,
    Rank,
    Remark,
    Section,
    Title,
    Tone,
)
from akash_sim.source.diff import FileDiff
from akash_sim.source.secrets import MASK, excerpt
from akash_sim.source.text import Source, Span

VERDICT_TONES = {Verdict.BID: Tone.GOOD, Verdict.DECLINE: Tone.BAD, Verdict.UNKNOWN: Tone.DOUBT}

_TONES = {Severity.ERROR: Tone.BAD, Severity.WARNING: Tone.DOUBT, Severity.NOTE: Tone.INFO}
_RANKS = {Severity.ERROR: Rank.ERROR, Severity.WARNING: Rank.WARNING, Severity.NOTE: Rank.DETAIL}
_ABOUT_A_KEY = (Code.IGNORED, Code.UNKNOWN_KEY, Code.DUPLICATE)
_KINDS_OF_FIX = {Safety.SAFE: "fix", Safety.UNSAFE: "unsafe fix", Safety.ADVICE: "advice"}
_LONGEST_LINE = 160  # such as a whole file on one line
_CONTEXT = 60
_PRICE_BAR = 16
_FEW_LINES, _MOST_LINES = 6, 100  # of a diff
_MOST_OF_A_KIND = 12  # findings with one code
_IN_JSON = "which `--format json` has"


def pass_or_fail(passed: bool, summary: str, is_in_doubt: bool = False) -> Section:
    label, tone = (
        ("PASS", Tone.DOUBT if is_in_doubt else Tone.GOOD) if passed else ("FAIL", Tone.BAD)
    )
    return Section(Headline(label, summary, tone), Rank.VERDICT)


def finding_sections(
    findings: Iterable[Finding], folded: Callable[[Finding], Finding] = lambda finding: finding
) -> Iterator[Section]:
    """Yield a section for each finding. Those that differ only in their place share one.

    `folded` leaves out help that a fix repeats. `--brief` keeps it, as it may lack that fix.
    """
    alike, kinds, left_out = defaultdict(list), Counter[Code](), Counter[Code]()
    for finding in findings:
        if kinds[finding.code] == _MOST_OF_A_KIND:
            left_out[finding.code] += 1
            continue
        likeness = finding.code, finding.message, finding.notes, folded(finding).help
        kinds[finding.code] += likeness not in alike
        alike[likeness].append(finding)

    for first, *others in alike.values():
        title = Title(f"{first.severity}[{first.code}]", first.message, _TONES[first.severity])
        quote = _quote(first, first.span) if first.span else None
        places = dict.fromkeys(str(other.span) for other in others if other.span)
        also = Paragraph(f"also at {listed(places, most=4)}") if places else None

        gist: Content = [title, Indented([Quote(quote.place) if quote else None, also])]
        blocks: Content = [title, Indented([quote, also]), _remarks(folded(first))]
        yield Section(blocks, _RANKS[first.severity], gist, fuller=[gist, _remarks(first)])
    for code, count in left_out.items():
        yield Section(Paragraph(f"and {count} more of `{code}`, {_IN_JSON}"), Rank.DETAIL)


def _remarks(finding: Finding) -> list[Remark]:
    remedies = [Remark(note, "" if index else "help") for index, note in enumerate(finding.help)]
    return [*map(Remark, finding.notes), *remedies]


def _quote(finding: Finding, span: Span) -> Quote:
    without_value = finding.code in _ABOUT_A_KEY
    line = excerpt(span, without_value=without_value) if finding.quotes_line else None
    says_nothing = line is None or line.text.strip() in ("", MASK)
    return Quote(f"{span}:{span.column}", span.line, None if says_nothing else line)


def fix_section(fix: Fix, label: str, last: Content = None, most: int | None = None) -> Section:
    """Return a fix's title, what was seen with it made, `most` lines of its diff, and `last`."""
    title = Title(label, fix.title, Tone.DOUBT if fix.losses else Tone.GOOD)
    tested: Content = [Paragraph(f"tested: {fix.outcome}"), what_is_lost(fix.losses)]
    blocks: Content = [
        title,
        Indented([tested, diff_blocks(fix.diffs, most), last]),
        Apply(fix.edited, bool(fix.losses)),
    ]
    whole: Content = [title, Indented([tested, diff_blocks(fix.diffs), last])]
    return Section(blocks, Rank.FIX, gist=[title, Indented([tested, last])], fuller=whole)


def what_is_lost(lost: Sequence[str]) -> Content:
    return Paragraph(f"the workload loses {'; and '.join(lost)}") if lost else None


def fix_with_its_flag(fix: Fix, verbose: bool = True) -> Section:
    """Return the section of a fix for an SDL or a provider, with the way to apply it."""
    how: Content = None
    if not fix.diffs:
        how = Paragraph(f"the chain has another list: run `{fix.registered_by}` with these values")
    elif fix.file:
        unsafe = " --unsafe-fixes" if fix.safety is Safety.UNSAFE else ""
        how = Flag("to apply it, add:", f"--fix {shlex.quote(not_an_option(fix.file))}{unsafe}")
    if fix.diffs and fix.awaits_upgrade:
        how = [how, Paragraph(f"it counts once `{fix.registered_by}` has run with that file")]

    most = _FEW_LINES if fix.safety is Safety.ADVICE and not verbose else None
    return fix_section(fix, f"{_KINDS_OF_FIX[fix.safety]} for the {listed(fix.sides)}", how, most)


def fix_result_section(result: FixResult | None, still_offered: Iterable[Fix]) -> Section | None:
    """Return what `--fix` did, if it was given."""
    if result is None:
        return None
    if result.applied:
        headline = Headline("EDITED", f"{result.file}: {result.applied.title}")
    else:
        unsafe = (fix.file for fix in still_offered if fix.safety is Safety.UNSAFE)
        why = "it has no fix to apply"
        if result.file in unsafe:
            why = "its only fix needs `--unsafe-fixes`"
        headline = Headline("UNCHANGED", f"{result.file}: {why}")

    condition = f"What follows holds once `{result.registered_by}` has put this file in force."
    caveat = Indented(Paragraph(condition) if result.awaits_upgrade else None)
    diff = Indented(diff_blocks(result.applied.diffs if result.applied else ()))
    return Section([headline, diff, caveat], Rank.CAVEAT, [headline, caveat])


def diff_blocks(diffs: Iterable[FileDiff], most: int | None = None) -> Iterator[Content]:
    """Yield each file's changed lines, or the first `most` of them."""
    for diff in (diff for diff in diffs if diff.hunks):  # an edit to a secret shows nothing
        signs, texts = [], []
        for hunk in diff.hunks:
            signs += [*"-" * len(hunk.removed), *"+" * len(hunk.added)]
            texts += [line.rstrip("\r\n") for line in (*hunk.removed, *hunk.added)]
        texts = _cut_down(textwrap.dedent("\n".join(texts)).split("\n"))

        numbers = dict.fromkeys(str(hunk.line) for hunk in diff.hunks)
        lines = list(zip(signs, texts, strict=False))[: most or _MOST_LINES]
        yield Diff(f"{diff.file}:{', '.join(list(numbers)[:_MOST_OF_A_KIND])}", lines)
        if most:
            yield rows_left_out(len(signs) - len(lines), "line")
        elif len(signs) > len(lines):
            yield Line(f"and {counted(len(signs) - len(lines), 'more line')}, {_IN_JSON}")


def _cut_down(texts: list[str]) -> list[str]:
    """Cut a very long line and its replacement down to the part around their difference."""
    if len(texts) != 2 or max(map(len, texts)) <= _LONGEST_LINE:
        return texts
    before = _shared_start(*texts) - _CONTEXT
    after = _shared_start(*(text[::-1] for text in texts)) - _CONTEXT
    texts = [f"{text[:-after]}..." if after > 0 else text for text in texts]
    return [f"...{text[before:]}" if before > 0 else text for text in texts]


def _shared_start(one: str, other: str) -> int:
    """Count the characters at their start that are the same."""
    length = min(len(one), len(other))
    return next((index for index in range(length) if one[index] != other[index]), length)


def price_bar(low: Decimal, high: Decimal, most: Decimal) -> Bar:
    """Return a price, or a range of prices, on a scale that ends at `most`."""
    least, utmost = (round(1000 * end / most) if most else 0 for end in (low, high))
    return Bar(least, 1000, _PRICE_BAR, utmost - least)


def rows_left_out(count: int, noun: str = "") -> Line | None:
    """Return the line that stands for rows that are left out."""
    more = counted(count, f"more {noun}") if noun else f"{count} more"
    return Line(f"and {more}, which -v shows") if count else None


def sdl_section(sdl: Source, saved_as: str | None) -> Section:
    """Return an SDL under its name. Indented as a whole, it is still one that the client reads."""
    name = Line(f"saved as {saved_as}:" if saved_as else f"{sdl.name}:")
    return Section([name, Indented(Listing(sdl.text.splitlines()))])


def inputs_read(sources: Iterable[InputRead]) -> Labelled:
    return Labelled("read", (f"{source.name}: {source.kind.value}" for source in sources))


def footer(facts: Content, *caveats: Labelled) -> Section:
    """Return the last lines of a report. `caveats` say what it rests on, and stay in brief."""
    has_caveats = any(caveat.texts for caveat in caveats)
    return Section([facts, caveats], Rank.CAVEAT if has_caveats else None, caveats)
