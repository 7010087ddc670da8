"""Many orders against many providers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Unpack

from attrs import evolve

from akash_sim.commands.market.cells import cell_of
from akash_sim.commands.market.for_operator import MOST_TRIED, provider_view
from akash_sim.commands.market.for_tenant import order_view
from akash_sim.commands.market.report import MarketOrder, MarketProvider, MarketReport, OrderView
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid import order_slips
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.loading.market import LoadedMarket, admitted, load_market
from akash_sim.loading.newest import under_the_newest
from akash_sim.loading.options import File, Options, OrderOptions
from akash_sim.loading.progress import Progress, ProgressCounter
from akash_sim.model.finding import Finding, InputError, Severity
from akash_sim.model.money import UACT
from akash_sim.model.order import Order
from akash_sim.model.wording import counted
from akash_sim.sdl import chain
from akash_sim.source.text import Source


def market(
    *files: File, progress: Progress | None = None, **options: Unpack[OrderOptions]
) -> MarketReport:
    """Work out which of many providers bids on which order, and which change gains most.

    `files` may be folders. One that cannot be used is left out, with a warning. Raises `InputError`
    if that leaves no order or no provider.
    """
    loaded = load_market(files, Options(**options))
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
    only = _only_provider(list(providers), is_one_tenant)

    rounds = MOST_TRIED + 2 if only else 0
    steps = ProgressCounter(progress, len(listings) * (1 + rounds))
    cells = tuple(
        tuple(cell_of(simulation.case(listing.order)) for simulation in simulations)
        for listing in steps.counting(listings)
    )
    by_provider = None
    if only:
        by_provider = provider_view(
            only, listings, providers[only], lambda: steps.reach(steps.done + len(listings))
        )
    steps.finish()

    findings = (
        *loaded.findings,
        *(_about_the_sdl(loaded) if is_one_tenant else ()),
        *(providers[only].merged.findings if only else ()),
        *_where_the_version_matters(providers, [listing.order for listing in listings]),
    )
    return MarketReport(
        listings=tuple(listings),
        sellers=tuple(providers),
        cells=cells,
        by_order=tuple(_order_views(loaded, listings, providers)) if is_one_tenant else (),
        by_provider=by_provider,
        findings=tuple(dict.fromkeys(findings)),
        assumptions=tuple(dict.fromkeys(_assumptions(loaded))),
    )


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
) -> Iterator[OrderView]:
    def reread(index: int, sdl: Source) -> Order | None:
        try:
            return admitted(sdl, loaded.providers[0].options, loaded.providers).orders[index]
        except InputError:
            return None

    online = {seller: own.simulation() for seller, own in providers.items() if seller.is_online}
    ((given, _),) = loaded.deployments
    for index, listing in enumerate(listings):
        yield order_view(listing, online, given.own_text, partial(reread, index))


def _about_the_sdl(loaded: LoadedMarket) -> Iterator[Finding]:
    ((_, deployment),) = loaded.deployments
    for provider in loaded.providers:
        yield from chain.denom_warnings(deployment.orders, provider.merged.provider.rules)
    yield from order_slips.misspelt_auditors(deployment.orders)
    yield from deployment.findings


def _assumptions(loaded: LoadedMarket) -> Iterator[str]:
    providers = [provider.merged.provider for provider in loaded.providers]
    options, rules = loaded.providers[0].options, providers[0].rules
    orders = [order for _, deployment in loaded.deployments for order in deployment.orders]

    if foreign := [order for order in orders if not rules.takes_denom(order.denom)]:
        count = counted(len(foreign), "order")
        yield f"another denomination is sent as {UACT}, as Console does ({count})"
    for _, deployment in loaded.deployments:
        on_chain = [chain.as_on_chain(order, rules) for order in deployment.orders]
        yield from assumptions.about_orders(on_chain, rules, options.client)
    if len(providers) == 1:
        yield from assumptions.about_provider(providers[0], options.idle)
    else:
        yield from assumptions.about_providers(providers, options.idle)
    if len(orders) > 1:
        yield "each order has the provider to itself: not all of them would fit at once"
