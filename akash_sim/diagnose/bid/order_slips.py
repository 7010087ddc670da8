"""Slips that the client lets through, and that show in an order with no provider at hand."""

from collections.abc import Iterable, Iterator

from akash_sim.engine.gpus import key_as_meant
from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.gpu import ANY_MODEL
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.order import CONSOLE_AUDITOR, Order, SignedBy
from akash_sim.model.wording import nearest
from akash_sim.source.text import Span


def misspelt_models(orders: Iterable[Order], table: GpuTable) -> Iterator[Finding]:
    """Warn of known models in another spelling. A model that the table lacks may be new."""
    keys = (key for order in orders for unit in order.units for key in unit.gpu_keys)
    for attribute in keys:
        key = key_as_meant(attribute.key)
        if key is None or key.model in (ANY_MODEL, *table.models):
            continue
        if meant := table.respelt(key.model):
            message = f"no card is called `{key.model}`, so no provider will bid on it"
            remedy = f"write `{meant}`, which is Akash's name for it"
            yield warning(Code.GPU_MODEL_MISSPELT, message, attribute.span, remedy)


def mistyped_auditor(signed_by: SignedBy) -> Span | None:
    """Return the place of an address that is nearly Console's auditor, whom most SDLs name."""
    for address in (*signed_by.all_of, *signed_by.any_of):
        is_near = address != CONSOLE_AUDITOR and nearest(address, [CONSOLE_AUDITOR], cutoff=0.9)
        if is_near and signed_by.span:
            source = signed_by.span.source
            start = source.text.find(address, signed_by.span.start)
            if start >= 0:  # else it comes through an alias
                return Span(source, start, start + len(address))
    return None


def misspelt_auditors(orders: Iterable[Order]) -> Iterator[Finding]:
    for order in orders:
        if span := mistyped_auditor(order.signed_by):
            message = "this address is nearly that of Console's auditor, and so names nobody"
            yield warning(Code.AUDITOR_MISSPELT, message, span, f"write `{CONSOLE_AUDITOR}`")
