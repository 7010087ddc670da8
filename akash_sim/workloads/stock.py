"""What a provider has or advertises, in the terms in which an order can ask for it."""

from collections.abc import Iterator
from functools import cached_property

from attrs import evolve

from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.hardware.spelling import claimed_keys
from akash_sim.engine.gpus import parse_key
from akash_sim.engine.needs import committed, need_of
from akash_sim.engine.placement import Room
from akash_sim.loading.provider import Simulation
from akash_sim.model.attributes import STORAGE_CAPABILITY, Attributes, gpu_capabilities
from akash_sim.model.cluster import UNLIMITED, Node, Resource
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import InputError
from akash_sim.model.gpu import ANY_MODEL, GpuKey, keys_of
from akash_sim.model.gpu_table import built_in_table
from akash_sim.model.missing import Missing
from akash_sim.model.money import UAKT, Coin
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.rules import DEFAULT_PROVIDER
from akash_sim.records import frozen
from akash_sim.sdl import read_sdl
from akash_sim.source.text import Source
from akash_sim.workloads.workload import (
    ANY_CARD,
    SDL_VENDOR,
    Pairs,
    Service,
    Workload,
    pairs_of,
    sdl_text,
)


@frozen
class ProviderStock:
    provider: Provider

    @cached_property
    def hardware(self) -> Hardware:
        return Hardware(self.provider, built_in_table())

    @cached_property
    def base(self) -> Workload:
        """The plain workload, with what this provider demands of every order."""
        base = Workload().requiring(*pairs_of(self.provider.order_attributes))
        in_uakt = evolve(base, denom=UAKT)
        needs_uakt = not self.provider.rules.uact_only and self._declines(base)
        return in_uakt if needs_uakt and not self._declines(in_uakt) else base

    @cached_property
    def keys_held(self) -> list[GpuKey]:
        """Every way to ask for a card that is in the cluster."""
        keys = (key for card in self.hardware.cards_seen for key in keys_of(card))
        return list(dict.fromkeys(key for key in keys if key.vendor == SDL_VENDOR))

    @cached_property
    def gpu_keys(self) -> list[GpuKey]:
        """The keys that are held or advertised, or that a misspelt attribute was meant to be."""
        attributes = self.provider.known_attributes
        written = (parse_key(gpu.key, DEFAULT_PROVIDER) for gpu in gpu_capabilities(attributes))
        meant = claimed_keys(self.hardware).values()
        keys = (key for key in (*written, *meant) if key and key.vendor == SDL_VENDOR)
        return sorted({*self.keys_held, *keys, ANY_CARD}, key=_simplest_first)

    @cached_property
    def models(self) -> list[GpuKey]:
        return [
            key for key in self.gpu_keys if key != ANY_CARD and not key.ram and not key.interface
        ]

    @cached_property
    def attributes(self) -> Pairs:
        return _for_placement(self.provider.known_attributes)

    @cached_property
    def signatures(self) -> dict[str, Pairs]:
        audits = self.provider.audits
        if isinstance(audits, Missing):
            return {}
        return {auditor: _for_placement(audits[auditor]) for auditor in sorted(audits)}

    @cached_property
    def pools(self) -> dict[str, int]:
        """The most that an order can ask of each storage pool."""
        pools, level = self.provider.cluster.pools, self.provider.overcommit.storage
        if isinstance(pools, Missing):
            return {}
        known = (name for name in sorted(pools) if pools[name].free != UNLIMITED)
        return {name: _largest_request(pools[name].free, level) for name in known}

    def nodes_for(self, service: Service) -> Iterator[Node]:
        """Yield the nodes that may have a service's cards, and mount its classes."""
        models = {key.model for key in service.cards} - {ANY_MODEL}
        classes = {mount.kind for mount in service.mounts} & self.pools.keys()
        for node in self.provider.cluster.included_nodes:
            held = {card.model for card in node.cards}
            has_card = not models or models & held or node.card_readings is Missing.CARDS
            mounts = node.storage_classes is None or classes <= node.storage_classes
            if has_card and mounts and (not service.gpus or node.supplies[Resource.GPU].free):
                yield node

    def room(self, resource: Resource, service: Service) -> list[int]:
        """Return the most that one replica can ask of each node that has a figure for it."""
        levels = self.provider.overcommit
        level = {
            Resource.CPU: levels.cpu,
            Resource.MEMORY: levels.memory,
            Resource.EPHEMERAL: levels.storage,
        }.get(resource, 1)
        amounts: list[int] = []
        for node in self.nodes_for(service):
            free = node.supplies[resource].free
            counts = [card.count for card in node.cards if card.count and resource is Resource.GPU]
            amounts += {free, *(min(free, count) for count in counts)} - {0, UNLIMITED}
        return [_largest_request(free, level) for free in amounts]

    def most_replicas(self, workload: Workload) -> int | None:
        """Return how many replicas of its one service fit. None if no figure sets a bound."""
        order = order_of(workload)
        if order is None:
            return None
        room = Room(self.provider.cluster.included_nodes)
        count = room.most_replicas(need_of(order.units[0], order, self.provider))
        return count if count < 2**32 else None

    def price(self, workload: Workload) -> Coin | None:
        order = order_of(workload)
        return Simulation(self.provider).case(order).decision.price if order else None

    def _declines(self, workload: Workload) -> bool:
        order = order_of(workload)
        if order is None:
            return True
        return Simulation(self.provider).case(order).decision.verdict is Verdict.DECLINE


def order_of(workload: Workload) -> Order | None:
    """Return a workload's order, or None if today's client refuses it."""
    try:
        return read_sdl(Source("deploy.yaml", sdl_text(workload))).orders[0]
    except InputError:
        return None


def _simplest_first(key: GpuKey) -> tuple[bool, str, bool, bool, str]:
    return key == ANY_CARD, key.model, bool(key.interface), bool(key.ram), str(key)


def _for_placement(attributes: Attributes) -> Pairs:
    """Return all but GPU keys and numbered storage slots, which are asked for as resources."""
    others = (attribute for attribute in attributes if not gpu_capabilities((attribute,)))
    slot = f"{STORAGE_CAPABILITY}/"  # so a slot with a new number is no change
    return tuple(sorted({pair for pair in pairs_of(others) if not pair[0].startswith(slot)}))


def _largest_request(free: int, level: int) -> int:
    """Return the most that can be asked if overcommit sets aside a rounded share of it."""
    request = free * level + level // 2
    return request if committed(request, level) <= free else request - 1
