"""An operator's replay at each price level, with what more nodes or other prices would earn."""

from functools import cached_property

from attrs import evolve

from akash_sim.commands.price import what_if
from akash_sim.commands.price.replay import Bidder, Takings, spread
from akash_sim.commands.price.report import AddedNodes, PriceLevel, Replay
from akash_sim.diagnose.quotes import dollars
from akash_sim.fixes.search import Trial
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.loading.progress import Progress, ProgressCounter
from akash_sim.model.fix import Proposal
from akash_sim.model.history import SECONDS_PER_BLOCK
from akash_sim.model.provider import Provider, StockScript
from akash_sim.model.wording import counted, listed
from akash_sim.records import frozen

LEVELS = (50, 60, 70, 80, 90, 100, 110, 125, 150, 200)  # percent


@frozen(eq=False)
class Replayer:
    bidder: Bidder
    progress: Progress | None = None

    @cached_property
    def _levels(self) -> dict[int, tuple[PriceLevel, list[Takings]]]:
        bidder = self.bidder
        if not bidder.has_offers or not any(auction.lease for auction in bidder.auctions):
            return {}
        steps = ProgressCounter(self.progress, len(LEVELS))
        return {percent: bidder.at(percent) for percent in steps.counting(LEVELS)}

    def replay(self, grown: Provider | None) -> Replay:
        bidder, auctions = self.bidder, self.bidder.auctions
        return Replay(
            auctions=tuple(bidder.past_auctions()),
            minutes=round((bidder.now - auctions[0].height) * SECONDS_PER_BLOCK / 60),
            leased=sum(bool(auction.lease) for auction in auctions),
            contested=sum(bidder.choices.wins),
            won_by_cheapest=bidder.choices.wins[0],
            levels=tuple(level for level, _ in self._levels.values()),
            added=self._added(grown)
            if grown and any(auction.lease for auction in auctions)
            else None,
        )

    def _added(self, grown: Provider) -> AddedNodes:
        before, old = self._levels.get(100) or self.bidder.at(100)
        after, new = evolve(self.bidder, provider=grown).at(100)
        nodes = grown.cluster.known_nodes[len(self.bidder.provider.cluster.known_nodes) :]
        cards = listed(str(card) for node in nodes for card in node.cards)
        pairs = list(zip(old, new, strict=True))
        return AddedNodes(
            title=counted(len(nodes), "more node") + (f" with {cards}" if cards else ""),
            bids=after.bids - before.bids,
            wins=spread((grown.wins - was.wins for was, grown in pairs), 0),
            income=spread((grown.usd - was.usd for was, grown in pairs), 2),
        )

    @cached_property
    def better_prices(self) -> Proposal | None:
        script = self.bidder.provider.pricing
        draws = {percent: takings for percent, (_, takings) in self._levels.items()}
        percent = what_if.better_level(draws, sum(self.bidder.choices.wins))
        return (
            what_if.repricing(script, percent)
            if percent and isinstance(script, StockScript)
            else None
        )

    def evaluate(self, loaded: LoadedInputs) -> Trial:
        """Replay at the prices that some values hold. Only today's get a proposal."""
        pricing = loaded.merged.provider.pricing
        is_today = pricing == self.bidder.provider.pricing
        repriced = evolve(self.bidder, provider=evolve(self.bidder.provider, pricing=pricing))
        level, _ = (is_today and self._levels.get(100)) or repriced.at(100)
        options = [[self.better_prices]] if is_today and self.better_prices else []
        income = dollars(level.income.low, level.income.high)
        return Trial(
            options=options,
            score=(-round(100 * level.income.middle),),
            is_clear=not options,
            verdict=None,
            outcome=f"the same auctions would have paid {income}; your costs are not counted",
        )
