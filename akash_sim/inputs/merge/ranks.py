"""Which input wins a section. Two of equal rank must agree."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from akash_sim.inputs.facts import Facts, Stated
from akash_sim.model.finding import Code, Finding
from akash_sim.model.report import Kind
from akash_sim.reading import Findings
from akash_sim.source.text import Span

T = TypeVar("T")

# Strongest first. The chain's record is what a provider uses; the values are what was meant.
ATTRIBUTES = (Kind.CHAIN_RECORD, Kind.CONSOLE, Kind.REGISTRATION, Kind.PROVIDER_FILE)
AUDITS = (Kind.PROVIDER_FILE, Kind.AUDITS, Kind.CONSOLE)
OWN_INVENTORIES = (Kind.GRPC_STATUS, Kind.INVENTORY, Kind.STATUS)
FROM_KUBECTL = (Kind.DESCRIBE, Kind.KUBECTL, Kind.NODE_LABELS)
CAPACITY = (
    Kind.PROVIDER_FILE,
    *OWN_INVENTORIES,
    *FROM_KUBECTL,
    Kind.OPERATOR_SETTINGS,
    Kind.CONSOLE,
)


def by_rank(
    files: Sequence[Facts],
    section: Callable[[Facts], Stated[T] | None],
    what: str,
    findings: Findings,
    ranks: Sequence[Kind] = CAPACITY,
) -> list[tuple[Facts, Stated[T]]]:
    """One statement of `section` for each rank that has any, strongest first."""
    ranked = []
    for kind in ranks:
        stated = [(file, each) for file in files if file.kind is kind and (each := section(file))]
        for _, other in stated[1:]:
            if other != stated[0][1]:
                findings.add(conflict(what, stated[0][1].span, other.span))
        ranked += stated[:1]
    return ranked


def conflict(what: str, first: Span | None, second: Span | None) -> Finding:
    message = f"this disagrees with {first} about {what}"
    return Finding(Code.CONFLICT, message, second, help=["keep one of the two"])
