from .commands.attributes.run import AttributesReport, attributes
from .commands.bid.report import BidReport
from .commands.bid.run import bid
from .commands.check.report import CheckReport
from .commands.check.run import check
from .commands.diff.report import Difference, DiffReport
from .commands.diff.run import diff
from .commands.explain.run import ExplainReport, explain
from .commands.inventory.run import InventoryReport, inventory
from .commands.logs.report import Fate, LogReport
from .commands.logs.run import logs
from .commands.market.csv import to_csv
from .commands.market.report import MarketReport
from .commands.market.run import market
from .commands.order.run import OrderReport, order
from .commands.ray.options import RayDemand
from .commands.ray.report import RayReport, RaySdlReport
from .commands.ray.run import ray_placement, ray_sdl
from .commands.test.junit import to_junit
from .commands.test.report import ScenarioReport
from .commands.test.run import run_scenarios
from .engine import decide
from .loading.options import File, Remote
from .model.attributes import Attribute
from .model.decision import Decision, Gate, RayVerdict, Status, Step, Verdict
from .model.finding import Code, Finding, InputError, Note, Report, Severity
from .model.fix import Fix, Safety, Side
from .model.missing import Missing
from .model.money import Coin
from .model.order import Order
from .model.provider import Provider
from .model.report import GroupReport
from .output import to_markdown, to_text
from .output.ci import to_annotations, to_sarif
from .output.json import to_json
from .source.text import Source, Span
from .workloads.answers import Change
from .workloads.expectation import Result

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
    "to_markdown",
    "to_sarif",
    "to_text",
]
