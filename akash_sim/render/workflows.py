"""The reports of `diff`, `test`, `market`, `logs` and `ray`, which `bid` need not import."""

from akash_sim.model.any_report import no_report
from akash_sim.model.comparison import DiffReport
from akash_sim.model.log import LogReport
from akash_sim.model.market import MarketReport
from akash_sim.model.ray import RayReport, RaySdlReport
from akash_sim.model.scenario import ScenarioReport
from akash_sim.render.diff import write_diff
from akash_sim.render.log import write_log
from akash_sim.render.market import write_market
from akash_sim.render.page import Page
from akash_sim.render.ray import write_ray
from akash_sim.render.scenarios import write_scenarios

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
        case _:
            raise no_report(report)
