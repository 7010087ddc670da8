"""What `check` answers."""

from decimal import Decimal

from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Finding, Report, Severity
from akash_sim.model.fix import Fix
from akash_sim.model.money import Coin
from akash_sim.model.provider import Provider
from akash_sim.model.report import FixResult, InputRead
from akash_sim.records import frozen


@frozen(kw_only=True)
class Probe:
    """A small order that was run through the engine."""

    title: str
    verdict: Verdict
    stopped_at: Gate | None
    headline: str
    price: Coin | None
    usd_per_month: Decimal | None
    via_console: bool | None  # whether it would also get a bid from Console; None if unknown
    would_run: bool


@frozen(kw_only=True)
class CheckReport(Report):
    """What `check` answers. `probes` are the small orders that were tried."""

    findings: tuple[Finding, ...]
    fixes: tuple[Fix, ...]
    probes: tuple[Probe, ...]
    strict: bool
    ignored: int
    assumptions: tuple[str, ...]
    not_checked: tuple[str, ...]
    provider: Provider
    sources: tuple[InputRead, ...]
    fixing: FixResult | None = None

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    @property
    def passed(self) -> bool:
        return not self.count(Severity.ERROR) and not (self.strict and self.count(Severity.WARNING))
