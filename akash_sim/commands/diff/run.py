"""Comparing two configurations of a provider."""

import random
import re
import shlex
from collections.abc import Iterable, Sequence
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Unpack

from attrs import evolve

from akash_sim.commands.diff.comparison import Comparison, not_compared, nothing_sold
from akash_sim.commands.diff.other_values import changed_keys, failures_to_start
from akash_sim.commands.diff.report import Difference, DiffReport, Tried
from akash_sim.commands.diff.sides import hidden_change, side_of
from akash_sim.inputs.upgrade import names_in
from akash_sim.loading.inputs import LoadedInputs, load
from akash_sim.loading.options import (
    DEFAULT_DRAWS,
    File,
    Options,
    OrderOptions,
    checked_client,
    checked_draws,
)
from akash_sim.loading.orders import demands_in
from akash_sim.loading.progress import Progress, ProgressCounter
from akash_sim.model.finding import Severity, usage
from akash_sim.model.wording import as_argument
from akash_sim.reading import unreadable_as_input_error
from akash_sim.source.writing import save_new
from akash_sim.testing.workloads import drawn_workloads
from akash_sim.workloads.answers import Bidder
from akash_sim.workloads.edges import edge_workloads

_SEEDS = 1_000_000


def diff(
    old: File,
    new: File | None = None,
    *files: File,
    orders: Iterable[File] | File = (),
    seed: int | None = None,
    draws: int = DEFAULT_DRAWS,
    strict: bool = False,
    max_price_change: Decimal | float | str | None = None,
    save: str | PathLike[str] | None = None,
    old_client_version: str | None = None,
    new_client_version: str | None = None,
    old_provider_version: str | None = None,
    new_provider_version: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[OrderOptions],
) -> DiffReport:
    """Report the kinds of order on which two configurations differ in verdict or price.

    `files` apply to both sides. Without `new`, the sides differ only in their versions. `save` is a
    folder for the SDLs that show the differences. `max_price_change` is in percent.
    Raises `InputError`.
    """
    shared, draws = Options(**options), checked_draws(draws)
    price_limit = _checked_percent(max_price_change)
    versions = [
        (old_provider_version, old_client_version or shared.client_version),
        (new_provider_version, new_client_version or shared.client_version),
    ]
    old_rules, new_rules = ((provider, checked_client(client)) for provider, client in versions)
    is_same_version = old_rules == new_rules
    if new is None and is_same_version:
        remedy = "give OLD and NEW, or one file with an option such as `--new-provider-version`"
        raise usage("there is nothing to compare this file with", remedy)

    own = [old, old if new is None else new]
    given, skipped = demands_in(orders, shared.remote)
    loaded = _load_both(own, files, shared)
    if not is_same_version:
        _check_both_are_sides(loaded, own)
    sides = [
        side_of(loaded, own[index], own[1 - index], provider or shared.provider_version, client)
        for index, (provider, client) in enumerate(versions)
    ]
    # What only one side's file names, the upgrade to the other takes away.
    named = names_in(given.content for side in sides for given in side.alone.inputs)
    sides = [evolve(side, named=named) for side in sides]

    bidders = (Bidder(side.loaded.simulation(), shared.console) for side in sides)
    comparison = Comparison(*bidders)
    seed = random.randrange(_SEEDS) if seed is None else seed
    edges = edge_workloads(comparison.stocks)
    steps = ProgressCounter(progress, len(edges) + len(given) + draws)
    edges_tried = sum(map(comparison.try_workload, steps.counting(edges)))
    given_tried = sum(map(comparison.try_given, steps.counting(given)))
    drawn = drawn_workloads(comparison.stocks, draws, seed)
    drawn_tried = sum(map(comparison.try_workload, steps.counting(drawn)))

    before, after = (
        side.configuration(comparison.verdicts[index], files) for index, side in enumerate(sides)
    )
    differences = comparison.differences()
    merged = [side.loaded.merged for side in sides]
    stops = failures_to_start(*merged)
    findings = (
        *stops,
        *([] if differences else nothing_sold(comparison)),
        *hidden_change(sides),
        *skipped,
        *comparison.skipped,
        *(finding for side in sides for finding in side.loaded.findings),
        *(
            finding
            for side in merged
            for finding in side.findings
            if evolve(finding, severity=Severity.ERROR) not in stops
        ),
    )
    return DiffReport(
        old=before,
        new=after,
        differences=tuple(_saved(difference, save) for difference in differences),
        tried=Tried(edges=edges_tried, drawn=drawn_tried, given=given_tried),
        seed=seed,
        strict=strict,
        findings=tuple(dict.fromkeys(findings)),
        assumptions=tuple(dict.fromkeys(text for side in sides for text in side.assumptions())),
        not_compared=tuple(not_compared(comparison)),
        sources=loaded.sources,
        not_simulated=tuple(changed_keys(*merged)),
        stops_provider=bool(stops),
        largest_price_change=comparison.largest_price_change,
        max_price_change=price_limit,
    )


def _checked_percent(given: Decimal | float | str | None) -> Decimal | None:
    if given is None:
        return None
    text = str(given).removesuffix("%")
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", text):
        raise usage("`--max-price-change` must be a number of percent, such as 10")
    return Decimal(text)


def _load_both(own: Sequence[File], files: Sequence[File], options: Options) -> LoadedInputs:
    if own[0] != own[1] and any(file in own for file in files):
        raise usage("OLD or NEW is given again among the files for both sides")
    loaded = load([*own, *files], options)
    loaded.refuse_orders("to try it on both sides, put `--orders` before it")
    if loaded.failures:
        # Going on without it would compare less than was asked, and might then pass.
        raise loaded.missing_input(usage("a source has failed"))
    return loaded


def _check_both_are_sides(loaded: LoadedInputs, own: Sequence[File]) -> None:
    """Refuse an OLD and a NEW that hold different kinds of input."""
    old, new = (loaded.inputs_of(file)[0] for file in own)
    # `diff values status --new-provider-version V` means both files for both sides.
    if old.kind is not new.kind:
        message = f"OLD holds {old.kind.value}, and NEW {new.kind.value}"
        names = shlex.join(as_argument(given.name) for given in (old, old, new))
        raise usage(message, f"to compare versions alone, give the first file twice: {names}")


def _saved(difference: Difference, folder: str | PathLike[str] | None) -> Difference:
    if folder is None or difference.sdl is None:
        return difference
    with unreadable_as_input_error():
        return evolve(difference, saved_as=str(save_new(Path(folder), difference.sdl)))
