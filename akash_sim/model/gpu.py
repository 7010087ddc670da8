"""GPU keys as orders ask for them, cards as nodes hold them, and how both are spelt."""

import re

from attrs import frozen

from akash_sim.model.quantity import BINARY_SUFFIXES, GI, respelt_size, sdl_size
from akash_sim.model.wording import listed

ANY_MODEL = "*"
VENDORS = ("nvidia", "amd")
PCI_VENDORS = {"10de": "nvidia", "1002": "amd"}
INTERFACES = ("pcie", "sxm")
LABEL_PREFIX = "akash.network/capabilities.gpu."

_MODEL = re.compile(r"/model/([^/]+)|\.model\.([^.]+)")
_BARE_SIZE_IN_KEY = re.compile(r"(.*vendor/[^/]+/model/[^/]+)/([0-9]+Gi(?:/.*)?)")
_BARE_SIZE_IN_LABEL = re.compile(r"(.*\.vendor\.[^.]+\.model\.[^.]+)\.([0-9]+Gi)")


@frozen(cache_hash=True)
class GpuKey:
    """One alternative that an order accepts."""

    vendor: str
    model: str
    ram: str | None = None
    interface: str | None = None

    def __str__(self) -> str:
        ram = f"/ram/{self.ram}" if self.ram else ""
        interface = f"/interface/{self.interface}" if self.interface else ""
        return f"vendor/{self.vendor}/model/{self.model}{ram}{interface}"


@frozen(cache_hash=True)
class Card:
    """The cards of one kind on a node."""

    vendor: str
    model: str
    ram: str | None = None  # None: not known, and likewise the interface
    interface: str | None = None
    count: int | None = None  # None: as many as the node has GPUs

    def __str__(self) -> str:
        kind = " ".join(filter(None, (self.model, self.ram, self.interface)))
        return kind if self.count is None else f"{self.count} x {kind}"


Cards = tuple[Card, ...]


def keys_of(card: Card) -> list[GpuKey]:
    """Return the four keys by which an order can ask for a card, as far as the card is known."""
    rams = (None, card.ram) if card.ram is not None else (None,)
    interfaces = (None, card.interface) if card.interface is not None else (None,)
    return [GpuKey(card.vendor, card.model, ram, bus) for bus in interfaces for ram in rams]


def whole_gibibytes(text: str) -> str | None:
    """Spell GPU memory as it goes into a key: `81920Mi` is `80Gi`, and `80` is `0Gi`."""
    size = sdl_size(text, BINARY_SUFFIXES)
    return None if size is None else f"{size // GI}Gi"


def ram_meant(text: str) -> str | None:
    """Spell GPU memory as providers do: `80GB`, `80` and `81920Mi` are all `80Gi`."""
    size = sdl_size(f"{text}Gi" if text.isdigit() else respelt_size(text) or text, BINARY_SUFFIXES)
    return f"{size // GI}Gi" if size and size % GI == 0 else None


def interface_family(interface: str) -> str:
    """Return an interface as a key has it: `pcie` for `PCIe`, `sxm` for any generation of SXM."""
    return "sxm" if interface.lower().startswith("sxm") else interface.lower()


def model_in(key: str) -> str | None:
    """Return the model that a GPU key, attribute or label names."""
    found = _MODEL.search(key)
    return (found[1] or found[2]) if found else None


def key_with_ram_token(key: str) -> str | None:
    """Turn `.../a100/40Gi` into `.../a100/ram/40Gi`. None if the key does not lack the token."""
    found = _BARE_SIZE_IN_KEY.fullmatch(key)
    return f"{found[1]}/ram/{found[2]}" if found else None


def label_with_ram_token(label: str) -> str | None:
    """Turn `...a100.40Gi` into `...a100.ram.40Gi`. None if the label does not lack the token."""
    found = _BARE_SIZE_IN_LABEL.fullmatch(label)
    return f"{found[1]}.ram.{found[2]}" if found else None


def card_names(keys: tuple[GpuKey, ...]) -> str:
    def name(key: GpuKey) -> str:
        model = f"any {key.vendor} card" if key.model == ANY_MODEL else key.model
        return " ".join(filter(None, (model, key.ram, key.interface)))

    return listed(map(name, keys), "or", most=5)
