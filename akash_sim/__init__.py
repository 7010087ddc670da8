"""Would an Akash provider bid on this SDL, at what price, and if not, why?

The names here are the public library. Everything in the submodules may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from akash_sim.api import attributes, bid, check, explain, inventory, order
from akash_sim.api.options import Remote
from akash_sim.engine import decide
from akash_sim.model.comparison import Change, Difference, DiffReport
from akash_sim.model.decision import Decision, Gate, Status, Verdict
from akash_sim.model.finding import Code, Finding, InputError, Severity
from akash_sim.model.fix import Fix, Safety
from akash_sim.model.log import LogReport
from akash_sim.model.market import MarketReport
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.ray import RayReport, RaySdlReport, RayVerdict
from akash_sim.model.report import (
    AttributesReport,
    BidReport,
    CheckReport,
    ExplainReport,
    GroupReport,
    InventoryReport,
    OrderReport,
)
from akash_sim.model.scenario import Result, ScenarioReport
from akash_sim.render import to_json, to_text
from akash_sim.source.text import Source

if TYPE_CHECKING:
    from akash_sim.api.diffs import diff
    from akash_sim.api.logs import logs
    from akash_sim.api.market import market
    from akash_sim.api.ray import ray_placement, ray_sdl
    from akash_sim.api.scenarios import run_scenarios
    from akash_sim.ray.options import RayDemand
else:
    # `bid` starts sooner without these.
    _SLOW_TO_IMPORT = {
        "diff": "diffs",
        "logs": "logs",
        "market": "market",
        "RayDemand": "ray",
        "ray_placement": "ray",
        "ray_sdl": "ray",
        "run_scenarios": "scenarios",
    }

    def __getattr__(name: str) -> object:
        if name not in _SLOW_TO_IMPORT:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"akash_sim.api.{_SLOW_TO_IMPORT[name]}"), name)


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
