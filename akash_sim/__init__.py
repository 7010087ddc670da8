"""Would an Akash provider bid on this SDL, at what price, and if not, why?

The names here are the public library. Everything in the submodules may change.
"""

from akash_sim.api import bid, inventory, order
from akash_sim.api.options import Remote
from akash_sim.engine import decide
from akash_sim.model.decision import Decision, Gate, Status, Verdict
from akash_sim.model.finding import Code, Finding, InputError, Severity
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.report import BidReport, GroupReport, InventoryReport, OrderReport
from akash_sim.render import to_json, to_text
from akash_sim.source.text import Source

__all__ = [
    "BidReport",
    "Code",
    "Decision",
    "Finding",
    "Gate",
    "GroupReport",
    "InputError",
    "InventoryReport",
    "Order",
    "OrderReport",
    "Provider",
    "Remote",
    "Severity",
    "Source",
    "Status",
    "Verdict",
    "bid",
    "decide",
    "inventory",
    "order",
    "to_json",
    "to_text",
]
