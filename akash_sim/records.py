"""`attrs.frozen`, at less than half the cost for each class that is imported.

attrs compiles `__repr__`, `__eq__` and `__hash__` for every class. `bid` imports about 150 classes
and compares ten, so here they all share these three. Use `attrs.frozen` itself for a class that
caches its hash or compares a field by a key.
"""

from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["HasOrigin", "frozen"]


def _repr(self: Any) -> str:
    names = [field.name for field in attrs.fields(type(self)) if field.repr]
    shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
    return f"{type(self).__name__}({shown})"


def _eq(self: Any, other: Any) -> Any:
    if type(other) is not type(self):
        return NotImplemented
    return self._compared(self) == self._compared(other)


def _hash(self: Any) -> int:
    return hash(self._compared(self))


def _frozen(cls: Any = None, /, *, kw_only: bool = False, eq: bool = True) -> Any:
    if cls is None:
        return partial(_frozen, kw_only=kw_only, eq=eq)

    record = attrs.frozen(cls, kw_only=kw_only, repr=False, eq=False)
    record.__repr__ = _repr
    if eq:
        compared = [field for field in attrs.fields(record) if field.eq]
        if any(field.eq_key for field in compared):
            raise TypeError(f"{cls.__name__} compares a field by a key: use `attrs.frozen`")
        names = [field.name for field in compared]
        record._compared = staticmethod(attrgetter("__class__", *names))
        record.__eq__, record.__hash__ = _eq, _hash
    return record


if TYPE_CHECKING:
    from attrs import frozen
else:
    frozen = _frozen


class HasOrigin:
    """A record that may know the inputs it was read from. No copy or pickle of it does."""

    __slots__ = ("loaded_from",)
