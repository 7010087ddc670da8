"""Running scenario files."""

import time
from collections.abc import Iterator, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from attrs import evolve

from akash_sim.commands.bid.report import BidReport
from akash_sim.commands.bid.run import bid
from akash_sim.commands.test.files import (
    TestRun,
    UnsavedExample,
    load_scenarios,
    save_counterexamples,
)
from akash_sim.commands.test.properties import EveryBidCanRun, EveryCardGetsABid, survey
from akash_sim.commands.test.report import ScenarioReport, ScenarioResult
from akash_sim.commands.test.scenario import Example, PropertyTest, Test
from akash_sim.loading.inputs import LoadedInputs, load_provider
from akash_sim.loading.options import DEFAULT_DRAWS, Options, OrderOptions, checked_draws
from akash_sim.loading.progress import Progress, ProgressCounter
from akash_sim.model.finding import Code, Finding, InputError
from akash_sim.model.report import GroupReport, Kind
from akash_sim.model.wording import ticked
from akash_sim.records import frozen
from akash_sim.source.text import Source
from akash_sim.testing.workloads import drawn_workloads
from akash_sim.workloads.answers import Bidder
from akash_sim.workloads.edges import edge_workloads
from akash_sim.workloads.expectation import Result, result_of
from akash_sim.workloads.stock import ProviderStock
from akash_sim.workloads.traits import describe, slug
from akash_sim.workloads.workload import Workload, sdl_text

_STATUSES = (Kind.GRPC_STATUS, Kind.INVENTORY, Kind.STATUS)


def run_scenarios(
    *paths: str | PathLike[str] | Source,
    seed: int = 0,
    draws: int = DEFAULT_DRAWS,
    save: bool = False,
    progress: Progress | None = None,
    **options: Unpack[OrderOptions],
) -> ScenarioReport:
    """Run the examples and properties in scenario files, or in the folders that hold them.

    An option beats the same setting in a file. `save` adds each counterexample to its file as an
    example. Raises `InputError` if a scenario file cannot be read.
    """
    Options(**options)  # a slip in an option is no fault of each test
    scenarios = load_scenarios(paths)
    tests = (test for scenario in scenarios for test in scenario.tests)
    runner = _Runner(
        options={name: value for name, value in options.items() if value not in (None, False)},
        seed=seed,
        draws=checked_draws(draws),
        steps=ProgressCounter(progress, sum(_steps(test, draws) for test in tests)),
    )

    results: list[ScenarioResult] = []
    for scenario in scenarios:
        runs = [runner.judge(test) for test in scenario.tests]
        results += save_counterexamples(scenario, runs) if save else (result for result, _ in runs)
    return ScenarioReport(tests=tuple(results), seed=seed)


def _steps(test: Test, draws: int) -> int:
    """Return a test's steps of progress. An example takes about as long as ten orders do."""
    searches = isinstance(test, PropertyTest) and not isinstance(test.rule, EveryCardGetsABid)
    return 10 + (draws if searches else 0)


