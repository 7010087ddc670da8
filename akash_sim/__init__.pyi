from .commands.attributes.run import attributes
from .commands.bid.run import bid
from .commands.check.run import check
from .commands.diff.run import diff
from .commands.explain.run import explain
from .commands.inventory.run import inventory
from .commands.logs.run import logs
from .commands.market.run import market
from .commands.order.run import order
from .commands.ray.options import RayDemand
from .commands.ray.run import ray_placement, ray_sdl
from .commands.test.run import run_scenarios
from .engine import decide
from .loading.options import File, Remote
from .model.any_report import Report
from .model.attributes import Attribute
from .model.comparison import Change, Difference, DiffReport
from .model.decision import Decision, Gate, RayVerdict, Status, Step, Verdict
from .model.finding import Code, Finding, InputError, Note, Severity
from .model.fix import Fix, Safety, Side
from .model.log import Fate, LogReport
from .model.market import MarketReport
from .model.missing import Missing
from .model.money import Coin
from .model.order import Order
from .model.provider import Provider
from .model.ray import RayReport, RaySdlReport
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
from .render import to_text
from .render.as_json import to_json
from .render.for_ci import to_annotations, to_sarif
from .render.junit import to_junit
from .render.market_csv import to_csv
from .source.text import Source, Span

__all__ = [
    "Attribute",
    "AttributesReport",
    "BidReport",
    "Change",
    "CheckReport",
    "Code",
    "Coin",
    "Decision",
    "DiffReport",
    "Difference",
    "ExplainReport",
    "Fate",
    "File",
    "Finding",
    "Fix",
    "Gate",
    "GroupReport",
    "InputError",
    "InventoryReport",
    "LogReport",
    "MarketReport",
    "Missing",
    "Note",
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
    "Side",
    "Source",
    "Span",
    "Status",
    "Step",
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
    "to_annotations",
    "to_csv",
    "to_json",
    "to_junit",
    "to_sarif",
    "to_text",
]
