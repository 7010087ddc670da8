"""The error for an input in no known format, with what to give in its place."""

import re

from akash_sim.inputs.format_table import FORMATS, SIGNS_WITHIN, Family, is_scenario
from akash_sim.inputs.provider_file import READ_KEYS
from akash_sim.model.finding import Code, Finding, InputError, Note
from akash_sim.model.wording import nearest
from akash_sim.reading import Field, Findings, peek, read_document
from akash_sim.source.text import Source

_FOR_A_LOG = "`akash-sim logs` reads a whole log; here, give the provider's status"
# What people give in place of something that is read, and what to give instead.
_NEAR_MISSES = (
    (r"^=+ Autoscaler status|can fulfill resource request", "Ray's output", "use `akash-sim ray`"),
    (r"\A\s*<(?i:!doctype|html|\?xml)", "a web page", "give the raw file, or the API's own URL"),
    (r"^\s?NAME +STATUS ", "a table of nodes without labels", "use `kubectl describe nodes`"),
    (
        r"^\s?(?:NAMESPACE +)?NAME  +[A-Z]",
        "one of kubectl's tables",
        "add `-o json` to the command",
    ),
    (r"^[0-9a-f:]{5,14}\.[0-7] \w", "lspci's output without PCI ids", "use `lspci -nn`"),
    (r"^[DIE]\[20\d\d-|^\S+ (?:DBG|INF|ERR) |^\{\"level\"", "a provider's log", _FOR_A_LOG),
    (r'"total_allocatable"', "a line of a provider's log", _FOR_A_LOG),
    (r'"storage_ephemeral"|"ephemeralStorage"', "only a part of a status", "give all of it"),
)

# How the outputs that are plain text start, be they read or not.
SIGNS = {
    **{format.kind.name: list(format.text()) for format in FORMATS if format.text()},
    **{what: [re.compile(sign, re.M)] for sign, what, _ in _NEAR_MISSES},
}


def unrecognised(source: Source) -> InputError:
    line = source.whole.line
    name = f"`{source.name}`" + (f", from line {line} on," if line > 1 else "")
    for sign, what, remedy in _NEAR_MISSES:
        if re.search(sign, source.text[:SIGNS_WITHIN], re.M):
            return _error(f"{name} is {what}, which cannot be used here", remedy)

    top = peek(Field(Findings(), read_document(source)[0]))
    if is_scenario(top):
        return _error(f"{name} is a scenario file", "`akash-sim test` runs it")

    meant = (nearest(key, READ_KEYS, cutoff=0.85) for key in list(top)[:100])
    hint = next((f"did you mean the key `{key}`?" for key in meant if key and key not in top), None)
    families = {format.family for format in FORMATS}
    rows = (family.value for family in Family if family in families)
    accepted = Note("these are accepted:", rows=rows)
    return _error(f"{name} is in no format that akash-sim reads", hint, accepted)


def _error(message: str, *remedies: Note | str | None) -> InputError:
    return InputError(Finding(Code.UNRECOGNISED_FILE, message, help=remedies))
