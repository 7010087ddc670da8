"""The published JSON Schema, as a check."""

import json
from functools import cache

from jsonschema import Draft202012Validator

from build import ROOT

SCHEMA = json.loads((ROOT / "docs" / "report.schema.json").read_text())


@cache
def _validator(kind):
    return Draft202012Validator({"$ref": f"#/$defs/{kind}", "$defs": _closed(SCHEMA["$defs"])})


def _closed(schema):
    """The schema lets later releases add fields. Ours must all be in it."""
    if isinstance(schema, list):
        return [_closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    closed = {key: _closed(value) for key, value in schema.items()}
    return {"additionalProperties": False, **closed} if "properties" in closed else closed


def assert_valid(report, kind):
    _validator(kind).validate(json.loads(json.dumps(report)))
