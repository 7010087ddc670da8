"""A report as JSON for programs, and the values that several hold. The schema is in `docs/`."""

from collections.abc import Iterable
from decimal import Decimal
from functools import singledispatch
from typing import Any

from akash_sim.model.attributes import Attributes
from akash_sim.model.cluster import Resource
from akash_sim.model.finding import Finding, InputError, Note, Report
from akash_sim.model.fix import Fix, Safety
from akash_sim.model.money import Coin
from akash_sim.model.report import FixResult, InputRead
from akash_sim.output.document import no_report
from akash_sim.source.secrets import shown_value
from akash_sim.source.text import Span

SCHEMA_VERSION = 1

Json = dict[str, Any]


def to_json(report: Report) -> dict[str, Any]:
    """Return what `--format json` prints, ready for `json.dumps`."""
    return {"schema": SCHEMA_VERSION, **json_of(report)}


@singledispatch
def json_of(report: object) -> Json:
    """Return the fields of a report. Each command registers its own here."""
    raise no_report(report)


@json_of.register(InputError)
def _refusal(report: InputError) -> Json:
    return {"findings": findings(report.findings)}


def findings(found: Iterable[Finding]) -> list[Json]:
    return list(map(finding, found))


def location(span: Span) -> Json:
    return {"file": span.source.name, "line": span.line, "column": span.column}


def finding(found: Finding) -> Json:
    return {
        "code": found.code.value,
        "severity": found.severity.value,
        "message": found.message,
        "location": found.span and location(found.span),
        "notes": [_note(note) for note in found.notes],
        "help": [_note(note) for note in found.help],
        "fixes": [fix(each) for each in found.fixes],
    }


def _note(note: Note) -> Json:
    return {"text": note.text, "items": [*note.literals, *note.rows]}


def fix(tested: Fix) -> Json:
    return {
        "title": tested.title,
        "safe": tested.safety is Safety.SAFE,
        "safety": tested.safety.value,
        "sides": [side.value for side in tested.sides],
        "file": tested.file,
        "diff": tested.diff,
        "verdict_after": tested.verdict_after and tested.verdict_after.value,
        "outcome": tested.outcome,
    }


def fixing(done: FixResult | None) -> Json | None:
    if done is None:
        return None
    applied = done.applied and fix(done.applied)
    return {"file": done.file, "applied": applied, "awaits_upgrade": done.awaits_upgrade}


def sources(consulted: tuple[InputRead, ...]) -> list[Json]:
    return [
        {"name": each.name, "kind": each.kind.name.lower().replace("_", "-")} for each in consulted
    ]


def attributes(listed: Attributes) -> list[Json]:
    return [{"key": each.key, "value": shown_value(each.value, each.span)} for each in listed]


def resource(kind: Resource) -> str:
    return kind.name.lower()


def coin(price: Coin) -> Json:
    return {"amount": price.digits, "denom": price.denom}


def dollars(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{amount:f}"
