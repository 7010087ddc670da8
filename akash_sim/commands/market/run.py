"""Many orders against many providers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from os import PathLike, fspath
from typing import Unpack

from attrs import evolve

from akash_sim.commands.market.cells import cell_of
from akash_sim.commands.market.for_operator import MOST_TRIED, provider_view
from akash_sim.commands.market.for_tenant import order_view
from akash_sim.commands.market.report import MarketOrder, MarketProvider, MarketReport, OrderView
from akash_sim.commands.market.sdl_changes import ChangeSearch
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid import order_slips
from akash_sim.diagnose.bid.ceiling import low_ceiling
from akash_sim.diagnose.quotes import about_history
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.loading.market import LoadedMarket, admitted, load_market, market_of
from akash_sim.loading.newest import under_the_newest
from akash_sim.loading.options import File, Options, OrderOptions
from akash_sim.loading.other_client import with_the_other_client
from akash_sim.loading.progress import Progress, ProgressCounter
from akash_sim.loading.provider import demand_in
from akash_sim.model.finding import Finding, InputError, Severity, usage
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.quotes import Quoter
from akash_sim.sdl import chain
from akash_sim.source.text import Source


def market(
    *files: File,
    progress: Progress | None = None,
    keep: Iterable[str] | str | None = None,
    save: str | PathLike[str] | None = None,
    **options: Unpack[OrderOptions],
) -> MarketReport:
    """Work out which of many providers bids on which order, and which change gains most.

    `files` may be folders. One that cannot be used is left out, with a warning. Raises `InputError`
    if that leaves no order or no provider. `keep` names what no advice may take from a workload.
    `save` is where to write a market snapshot, for which no order is needed.
    """
    shared = Options(keep=keep, **options)
    if save is None:
        return _report(load_market(files, shared, progress), progress)

    from akash_sim.commands.market import saving

    path = saving.checked_path(save)
    loaded = load_market(files, shared, progress, to_save=True)
    report, left_out = _report(loaded, progress), saving.save_snapshot(loaded, path)
    return evolve(report, findings=(*report.findings, *left_out), saved=fspath(save))


def who_bids(
    sdl: str,
    providers: Iterable[Provider],
    *,
    client_version: str | None = None,
    via_console: bool = False,
    trial: bool = False,
    akt_usd: Decimal | float | str | None = None,
    keep: Iterable[str] | str | None = None,
    changes: bool = True,
) -> MarketReport:
    """Answer as `market` does, for an SDL's text and the result of `load_providers`.

    No file is read or written. Each of the report's `by_order` has the ranked `candidates`, and
    `changes` with the edited `sdl`. Without those the answer comes far sooner. Raises `InputError`
    if the SDL is refused.
    """
    providers = tuple(providers)
    if not isinstance(sdl, str) or not all(isinstance(given, Provider) for given in providers):
        raise TypeError("expected the text of an SDL, and the result of `load_providers`")
    if ":" not in sdl:
        raise usage("`who_bids` takes the text of an SDL, and not the name of its file")
    options = Options(
        client_version=client_version,
        via_console=via_console,
        trial=trial,
        akt_usd=akt_usd,
        keep=keep,
    )
    return _report(market_of(Source("deploy.yaml", sdl), providers, options), with_changes=changes)


def _report(
    loaded: LoadedMarket, progress: Progress | None = None, with_changes: bool = True
) -> MarketReport:
    providers = {_seller(provider): provider for provider in loaded.providers}
    simulations = [provider.simulation() for provider in loaded.providers]
    listings = [
        MarketOrder(given.name, order, is_alone=len(deployment.orders) == 1)
        for given, deployment in loaded.deployments
        for order in deployment.orders
    ]
    is_one_tenant = len(loaded.deployments) == 1 and (
        len(listings) == 1 or listings[0].order.is_from_sdl
    )
    only = _only_provider(list(providers), is_one_tenant) if listings else None
    orders = [listing.order for listing in listings]
    quoter = Quoter(loaded.history, orders) if loaded.history else None

    rounds = MOST_TRIED + 2 if only else 0
    steps = ProgressCounter(progress, len(listings) * (1 + rounds))
    cells = tuple(
        tuple(cell_of(simulation.case(listing.order), quoter) for simulation in simulations)
        for listing in steps.counting(listings)
    )
    by_provider = None
    if only:
        by_provider = provider_view(
            only, listings, providers[only], lambda: steps.reach(steps.done + len(listings))
        )
    steps.finish()

    by_order = (
        tuple(_order_views(loaded, listings, providers, quoter, with_changes))
        if is_one_tenant
        else ()
    )
    findings = (
        *(finding for view in by_order for finding in _if_no_price_is_known(view)),
        *loaded.findings,
        *(_about_the_sdl(loaded) if is_one_tenant else ()),
        *(providers[only].merged.findings if only else ()),
        *_where_the_version_matters(providers, orders),
    )
    return MarketReport(
        listings=tuple(listings),
        sellers=tuple(providers),
        cells=cells,
        by_order=by_order,
        by_provider=by_provider,
        findings=tuple(dict.fromkeys(findings)),
        assumptions=tuple(dict.fromkeys(_assumptions(loaded))),
        ages=loaded.ages,
    )


def _if_no_price_is_known(view: OrderView) -> Iterator[Finding]:
    if view.candidates and not any(candidate.cell.asks for candidate in view.candidates):
        yield from low_ceiling(view.listing.order)


def _seller(loaded: LoadedInputs) -> MarketProvider:
    provider = loaded.merged.provider
    name = provider.hostname or provider.owner or loaded.inputs[0].name
    is_offline = loaded.merged.facts.is_offline or provider.components_down
    return MarketProvider(name, provider.owner, is_online=not is_offline)


def _only_provider(sellers: Sequence[MarketProvider], is_one_tenant: bool) -> MarketProvider | None:
    """Return the only provider. Those that are offline count only where a tenant asks."""
    online = [seller for seller in sellers if seller.is_online]
    counting = online if online and not is_one_tenant else sellers
    return counting[0] if len(counting) == 1 else None


def _where_the_version_matters(
    providers: Mapping[MarketProvider, LoadedInputs], orders: Sequence[Order]
) -> Iterator[Finding]:
    for seller, loaded in providers.items():
        for finding in under_the_newest(loaded, orders, Severity.NOTE):
            yield evolve(finding, message=f"at {seller.name}, {finding.message}")


def _order_views(
    loaded: LoadedMarket,
    listings: Sequence[MarketOrder],
    providers: Mapping[MarketProvider, LoadedInputs],
    quoter: Quoter | None,
    with_changes: bool,
) -> Iterator[OrderView]:
    options = loaded.providers[0].options

    def reread(index: int, sdl: Source) -> Order | None:
        try:
            return admitted(sdl, options, loaded.providers).orders[index]
        except InputError:
            return None

    online = {seller: own.simulation() for seller, own in providers.items() if seller.is_online}
    sdl, simulations = loaded.deployments[0][0].own_text, list(online.values())
    for index, listing in enumerate(listings):
        search = (
            ChangeSearch(sdl, partial(reread, index), simulations, options.keep, quoter)
            if sdl and with_changes
            else None
        )
        yield order_view(listing, online, search, quoter)


def _about_the_sdl(loaded: LoadedMarket) -> Iterator[Finding]:
    ((given, deployment),) = loaded.deployments
    simulations = [provider.simulation() for provider in loaded.providers]
    for provider in loaded.providers:
        yield from chain.denom_warnings(deployment.orders, provider.merged.provider.rules)
    yield from order_slips.misspelt_auditors(deployment.orders)
    options = loaded.providers[0].options
    yield from with_the_other_client(deployment.findings, demand_in(given), options, simulations)


def _assumptions(loaded: LoadedMarket) -> Iterator[str]:
    providers = [provider.merged.provider for provider in loaded.providers]
    options, rules = loaded.providers[0].options, providers[0].rules
    orders = [order for _, deployment in loaded.deployments for order in deployment.orders]

    yield from about_history(loaded.history)
    for _, deployment in loaded.deployments:
        yield from assumptions.about_orders(deployment.orders, rules, options.client)
    if len(providers) == 1:
        yield from assumptions.about_provider(providers[0], options.idle)
    else:
        yield from assumptions.about_providers(providers, options.idle)
    if len(orders) > 1:
        yield "each order has the provider to itself: not all of them would fit at once"
