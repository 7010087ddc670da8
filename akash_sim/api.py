"""Files in, reports out: all that the command line can do."""

from collections.abc import Iterable
from decimal import Decimal
from os import PathLike

from attrs import evolve

from akash_sim.diagnose import assumptions, capacity, diagnose, hardware, ram_token
from akash_sim.diagnose.case import Case
from akash_sim.engine import decide
from akash_sim.inputs.gpu_table import read_gpu_table
from akash_sim.inputs.merge import merge
from akash_sim.inputs.provider_file import parse_akt_usd, read_provider_file
from akash_sim.inputs.recognise import Kind, is_provider_file, recognise
from akash_sim.model.finding import Code, Finding, InputError, Note, Severity
from akash_sim.model.gpu_table import GpuTable, built_in_table
from akash_sim.model.provider import Provider
from akash_sim.model.report import BidReport, InventoryReport, OrderReport
from akash_sim.model.rules import (
    DEFAULT_PROVIDER,
    TODAYS_CLIENT,
    ClientRules,
    ProviderRules,
    client_rules,
    provider_rules,
)
from akash_sim.model.wording import ticked
from akash_sim.reading import Findings, unreadable
from akash_sim.sdl import chain, read_sdl
from akash_sim.source.text import Source, UnreadableError, read_source

File = str | PathLike[str] | Source
"""A path, `-` for standard input, or a `Source` for text that is already in memory."""

_BID_USAGE = Note("run:", ["akash-sim bid deploy.yaml provider.yaml"])


def bid(
    *files: File,
    client_version: str | None = None,
    provider_version: str | None = None,
    idle: bool = False,
    akt_usd: Decimal | float | str | None = None,
    gpu_table: File | None = None,
) -> BidReport:
    """Would the provider bid on the SDL, at what price, and if not, why?

    `files` are one SDL and one or more provider files, in any order. Raises `InputError`.
    """
    client, table = _client(client_version), _table(gpu_table)
    sdls, provider_files = _sorted_by_kind(files)
    if len(sdls) > 1:
        names = ticked(source.name for source in sdls)
        raise _usage(f"{names} are each an SDL; give one SDL and the provider's file", _BID_USAGE)
    if not sdls or not provider_files:
        lacking = "no provider file is given" if sdls else "no SDL is given"
        raise _usage(f"{lacking}; `bid` needs an SDL and a provider file", _BID_USAGE)

    deployment = read_sdl(sdls[0], client)
    provider, about_provider = _provider(provider_files, provider_version, idle, akt_usd, table)
    rules, first = provider.rules, deployment.orders[0]
    if refusals := chain.refusals(deployment.orders, rules):
        raise InputError(*refusals)

    orders = (chain.as_on_chain(each, rules) for each in deployment.orders)
    cases = [Case(decide(each, provider), provider, client, table) for each in orders]
    wants_gpus = any(unit.gpus for each in deployment.orders for unit in each.units)
    return BidReport(
        groups=tuple(map(diagnose, cases)),
        findings=(
            *chain.denom_warnings(first, rules),
            *deployment.findings,
            *about_provider,
            *(hardware.about_gpus(provider, table) if wants_gpus else ()),
        ),
        assumptions=(
            *assumptions.about_denom(first, rules),
            *assumptions.about_client(client),
            *assumptions.about_provider(provider, idle),
            *assumptions.about_rules_only_read(cases),
        ),
        not_checked=assumptions.NOT_CHECKED,
        client=client,
        provider=provider,
    )


def order(
    sdl: File, *, client_version: str | None = None, provider_version: str | None = None
) -> OrderReport:
    """The orders that an SDL makes. `provider_version` selects the chain. Raises `InputError`."""
    client, rules = _client(client_version), _rules(provider_version) or DEFAULT_PROVIDER
    source = _source(sdl)
    if is_provider_file(source):
        remedy = Note("`akash-sim inventory` shows what a provider file holds")
        raise _usage(f"`{source.name}` is a provider file, not an SDL", remedy)

    deployment = read_sdl(source, client)
    first = deployment.orders[0]
    refusals = chain.refusals(deployment.orders, rules)
    return OrderReport(
        orders=deployment.orders,
        findings=(
            *(evolve(refusal, severity=Severity.WARNING) for refusal in refusals),
            *chain.denom_warnings(first, rules),
            *capacity.volume_warnings(deployment.orders, rules),
            *deployment.findings,
        ),
        assumptions=(*assumptions.about_client(client), *assumptions.about_version(rules)),
    )


def inventory(
    *files: File,
    provider_version: str | None = None,
    idle: bool = False,
    akt_usd: Decimal | float | str | None = None,
    gpu_table: File | None = None,
) -> InventoryReport:
    """What the provider believes that it has. Raises `InputError`."""
    sdls, provider_files = _sorted_by_kind(files)
    if sdls:
        remedy = Note("`akash-sim order` shows the orders of an SDL")
        raise _usage(f"`{sdls[0].name}` is an SDL, not a provider file", remedy)
    if not provider_files:
        raise _usage("no provider file is given")

    table = _table(gpu_table)
    provider, findings = _provider(provider_files, provider_version, idle, akt_usd, table)
    return InventoryReport(
        provider=provider,
        findings=(
            *findings,
            *ram_token.provider_warnings(provider),
            *hardware.about_figures(provider),
            *hardware.about_gpus(provider, table),
        ),
        assumptions=tuple(assumptions.about_provider(provider, idle)),
    )


def _usage(message: str, remedy: Note | None = None) -> InputError:
    return InputError(Finding(Code.USAGE, message, help=[remedy]))


def _source(file: File) -> Source:
    try:
        return file if isinstance(file, Source) else read_source(file)
    except UnreadableError as error:
        raise unreadable(error) from None


def _sorted_by_kind(files: Iterable[File]) -> tuple[list[Source], list[Source]]:
    kinds = {source: recognise(source) for source in map(_source, files)}
    return (
        [source for source, kind in kinds.items() if kind is Kind.SDL],
        [source for source, kind in kinds.items() if kind is Kind.PROVIDER],
    )


def _provider(
    sources: list[Source],
    version: str | None,
    idle: bool,
    akt_usd: Decimal | float | str | None,
    table: GpuTable,
) -> tuple[Provider, tuple[Finding, ...]]:
    findings = Findings()
    files = [read_provider_file(source, findings) for source in sources]
    findings.accepted()
    provider = merge(files, findings, table, _rules(version), _akt_usd(akt_usd))
    if idle:
        provider = evolve(provider, cluster=provider.cluster.idle())
    return provider, findings.accepted()


def _client(version: str | None) -> ClientRules:
    rules = TODAYS_CLIENT if version is None else client_rules(version)
    if rules is None:
        raise _usage(f"the client version must be `today` or such as `0.26.1`, not `{version}`")
    return rules


def _rules(version: str | None) -> ProviderRules | None:
    rules = None if version is None else provider_rules(version)
    if version is not None and rules is None:
        raise _usage(f"the provider version must be such as `0.16.2`, not `{version}`")
    return rules


def _akt_usd(given: Decimal | float | str | None) -> Decimal | None:
    rate = None if given is None else parse_akt_usd(str(given))
    if given is not None and rate is None:
        raise _usage(
            f"the price of one AKT must be dollars above zero, such as `2.5`, not `{given}`"
        )
    return rate


def _table(file: File | None) -> GpuTable:
    return built_in_table() if file is None else read_gpu_table(_source(file))
