"""The answer of `order` as JSON."""

from akash_sim.commands.order.run import OrderReport
from akash_sim.model.attributes import Attributes
from akash_sim.model.order import Order, Unit
from akash_sim.model.quantity import format_duration
from akash_sim.output import json as values
from akash_sim.output.json import Json, json_of


@json_of.register(OrderReport)
def _order_report(report: OrderReport) -> Json:
    window = report.orders[0].reclamation
    return {
        "groups": [_group_spec(order) for order in report.orders],
        "order_ids": [order.id and str(order.id) for order in report.orders],
        "reclamation": window and {"min_window": format_duration(window.nanoseconds)},
        "findings": values.findings(report.findings),
        "assumptions": list(report.assumptions),
    }


def _group_spec(order: Order) -> Json:
    """As the chain's command line prints one."""
    signed_by = {"all_of": list(order.signed_by.all_of), "any_of": list(order.signed_by.any_of)}
    return {
        "name": order.name,
        "requirements": {"signed_by": signed_by, "attributes": values.attributes(order.attributes)},
        "resources": [_resource_unit(unit) for unit in order.units],
    }


def _resource_unit(unit: Unit) -> Json:
    def amount(key: str, value: int, attributes: Attributes) -> Json:
        return {key: {"val": str(value)}, "attributes": values.attributes(attributes)}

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
