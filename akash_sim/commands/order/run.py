"""Reading an SDL with no provider at hand."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid import capacity, order_slips
from akash_sim.loading.inputs import load
from akash_sim.loading.options import ONLY_URLS, File, Options, Remote, checked_rules, for_orders
from akash_sim.loading.other_client import with_the_other_client
from akash_sim.loading.provider import demand_in
from akash_sim.model.finding import Finding, Report, as_warnings, usage
from akash_sim.model.gpu_table import built_in_table
from akash_sim.model.money import per_block_and_month
from akash_sim.model.order import Order
from akash_sim.model.rules import DEFAULT_PROVIDER, ProviderRules
from akash_sim.model.wording import listed
from akash_sim.records import frozen
from akash_sim.sdl import chain


@frozen(kw_only=True)
class OrderReport(Report):
    """What `order` answers: an order for each placement group."""

    orders: tuple[Order, ...]
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...]


def order(
    sdl: File,
    *,
    client_version: str | None = None,
    provider_version: str | None = None,
    via_console: bool = False,
    trial: bool = False,
    akt_usd: Decimal | float | str | None = None,
    remote: Remote = ONLY_URLS,
) -> OrderReport:
    """Return the SDL's orders. `provider_version` selects the chain. Raises `InputError`."""
    options = Options(
        client_version=client_version,
        via_console=via_console,
        trial=trial,
        akt_usd=akt_usd,
        remote=for_orders(remote),
    )
    rules = checked_rules(provider_version) or DEFAULT_PROVIDER
    loaded = load([sdl], options)
    if len(loaded.demands) != 1:
        held = listed(given.kind.value for given in loaded.inputs)
        remedy = "`akash-sim inventory` shows what is known of a provider"
        raise loaded.missing_input(
            usage(f"`order` needs one SDL, and this file holds {held}", remedy)
        )

    deployment = loaded.deployment
    refusals = chain.refusals(deployment.orders, rules)
    return OrderReport(
        orders=tuple(
            loaded.with_origin(order, client_version=client_version) for order in deployment.orders
        ),
        findings=(
            *as_warnings(refusals),
            *chain.denom_warnings(deployment.orders, rules),
            *capacity.volume_warnings(deployment.orders, rules),
            *dict.fromkeys(order_slips.misspelt_models(deployment.orders, built_in_table())),
            *order_slips.misspelt_auditors(deployment.orders),
            *with_the_other_client(deployment.findings, demand_in(loaded.demands[0]), options),
            *loaded.findings,
        ),
        assumptions=(
            *_as_converted(deployment.orders, options, rules),
            *assumptions.about_client(options.client),
            *assumptions.about_version(rules),
        ),
    )


def _as_converted(orders: Sequence[Order], options: Options, rules: ProviderRules) -> Iterator[str]:
    """Say what becomes of a ceiling in uakt, where Console's rate is given."""
    for order in orders if options.console and options.akt_usd else ():
        if (sent := chain.as_on_chain(order, rules)) is not order:
            ceiling = per_block_and_month(sent.ceiling, akt_usd=None)
            yield f"Console sends `{order.name}` with a ceiling of {ceiling}"
