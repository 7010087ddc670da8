"""What `test` answers."""

from collections.abc import Iterator

from akash_sim.commands.bid.report import BidReport
from akash_sim.model.finding import Finding, Report
from akash_sim.records import frozen
from akash_sim.source.text import Source, Span
from akash_sim.workloads.expectation import Result


@frozen(kw_only=True)
class ScenarioResult:
    """One example or property, as it came out."""

    name: str
    span: Span
    is_property: bool
    result: Result
    remarks: tuple[str, ...] = ()  # what was expected, and what was found
    orders: int = 0  # that it was judged on
    faults: tuple[Finding, ...] = ()
    counterexample: Source | None = None
    bid: BidReport | None = None  # of the order that did not pass
    saved_as: str | None = None
    seconds: float = 0.0

    @property
    def file(self) -> str:
        return self.span.source.name


@frozen(kw_only=True)
class ScenarioReport(Report):
    """What `run_scenarios` answers."""

    tests: tuple[ScenarioResult, ...]
    seed: int

    def count(self, result: Result) -> int:
        return sum(test.result is result for test in self.tests)

    @property
    def result(self) -> Result:
        return Result.worst(*(test.result for test in self.tests))

    @property
    def passed(self) -> bool:
        return self.result is Result.PASSED

    def _findings_of_rows(self) -> Iterator[Finding]:
        for test in self.tests:
            yield from (*test.faults, *(test.bid.all_findings if test.bid else ()))
