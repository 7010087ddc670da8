"""Sizes and CPU amounts as Console reads them: exactly, rounded up, and with almost any unit."""

import math
import re
from fractions import Fraction

from akash_sim.model.finding import Code
from akash_sim.model.quantity import GI, format_bytes, format_cpu, respelt_size
from akash_sim.reading import Field
from akash_sim.sdl.decoding import refuse_size, respelling

_AMOUNT = re.compile(r"([0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})([a-zA-Z]*)")
_POWERS = "kmgtpe"


def size(field: Field) -> int:
    found = _AMOUNT.fullmatch(field.text)
    if not found or not found[2]:
        refuse_size(field, "write a number and a unit, as in `512Mi`, `2Gi` or `1Ti`")
        return GI

    unit: str = found[2].lower()
    base = 1024 if unit[1:] == "i" else 1000
    scale: int = base ** (_POWERS.find(unit[0]) + 1)
    amount = math.ceil(Fraction(found[1]) * scale)
    if unit[1:] == "ib" and (meant := respelt_size(field.text)):
        message = f"Console reads {field.shown} in powers of 1000, as {format_bytes(amount)}"
        mend = respelling(field, meant, "spell sizes as both clients read them")
        field.warn(Code.NUMBER_CHANGED, message, f"write `{meant}`", mend=mend)
    return amount


def millicores(field: Field) -> int:
    found = _AMOUNT.fullmatch(field.text)
    if not found:
        field.refuse_value("cores (`0.5`) or millicores (`500m`)")
        return 1000

    is_milli = found[2].lower() == "m"
    amount = math.ceil(Fraction(found[1]) * (1 if is_milli else 1000))
    if found[2] and not is_milli:
        message = (
            f"Console ignores the unit of {field.shown}, and asks for {format_cpu(amount)} CPUs"
        )
        field.warn(Code.NUMBER_CHANGED, message, "write cores (`0.5`) or millicores (`500m`)")
    return amount
