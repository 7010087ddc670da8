"""Orders on the edges of what providers have or advertise, where a change would show first."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import ROUND_UP, Decimal

from attrs import evolve

from akash_sim.model.attributes import RAM_CLASS
from akash_sim.model.cluster import UNLIMITED, Resource, Supply
from akash_sim.model.limits import MAX_VOLUME, MIN_CPU, MIN_MEMORY, MIN_VOLUME, MIN_WINDOW
from akash_sim.model.money import EXACT, UACT, UAKT, Coin
from akash_sim.model.order import (
    ARCHITECTURES,
    CONSOLE_AUDITOR,
    INTERCONNECT_CAPABILITY,
    PERSISTENT_CLASSES,
    TEE_TYPE,
    Window,
)
from akash_sim.model.provider import EPHEMERAL
from akash_sim.model.quantity import GI, SECOND
from akash_sim.model.rules import TODAYS_CLIENT
from akash_sim.records import frozen
from akash_sim.workloads.stock import ProviderStock
from akash_sim.workloads.traits import traits_of
from akash_sim.workloads.workload import ANY_CARD, NOT_PERSISTENT, PLAIN, Mount, Service, Workload

_FIELDS = {
    Resource.CPU: "cpu",
    Resource.MEMORY: "memory",
    Resource.EPHEMERAL: "disk",
    Resource.GPU: "gpus",
}
_LIMITS = TODAYS_CLIENT.limits
_LARGEST = {
    Resource.CPU: _LIMITS.cpu,
    Resource.MEMORY: _LIMITS.memory,
    Resource.EPHEMERAL: MAX_VOLUME,
    Resource.GPU: _LIMITS.gpus,
}
_MOST_SIZES = 4  # of node, for each resource: in a busy cluster every node is another size
_MOST_IPS = 256
_LAST_DIGIT = Decimal("0.000001")


def edge_workloads(stocks: Sequence[ProviderStock]) -> list[Workload]:
    """Return the edge orders, simplest first. Their ceilings are too high to bar a price."""
    found: list[Workload] = []
    for stock in stocks:
        edges = _Edges(stock, stocks)
        found += (*edges.of_the_offer(), *edges.of_the_terms(), *edges.of_the_room())
    return sorted(dict.fromkeys(found), key=lambda workload: len(traits_of(workload)))


def ceilings_around(price: Coin, workload: Workload) -> list[Workload]:
    """Return the workload with a ceiling that is just enough, just too low, and just above."""
    replicas = sum(service.count for service in workload.services)
    enough = (price.amount / replicas).quantize(_LAST_DIGIT, ROUND_UP, EXACT)
    return [
        workload.running(*(evolve(service, ceiling=ceiling) for service in workload.services))
        for ceiling in (enough, enough - _LAST_DIGIT, enough + _LAST_DIGIT)
        if 0 < ceiling <= PLAIN.ceiling
    ]


@frozen
class _Edges:
    stock: ProviderStock
    all_stocks: Sequence[ProviderStock]

    def of_the_offer(self) -> Iterator[Workload]:
        """Yield orders for a little of each thing that has a key or a price."""
        kinds = (*PERSISTENT_CLASSES, RAM_CLASS, NOT_PERSISTENT)
        services = [
            PLAIN,
            Service(cpu=1000),
            Service(memory=GI),
            Service(disk=GI),
            Service(ports=1),
            Service(ips=1),
            *(Service(gpus=1, cards=(key,)) for key in self.stock.gpu_keys),
            *(Service(mounts=(Mount(kind, GI),)) for kind in kinds),
            *(Service(architecture=name) for name in ARCHITECTURES),
            Service(cpu=MIN_CPU, memory=MIN_MEMORY, disk=MIN_VOLUME),
            *self._at_the_limits(),
        ]
        return map(self.stock.base.running, services)

    def _at_the_limits(self) -> Iterator[Service]:
        rules = self.stock.provider.rules
        limits = rules.limits
        for over in (0, 1):
            yield Service(cpu=limits.cpu + over)
            yield Service(memory=limits.memory + over)
            yield Service(gpus=limits.gpus + over, cards=(ANY_CARD,))
            yield Service(mounts=(Mount(EPHEMERAL),) * (rules.max_volumes - 1 + over))
            if limits.replicas:
                yield Service(count=limits.replicas + over)

    def of_the_terms(self) -> Iterator[Workload]:
        base, provider = self.stock.base, self.stock.provider
        for key, value in self.stock.attributes:
            yield from self._requiring(key, value)
        for auditor, signed in {CONSOLE_AUDITOR: (), **self.stock.signatures}.items():
            audited = evolve(base, any_of=(auditor,))
            yield from (audited, *map(audited.requiring, signed))

        yield evolve(base, window=MIN_WINDOW)
        if isinstance(window := provider.reclamation_window, Window):
            yield from (evolve(base, window=window.nanoseconds + over) for over in (0, SECOND))
        if not provider.rules.uact_only:
            yield evolve(base, denom=UAKT if base.denom == UACT else UACT)

    def _requiring(self, key: str, value: str) -> Iterator[Workload]:
        """Yield orders that require an attribute, and any part of the SDL that it goes with."""
        base, any_card = self.stock.base, Service(gpus=1, cards=(ANY_CARD,))
        yield base.requiring((key, value))
        if key == TEE_TYPE:  # these two parts change the placement
            yield evolve(base, tee=value).running(PLAIN if value == "cpu" else any_card)
        if key.startswith(INTERCONNECT_CAPABILITY):
            linked = base.requiring((key, value), (INTERCONNECT_CAPABILITY, "true"))
            yield from self._filling(linked.running(evolve(any_card, interconnect=True)))

    def of_the_room(self) -> Iterator[Workload]:
        """Yield orders that fit a node or the cluster exactly, and those that are one over."""
        base = self.stock.base
        for resource in (Resource.CPU, Resource.MEMORY, Resource.EPHEMERAL):
            yield from self._on_nodes(PLAIN, resource)
        for key in self.stock.gpu_keys:
            with_card = Service(gpus=1, cards=(key,))
            yield from self._on_nodes(with_card, Resource.GPU)
            yield from self._filling(base.running(with_card))
            if key in (*self.stock.models, ANY_CARD):
                yield from self._beside(with_card)
        for name, free in self.stock.pools.items():
            count = max(1, math.ceil(free / MAX_VOLUME))
            for over in (0, 1):
                mount = Mount(name, free // count + over)
                yield base.running(Service(mounts=(mount,), count=count))
            yield from self._on_nodes(Service(mounts=(Mount(name),)), Resource.CPU)
        yield from map(base.running, (*self._of_the_ips(), *self._of_the_totals()))

    def _beside(self, with_card: Service) -> Iterator[Workload]:
        """Yield the edges of what must be on the same node as a card."""
        for name in self.stock.pools:
            mounted = evolve(with_card, mounts=(Mount(name),))
            yield from self._filling(self.stock.base.running(mounted))
        for resource in (Resource.CPU, Resource.MEMORY, Resource.EPHEMERAL):
            if sizes := self.stock.room(resource, with_card):
                yield from self._exact_and_over(with_card, resource, max(sizes))

    def _on_nodes(self, service: Service, resource: Resource) -> Iterator[Workload]:
        """Yield the edges of each size of node: if one shrinks, fewer replicas of its size fit."""
        for size in self._telling_sizes(service, resource):
            yield from self._exact_and_over(service, resource, size)
            share = size // math.ceil(size / _LARGEST[resource])
            yield from self._filling(self._resized(service, resource, share))

    def _telling_sizes(self, service: Service, resource: Resource) -> list[int]:
        """Return a few sizes of node: those in which the providers differ, then the largest."""
        own = Counter(self.stock.room(resource, service))
        others = [Counter(stock.room(resource, service)) for stock in self.all_stocks]

        def interest(size: int) -> tuple[bool, int]:
            return any(other[size] != own[size] for other in others), size

        return sorted(own, key=interest, reverse=True)[:_MOST_SIZES]

    def _exact_and_over(self, service: Service, resource: Resource, size: int) -> list[Workload]:
        return [self._resized(service, resource, size + over) for over in (0, 1)]

    def _resized(self, service: Service, resource: Resource, size: int) -> Workload:
        return self.stock.base.running(service).changing(0, **{_FIELDS[resource]: size})

    def _filling(self, workload: Workload) -> list[Workload]:
        """Return the workload with one replica, with as many as fit, and with one more."""
        most = self.stock.most_replicas(workload)
        counts = (1, most, most + 1) if most else (1,)
        return [workload.changing(0, count=count) for count in counts]

    def _of_the_ips(self) -> Iterator[Service]:
        pool = self.stock.provider.cluster.leased_ips
        if isinstance(pool, Supply) and pool.free <= _MOST_IPS:
            yield from (Service(ips=pool.free + over) for over in (0, 1))

    def _of_the_totals(self) -> Iterator[Service]:
        """Yield the edges of sums such as Console's, in whole CPUs, gibibytes and cards."""
        totals = self.stock.provider.cluster.totals
        if totals is None:
            return
        units = [
            (totals.supplies.get(Resource.CPU), 1000, Service(cpu=1000)),
            (totals.supplies.get(Resource.MEMORY), GI, Service(cpu=MIN_CPU, memory=GI)),
            (totals.supplies.get(Resource.EPHEMERAL), 16 * GI, Service(cpu=MIN_CPU, disk=16 * GI)),
            (totals.supplies.get(Resource.GPU), 1, Service(gpus=1, cards=(ANY_CARD,))),
        ]
        for supply, size, service in units:
            if supply and size <= supply.free < UNLIMITED:
                yield from (evolve(service, count=supply.free // size + over) for over in (0, 1))
