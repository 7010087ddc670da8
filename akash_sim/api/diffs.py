"""Comparing two configurations of a provider."""

import random
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Unpack

from attrs import evolve

from akash_sim.api.demand import Named, as_skipped, demands_in
from akash_sim.api.known import Known
from akash_sim.api.options import (
    DEFAULT_DRAWS,
    Choices,
    File,
    PricedOptions,
    as_argument,
    as_flags,
    checked_client,
    checked_draws,
    usage,
)
from akash_sim.api.progress import Progress, Steps
from akash_sim.api.sources import Sources
from akash_sim.api.workbench import Workbench
from akash_sim.diagnose import assumptions
from akash_sim.inputs.facts import Facts
from akash_sim.inputs.read import Input
from akash_sim.model.comparison import Configuration, Difference, DiffReport, Tried
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, InputError, Severity
from akash_sim.model.rules import ClientRules
from akash_sim.reading import unreadable_as_input_error
from akash_sim.records import frozen
from akash_sim.regression import limits
from akash_sim.regression.answers import Asker
from akash_sim.regression.comparison import Comparison
from akash_sim.source.rewrite import save_new
from akash_sim.testing.search import drawn_workloads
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
    client_version: str | None = None,
    old_client_version: str | None = None,
    new_client_version: str | None = None,
    old_provider_version: str | None = None,
    new_provider_version: str | None = None,
    via_console: bool = False,
    progress: Progress | None = None,
    **options: Unpack[PricedOptions],
) -> DiffReport:
    """The kinds of order on which two configurations differ in verdict or price.

    `files` apply to both sides. Without `new`, the sides differ only in their versions. `save` is a
    folder for the SDLs that show the differences. Raises `InputError`.
    """
    choices, draws = Choices(**options), checked_draws(draws)
    versions = [
        (old_provider_version, checked_client(old_client_version or client_version)),
        (new_provider_version, checked_client(new_client_version or client_version)),
    ]
    if new is None and versions[0] == versions[1]:
        remedy = "give OLD and NEW, or one file with an option such as `--new-provider-version`"
        raise usage("there is nothing to compare this file with", remedy)
    own = [old, old if new is None else new]
    given, skipped = demands_in(orders, choices.remote)
    sources = _sources(own, files, choices)
    if versions[0] != versions[1]:
        _check_both_are_sides(sources, own)
    sides = [
        _side(sources, own[index], own[1 - index], files, _with_version(choices, provider), client)
        for index, (provider, client) in enumerate(versions)
    ]

    comparison = Comparison(
        *(Asker(side.known.simulation(side.client), via_console) for side in sides)
    )
    seed = random.randrange(_SEEDS) if seed is None else seed
    edges = edge_workloads(comparison.offerings)
    steps = Steps(progress, len(edges) + len(given) + draws)
    edges_tried = sum(map(comparison.try_workload, steps.counting(edges)))
    given_tried, refused = _try_given(comparison, steps.counting(given))
    drawn = drawn_workloads(comparison.offerings, draws, seed)
    drawn_tried = sum(map(comparison.try_workload, steps.counting(drawn)))

    before, after = (
        side.configuration(comparison.verdicts[index], via_console)
        for index, side in enumerate(sides)
    )
    differences = comparison.differences()
    tried = Tried(edges=edges_tried, drawn=drawn_tried, given=given_tried)
    findings = (
        *([] if differences else limits.nothing_sold(comparison)),
        *_hidden_change(sides),
        *skipped,
        *refused,
        *sources.findings,
        *(each for side in sides for each in side.known.findings),
    )
    return DiffReport(
        old=before,
        new=after,
        differences=tuple(_saved(each, save) for each in differences),
        tried=tried,
        seed=seed,
        strict=strict,
        findings=tuple(dict.fromkeys(findings)),
        assumptions=tuple(dict.fromkeys(each for side in sides for each in side.assumptions())),
        not_compared=tuple(limits.not_compared(comparison)),
        sources=sources.consulted,
    )


def _with_version(choices: Choices, version: str | None) -> Choices:
    return evolve(choices, provider_version=version or choices.provider_version)


