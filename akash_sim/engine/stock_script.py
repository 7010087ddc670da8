"""The Helm chart's price script, computed here to its last digit.

The script mixes jq's doubles, bc's truncated decimals and printf, and each rounding shows in
the sixth decimal of some price.
"""

from collections.abc import Mapping
from decimal import ROUND_DOWN, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

from akash_sim.engine.needs import committed
from akash_sim.model.gpu import ANY_MODEL, GpuKey
from akash_sim.model.money import BLOCKS_PER_MONTH, EXACT
from akash_sim.model.order import Order
from akash_sim.model.provider import EPHEMERAL, Overcommit, Rate, StockScript
from akash_sim.model.quantity import GI
from akash_sim.records import frozen

_LEAST_FALLBACK = Rate("", Decimal(100))
_BC_PLACES = 20
_BC_LAST_PLACE = Decimal(1).scaleb(-_BC_PLACES)
_LONG_DOUBLE_BITS = 64


@frozen
class Amount:
    printed: Decimal
    compared: Decimal  # what the script holds against the ceiling


def gpu_rate(key: GpuKey, script: StockScript) -> Rate:
    return mapped_rate(key, script) or fallback_rate(script)


def mapped_rate(key: GpuKey, script: StockScript) -> Rate | None:
    """Look up a key's rate by its whole name, then without its last part, then by bare model."""
    parts = [key.model] if key.vendor == "amd" else [key.model, key.ram, key.interface]
    name, rates = ".".join(filter(None, parts)), script.gpus
    return rates.get(name) or rates.get(name.rpartition(".")[0]) or rates.get(key.model)


def fallback_rate(script: StockScript) -> Rate:
    """Return the largest rate of all. An entry `*` is no default: it only counts towards that."""
    return max([_LEAST_FALLBACK, *script.gpus.values()], key=lambda rate: rate.usd or 0)


def possible_rates(key: GpuKey, script: StockScript) -> list[Rate]:
    """Return the rates that a key can end up at, once placement has chosen a card."""
    if key.model != ANY_MODEL:
        return [gpu_rate(key, script)]
    models = {name.partition(".")[0] for name in script.gpus} - {ANY_MODEL}
    named_keys = (GpuKey(key.vendor, model, key.ram, key.interface) for model in sorted(models))
    return [fallback_rate(script), *(gpu_rate(named_key, script) for named_key in named_keys)]


def charges(
    order: Order, script: StockScript, levels: Overcommit, gpu_rates: Mapping[int, Rate]
) -> list[tuple[Decimal, Rate]]:
    """Return each quantity that is charged, with its rate. `gpu_rates` is by unit id."""
    millicores = memory = endpoints = leased_ips = 0
    storage = dict.fromkeys(script.storage, 0)
    gpus = []
    for unit in order.units:
        count = unit.count
        millicores += committed(unit.cpu, levels.cpu) * count
        memory += committed(unit.memory, levels.memory) * count
        endpoints += len(unit.endpoints)
        leased_ips += len(unit.leased_ips)
        for volume in unit.volumes:
            if (name := volume.storage_class or EPHEMERAL) in storage:
                storage[name] += committed(volume.size, levels.storage) * count
        if unit.id in gpu_rates:
            gpus.append((Decimal(count * unit.gpus), gpu_rates[unit.id]))

    return [
        (Decimal(millicores).scaleb(-3), script.cpu),
        (_gibibytes(memory), script.memory),
        *zip(map(_gibibytes, storage.values()), script.storage.values(), strict=True),
        (Decimal(endpoints), script.endpoint),
        (Decimal(leased_ips), script.ip),
        *gpus,
    ]


def monthly_usd(lines: list[tuple[Decimal, Rate]]) -> Decimal:
    total = Decimal(0)
    with localcontext(EXACT):
        for quantity, rate in lines:
            if quantity and rate.usd:
                total += (quantity * rate.usd).quantize(_BC_LAST_PLACE, ROUND_DOWN)
    return total


def in_micro_usd(usd: Decimal) -> Amount:
    with localcontext(EXACT):
        printed = Decimal(f"{float(_divided(usd, BLOCKS_PER_MONTH).scaleb(6)):.6f}")
    return Amount(printed, printed)


def in_uakt(usd: Decimal, akt_usd: Decimal) -> Amount:
    with localcontext(EXACT):
        amount = _divided(_divided(usd, akt_usd).scaleb(6), BLOCKS_PER_MONTH)
        printed = Decimal(round(_as_long_double(Fraction(amount)) * 10**6)).scaleb(-6)
    return Amount(printed, amount)


@lru_cache(maxsize=1024)
def _gibibytes(size: int) -> Decimal:
    return Decimal(f"{size / GI:.12f}")


def _divided(dividend: Decimal, divisor: Decimal | int) -> Decimal:
    return (dividend.scaleb(_BC_PLACES) // divisor).scaleb(-_BC_PLACES)


def _as_long_double(number: Fraction) -> Fraction:
    exponent = number.numerator.bit_length() - number.denominator.bit_length()
    if abs(number) >= Fraction(2) ** exponent:
        exponent += 1
    last_bit = Fraction(2) ** (exponent - _LONG_DOUBLE_BITS)
    return round(number / last_bit) * last_bit
