"""Orders, as the chain's command line and REST API print them."""

import re
from decimal import Decimal

from attrs import evolve

from akash_sim.inputs.formats.chain import is_one_page
from akash_sim.inputs.values import cut_off, read_count, read_name, read_plain_attributes
from akash_sim.model.finding import Code
from akash_sim.model.money import Coin
from akash_sim.model.order import (
    Endpoint,
    EndpointKind,
    Order,
    OrderId,
    Origin,
    SignedBy,
    Unit,
    Volume,
    Window,
)
from akash_sim.model.quantity import go_duration
from akash_sim.reading import Entries, Field

_AMOUNT = re.compile(r"[0-9]{1,60}(\.[0-9]{1,18})?")
_ENDPOINT_KINDS = {
    "": EndpointKind.SHARED_HTTP,  # protobuf leaves out a zero
    **{kind.name: kind for kind in EndpointKind},
    **{str(kind.value): kind for kind in EndpointKind},
}


def read_orders(root: Field) -> tuple[Order, ...]:
    top = root.entries()
    if "groups" in top:
        listed, orders = top["groups"], _groups(top)
    elif "orders" in top:
        listed, orders = top["orders"], tuple(top["orders"].records(read_order, "order"))
        is_one_page(top, "orders")
        if "pagination" not in top:
            listed.warn(Code.CUT_OFF, "this list may be cut off: no `pagination` follows it")
    else:
        return (read_order(top.get("order", root)),)
    if not listed.items():
        listed.refuse(Code.MISSING_VALUE, "this list holds no orders")
    return orders


def _groups(top: Entries) -> tuple[Order, ...]:
    """Read the groups of a deployment, or of `akash-sim order --format json`."""
    window = _window(top["reclamation"])
    groups = top["groups"].items()
    specs = (group.entries().get("group_spec", group) for group in groups)
    return tuple(evolve(_spec(spec), reclamation=window) for spec in specs)


def read_order(field: Field) -> Order:
    entries = field.entries()
    if "created_at" in entries and "state" not in entries:  # in the text form it comes last
        raise cut_off(field.span, "this order has no `state`")
    identity = entries.get("order_id", entries["id"]).entries()
    parts = (identity[key].scalar().text for key in ("owner", "dseq", "gseq", "oseq"))
    return evolve(
        _spec(entries["spec"]),
        reclamation=_window(entries["reclamation"]),
        id=OrderId(*parts) if identity else None,
        state=entries["state"].scalar().text or None,
    )


def _window(field: Field) -> Window | None:
    least = field.entries()["min_window"]
    nanoseconds = go_duration(least.text)
    if nanoseconds is None and least.is_set:
        least.refuse_value("a duration such as `3600s`")
    return Window(nanoseconds, least.span) if nanoseconds else None


def _spec(field: Field) -> Order:
    spec = field.entries()
    requirements = spec["requirements"].entries()
    signed_by = requirements["signed_by"].entries()
    return Order(
        name=read_name(spec["name"], "the name of the group"),
        units=_units(spec["resources"]),
        attributes=read_plain_attributes(requirements["attributes"]),
        signed_by=SignedBy(
            signed_by["all_of"].texts(), signed_by["any_of"].texts(), signed_by.owner.span
        ),
        span=spec["name"].span,
    )


def _units(field: Field) -> tuple[Unit, ...]:
    """Read the units, refusing what no chain would store. The provider's gate checks limits."""
    units: dict[int, Unit] = {}
    for number, item in enumerate(field.items(), start=1):
        unit = _unit(item, number)
        first = next(iter(units.values()), unit)
        if unit.id in units:
            item.refuse(Code.DUPLICATE, f"an earlier unit has the id {unit.id} too")
        elif unit.price.denom != first.price.denom:
            item.refuse(Code.CONFLICT, "this unit is priced in another denomination than the first")
        units[unit.id] = unit
    if not any(unit.count for unit in units.values()):
        field.refuse(Code.MISSING_VALUE, "this order asks for no replicas of anything")
    return tuple(units.values())


def _unit(field: Field, number: int) -> Unit:
    entries = field.entries()
    resource, price = entries["resource"].entries(), entries["price"].entries()
    cpu, memory, gpu = (resource[name].entries() for name in ("cpu", "memory", "gpu"))
    cpus, size, gpus = _value(cpu), _value(memory), _value(gpu)

    unit = Unit(
        id=read_count(resource["id"]) or number,
        count=read_count(entries["count"]) or 0,
        price=_coin(price),
        cpu=_amount(cpus),
        memory=_amount(size),
        volumes=tuple(map(_volume, resource["storage"].items())),
        gpus=read_count(gpus) or 0,
        gpu_attributes=read_plain_attributes(gpu["attributes"]),
        cpu_attributes=read_plain_attributes(cpu["attributes"]),
        endpoints=tuple(map(_endpoint, resource["endpoints"].items())),
        origin=Origin(
            profile=entries["resource"].span,
            cpu=cpus.span,
            memory=size.span,
            gpu=gpus.span,
            count=entries["count"].span,
            price=price["amount"].span,
            denom=price["denom"].span,
        ),
    )
    if unit.gpu_attributes and not unit.gpus:
        gpus.refuse(Code.CONFLICT, "a unit without GPUs cannot have GPU attributes")
    elif unit.gpus and not unit.gpu_keys:
        message = "this unit names no GPU vendor, so no provider can place it"
        gpus.refuse(Code.MISSING_VALUE, message)
    return unit


def _coin(price: Entries) -> Coin:
    amount = _AMOUNT.fullmatch(price["amount"].text)
    if amount is None:
        price["amount"].refuse_value("a decimal number")
    denom = read_name(price["denom"], "a denomination such as `uact`")
    return Coin(Decimal(amount.group() if amount else 0), denom)


def _value(resource: Entries) -> Field:
    key = next((key for key in ("units", "size") if key in resource), "quantity")
    return resource[key].entries()["val"]


def _amount(field: Field) -> int:
    if not field.is_set:
        field.refuse_value("a whole number")
    return read_count(field) or 0


def _volume(field: Field) -> Volume:
    entries = field.entries()
    size, attributes = _value(entries), read_plain_attributes(entries["attributes"])
    return Volume(entries["name"].scalar().text, _amount(size), attributes, size.span)


def _endpoint(field: Field) -> Endpoint:
    entries = field.entries()
    kind = entries["kind"].scalar()
    if kind.text not in _ENDPOINT_KINDS:
        kind.refuse_choice([known.name for known in EndpointKind])
    number = read_count(entries["sequence_number"]) or 0
    return Endpoint(_ENDPOINT_KINDS.get(kind.text, EndpointKind.SHARED_HTTP), number, kind.span)
