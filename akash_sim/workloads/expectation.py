"""What is expected of one decision, and where a decision falls short of it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from enum import StrEnum

from akash_sim.model.decision import Gate, Status, Verdict
from akash_sim.model.finding import Code, Finding
from akash_sim.model.money import plain
from akash_sim.model.report import GroupReport
from akash_sim.model.wording import ticked
from akash_sim.records import frozen


class Result(StrEnum):
    """How a test came out. The worst is first."""

    ERROR = "error"  # its input cannot be used
    FAILED = "failed"
    UNKNOWN = "unknown"
    PASSED = "passed"

    @classmethod
    def worst(cls, *results: "Result") -> "Result":
        return min(results, key=list(cls).index, default=cls.PASSED)


_VERDICTS = {
    Verdict.BID: "a bid",
    Verdict.DECLINE: "a decline",
    Verdict.UNKNOWN: "an unknown verdict",
}


@frozen
class Range:
    """A range of amounts, with both its ends."""

    least: Decimal | None = None
    most: Decimal | None = None

    def __contains__(self, amount: Decimal) -> bool:
        is_too_low = self.least is not None and amount < self.least
        return not is_too_low and (self.most is None or amount <= self.most)

    def __str__(self) -> str:
        bounds = (("at least", self.least), ("at most", self.most))
        return " and ".join(f"{words} {plain(end)}" for words, end in bounds if end is not None)


@frozen
class Miss:
    text: str
    result: Result  # unknown, if more facts might yet show it to be as expected


@frozen(kw_only=True)
class Expectation:
    verdict: Verdict | None = None
    gate: Gate | None = None
    findings: tuple[Code, ...] = ()
    no_findings: tuple[Code, ...] = ()
    price: Range | None = None
    usd_per_month: Range | None = None
    may_decline: bool = False  # the rest then holds only of a bid

    def misses(self, group: GroupReport, about_files: Sequence[Finding] = ()) -> list[Miss]:
        if self.may_decline and group.verdict is Verdict.DECLINE:
            return []
        codes = {finding.code for finding in (*group.findings, *about_files)}
        return [*self._of_verdict(group), *self._of_codes(group, codes), *self._of_prices(group)]

    def _of_verdict(self, group: GroupReport) -> Iterator[Miss]:
        found = _VERDICTS[group.verdict] + (f" at `{group.stopped_at}`" if group.stopped_at else "")
        if self.gate and self.gate is not group.stopped_at:
            is_open = group.verdict is Verdict.UNKNOWN
            is_open &= group.decision.step(self.gate).status is Status.UNKNOWN
            yield _miss(f"a decline at `{self.gate}`", found, is_open)
        elif self.verdict and self.verdict is not group.verdict:
            yield _miss(_VERDICTS[self.verdict], found, group.verdict is Verdict.UNKNOWN)
        elif self._is_only_of_a_price and group.verdict is Verdict.DECLINE:
            yield _miss(_VERDICTS[Verdict.BID], found, is_open=False)

    @property
    def _is_only_of_a_price(self) -> bool:
        """Whether only a price is expected. That means a sale, though a decline has a price too."""
        has_a_price = bool(self.price or self.usd_per_month)
        return has_a_price and not (self.verdict or self.gate or self.findings)

    def _of_codes(self, group: GroupReport, codes: set[Code]) -> Iterator[Miss]:
        found = f"only {ticked(sorted(codes))}" if codes else "none"
        for code in self.findings:
            if code not in codes:
                yield _miss(f"the finding `{code}`", found, group.verdict is Verdict.UNKNOWN)
        for code in self.no_findings:
            if code in codes:
                yield _miss(f"no finding `{code}`", "one", is_open=False)

    def _of_prices(self, group: GroupReport) -> Iterator[Miss]:
        per_block = group.price.amount if group.price else None
        for expected, amount, unit in (
            (self.price, per_block, f"{group.decision.order.denom} a block"),
            (self.usd_per_month, group.usd_per_month, "dollars a month"),
        ):
            if expected and amount is None:
                is_open = group.verdict is not Verdict.DECLINE
                yield _miss(f"{expected} {unit}", "no known price", is_open)
            elif expected and amount is not None and amount not in expected:
                yield _miss(f"{expected} {unit}", f"{amount:f}", is_open=False)


def _miss(expected: str, found: str, is_open: bool) -> Miss:
    result = Result.UNKNOWN if is_open else Result.FAILED
    return Miss(f"expected {expected}, but got {found}", result)


def result_of(misses: Sequence[Miss]) -> Result:
    return Result.worst(*(miss.result for miss in misses))
