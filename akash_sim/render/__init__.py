"""A report as text for people, or as JSON for programs."""

from typing import Any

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
from akash_sim.render import as_json
from akash_sim.render.attributes import write_attributes
from akash_sim.render.bid import write_bid
from akash_sim.render.check import write_check
from akash_sim.render.diff import diff_as_json, write_diff
from akash_sim.render.explain import write_explanations
from akash_sim.render.findings import write_findings
from akash_sim.render.inventory import write_inventory
from akash_sim.render.log import log_as_json, write_log
from akash_sim.render.market import write_market
from akash_sim.render.market_data import market_as_json
from akash_sim.render.orders import write_orders
from akash_sim.render.page import DEFAULT_WIDTH, Page
from akash_sim.render.ray import ray_as_json, write_ray
from akash_sim.render.scenarios import scenarios_as_json, write_scenarios

Report = (
    BidReport
    | OrderReport
    | InventoryReport
    | CheckReport
    | AttributesReport
    | ExplainReport
    | DiffReport
    | ScenarioReport
    | MarketReport
    | LogReport
    | RayReport
    | RaySdlReport
    | InputError
)


def to_text(
    report: Report, *, verbose: bool = False, width: int = DEFAULT_WIDTH, colour: bool = False
) -> str:
    """What the command line prints. `verbose` adds every gate and every node."""
    page = Page(width, colour)
    match report:
        case BidReport():
            write_bid(page, report, verbose)
        case OrderReport():
            write_orders(page, report)
        case InventoryReport():
            write_inventory(page, report)
        case CheckReport():
            write_check(page, report)
        case AttributesReport():
            write_attributes(page, report)
        case ExplainReport():
            write_explanations(page, report)
        case DiffReport():
            write_diff(page, report, verbose)
        case ScenarioReport():
            write_scenarios(page, report, verbose)
        case MarketReport():
            write_market(page, report, verbose)
        case LogReport():
            write_log(page, report, verbose)
        case RayReport():
            write_ray(page, report, verbose)
        case RaySdlReport():
            page.listing(report.sdl, indent="")
        case InputError():
            write_findings(page, report.findings)
    return page.text()


def to_json(report: Report) -> dict[str, Any]:
    """What `--format json` prints, ready for `json.dumps`."""
    match report:
        case BidReport():
            body = as_json.bid_report(report)
        case OrderReport():
            body = as_json.order_report(report)
        case InventoryReport():
            body = as_json.inventory_report(report)
        case CheckReport():
            body = as_json.check_report(report)
        case AttributesReport():
            body = as_json.attributes_report(report)
        case ExplainReport():
            body = as_json.explain_report(report)
        case DiffReport():
            body = diff_as_json(report)
        case ScenarioReport():
            body = scenarios_as_json(report)
        case MarketReport():
            body = market_as_json(report)
        case LogReport():
            body = log_as_json(report)
        case RayReport():
            body = ray_as_json(report)
        case RaySdlReport():
            body = {"sdl": report.sdl, "findings": list(map(as_json.finding, report.findings))}
        case InputError():
            body = {"findings": [as_json.finding(each) for each in report.findings]}
    return {"schema": as_json.SCHEMA_VERSION, **body}
