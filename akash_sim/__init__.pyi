from .api.bids import bid, order
from .api.diffs import diff
from .api.explain import explain
from .api.logs import logs
from .api.market import market
from .api.options import Remote
from .api.providers import attributes, check, inventory
from .api.ray import ray_placement, ray_sdl
from .api.scenarios import run_scenarios
from .engine import decide
from .model.any_report import Report
from .model.comparison import Change, Difference, DiffReport
from .model.decision import Decision, Gate, Status, Verdict
from .model.finding import Code, Finding, InputError, Severity
from .model.fix import Fix, Safety
from .model.log import LogReport
from .model.market import MarketReport
from .model.order import Order
from .model.provider import Provider
from .model.ray import RayReport, RaySdlReport, RayVerdict
from .model.report import (
    AttributesReport,
    BidReport,
    CheckReport,
    ExplainReport,
    GroupReport,
    InventoryReport,
    OrderReport,
)
from .model.scenario import Result, ScenarioReport
from .ray.options import RayDemand
from .render import to_text
from .render.as_json import to_json
from .source.text import Source

__all__ = [
    "AttributesReport",
    "BidReport",
    "Change",
    "CheckReport",
    "Code",
    "Decision",
    "DiffReport",
    "Difference",
    "ExplainReport",
    "Finding",
    "Fix",
    "Gate",
    "GroupReport",
    "InputError",
    "InventoryReport",
    "LogReport",
    "MarketReport",
    "Order",
    "OrderReport",
    "Provider",
    "RayDemand",
    "RayReport",
    "RaySdlReport",
    "RayVerdict",
    "Remote",
    "Report",
    "Result",
    "Safety",
    "ScenarioReport",
    "Severity",
    "Source",
    "Status",
    "Verdict",
    "attributes",
    "bid",
    "check",
    "decide",
    "diff",
    "explain",
    "inventory",
    "logs",
    "market",
    "order",
    "ray_placement",
    "ray_sdl",
    "run_scenarios",
    "to_json",
    "to_text",
]
