"""The provider's two built-in strategies. Both price the order as asked, and GPUs are free."""

from collections import Counter
from decimal import ROUND_HALF_UP, Decimal, localcontext

from akash_sim.model.money import EXACT
from akash_sim.model.order import Order
from akash_sim.model.provider import EPHEMERAL, ScalePricing
from akash_sim.model.quantity import GI
from akash_sim.model.reasons import BadPrice, NoStorageScale, Reason

_PER_MEBIBYTE = Decimal("0.00000095367431640625")  # 2 to the power of -20, exactly
_DIVISION_PLACES = Decimal("1e-16")
_MOST_PLACES = 18
_LARGEST_PRICE = 10**18


def scale_price(order: Order, scales: ScalePricing) -> Decimal | list[Reason]:
    storage: Counter[str] = Counter()
    unpriced: dict[str, Reason] = {}
    for unit in order.units:
        for volume in unit.volumes:
            name = volume.storage_class if volume.persistent and volume.storage_class else EPHEMERAL
            storage[name] += volume.size * unit.count
            if name not in scales.storage:
                unpriced.setdefault(name, NoStorageScale(name, volume))
    if unpriced:
        return list(unpriced.values())

    with localcontext(EXACT):
        price = (
            sum(unit.cpu * unit.count for unit in order.units) * scales.cpu
            + _mebibytes(_total_memory(order)) * scales.memory
            + sum(_mebibytes(size) * scales.storage[name] for name, size in storage.items())
            + sum(len(unit.endpoints) for unit in order.units) * scales.endpoint
            + len(order.leased_ips) * scales.ip
        )
        if price == 0:
            return [BadPrice.ZERO]
        if price > _LARGEST_PRICE:
            return [BadPrice.TOO_LARGE]
        return price if price == round(price, _MOST_PLACES) else [BadPrice.TOO_PRECISE]


def lowest_random_price(order: Order) -> Decimal:
    """Return the floor of `randomRange`, which decides alone, as bids stay in the lowest 1%."""
    return Decimal(max(1, 50 * _total_memory(order) // GI))


def _total_memory(order: Order) -> int:
    return sum(unit.memory * unit.count for unit in order.units)


def _mebibytes(size: int) -> Decimal:
    return (size * _PER_MEBIBYTE).quantize(_DIVISION_PLACES, ROUND_HALF_UP)
