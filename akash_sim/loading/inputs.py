"""All that a command was given. It never changes: a fix is tried on another one with edits."""

from collections.abc import Iterable
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

from attrs import evolve

from akash_sim.diagnose.bid.case import Case
from akash_sim.inputs import upgrade
from akash_sim.inputs.facts import Facts, ProviderList
from akash_sim.inputs.read import Input, read_inputs
from akash_sim.loading.options import File, Options, checked_file
from akash_sim.loading.provider import (
    LoadedProvider,
    Simulation,
    demand_in,
    deployment_of,
    merge_provider,
)
from akash_sim.loading.sources import (
    Fetcher,
    about_providers,
    gpu_table_from,
    is_url,
    read_files,
    read_layers,
)
from akash_sim.model.finding import Code, Finding, InputError, Severity, usage, warning
from akash_sim.model.fix import HELM_UPGRADE, PROVIDER_UPDATE, EditableFiles
from akash_sim.model.gpu_table import GpuTable, built_in_table
from akash_sim.model.history import History, SourceAge, joined
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.report import InputRead, Kind
from akash_sim.records import frozen
from akash_sim.sdl import Deployment
from akash_sim.source.diff import Edit
from akash_sim.source.text import Source

_Value = TypeVar("_Value", Order, Provider)


def load(files: Iterable[File], options: Options) -> "LoadedInputs":
    """Read the files, and ask the live sources that `options` name. Raises `InputError`."""
    fetcher, options = fetcher_for(files, options)
    if options.remote.live:
        fetcher.look_up(options.owner)
    return LoadedInputs.of(fetcher, options)


def fetcher_for(files: Iterable[File], options: Options) -> tuple[Fetcher, Options]:
    """Read the files, URLs and cluster. Also return the options, with an address for `owner`."""
    given = list(dict.fromkeys(map(checked_file, files)))
    # Nothing is asked of the network while a file is still to be mended.
    inputs = read_files(file for file in given if not is_url(file))
    fetcher = Fetcher([*read_layers(options.values), *inputs], options.remote)
    fetcher.fetch_given(filter(is_url, given))
    return fetcher, evolve(options, owner=fetcher.address_of(options.owner))


def load_provider(files: Iterable[File], options: Options) -> "LoadedInputs":
    """Load inputs that must tell of a provider, and hold no order. Raises `InputError`."""
    return of_a_provider(load(files, options))


def of_a_provider(loaded: "LoadedInputs") -> "LoadedInputs":
    """Return the inputs. Raises `InputError` if they hold an order, or nothing of a provider."""
    loaded.refuse_orders("`akash-sim order` shows the orders in it")
    if not loaded.has_provider:
        raise loaded.missing_input(usage("no provider file is given"))
    return loaded


def inputs_of_provider(provider: Provider, tenants: Options) -> "LoadedInputs":
    """Return the inputs that a provider was read from, for an SDL that is sent as `tenants` say."""
    loaded = LoadedInputs(options=Options(), inputs=(), provider=provider)
    if theirs := getattr(provider, "loaded_from", None):
        about = (given for given in theirs.inputs if not given.kind.is_order)
        loaded = evolve(theirs, inputs=tuple(about), made_from=theirs)
    options = evolve(
        loaded.options,
        client_version=tenants.client_version,
        via_console=tenants.via_console,
        trial=tenants.trial,
        keep=tenants.keep,
        akt_usd=tenants.akt_usd or loaded.options.akt_usd,
    )
    return evolve(loaded, options=options)


def load_values(order: Order, provider: Provider) -> tuple["LoadedInputs", int]:
    """Join the inputs that two values were read from. Also return the order's index in them."""
    tenants: LoadedInputs | None = getattr(order, "loaded_from", None)
    if tenants is None:
        loaded = inputs_of_provider(provider, Options(client_version=order.client_version))
        return evolve(loaded, order=order), 0
    loaded = inputs_of_provider(provider, tenants.options)
    index = [(other, other.id) for other in tenants.deployment.orders].index((order, order.id))
    return evolve(loaded, inputs=(*tenants.demands, *loaded.inputs), order=None), index


