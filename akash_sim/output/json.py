"""A report as JSON for programs. `docs/report.schema.json` describes it."""

from collections.abc import Iterable
from decimal import Decimal
from enum import Enum
from functools import singledispatch
from typing import Any

from akash_sim.model.attributes import Attribute
from akash_sim.model.finding import Finding, InputError, Note, Report, checked_report
from akash_sim.model.fix import Fix, Safety
from akash_sim.model.history import SourceAge
from akash_sim.model.money import Coin
from akash_sim.model.quote import CardPrice, Quote
from akash_sim.model.report import FixResult, InputRead
from akash_sim.source.secrets import shown_value
from akash_sim.source.text import Span

SCHEMA_VERSION = 1

Json = dict[str, Any]
"""The fields of an object. Their values may be any that `json_of` knows, or lists of those."""


def to_json(report: Report) -> dict[str, Any]:
    """Return what `--format json` prints, ready for `json.dumps`."""
    return {"schema": SCHEMA_VERSION, **as_plain(json_of(checked_report(report)))}


@singledispatch
def json_of(value: object) -> Json:
    """Return the fields of a report or of a part of one. Each command registers its own."""
    raise NotImplementedError(type(value))


def fields(value: object, *names: str) -> Json:
    """Return the attributes that JSON has under their own names."""
    return {name: getattr(value, name) for name in names}


def as_plain(value: Any) -> Any:
    """Return a value with all its parts as `json.dumps` takes them."""
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {key: as_plain(item) for key, item in value.items()}
    if isinstance(value, Decimal):
        return f"{value:f}"
    return list(map(as_plain, value)) if isinstance(value, Iterable) else as_plain(json_of(value))


@json_of.register(InputError)
def _refusal(error: InputError) -> Json:
    return fields(error, "findings")


@json_of.register(Finding)
def _finding(finding: Finding) -> Json:
    what = fields(finding, "code", "severity", "message")
    return {**what, "location": finding.span, **fields(finding, "notes", "help", "fixes")}


@json_of.register(Span)
def _location(span: Span) -> Json:
    return {"file": span.source.name, **fields(span, "line", "column")}


@json_of.register(Note)
def _note(note: Note) -> Json:
    return {"text": note.text, "items": [*note.literals, *note.rows]}


@json_of.register(Fix)
def _fix(fix: Fix) -> Json:
    rest = fields(fix, "safety", "sides", "file", "diff", "verdict_after", "outcome", "losses")
    return {"title": fix.title, "safe": fix.safety is Safety.SAFE, **rest}


@json_of.register(FixResult)
def _fix_result(result: FixResult) -> Json:
    return fields(result, "file", "applied", "awaits_upgrade")


@json_of.register(InputRead)
def _input_read(source: InputRead) -> Json:
    return {"name": source.name, "kind": source.kind.name.lower().replace("_", "-")}


@json_of.register(Attribute)
def _attribute(attribute: Attribute) -> Json:
    return {"key": attribute.key, "value": shown_value(attribute.value, attribute.span)}


@json_of.register(Coin)
def _coin(price: Coin) -> Json:
    return {"amount": price.digits, "denom": price.denom}


@json_of.register(Quote)
def _quote(quote: Quote) -> Json:
    return fields(quote, "basis", "low", "high", "bids", "age_minutes", "market")


@json_of.register(CardPrice)
def _card_price(price: CardPrice) -> Json:
    return {
        "model": price.card.model,
        "low_usd_per_hour": price.low,
        "high_usd_per_hour": price.high,
    }


@json_of.register(SourceAge)
def _source_age(source: SourceAge) -> Json:
    return {"name": source.name, "fetched": source.fetched.isoformat(timespec="seconds")}
