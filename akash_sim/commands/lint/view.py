"""The answer of `lint`, for people and as JSON."""

from collections import Counter
from collections.abc import Iterator

from akash_sim.commands.lint.report import LintedFile, LintReport
from akash_sim.model.finding import Finding, Severity
from akash_sim.model.fix import Fix, Safety
from akash_sim.model.wording import counted
from akash_sim.output import document_of
from akash_sim.output.document import (
    Content,
    Entry,
    Headline,
    Indented,
    Labelled,
    Line,
    Rank,
    Section,
    Table,
)
from akash_sim.output.json import Json, fields, json_of
from akash_sim.output.sections import (
    diff_blocks,
    finding_sections,
    fix_section,
    footer,
    pass_or_fail,
)

_NAMES = {Safety.SAFE: "fix", Safety.UNSAFE: "unsafe fix"}
_FLAGS = {Safety.SAFE: "--fix", Safety.UNSAFE: "--fix --unsafe-fixes"}


@document_of.register(LintReport)
def lint_view(report: LintReport, verbose: bool) -> Iterator[Content]:
    in_full = verbose or len(report.files) == 1
    for file in report.files:
        yield _edited(file.name, file.applied, in_full) if file.applied else None
    yield pass_or_fail(report.passed, _summary(report))
    yield _by_code(report) if len(report.files) > 1 else None

    for file in report.files:
        if in_full:
            yield finding_sections(file.findings)
            yield (fix_section(fix, _NAMES[fix.safety], _how(fix)) for fix in file.fixes)
        elif file.findings:
            yield Section([Line(literal=file.name), map(_in_short, file.findings)], Rank.DETAIL)
    yield finding_sections(report.findings)

    others = [f"{counted(report.passed_over, 'file')} of other kinds"] if report.passed_over else []
    yield footer(
        [Labelled("next", () if in_full else _next_steps(report)), Labelled("passed over", others)],
        Labelled("not checked", ["who would bid, which `akash-sim market SDL --live` asks"]),
    )


def _in_short(finding: Finding) -> Entry:
    line = finding.span.line if finding.span else ""
    remedies = (" ".join([note.text, *note.literals]) for note in finding.help)
    text = "; ".join([f"{finding.severity}[{finding.code}]: {finding.message}", *remedies])
    return Entry([f"{line:5}"], text)


def _next_steps(report: LintReport) -> Iterator[str]:
    counts = Counter(fix.safety for file in report.files for fix in file.fixes if fix.file)
    for safety, flags in _FLAGS.items():
        if counts[safety]:
            yield f"`{flags}` has a tested fix for {counted(counts[safety], 'file')}"
    if report.all_findings:
        yield "`-v` shows each finding with its line, and each fix"


def _edited(name: str, fix: Fix, with_diff: bool) -> Section:
    headline = Headline("EDITED", f"{name}: {fix.title}")
    return Section(
        [headline, Indented(diff_blocks(fix.diffs if with_diff else ()))], Rank.CAVEAT, headline
    )


def _how(fix: Fix) -> Content:
    return Line("to apply it, add:", _FLAGS[fix.safety]) if fix.file else None


def _summary(report: LintReport) -> str:
    errors, warnings = report.count(Severity.ERROR), report.count(Severity.WARNING)
    summary = f"{counted(len(report.files), 'SDL')}: {counted(errors, 'error')}"
    summary += f", {counted(warnings, 'warning')}"
    if ignored := sum(file.ignored for file in report.files):
        summary += f", {ignored} ignored"
    return summary + ("; --strict allows none" if not errors and not report.passed else "")


def _by_code(report: LintReport) -> Content:
    kinds = Counter((finding.severity, finding.code) for finding in report.all_findings)
    files = {(finding.severity, finding.code, finding.file) for finding in report.all_findings}
    in_files = Counter((severity, code) for severity, code, _ in files)
    rows = [
        [f"{severity}[{code}]", str(count), str(in_files[severity, code])]
        for severity in Severity
        for (its_severity, code), count in kinds.most_common()
        if its_severity is severity
    ]
    return Section(Table(["by code", "findings", "files"], rows), Rank.VERDICT) if rows else None


@json_of.register(LintReport)
def _report(report: LintReport) -> Json:
    by_code = Counter(finding.code.value for finding in report.all_findings)
    return {
        **fields(report, "passed", "files", "findings", "passed_over"),
        "by_code": dict(by_code),
    }


@json_of.register(LintedFile)
def _file(file: LintedFile) -> Json:
    return fields(file, "name", "findings", "ignored", "fixes", "applied")
