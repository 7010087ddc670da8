"""What `ray` answers."""

from collections.abc import Iterator

from akash_sim.model.decision import RayVerdict
from akash_sim.model.finding import Finding, Report
from akash_sim.model.fix import Fix
from akash_sim.records import frozen


@frozen(kw_only=True)
class DemandReport:
    """What Ray does with one demand, and why."""

    demand: str
    verdict: RayVerdict
    is_reported: bool  # Ray itself says that it waits
    # Each node, or run of like ones, with what it takes or lacks.
    nodes: tuple[tuple[str, str], ...] = ()
    waiting_helps: bool | None = None  # None: not known, or not asked, as it is not pending
    autoscaling_helps: bool | None = None  # or would, if it is off
    autoscaling_is_off: bool = False
    findings: tuple[Finding, ...] = ()
    fixes: tuple[Fix, ...] = ()


@frozen(kw_only=True)
class RayReport(Report):
    """What `ray_placement` answers."""

    demands: tuple[DemandReport, ...]
    findings: tuple[Finding, ...]  # of the cluster, whatever the demand
    assumptions: tuple[str, ...]

    @property
    def verdict(self) -> RayVerdict:
        verdicts = (demand.verdict for demand in self.demands)
        return min(verdicts, key=list(RayVerdict).index, default=RayVerdict.UNKNOWN)

    def _findings_of_rows(self) -> Iterator[Finding]:
        return (finding for demand in self.demands for finding in demand.findings)


@frozen
class RaySdlReport(Report):
    """What `ray_sdl` answers."""

    sdl: str
    findings: tuple[Finding, ...]  # what could not be carried over
