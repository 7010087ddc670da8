"""Many orders against many providers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Unpack

from attrs import evolve

from akash_sim.api.demand import as_skipped, demand_in
from akash_sim.api.known import Known
from akash_sim.api.many_sources import ManySources
from akash_sim.api.options import Choices, File, PricedOptions, checked_client, usage
from akash_sim.api.progress import Progress, Steps
from akash_sim.api.workbench import Workbench
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid import order_slips
from akash_sim.fixes.search import Edited
from akash_sim.inputs.merge.providers import Dossier
from akash_sim.inputs.read import Input
from akash_sim.marketplace import cell_of
from akash_sim.marketplace.for_operator import MOST_TRIED, Operator, provider_view
from akash_sim.marketplace.for_tenant import order_view
from akash_sim.marketplace.order_lists import each_order_once
from akash_sim.model.finding import Code, Finding, InputError, Note, Severity
from akash_sim.model.market import Listing, MarketReport, OrderView, Seller
from akash_sim.model.money import UACT
from akash_sim.model.order import Order
from akash_sim.model.rules import ClientRules, ProviderRules
from akash_sim.model.wording import counted
from akash_sim.records import frozen
from akash_sim.sdl import Deployment, chain
from akash_sim.simulation import Demand, Simulation, deployment_of
from akash_sim.source.text import Source

_AT_ODDS = {  # the faults that leaving out one file cures, each with its remedy
    Code.CONFLICT: "give only the file that is right",
    Code.WHICH_PROVIDER: "give the provider's address as `from` in its values, or with `--owner`",
}
_ONLY_ITS_FILES = "give only that provider's files"
_TO_LIST_PROVIDERS = Note("give provider files or lists, or take Console's list with `--live`")


def market(
    *files: File,
    client_version: str | None = None,
    via_console: bool = False,
    progress: Progress | None = None,
    **options: Unpack[PricedOptions],
) -> MarketReport:
    """Of many providers and orders, who bids on what, and which change gains most?

    `files` may be folders. One that cannot be used is left out, with a warning. Raises `InputError`
    if that leaves no order or no provider.
    """
    client, choices = checked_client(client_version), Choices(**options)
    sources = ManySources(files, choices.remote, choices.owner)
    stalls = list(_stalls(sources, choices, client))
    reader = _Reader(client, via_console, [stall.simulation for stall in stalls])
    deployments = reader.deployments(sources)
    listings = [
        Listing(given.name, order, is_alone=len(deployment.orders) == 1)
        for given, deployment in deployments
        for order in deployment.orders
    ]
    if not listings:
        raise sources.lacking(usage("no SDL or order is given", "`market` needs at least one"))
    if not stalls:
        raise sources.lacking(usage("no provider is given", _TO_LIST_PROVIDERS))

    orders = [listing.order for listing in listings]
    is_one_tenant = len(deployments) == 1 and (len(orders) == 1 or orders[0].is_from_sdl)
    only = _the_only(stalls, is_one_tenant)
    rounds = MOST_TRIED + 2 if only else 0
    steps = Steps(progress, len(listings) * (1 + rounds))
    cells = tuple(
        tuple(cell_of(stall.simulation.case(listing.order)) for stall in stalls)
        for listing in steps.counting(listings)
    )
    by_provider = None
    if only:
        operator = only.operator(lambda: steps.reach(steps.done + len(listings)))
        by_provider = provider_view(only.seller, listings, operator)
    steps.finish()

    about_the_sdl = [
        *(each for stall in stalls for each in chain.denom_warnings(tuple(orders), stall.rules)),
        *order_slips.misspelt_auditors(orders),
        *deployments[0][1].findings,
    ]
    findings = (
        *sources.findings,
        *(about_the_sdl if is_one_tenant else ()),
        *(only.known.findings if only else ()),
    )
    return MarketReport(
        listings=tuple(listings),
        sellers=tuple(stall.seller for stall in stalls),
        cells=cells,
        by_order=tuple(reader.views(deployments[0][0], listings, stalls)) if is_one_tenant else (),
        by_provider=by_provider,
        findings=tuple(dict.fromkeys(findings)),
        assumptions=tuple(dict.fromkeys(_assumptions(deployments, stalls, choices))),
    )


@frozen
class _Stall:
    """One provider, with the inputs that tell of it."""

    seller: Seller
    workbench: Workbench
    known: Known
    simulation: Simulation

    @property
    def rules(self) -> ProviderRules:
        return self.known.provider.rules

    def operator(self, each_round: Callable[[], None]) -> Operator:
        files = self.workbench.editable({})

        def upgraded(edited: Edited) -> Simulation | None:
            try:
                known = self.workbench.known(edited, registered=files.attributes)
            except InputError:
                return None
            return known.simulation(self.simulation.client)

        return Operator(
            simulation=self.simulation, files=files, upgraded=upgraded, each_round=each_round
        )


def _the_only(stalls: Sequence[_Stall], is_one_tenant: bool) -> _Stall | None:
    """Those that are offline do not count, unless it is a tenant who asks about a list."""
    online = [each for each in stalls if each.seller.is_online]
    counting = online if online and not is_one_tenant else stalls
    return counting[0] if len(counting) == 1 else None


def _stalls(sources: ManySources, choices: Choices, client: ClientRules) -> Iterator[_Stall]:
    dossiers, strays = sources.dossiers(choices.owner)
    for given, why in strays:
        sources.skipped.append(as_skipped(given.name, Finding(Code.WHICH_PROVIDER, why)))
    if choices.owner and dossiers:
        dossiers = [_chosen(dossiers, choices.owner, sources)]
    if len(dossiers) > 1 and (choices.price_script or choices.run_embedded_script):
        has_address = any(each.owner for each in dossiers)
        remedy = "choose it with `--owner ADDRESS`" if has_address else _ONLY_ITS_FILES
        raise usage("a price script is that of one provider", remedy)

    whole = Workbench(sources, choices)
    for dossier in dossiers:
        try:
            workbench, known = _reconciled(dossier, whole, sources)
        except InputError as error:
            if len(dossiers) == 1 or error.findings[0].code is Code.USAGE:
                raise
            sources.at_odds.append(as_skipped(_name(dossier), error.findings[0]))
            continue
        provider = known.provider
        is_online = all(each.code is not Code.PROVIDER_OFFLINE for each in known.findings)
        seller = Seller(provider.hostname or _name(dossier), provider.owner, is_online)
        yield _Stall(seller, workbench, known, known.simulation(client))


def _chosen(dossiers: Sequence[Dossier], owner: str, sources: ManySources) -> Dossier:
    if found := next((each for each in dossiers if each.owner == owner), None):
        return found
    if any(each.owner for each in dossiers):
        raise sources.lacking(usage(f"no input tells of {owner}"))
    if len(dossiers) > 1:
        message = f"`--owner` cannot choose: none of the {len(dossiers)} providers has an address"
        raise usage(message, f"{_ONLY_ITS_FILES}, or put its address in its values as `from`")

    # As in `bid`, the address is taken to be that of the only provider, and looked up in lists.
    if not dossiers[0].lists:
        message = "`--owner` changes nothing: there is one provider, and no input names an address"
        sources.skipped.append(Finding(Code.IGNORED, message, severity=Severity.WARNING))
    return dossiers[0]


def _reconciled(
    dossier: Dossier, whole: Workbench, sources: ManySources
) -> tuple[Workbench, Known]:
    """Without each file that is at odds with the others. Raises `InputError` if that is no cure."""
    inputs = dossier.inputs
    while True:
        workbench = whole.of_one_provider(inputs, dossier.owner)
        try:
            known = workbench.known({})
            known.require_one_provider()
        except InputError as error:
            fault = error.findings[0]
            blamed = fault.span.source.name if fault.span and fault.code in _AT_ODDS else None
            others = [each for each in inputs if each.name != blamed]
            if not blamed or not others or len(others) == len(inputs):
                raise
            warning = as_skipped(blamed, fault)
            sources.at_odds.append(evolve(warning, help=[_AT_ODDS[fault.code]]))
            inputs = others
        else:
            return workbench, known


def _name(dossier: Dossier) -> str:
    return dossier.owner or dossier.inputs[0].name


@frozen
class _Reader:
    """The tenant's side."""

    client: ClientRules
    via_console: bool
    simulations: Sequence[Simulation]

    def deployments(self, sources: ManySources) -> list[tuple[Input, Deployment]]:
        found = []
        demands, repeats = each_order_once(each for each in sources.inputs if each.kind.is_order)
        sources.skipped += repeats
        for given in demands:
            try:
                found.append((given, self._admitted(demand_in(given))))
            except InputError as error:
                if len(demands) == 1:
                    raise
                sources.skipped.append(as_skipped(given.name, error.findings[0]))
        return found

    def _admitted(self, demand: Demand) -> Deployment:
        """There is one chain, and the first provider's version says which."""
        deployment = deployment_of(demand, self.client, self.via_console)
        if self.simulations:
            self.simulations[0].admit(deployment.orders)
        return deployment

    def views(
        self, given: Input, listings: Sequence[Listing], stalls: Sequence[_Stall]
    ) -> Iterator[OrderView]:
        online = {each.seller: each.simulation for each in stalls if each.seller.is_online}
        for index, listing in enumerate(listings):
            yield order_view(listing, online, given.own_text, partial(self._reread, index))

    def _reread(self, index: int, sdl: Source) -> Order | None:
        try:
            return self._admitted(sdl).orders[index]
        except InputError:
            return None


def _assumptions(
    deployments: Sequence[tuple[Input, Deployment]], stalls: Sequence[_Stall], choices: Choices
) -> Iterator[str]:
    first = stalls[0]
    orders = [order for _, deployment in deployments for order in deployment.orders]
    foreign = [order for order in orders if not first.rules.takes_denom(order.denom)]
    if foreign:
        count = counted(len(foreign), "order")
        yield f"another denomination is sent as {UACT}, as Console does ({count})"
    for _, deployment in deployments:
        on_chain = [chain.as_on_chain(order, first.rules) for order in deployment.orders]
        yield from assumptions.about_orders(on_chain, first.rules, first.simulation.client)
    if len(stalls) == 1:
        yield from assumptions.about_provider(first.known.provider, choices.idle)
    else:
        yield from assumptions.about_providers([e.known.provider for e in stalls], choices.idle)
    if len(deployments) > 1 or len(deployments[0][1].orders) > 1:
        yield "each order has the provider to itself: not all of them would fit at once"
