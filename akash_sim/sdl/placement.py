"""A placement: which providers may bid, and at what most."""

import re
from decimal import Decimal

from akash_sim.model.attributes import Attribute, Attributes, by_key
from akash_sim.model.money import Coin
from akash_sim.model.order import SignedBy
from akash_sim.model.rules import ClientRules
from akash_sim.reading import Field
from akash_sim.records import frozen
from akash_sim.sdl.decoding import struct

_AMOUNT = re.compile(r"\+?[0-9]{1,256}(\.[0-9]{1,18})?")
_DENOM = re.compile(r"[a-zA-Z][a-zA-Z0-9/:._-]{2,127}")
_UNPUNCTUATED_DENOM = re.compile(r"[a-zA-Z][a-zA-Z0-9/-]{2,127}")


@frozen
class Price:
    coin: Coin
    amount_field: Field
    denom_field: Field


@frozen
class Placement:
    field: Field
    attributes: Attributes
    signed_by: SignedBy
    prices: dict[str, Price]  # by compute profile
    pricing_field: Field


def decode_placement(field: Field, client: ClientRules) -> Placement:
    entries = struct(field, "attributes", "signedBy", "pricing")
    attributes = entries["attributes"].entries("attributes: {host: akash}")
    auditors = struct(entries["signedBy"], "allOf", "anyOf", example="signedBy: {anyOf: [ADDRESS]}")
    pricing = entries["pricing"]
    return Placement(
        field,
        by_key(Attribute(key, each.scalar().text, each.span) for key, each in attributes.items()),
        SignedBy(auditors["allOf"].texts(), auditors["anyOf"].texts(), entries["signedBy"].span),
        {name: _price(each, client) for name, each in pricing.entries().items() if each.is_set},
        pricing,
    )


def _price(field: Field, client: ClientRules) -> Price:
    entries = struct(field, "denom", "amount", example="{denom: uact, amount: 1000}")
    denom, amount = entries["denom"], entries["amount"]

    if not (_DENOM if client.punctuated_denoms else _UNPUNCTUATED_DENOM).fullmatch(denom.text):
        denom.refuse_value("a denomination such as `uact`")
    if not _AMOUNT.fullmatch(amount.text) or not Decimal(amount.text):
        expected = "a plain decimal above zero, with at most 18 places"
        amount.refuse_value(expected, "write it as in `1000` or `0.5`")
    return Price(Coin(Decimal(1 if amount.refused else amount.text), denom.text), amount, denom)
