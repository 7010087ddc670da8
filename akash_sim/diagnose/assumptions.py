"""What a result rests on beyond its inputs, and what no input can show."""

from collections.abc import Iterator, Sequence

from akash_sim.diagnose.bid.case import Case
from akash_sim.model.cluster import UNLIMITED, Exclusion, Node, Resource, Supply
from akash_sim.model.decision import Gate, Status
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.money import UACT, UAKT
from akash_sim.model.order import Order, Window
from akash_sim.model.provider import Provider, StockScript
from akash_sim.model.rules import DEFAULT_PROVIDER, TODAYS_CLIENT, ClientRules, ProviderRules
from akash_sim.model.wording import counted, listed

NOT_CHECKED = ("wallet balance", "RPC node", "certificates", "other providers' bids")


def bid_conditions(case: Case) -> list[str]:
    """Return what must be so for a bid to come."""
    down = (f"{component.value} runs again" for component in case.provider.components_down)
    return [*down, *assumed_room(case)]


def assumed_room(case: Case) -> list[str]:
    """Return what a bid depends on, where the inputs leave out a figure that it draws on."""
    supplies = list(_supplies_drawn_on(case))
    no_total = dict.fromkeys(name for name, supply in supplies if supply.allocatable is None)
    no_usage = dict.fromkeys(name for name, supply in supplies if supply.allocated is None)
    idle = [name for name in no_usage if name not in no_total]

    conditions = []
    if no_total:
        verb = "has" if len(no_total) == 1 else "have"
        conditions.append(f"{listed(no_total, most=3)} {verb} room")
    if idle:
        verb = "is" if len(idle) == 1 else "are"
        conditions.append(f"{listed(idle, most=3)} {verb} idle")
    return conditions


def _supplies_drawn_on(case: Case) -> Iterator[tuple[str, Supply]]:
    cluster = case.provider.cluster
    for placement in case.decision.placements:
        for visit in (visit for visit in placement.stops if visit.placed):
            node = visit.node
            for resource in placement.need.amounts:
                yield node.name, node.supplies[resource]
            has_uncounted = any(card.count is None for card in node.cards)
            takes_several = placement.need.unit.gpus * visit.placed > 1
            if len(node.cards) > 1 and has_uncounted and takes_several:
                yield node.name, Supply()  # how its GPUs divide among its cards is left out
        if not isinstance(cluster.pools, Missing):
            for storage_class in placement.need.storage_classes:
                yield f"the {storage_class} pool", cluster.pools[storage_class]
    if case.order.leased_ips and not isinstance(cluster.leased_ips, Missing):
        yield "the IP pool", cluster.leased_ips


def about_orders(orders: Sequence[Order], rules: ProviderRules, client: ClientRules) -> list[str]:
    """Return what is assumed of orders, which must be given as their file has them."""
    assumed: list[str] = []
    denoms = sorted({order.denom for order in orders if not rules.takes_denom(order.denom)})
    if not orders[0].is_from_sdl:
        assumed += (f"{denom} is taken as {UACT}" for denom in denoms)
        if states := {str(order.state) for order in orders if order.state not in (None, "open")}:
            assumed.append(f"every order is open, though the file says {listed(sorted(states))}")
        return assumed
    console = orders[0].via_console
    for denom in denoms:
        if console and console.akt_usd and denom == UAKT:
            assumed.append(f"Console turns {UAKT} into {UACT} at ${console.akt_usd} an AKT")
        else:
            to_convert = "; `--akt-usd` converts it" if console and denom == UAKT else ""
            assumed.append(f"the SDL's {denom} is taken as the same amount of {UACT}{to_convert}")
    if any(order.signed_by.by_console for order in orders):
        assumed.append("Console adds its auditor to `anyOf`")
    if console and console.is_trial:
        assumed.append("a free trial, whose deployments Console closes after 24 hours")
    return assumed + about_client(client)


def about_tenant(orders: Sequence[Order]) -> list[str]:
    if all(order.id for order in orders):
        return []
    return ["the price script treats all tenants alike: no --tenant is given"]


def about_client(client: ClientRules) -> list[str]:
    if client.version == client.preset:
        return []
    preset = "today's client" if client.preset == TODAYS_CLIENT.preset else client.preset
    return [f"client {client.version} behaves like {preset}"]


def about_version(rules: ProviderRules) -> list[str]:
    if rules.version == rules.preset:
        return []
    return [f"provider {rules.version} behaves like {rules.preset}"]


def about_settings(provider: Provider) -> list[str]:
    assumed = about_version(provider.rules)
    if isinstance(provider.pricing, StockScript) and provider.pricing.assumed:
        script = provider.pricing
        rates = (script.cpu, script.memory, *script.storage.values(), *script.gpus.values())
        which = "" if any(rate.span for rate in rates) else " at its default rates"
        assumed.append(f"the stock price script{which}, as no file names one")
    return assumed


