"""A decision with all that it was made from, and which of its reasons are root causes."""

from functools import cached_property

from attrs import evolve

from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.engine.gpus import intended_keys, may_suit
from akash_sim.engine.placement import Room
from akash_sim.model import reasons
from akash_sim.model.attributes import Attributes
from akash_sim.model.decision import Decision, Status
from akash_sim.model.gpu import Cards, GpuKey
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.missing import Missing
from akash_sim.model.order import Order, Unit
from akash_sim.model.placement import Need
from akash_sim.model.provider import Provider
from akash_sim.model.reasons import Reason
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
        """Return the keys that `unit` would take and that a card may suit, with `*` spelt out."""
        return self.cards if isinstance(self.cards, Missing) else keys_suited(unit, self.cards)


def keys_suited(unit: Unit, cards: Cards) -> list[GpuKey]:
    keys = intended_keys(unit)
    held = (
        GpuKey(card.vendor, card.model, key.ram, key.interface)
        for card in cards
        for key in keys
        if may_suit(card, key)
    )
    return list(dict.fromkeys(held))


def root_causes(case: Case) -> list[Reason]:
    found = [reason for step in case.decision.steps for reason in step.reasons]
    unsold_gpus = {cause.unit.id for cause in found if isinstance(cause, reasons.GpuNotAdvertised)}
    no_pool = {cause.storage_class for cause in found if isinstance(cause, reasons.NoPool)}
    unsold_classes = {
        cause.volume.storage_class
        for cause in found
        if isinstance(cause, reasons.VolumeNotAdvertised) and cause.volume.persistent
    }

    classes = case.provider.cluster.classes

    def follows(reason: Reason) -> bool:
        match reason:
            case reasons.NoPool(storage_class):
                return storage_class in unsold_classes and not classes.shows_a_remedy(storage_class)
            case reasons.NoStorageScale(storage_class):
                return storage_class in no_pool
            case reasons.NoSuchCard(need):
                return need.unit.id in unsold_gpus
            case reasons.Unplaced(placement):
                need = placement.need
                if need.unit.id in unsold_gpus and case.keys_held(need.unit) == []:
                    return True
                return _only_lacks_classes(need, no_pool, case)
            case _:
                return False

    return [reason for reason in found if not follows(reason)]


def certain_causes(case: Case) -> list[Reason]:
    """Return the root causes that fail a gate, leaving out those that only put one in doubt."""
    failed = (step for step in case.decision.steps if step.status is Status.FAIL)
    certain = {id(reason) for step in failed for reason in step.reasons}  # not all can be hashed
    return [cause for cause in root_causes(case) if id(cause) in certain]


def _only_lacks_classes(need: Need, classes: set[str], case: Case) -> bool:
    others = tuple(name for name in need.storage_classes if name not in classes)
    if others == need.storage_classes:
        return False
    room = Room(case.provider.cluster.included_nodes)
    return room.place(evolve(need, storage_classes=others)).is_complete
