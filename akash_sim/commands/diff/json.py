"""The answer of `diff` as JSON."""

from akash_sim.commands.bid.json import group_report
from akash_sim.commands.diff.report import Configuration, Difference, DiffReport, SideResult
from akash_sim.output import json as values
from akash_sim.output.json import Json, json_of


@json_of.register(DiffReport)
def _diff_report(report: DiffReport) -> Json:
    tried = report.tried
    return {
        "passed": report.passed,
        "old": _side(report.old),
        "new": _side(report.new),
        "differences": [_difference(each) for each in report.differences],
        "tried": {
            "total": tried.total,
            "edges": tried.edges,
            "drawn": tried.drawn,
            "given": tried.given,
        },
        "seed": report.seed,
        "findings": values.findings(report.findings),
        "assumptions": list(report.assumptions),
        "not_compared": list(report.not_compared),
        "sources": values.sources(report.sources),
    }


def _side(side: Configuration) -> Json:
    return {
        "name": side.name,
        "provider_version": side.provider.version,
        "client_version": side.client.version,
        "bids": side.bids,
        "unknowns": side.unknowns,
        "bid_arguments": list(side.arguments),
    }


def _difference(difference: Difference) -> Json:
    return {
        "change": difference.change.value,
        "title": difference.title,
        "sdl": difference.sdl and difference.sdl.text,
        "saved_as": difference.saved_as,
        "old": _outcome(difference.old),
        "new": _outcome(difference.new),
        "repriced_part": difference.repriced_part,
        "other_keys": list(difference.other_keys),
        "given_orders": list(difference.given_orders),
    }


def _outcome(outcome: SideResult) -> Json:
    if outcome.group:
        return group_report(outcome.group)
    return {"verdict": outcome.verdict, "findings": values.findings(outcome.refusal)}
