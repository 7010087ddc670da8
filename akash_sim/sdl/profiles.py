"""The profiles of an SDL: compute and placement."""

import re
from decimal import Decimal

from akash_sim.model.attributes import Attribute, Attributes, by_key
from akash_sim.model.finding import Code
from akash_sim.model.money import Coin
from akash_sim.model.order import SignedBy, Volume
from akash_sim.model.quantity import GI, scaled_float
from akash_sim.model.rules import ClientRules
from akash_sim.reading import Entries, Field
from akash_sim.records import frozen
from akash_sim.sdl.decoding import MAX_UINT32, size, struct
from akash_sim.sdl.gpu import Gpu, decode_gpu
from akash_sim.sdl.storage import decode_volumes

_MILLICORES = re.compile(r"0*([0-9]{1,10})m")
_ONE_CORE = 1000

_AMOUNT = re.compile(r"\+?[0-9]{1,256}(\.[0-9]{1,18})?")
_DENOM = re.compile(r"[a-zA-Z][a-zA-Z0-9/:._-]{2,127}")
_UNPUNCTUATED_DENOM = re.compile(r"[a-zA-Z][a-zA-Z0-9/-]{2,127}")


@frozen
class Profile:
    """An amount that was refused or left out reads as a valid one, so it is reported once."""

    field: Field
    resources: Entries
    cpu: int
    cpu_field: Field
    cpu_attributes: Attributes
    memory: int
    memory_field: Field
    volumes: tuple[Volume, ...]
    gpu: Gpu


def decode_profile(field: Field, client: ClientRules) -> Profile:
    resources = struct(struct(field, "resources")["resources"], "cpu", "memory", "storage", "gpu")
    cpu = struct(resources["cpu"], "units", "attributes", example="cpu: {units: 1}")
    memory = struct(resources["memory"], "size", example="memory: {size: 512Mi}")

    cpu_field, memory_field = cpu["units"], memory["size"]
    millicores, memory_bytes = _millicores(cpu_field), size(memory_field)
    return Profile(
        field=field,
        resources=resources,
        cpu=millicores if _is_sound(cpu_field) else _ONE_CORE,
        cpu_field=cpu_field,
        cpu_attributes=_cpu_attributes(cpu["attributes"]),
        memory=memory_bytes if _is_sound(memory_field) else GI,
        memory_field=memory_field,
        volumes=decode_volumes(resources["storage"], client),
        gpu=decode_gpu(resources["gpu"], client),
    )


def _is_sound(field: Field) -> bool:
    return field.is_set and not field.refused


def _millicores(field: Field) -> int:
    if not field.scalar().is_set:
        return 0
    whole = _MILLICORES.fullmatch(field.text)
    millicores = int(whole[1]) if whole else scaled_float(field.text, _ONE_CORE)
    if millicores is None or millicores > MAX_UINT32:
        message = f"{field.shown} is not a CPU amount that the client can read"
        field.refuse(Code.INVALID_QUANTITY, message, "write cores (`0.5`) or millicores (`500m`)")
        return 0
    return millicores


def _cpu_attributes(field: Field) -> Attributes:
    if not field.is_set:
        return ()
    if field.is_scalar or (field.is_list and len(field.items(keep_null=True)) < 2):
        message = "the client ignores CPU `attributes` that are not a mapping"
        field.warn(Code.IGNORED, message, "write `attributes: {arch: amd64}`")
        return ()

    attributes = []
    for entry in field.pairs():
        if entry.key_text == "arch":
            attributes.append(Attribute("arch", entry.scalar().text, entry.span))
        else:
            entry.refuse_key(("arch",), "the only CPU attribute is `arch`")
    return tuple(attributes)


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
