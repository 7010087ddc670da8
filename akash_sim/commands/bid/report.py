"""What `bid` answers."""

from collections.abc import Iterator

from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Finding, Report
from akash_sim.model.provider import Provider
from akash_sim.model.report import FixResult, GroupReport, InputRead
from akash_sim.model.rules import ClientRules
from akash_sim.records import frozen


@frozen(kw_only=True)
class BidReport(Report):
    """What `bid` answers. The reasons for a verdict are the findings of its `groups`."""

    groups: tuple[GroupReport, ...]
    findings: tuple[Finding, ...]  # about the files, and so about every group
    assumptions: tuple[str, ...]
    not_checked: tuple[str, ...]
    client: ClientRules
    provider: Provider
    sources: tuple[InputRead, ...]
    fixing: FixResult | None = None

    @property
    def verdict(self) -> Verdict:
        return Verdict.overall(group.verdict for group in self.groups)

    def _findings_of_rows(self) -> Iterator[Finding]:
        return (finding for group in self.groups for finding in group.findings)
