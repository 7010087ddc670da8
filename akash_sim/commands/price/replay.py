"""Past auctions run again, with one more bidder, many times over as tenants choose by chance."""

import random
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property
from operator import mul
from typing import NamedTuple

from attrs import evolve

from akash_sim.commands.price.auctions import Auction, Choices, Field, field_of
from akash_sim.commands.price.capacity import Claim, Ledger, Stocks
from akash_sim.commands.price.report import PastAuction, PriceLevel, Spread
from akash_sim.diagnose.bid.case import keys_suited
from akash_sim.engine import decide
from akash_sim.model.attributes import Attribute
from akash_sim.model.decision import Decision, Status, Verdict
from akash_sim.model.provider import Provider
from akash_sim.model.reasons import AboveCeiling
from akash_sim.records import frozen

_WORK = 250_000  # auctions in all the draws of one level
_FEWEST_DRAWS, _MOST_DRAWS = 30, 200


class Takings(NamedTuple):
    """What one draw came to."""

    wins: int
    usd: float


class _Try(NamedTuple):
    """A bid on an order that was leased."""

    field: Field
    claim: Claim
    usd: float  # that the lease would have paid


@frozen(eq=False)
class Bidder:
    """One provider in the past auctions. It starts idle, and its real bids are set aside."""

    provider: Provider
    auctions: Sequence[Auction]
    choices: Choices
    now: int  # the newest height

    @cached_property
    def _idle(self) -> Provider:
        return evolve(self.provider, cluster=self.provider.cluster.idle())

    @cached_property
    def _decisions(self) -> list[Decision]:
        return [decide(auction.order, self._idle) for auction in self.auctions]

    @cached_property
    def _stocks(self) -> Stocks:
        return Stocks(self._idle)

    @cached_property
    def _offers(self) -> list[list[tuple[float, Claim]]]:
        """For each auction, the price and claim with each card that would do, at any ceiling."""
        return [
            [
                (float(option.price.amount), self._stocks.claim_of(option))
                for option in (decision, *self._with_other_cards(decision))
                if option.price and _only_the_ceiling_may_stop(option)
            ]
            if _only_the_ceiling_may_stop(decision)
            else []
            for decision in self._decisions
        ]

    def _with_other_cards(self, decision: Decision) -> Iterator[Decision]:
        """Yield the decisions for when the cards of first choice are all in use."""
        first = next((offer for offer in decision.offer or () if offer.gpu), None)
        if first is None or first.gpu is None:
            return
        cards = tuple(card for node in self._idle.cluster.included_nodes for card in node.cards)
        for key in keys_suited(first.unit, tuple(dict.fromkeys(cards))):
            if key.model != first.gpu.model:
                narrowed = evolve(first.unit, gpu_attributes=(Attribute(str(key), "true"),))
                units = (narrowed if unit is first.unit else unit for unit in decision.order.units)
                yield decide(evolve(decision.order, units=tuple(units)), self._idle)

    def _rivals(self, auction: Auction) -> list[float]:
        return [float(bid.price) for bid in auction.bids if bid.provider != self.provider.owner]

    def past_auctions(self) -> Iterator[PastAuction]:
        for auction, decision in zip(self.auctions, self._decisions, strict=True):
            rivals, price = self._rivals(auction), decision.price
            bid = float(price.amount) if price and decision.verdict is Verdict.BID else None
            yield PastAuction(
                order=auction.order,
                verdict=decision.verdict,
                stopped_at=decision.stopped_at,
                price=price,
                rank=None if bid is None else 1 + sum(rival < bid for rival in rivals),
                rivals=len(rivals),
            )

    @property
    def has_offers(self) -> bool:
        return any(self._offers)

    def at(self, percent: int) -> tuple[PriceLevel, list[Takings]]:
        """Replay at a share of the prices. Every level and every bidder meets the same draws."""
        bids = cheapest = 0
        tries: list[tuple[int, int, int, list[_Try]]] = []
        for index, (auction, offers) in enumerate(zip(self.auctions, self._offers, strict=True)):
            ceiling, rivals = float(auction.order.ceiling.amount), self._rivals(auction)
            prices = [(price * percent / 100, claim) for price, claim in offers]
            if not prices or prices[0][0] > ceiling:
                continue
            bids, cheapest = bids + 1, cheapest + all(prices[0][0] <= rival for rival in rivals)
            if lease := auction.lease:
                end = max(lease.start, self.now) if lease.end is None else lease.end
                options = [
                    _Try(
                        _field(price, rivals, auction.paid),
                        claim,
                        price * (end - lease.start) / 1e6,
                    )
                    for price, claim in prices
                    if price <= ceiling
                ]
                tries.append((auction.height, end, index, options))

        draws = [self._draw(tries, appeal, luck) for appeal, luck in self._chances]
        wins, income = (
            spread((draw.wins for draw in draws), 0),
            spread((draw.usd for draw in draws), 2),
        )
        return PriceLevel(
            percent=percent, bids=bids, cheapest=cheapest, wins=wins, income=income
        ), draws

    @cached_property
    def _chances(self) -> list[tuple[list[float], list[float]]]:
        """For each draw: how each band appeals, and the luck of each auction."""
        chance = random.Random(0)  # so that the same inputs give the same answer
        draws = min(_MOST_DRAWS, max(_FEWEST_DRAWS, _WORK // len(self.auctions)))
        return [
            (self.choices.draw_appeal(chance), [chance.random() for _ in self.auctions])
            for _ in range(draws)
        ]

    def _draw(
        self,
        tries: Sequence[tuple[int, int, int, list[_Try]]],
        appeal: list[float],
        luck: list[float],
    ) -> Takings:
        @cache
        def share(field: Field) -> float:
            band, counts = field
            return appeal[band] / sum(map(mul, appeal, counts))

        ledger, wins, usd = Ledger(self._stocks.idle), 0, 0.0
        for start, end, index, options in tries:
            for position, option in enumerate(options):
                # It offers another card only once the first has no room.
                if luck[index] >= share(option.field):
                    if position + 1 == len(options) or ledger.has_room(option.claim, start):
                        break
                elif ledger.take(option.claim, start, end):
                    wins, usd = wins + 1, usd + option.usd
                    break
        return Takings(wins, usd)


def _only_the_ceiling_may_stop(decision: Decision) -> bool:
    steps = (step for step in decision.steps if step.status in (Status.FAIL, Status.UNKNOWN))
    return all(isinstance(reason, AboveCeiling) for step in steps for reason in step.reasons)


def _field(price: float, rivals: list[float], paid: float | None) -> Field:
    """Place a bid among its rivals. With none, a tenant may still refuse more than was paid."""
    return field_of(price, rivals or ([paid] if paid and price > paid * 1.001 else []))


def spread(values: Iterable[float], places: int) -> Spread:
    ranked = sorted(values)
    picked = (ranked[round(share * (len(ranked) - 1))] for share in (0.05, 0.5, 0.95))
    return Spread(*(Decimal(f"{value:.{places}f}") for value in picked))
