"""A provider's own figures, which can fall below zero and, being unsigned, wrap around."""

from akash_sim.inputs.facts import CPU
from akash_sim.inputs.values import parse_quantity, read_quantity
from akash_sim.model.cluster import Supply
from akash_sim.model.finding import Code, warning
from akash_sim.model.wording import listed
from akash_sim.reading import Field, Findings

_WRAPPED = 2**63
_WRAPPED_CPU = 10**15  # some versions divide the wrapped millicores by 1000


class Figures:
    """Reads the figures of one input, and names in one finding all that are below zero."""

    def __init__(self) -> None:
        self._below_zero: dict[str, Field] = {}
        self._any_wrapped = False

    def from_free(self, free: Field, total: int | None, what: str, resource: str = "") -> Supply:
        """Read a free figure, with CPU in millicores. Without a `total` it is the whole supply."""
        amount = read_number(free)
        if total is not None and _is_wrapped(total, resource):
            total = 0
        total = max(0, total or 0)
        if amount < 0 or _is_wrapped(amount, resource):
            return self._none_free(free, total, amount, what)
        return Supply(max(total, amount), max(0, total - amount), free.span)

    def from_pair(self, allocatable: Field, allocated: Field, what: str, resource: str) -> Supply:
        """Read two Kubernetes quantities. What an allocatable of -1 means is up to the version."""
        total, used = (read_quantity(field, resource) or 0 for field in (allocatable, allocated))
        if total < -1 or _is_wrapped(total, resource):
            return self._none_free(allocatable, 0, total, what)
        if _is_wrapped(used, resource):
            return self._none_free(allocated, max(0, total), used, what)
        if used < 0:
            message = "this use is below zero, a drift in the inventory: it is taken as none in use"
            allocated.warn(Code.FIGURE_BELOW_ZERO, message, "restart the inventory operator")
        return Supply(total, used, (allocated if used else allocatable).span)

    def _none_free(self, field: Field, total: int, figure: int, what: str) -> Supply:
        self._below_zero[what] = field
        self._any_wrapped |= figure > 0
        # A wrapped figure that went through a double has lost its last digits.
        overdrawn = -figure if figure < 0 else 2**64 - figure
        return Supply(total, total + (overdrawn if 0 < overdrawn < _WRAPPED else 1), field.span)

    def report(self, findings: Findings) -> None:
        if not self._below_zero:
            return
        how = "has wrapped around below zero" if self._any_wrapped else "is negative"
        message = f"the figure for {listed(self._below_zero, most=4)} {how}, so none is free"
        first = next(iter(self._below_zero.values()))
        note = "It is overdrawn: more is in use than there is, as when a card fails."
        findings.add(warning(Code.FIGURE_BELOW_ZERO, message, first.span, notes=[note]))


def read_number(field: Field) -> int:
    """Read a plain number, or zero if it is left out. `jq` writes a large one with an exponent."""
    is_number = field.text[-1:].isdigit()
    amount = parse_quantity(field.text) if is_number else None
    if amount is None and field.is_set:
        field.refuse_value("a number")
    return amount or 0


def _is_wrapped(amount: int, resource: str) -> bool:
    return amount >= (_WRAPPED_CPU if resource == CPU else _WRAPPED)
