"""Quotes from every provider for an order, and an operator's prices beside them."""

from collections.abc import Iterator
from decimal import Decimal

from attrs import evolve

from akash_sim.commands.price.report import ProviderQuote, QuotedOrder, Standing
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.engine import decide
from akash_sim.model.attributes import Attribute
from akash_sim.model.gpu import GpuKey, card_names, model_in
from akash_sim.model.limits import MAX_UNIT_PRICE
from akash_sim.model.money import UACT, Coin
from akash_sim.model.order import Endpoint, EndpointKind, Order, Unit, Volume
from akash_sim.model.provider import Provider
from akash_sim.model.quantity import GI, MI
from akash_sim.quotes import Quoter

_PLAIN = "2 CPUs, 4Gi of memory and 20Gi of disk"


def quoted(order: Order, quoter: Quoter) -> QuotedOrder:
    hosts = quoter.history.hosts
    quotes = (
        ProviderQuote(owner, hosts.get(owner, owner), quoter.quote(order, owner))
        for owner in quoter.providers
    )
    return QuotedOrder(
        order=order,
        quotes=tuple(sorted(quotes, key=_cheapest_first)),
        market=quoter.card_price(order),
    )


def _cheapest_first(offer: ProviderQuote) -> tuple[bool, Decimal]:
    low, high = offer.quote.low, offer.quote.high
    return low is None, low.amount + high.amount if low and high else Decimal(0)


def standings(hardware: Hardware, quoter: Quoter) -> Iterator[Standing]:
    """Yield the provider's standing for each of its cards, and for an order with none."""
    for key in (*_cards_on_sale(hardware), None):
        yield standing_for(key, hardware.provider, quoter)


def standing_for(key: GpuKey | None, provider: Provider, quoter: Quoter) -> Standing:
    order = _small_order(key)
    others = (offer for offer in quoted(order, quoter).quotes if offer.provider != provider.owner)
    return Standing(
        title=f"one {card_names((key,))}" if key else _PLAIN,
        gpus=order.units[0].gpus,
        price=decide(order, evolve(provider, cluster=provider.cluster.idle())).price,
        others=tuple(offer for offer in others if offer.quote.low),
        market=quoter.card_price(order),
    )


def _cards_on_sale(hardware: Hardware) -> list[GpuKey]:
    keys = [GpuKey(card.vendor, card.model, card.ram) for card in hardware.cards_for_sale]
    advertised = (model_in(attribute.key) for attribute in hardware.provider.known_attributes)
    return list(dict.fromkeys(keys or (GpuKey("nvidia", model) for model in advertised if model)))


def _small_order(key: GpuKey | None) -> Order:
    """Return a plain order, or one for a card with next to nothing else, as Console's bot makes."""
    cpu, memory, disk = (100, 256 * MI, 256 * MI) if key else (2000, 4 * GI, 20 * GI)
    unit = Unit(
        id=1,
        count=1,
        price=Coin(Decimal(MAX_UNIT_PRICE), UACT),
        cpu=cpu,
        memory=memory,
        volumes=(Volume("default", disk),),
        gpus=1 if key else 0,
        gpu_attributes=(Attribute(str(key), "true"),) if key else (),
        endpoints=(Endpoint(EndpointKind.SHARED_HTTP),),
    )
    return Order("probe", (unit,))
