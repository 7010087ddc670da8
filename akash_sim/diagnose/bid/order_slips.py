"""Slips that the client lets through, and that show in an order with no provider at hand."""

from collections.abc import Iterable, Iterator

from akash_sim.engine.gpus import key_as_meant
from akash_sim.model.attributes import Attribute
from akash_sim.model.finding import Code, Finding, Note, warning
from akash_sim.model.fix import AddBeside, Change, Proposal, Rewrite, Safety, Side
from akash_sim.model.gpu import ANY_MODEL
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.order import ADDRESS_PREFIX, CONSOLE_AUDITOR, Order, SignedBy
from akash_sim.model.wording import nearest
from akash_sim.source.text import Span

_AUDITOR_OF_OLD_DOCS = "akash18qa2a2ltfyvkyj0ggj3hkvuj6twzyumuaru9s4"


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
            changes = tuple(respelling_the_model(attribute, meant, table))
            if len(changes) > 1:
                remedy += ", and its memory as `ram`"
            respelt = Proposal("spell the card as providers do", Side.TENANT, Safety.SAFE, changes)
            yield warning(
                Code.GPU_MODEL_MISSPELT, message, attribute.span, remedy, proposals=(respelt,)
            )


def respelling_the_model(wanted: Attribute, meant: str, table: GpuTable) -> Iterator[Change]:
    """Yield the edits that write a model as meant. A size in its name, as in `a100-80gb`, stays."""
    key = key_as_meant(wanted.key)
    if wanted.span and key:
        yield Rewrite(wanted.span, meant, "model")
        sizes = {ram for ram, _ in table.pairings(meant)}
        named = [ram for ram in sizes if ram.lower().removesuffix("i") in key.model.lower()]
        if named and len(sizes) > 1 and not key.ram:
            yield AddBeside(wanted.span, "ram", max(named, key=len), plain=True)


def misnamed_auditors(signed_by: SignedBy) -> Iterator[tuple[Span, str]]:
    """Yield each place where Console's auditor is most likely meant, and what stands there."""
    # Beside that auditor, one more in `anyOf` shuts nobody out.
    is_beside = CONSOLE_AUDITOR in signed_by.any_of and not signed_by.by_console
    for address, span in signed_by.places.items():
        if not address.startswith(ADDRESS_PREFIX):
            yield span, "auditors go by their address, so this name matches nobody"
        elif address == _AUDITOR_OF_OLD_DOCS and (address in signed_by.all_of or not is_beside):
            yield span, "this auditor is from older guides, and Console does not know it"
        elif address != CONSOLE_AUDITOR and nearest(address, [CONSOLE_AUDITOR], cutoff=0.9):
            yield span, "this address is nearly that of Console's auditor, and so names nobody"


def naming_consoles_auditor(span: Span) -> Proposal:
    changes = (Rewrite(span, CONSOLE_AUDITOR),)
    return Proposal("name Console's auditor", Side.TENANT, Safety.UNSAFE, changes)


def misspelt_auditors(orders: Iterable[Order]) -> Iterator[Finding]:
    remedy = Note("write the address of the network's auditor:", [CONSOLE_AUDITOR])
    for order in orders:
        for span, message in misnamed_auditors(order.signed_by):
            named = (naming_consoles_auditor(span),)
            yield warning(Code.AUDITOR_MISSPELT, message, span, remedy, proposals=named)
