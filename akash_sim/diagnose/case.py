"""Everything that a finding may need to say why a decision came out as it did."""

from functools import cached_property

from akash_sim.diagnose.known_cards import Hardware
from akash_sim.engine.gpus import intended_keys, may_suit
from akash_sim.model.attributes import Attributes
from akash_sim.model.decision import Decision
from akash_sim.model.gpu import Cards, GpuKey
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.missing import Missing
from akash_sim.model.order import Order, Unit
from akash_sim.model.provider import Provider
from akash_sim.model.rules import ClientRules
from akash_sim.records import frozen


@frozen
class Case:
    decision: Decision
    provider: Provider
    client: ClientRules
    table: GpuTable

    @property
    def order(self) -> Order:
        return self.decision.order

    @property
    def advertised(self) -> Attributes:
        return self.provider.known_attributes

    @cached_property
    def hardware(self) -> Hardware:
        return Hardware(self.provider, self.table)

    @property
    def cards(self) -> Cards | Missing:
        return self.hardware.cards

    def keys_held(self, unit: Unit) -> list[GpuKey] | Missing:
        """The keys that `unit` would take and that some card may suit, with `*` spelt out."""
        if isinstance(self.cards, Missing):
            return self.cards
        keys = intended_keys(unit)
        held = (
            GpuKey(card.vendor, card.model, key.ram, key.interface)
            for card in self.cards
            for key in keys
            if may_suit(card, key)
        )
        return list(dict.fromkeys(held))
