"""The stock script's default rates. They shape a guess between bids, and are nobody's price."""

from functools import cache

from akash_sim.inputs.pricing import default_script
from akash_sim.model.money import BLOCKS_PER_MONTH
from akash_sim.model.shape import CPU, ENDPOINT, IP, MEMORY, is_storage, storage_part

BASE = "base"  # a part that every order has once: a fixed fee, or what rounding up adds
USD_PER_UACT = BLOCKS_PER_MONTH / 1e6  # dollars a month for one uact a block


@cache
def default_rate(part: str) -> float:
    """Return the default in uact a block. A card has none."""
    script = default_script()
    rates = {CPU: script.cpu, MEMORY: script.memory, ENDPOINT: script.endpoint, IP: script.ip}
    rates |= {storage_part(name): rate for name, rate in script.storage.items()}
    rate = rates.get(part) or (script.storage["beta3"] if is_storage(part) else None)
    return float(rate.usd or 0) / USD_PER_UACT if rate else 0
