"""Group validation, which client, chain and provider each run, and the reclamation bounds."""

from decimal import Decimal
from enum import Enum

from attrs import field

from akash_sim.model.order import Order, Unit, Window
from akash_sim.model.quantity import HOUR, MI, TI, format_bytes_apart, format_cpu, format_duration
from akash_sim.records import frozen
from akash_sim.source.text import Span

MAX_UNIT_PRICE = 10_000_000

MIN_WINDOW, MAX_WINDOW = 1 * HOUR, 720 * HOUR
WINDOW_BOUNDS = f"{format_duration(MIN_WINDOW)} to {format_duration(MAX_WINDOW)}"

MIN_CPU = 10
MIN_MEMORY = 1 * MI
MIN_VOLUME, MAX_VOLUME = 5 * MI, 32 * TI


@frozen
class Limits:
    """The upper bounds that have changed between releases. None is no bound."""

    cpu: int
    memory: int
    gpus: int
    total_cpu: int
    total_memory: int
    total_gpus: int
    replicas: int | None = None
    units: int | None = None


class Measure(Enum):
    CPU = "CPU"
    MEMORY = "memory"
    GPUS = "GPU count"
    VOLUME = "volume size"
    REPLICAS = "replica count"
    UNITS = "unit count"
    PRICE = "price"


@frozen
class OutOfBounds:
    measure: Measure
    amount: int | Decimal
    least: int
    most: int
    unit: Unit | None  # None: the whole group
    span: Span | None = field(eq=False, repr=False)

    def __str__(self) -> str:
        is_above = self.amount > self.most
        amount, bound = self._formatted(self.most if is_above else self.least)
        measure = self.measure.value
        what = f"{measure} of `{self.unit.name}`" if self.unit else f"total {measure} of the group"
        side = "above the maximum" if is_above else "below the minimum"
        return f"the {what} is {amount}, {side} of {bound}"

    def _formatted(self, bound: int) -> tuple[str, str]:
        if self.measure is Measure.CPU:
            return format_cpu(int(self.amount)), format_cpu(bound)
        if self.measure in (Measure.MEMORY, Measure.VOLUME):
            return format_bytes_apart(int(self.amount), bound)
        return f"{Decimal(self.amount):f}", str(bound)


def window_in_bounds(window: Window) -> bool:
    """Tell whether the chain takes a reclamation window, be it an order's or a bid's."""
    return MIN_WINDOW <= window.nanoseconds <= MAX_WINDOW


def out_of_bounds(order: Order, limits: Limits) -> list[OutOfBounds]:
    """Return every bound that the order breaks. Totals count only once each unit is in bounds."""
    broken = []
    for unit in order.units:
        broken += _broken(_unit_bounds(unit, limits), unit)
    return broken or _broken(_group_bounds(order, limits), None)


_Bound = tuple[Measure, int | Decimal, int, int | None, Span | None]


def _broken(bounds: list[_Bound], unit: Unit | None) -> list[OutOfBounds]:
    return [
        OutOfBounds(measure, amount, least, most, unit, span)
        for measure, amount, least, most, span in bounds
        if most is not None and not least <= amount <= most
    ]


def _unit_bounds(unit: Unit, limits: Limits) -> list[_Bound]:
    origin = unit.origin
    return [
        (Measure.CPU, unit.cpu, MIN_CPU, limits.cpu, origin.cpu),
        (Measure.GPUS, unit.gpus, 0, limits.gpus, origin.gpu),
        (Measure.MEMORY, unit.memory, MIN_MEMORY, limits.memory, origin.memory),
        *[(Measure.VOLUME, disk.size, MIN_VOLUME, MAX_VOLUME, disk.span) for disk in unit.volumes],
        (Measure.REPLICAS, unit.count, 1, limits.replicas, origin.count),
        (Measure.PRICE, unit.price.amount, 0, MAX_UNIT_PRICE, origin.price),
    ]


def _group_bounds(order: Order, limits: Limits) -> list[_Bound]:
    cpu = gpus = memory = 0
    for unit in order.units:
        cpu += unit.cpu * unit.count
        gpus += unit.gpus * unit.count
        memory += unit.memory * unit.count
    span = max(order.units, key=lambda unit: unit.count).origin.count
    return [
        (Measure.UNITS, len(order.units), 1, limits.units, order.span),
        (Measure.CPU, cpu, 1, limits.total_cpu, span),
        (Measure.GPUS, gpus, 0, limits.total_gpus, span),
        (Measure.MEMORY, memory, 0, limits.total_memory, span),
    ]
