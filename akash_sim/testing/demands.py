"""Strategies for SDLs and their orders. Today's client accepts every one."""

from hypothesis import note
from hypothesis import strategies as st

from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.sdl import read_sdl
from akash_sim.source.text import Source
from akash_sim.testing.workloads import COMMON_MENU, menu_of, workloads
from akash_sim.workloads.edges import ceilings_around, edge_workloads
from akash_sim.workloads.offering import Offering, order_of
from akash_sim.workloads.workload import Workload
from akash_sim.workloads.writing import sdl_text


def sdls() -> st.SearchStrategy[str]:
    """One to three services, with GPUs, volumes, leased IPs, attributes and auditors."""
    return st.builds(sdl_text, workloads(COMMON_MENU), st.sampled_from(("2.0", "2.1")))


def orders() -> st.SearchStrategy[Order]:
    """The orders of `sdls()`. A failing test prints the SDL."""
    return sdls().map(_noted_order)


def sdls_for(provider: Provider) -> st.SearchStrategy[str]:
    """On the edges of what `provider` has or advertises, and combinations within them.

    The edges are exact fits and one over, each form of each GPU key, each storage class, each
    attribute and signature, and ceilings around the price.
    """
    if not isinstance(provider, Provider):
        raise TypeError("give a `Provider`, such as `akash_sim.inventory(FILE).provider`")
    offering = Offering(provider)
    edges = st.sampled_from([each for each in edge_workloads([offering]) if order_of(each)])

    def with_ceilings(workload: Workload) -> st.SearchStrategy[Workload]:
        price = offering.price(workload)
        return st.sampled_from((price and ceilings_around(price, workload)) or [workload])

    combinations = workloads(menu_of([offering])).filter(order_of)
    return st.one_of(edges, edges.flatmap(with_ceilings), combinations).map(sdl_text)


def orders_for(provider: Provider) -> st.SearchStrategy[Order]:
    """The orders of `sdls_for(provider)`. A failing test prints the SDL."""
    return sdls_for(provider).map(_noted_order)


def _noted_order(text: str) -> Order:
    note(f"# deploy.yaml\n{text}")
    return read_sdl(Source("deploy.yaml", text)).orders[0]
