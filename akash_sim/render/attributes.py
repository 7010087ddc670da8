"""The answer of `attributes` as text."""

import json

from akash_sim.model.report import AttributesReport
from akash_sim.render.page import Page
from akash_sim.source.secrets import shown_value


def write_attributes(page: Page, report: AttributesReport) -> None:
    """YAML for Helm's values. Every value is quoted, so that Helm leaves it alone."""
    page.line("attributes:")
    for attribute in report.attributes:
        page.line(f"  - key: {attribute.key}")
        page.line(f"    value: {json.dumps(shown_value(attribute.value, attribute.span))}")
