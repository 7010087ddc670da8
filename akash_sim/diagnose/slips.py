"""Findings for GPU attributes that are misspelt. The forms of one key are one finding."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from akash_sim.diagnose.known_cards import Hardware
from akash_sim.diagnose.spelling import Mistake, Slip, mistake_in
from akash_sim.model.attributes import Attribute, Attributes, gpu_capabilities, unmet
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.rules import RAM_TOKEN_CLIENT
from akash_sim.model.wording import where
from akash_sim.source.secrets import shown_value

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


def mistakes_in(attributes: Attributes, hardware: Hardware) -> list[Mistake]:
    return [found for each in attributes if (found := mistake_in(each, hardware))]


def by_cause(mistakes: Iterable[Mistake]) -> list[list[Mistake]]:
    groups = defaultdict(list)
    for mistake in mistakes:
        groups[mistake.slip, mistake.key.model].append(mistake)
    return list(groups.values())


def in_the_way(
    wanted: Attributes, advertised: Attributes, hardware: Hardware
) -> tuple[Attribute, list[Mistake]] | None:
    """A wanted key that only a slip keeps from matching, then that slip and its model's others."""
    mistakes = [each for each in mistakes_in(advertised, hardware) if hardware.may_have(each.key)]
    for key in wanted:
        for first in mistakes:
            if not unmet((key,), gpu_capabilities((first.meant,))):
                others = (m for m in mistakes if m is not first and m.key.model == first.key.model)
                return key, [first, *others]
    return None


def misspelt(
    mistakes: Sequence[Mistake], severity: Severity, blocked: Attribute | None = None
) -> Finding:
    """`blocked` is the order's key that the first of them keeps from matching."""
    first = mistakes[0]
    span = first.attribute.span
    message, why = _words(first)
    keys = list(dict.fromkeys(each.meant.key for each in mistakes))
    remedy: Note | str = Note(
        f"write {'this key' if len(keys) == 1 else 'these keys'} instead:", keys
    )
    if first.slip is Slip.VALUE:
        remedy = Note('give the value "true" to:', keys)
    elif first.slip is Slip.LABEL:
        remedy = Note('write instead, each with the value "true":', keys)
    since = f" from client {RAM_TOKEN_CLIENT} or later" if first.slip is Slip.RAM_TOKEN else ""
    unmatched = f"No order{since} matches it."
    asked = Note(f"the order asks for{where(blocked.span)}:", [blocked.key]) if blocked else None
    return Finding(
        _CODES[first.slip],
        message,
        span.narrowed_to(first.part) if span and first.slip is not Slip.VALUE else span,
        severity=severity,
        notes=[why or (None if blocked else unmatched), asked],
        help=[remedy],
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
            why = "The install guide writes it so, but every order has `ram` first."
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
