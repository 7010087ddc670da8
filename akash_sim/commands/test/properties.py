"""Properties of a provider. Each says what is expected of an order, and is tried on many."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import ClassVar

from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.findings import diagnose
from akash_sim.diagnose.running.pending_pods import PENDING_CODES
from akash_sim.engine.gpus import intended_keys
from akash_sim.model.decision import Verdict
from akash_sim.model.gpu import ANY_MODEL
from akash_sim.model.missing import Missing
from akash_sim.model.order import Unit
from akash_sim.model.wording import counted
from akash_sim.records import frozen
from akash_sim.workloads.answers import Answer, Bidder
from akash_sim.workloads.expectation import Expectation, Miss, Range, Result, result_of
from akash_sim.workloads.shrinking import shrunk
from akash_sim.workloads.stock import ProviderStock
from akash_sim.workloads.workload import Service, Workload

ANY_GPU = "any"


@frozen
class EveryCardGetsABid:
    key: ClassVar = "every-card-gets-a-bid"
    title: ClassVar = "one replica of any card that the nodes hold gets a bid"
    nothing_to_judge: ClassVar = "no input shows a card that an SDL can ask for"

    @staticmethod
    def workloads(stock: ProviderStock) -> list[Workload]:
        return [stock.base.running(Service(gpus=1, cards=(key,))) for key in stock.keys_held]

    def expectation(self, case: Case) -> Expectation | None:
        return Expectation(verdict=Verdict.BID) if case.order.units[0].gpus else None


@frozen
class NoBidBelow:
    key: ClassVar = "no-bid-below"

    floor: Decimal
    in_dollars: bool  # a month; else in the order's denomination a block
    per_gpu: str | None  # a model, or ANY_GPU

    @property
    def title(self) -> str:
        floor = f"${self.floor:f} a month" if self.in_dollars else f"{self.floor:f} a block"
        card = "GPU" if self.per_gpu == ANY_GPU else self.per_gpu
        return f"no bid is below {floor}" + (f" for each {card}" if card else "")

    @property
    def nothing_to_judge(self) -> str:
        what = "order" if self.per_gpu is None else f"order for {self.per_gpu} GPU"
        return f"no {what.replace('for any', 'for a')} gets a bid at a price that is known"

    def expectation(self, case: Case) -> Expectation | None:
        units = case.order.units
        times = sum(self._cards(unit, case) for unit in units) if self.per_gpu else 1
        if not times or case.decision.verdict is Verdict.DECLINE:
            return None
        floor = Range(least=self.floor * times)
        if self.in_dollars:
            return Expectation(usd_per_month=floor, may_decline=True)
        return Expectation(price=floor, may_decline=True)

    def _cards(self, unit: Unit, case: Case) -> int:
        """Count a unit's cards, if the model that it gets, or must get, is the one meant."""
        offers = case.decision.offer or ()
        chosen = [offer.gpu for offer in offers if offer.unit is unit and offer.gpu]
        models = {key.model for key in chosen or intended_keys(unit)}
        is_meant = self.per_gpu in (ANY_GPU, ANY_MODEL) or models == {self.per_gpu}
        return unit.gpus * unit.count if is_meant else 0


@frozen
class EveryBidCanRun:
    key: ClassVar = "every-bid-can-run"
    title: ClassVar = "no bid is made whose pods cannot be scheduled"
    nothing_to_judge: ClassVar = "no order is known to get a bid"

    def expectation(self, case: Case) -> Expectation | None:
        if case.decision.stopped_at or not case.decision.offer:
            return None
        return Expectation(no_findings=PENDING_CODES, may_decline=True)


Property = EveryCardGetsABid | NoBidBelow | EveryBidCanRun


@frozen
class Counterexample:
    """An order that does not pass."""

    workload: Workload
    expectation: Expectation
    misses: list[Miss]


@frozen
class PropertyResult:
    results: Counter[Result]
    counterexample: Counterexample | None  # the smallest that fails, or else the first in doubt
    doubt: str | None = None

    @property
    def result(self) -> Result:
        if self.results[Result.FAILED]:
            return Result.FAILED
        return Result.UNKNOWN if self.doubt else Result.PASSED


def survey(rule: Property, bidder: Bidder, workloads: Iterable[Workload]) -> PropertyResult:
    """Try a property on each workload, up to the first that fails."""
    results: Counter[Result] = Counter()
    in_doubt: Counterexample | None = None
    tried: set[Workload] = set()
    for workload in workloads:
        if workload in tried:
            continue
        tried.add(workload)
        answer = bidder.answer(workload)
        counterexample = _judged(rule, workload, answer)
        if counterexample is None:
            continue
        result = result_of(counterexample.misses)
        results[result] += 1
        if result is Result.FAILED:
            return PropertyResult(results, _smallest(rule, bidder, workload, answer))
        if result is Result.UNKNOWN:
            in_doubt = in_doubt or counterexample
    return PropertyResult(results, in_doubt, _doubt(rule, bidder, results))


def _doubt(rule: Property, bidder: Bidder, results: Counter[Result]) -> str | None:
    if not isinstance(rule, EveryCardGetsABid):
        # An order for any card may have no known price. Each card is tried by name too.
        return None if results[Result.PASSED] else rule.nothing_to_judge
    if results[Result.UNKNOWN]:
        return f"the inputs cannot settle {counted(results[Result.UNKNOWN], 'order')}"
    if not results[Result.PASSED]:
        return rule.nothing_to_judge
    if ProviderStock(bidder.simulation.provider).hardware.cards is Missing.CARDS:
        return "the cards of some nodes are not known"
    return None


def _judged(rule: Property, workload: Workload, answer: Answer) -> Counterexample | None:
    """Return where an order misses a property, if anywhere. None if the property ignores it."""
    expectation = answer.case and rule.expectation(answer.case)
    if not answer.case or not expectation:
        return None
    return Counterexample(workload, expectation, expectation.misses(diagnose(answer.case)))


def _smallest(
    rule: Property, bidder: Bidder, workload: Workload, first: Answer
) -> Counterexample | None:
    def fails_alike(candidate: Workload) -> bool:
        answer = bidder.answer(candidate)
        counterexample = _judged(rule, candidate, answer)
        fails = counterexample is not None and result_of(counterexample.misses) is Result.FAILED
        return fails and answer.cause == first.cause

    smallest = shrunk(workload, fails_alike)
    return _judged(rule, smallest, bidder.answer(smallest))
