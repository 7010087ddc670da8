"""The cards that the inputs show, and Akash's names for cards."""

import re
from functools import cached_property

from attrs import evolve, frozen

from akash_sim.engine.gpus import may_suit
from akash_sim.model.gpu import INTERFACES, Card, Cards, GpuKey, interface_family
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.host import HostCard
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.provider import Provider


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
        """Those on the nodes whose cards are known, each kind once and uncounted."""
        cluster = self.provider.cluster
        cards = [card for node in cluster.known_nodes for card in node.cards]
        cards += cluster.totals.cards or () if cluster.totals else ()
        return tuple(dict.fromkeys(evolve(card, count=None) for card in cards))

    @cached_property
    def host_cards(self) -> Cards:
        """Those that host tools show. A PCI id is sure, and a name with its memory nearly so."""
        found = (self._card(each) for host in self.provider.hosts for each in host.cards)
        cards = tuple(dict.fromkeys(card for card in found if card))
        whole = [card for card in cards if card.ram and card.interface]
        return tuple(c for c in cards if c in whole or all(c.model != w.model for w in whole))

    def _card(self, seen: HostCard) -> Card | None:
        if seen.pci_id:
            variant = self.table.by_pci_id(seen.pci_id)
            if variant is None:
                return None
            return Card(
                variant.vendor, variant.model, variant.ram, interface_family(variant.interface)
            )
        model = self.table.respelt(seen.name or "")
        if model is None:
            return None
        name, pairings = (seen.name or "").lower(), self.table.pairings(model)
        named = re.search("([0-9]{1,3})g", name)
        gibibytes = seen.mebibytes // 1024 if seen.mebibytes else int(named[1]) if named else None
        if gibibytes is not None:
            pairings = {each for each in pairings if each[0] == self.ram_of(model, gibibytes)}
        if any(each in name for each in INTERFACES):
            pairings = {each for each in pairings if each[1] in name}
        if not pairings:
            return None
        ram, interface = (
            each.pop() if len(each) == 1 else None for each in map(set, zip(*pairings, strict=True))
        )
        return Card(self.table.only_vendor(model) or "nvidia", model, ram, interface)

    def may_have(self, key: GpuKey) -> bool:
        cards = self.cards
        return isinstance(cards, Missing) or any(may_suit(card, key) for card in cards)

    def model_named(self, name: str) -> str | None:
        """A card that a node shows is real, even if the table lacks it."""
        held = {card.model for card in self.cards_seen}
        if name in held or name in self.table.models:
            return name
        return name.lower() if name.lower() in held else self.table.respelt(name)

    def ram_of(self, model: str, gibibytes: int) -> str:
        """A card shows up to a tenth less than it is sold as."""
        sizes = {ram for ram, _ in self.table.pairings(model)}
        sizes |= {card.ram for card in self.cards_seen if card.model == model and card.ram}
        numbers = (int(size[:-2]) for size in sizes if re.fullmatch("[0-9]{1,6}Gi", size))
        near = (each for each in numbers if gibibytes <= each <= gibibytes + max(1, each // 10))
        return f"{min(near, default=gibibytes)}Gi"
