"""What `lint` answers."""

from collections.abc import Iterator

from akash_sim.model.finding import Finding, Report, Severity
from akash_sim.model.fix import Fix
from akash_sim.records import frozen


@frozen(kw_only=True)
class LintedFile:
    """One SDL. With `--fix`, its findings and fixes are of the file as it is afterwards."""

    name: str
    findings: tuple[Finding, ...]
    ignored: int
    fixes: tuple[Fix, ...]
    applied: Fix | None


@frozen(kw_only=True)
class LintReport(Report):
    """What `lint` answers."""

    files: tuple[LintedFile, ...]
    findings: tuple[Finding, ...]  # about files that could not be read
    passed_over: int  # files that are no SDLs
    strict: bool

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.all_findings)

    @property
    def passed(self) -> bool:
        return not self.count(Severity.ERROR) and not (self.strict and self.count(Severity.WARNING))

    def _findings_of_rows(self) -> Iterator[Finding]:
        return (finding for file in self.files for finding in file.findings)
