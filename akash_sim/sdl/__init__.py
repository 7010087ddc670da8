"""The tenant's client: SDL text to orders, as the Go client or Console makes them."""

from contextlib import suppress

from attrs import evolve

from akash_sim.model.attributes import Attributes
from akash_sim.model.finding import Code, Finding, InputError, Severity
from akash_sim.model.order import Order
from akash_sim.model.rules import TODAYS_CLIENT, ClientRules
from akash_sim.reading import Findings
from akash_sim.records import frozen
from akash_sim.sdl.cross_checks import cross_check
from akash_sim.sdl.document import Sdl, decode_sdl
from akash_sim.sdl.groups import build_orders
from akash_sim.sdl.manifest import check_manifest
from akash_sim.source.text import Source

_AFTER_THE_LEASE = "Console sends it, and the provider refuses the manifest once it has the lease."


@frozen
class Deployment:
    """An SDL that the client accepts: an order for each placement group, and any warnings."""

    orders: tuple[Order, ...]
    findings: tuple[Finding, ...]
    gpu_attributes: Attributes = ()  # of every compute profile, used or not


def read_sdl(source: Source, client: ClientRules = TODAYS_CLIENT) -> Deployment:
    """Read an SDL, or raise `InputError` with every fault. The Go client stops at the first."""
    findings = Findings()
    sdl = decode_sdl(source, client, findings)
    cross_check(sdl)
    orders = build_orders(sdl, findings)
    if client.validates:
        check_manifest(sdl)
    warnings = findings.accepted()
    if not client.validates:
        warnings += _faults_of_the_manifest(sdl, findings)
    gpus = tuple(key for profile in sdl.profiles.values() for key in profile.gpu.attributes)
    return Deployment(orders, warnings, gpus)


def _faults_of_the_manifest(sdl: Sdl, findings: Findings) -> tuple[Finding, ...]:
    """Return as warnings what only the provider will refuse. `findings` has no error yet."""
    with suppress(InputError):  # for too many faults
        check_manifest(sdl)
    return tuple(
        evolve(
            fault, code=Code.MANIFEST_REFUSED, severity=Severity.WARNING, notes=[_AFTER_THE_LEASE]
        )
        for fault in findings.in_file_order()
        if fault.severity is Severity.ERROR
    )
