"""A report as text for people, or as JSON for programs."""

from typing import TYPE_CHECKING, Any

from akash_sim.model.finding import InputError
from akash_sim.model.report import (
    AttributesReport,
    BidReport,
    CheckReport,
    ExplainReport,
    InventoryReport,
    OrderReport,
)
from akash_sim.render import as_json
from akash_sim.render.attributes import write_attributes
from akash_sim.render.bid import write_bid
from akash_sim.render.check import write_check
from akash_sim.render.explain import write_explanations
from akash_sim.render.findings import write_findings
from akash_sim.render.inventory import write_inventory
from akash_sim.render.orders import write_orders
from akash_sim.render.page import DEFAULT_WIDTH, Page

if TYPE_CHECKING:
    from akash_sim.render.workflows import WorkflowReport

    Report = (
        BidReport
        | OrderReport
        | InventoryReport
        | CheckReport
        | AttributesReport
        | ExplainReport
        | WorkflowReport
        | InputError
    )


def to_text(
    report: "Report", *, verbose: bool = False, width: int = DEFAULT_WIDTH, colour: bool = False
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
        case InputError():
            write_findings(page, report.findings)
        case _:
            from akash_sim.render.workflows import write_workflow

            write_workflow(page, report, verbose)
    return page.text()


def to_json(report: "Report") -> dict[str, Any]:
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
        case InputError():
            body = {"findings": [as_json.finding(each) for each in report.findings]}
        case _:
            from akash_sim.render.workflows import workflow_as_json

            body = workflow_as_json(report)
    return {"schema": as_json.SCHEMA_VERSION, **body}
