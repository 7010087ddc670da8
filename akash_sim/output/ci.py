"""Findings as SARIF 2.1.0, and as GitHub's workflow commands."""

import os
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from akash_sim.diagnose.catalogue import CATALOGUE
from akash_sim.model.finding import Finding, Report, Severity
from akash_sim.output.text import inert

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# Braces are SARIF's placeholders, and brackets its links.
_SARIF_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"})
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


def _text(finding: Finding) -> str:
    lines = [finding.message]
    for note in (*finding.notes, *finding.help):
        lines += [note.text, *(f"  {item}" for item in (*note.literals, *note.rows))]
    return "\n".join(map(inert, lines))


def to_sarif(report: Report) -> dict[str, Any]:
    """Return what `check --format sarif` prints, ready for `json.dumps`."""
    findings = report.all_findings
    # GitHub refuses a result without a place, so one that has none goes to the first file.
    fallback = next((source.name for source in getattr(report, "sources", ())), None)
    codes = list(dict.fromkeys(finding.code for finding in findings))
    rules = [
        {
            "id": code.value,
            "shortDescription": {"text": CATALOGUE[code].meaning},
            "fullDescription": {"text": f"{CATALOGUE[code].meaning} {CATALOGUE[code].remedy}"},
            "help": {"text": CATALOGUE[code].remedy},
        }
        for code in codes
    ]
    results = [
        {
            "ruleId": finding.code.value,
            "ruleIndex": codes.index(finding.code),
            "level": finding.severity.value,
            "message": {"text": _text(finding).translate(_SARIF_ESCAPES)},
            "locations": _locations(finding, fallback),
        }
        for finding in findings
    ]
    run = {
        "tool": {"driver": {"name": "akash-sim", "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _locations(finding: Finding, fallback: str | None) -> list[dict[str, Any]]:
    span = finding.span
    name = span.source.name if span else fallback
    if name is None:
        return []
    path = PurePath(name)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    region = {"startLine": span.line, "startColumn": span.column} if span else {"startLine": 1}
    return [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}]


def to_annotations(report: Report) -> str:
    """Return what `check --format github` prints."""
    return "".join(map(_annotation, report.all_findings))


def _annotation(finding: Finding) -> str:
    properties: dict[str, str] = {}
    if span := finding.span:
        properties = {"file": span.source.name, "line": str(span.line), "col": str(span.column)}
    properties["title"] = finding.code.value
    listed = ",".join(
        f"{name}={_escaped(inert(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{_GITHUB_LEVELS[finding.severity]} {listed}::{_escaped(_text(finding))}\n"


def _escaped(text: str) -> str:
    """Escape line breaks, which would let a file's text start a command of its own."""
    return text.replace("%", "%25").replace("\n", "%0A")
