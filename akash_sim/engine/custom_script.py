"""What the provider writes to a price script, and what it makes of the answer."""

import json
import re
from collections.abc import Iterable
from decimal import Decimal

from attrs import evolve

from akash_sim.engine.gpus import intended_keys, last_of_each_model, names_one_model
from akash_sim.engine.needs import committed
from akash_sim.model import reasons
from akash_sim.model.attributes import value_of
from akash_sim.model.decision import Offer
from akash_sim.model.gpu import GpuKey
from akash_sim.model.money import Coin
from akash_sim.model.order import Order, Unit
from akash_sim.model.provider import EPHEMERAL, Overcommit, Provider, ScriptCall, ScriptResult
from akash_sim.model.reasons import BadPrice, Reason

_PRICE_PRECISION = 6
_AMOUNT = r"[0-9]{1,60}(?:\.[0-9]{1,18})?"
_PRICE = re.compile(rf"[-+]?{_AMOUNT}")
_TOO_LOW = re.compile(rf"requested rate is too low\. min expected ({_AMOUNT})")


def call_for(
    order: Order, provider: Provider, offer: tuple[Offer, ...] | None
) -> ScriptCall | None:
    """Return the script's input, or None if it needs a card that placement has not chosen."""
    chosen = {reserved.unit.id: reserved.gpu for reserved in offer or ()}
    levels = provider.overcommit if provider.rules.script_sees_reservation else Overcommit()
    resources = []
    for unit in order.units:
        keys = _gpu_keys(unit, provider, chosen.get(unit.id))
        if keys is None:
            return None
        resources.append(_resource(unit, keys, levels))

    document = {
        "resources": resources,
        "price": {"denom": order.denom, "amount": f"{order.ceiling.amount:.18f}"},
        "price_precision": _PRICE_PRECISION,
    }
    if provider.rules.tee:
        # An SDL's TEE setting writes another attribute, so its orders show false.
        flag = value_of(order.attributes, "confidential-compute")
        document["confidential_compute"] = flag == "true"
    line = json.dumps(document, separators=(",", ":"), ensure_ascii=False) + "\n"
    return ScriptCall(line, order.id.owner if order.id else None, order.denom)


def _gpu_keys(unit: Unit, provider: Provider, chosen: GpuKey | None) -> Iterable[GpuKey] | None:
    written = intended_keys(unit)
    if not provider.rules.script_sees_reservation:
        return (evolve(key, interface=None) for key in written)
    if chosen:
        return (chosen,)
    if not unit.gpus or not unit.count:
        return written
    possible = last_of_each_model(written)
    return possible if names_one_model(possible) else None


def _resource(unit: Unit, keys: Iterable[GpuKey], levels: Overcommit) -> dict[str, object]:
    vendors = dict(sorted({key.vendor: _card(key) for key in keys}.items()))
    return {
        "memory": committed(unit.memory, levels.memory),
        "cpu": committed(unit.cpu, levels.cpu),
        "gpu": {"units": unit.gpus, "attributes": {"vendor": vendors} if vendors else {}},
        "storage": [
            {
                "class": volume.storage_class or EPHEMERAL,
                "size": committed(volume.size, levels.storage),
            }
            for volume in unit.volumes
        ],
        "count": unit.count,
        "endpoint_quantity": len(unit.endpoints),
        "ip_lease_quantity": len(unit.leased_ips),
    }


def _card(key: GpuKey) -> dict[str, str]:
    named = {"model": key.model, "ram": key.ram, "interface": key.interface}
    return {name: value for name, value in named.items() if value is not None}


def price_in(result: ScriptResult, order: Order) -> Decimal | Reason:
    # Most custom scripts are edited copies of the stock one, and refuse a low ceiling as it does.
    too_low = _TOO_LOW.search(result.errors) if result.status else None
    if too_low and Decimal(too_low[1]) > order.ceiling.amount:
        return reasons.AboveCeiling(Coin(Decimal(too_low[1]), order.denom), order.ceiling)

    printed = result.output.strip()
    if result.status != 0 or not _PRICE.fullmatch(printed):
        return reasons.ScriptFailed(result)
    price = Decimal(printed)
    if price <= 0:
        return BadPrice.NEGATIVE if price else BadPrice.ZERO
    return price
