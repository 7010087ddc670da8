"""Comparing two configurations of a provider."""

import random
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Unpack

from attrs import evolve

from akash_sim.commands.diff.comparison import Comparison, not_compared, nothing_sold
from akash_sim.commands.diff.report import Configuration, Difference, DiffReport, Tried
from akash_sim.diagnose import assumptions
from akash_sim.inputs.facts import Facts
from akash_sim.inputs.read import Input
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
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, InputError, usage, warning
from akash_sim.model.rules import TODAYS_CLIENT
from akash_sim.model.wording import as_argument
from akash_sim.reading import unreadable_as_input_error
from akash_sim.records import frozen
from akash_sim.source.secrets import masked
from akash_sim.source.text import Source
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
    folder for the SDLs that show the differences. Raises `InputError`.
    """
    shared, draws = Options(**options), checked_draws(draws)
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
        _side(loaded, own[index], own[1 - index], provider or shared.provider_version, client)
        for index, (provider, client) in enumerate(versions)
    ]

    bidders = (Bidder(side.loaded.simulation(), shared.via_console) for side in sides)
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
    findings = (
        *([] if differences else nothing_sold(comparison)),
        *_hidden_change(sides),
        *skipped,
        *comparison.skipped,
        *loaded.findings,
        *(finding for side in sides for finding in side.loaded.merged.findings),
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
    )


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


@frozen
class _Side:
    """One side of the comparison, OLD or NEW, as it is loaded."""

    alone: LoadedInputs  # only its own file
    as_given: LoadedInputs  # with the files for both sides

    @cached_property
    def loaded(self) -> LoadedInputs:
        return self.as_given.after_upgrade(self.alone.editable().attributes)

    @property
    def name(self) -> str:
        return self.alone.inputs[0].name

    @property
    def awaits_upgrade(self) -> bool:
        """Whether another input has the attributes that are on the chain now."""
        return self.loaded.merged.provider.attributes != self.as_given.merged.provider.attributes

    def configuration(self, verdicts: Counter[Verdict], files: Sequence[File]) -> Configuration:
        names = [self.loaded.inputs_of(file)[0].name for file in files]
        flags = _as_flags(self.loaded.options)
        if self.awaits_upgrade:
            flags.append("--after-upgrade")
        return Configuration(
            name=self.name,
            provider=self.loaded.merged.provider.rules,
            client=self.loaded.options.client,
            bids=verdicts[Verdict.BID],
            unknowns=verdicts[Verdict.UNKNOWN],
            arguments=(*map(as_argument, [self.name, *names]), *flags),
        )

    def assumptions(self) -> Iterator[str]:
        options, command = self.loaded.options, self.loaded.registered_by
        if self.awaits_upgrade:
            yield f"the attributes in {self.name} are on the chain, as after `{command}`"
        if options.price_script is not None:
            yield "the script of `--price-script` on both sides, whatever their values hold"
        yield from assumptions.about_client(options.client)
        yield from assumptions.about_provider(self.loaded.merged.provider, options.idle)


def _side(
    loaded: LoadedInputs, file: File, other: File, provider: str | None, client: str | None
) -> _Side:
    others = [] if other == file else loaded.inputs_of(other)
    ours = [given for given in loaded.inputs if other == file or given.argument != other]
    is_only_theirs = _has_a_script(others) and not _has_a_script(ours)
    options = {
        "provider_version": provider,
        "client_version": client,
        "run_embedded_script": loaded.options.run_embedded_script and not is_only_theirs,
    }
    return _Side(
        loaded.with_only(loaded.inputs_of(file), **options), loaded.with_only(ours, **options)
    )


def _has_a_script(inputs: Iterable[Input]) -> bool:
    contents = (given.content for given in inputs)
    return any(isinstance(content, Facts) and content.embedded_script for content in contents)


def _hidden_change(sides: Sequence[_Side]) -> list[Finding]:
    """Warn if a stronger input for both sides overrides the very thing that was changed."""
    old, new = (side.loaded.merged.provider.cluster for side in sides)
    with suppress(InputError):
        own_old, own_new = (side.alone.merged.provider.cluster for side in sides)
        if old == new and own_old != own_new:
            message = (
                "OLD and NEW differ in their cluster, but an input for both sides overrides that"
            )
            remedy = "leave that input out to compare them"
            return [warning(Code.SOURCES_DISAGREE, message, remedy=remedy)]
    return []


def _saved(difference: Difference, folder: str | PathLike[str] | None) -> Difference:
    if folder is None or difference.sdl is None:
        return difference
    with unreadable_as_input_error():
        return evolve(difference, saved_as=str(save_new(Path(folder), difference.sdl)))


def _as_flags(options: Options) -> list[str]:
    """Return the flags with which `bid` decides alike, without the addresses of live sources."""
    table, remote = options.gpu_table, options.remote
    values = {
        "provider-version": options.provider_version,
        "client-version": None if options.client is TODAYS_CLIENT else options.client.version,
        "idle": options.idle,
        "akt-usd": options.akt_usd,
        "gpu-table": table.name if isinstance(table, Source) else table and masked(str(table)),
        "via-console": options.via_console,
        "owner": options.owner,
        "node": options.node,
        "price-script": options.price_script,
        "run-embedded-script": options.run_embedded_script,
        "tenant": options.tenant,
        "live": remote.live,
        "kube": remote.kube,
        "context": remote.context,
        "insecure": remote.insecure,
    }
    given = ((name, value) for name, value in values.items() if value)
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in given]
