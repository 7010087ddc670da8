"""Many orders and providers: folders are opened, and a file that cannot be used is left out."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Unpack

from attrs import evolve

from akash_sim.inputs.read import Input
from akash_sim.inputs.values import host_named
from akash_sim.loading.inputs import LoadedInputs, inputs_of_provider
from akash_sim.loading.options import File, Options, PricedOptions, checked_file
from akash_sim.loading.orders import as_skipped, each_order_once
from akash_sim.loading.owners import Folders, InputsOfProvider, by_provider, folder_of
from akash_sim.loading.progress import Progress
from akash_sim.loading.provider import OrderSource, demand_in, deployment_of
from akash_sim.loading.sources import Fetcher, is_url, name_of, read_file, read_layers
from akash_sim.model.finding import Code, Finding, InputError, Note, usage, warning
from akash_sim.model.history import History, SourceAge, joined
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.report import Kind
from akash_sim.records import frozen
from akash_sim.sdl import Deployment
from akash_sim.source.files import files_in, is_folder
from akash_sim.source.text import Source

_CONFLICTS = {  # the faults that leaving out one file cures, each with its remedy
    Code.CONFLICT: "give only the file that is right",
    Code.WHICH_PROVIDER: "give the provider's address as `from` in its values, or with `--owner`",
}
_ONLY_ITS_FILES = "give only that provider's files"
_TO_LIST_PROVIDERS = Note("give provider files or lists, or take Console's list with `--live`")


@frozen
class LoadedMarket:
    """The orders and providers of a market."""

    deployments: tuple[tuple[Input, Deployment], ...]
    providers: tuple[LoadedInputs, ...]
    findings: tuple[Finding, ...]  # about the files
    history: History | None = None
    ages: tuple[SourceAge, ...] = ()


def load_market(
    files: Iterable[File],
    options: Options,
    progress: Progress | None = None,
    *,
    to_save: bool = False,
) -> LoadedMarket:
    """Read many files and folders. Raises `InputError` if no order or no provider is left.

    A market that is to be saved needs no order, and has the status of every provider.
    """
    loader = _MarketLoader(files, options, to_save, progress)
    providers = tuple(loader.providers())
    deployments = tuple(loader.deployments(providers))

    if not deployments and not to_save:
        raise loader.missing_input(usage("no SDL or order is given", "`market` needs at least one"))
    if not providers:
        raise loader.missing_input(usage("no provider is given", _TO_LIST_PROVIDERS))
    loaded = loader.loaded
    findings = (*loader.left_out, *loaded.findings)
    return LoadedMarket(deployments, providers, findings, loaded.history, loaded.ages)


def load_providers(*files: File, **options: Unpack[PricedOptions]) -> tuple[Provider, ...]:
    """Read providers once, for `who_bids` and `simulate` to ask again and again.

    `files` are as for `market`, without the orders. Raises `InputError`.
    """
    loader = _MarketLoader(files, Options(**options))
    loader.loaded.refuse_orders("give it to `who_bids`")
    past = [given for given in loader.loaded.inputs if isinstance(given.content, History)]
    with_past = (
        evolve(own, inputs=(*own.inputs, *past), made_from=own) for own in loader.providers()
    )
    providers = tuple(loaded.with_origin(loaded.merged.provider) for loaded in with_past)
    if not providers:
        raise loader.missing_input(usage("no provider is given", _TO_LIST_PROVIDERS))
    return providers


def market_of(sdl: Source, providers: Iterable[Provider], options: Options) -> LoadedMarket:
    """Join an SDL and providers that are already loaded. Raises `InputError`."""
    loaded = tuple(inputs_of_provider(provider, options) for provider in providers)
    if not loaded:
        raise usage("no provider is given", "`load_providers` reads them")
    given = Input(sdl.name, Kind.SDL, sdl, own_text=sdl)
    return LoadedMarket(((given, admitted(sdl, options, loaded)),), loaded, (), _past_of(loaded))


def _past_of(providers: Iterable[LoadedInputs]) -> History | None:
    contents = (given.content for loaded in providers for given in loaded.inputs)
    parts = dict.fromkeys(content for content in contents if isinstance(content, History))
    return joined(parts) if parts else None


def _orders_in(inputs: Iterable[Input], options: Options) -> list[Order]:
    """Return the orders. Raises `InputError` if there is none, before the network is asked."""
    orders: list[Order] = []
    refusal = usage("no SDL or order is given", "`market` needs at least one")
    for given in (given for given in inputs if given.kind.is_order):
        try:
            orders += admitted(demand_in(given), options, ()).orders
        except InputError as error:
            refusal = error
    if not orders:
        raise refusal
    return orders


def admitted(
    demand: OrderSource, options: Options, providers: Sequence[LoadedInputs]
) -> Deployment:
    """Return the orders that reach the market. The first provider's version selects the chain."""
    deployment = deployment_of(demand, options.client, options.console)
    if providers:
        providers[0].simulation().admit(deployment.orders)
    return deployment