def _sources(own: Sequence[File], files: Sequence[File], choices: Choices) -> Sources:
    if own[0] != own[1] and any(file in own for file in files):
        raise usage("OLD or NEW is given again among the files for both sides")
    sources = Sources([*own, *files], choices.remote, choices.owner)
    if demand := next((each for each in sources.inputs if each.kind.is_order), None):
        message = f"`{demand.name}` holds {demand.kind.value}, and nothing of a provider"
        raise usage(message, "to try it on both sides, put `--orders` before it")
    if sources.failures:
        # Going on without it would compare less than was asked, and might then pass.
        raise sources.lacking(usage("a source has failed"))
    return sources


def _check_both_are_sides(sources: Sources, own: Sequence[File]) -> None:
    """`diff values status --new-provider-version V` means both files for both sides."""
    old, new = (sources.inputs_of(file)[0] for file in own)
    if old.kind is not new.kind:
        message = f"OLD holds {old.kind.value}, and NEW {new.kind.value}"
        names = shlex.join(as_argument(each.name) for each in (old, old, new))
        raise usage(message, f"to compare versions alone, give the first file twice: {names}")


@frozen
class _Side:
    own: Workbench  # with only its own file
    whole: Workbench
    known: Known
    choices: Choices
    client: ClientRules
    files: Sequence[File]

    @property
    def name(self) -> str:
        return self.own.sources.inputs[0].name

    @property
    def awaits_upgrade(self) -> bool:
        """Another input has the attributes that are on the chain now."""
        return self.known.provider.attributes != self.whole.known({}).provider.attributes

    def configuration(self, verdicts: Counter[Verdict], via_console: bool) -> Configuration:
        sources = self.whole.sources
        names = [inputs[0].name for inputs in map(sources.inputs_of, self.files)]
        flags = as_flags(self.choices, self.client, via_console)
        if self.awaits_upgrade:
            flags.append("--after-upgrade")
        return Configuration(
            name=self.name,
            provider=self.known.provider.rules,
            client=self.client,
            bids=verdicts[Verdict.BID],
            unknowns=verdicts[Verdict.UNKNOWN],
            arguments=(*map(as_argument, [self.name, *names]), *flags),
        )

    def assumptions(self) -> Iterator[str]:
        if self.awaits_upgrade:
            yield f"the attributes in {self.name} are on the chain, as after `helm upgrade`"
        if self.choices.price_script is not None:
            yield "the script of `--price-script` on both sides, whatever their values hold"
        yield from assumptions.about_client(self.client)
        yield from assumptions.about_provider(self.known.provider, self.choices.idle)


def _side(
    sources: Sources,
    file: File,
    other: File,
    files: Sequence[File],
    choices: Choices,
    client: ClientRules,
) -> _Side:
    own = sources.inputs_of(file)
    others = [] if other == file else sources.inputs_of(other)
    shared = [each for each in sources.inputs if not any(each is not_ours for not_ours in others)]
    if _has_a_script(others) and not _has_a_script(shared):
        choices = evolve(choices, run_embedded_script=False)  # it is only the other side's to run
    alone, whole = (Workbench(sources.with_only(inputs), choices) for inputs in (own, shared))
    known = whole.known({}, registered=alone.editable({}).attributes)
    known.require_one_provider()
    return _Side(alone, whole, known, choices, client, files)


def _has_a_script(inputs: Iterable[Input]) -> bool:
    return any(isinstance(each.content, Facts) and each.content.embedded_script for each in inputs)


def _hidden_change(sides: Sequence[_Side]) -> list[Finding]:
    """A stronger input for both sides can override the very thing that was changed."""
    old, new = (side.known.provider.cluster for side in sides)
    with suppress(InputError):
        own_old, own_new = (side.own.known({}).provider.cluster for side in sides)
        if old == new and own_old != own_new:
            message = (
                "OLD and NEW differ in their cluster, but an input for both sides overrides that"
            )
            remedy = "leave that input out to compare them"
            return [
                Finding(Code.SOURCES_DISAGREE, message, severity=Severity.WARNING, help=[remedy])
            ]
    return []


def _try_given(comparison: Comparison, given: Iterable[Named]) -> tuple[int, list[Finding]]:
    tried, refused = 0, []
    for name, demand in given:
        orders, answer = comparison.try_given(name, demand)
        tried += orders
        if not orders:
            refused.append(as_skipped(name, answer.refusal[0]))
    return tried, refused


def _saved(difference: Difference, folder: str | PathLike[str] | None) -> Difference:
    if folder is None or difference.sdl is None:
        return difference
    with unreadable_as_input_error():
        return evolve(difference, saved_as=str(save_new(Path(folder), difference.sdl)))
