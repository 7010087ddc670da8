"""What Go's YAML libraries make of an unquoted scalar, in an SDL and in Helm values alike."""

import math
import re

TRUE_WORDS = frozenset({"true", "True", "TRUE"})
FALSE_WORDS = frozenset({"false", "False", "FALSE"})
YES_WORDS = frozenset({"y", "Y", "yes", "Yes", "YES", "on", "On", "ON"})
NO_WORDS = frozenset({"n", "N", "no", "No", "NO", "off", "Off", "OFF"})
GO_TRUE = frozenset({"1", "t", "T", *TRUE_WORDS})  # what Go itself parses as true

_PREFIXED = re.compile(r"[-+]?0([xX][0-9a-fA-F]{1,16}|[oO][0-7]{1,22}|[bB][01]{1,64})")
_OCTAL = re.compile(r"[-+]?0[0-7]{1,22}")
_INTEGER = re.compile(r"[-+]?[0-9]{1,20}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")


def yaml_boolean(text: str) -> bool | None:
    if text in TRUE_WORDS or text in YES_WORDS:
        return True
    if text in FALSE_WORDS or text in NO_WORDS:
        return False
    return None


def yaml_number(text: str) -> int | float | None:
    """Read a number as Go does: `010` and `08` are eight, `1_0` is ten and `1:30` is none."""
    if text.startswith("_"):
        return None
    digits = text.replace("_", "")
    if _PREFIXED.fullmatch(digits):
        return int(digits, 0)
    if _OCTAL.fullmatch(digits):
        return int(digits, 8)
    if _INTEGER.fullmatch(digits):
        return int(digits)
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return number
    return None
