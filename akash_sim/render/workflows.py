"""The reports of `diff`, `test`, `market`, `logs` and `ray`, which `bid` need not import."""

from akash_sim.model.comparison import DiffReport
from akash_sim.model.log import LogReport
from akash_sim.model.market import MarketReport
from akash_sim.model.ray import RayReport, RaySdlReport
from akash_sim.model.scenario import ScenarioReport
from akash_sim.render import as_json
from akash_sim.render.as_json import Json
from akash_sim.render.diff import diff_as_json, write_diff
from akash_sim.render.log import log_as_json, write_log
from akash_sim.render.market import write_market
from akash_sim.render.market_data import market_as_json
from akash_sim.render.page import Page
from akash_sim.render.ray import ray_as_json, write_ray
from akash_sim.render.scenarios import scenarios_as_json, write_scenarios

WorkflowReport = DiffReport | ScenarioReport | MarketReport | LogReport | RayReport | RaySdlReport


def write_workflow(page: Page, report: WorkflowReport, verbose: bool) -> None:
    match report:
        case DiffReport():
            write_diff(page, report, verbose)
        case ScenarioReport():
            write_scenarios(page, report, verbose)
        case MarketReport():
            write_market(page, report, verbose)
        case LogReport():
            write_log(page, report, verbose)
        case RayReport():
            write_ray(page, report, verbose)
        case RaySdlReport():
            page.listing(report.sdl, indent="")


def workflow_as_json(report: WorkflowReport) -> Json:
    match report:
        case DiffReport():
            return diff_as_json(report)
        case ScenarioReport():
            return scenarios_as_json(report)
        case MarketReport():
            return market_as_json(report)
        case LogReport():
            return log_as_json(report)
        case RayReport():
            return ray_as_json(report)
        case RaySdlReport():
            return {"sdl": report.sdl, "findings": list(map(as_json.finding, report.findings))}
