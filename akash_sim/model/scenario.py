"""What `test` answers."""

from enum import StrEnum

from akash_sim.model.finding import Finding
from akash_sim.model.report import BidReport
from akash_sim.records import frozen
from akash_sim.source.text import Source, Span


class Result(StrEnum):
    """Worst first."""

    ERROR = "error"  # its input cannot be used
    FAILED = "failed"
    UNKNOWN = "unknown"
    PASSED = "passed"

    @classmethod
    def worst(cls, *results: "Result") -> "Result":
        return min(results, key=list(cls).index, default=cls.PASSED)


@frozen(kw_only=True)
class Judged:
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
class ScenarioReport:
    """What `run_scenarios` answers."""

    tests: tuple[Judged, ...]
    seed: int

    def count(self, result: Result) -> int:
        return sum(test.result is result for test in self.tests)

    @property
    def result(self) -> Result:
        return Result.worst(*(test.result for test in self.tests))

    @property
    def passed(self) -> bool:
        return self.result is Result.PASSED
