"""The answer of `explain`."""

from akash_sim.model.report import ExplainReport
from akash_sim.render.as_json.values import Json


def explain_report(report: ExplainReport) -> Json:
    entries = [
        {
            "code": each.code.value,
            "topic": each.topic,
            "meaning": each.meaning,
            "remedy": each.remedy,
        }
        for each in report.explanations
    ]
    return {"codes": entries}
