"""A report as JSON for programs. `docs/report.schema.json` describes it."""

from typing import Any

from akash_sim.model.any_report import Report, no_report
from akash_sim.model.comparison import DiffReport
from akash_sim.model.finding import InputError
from akash_sim.model.log import LogReport
from akash_sim.model.market import MarketReport
from akash_sim.model.ray import RayReport, RaySdlReport
from akash_sim.model.report import (
    AttributesReport,
    BidReport,
    CheckReport,
    ExplainReport,
    InventoryReport,
    OrderReport,
)
from akash_sim.model.scenario import ScenarioReport
from akash_sim.render.as_json import (
    bid,
    check,
    diff,
    explain,
    inventory,
    log,
    market,
    order,
    ray,
    scenarios,
    values,
)

SCHEMA_VERSION = 1


def to_json(report: Report) -> dict[str, Any]:
    """What `--format json` prints, ready for `json.dumps`."""
    return {"schema": SCHEMA_VERSION, **_body(report)}


def _body(report: Report) -> values.Json:
    match report:
        case BidReport():
            return bid.bid_report(report)
        case OrderReport():
            return order.order_report(report)
        case InventoryReport():
            return inventory.inventory_report(report)
        case CheckReport():
            return check.check_report(report)
        case AttributesReport():
            return check.attributes_report(report)
        case ExplainReport():
            return explain.explain_report(report)
        case DiffReport():
            return diff.diff_report(report)
        case ScenarioReport():
            return scenarios.scenarios_report(report)
        case MarketReport():
            return market.market_report(report)
        case LogReport():
            return log.log_report(report)
        case RayReport():
            return ray.ray_report(report)
        case RaySdlReport():
            return ray.sdl_report(report)
        case InputError():
            return {"findings": [values.finding(each) for each in report.findings]}
        case _:
            raise no_report(report)
