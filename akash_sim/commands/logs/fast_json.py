"""JSON by orjson, which a large log needs. The web page can load no compiled package."""

import json

try:
    from orjson import dumps, loads
except ImportError:
    from json import loads  # type: ignore[assignment]

    def dumps(value: object) -> bytes:  # type: ignore[misc]
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode(errors="replace")


# What either library raises for text that is not JSON, or for nesting that is too deep.
UNUSABLE = (ValueError, TypeError, RecursionError)

__all__ = ["UNUSABLE", "dumps", "loads"]
