"""An order as JSON, in the chain's own spelling."""

from akash_sim.model.attributes import Attributes
from akash_sim.model.order import Order, Unit
from akash_sim.output.json import Json, fields


def group_spec(order: Order) -> Json:
    """Spell an order as the chain's command line prints a group spec."""
    signed_by = fields(order.signed_by, "all_of", "any_of")
    return {
        "name": order.name,
        "requirements": {"signed_by": signed_by, "attributes": order.attributes},
        "resources": [_resource_unit(unit) for unit in order.units],
    }


def _resource_unit(unit: Unit) -> Json:
    def amount(key: str, value: int, attributes: Attributes) -> Json:
        return {key: {"val": str(value)}, "attributes": attributes}

    resource = {
        "id": unit.id,
        "cpu": amount("units", unit.cpu, unit.cpu_attributes),
        "memory": amount("quantity", unit.memory, ()),
        "storage": [
            {"name": volume.name, **amount("quantity", volume.size, volume.attributes)}
            for volume in unit.volumes
        ],
        "gpu": amount("units", unit.gpus, unit.gpu_attributes),
        "endpoints": [
            {"kind": endpoint.kind.name, "sequence_number": endpoint.sequence_number}
            for endpoint in unit.endpoints
        ],
    }
    price = {"denom": unit.price.denom, "amount": f"{unit.price.amount:.18f}"}
    return {"resource": resource, "count": unit.count, "price": price}
