"""The answer of `check` as JSON."""

from akash_sim.commands.check.report import CheckReport, Probe
from akash_sim.output.json import Json, fields, json_of


@json_of.register(CheckReport)
def _report(report: CheckReport) -> Json:
    return {
        "passed": report.passed,
        "provider_version": report.provider.rules.version,
        **fields(report, "findings", "ignored", "fixes"),
        "probes": map(_probe, report.probes),
        **fields(report, "assumptions", "not_checked", "sources", "fixing"),
    }


def _probe(probe: Probe) -> Json:
    answer = "verdict", "stopped_at", "price", "usd_per_month", "via_console", "would_run"
    return {"order": probe.title, **fields(probe, *answer)}
