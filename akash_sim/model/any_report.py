"""All that can be rendered."""

from typing import Never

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


def no_report(given: Never) -> TypeError:
    """As with `assert_never`, mypy proves that every report has been handled before."""
    return TypeError(f"expected a report, such as `bid` returns, and got {type(given).__name__}")
