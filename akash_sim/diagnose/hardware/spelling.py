"""GPU attributes that no order can match: what each was meant to say, and its finding."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum

from attrs import evolve

from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.model.attributes import (
    GPU_CAPABILITY,
    Attribute,
    Attributes,
    gpu_capabilities,
    unmet,
)
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.gpu import INTERFACES, GpuKey, interface_family
from akash_sim.model.rules import RAM_TOKEN_CLIENT
from akash_sim.model.wording import where
from akash_sim.records import frozen
from akash_sim.source.secrets import shown_value

_GPU_KEY = re.compile(
    r"(akash\.network/)?(?:capabilities[./]gpus?[./]|(?=vendor))(?:vendor[./])?"
    r"(nvidia|amd)([./])(?:models?[./])?(?!model$)(.+)",
    re.IGNORECASE,
)
_SIZE = re.compile(r"([0-9]{1,6})(?:([GM])i?B?)?", re.IGNORECASE)
_RAM_WORDS = ("ram", "vram", "memory")


class Slip(Enum):
    """The ways to misspell a GPU attribute, in the order in which they are worth naming."""

    LABEL = "label"
    MODEL = "model"
    RAM_TOKEN = "ram token"
    ORDER = "order"
    INTERFACE = "interface"
    RAM = "ram"
    LAYOUT = "layout"
    VALUE = "value"


_CODES = {
    Slip.LABEL: Code.LABEL_AS_ATTRIBUTE,
    Slip.MODEL: Code.GPU_MODEL_MISSPELT,
    Slip.RAM_TOKEN: Code.GPU_KEY_MISSING_RAM_TOKEN,
    Slip.ORDER: Code.GPU_KEY_OUT_OF_ORDER,
    Slip.INTERFACE: Code.GPU_INTERFACE_MISSPELT,
    Slip.RAM: Code.GPU_RAM_MISSPELT,
    Slip.LAYOUT: Code.GPU_KEY_MISSPELT,
    Slip.VALUE: Code.VALUE_NOT_TRUE,
}


@frozen
class Mistake:
    attribute: Attribute
    key: GpuKey  # what it was meant to advertise
    slip: Slip
    part: str  # the wrong part of the key or value

    @property
    def meant(self) -> Attribute:
        return advertising(self.key)

    @property
    def is_for_the_audit(self) -> bool:
        """Whether it is the audit guide's own spelling, to be kept beside the right one."""
        return self.attribute == as_the_audit_wants(self.key)


def as_the_audit_wants(key: GpuKey) -> Attribute:
    """Return the attribute for a key, with `interface` before `ram` if it has both."""
    first = advertising(evolve(key, ram=None))
    return evolve(first, key=f"{first.key}/ram/{key.ram}") if key.ram else first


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
    """Return the GPU that `attribute` advertises or tries to, and None for any other attribute."""
    written = _as_written(attribute.key)
    if written is None or attribute.value.lower() in ("false", "0", "no"):
        return None
    model = hardware.model_named(written.model) or written.model
    ram = written.ram and meant_ram(written.ram, model, hardware)
    interface = written.interface and interface_family(written.interface)
    return GpuKey(written.vendor.lower(), model, ram, interface)


def claimed_keys(hardware: Hardware) -> dict[Attribute, GpuKey]:
    """Return the provider's GPU attributes, each with the GPU that it is meant to advertise."""
    attributes = hardware.provider.known_attributes
    return {attribute: key for attribute in attributes if (key := meant_key(attribute, hardware))}


def mistakes_in(attributes: Attributes, hardware: Hardware) -> Iterator[Mistake]:
    for attribute in attributes:
        written, key = _as_written(attribute.key), meant_key(attribute, hardware)
        if written and key and advertising(key) != attribute:
            yield Mistake(attribute, key, *next(_slips(attribute, written, key)))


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


def _as_written(key: str) -> _Written | None:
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
    """Return the size that is meant: `80Gi` for `80GB` or `80`, `24Gi` for nvidia-smi's `23Gi`."""
    size = _SIZE.fullmatch(text)
    if not size:
        return text
    is_mebibytes = (size[2] or "G").upper() == "M"
    return hardware.ram_of(model, int(size[1]) // (1024 if is_mebibytes else 1))


def by_cause(mistakes: Iterable[Mistake]) -> list[list[Mistake]]:
    groups = defaultdict(list)
    for mistake in mistakes:
        groups[mistake.slip, mistake.key.model].append(mistake)
    return list(groups.values())


def blocking_mistakes(
    wanted: Attributes, advertised: Attributes, hardware: Hardware
) -> tuple[Attribute, list[Mistake]] | None:
    """Return a wanted key that only a slip blocks, with that slip and then its model's others."""
    found = mistakes_in(advertised, hardware)
    mistakes = [mistake for mistake in found if hardware.may_have(mistake.key)]
    for key in wanted:
        for first in mistakes:
            if not unmet((key,), gpu_capabilities((first.meant,))):
                alike = (mistake for mistake in mistakes if mistake.key.model == first.key.model)
                return key, [first, *(mistake for mistake in alike if mistake is not first)]
    return None


def misspelt(
    mistakes: Sequence[Mistake], severity: Severity, blocked: Attribute | None = None
) -> Finding:
    """Word the mistakes. `blocked` is the order's key that the first keeps from matching."""
    first = mistakes[0]
    span = first.attribute.span
    message, why = _words(first)
    keys = list(dict.fromkeys(mistake.meant.key for mistake in mistakes))
    remedy = f"write {'this key' if len(keys) == 1 else 'these keys'} instead:"
    if first.is_for_the_audit:
        remedy = "keep it for the auditor, and add:"
    elif first.slip is Slip.VALUE:
        remedy = 'give the value "true" to:'
    elif first.slip is Slip.LABEL:
        remedy = 'write instead, each with the value "true":'

    since = f" from client {RAM_TOKEN_CLIENT} or later" if first.slip is Slip.RAM_TOKEN else ""
    unmatched = f"No order{since} matches it."
    asked = Note(f"the order asks for{where(blocked.span)}:", [blocked.key]) if blocked else None
    return Finding(
        _CODES[first.slip],
        message,
        span.narrowed_to(first.part) if span and first.slip is not Slip.VALUE else span,
        severity=severity,
        notes=[why or (None if blocked else unmatched), asked],
        help=[Note(remedy, keys, keys=keys)],
    )


def _words(mistake: Mistake) -> tuple[str, str | None]:
    part, key = mistake.part, mistake.key
    match mistake.slip:
        case Slip.LABEL:
            return "this is a node label, not an attribute", "No order matches it."
        case Slip.MODEL:
            return f"no card is called `{part}`", f"Akash's name for it is `{key.model}`."
        case Slip.RAM_TOKEN:
            return "this attribute lacks the `ram` token", None
        case Slip.ORDER:
            why = "The audit guide writes it so, but every order has `ram` first."
            return "this attribute has `interface` before `ram`", why
        case Slip.INTERFACE:
            return f"orders say `{key.interface}`, never `{part}`", None
        case Slip.RAM:
            return f"orders give this card's memory as `{key.ram}`, not `{part}`", None
        case Slip.LAYOUT:
            return "this GPU key is not spelt as orders spell it", None
        case Slip.VALUE:
            value = shown_value(part, mistake.attribute.span)
            return f'the value must be "true", not "{value}"', "Values are compared as text."
