"""A provider's room over time, kept as plain numbers, since a replay asks a million times."""

import heapq
from collections.abc import Iterator, Sequence

from akash_sim.engine.gpus import may_suit
from akash_sim.engine.needs import pool_demand
from akash_sim.model.cluster import Node, Resource
from akash_sim.model.decision import Decision
from akash_sim.model.missing import Missing
from akash_sim.model.placement import UnitPlacement
from akash_sim.model.provider import Provider

_Amounts = tuple[tuple[int, int], ...]
"""How much to take of which stocks. A stock is a node's resource, a pool, or the leased IPs."""

Claim = tuple[tuple[int, tuple[_Amounts, ...]], ...]
"""For each part of an order: how many replicas, and what one takes at each place that it may go."""


class Stocks:
    """The stocks of an idle provider, numbered."""

    def __init__(self, provider: Provider) -> None:
        self._provider, cluster = provider, provider.cluster
        pools = {} if isinstance(cluster.pools, Missing) else cluster.pools
        free: dict[object, int] = {name: pool.free for name, pool in pools.items()}
        free[None] = 0 if isinstance(cluster.leased_ips, Missing) else cluster.leased_ips.free
        for node in cluster.included_nodes:
            free |= {(node.name, resource): node.free[resource] for resource in Resource}
        self._numbers = {stock: number for number, stock in enumerate(free)}
        self.idle = list(free.values())

    def claim_of(self, decision: Decision) -> Claim:
        """Return what an order takes, which the idle provider has found room for."""
        order, numbers = decision.order, self._numbers
        shared = [
            (numbers[name], size) for name, size in pool_demand(order.units, self._provider).items()
        ]
        shared.append((numbers[None], len(order.leased_ips)))
        on_nodes = (
            (placed.need.unit.count, tuple(self._places(placed))) for placed in decision.placements
        )
        return (*on_nodes, (1, (tuple(shared),)))

    def _places(self, placement: UnitPlacement) -> Iterator[_Amounts]:
        amounts = placement.need.amounts.items()
        for node in self._provider.cluster.included_nodes:
            if _suits(node, placement):
                yield tuple(
                    (self._numbers[node.name, resource], amount) for resource, amount in amounts
                )


def _suits(node: Node, placement: UnitPlacement) -> bool:
    classes, key = node.storage_classes, placement.gpu
    mounts = classes is None or classes.issuperset(placement.need.storage_classes)
    return mounts and (key is None or any(may_suit(card, key) for card in node.cards))


class Ledger:
    """What is free, as leases start and end. They must start in time order."""

    def __init__(self, idle: Sequence[int]) -> None:
        self._free = list(idle)
        self._running: list[tuple[int, list[tuple[int, int]]]] = []

    def take(self, claim: Claim, start: int, end: int) -> bool:
        """Reserve a claim from one height to another, and tell whether there was room."""
        while self._running and self._running[0][0] <= start:
            self._give_back(heapq.heappop(self._running)[1])

        free, taken = self._free, []
        for wanted, places in claim:
            for amounts in places:
                fitting = min([wanted, *[free[stock] // size for stock, size in amounts if size]])
                for stock, size in amounts if fitting else ():
                    free[stock] -= size * fitting
                    taken.append((stock, size * fitting))
                if not (wanted := wanted - fitting):
                    break
            if wanted:
                self._give_back(taken)
                return False
        heapq.heappush(self._running, (end, taken))
        return True

    def has_room(self, claim: Claim, height: int) -> bool:
        return self.take(claim, height, height)  # which the next one gives back

    def _give_back(self, taken: list[tuple[int, int]]) -> None:
        for stock, amount in taken:
            self._free[stock] += amount
