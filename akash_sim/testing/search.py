"""Hypothesis as the source of further orders for `diff` and `test`."""

from collections.abc import Iterator, Sequence

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st

from akash_sim.testing.workloads import menu_of, workloads
from akash_sim.workloads.offering import Offering
from akash_sim.workloads.workload import Workload

_BATCH = 500  # so that a long search can show its progress


def drawn_workloads(offerings: Sequence[Offering], count: int, seed: int) -> Iterator[Workload]:
    strategy = workloads(menu_of(offerings))
    for start in range(0, count, _BATCH):
        yield from _draw(strategy, min(_BATCH, count - start), f"{seed}/{start}")


def _draw(strategy: st.SearchStrategy[Workload], count: int, seed: str) -> list[Workload]:
    drawn: list[Workload] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(workload: Workload) -> None:
        drawn.append(workload)

    collect()
    return drawn