@frozen(eq=False, kw_only=True)
class LoadedInputs:
    """The inputs of one call. The provider is merged from them when it is first asked for."""

    options: Options
    inputs: tuple[Input, ...]
    failures: tuple[Finding, ...] = ()  # of live sources
    ages: tuple[SourceAge, ...] = ()  # of the market's live sources
    gpu_table: GpuTable | None = None  # of `--gpu-table`
    registered: Source | None = None  # a file whose attributes are taken to be on the chain
    replaced: frozenset[str] | None = None  # settings that an upgrade takes away; None: no upgrade
    made_from: "LoadedInputs | None" = None  # its merge is used, if the provider is the same
    # Values that stand in for inputs, where `simulate` gets them without their files.
    order: Order | None = None
    provider: Provider | None = None

    @classmethod
    def of(cls, fetcher: Fetcher, options: Options) -> "LoadedInputs":
        file = options.gpu_table
        return cls(
            options=options,
            inputs=tuple(fetcher.inputs),
            failures=fetcher.failures,
            ages=fetcher.ages,
            gpu_table=None if file is None else gpu_table_from(file, options.remote),
        )

    # What was read

    @property
    def demands(self) -> list[Input]:
        """The SDLs and the files of orders."""
        return [given for given in self.inputs if given.kind.is_order]

    @property
    def has_provider(self) -> bool:
        return any(given.is_of_providers for given in self.inputs)

    @property
    def sources(self) -> tuple[InputRead, ...]:
        return tuple(
            InputRead(given.name, given.kind) for given in self.inputs if not _is_a_twin(given)
        )

    @property
    def findings(self) -> list[Finding]:
        """The warnings of the live sources and of each input's reader."""
        return [*self.failures, *(finding for given in self.inputs for finding in given.findings)]

    @cached_property
    def history(self) -> History | None:
        """All that the inputs tell of the market's past, if any does."""
        parts = [given.content for given in self.inputs if isinstance(given.content, History)]
        return joined(parts) if parts else None

    def inputs_of(self, file: File) -> list[Input]:
        return [given for given in self.inputs if given.argument == file]

    def missing_input(self, refusal: InputError) -> InputError:
        """Return the error for a missing input: a source that has failed, or else `refusal`."""
        failures = [evolve(failure, severity=Severity.ERROR) for failure in self.failures]
        return InputError(*failures) if failures else refusal

    def refuse_orders(self, remedy: str) -> None:
        """Raise `InputError` if an input is an SDL or holds orders."""
        if demand := next(iter(self.demands), None):
            message = f"`{demand.name}` holds {demand.kind.value}, and nothing of a provider"
            raise usage(message, remedy, demand.name)

    # What it comes to

    @cached_property
    def merged(self) -> LoadedProvider:
        """The provider, even if a list leaves open which one is meant. Raises `InputError`."""
        if self.provider:
            no_facts = Facts(kind=Kind.PROVIDER_FILE)
            return LoadedProvider(self.provider, no_facts, built_in_table(), ())
        if self.made_from and self.has_the_provider_of(self.made_from):
            return self.made_from.merged
        return merge_provider(self._provider_contents, self.options, self.gpu_table)

    def simulation(self) -> Simulation:
        """Return the provider, ready for orders. Raises `InputError` if a list leaves it open."""
        for finding in self.merged.findings:
            if finding.code is Code.WHICH_PROVIDER:
                raise InputError(evolve(finding, severity=Severity.ERROR))
        return Simulation(self.merged.provider, self.options.client, self.merged.table)

    @cached_property
    def deployment(self) -> Deployment:
        """The orders of the first demand. Raises `InputError` if the client refuses it."""
        if self.order:
            return Deployment((self.order,), ())
        demand, options = self.demands[0], self.options
        deployment = deployment_of(demand_in(demand), options.client, options.console)
        if options.tenant:
            orders = (evolve(order, tenant=options.tenant) for order in deployment.orders)
            deployment = evolve(deployment, orders=tuple(orders))
        if not options.console or demand.kind is Kind.SDL:
            return deployment
        message = (
            f"`--via-console` changes nothing: `{demand.name}` holds the orders as they were sent"
        )
        return evolve(deployment, findings=(warning(Code.IGNORED, message),))

    def cases(self, only: int | None = None) -> list[Case]:
        """Decide each of those orders, or the one at an index. Raises `InputError`."""
        orders, simulation = self.deployment.orders, self.simulation()
        simulation.admit(orders)
        return list(map(simulation.case, orders if only is None else orders[only : only + 1]))

    def has_the_provider_of(self, other: "LoadedInputs") -> bool:
        """Tell whether both merge the very same facts."""
        pairs = zip_longest(self._provider_contents, other._provider_contents)
        return all(ours is theirs for ours, theirs in pairs)

    @property
    def awaits_upgrade(self) -> bool:
        """Whether an input about the running provider is set aside, in favour of a file."""
        pairs = zip(self._provider_contents, about_providers(self.inputs), strict=True)
        return any(used is not given for used, given in pairs)

    @cached_property
    def _provider_contents(self) -> list[Facts | ProviderList]:
        contents = about_providers(self.inputs)
        if self.replaced is None:
            return contents
        holder = self._input_with(self.registered)
        return upgrade.upgraded(contents, holder and holder.content, self.replaced)

    # Other inputs, made from these

    def with_edits(self, edits: Iterable[Edit]) -> "LoadedInputs":
        """Return the inputs with these files edited. Raises `InputError` if one is then refused."""
        edited: dict[Source | None, Source] = {edit.before: edit.after for edit in edits}
        inputs = tuple(
            _read_again(given, edited[given.own_text]) if given.own_text in edited else given
            for given in self.inputs
        )
        if any(given.is_layer and given.own_text in edited for given in self.inputs):
            inputs = _layered(inputs)
        registered = edited.get(self.registered, self.registered)
        return evolve(self, inputs=inputs, registered=registered, made_from=self)

    def after_upgrade(self, attributes: Source | None, also: Iterable[str] = ()) -> "LoadedInputs":
        """Return the inputs as they are once the values are deployed.

        The attributes of that file are then on the chain, and the settings `also` are gone.
        """
        by_hand = (file for file in self._provider_contents if isinstance(file, Facts))
        names = upgrade.names_in(file for file in by_hand if file.is_kept_by_hand)
        replaced = names.union(also, self.replaced or ())
        registered = attributes or self.registered
        if registered is self.registered and replaced == self.replaced:
            return self
        return evolve(self, registered=registered, replaced=replaced, made_from=self)

    def with_only(self, inputs: Iterable[Input], **options: Any) -> "LoadedInputs":
        """Return some of the inputs, perhaps under other options. No file is read again."""
        changed = evolve(self.options, **options)
        return evolve(self, inputs=_layered(tuple(inputs)), options=changed, made_from=None)

    @cached_property
    def upgraded(self) -> "LoadedInputs":
        """The inputs once the file that a fix would edit is on the chain."""
        return self.after_upgrade(self.editable().attributes)

    def with_origin(self, value: _Value, **changes: Any) -> _Value:
        """Return an order or a provider that knows these inputs, for a report to hand out."""
        copy = evolve(value, **changes)
        object.__setattr__(copy, "loaded_from", self)
        return copy

    # For fixes

    def editable(self, only: Path | None = None) -> EditableFiles:
        """Return the files that a fix may edit: all of them, or the one at a path.

        Attributes go to the file that is on the chain, else to Helm values, else to a registration.
        """
        files = [given for given in self.inputs if given.own_text and only in (None, given.path)]
        layers = [given for given in reversed(files) if given.is_layer]  # the last one counts
        files = sorted(
            [*layers, *(given for given in files if not given.is_layer)], key=_is_from_helm
        )

        def texts(kind: Kind) -> list[Source]:
            return [given.own_text for given in files if given.own_text and given.kind is kind]

        def rank(given: Input) -> tuple[bool, bool]:
            return given.own_text is not self.registered, given.kind is Kind.REGISTRATION

        holder = min((given for given in files if given.has_attributes), key=rank, default=None)
        return EditableFiles(
            sdl=next(iter(texts(Kind.SDL)), None),
            attributes=holder.own_text if holder else None,
            values=texts(Kind.PROVIDER_FILE),
        )

    @property
    def registered_by(self) -> str:
        """The command that puts the attributes of the registered file on the chain."""
        holder = self._input_with(self.registered)
        return PROVIDER_UPDATE if holder and holder.kind is Kind.REGISTRATION else HELM_UPGRADE

    def path_of(self, text: Source) -> Path | None:
        """Return where an input is saved, if `--fix` may rewrite it."""
        given = self._input_with(text)
        return given.path if given else None

    def _input_with(self, text: Source | None) -> Input | None:
        return next((given for given in self.inputs if text and given.own_text is text), None)


def _read_again(given: Input, text: Source) -> Input:
    if given.is_layer:
        return evolve(given, own_text=text)
    return evolve(read_inputs(text)[0], argument=given.argument, path=given.path)


def _layered(inputs: tuple[Input, ...]) -> tuple[Input, ...]:
    if not any(given.is_layer for given in inputs):
        return inputs

    from akash_sim.inputs.layers import layered

    return layered(inputs)


def _is_from_helm(given: Input) -> bool:
    return isinstance(given.content, Facts) and given.content.is_from_helm


def _is_a_twin(given: Input) -> bool:
    """Tell whether this is the second of the two inputs that a market snapshot makes."""
    return given.kind is Kind.MARKET_SNAPSHOT and not given.is_of_providers
