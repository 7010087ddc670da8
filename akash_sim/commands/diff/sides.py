"""One side of a comparison, OLD or NEW, as it is loaded."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from attrs import evolve

from akash_sim.commands.diff.report import Configuration
from akash_sim.diagnose import assumptions
from akash_sim.inputs.facts import Facts
from akash_sim.inputs.read import Input
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.loading.options import (
    File,
    Options,
)
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, InputError, warning
from akash_sim.model.report import Kind
from akash_sim.model.wording import as_argument
from akash_sim.records import frozen
from akash_sim.source.secrets import masked
from akash_sim.source.text import Source


@frozen
class Side:
    name: str
    alone: LoadedInputs  # only its own file, over those of `-f`
    as_given: LoadedInputs  # with the files for both sides
    named: frozenset[str] = frozenset()  # the settings that either side's values name

    @cached_property
    def loaded(self) -> LoadedInputs:
        return self.as_given.after_upgrade(self.alone.editable().attributes, also=self.named)

    @property
    def awaits_upgrade(self) -> bool:
        """Whether another input has the attributes or settings that are in force now."""
        return self.loaded.merged.provider != self.as_given.merged.provider

    def configuration(self, verdicts: Counter[Verdict], files: Sequence[File]) -> Configuration:
        names = [self.loaded.inputs_of(file)[0].name for file in files]
        flags = _as_flags(self.loaded.options)
        if self.awaits_upgrade:
            flags.append("--after-upgrade")
        own = [as_argument(self.name)]
        if layers := [given.name for given in self.alone.inputs if given.is_layer]:
            own = [word for name in layers for word in ("-f", as_argument(name))]
        return Configuration(
            name=self.name,
            provider=self.loaded.merged.provider.rules,
            client=self.loaded.options.client,
            bids=verdicts[Verdict.BID],
            unknowns=verdicts[Verdict.UNKNOWN],
            arguments=(*own, *map(as_argument, names), *flags),
        )

    def assumptions(self) -> Iterator[str]:
        options, command = self.loaded.options, self.loaded.registered_by
        if self.awaits_upgrade:
            yield f"what {self.name} says is in force, as after `{command}`"
        if options.price_script is not None:
            yield "the script of `--price-script` on both sides, whatever their values hold"
        yield from assumptions.about_client(options.client)
        yield from assumptions.about_provider(self.loaded.merged.provider, options.idle)


def side_of(
    loaded: LoadedInputs, file: File, other: File, provider: str | None, client: str | None
) -> Side:
    others = [] if other == file else loaded.inputs_of(other)
    ours = [given for given in loaded.inputs if other == file or given.argument != other]
    if loaded.options.values:
        ours = [_as_a_layer(given) if given.argument == file else given for given in ours]
    own = [given for given in ours if given.is_layer or given.argument == file]
    is_only_theirs = _has_a_script(others) and not _has_a_script(ours)
    options = {
        "provider_version": provider,
        "client_version": client,
        "run_embedded_script": loaded.options.run_embedded_script and not is_only_theirs,
    }
    name = loaded.inputs_of(file)[0].name
    return Side(name, loaded.with_only(own, **options), loaded.with_only(ours, **options))


def _as_a_layer(given: Input) -> Input:
    return evolve(given, is_layer=given.kind is Kind.PROVIDER_FILE and given.own_text is not None)


def _has_a_script(inputs: Iterable[Input]) -> bool:
    contents = (given.content for given in inputs)
    return any(isinstance(content, Facts) and content.embedded_script for content in contents)


def hidden_change(sides: Sequence[Side]) -> list[Finding]:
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


def _as_flags(options: Options) -> list[str]:
    """Return the flags with which `bid` decides alike, without the addresses of live sources."""
    table, remote = options.gpu_table, options.remote
    values = {
        "provider-version": options.provider_version,
        "client-version": options.client_version,
        "idle": options.idle,
        "akt-usd": options.akt_usd,
        "gpu-table": table.name if isinstance(table, Source) else table and masked(str(table)),
        "via-console": options.via_console,
        "trial": options.trial,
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
