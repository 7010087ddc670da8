"""The inputs of many providers, sorted into those of each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import Factory, define

from akash_sim.inputs.facts import NO_FACTS, Facts, ProviderList
from akash_sim.inputs.read import Input
from akash_sim.inputs.values import host_of
from akash_sim.loading.orders import as_skipped
from akash_sim.model.finding import Code, Finding
from akash_sim.model.report import Kind
from akash_sim.model.wording import listed


@define(eq=False)
class InputsOfProvider:
    owner: str | None
    files: list[Input] = Factory(list)  # those that tell of no other provider
    lists: list[Input] = Factory(list)
    hosts: set[str] = Factory(set)

    @property
    def inputs(self) -> list[Input]:
        return [*self.files, *self.lists]

    def take(self, given: Input) -> None:
        self.files.append(given)
        if host := _host_in(given):
            self.hosts.add(host)


@define
class Folders:
    """What shows that a folder is that of one provider."""

    opened: set[Path] = Factory(set)  # their files were found, and not named one by one
    with_unreadable: set[Path] = Factory(set)  # such a file may be a provider's values

    def set_apart(self, folder: Path, homes: set[Path]) -> bool:
        """Tell whether `folder` is of another provider than the one with its files in `homes`."""
        if not homes or any(home.is_relative_to(folder) for home in homes):
            return False
        if folder in self.with_unreadable:
            return True
        is_inside = any(folder.is_relative_to(home) for home in homes)
        return not is_inside and self.opened >= {folder, *homes}


def folder_of(name: str) -> Path:
    return Path(name).absolute().parent


def by_provider(
    inputs: Sequence[Input], folders: Folders, chosen: str | None
) -> tuple[list[InputsOfProvider], list[Finding]]:
    """Sort inputs into providers, with a warning for each file that goes with none.

    They are joined by address, or else by host. The rest goes with the `chosen` or the only one.
    """
    providers, nameless = _by_address(inputs)
    providers += _without_address(nameless, providers, folders, chosen)
    strays = _hand_out(nameless, providers, folders, chosen)
    layers = [given for given in inputs if given.is_layer]
    for provider in providers:
        if any(given.is_layer for given in provider.files):
            provider.files = [*layers, *(given for given in provider.files if not given.is_layer)]

    lists = [(given, given.content) for given in inputs if isinstance(given.content, ProviderList)]
    for given, listing in lists:
        for provider in providers:
            if _tells_of(listing, provider, providers):
                provider.lists.append(given)
    return providers, strays


def _by_address(inputs: Sequence[Input]) -> tuple[list[InputsOfProvider], list[Input]]:
    """Return a provider for each address, and the files that no address or host ties to one."""
    files = [(given, given.content) for given in inputs if isinstance(given.content, Facts)]
    files = [(given, facts) for given, facts in files if not _is_a_bare_layer(given)]
    records = [facts for _, facts in files]
    for given in inputs:
        # An auditor's list also has providers that are long gone, and tells nothing else of those.
        if isinstance(given.content, ProviderList) and given.kind is not Kind.AUDITS:
            records += given.content.by_owner.values()

    addresses = (facts.owner.value for facts in records if facts.owner)
    by_owner = {address: InputsOfProvider(address) for address in addresses}
    owners_at: dict[str, set[str]] = defaultdict(set)
    for facts in records:
        if facts.owner and facts.host_uri and (host := host_of(facts.host_uri)):
            by_owner[facts.owner.value].hosts.add(host)
            owners_at[facts.host_uri.value].add(facts.owner.value)
            owners_at[host].add(facts.owner.value)

    nameless = []
    for given, facts in files:
        owners = {facts.owner.value} if facts.owner else set()
        if not owners and facts.host_uri:
            owners = owners_at[facts.host_uri.value] or owners_at[host_of(facts.host_uri) or ""]
        if len(owners) == 1:
            by_owner[min(owners)].take(given)
        else:
            nameless.append(given)
    return list(by_owner.values()), nameless


def _is_a_bare_layer(given: Input) -> bool:
    """Tell whether this is a layer whose facts another one holds, so that it goes with that."""
    return given.is_layer and given.content is NO_FACTS


def _host_in(given: Input) -> str | None:
    return host_of(given.content.host_uri) if isinstance(given.content, Facts) else None


def _is_values(given: Input) -> bool:
    """Tell whether these are Helm values with attributes. Those without only add to others."""
    return given.kind is Kind.PROVIDER_FILE and given.has_attributes


def _the_one_meant(
    providers: Sequence[InputsOfProvider], chosen: str | None
) -> InputsOfProvider | None:
    if len(providers) == 1:
        return providers[0]
    return next((provider for provider in providers if chosen and provider.owner == chosen), None)


def _why_of_another(given: Input, provider: InputsOfProvider, folders: Folders) -> str | None:
    """Return why a file is plainly of another provider, if it is."""
    host = _host_in(given)
    if host and provider.hosts:
        theirs = listed(sorted(provider.hosts))
        return None if host in provider.hosts else f"is of the host {host}, not {theirs}"
    if folders.set_apart(folder_of(given.name), {folder_of(file.name) for file in provider.files}):
        return f"is in another folder than `{provider.files[0].name}`"
    return None


def _without_address(
    nameless: Sequence[Input],
    named: Sequence[InputsOfProvider],
    folders: Folders,
    chosen: str | None,
) -> list[InputsOfProvider]:
    """Return a provider for each set of Helm values that belongs to none of the `named`."""
    values = list(filter(_is_values, nameless))
    if not values and not named and nameless:
        return [InputsOfProvider(None)]

    meant = _the_one_meant(named, chosen)
    if meant and not any(map(_is_values, meant.files)):
        its_own = [given for given in values if not _why_of_another(given, meant, folders)]
        if len(its_own) == 1:
            meant.take(its_own[0])
            values = [given for given in values if given is not its_own[0]]

    alone = [InputsOfProvider(None) for _ in values]
    for provider, given in zip(alone, values, strict=True):
        provider.take(given)
    return alone


def _hand_out(
    nameless: Iterable[Input],
    providers: Sequence[InputsOfProvider],
    folders: Folders,
    chosen: str | None,
) -> list[Finding]:
    """Give each file to the only provider at its host, else in its folder, else the one meant."""
    placed = {id(file) for provider in providers for file in provider.files}
    in_folder: dict[Path, set[InputsOfProvider]] = defaultdict(set)
    for provider in providers:
        for file in provider.files:
            in_folder[folder_of(file.name)].add(provider)
    meant = _the_one_meant(providers, chosen)

    strays = []
    for given in (file for file in nameless if id(file) not in placed):
        host = _host_in(given)
        at_host = {provider for provider in providers if host in provider.hosts}
        near = at_host if len(at_host) == 1 else in_folder[folder_of(given.name)]
        if meant and (meant in near or not near):
            near = {meant}

        if len(near) == 1:
            (provider,) = near
            why = _why_of_another(given, provider, folders)
        else:
            why = "there are several providers"

        if why:
            fault = Finding(Code.WHICH_PROVIDER, f"it names no owner, and {why}")
            strays.append(as_skipped(given.name, fault))
        else:
            provider.take(given)
    return strays


def _tells_of(
    listing: ProviderList, provider: InputsOfProvider, providers: Sequence[InputsOfProvider]
) -> bool:
    if provider.owner is None:
        return len(providers) == 1  # the merge then takes a list of one to be about it
    return provider.owner in listing.by_owner or listing.otherwise is not None