@frozen(kw_only=True)
class _Runner:
    options: dict[str, Any]
    seed: int
    draws: int
    steps: ProgressCounter

    def judge(self, test: Test) -> TestRun:
        started, end = time.monotonic(), self.steps.done + _steps(test, self.draws)
        is_property = isinstance(test, PropertyTest)
        blank = ScenarioResult(
            name=test.name, span=test.span, is_property=is_property, result=Result.ERROR
        )
        unsaved = None
        try:
            if isinstance(test, Example):
                judged = self._example(test, blank)
            else:
                judged, unsaved = self._property_test(test, blank)
        except InputError as error:
            faults = (fault if fault.span else _placed(fault, test) for fault in error.findings)
            judged = evolve(blank, faults=tuple(faults))
        self.steps.reach(end)
        return evolve(judged, seconds=time.monotonic() - started), unsaved

    def _options(self, test: Test) -> dict[str, Any]:
        return {**test.settings, **self.options}

    def _bid(self, sdl: Path | Source, test: Test) -> BidReport:
        files = (reference.file for reference in test.provider)
        return bid(sdl, *files, after_upgrade=True, **self._options(test))

    def _example(self, example: Example, blank: ScenarioResult) -> ScenarioResult:
        report = self._bid(example.sdl.file, example)
        groups = _groups_meant(example, report)
        missed = {
            index: misses
            for index, group in enumerate(groups)
            if (misses := example.expectation.misses(group, report.findings))
        }
        remarks = (
            f"{groups[index].decision.order.title}: {miss.text}" if report.groups[1:] else miss.text
            for index, misses in missed.items()
            for miss in misses
        )
        return evolve(
            blank,
            result=result_of(list(chain(*missed.values()))),
            remarks=tuple(remarks),
            orders=len(groups),
            bid=evolve(report, groups=tuple(groups[n] for n in missed)) if missed else None,
        )

    def _property_test(self, test: PropertyTest, blank: ScenarioResult) -> TestRun:
        files = (reference.file for reference in test.provider)
        loaded = load_provider(files, Options(**self._options(test))).upgraded
        bidder = Bidder(loaded.simulation(), loaded.options.console)
        if isinstance(test.rule, EveryBidCanRun) and _is_blind_to_scheduling(loaded):
            remark = "a status shows no taints or labels: add `kubectl describe nodes`"
            return evolve(blank, result=Result.UNKNOWN, remarks=(remark,)), None

        workloads = self._workloads(test, ProviderStock(loaded.merged.provider))
        found = survey(test.rule, bidder, workloads)
        judged = evolve(blank, result=found.result, orders=found.results.total())
        if found.result is Result.PASSED:
            return judged, None
        if found.counterexample is None:
            return evolve(judged, remarks=(found.doubt or "",)), None

        title = describe(found.counterexample.workload)
        sdl = Source(f"{slug(title)}.yaml", sdl_text(found.counterexample.workload))
        remarks = [f"{title}: {miss.text}" for miss in found.counterexample.misses]
        judged = evolve(judged, remarks=tuple(remarks), bid=self._bid(sdl, test))
        if found.result is Result.UNKNOWN:
            return judged, None
        example = UnsavedExample(
            f"{test.rule.key}: {title}", sdl, test.own_settings, found.counterexample.expectation
        )
        return evolve(judged, counterexample=sdl), example

    def _workloads(self, test: PropertyTest, stock: ProviderStock) -> Iterator[Workload]:
        if isinstance(test.rule, EveryCardGetsABid):
            yield from test.rule.workloads(stock)  # there are no others
            return
        yield from edge_workloads([stock])
        yield from self.steps.counting(drawn_workloads([stock], self.draws, self.seed))


def _is_blind_to_scheduling(loaded: LoadedInputs) -> bool:
    """Tell whether a status hides the taints. A provider file that names none has none."""
    has_status = any(given.kind in _STATUSES for given in loaded.inputs)
    nodes = loaded.merged.provider.cluster.known_nodes
    return has_status and not any(node.kubernetes or node.taints for node in nodes)


def _groups_meant(example: Example, report: BidReport) -> Sequence[GroupReport]:
    def names(group: GroupReport) -> list[str]:
        order = group.decision.order
        return [order.id.dseq, order.name] if order.id else [order.name]

    groups = [group for group in report.groups if example.group in (None, *names(group))]
    if not groups:
        message = f"the SDL has no group `{example.group}`"
        remedy = f"it has {ticked(names(group)[0] for group in report.groups)}"
        raise InputError(Finding(Code.UNDEFINED_NAME, message, help=[remedy]))
    return groups


def _placed(fault: Finding, test: Test) -> Finding:
    """Point a fault at the line of the scenario that names its file, or else at the test."""
    references = [*test.provider, *([test.sdl] if isinstance(test, Example) else [])]
    named = next((named for named in references if str(named.file) == fault.file), None)
    if named and isinstance(named.file, Path) and not named.file.exists():
        fault = evolve(fault, help=["a path starts at the folder of the scenario file"])
    return evolve(fault, span=named.span if named else test.span)
