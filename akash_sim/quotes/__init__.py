"""Prices learnt from bids. Learning needs NumPy; quoting from what was learnt needs nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice, product

from attrs import evolve, field

from akash_sim.diagnose.bid.case import Case, keys_suited
from akash_sim.engine.gpus import intended_keys, may_suit
from akash_sim.model.gpu import ANY_MODEL, Card, GpuKey
from akash_sim.model.history import SECONDS_PER_BLOCK, Bid, History
from akash_sim.model.missing import Missing
from akash_sim.model.order import Order, Unit
from akash_sim.model.quote import Basis, CardPrice, LearntPrices, Quote
from akash_sim.model.shape import card_in, shape_of
from akash_sim.quotes.estimate import estimate_for
from akash_sim.records import frozen

_MOST_CHOICES = 64  # of cards, over all the units of an order


@frozen(eq=False)
class Quoter:
    """The quotes that a market's past allows. A provider is learnt when it is first asked for."""

    history: History
    orders: Sequence[Order] = ()  # behind some of the bids, which then show overcommit
    _learnt: dict[str, LearntPrices | None] = field(factory=dict, init=False)

    @cached_property
    def _bids(self) -> dict[str, list[Bid]]:
        by_provider = defaultdict(list)
        for bid in self.history.bids:
            by_provider[bid.provider].append(bid)
        return dict(by_provider)

    @property
    def providers(self) -> list[str]:
        return sorted({*self._bids, *self.history.learnt})

    def learnt(self, provider: str) -> LearntPrices | None:
        if provider not in self._learnt:
            self._learnt[provider] = self._learn(provider)
        return self._learnt[provider]

    def _learn(self, provider: str) -> LearntPrices | None:
        saved, bids = self.history.learnt.get(provider), self._bids.get(provider)
        if not bids or (saved and bids[-1].height <= self.history.learnt_until):
            return saved  # it was learnt from more bids than a snapshot keeps

        from akash_sim.quotes.learning import learn

        orders = {order.id: order for order in (*self.history.orders(), *self.orders)}
        return learn(bids, orders)

    def for_case(self, case: Case) -> Quote | None:
        """Return the quote for an order at a provider, unless its own price is known."""
        decision, owner = case.decision, case.provider.owner
        if decision.price or case.provider.pricing is not Missing.PRICING or owner is None:
            return None
        if decision.offer:
            cards = {offer.unit.id: [offer.gpu] for offer in decision.offer if offer.gpu}
        elif isinstance(case.cards, Missing):
            cards = {}
        else:
            cards = {unit.id: keys_suited(unit, case.cards) for unit in case.order.units}
        return self.quote(case.order, owner, cards)

    def quote(
        self, order: Order, provider: str, cards: dict[int, list[GpuKey]] | None = None
    ) -> Quote:
        """Return what a provider will probably ask. `cards` are those that each unit may get."""
        learnt, with_gpus = self.learnt(provider), [unit for unit in order.units if unit.gpus]
        gpus = sum(unit.gpus * unit.count for unit in with_gpus)
        options = [(cards or {}).get(unit.id) or _bid_on(unit, learnt) for unit in with_gpus]
        choices = islice(product(*options), _MOST_CHOICES)
        ids = [unit.id for unit in with_gpus]
        shapes = [shape_of(order.units, dict(zip(ids, choice, strict=True))) for choice in choices]

        estimate = estimate_for(shapes, learnt) if learnt else None
        if estimate is None:
            bids = len(self._bids.get(provider, ())) or (learnt.estimate.bids if learnt else 0)
            return Quote(basis=Basis.NONE, bids=bids, gpus=gpus, market=self.card_price(order))
        blocks = max(0, self.history.height - estimate.newest)
        minutes = round(blocks * SECONDS_PER_BLOCK / 60)
        return evolve(estimate.quote(), age_minutes=minutes, gpus=gpus)

    def card_price(self, order: Order) -> CardPrice | None:
        """Return what the whole market asks for the cards that an order names."""
        keys = [key for unit in order.units for key in intended_keys(unit)]
        prices = [price for price in self.history.card_prices if _suits(price.card, keys)]
        if not prices:
            return None
        models = {price.card.model for price in prices}
        card = GpuKey(prices[0].card.vendor, min(models) if len(models) == 1 else ANY_MODEL)
        return CardPrice(
            card, min(price.low for price in prices), max(price.high for price in prices)
        )


def _suits(card: GpuKey, keys: Iterable[GpuKey]) -> bool:
    return any(
        may_suit(Card(card.vendor, card.model, card.ram, card.interface), key) for key in keys
    )


def _bid_on(unit: Unit, learnt: LearntPrices | None) -> list[GpuKey]:
    """Return the keys that a unit would take, of the models that the provider has bid with."""
    cards = filter(None, map(card_in, learnt.estimate.parts if learnt else ()))
    models = dict.fromkeys(card.model for card in cards)
    keys = intended_keys(unit)
    return [
        evolve(key, model=model)
        for key in keys
        for model in models
        if key.model in (model, ANY_MODEL)
    ]
