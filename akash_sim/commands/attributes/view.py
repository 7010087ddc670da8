"""The answer of `attributes`, for people and as JSON."""

import json

from akash_sim.commands.attributes.run import AttributesReport
from akash_sim.output import document_of
from akash_sim.output.document import Content, File
from akash_sim.output.json import Json, fields, json_of
from akash_sim.output.sections import finding_sections
from akash_sim.source.secrets import shown_value


@document_of.register(AttributesReport)
def attributes_view(report: AttributesReport, verbose: bool) -> Content:
    """Show YAML for Helm's values. Every value is quoted, so that Helm leaves it alone."""
    lines = ["attributes:"]
    for attribute in report.attributes:
        value = json.dumps(shown_value(attribute.value, attribute.span))
        lines += [f"  - key: {attribute.key}", f"    value: {value}"]
    return [File(lines), finding_sections(report.findings)]


@json_of.register(AttributesReport)
def _json(report: AttributesReport) -> Json:
    return fields(report, "attributes", "findings")
