"""Would an Akash provider bid on this SDL, at what price, and if not, why?

The names here are the public library. Everything in the submodules may change.
"""

from akash_sim.api import attributes, bid, check, explain, inventory, order
from akash_sim.api.options import Remote
from akash_sim.engine import decide
from akash_sim.model.decision import Decision, Gate, Status, Verdict
from akash_sim.model.finding import Code, Finding, InputError, Severity
from akash_sim.model.fix import Fix, Safety
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.report import (
    AttributesReport,
    BidReport,
    CheckReport,
    ExplainReport,
    GroupReport,
    InventoryReport,
    OrderReport,
)
from akash_sim.render import to_json, to_text
from akash_sim.source.text import Source

__all__ = [
    "AttributesReport",
    "BidReport",
    "CheckReport",
    "Code",
    "Decision",
    "ExplainReport",
    "Finding",
    "Fix",
    "Gate",
    "GroupReport",
    "InputError",
    "InventoryReport",
    "Order",
    "OrderReport",
    "Provider",
    "Remote",
    "Safety",
    "Severity",
    "Source",
    "Status",
    "Verdict",
    "attributes",
    "bid",
    "check",
    "decide",
    "explain",
    "inventory",
    "order",
    "to_json",
    "to_text",
]
