from .commands.attributes.run import AttributesReport, attributes
from .commands.bid.report import BidReport
from .commands.bid.run import bid, simulate
from .commands.check.report import CheckReport, Probe
from .commands.check.run import check
from .commands.diff.report import Configuration, Difference, DiffReport, SideResult, Tried
from .commands.diff.run import diff
from .commands.explain.run import ExplainReport, explain
from .commands.inventory.run import InventoryReport, inventory
from .commands.lint.report import LintedFile, LintReport
from .commands.lint.run import lint
from .commands.logs.report import (
    Cause,
    Event,
    Fate,
    LeaseCause,
    LeaseState,
    LineCounts,
    LoggedLease,
    LoggedOrder,
    LogReport,
    Trace,
)
from .commands.logs.run import logs
from .commands.market.csv import to_csv
from .commands.market.report import (
    Candidate,
    Ceiling,
    Gain,
    Loss,
    MarketCell,
    MarketOrder,
    MarketProvider,
    MarketReport,
    NearMiss,
    OrderView,
    ProviderView,
    Stage,
    Tally,
)
from .commands.market.run import market, who_bids
from .commands.order.run import OrderReport, order
from .commands.price.report import (
    AddedNodes,
    PastAuction,
    PriceLevel,
    PriceReport,
    ProviderQuote,
    QuotedOrder,
    Replay,
    Spread,
    Standing,
)
from .commands.price.run import price
from .commands.ray.options import RayDemand
from .commands.ray.report import DemandReport, RayReport, RaySdlReport
from .commands.ray.run import ray_placement, ray_sdl
from .commands.test.junit import to_junit
from .commands.test.report import ScenarioReport, ScenarioResult
from .commands.test.run import run_scenarios
from .commands.watch.metrics import to_metrics
from .commands.watch.report import BidTally, ChangeKind, Predicted, WatchChange, WatchReport
from .commands.watch.run import watch
from .diagnose.catalogue import Explanation
from .engine import decide
from .loading.market import load_providers
from .loading.options import File, Remote
from .model.attributes import Attribute
from .model.cluster import Cluster, Node, Resource, Supply
from .model.decision import Decision, Gate, Offer, RayVerdict, Status, Step, Verdict
from .model.finding import Code, Finding, InputError, Note, Report, Severity
from .model.fix import Fix, Keep, Safety, Side
from .model.gpu import Card, GpuKey
from .model.history import SourceAge
from .model.missing import Missing
from .model.money import Coin
from .model.order import Order, OrderId, Unit, Volume
from .model.placement import RoomLeft
from .model.provider import Provider
from .model.quote import Basis, CardPrice, Quote
from .model.report import FixResult, GroupReport, InputRead, LiveSource
from .output import to_html, to_markdown, to_text
from .output.ci import to_annotations, to_sarif
from .output.json import to_json
from .source.text import Source, Span
from .workloads.answers import Change
from .workloads.expectation import Result

__all__ = [
    "AddedNodes",
    "Attribute",
    "AttributesReport",
    "Basis",
    "BidReport",
    "BidTally",
    "Candidate",
    "Card",
    "CardPrice",
    "Cause",
    "Ceiling",
    "Change",
    "ChangeKind",
    "CheckReport",
    "Cluster",
    "Code",
    "Coin",
    "Configuration",
    "Decision",
    "DemandReport",
    "DiffReport",
    "Difference",
    "Event",
    "ExplainReport",
    "Explanation",
    "Fate",
    "File",
    "Finding",
    "Fix",
    "FixResult",
    "Gain",
    "Gate",
    "GpuKey",
    "GroupReport",
    "InputError",
    "InputRead",
    "InventoryReport",
    "Keep",
    "LeaseCause",
    "LeaseState",
    "LineCounts",
    "LintReport",
    "LintedFile",
    "LiveSource",
    "LogReport",
    "LoggedLease",
    "LoggedOrder",
    "Loss",
    "MarketCell",
    "MarketOrder",
    "MarketProvider",
    "MarketReport",
    "Missing",
    "NearMiss",
    "Node",
    "Note",
    "Offer",
    "Order",
    "OrderId",
    "OrderReport",
    "OrderView",
    "PastAuction",
    "Predicted",
    "PriceLevel",
    "PriceReport",
    "Probe",
    "Provider",
    "ProviderQuote",
    "ProviderView",
    "Quote",
    "QuotedOrder",
    "RayDemand",
    "RayReport",
    "RaySdlReport",
    "RayVerdict",
    "Remote",
    "Replay",
    "Report",
    "Resource",
    "Result",
    "RoomLeft",
    "Safety",
    "ScenarioReport",
    "ScenarioResult",
    "Severity",
    "Side",
    "SideResult",
    "Source",
    "SourceAge",
    "Span",
    "Spread",
    "Stage",
    "Standing",
    "Status",
    "Step",
    "Supply",
    "Tally",
    "Trace",
    "Tried",
    "Unit",
    "Verdict",
    "Volume",
    "WatchChange",
    "WatchReport",
    "attributes",
    "bid",
    "check",
    "decide",
    "diff",
    "explain",
    "inventory",
    "lint",
    "load_providers",
    "logs",
    "market",
    "order",
    "price",
    "ray_placement",
    "ray_sdl",
    "run_scenarios",
    "simulate",
    "to_annotations",
    "to_csv",
    "to_html",
    "to_json",
    "to_junit",
    "to_markdown",
    "to_metrics",
    "to_sarif",
    "to_text",
    "watch",
    "who_bids",
]