def about_provider(provider: Provider, idle: bool) -> list[str]:
    assumed = about_settings(provider)
    nodes = provider.cluster.included_nodes
    if Gap.HELM_VALUES in provider.gaps and (nodes or provider.cluster.totals):
        assumed.append("no overcommit, as no Helm values are given")
    if idle:
        assumed.append("nothing is in use, as --idle asks")
    only_free = [node for node in nodes if Gap.TOTALS in node.gaps]
    if only_free and provider.rules.inventory_operator:
        assumed.append("these rules, though the status is that of a provider such as 0.4.6")
    if idle and only_free:
        assumed.append(f"what is free is all there is on {_names(only_free, nodes)}")

    lacking = [node for node in nodes if _left_out(node)]
    if lacking:
        resources = {resource for node in lacking for resource in _left_out(node)}
        what = listed(resource.value for resource in Resource if resource in resources)
        assumed.append(f"enough {what} on {_names(lacking, nodes)}")
    unused = [node for node in nodes if node.supplies[Resource.CPU].allocated is None]
    if unused:
        assumed.append(f"no load on {_names(unused, nodes)}, as no usage is given")

    pools = provider.cluster.pools
    for name, pool in () if isinstance(pools, Missing) else pools.items():
        if pool.allocatable is None or pool.allocated is None:
            state = "has room" if pool.allocatable is None else "is idle"
            assumed.append(f"the {name} pool {state}: its figures are not all given")
    return assumed


def about_providers(providers: Sequence[Provider], idle: bool) -> list[str]:
    """Return what is assumed of a market's providers. Naming their nodes would say too much."""
    assumed = [text for provider in providers for text in about_version(provider.rules)]
    if unstated := sum(provider.rules is DEFAULT_PROVIDER for provider in providers):
        version = DEFAULT_PROVIDER.version
        assumed.append(f"version {version} for {counted(unstated, 'provider')}, as none is given")
    if no_values := sum(Gap.HELM_VALUES in provider.gaps for provider in providers):
        assumed.append(f"no overcommit at {counted(no_values, 'provider')} without Helm values")
    if any(_left_out(node) for provider in providers for node in provider.cluster.included_nodes):
        assumed.append("a figure that a provider file leaves out is enough")
    if idle:
        assumed.append("nothing is in use, as --idle asks")
    return assumed


def _left_out(node: Node) -> list[Resource]:
    return [resource for resource, supply in node.supplies.items() if supply.allocatable is None]


def _names(some: Sequence[Node], nodes: Sequence[Node]) -> str:
    if len(some) == len(nodes) > 1:
        return "every node"
    return listed((node.name for node in some), most=3)


def about_cases(cases: Sequence[Case]) -> list[str]:
    """Return what these very decisions assume: of mounts, and of rules that were only read."""
    assumed = []
    unstated = dict.fromkeys(
        visit.node.name
        for case in cases
        for placement in case.decision.placements
        for visit in placement.stops
        if visit.placed and placement.need.storage_classes and visit.node.storage_classes is None
    )
    if unstated:
        assumed.append(f"every pool can be mounted on {listed(unstated, most=3)}")
    if topics := dict.fromkeys(topic for case in cases for topic in _rules_only_read(case)):
        assumed.append(f"these rules are as read from the source, not recorded: {listed(topics)}")
    return assumed


def _rules_only_read(case: Case) -> Iterator[str]:
    """Name the rules that bear on this outcome, and that no recording of a provider confirms."""
    order, provider, rules = case.order, case.provider, case.provider.rules
    cluster = provider.cluster
    if order.tee and rules.tee:
        yield "TEE overhead"
    if any(unit.interconnect_group is not None for unit in order.units):
        yield "interconnect placement"
    offers_window = isinstance(provider.reclamation_window, Window) and rules.reclamation
    if order.reclamation or offers_window:
        yield "reclamation"
    if case.decision.step(Gate.CHAIN_BID).status is Status.FAIL:
        yield "the chain's checks on a bid"
    if rules.cpu_architecture and any(unit.cpu_attributes for unit in order.units):
        yield "CPU architecture"
    has_tainted = any(node.exclusion is Exclusion.TAINTED for node in cluster.known_nodes)
    if rules.inventory_operator and has_tainted:
        yield "leaving out tainted nodes"
    is_overdrawn = isinstance(cluster.leased_ips, Supply) and cluster.leased_ips.is_overdrawn
    if order.leased_ips and is_overdrawn and not rules.free_ips_wrap:
        yield "an overdrawn IP pool"
    supplies = (supply for node in cluster.included_nodes for supply in node.supplies.values())
    if any(supply.allocatable == UNLIMITED or (supply.allocatable or 0) < 0 for supply in supplies):
        yield "a negative allocatable"
