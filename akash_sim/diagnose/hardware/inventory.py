"""The cards and storage classes that the inputs show, and Akash's names for cards."""

import re
from functools import cached_property

from attrs import evolve

from akash_sim.engine.gpus import may_suit
from akash_sim.model.attributes import RAM_CLASS, Attribute
from akash_sim.model.gpu import ANY_MODEL, INTERFACES, Card, Cards, GpuKey, interface_family
from akash_sim.model.gpu_table import GpuTable, only
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.order import PERSISTENT_CLASSES
from akash_sim.model.provider import HostCard, Provider
from akash_sim.records import frozen


@frozen
class Hardware:
    provider: Provider
    table: GpuTable

    @cached_property
    def cards(self) -> Cards | Missing:
        """Every kind of card in the cluster, if that is known of every node."""
        nodes, totals = self.provider.cluster.nodes, self.provider.cluster.totals
        if Gap.OTHER_NODES in self.provider.gaps:
            return Missing.CARDS
        if isinstance(nodes, Missing) or any(node.card_readings is Missing.CARDS for node in nodes):
            return totals.cards if totals and totals.cards is not None else Missing.CARDS
        return self.cards_seen

    @cached_property
    def cards_seen(self) -> Cards:
        """The cards on the nodes whose cards are known, each kind once and uncounted."""
        cluster = self.provider.cluster
        cards = [card for node in cluster.known_nodes for card in node.cards]
        if cluster.totals and cluster.totals.cards:
            cards += cluster.totals.cards
        return tuple(dict.fromkeys(evolve(card, count=None) for card in cards))

    @cached_property
    def host_cards(self) -> Cards:
        """The cards that host tools show. A PCI id is sure, and a name with memory nearly so."""
        found = (
            self._card_by_id(seen.pci_id) if seen.pci_id else self._card_by_name(seen)
            for host in self.provider.hosts
            for seen in host.cards
        )
        cards = tuple(dict.fromkeys(card for card in found if card))
        # A card that is known in part adds nothing to one of its model that is known in full.
        whole = [card for card in cards if card.ram and card.interface]
        whole_models = {card.model for card in whole}
        return tuple(card for card in cards if card in whole or card.model not in whole_models)

    @property
    def cards_for_sale(self) -> Cards:
        """The cards that the nodes show or, where they show none, those that host tools do."""
        return self.cards_seen or self.host_cards

    def _card_by_id(self, pci_id: str) -> Card | None:
        variant = self.table.by_pci_id(pci_id)
        if variant is None:
            return None
        return Card(variant.vendor, variant.model, variant.ram, interface_family(variant.interface))

    def _card_by_name(self, seen: HostCard) -> Card | None:
        """Return the named card, with memory and interface if all its likely variants agree."""
        name = (seen.name or "").lower()
        model = self.table.respelt(name)
        if model is None:
            return None

        pairings = self.table.pairings(model)
        gibibytes = _gibibytes(name, seen.mebibytes)
        if gibibytes is not None:
            sold_as = self.ram_of(model, gibibytes)
            pairings = {(ram, bus) for ram, bus in pairings if ram == sold_as}
        if any(bus in name for bus in INTERFACES):
            pairings = {(ram, bus) for ram, bus in pairings if bus in name}
        if not pairings:
            return None

        return Card(
            vendor=self.table.only_vendor(model) or "nvidia",
            model=model,
            ram=only({ram for ram, _ in pairings}),
            interface=only({bus for _, bus in pairings}),
        )

    def may_have(self, key: GpuKey) -> bool:
        if isinstance(self.cards, Missing):
            return True
        named = (card for card in self.cards if key.model in (card.model, ANY_MODEL))
        return any(may_suit(card, key) for card in named)

    def model_named(self, name: str) -> str | None:
        """Return Akash's name for a model. One that a node shows is real, in the table or not."""
        held = {card.model for card in self.cards_seen}
        if name in held or name in self.table.models:
            return name
        return name.lower() if name.lower() in held else self.table.respelt(name)

    def ram_of(self, model: str, gibibytes: int) -> str:
        """Return the memory size that a card is sold as. A card shows up to a tenth less."""
        sizes = {ram for ram, _ in self.table.pairings(model)}
        sizes |= {card.ram for card in self.cards_seen if card.model == model and card.ram}
        numbers = (int(size[:-2]) for size in sizes if re.fullmatch("[0-9]{1,6}Gi", size))
        near = (size for size in numbers if gibibytes <= size <= gibibytes + max(1, size // 10))
        return f"{min(near, default=gibibytes)}Gi"

    def is_switched_off(self, model: str) -> bool:
        """Tell whether some attribute of the GPU model has the value `false`."""
        keys = (gpu.key for gpu in self.provider.advertised_gpus if gpu.value.lower() == "false")
        return any(model in key.split("/") for key in keys)

    @property
    def claimed_classes(self) -> dict[str, Attribute]:
        """The storage classes that the provider advertises, each with its attribute."""
        entries = (entry for slot in self.provider.advertised_storage for entry in slot)
        return {entry.value.lower(): entry for entry in entries if entry.key == "class"}

    @property
    def classes_for_sale(self) -> list[str]:
        """The classes with a pool or, if the pools are not known, those that could have one."""
        cluster = self.provider.cluster
        if isinstance(cluster.pools, Missing):
            known = (name for name in PERSISTENT_CLASSES if name in cluster.classes.known)
            return [name for name in known if not cluster.classes.why_no_pool(name)]
        return [name for name in PERSISTENT_CLASSES if self.offers_class(name)]

    def offers_class(self, name: str | None) -> bool | None:
        """Tell whether the cluster can give a volume of the class. None if no input says."""
        cluster = self.provider.cluster
        if name is None or name == RAM_CLASS:
            return True
        if isinstance(cluster.pools, Missing):
            return False if cluster.classes.why_no_pool(name) else None
        mounts = (node.storage_classes for node in cluster.included_nodes)
        is_mounted = any(classes is None or name in classes for classes in mounts)
        return name in cluster.pools and (isinstance(cluster.nodes, Missing) or is_mounted)


def _gibibytes(name: str, mebibytes: int | None) -> int | None:
    """Return the memory as the tool measured it, or else as a name has it: `a100-sxm4-80gb`."""
    if mebibytes:
        return mebibytes // 1024
    named = re.search("([0-9]{1,3})g", name)
    return int(named[1]) if named else None
