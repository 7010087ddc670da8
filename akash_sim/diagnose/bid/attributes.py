"""Findings for placement attributes, and for the auditors who must have signed them."""

from collections.abc import Iterator

from akash_sim.diagnose.bid.case import Case
from akash_sim.model import reasons
from akash_sim.model.attributes import (
    Attribute,
    Attributes,
    format_attribute,
    format_attributes,
    glob_match,
)
from akash_sim.model.finding import Code, Finding, Note
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.order import TEE_TYPE
from akash_sim.model.places import OLD_REGION_KEY, REGION_KEY, regions_meant
from akash_sim.model.wording import nearest, ticked, where


def attribute_unmet(reason: reasons.AttributeUnmet, case: Case) -> Finding:
    wanted = reason.wanted
    keys = {attribute.key: attribute for attribute in case.advertised}
    same_key = next((keys[key] for key in keys if glob_match(wanted.key, key)), None)
    alike = next(spelt_otherwise(wanted, case.advertised), None)
    if related := alike or same_key:
        held = f"The provider has `{format_attribute(related)}`{where(related.span)}."
    elif close := nearest(wanted.key, keys, cutoff=0.9):
        held = f"The provider has no such key; its nearest is `{close}`{where(keys[close].span)}."
    else:
        held = "The provider has no such key."

    remedy = "the tenant can drop it; the operator can advertise it, if it is true"
    if alike:
        remedy = "keys and values are compared as text, so both sides must spell them alike"
    elif wanted.key == TEE_TYPE:
        remedy = "`params.tee` asks for it; an operator with that hardware lists it by hand"
    elif wanted == Attribute("host", "akash"):
        remedy = "the operator can write `host: akash`; it is a fixed word, and not a host's name"
    message = f"the order requires the attribute `{format_attribute(wanted)}`"
    return Finding(Code.ATTRIBUTE_UNMET, message, wanted.span, notes=[held], help=[remedy])


def spelt_otherwise(wanted: Attribute, advertised: Attributes) -> Iterator[Attribute]:
    """Yield the advertised attributes that say what is wanted, but not in the same letters."""

    def meaning(attribute: Attribute) -> tuple[str, str]:
        key = attribute.key.lower().replace("_", "-")
        if key not in (REGION_KEY, OLD_REGION_KEY):
            return key, attribute.value.lower()
        codes = regions_meant(attribute.value)
        return REGION_KEY, codes[0] if len(codes) == 1 else attribute.value.lower()

    return (held for held in advertised if meaning(held) == meaning(wanted))


def order_attribute_unmet(reason: reasons.OrderAttributeUnmet, case: Case) -> Finding:
    return Finding(
        Code.ORDER_ATTRIBUTE_UNMET,
        f"the provider bids only on orders that carry `{format_attribute(reason.demanded)}`",
        reason.demanded.span,
        help=[f"the tenant can add it to the `attributes` of the placement `{case.order.name}`"],
    )


def not_signed(reason: reasons.NotSigned, case: Case) -> Finding:
    audits = case.provider.audits
    for auditor, lacking in reason.unsigned.items():
        signed = () if isinstance(audits, Missing) else audits.get(auditor, ())
        needed = lacking or ()
        drift = [(old, new) for old, new in drifted(signed, case.advertised) if new in needed]
        if drift and len(drift) == len(needed):
            return stale_signature(auditor, drift)

    no_record = "no record of this provider"
    if Gap.OLD_SIGNATURES in case.provider.gaps:
        no_record = "signed nothing that this provider advertises"
    rows = [
        f"{auditor} has "
        + (no_record if lacking is None else f"not signed {format_attributes(lacking)}")
        for auditor, lacking in reason.unsigned.items()
    ]
    if reason.any_is_enough:
        message = "none of the auditors under `anyOf` vouches for this provider"
    else:
        message = "not every auditor under `allOf` vouches for this provider"
    remedy = "only the auditor can sign; the tenant can drop `signedBy`"
    if reason.any_is_enough and case.order.signed_by.by_console:
        remedy = "only the auditor can sign; Console adds its own, and the command line does not"
    return Finding(
        Code.NOT_SIGNED,
        message,
        case.order.signed_by.span,
        notes=[Note("an auditor must have signed every placement attribute:", rows=rows)],
        help=[remedy],
    )


def drifted(signed: Attributes, advertised: Attributes) -> list[tuple[Attribute, Attribute]]:
    """Return each attribute whose value changed after it was signed: as it was, and as it is."""
    now = {attribute.key: attribute for attribute in advertised}
    return [(old, now[old.key]) for old in signed if now.get(old.key, old) != old]


def stale_signature(auditor: str, drift: list[tuple[Attribute, Attribute]]) -> Finding:
    rows = [
        f"`{format_attribute(old)}`{where(old.span)}, now `{format_attribute(new)}`"
        for old, new in drift
    ]
    return Finding(
        Code.SIGNATURE_STALE,
        f"{ticked(new.key for _, new in drift)} changed after the audit",
        drift[0][1].span,
        notes=[
            Note(f"{auditor} signed:", rows=rows),
            "An order with `signedBy` now passes with neither value. Other signatures still hold.",
        ],
        help=["ask the auditor to sign again, or go back to the signed value if it is true"],
    )
