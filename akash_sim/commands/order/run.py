"""Reading an SDL with no provider at hand."""

from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid import capacity, order_slips
from akash_sim.loading.inputs import load
from akash_sim.loading.options import ONLY_URLS, File, Options, Remote, checked_rules, for_orders
from akash_sim.model.finding import Finding, Report, as_warnings, usage
from akash_sim.model.gpu_table import built_in_table
from akash_sim.model.order import Order
from akash_sim.model.rules import DEFAULT_PROVIDER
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
    remote: Remote = ONLY_URLS,
) -> OrderReport:
    """Return the SDL's orders. `provider_version` selects the chain. Raises `InputError`."""
    options = Options(
        client_version=client_version, via_console=via_console, remote=for_orders(remote)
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
            *deployment.findings,
            *loaded.findings,
        ),
        assumptions=(*assumptions.about_client(options.client), *assumptions.about_version(rules)),
    )
