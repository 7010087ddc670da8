"""Telling inputs apart by their content."""

from enum import Enum

from akash_sim.inputs.provider_file import READ_KEYS
from akash_sim.model.finding import Code, Finding, InputError, Note
from akash_sim.model.wording import nearest
from akash_sim.reading import Entries, Field, Findings, read_document
from akash_sim.source.text import Source


class Kind(Enum):
    SDL = "an SDL"
    PROVIDER = "a provider file"


_ACCEPTED = Note(
    "these are accepted:",
    [
        "an SDL, with `services`, `profiles` and `deployment`",
        "a provider's Helm values, with `attributes` or `price_target_*`",
        "a provider file, with `node_labels`, `nodes`, `cluster` or `audits`",
    ],
)


def recognise(source: Source) -> Kind:
    top = _top_level(source)
    if kind := _kind(top):
        return kind

    message = f"`{source.name}` is neither an SDL nor a provider file"
    if lookalike := _lookalike(top):
        message = f"`{source.name}` looks like {lookalike}, which akash-sim does not read"
    meant = (nearest(key, READ_KEYS, cutoff=0.85) for key in list(top)[:100])
    hint = next((f"did you mean the key `{key}`?" for key in meant if key and key not in top), None)
    raise InputError(Finding(Code.UNRECOGNISED_FILE, message, help=[hint, _ACCEPTED]))


def is_provider_file(source: Source) -> bool:
    return _kind(_top_level(source)) is Kind.PROVIDER


def _top_level(source: Source) -> Entries:
    return _peek(Field(Findings(), read_document(source)[0]))


def _kind(top: Entries) -> Kind | None:
    # One section is enough, so that a broken SDL gets the client's faults and not ours.
    if not top.keys().isdisjoint(("services", "profiles", "deployment")):
        return Kind.SDL
    has_provider_keys = not top.keys().isdisjoint((*READ_KEYS, "domain", "from"))
    return Kind.PROVIDER if has_provider_keys and not _lookalike(top) else None


def _lookalike(top: Entries) -> str | None:
    """Formats that share keys with a provider file, and would be misread as one."""
    nodes = top["nodes"].items() if top["nodes"].is_list else []
    if "kind" in top and "apiVersion" in top:
        return "the output of kubectl"
    if "inventory" in _peek(top["cluster"]):
        return "a provider's status"
    if "total_allocatable" in top or (nodes and "resources" in _peek(nodes[0])):
        return "a dump of a provider's inventory"
    if "host_uri" in top or "hostUri" in top:
        return "a provider's record on the chain or in Console"
    return None


def _peek(field: Field) -> Entries:
    """A mapping's entries, with its faults left for the reader to report."""
    return field.entries(last_wins=True) if field.is_mapping else Entries(field)
