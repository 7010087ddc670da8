"""The tenant's client: SDL text to orders, as the Go client makes them."""

from akash_sim.model.finding import Finding
from akash_sim.model.order import Order
from akash_sim.model.rules import TODAYS_CLIENT, ClientRules
from akash_sim.reading import Findings
from akash_sim.records import frozen
from akash_sim.sdl.cross_checks import cross_check
from akash_sim.sdl.document import decode_sdl
from akash_sim.sdl.groups import build_orders
from akash_sim.sdl.manifest import check_manifest
from akash_sim.source.text import Source


@frozen
class Deployment:
    """An SDL that the client accepts: an order for each placement group, and any warnings."""

    orders: tuple[Order, ...]
    findings: tuple[Finding, ...]


def read_sdl(source: Source, client: ClientRules = TODAYS_CLIENT) -> Deployment:
    """Read an SDL, or raise `InputError` with every fault. The Go client stops at the first."""
    findings = Findings()
    sdl = decode_sdl(source, client, findings)
    cross_check(sdl)
    orders = build_orders(sdl, findings)
    check_manifest(sdl)
    return Deployment(orders, findings.accepted())
