"""Hypothesis as the source of further orders for `diff` and `test`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

from akash_sim.testing.workloads import menu_of, workloads
from akash_sim.workloads.stock import ProviderStock
from akash_sim.workloads.workload import Workload

_BATCH = 500  # so that a long search can show its progress


def drawn_workloads(stocks: Sequence[ProviderStock], count: int, seed: int) -> Iterator[Workload]:
    strategy = workloads(menu_of(stocks))
    for start in range(0, count, _BATCH):
        with _leaving_no_cache():
            drawn = _draw(strategy, min(_BATCH, count - start), f"{seed}/{start}")
        yield from drawn


@contextmanager
def _leaving_no_cache() -> Iterator[None]:
    """Keep Hypothesis from making a `.hypothesis` folder among the caller's files."""
    home: Any = storage_directory(intent_to_write=False)
    with TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(getattr(home, "path", home))  # older releases give a path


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
