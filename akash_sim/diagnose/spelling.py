"""What a GPU attribute was meant to say, where no order can match it as it is written."""

import re
from collections.abc import Iterator
from enum import Enum

from akash_sim.diagnose.known_cards import Hardware
from akash_sim.model.attributes import GPU_CAPABILITY, Attribute
from akash_sim.model.gpu import INTERFACES, GpuKey, interface_family
from akash_sim.records import frozen

_GPU_KEY = re.compile(
    r"(akash\.network/)?(?:capabilities[./]gpus?[./]|(?=vendor))(?:vendor[./])?"
    r"(nvidia|amd)([./])(?:models?[./])?(?!model$)(.+)",
    re.IGNORECASE,
)
_SIZE = re.compile(r"([0-9]{1,6})(?:([GM])i?B?)?", re.IGNORECASE)
_RAM_WORDS = ("ram", "vram", "memory")


class Slip(Enum):
    """In the order in which they are worth naming."""

    LABEL = "label"
    MODEL = "model"
    RAM_TOKEN = "ram token"
    ORDER = "order"
    INTERFACE = "interface"
    RAM = "ram"
    LAYOUT = "layout"
    VALUE = "value"


@frozen
class Mistake:
    attribute: Attribute
    key: GpuKey  # what it was meant to advertise
    slip: Slip
    part: str  # the wrong part of the key or value

    @property
    def meant(self) -> Attribute:
        return advertising(self.key)


def advertising(key: GpuKey) -> Attribute:
    return Attribute(f"{GPU_CAPABILITY}/{key}", "true")


@frozen
class _Written:
    is_label: bool
    vendor: str
    model: str
    ram: str | None
    interface: str | None
    has_ram_token: bool
    is_ram_last: bool


def meant_key(attribute: Attribute, hardware: Hardware) -> GpuKey | None:
    """The GPU that `attribute` advertises, or tries to. None for any other attribute."""
    written = _written(attribute.key)
    if written is None or attribute.value.lower() in ("false", "0", "no"):
        return None
    model = hardware.model_named(written.model) or written.model
    ram = written.ram and meant_ram(written.ram, model, hardware)
    interface = written.interface and interface_family(written.interface)
    return GpuKey(written.vendor.lower(), model, ram, interface)


def mistake_in(attribute: Attribute, hardware: Hardware) -> Mistake | None:
    written, key = _written(attribute.key), meant_key(attribute, hardware)
    if written is None or key is None or advertising(key) == attribute:
        return None
    return Mistake(attribute, key, *next(_slips(attribute, written, key)))


def _slips(attribute: Attribute, written: _Written, key: GpuKey) -> Iterator[tuple[Slip, str]]:
    if written.is_label:
        yield Slip.LABEL, attribute.key
    if written.model != key.model:
        yield Slip.MODEL, written.model
    if written.ram and not written.has_ram_token:
        yield Slip.RAM_TOKEN, written.ram
    if written.is_ram_last:
        yield Slip.ORDER, attribute.key[attribute.key.rindex(written.model) + len(written.model) :]
    if written.interface and written.interface != key.interface:
        yield Slip.INTERFACE, written.interface
    if written.ram and written.ram != key.ram:
        yield Slip.RAM, written.ram
    if attribute.key != advertising(key).key:
        yield Slip.LAYOUT, attribute.key
    yield Slip.VALUE, attribute.value


def _written(key: str) -> _Written | None:
    found = _GPU_KEY.fullmatch(key)
    if not found:
        return None
    prefix, vendor, separator, rest = found.groups()
    model, *words = rest.split(separator)
    ram = interface = None
    is_ram_last = False
    for word in words:
        if _SIZE.fullmatch(word) and not ram:
            ram, is_ram_last = word, interface is not None
        elif interface_family(word) in INTERFACES and not interface:
            interface = word
        elif word.lower() not in (*_RAM_WORDS, "interface"):
            return None  # something else than a slip
    has_token = any(word.lower() in _RAM_WORDS for word in words)
    is_label = bool(prefix) or separator == "."
    return _Written(is_label, vendor, model, ram, interface, has_token, is_ram_last)


def meant_ram(text: str, model: str, hardware: Hardware) -> str:
    """`80Gi` for `80GB` or `80`, and `24Gi` for the `23Gi` that nvidia-smi's figure rounds to."""
    size = _SIZE.fullmatch(text)
    if not size:
        return text
    is_mebibytes = (size[2] or "G").upper() == "M"
    return hardware.ram_of(model, int(size[1]) // (1024 if is_mebibytes else 1))
