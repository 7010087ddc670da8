"""The answer of `check` as JSON."""

from akash_sim.commands.check.report import CheckReport, Probe
from akash_sim.output import json as values
from akash_sim.output.json import Json, json_of


@json_of.register(CheckReport)
def _check_report(report: CheckReport) -> Json:
    return {
        "passed": report.passed,
        "provider_version": report.provider.rules.version,
        "findings": values.findings(report.findings),
        "ignored": report.ignored,
        "fixes": [values.fix(fix) for fix in report.fixes],
        "probes": [_probe(probe) for probe in report.probes],
        "assumptions": list(report.assumptions),
        "not_checked": list(report.not_checked),
        "sources": values.sources(report.sources),
        "fixing": values.fixing(report.fixing),
    }


def _probe(probe: Probe) -> Json:
    return {
        "order": probe.title,
        "verdict": probe.verdict.value,
        "stopped_at": probe.stopped_at and probe.stopped_at.value,
        "price": probe.price and values.coin(probe.price),
        "usd_per_month": values.dollars(probe.usd_per_month),
        "via_console": probe.via_console,
        "would_run": probe.would_run,
    }
