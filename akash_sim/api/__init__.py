"""Files in, reports out: all that the command line can do."""

from decimal import Decimal
from os import PathLike

from attrs import evolve

from akash_sim.api.demand import deployment_in
from akash_sim.api.options import (
    File,
    Remote,
    checked_address,
    checked_client,
    checked_rules,
    usage,
)
from akash_sim.api.provider import Choices, known_provider, with_script
from akash_sim.api.sources import Sources
from akash_sim.diagnose import assumptions, capacity, diagnose, hardware, hosts, ram_token
from akash_sim.diagnose.case import Case
from akash_sim.engine import decide
from akash_sim.inputs.provider_file.snapshot import write_snapshot
from akash_sim.inputs.read import Input
from akash_sim.model.finding import Code, InputError, Note, Severity
from akash_sim.model.gpu_table import built_in_table
from akash_sim.model.report import BidReport, InventoryReport, OrderReport
from akash_sim.model.rules import DEFAULT_PROVIDER
from akash_sim.model.wording import listed, ticked
from akash_sim.sdl import chain

_BID_USAGE = Note("run:", ["akash-sim bid deploy.yaml provider.yaml"])
_ONLY_URLS = Remote()


def bid(
    *files: File,
    client_version: str | None = None,
    provider_version: str | None = None,
    idle: bool = False,
    akt_usd: Decimal | float | str | None = None,
    gpu_table: File | None = None,
    via_console: bool = False,
    owner: str | None = None,
    node: str | None = None,
    price_script: str | PathLike[str] | None = None,
    run_embedded_script: bool = False,
    tenant: str | None = None,
    remote: Remote = _ONLY_URLS,
) -> BidReport:
    """Would the provider bid on the SDL, at what price, and if not, why?

    `files` are one SDL or file of orders, and what is known of the provider, in any order.
    Raises `InputError`.
    """
    client, tenant = checked_client(client_version), checked_address(tenant, "--tenant")
    if price_script is not None and run_embedded_script:
        raise usage("give `--price-script` or `--run-embedded-script`, not both")
    choices = Choices(
        provider_version=provider_version,
        idle=idle,
        akt_usd=akt_usd,
        gpu_table=gpu_table,
        owner=owner,
        node=node,
        remote=remote,
    )
    sources = Sources(files, remote, owner)
    deployment = deployment_in(_only_demand(sources), client, via_console)
    known = known_provider(sources, choices)
    if undecided := [each for each in known.findings if each.code is Code.WHICH_PROVIDER]:
        raise InputError(evolve(undecided[0], severity=Severity.ERROR))

    provider, rules = known.provider, known.provider.rules
    if refusals := chain.refusals(deployment.orders, rules):
        raise InputError(*refusals)
    runs_script = price_script is not None or run_embedded_script
    if runs_script:
        provider = with_script(known, price_script, tenant)

    orders = (chain.as_on_chain(each, rules) for each in deployment.orders)
    cases = [Case(decide(each, provider), provider, client, known.table) for each in orders]
    wants_gpus = any(unit.gpus for each in deployment.orders for unit in each.units)
    return BidReport(
        groups=tuple(map(diagnose, cases)),
        findings=(
            *chain.denom_warnings(deployment.orders, rules),
            *deployment.findings,
            *sources.findings,
            *known.findings,
            *(hardware.about_gpus(provider, known.table) if wants_gpus else ()),
            *(hosts.about_hosts(provider, known.table) if wants_gpus else ()),
        ),
        assumptions=(
            *assumptions.about_orders(deployment.orders, rules, client),
            *(assumptions.about_tenant(deployment.orders) if runs_script and not tenant else ()),
            *assumptions.about_provider(provider, idle),
            *assumptions.about_cases(cases),
        ),
        not_checked=assumptions.NOT_CHECKED,
        client=client,
        provider=provider,
        sources=sources.consulted,
    )


def _only_demand(sources: Sources) -> Input:
    demands = [each for each in sources.inputs if each.kind.is_order]
    if len(demands) > 1:
        names = ticked(each.name for each in demands)
        raise usage(f"{names} each hold an SDL or orders; give only one of them", _BID_USAGE)
    if not demands or not sources.about_provider:
        lacking = "no provider file is given" if demands else "no SDL is given"
        message = f"{lacking}; `bid` needs an SDL and a provider file"
        raise sources.lacking(usage(message, _BID_USAGE))
    return demands[0]


def order(
    sdl: File,
    *,
    client_version: str | None = None,
    provider_version: str | None = None,
    via_console: bool = False,
    remote: Remote = _ONLY_URLS,
) -> OrderReport:
    """The orders that an SDL makes. `provider_version` selects the chain. Raises `InputError`."""
    client = checked_client(client_version)
    rules = checked_rules(provider_version) or DEFAULT_PROVIDER
    sources = Sources([sdl], evolve(remote, live=False, kube=False, context=None))
    demands = [each for each in sources.inputs if each.kind.is_order]
    if len(demands) != 1:
        held = listed(each.kind.value for each in sources.inputs)
        remedy = "`akash-sim inventory` shows what is known of a provider"
        raise sources.lacking(usage(f"`order` needs one SDL, and this file holds {held}", remedy))

    deployment = deployment_in(demands[0], client, via_console)
    refusals = chain.refusals(deployment.orders, rules)
    return OrderReport(
        orders=deployment.orders,
        findings=(
            *(evolve(refusal, severity=Severity.WARNING) for refusal in refusals),
            *chain.denom_warnings(deployment.orders, rules),
            *capacity.volume_warnings(deployment.orders, rules),
            *deployment.findings,
            *sources.findings,
        ),
        assumptions=(*assumptions.about_client(client), *assumptions.about_version(rules)),
    )


def inventory(
    *files: File,
    provider_version: str | None = None,
    idle: bool = False,
    akt_usd: Decimal | float | str | None = None,
    gpu_table: File | None = None,
    owner: str | None = None,
    node: str | None = None,
    remote: Remote = _ONLY_URLS,
) -> InventoryReport:
    """What the provider believes that it has. Raises `InputError`."""
    choices = Choices(
        provider_version=provider_version,
        idle=idle,
        akt_usd=akt_usd,
        gpu_table=gpu_table,
        owner=owner,
        node=node,
        remote=remote,
    )
    sources = Sources(files, remote, owner)
    if demands := [each for each in sources.inputs if each.kind.is_order]:
        message = f"`{demands[0].name}` holds {demands[0].kind.value}, and nothing of a provider"
        raise usage(message, "`akash-sim order` shows the orders in it")
    if not sources.about_provider:
        raise sources.lacking(usage("no provider file is given"))

    known = known_provider(sources, choices)
    provider = known.provider
    return InventoryReport(
        provider=provider,
        findings=(
            *sources.findings,
            *known.findings,
            *ram_token.provider_warnings(provider),
            *hardware.about_figures(provider, already=sources.findings),
            *hardware.about_gpus(provider, known.table),
            *hosts.about_hosts(provider, known.table),
        ),
        assumptions=tuple(assumptions.about_provider(provider, idle)),
        sources=sources.consulted,
        gpu_table=known.table,
        snapshot=lambda: write_snapshot(
            known.facts, provider, None if known.table is built_in_table() else known.table, idle
        ),
    )
