"""The answer of `diff` as JSON."""

from decimal import Decimal

from akash_sim.commands.bid.json import group_report
from akash_sim.commands.diff.report import Configuration, Difference, DiffReport, SideResult
from akash_sim.output.json import Json, fields, json_of


@json_of.register(DiffReport)
def _report(report: DiffReport) -> Json:
    return {
        "passed": report.passed,
        "old": _side(report.old),
        "new": _side(report.new),
        "differences": map(_difference, report.differences),
        "stops_provider": report.stops_provider,
        "not_simulated": (fields(key, "name", "change") for key in report.not_simulated),
        "largest_price_change": _percent(report.largest_price_change),
        "tried": fields(report.tried, "total", "edges", "drawn", "given"),
        **fields(report, "seed", "findings", "assumptions", "not_compared", "sources"),
    }


def _side(side: Configuration) -> Json:
    return {
        "name": side.name,
        "provider_version": side.provider.version,
        "client_version": side.client.version,
        **fields(side, "bids", "unknowns"),
        "bid_arguments": side.arguments,
    }


def _difference(difference: Difference) -> Json:
    return {
        **fields(difference, "change", "title"),
        "sdl": difference.sdl and difference.sdl.text,
        "saved_as": difference.saved_as,
        "old": _result(difference.old),
        "new": _result(difference.new),
        **fields(difference, "repriced_part", "other_keys", "given_orders"),
    }


def _result(result: SideResult) -> Json:
    return group_report(result.group) if result.group else fields(result, "verdict", "findings")


def _percent(percent: Decimal | None) -> str | None:
    return None if percent is None else f"{percent:.2f}"
