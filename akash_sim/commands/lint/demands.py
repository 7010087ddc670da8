"""What an order asks for that few providers have, or none: cards, regions, auditors, a price."""

from collections.abc import Iterator

from akash_sim.diagnose.bid import capacity, order_slips
from akash_sim.diagnose.bid.ceiling import low_ceiling
from akash_sim.engine.gpus import intended_keys, key_as_meant
from akash_sim.model.attributes import Attribute
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.fix import Proposal, Rename, Rewrite, Safety, Side
from akash_sim.model.gpu import ANY_MODEL, card_names
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.order import CONSOLE_AUDITOR, Order, Unit
from akash_sim.model.places import OLD_REGION_KEY, REGION_KEY, REGIONS, regions_meant
from akash_sim.model.rules import DEFAULT_PROVIDER
from akash_sim.model.wording import listed, nearest, ticked
from akash_sim.sdl import chain


def about_demands(orders: tuple[Order, ...], table: GpuTable) -> Iterator[Finding]:
    yield from chain.denom_warnings(orders, DEFAULT_PROVIDER)
    yield from capacity.volume_warnings(orders, DEFAULT_PROVIDER)
    yield from order_slips.misspelt_models(orders, table)
    yield from order_slips.misspelt_auditors(orders)
    for order in orders:
        for unit in order.units:
            yield from _unknown_cards(unit, table)
        yield from filter(None, map(_unknown_region, order.attributes))
        yield from _unknown_auditors(order)
        yield from low_ceiling(order)


def _unknown_cards(unit: Unit, table: GpuTable) -> Iterator[Finding]:
    has_a_known_one = any(key.model in (ANY_MODEL, *table.models) for key in intended_keys(unit))
    for attribute in unit.gpu_keys:
        key = key_as_meant(attribute.key)
        if key is None or key.model in (ANY_MODEL, "", "undefined"):
            continue
        variants = sorted(table.pairings(key.model))
        if not variants and not table.respelt(key.model):
            close = nearest(key.model, table.models)
            remedy = "pass a newer table as `--gpu-table`, if the card is new"
            yield Finding(
                Code.GPU_MODEL_UNKNOWN,
                f"`{key.model}` is not in {table.origin}",
                attribute.span,
                severity=Severity.NOTE if has_a_known_one else Severity.WARNING,
                help=[
                    f"the nearest name is `{close}`, which is another card; {remedy}"
                    if close
                    else remedy
                ],
            )
        elif variants and not any(
            key.ram in (None, ram) and key.interface in (None, bus) for ram, bus in variants
        ):
            remedy = f"it comes as {listed((' '.join(variant) for variant in variants), 'or')}"
            message = f"{table.origin} has no {card_names((key,))}"
            yield warning(Code.GPU_RAM_MISSPELT, message, attribute.span, remedy)


def _unknown_region(wanted: Attribute) -> Finding | None:
    is_known = wanted.key == REGION_KEY and wanted.value in REGIONS
    if wanted.key not in (REGION_KEY, OLD_REGION_KEY) or is_known or wanted.span is None:
        return None
    message = f"`{wanted.value}` is not the code of a region"
    if wanted.key == OLD_REGION_KEY:
        message = f"`{OLD_REGION_KEY}` is from older guides; audited providers have `{REGION_KEY}`"
    meant = regions_meant(wanted.value)
    if len(meant) != 1:
        such_as = ticked(meant or ("eu-central", "na-us-west"), "or")
        remedy = f"write `{REGION_KEY}` with a code such as {such_as}"
        return warning(Code.REGION_UNKNOWN, message, wanted.span, remedy)

    (close,) = meant
    is_only_case = wanted.key == REGION_KEY and wanted.value.lower() == close
    changes = Rewrite(wanted.span, close), Rename(wanted.span, REGION_KEY)
    remedy = f"write `{REGION_KEY}: {close}`"
    mend = Proposal(remedy, Side.TENANT, Safety.SAFE if is_only_case else Safety.UNSAFE, changes)
    return warning(Code.REGION_UNKNOWN, message, wanted.span, remedy, proposals=(mend,))


def _unknown_auditors(order: Order) -> Iterator[Finding]:
    signed_by = order.signed_by
    misnamed = dict(order_slips.misnamed_auditors(signed_by))
    for address, span in signed_by.places.items():
        is_needed = address in signed_by.all_of or CONSOLE_AUDITOR not in signed_by.any_of
        if is_needed and address != CONSOLE_AUDITOR and span not in misnamed:
            message = (
                "Console knows no auditor at this address, so few providers have its signature"
            )
            remedy = Note("unless it is your own, write the network's:", [CONSOLE_AUDITOR])
            yield warning(Code.AUDITOR_MISSPELT, message, span, remedy)
