"""A report as text for people. `as_json` has it for programs."""

import akash_sim
from akash_sim.model.finding import InputError
from akash_sim.model.report import (
    AttributesReport,
    BidReport,
    CheckReport,
    ExplainReport,
    InventoryReport,
    OrderReport,
)
from akash_sim.render.attributes import write_attributes
from akash_sim.render.bid import write_bid
from akash_sim.render.check import write_check
from akash_sim.render.explain import write_explanations
from akash_sim.render.findings import write_findings
from akash_sim.render.inventory import write_inventory
from akash_sim.render.orders import write_orders
from akash_sim.render.page import DEFAULT_WIDTH, Page


def to_text(
    report: "akash_sim.Report",
    *,
    verbose: bool = False,
    width: int = DEFAULT_WIDTH,
    colour: bool = False,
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