class _MarketLoader:
    """Reads the inputs and sorts them by provider, noting what it leaves out on the way."""

    def __init__(
        self,
        files: Iterable[File],
        options: Options,
        asks_all: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self._skipped: list[Finding] = []
        self._conflicts: list[Finding] = []
        self._faults: list[Finding] = []  # of the files that could not be read
        self._folders = Folders()

        given = self._each_file(files)
        inputs = [read for file in given if not is_url(file) for read in self._read(file)]
        fetcher = Fetcher([*read_layers(options.values), *inputs], options.remote)
        fetcher.fetch_given(filter(is_url, given))
        self._host = host_named(options.owner)  # which chooses a provider that has no address too
        self._options = options = evolve(options, owner=fetcher.address_of(options.owner))
        if options.remote.live and (options.owner or len(self._sorted(fetcher.inputs)[0]) == 1):
            fetcher.look_up(options.owner)
        elif options.remote.live:
            from akash_sim.loading.survey.whole import survey

            survey(fetcher, None if asks_all else _orders_in(fetcher.inputs, options), progress)
        self.loaded = LoadedInputs.of(fetcher, options)

    @property
    def left_out(self) -> list[Finding]:
        """The warnings about files that are left out.

        Those that change what is said of a provider come first, as a long list is cut short.
        """
        return [*self._conflicts, *self._skipped]

    def missing_input(self, refusal: InputError) -> InputError:
        """Return the error for a missing input, with the files that were left out."""
        if self._faults and not self._folders.opened:
            return InputError(*self._faults)  # each was named, so it is no stray file
        return InputError(*self.loaded.missing_input(refusal).findings, *self.left_out)

    def providers(self) -> Iterator[LoadedInputs]:
        options = self._options
        providers, strays = self._sorted(self.loaded.inputs)
        self._skipped += strays
        if options.owner and providers:
            providers = [self._chosen(providers, options.owner)]
        elif self._host:
            providers = [provider for provider in providers if self._host in provider.hosts]
        if len(providers) > 1 and options.runs_script:
            has_address = any(provider.owner for provider in providers)
            remedy = "choose it with `--owner ADDRESS`" if has_address else _ONLY_ITS_FILES
            raise usage("a price script is that of one provider", remedy)

        for provider in providers:
            loaded = self.loaded.with_only(provider.inputs, owner=provider.owner or options.owner)
            try:
                yield self._reconciled(loaded)
            except InputError as error:
                if len(providers) == 1 or error.findings[0].code is Code.USAGE:
                    raise
                name = provider.owner or provider.inputs[0].name
                self._conflicts.append(as_skipped(name, error.findings[0]))

    def deployments(self, providers: Sequence[LoadedInputs]) -> Iterator[tuple[Input, Deployment]]:
        demands, repeats = each_order_once(self.loaded.demands)
        self._skipped += repeats
        for given in demands:
            try:
                yield given, admitted(demand_in(given), self._options, providers)
            except InputError as error:
                if len(demands) == 1:
                    raise
                self._skipped.append(as_skipped(given.name, error.findings[0]))

    def _each_file(self, files: Iterable[File]) -> list[File]:
        """Return each file once, though it may be named and lie in a folder too."""
        by_place: dict[Source | Path, File] = {}
        for given in map(checked_file, files):
            for file in self._files_of(given):
                place = file if isinstance(file, Source) else Path(file).absolute()
                by_place.setdefault(place, file)
        return list(by_place.values())

    def _files_of(self, given: File) -> Sequence[File]:
        if isinstance(given, Source) or not is_folder(given):
            return [given]
        found = list(map(str, files_in(Path(given), also=(".txt",))))
        self._folders.opened.update(map(folder_of, found))
        return found

    def _read(self, file: File) -> list[Input]:
        try:
            return read_file(file)
        except InputError as error:
            self._skipped.append(as_skipped(name_of(file), error.findings[0]))
            self._faults += error.findings
            self._folders.with_unreadable.add(folder_of(name_of(file)))
            return []

    def _sorted(self, inputs: Iterable[Input]) -> tuple[list[InputsOfProvider], list[Finding]]:
        about = [given for given in inputs if given.is_of_providers]
        return by_provider(about, self._folders, self._options.owner)

    def _chosen(self, providers: Sequence[InputsOfProvider], owner: str) -> InputsOfProvider:
        if found := next((provider for provider in providers if provider.owner == owner), None):
            return found
        if any(provider.owner for provider in providers):
            raise self.missing_input(usage(f"no input tells of {owner}"))
        if len(providers) > 1:
            message = (
                f"`--owner` cannot choose: none of the {len(providers)} providers has an address"
            )
            raise usage(message, f"{_ONLY_ITS_FILES}, or put its address in its values as `from`")

        # As in `bid`, the address is taken to be that of the only provider, and looked up in lists.
        if not providers[0].lists:
            message = (
                "`--owner` changes nothing: there is one provider, and no input names an address"
            )
            self._skipped.append(warning(Code.IGNORED, message))
        return providers[0]

    def _reconciled(self, loaded: LoadedInputs) -> LoadedInputs:
        """Leave out each file that is at odds with the others. Raises `InputError` if none is."""
        while True:
            try:
                loaded.simulation()
            except InputError as error:
                fault = error.findings[0]
                file = fault.span.source.name if fault.span and fault.code in _CONFLICTS else ""
                others = [given for given in loaded.inputs if given.name != file]
                if not 0 < len(others) < len(loaded.inputs):
                    raise
                self._conflicts.append(
                    evolve(as_skipped(file, fault), help=[_CONFLICTS[fault.code]])
                )
                loaded = loaded.with_only(others)
            else:
                return loaded
