"""Files, URLs and the cluster, read into inputs.

A file that cannot be read ends the run. A live source that fails is named, and the run goes on.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from io import BytesIO
from os import PathLike, fspath
from pathlib import Path
from typing import TypeGuard

from attrs import evolve

from akash_sim.inputs.facts import Facts, ProviderList
from akash_sim.inputs.gpu_table import read_gpu_table
from akash_sim.inputs.merge.owners import owner_at, owner_of, records_in
from akash_sim.inputs.read import Input, read_inputs
from akash_sim.inputs.values import HOST_URI, host_named, host_of
from akash_sim.live import SourceError
from akash_sim.loading.options import File, Remote, checked_file
from akash_sim.model.finding import Code, Finding, InputError, Severity, usage, warning
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.history import SourceAge
from akash_sim.model.report import LiveSource, Outcomes
from akash_sim.model.wording import listed
from akash_sim.reading import suggestion, unreadable, unreadable_as_input_error
from akash_sim.source.files import STANDARD_INPUT, Loaded, load, load_file, opened
from akash_sim.source.secrets import masked
from akash_sim.source.text import Source, UnreadableError

_HELM_OUTPUT = re.compile(r"\s*(?:USER-SUPPLIED|COMPUTED) VALUES:")

Reader = Callable[[Loaded], list[Input]]


def is_url(file: File) -> TypeGuard[str]:
    return isinstance(file, str) and file.lower().startswith(("http://", "https://"))


def name_of(file: File) -> str:
    if isinstance(file, Source):
        return file.name
    return masked(fspath(file)) if "://" in fspath(file) else fspath(file)


def read_file(file: File, read: Reader = read_inputs) -> list[Input]:
    """Return what a file holds. Raises `InputError`."""
    try:
        inputs = read(file) if isinstance(file, Source) else _read_path(file, read)
    except InputError as error:
        raise InputError(*(evolve(fault, file=name_of(file)) for fault in error.findings)) from None
    return [evolve(given, argument=file) for given in inputs]


def _read_path(path: str | PathLike[str], read: Reader) -> list[Input]:
    with unreadable_as_input_error(), opened(path) as (name, stream):
        loaded = load(name, stream)
        first, *others = read(loaded)

    text = first.own_text
    is_as_written = text and text is loaded and not _HELM_OUTPUT.match(text.text)
    if is_as_written and path != STANDARD_INPUT and Path(path).is_file():
        first = evolve(first, path=Path(path))
    return [first, *others]


def read_files(files: Iterable[File], read: Reader = read_inputs) -> list[Input]:
    """Return what the files hold. Raises `InputError` with the faults of them all."""
    inputs: list[Input] = []
    faults: list[Finding] = []
    for file in files:
        try:
            inputs += read_file(file, read)
        except InputError as error:
            faults += error.findings
    if faults:
        raise InputError(*faults)
    return inputs


def read_layers(files: Sequence[File]) -> tuple[Input, ...]:
    """Read the values of `-f`, weakest first. Raises `InputError`."""
    if not files:
        return ()
    if any(map(is_url, files)):
        raise usage("`-f` takes a file, and not a URL", "save it first")

    from akash_sim.inputs.layers import layered, read_layer

    return layered(read_files(map(checked_file, files), read_layer))


def about_providers(inputs: Iterable[Input]) -> list[Facts | ProviderList]:
    """Return what each input says of a provider, and what their objects show to be deployed."""
    found = [given.content for given in inputs if isinstance(given.content, Facts | ProviderList)]
    files = (content for content in found if isinstance(content, Facts))
    if lists := tuple(file.chart_objects for file in files if file.chart_objects):
        from akash_sim.inputs.deployed.join import deployed_facts

        found.append(deployed_facts(lists))
    return found


class Fetcher:
    """Adds the answers of live sources to `inputs`, and notes the sources that fail."""

    def __init__(self, inputs: Iterable[Input], remote: Remote) -> None:
        self.inputs = list(inputs)
        self.remote = remote
        self._failed: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        self._unusable: list[Finding] = []
        self.ages: tuple[SourceAge, ...] = ()
        self.outcomes: Outcomes = {}

    def take_note(self, failures: Iterable[Finding], ages: Iterable[SourceAge]) -> None:
        """Add what a survey of the market has to say of its sources."""
        self._unusable += failures
        self.ages += tuple(ages)

    def ask_for_the_past(self, providers: Iterable[str] = ()) -> None:
        from akash_sim.loading.survey import LiveMarket, auctions

        with closing(LiveMarket(self.remote)) as market:
            self.inputs += auctions.history(market, providers)
            self.take_note(market.failures, market.ages)

    @property
    def failures(self) -> tuple[Finding, ...]:
        """A warning for each cause, which names all the sources that it stopped."""
        failed = (
            warning(Code.SOURCE_FAILED, f"{listed(names)} failed: {cause}", None, remedy)
            for (cause, remedy), names in self._failed.items()
        )
        return (*failed, *self._unusable)

    def fetch_given(self, urls: Iterable[str]) -> None:
        """Fetch the URLs among the arguments, and ask the cluster if `--kube` says so."""
        for url in urls:
            self._fetch(LiveSource.URLS, url, self.remote.insecure)
        if self.remote.kube:
            self._ask_the_cluster()

    def address_of(self, chosen: str | None) -> str | None:
        """Return the address that `--owner` means, or None if it is a host that has none.

        Raises `InputError` if no input has that host.
        """
        host = host_named(chosen)
        if host is None:
            return chosen
        contents = about_providers(self.inputs)
        if self.remote.live and not owner_at(host, contents):
            listing = Fetcher([], self.remote)  # apart, as `look_up` gets the one record afresh
            listing.ask_console("providers")
            self._unusable += listing.failures
            contents += about_providers(listing.inputs)

        hosts = set(filter(None, (host_of(record.host_uri) for record in records_in(contents))))
        if host not in hosts:
            refusal = usage(f"no input tells of a provider at {host}", suggestion(host, hosts))
            raise InputError(*refusal.findings, *self.failures)
        return owner_at(host, contents)

    def look_up(self, chosen: str | None) -> None:
        """Fetch one provider's status and its record in Console.

        The status names the provider's address, and Console its host, so either will do.
        """
        host = self.remote.provider_url or self._host_uri(chosen)
        if host:
            self._fetch_status(host, chosen or owner_of(about_providers(self.inputs)))
        owner = chosen or owner_of(about_providers(self.inputs))
        if not host and not owner:
            raise usage(
                "`--live` needs to know the provider",
                "give Helm values with its `domain` or its address in `from`, or `--owner ADDRESS`;"
                " `akash-sim market SDL --live` asks every provider",
            )

        if owner:
            self.ask_console(f"providers/{owner}")
        else:
            cause, remedy = "the provider's address is not known", "pass `--owner ADDRESS`"
            self._note(LiveSource.CONSOLE, "the request to Console", cause, remedy)
        if not host and (host := self._host_uri(owner)):
            self._fetch_status(host, owner)
        elif not host:
            cause, remedy = "no input gives a usable `domain`", "pass `--provider-url URL`"
            self._note(LiveSource.STATUS, "the request for the provider's status", cause, remedy)

    def ask_console(self, path: str) -> None:
        url = f"{self.remote.console_url.rstrip('/')}/v1/{path}"
        self._fetch(LiveSource.CONSOLE, url, insecure=False)

    def _fetch_status(self, host: str, owner: str | None) -> None:
        """Fetch the gRPC status, which has the cards too, or else the status page."""
        from akash_sim.live.provider import PrivateAddressError, is_private

        remote = self.remote
        is_own = remote.provider_url or self._is_in_the_values(host)
        # A Console on the user's own network lists providers that are there too.
        allow_private = bool(remote.allow_private or is_own or is_private(remote.console_url))
        if owner and remote.chain and not remote.provider_url:
            from akash_sim.loading.survey import LiveMarket, statuses

            afresh = evolve(remote, allow_private=allow_private, no_cache=True)
            with closing(LiveMarket(afresh)) as market, suppress(SourceError):
                self._take(LiveSource.STATUS, statuses.status_of(market, owner, host))
                return

        url = host.rstrip("/").removesuffix("/status") + "/status"
        if not allow_private and is_private(url):
            refusal = PrivateAddressError()
            self._note(LiveSource.STATUS, f"`{url}`", refusal.cause, refusal.remedy)
        else:
            self._fetch(LiveSource.STATUS, url, remote.insecure)

    def _is_in_the_values(self, uri: str) -> bool:
        files = (given.content for given in self.inputs if isinstance(given.content, Facts))
        own = (file.host_uri for file in files if not file.kind.is_public)
        return any(stated and stated.value == uri for stated in own)

    def _fetch(self, source: LiveSource, url: str, insecure: bool) -> None:
        from akash_sim.live.http import download  # httpx is slow to import

        name = masked(url)
        with self._noting_failure(source, name):
            body, stopped_by = download(url, timeout=self.remote.timeout, insecure=insecure)
            if stopped_by:
                self._note(source, f"`{name}`", stopped_by.cause, stopped_by.remedy)
            inputs = read_inputs(load(name, BytesIO(body)))
            self._take(source, [evolve(given, argument=url) for given in inputs])

    def _ask_the_cluster(self) -> None:
        from akash_sim.live.kube import QUERIES, answer_to

        context, timeout = self.remote.context, self.remote.timeout
        for query in QUERIES:
            with (
                self._noting_failure(query.source, query.name),
                answer_to(query, context, timeout) as answer,
            ):
                # Of a list that lacks a kind, nothing follows from what is not in it.
                asked_for = None if answer.refusal else query.listed
                if answer.refusal:
                    self._note(query.source, f"a part of `{query.name}`", answer.refusal, None)
                self._take(query.source, read_inputs(load(query.name, answer.output), asked_for))

    def _take(self, source: LiveSource, answers: Sequence[Input]) -> None:
        self.inputs += answers
        self.outcomes.setdefault(source, None)
        has_nodes = any(
            isinstance(given.content, Facts) and given.content.nodes for given in answers
        )
        if source in (LiveSource.STATUS, LiveSource.INVENTORY) and not has_nodes:
            self.outcomes[source] = "its answer has no inventory"

    def _note(self, source: LiveSource, name: str, cause: str, remedy: str | None) -> None:
        self._failed[cause, remedy].append(name)
        self.outcomes[source] = f"{cause}; {remedy}" if remedy else cause

    @contextmanager
    def _noting_failure(self, source: LiveSource, name: str) -> Iterator[None]:
        try:
            with unreadable_as_input_error():
                yield
        except SourceError as error:
            self._note(source, f"`{name}`", error.cause, error.remedy)
        except InputError as error:
            fault = error.findings[0]
            message = f"the answer of `{name}` cannot be used: {fault.message}"
            self.outcomes[source] = message
            self._unusable.append(
                evolve(fault, code=Code.SOURCE_FAILED, message=message, severity=Severity.WARNING)
            )

    def _host_uri(self, chosen: str | None) -> str | None:
        contents = about_providers(self.inputs)
        owner = chosen or owner_of(contents) or ""
        records = (
            content if isinstance(content, Facts) else content.by_owner.get(owner)
            for content in contents
        )
        uris = (record.host_uri.value for record in records if record and record.host_uri)
        return next(filter(HOST_URI.fullmatch, uris), None)


def gpu_table_from(file: File, remote: Remote) -> GpuTable:
    """Read the table of `--gpu-table`. Raises `InputError`, even if it is a URL that fails."""
    loaded: Loaded
    try:
        if is_url(file):
            from akash_sim.live.http import download

            body, _ = download(file, timeout=remote.timeout, insecure=remote.insecure)
            loaded = load(masked(file), BytesIO(body))
        else:
            loaded = file if isinstance(file, Source) else load_file(file)
    except UnreadableError as error:
        raise unreadable(error) from None
    except SourceError as error:
        message = f"the GPU table cannot be fetched: {error.cause}"
        raise InputError(Finding(Code.SOURCE_FAILED, message, help=[error.remedy])) from None
    if not isinstance(loaded, Source):
        raise usage(f"`{loaded.name}` is a list from kubectl, not a GPU table")
    return read_gpu_table(loaded)
