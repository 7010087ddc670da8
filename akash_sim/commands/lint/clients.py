"""What the two clients and the chain say of one SDL, with each place reported once."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from akash_sim.commands.lint.demands import about_demands
from akash_sim.inputs.read import read_inputs
from akash_sim.model.finding import Code, Finding, InputError, Severity, gravest_first
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.rules import CLIENTS_IN_USE, DEFAULT_PROVIDER, ClientRules
from akash_sim.sdl import Deployment, both_clients, chain
from akash_sim.source.text import Source


def findings_of(sdl: Source, table: GpuTable) -> list[Finding]:
    readings = {client: both_clients.reading(sdl, client) for client in CLIENTS_IN_USE}
    accepted = [result for result in readings.values() if isinstance(result, Deployment)]

    if not accepted and (marks := marks_of_a_paste(sdl)):
        return [marks]

    said: list[tuple[ClientRules | None, Finding]] = [
        (client, finding) for client, result in readings.items() for finding in result.findings
    ]
    if accepted:
        orders = accepted[0].orders
        said += ((None, finding) for finding in chain.refusals(orders, DEFAULT_PROVIDER))
        said += ((None, finding) for finding in about_demands(orders, table))
    if len(accepted) == len(readings):
        by_go, by_console = (deployment.orders for deployment in accepted)
        explained = {finding.span.line for _, finding in said if finding.span}
        differences = both_clients.differences(by_go, by_console)
        said += ((None, new) for new in differences if new.span and new.span.line not in explained)

    by_place: dict[int | Finding, list[tuple[ClientRules | None, Finding]]] = {}
    for client, finding in said:
        place = finding.span.start if finding.span else finding
        by_place.setdefault(place, []).append((client, finding))
    found = [finding for alike in by_place.values() for finding in _joined(alike)]
    return gravest_first(
        sorted(found, key=lambda finding: finding.span.start if finding.span else 0)
    )


def marks_of_a_paste(sdl: Source) -> Finding | None:
    """Return the fault of an SDL in a fence or after a prompt, which clients blame on all else."""
    try:
        read_inputs(sdl)
    except InputError as error:
        return next((fault for fault in error.findings if fault.code is Code.PASTED_SDL), None)
    return None


def _joined(said: Sequence[tuple[ClientRules | None, Finding]]) -> Iterator[Finding]:
    """Yield the findings about one place. A refusal stands for them all, and says whose it is."""
    errors = [(client, finding) for client, finding in said if finding.severity is Severity.ERROR]
    if not errors:
        yield from {finding.code: finding for _, finding in reversed(said)}.values()
        return

    # The first client knows best what was meant: `ram: 80` lacks its unit, and not its quotes.
    lead, remedied = errors[0][1], next((found for _, found in said if found.proposals), None)
    refusing = list(dict.fromkeys(client.name for client, _ in errors if client))
    who = "both clients" if refusing[1:] else "".join(refusing)
    misread = (finding.message for _, finding in said if finding.code is Code.NUMBER_CHANGED)
    yield evolve(
        lead,
        message=f"{lead.message} (refused by {who})" if who else lead.message,
        notes=[*lead.notes, *misread],
        help=(remedied or lead).help,
        proposals=(remedied or lead).proposals,
    )
