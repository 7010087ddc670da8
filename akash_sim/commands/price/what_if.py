"""Two changes that an operator can ask about: more nodes, and other prices."""

from decimal import Decimal
from statistics import median

from attrs import evolve

from akash_sim.commands.price.quoting import standing_for
from akash_sim.commands.price.replay import Takings
from akash_sim.diagnose.hardware.spelling import advertising
from akash_sim.diagnose.quotes import monthly
from akash_sim.engine.stock_script import mapped_rate
from akash_sim.loading.provider import LoadedProvider
from akash_sim.model.attributes import unmet
from akash_sim.model.finding import usage
from akash_sim.model.fix import Configure, Proposal, Safety, Side
from akash_sim.model.gpu import GpuKey, keys_of
from akash_sim.model.money import HOURS_PER_MONTH, plain
from akash_sim.model.provider import Provider, Rate, StockScript
from akash_sim.quotes import Quoter

# Advice stays near today's prices: rivals would answer a deep cut, and tenants a steep rise.
_ADVISED = range(70, 126)
_FEWEST_CHOICES = 20
_SURE_ENOUGH, _WORTH_IT = 0.9, 1.05


def with_nodes(own: LoadedProvider, added: Provider, quoter: Quoter) -> tuple[Provider, list[str]]:
    """Return the provider with more nodes and their cards on sale, and what that assumes."""
    provider, cluster = own.provider, own.provider.cluster
    nodes = [evolve(node, name=f"new {node.name}") for node in added.cluster.included_nodes]
    cards = dict.fromkeys(evolve(card, count=None) for node in nodes for card in node.cards)
    keys = unmet(
        tuple(advertising(key) for card in cards for key in keys_of(card)),
        provider.known_attributes,
    )
    grown = evolve(
        provider,
        attributes=(*provider.known_attributes, *keys),
        cluster=evolve(cluster, nodes=(*cluster.known_nodes, *nodes), totals=None),
    )
    assumed = ["the new cards are advertised"] if keys else []
    if not isinstance(script := provider.pricing, StockScript):
        return grown, assumed

    rates = {
        **script.gpus,
        **(added.pricing.gpus if isinstance(added.pricing, StockScript) else {}),
    }
    for card in cards:
        key = GpuKey(card.vendor, card.model, card.ram, card.interface)
        if not mapped_rate(key, evolve(script, gpus=rates)):
            usd = _going_rate(key, grown, quoter)
            rates[card.model] = Rate(card.model, usd)
            assumed.append(f"the new {card.model} costs ${usd:,} a month, the middle of the market")
    return evolve(grown, pricing=evolve(script, gpus=rates)), assumed


def _going_rate(key: GpuKey, provider: Provider, quoter: Quoter) -> Decimal:
    standing = standing_for(evolve(key, interface=None), provider, quoter)
    quotes = (offer.quote for offer in standing.others)
    prices = [
        (monthly(quote.low) + monthly(quote.high)) / 2
        for quote in quotes
        if quote.low and quote.high
    ]
    if not prices and standing.market:
        prices = [(standing.market.low + standing.market.high) / 2 * HOURS_PER_MONTH]
    if not prices:
        remedy = (
            f'add `price_target_gpu_mappings: "{key.model}=DOLLARS"` to the file of `--add-node`'
        )
        raise usage(f"neither your values nor the market has a price for the {key.model}", remedy)
    return round(median(prices), 0)


def better_level(draws: dict[int, list[Takings]], choices: int) -> int | None:
    """Return the level that earns most, if it beats today's prices in nearly every draw."""

    def earned(percent: int) -> float:
        return median(draw.usd for draw in draws[percent])

    def is_better(percent: int) -> bool:
        pairs = list(zip(draws[percent], draws[100], strict=True))
        ahead = sum(new.usd > old.usd for new, old in pairs)
        return ahead >= _SURE_ENOUGH * len(pairs) and earned(percent) > _WORTH_IT * earned(100)

    better = [percent for percent in draws if percent in _ADVISED and is_better(percent)]
    return max(better, key=earned, default=None) if choices >= _FEWEST_CHOICES else None


def repricing(script: StockScript, percent: int) -> Proposal:
    """Propose to write every target of the stock script at a share of what it is."""

    def scaled(rate: Rate) -> str:
        return plain(round((rate.usd or Decimal(0)) * percent / 100, 4))

    targets = script.cpu, script.memory, *script.storage.values(), script.endpoint, script.ip
    changes = [Configure(rate.name, scaled(rate)) for rate in targets]
    if script.gpus:
        mappings = ",".join(f"{name}={scaled(rate)}" for name, rate in script.gpus.items())
        changes.append(Configure("price_target_gpu_mappings", mappings))
    title = f"{'raise' if percent > 100 else 'lower'} every price by {abs(percent - 100)}%"
    return Proposal(title, Side.OPERATOR, Safety.UNSAFE, tuple(changes))
