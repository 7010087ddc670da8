"""Strategies for workloads, SDLs and orders, and the draws from them for `diff` and `test`.

Today's client accepts every SDL that they make.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import hypothesis
from attrs import evolve
from hypothesis import HealthCheck, Phase, Verbosity, note
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

from akash_sim.model.attributes import RAM_CLASS
from akash_sim.model.cluster import Resource
from akash_sim.model.gpu import Card, GpuKey, keys_of
from akash_sim.model.order import CONSOLE_AUDITOR, PERSISTENT_CLASSES, Order
from akash_sim.model.provider import EPHEMERAL, Provider
from akash_sim.model.quantity import GI, MI
from akash_sim.model.rules import TODAYS_CLIENT
from akash_sim.records import frozen
from akash_sim.sdl import read_sdl
from akash_sim.source.text import Source
from akash_sim.workloads.edges import ceilings_around, edge_workloads
from akash_sim.workloads.stock import ProviderStock, order_of
from akash_sim.workloads.workload import ANY_CARD, PLAIN, Mount, Service, Workload, sdl_text

# The small world that drawn orders and drawn providers share, so that they often meet.
CARDS = (
    Card("nvidia", "a100", "80Gi", "sxm"),
    Card("nvidia", "a100", "40Gi", "pcie"),
    Card("nvidia", "h100", "80Gi", "sxm"),
    Card("nvidia", "rtx4090", "24Gi", "pcie"),
    Card("nvidia", "t4", "16Gi", "pcie"),
)
CLASSES = ("beta3", "beta2")
ATTRIBUTES = {
    "host": ("akash",),
    "region": ("us-west", "eu-central"),
    "tier": ("community",),
}
AUDITORS = (CONSOLE_AUDITOR,)


T = TypeVar("T")

_LIMITS = TODAYS_CLIENT.limits
_LARGEST_VOLUME = 8 * 1024 * GI
_SHARES = (8, 4, 2, 1)  # of a node or a pool

_BATCH = 500  # so that a long search can show its progress


@frozen(kw_only=True)
class Menu:
    """The values to draw from. Each list starts with its plainest, which Hypothesis shrinks to."""

    bases: Sequence[Workload] = (Workload(),)
    cards: Sequence[GpuKey]
    mounts: Sequence[Mount]
    attributes: Sequence[tuple[str, str]]
    auditors: Sequence[str]
    cpus: Sequence[int] = (PLAIN.cpu, 500, 1000, 2000, 4000, 8000)
    memories: Sequence[int] = (PLAIN.memory, 512 * MI, GI, 4 * GI, 16 * GI)
    disks: Sequence[int] = (PLAIN.disk, GI, 10 * GI, 100 * GI)
    gpus: Sequence[int] = (1, 1, 2, 4)
    ips: Sequence[int] = (1, 2)
    ceilings: Sequence[Decimal] = (PLAIN.ceiling,)


def _mounts(kinds: Sequence[str]) -> list[Mount]:
    return [Mount(kind, size) for size in (GI, 10 * GI) for kind in kinds]


COMMON_MENU = Menu(
    cards=(ANY_CARD, *dict.fromkeys(key for card in CARDS for key in keys_of(card))),
    mounts=_mounts((*CLASSES, RAM_CLASS, EPHEMERAL)),
    attributes=[(key, value) for key, values in ATTRIBUTES.items() for value in values],
    auditors=AUDITORS,
    ceilings=tuple(map(Decimal, (100_000, 100_000, 10_000, 10_000, 1000, 100))),
)


def menu_of(stocks: Sequence[ProviderStock]) -> Menu:
    """Return what any of the providers offers, in usual sizes and in shares of their nodes."""
    usual = COMMON_MENU

    def shares(resource: Resource, least: int, most: int) -> list[int]:
        largest = {max(stock.room(resource, PLAIN), default=0) for stock in stocks}
        sizes = (size // share for size in sorted(largest) for share in _SHARES)
        return list(dict.fromkeys(size for size in sizes if least <= size <= most))

    providers = [stock.provider for stock in stocks]
    advertised = {pair.value for provider in providers for pair in provider.known_attributes}
    pools = sorted({pool for stock in stocks for pool in stock.pools.items()})
    offered = {*(name for name, _ in pools), *advertised}
    classes = [name for name in (*PERSISTENT_CLASSES, RAM_CLASS) if name in offered]
    halves = [Mount(name, free // 2) for name, free in pools if name in PERSISTENT_CLASSES]
    large_mounts = [mount for mount in halves if GI <= mount.size <= _LARGEST_VOLUME]
    return Menu(
        bases=list(dict.fromkeys(stock.base for stock in stocks)),
        cards=list(dict.fromkeys(key for stock in stocks for key in stock.gpu_keys)),
        mounts=[*_mounts([EPHEMERAL, *classes]), *large_mounts],
        attributes=sorted({pair for stock in stocks for pair in stock.attributes}),
        auditors=sorted({auditor for stock in stocks for auditor in stock.signatures}),
        cpus=[*usual.cpus, *shares(Resource.CPU, PLAIN.cpu, _LIMITS.cpu)],
        memories=[*usual.memories, *shares(Resource.MEMORY, PLAIN.memory, _LIMITS.memory)],
        disks=[*usual.disks, *shares(Resource.EPHEMERAL, PLAIN.disk, _LARGEST_VOLUME)],
        gpus=[1, 1, 2, *shares(Resource.GPU, 1, _LIMITS.gpus)],
        ips=usual.ips if any(provider.ip_operator for provider in providers) else (),
    )


def workloads(menu: Menu) -> st.SearchStrategy[Workload]:
    def workload(
        base: Workload,
        services: list[Service],
        attributes: tuple[tuple[str, str], ...],
        auditors: tuple[str, ...],
        needs_all: bool,
    ) -> Workload:
        asked = evolve(base, all_of=auditors) if needs_all else evolve(base, any_of=auditors)
        return asked.running(*services).requiring(*attributes, *base.attributes)

    service, counts = _services(menu), st.sampled_from((1, 1, 1, 2, 2, 3))
    return st.builds(
        workload,
        st.sampled_from(menu.bases),
        counts.flatmap(lambda count: st.lists(service, min_size=count, max_size=count)),
        _now_and_then(menu.attributes, one_in=3),
        _now_and_then(menu.auditors, one_in=4),
        st.booleans(),
    )


def _services(menu: Menu) -> st.SearchStrategy[Service]:
    def service(
        plain: Service, cards: tuple[GpuKey, ...], gpus: int, ips: tuple[int, ...]
    ) -> Service:
        return evolve(plain, cards=cards, gpus=gpus if cards else 0, ips=max(ips, default=0))

    without_cards = st.builds(
        Service,
        cpu=st.sampled_from(menu.cpus),
        memory=st.sampled_from(menu.memories),
        disk=st.sampled_from(menu.disks),
        mounts=_now_and_then(menu.mounts, one_in=3),
        ports=st.sampled_from((0, 0, 1, 2)),
        count=st.sampled_from((1, 1, 1, 1, 2, 3)),
        ceiling=st.sampled_from(menu.ceilings),
    )
    return st.builds(
        service,
        without_cards,
        _now_and_then(menu.cards, one_in=2),
        st.sampled_from(menu.gpus),
        _now_and_then(menu.ips, one_in=8),
    )


def _now_and_then(items: Sequence[T], one_in: int) -> st.SearchStrategy[tuple[T, ...]]:
    """Draw one or two items, but mostly none: an order for everything never gets a bid."""
    if not items:
        return st.just(())

    @st.composite
    def some(draw: st.DrawFn) -> tuple[T, ...]:
        count = draw(counts)
        return tuple(dict.fromkeys(draw(item) for _ in range(count)))

    item = st.sampled_from(items)
    counts = st.sampled_from((0,) * 3 * (one_in - 1) + (1, 1, 2))
    return some()


def sdls() -> st.SearchStrategy[str]:
    """Generate SDLs of one to three services: GPUs, volumes, leased IPs, attributes, auditors."""
    return st.builds(sdl_text, workloads(COMMON_MENU), st.sampled_from(("2.0", "2.1")))


def orders() -> st.SearchStrategy[Order]:
    """Generate the orders of `sdls()`. A failing test prints the SDL."""
    return sdls().map(_noted_order)


def sdls_for(provider: Provider) -> st.SearchStrategy[str]:
    """Generate SDLs on the edges of what `provider` has or advertises, and mixtures within them.

    The edges are exact fits and one over, each form of each GPU key, each storage class, each
    attribute and signature, and ceilings around the price.
    """
    if not isinstance(provider, Provider):
        raise TypeError("give a `Provider`, such as `akash_sim.inventory(FILE).provider`")
    stock = ProviderStock(provider)
    edges = st.sampled_from(list(filter(order_of, edge_workloads([stock]))))

    def with_ceilings(workload: Workload) -> st.SearchStrategy[Workload]:
        price = stock.price(workload)
        return st.sampled_from((price and ceilings_around(price, workload)) or [workload])

    combinations = workloads(menu_of([stock])).filter(order_of)
    return st.one_of(edges, edges.flatmap(with_ceilings), combinations).map(sdl_text)


def orders_for(provider: Provider) -> st.SearchStrategy[Order]:
    """Generate the orders of `sdls_for(provider)`. A failing test prints the SDL."""
    return sdls_for(provider).map(_noted_order)


def _noted_order(text: str) -> Order:
    note(f"# deploy.yaml\n{text}")
    return read_sdl(Source("deploy.yaml", text)).orders[0]


def drawn_workloads(stocks: Sequence[ProviderStock], count: int, seed: int) -> Iterator[Workload]:
    strategy = workloads(menu_of(stocks))
    for start in range(0, count, _BATCH):
        with _leaving_no_cache():
            drawn = _draw(strategy, min(_BATCH, count - start), f"{seed}/{start}")
        yield from drawn


@contextmanager
def _leaving_no_cache() -> Iterator[None]:
    """Keep Hypothesis from making a `.hypothesis` folder among the caller's files."""
    home: Any = storage_directory(intent_to_write=False)
    with TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(getattr(home, "path", home))  # older releases give a path


def _draw(strategy: st.SearchStrategy[Workload], count: int, seed: str) -> list[Workload]:
    drawn: list[Workload] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(workload: Workload) -> None:
        drawn.append(workload)

    collect()
    return drawn
