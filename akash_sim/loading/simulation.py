"""The way from a tenant's client, over the chain, to one provider. Every command takes this one."""

from attrs import evolve, field

from akash_sim.diagnose.bid.case import Case
from akash_sim.engine import decide
from akash_sim.inputs.read import Input
from akash_sim.model.finding import InputError
from akash_sim.model.gpu_table import GpuTable, built_in_table
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.rules import TODAYS_CLIENT, ClientRules
from akash_sim.records import frozen
from akash_sim.sdl import Deployment, chain, read_sdl
from akash_sim.source.text import Source

Demand = Source | tuple[Order, ...]
"""An SDL, or orders that the chain holds."""


def deployment_of(demand: Demand, client: ClientRules, via_console: bool) -> Deployment:
    """Raises `InputError` if the client refuses the SDL."""
    if not isinstance(demand, Source):
        return Deployment(demand, ())
    deployment = read_sdl(demand, client)
    if not via_console:
        return deployment
    return evolve(deployment, orders=tuple(map(chain.with_console_auditor, deployment.orders)))


@frozen
class Simulation:
    provider: Provider
    client: ClientRules = TODAYS_CLIENT
    table: GpuTable = field(factory=built_in_table)

    def admit(self, orders: tuple[Order, ...]) -> None:
        """Raises `InputError` if the chain refuses the orders."""
        if refusals := chain.refusals(orders, self.provider.rules):
            raise InputError(*refusals)

    def case(self, order: Order) -> Case:
        on_chain = chain.as_on_chain(order, self.provider.rules)
        return Case(decide(on_chain, self.provider), self.provider, self.client, self.table)


def demand_in(given: Input) -> Demand:
    assert isinstance(given.content, Source | tuple), "the input is an SDL or orders"
    return given.content
