"""The profiles of an SDL: compute, with its volumes, and placement, with its prices."""

import re
from decimal import Decimal

from akash_sim.model.attributes import RAM_CLASS, Attribute, Attributes, by_key
from akash_sim.model.finding import Code
from akash_sim.model.money import Coin
from akash_sim.model.order import PERSISTENT_CLASSES, SignedBy, Volume
from akash_sim.model.quantity import GI, scaled_float
from akash_sim.model.rules import ClientRules
from akash_sim.reading import Entries, Field
from akash_sim.records import frozen
from akash_sim.sdl.console import quantities
from akash_sim.sdl.console.js_yaml import text_of
from akash_sim.sdl.decoding import MAX_UINT32, size, struct
from akash_sim.sdl.gpu import Gpu, decode_gpu

_MILLICORES = re.compile(r"0*([0-9]{1,10})m")
_ONE_CORE = 1000

_DEFAULT_VOLUME = "default"
_DEFAULT_CLASS = "default"
_PERSISTENT_WORDS = ("true", "yes", "on")
_EPHEMERAL_WORDS = ("false", "no", "off")

_AMOUNT = re.compile(r"\+?[0-9]{1,256}(\.[0-9]{1,18})?")
_DENOM = re.compile(r"[a-zA-Z][a-zA-Z0-9/:._-]{2,127}")
_UNPUNCTUATED_DENOM = re.compile(r"[a-zA-Z][a-zA-Z0-9/-]{2,127}")


@frozen
class Profile:
    """A compute profile. A refused or missing amount reads as valid, so it is reported once."""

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
    millicores = (quantities.millicores if client.rounds_up else _millicores)(cpu_field)
    memory_bytes = _size(memory_field, client) if memory_field.is_set else GI
    return Profile(
        field=field,
        resources=resources,
        cpu=millicores,
        cpu_field=cpu_field,
        cpu_attributes=_cpu_attributes(cpu["attributes"]),
        memory=memory_bytes,
        memory_field=memory_field,
        volumes=_volumes(resources["storage"], client),
        gpu=decode_gpu(resources["gpu"], client),
    )


def _size(field: Field, client: ClientRules) -> int:
    return quantities.size(field) if client.rounds_up else size(field)


def _millicores(field: Field) -> int:
    if not field.scalar().is_set:
        return _ONE_CORE
    whole = _MILLICORES.fullmatch(field.text)
    millicores = int(whole[1]) if whole else scaled_float(field.text, _ONE_CORE)
    if millicores is None or millicores > MAX_UINT32:
        message = f"{field.shown} is not a CPU amount that the client can read"
        field.refuse(Code.INVALID_QUANTITY, message, "write cores (`0.5`) or millicores (`500m`)")
        return _ONE_CORE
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


def _volumes(field: Field, client: ClientRules) -> tuple[Volume, ...]:
    if field.is_mapping:
        return (_volume(field, client, named=client.verbatim),)
    if field.is_scalar:
        return ()
    if client.verbatim:
        return tuple(_volume(item, client, named=True) for item in field.items())

    volumes: dict[str, Volume] = {}
    for item in field.items(keep_null=True):
        volume = _volume(item, client, named=True)
        if volume.name in volumes:
            message = f"two volumes are named `{volume.name}`"
            item.refuse(Code.DUPLICATE, message, "give each volume a `name` of its own")
        volumes[volume.name] = volume
    ranked = sorted(enumerate(volumes.values()), key=lambda numbered: _volume_rank(*numbered))
    return tuple(volume for _, volume in ranked)


def _volume_rank(position: int, volume: Volume) -> tuple[int, bool, bool, str, int]:
    """Rank a volume as Go does: equal ones that are not persistent go in reverse file order."""
    name = volume.name if volume.persistent else ""
    return volume.size, bool(volume.attributes), volume.persistent, name, -position


def _volume(field: Field, client: ClientRules, *, named: bool) -> Volume:
    entries = struct(field, "name", "size", "attributes", example="- size: 10Gi")
    name = entries["name"].scalar().text or _DEFAULT_VOLUME
    if not named and name != _DEFAULT_VOLUME:
        entries["name"].warn(
            Code.IGNORED,
            "the client ignores this name: a volume outside a list is always `default`",
            "make it a list item, with `- ` before its first key",
        )
        name = _DEFAULT_VOLUME

    amount = _size(entries["size"], client)
    attributes = _volume_attributes(entries["attributes"], client)
    return Volume(name, amount, attributes, entries["size"].span)


def _volume_attributes(field: Field, client: ClientRules) -> Attributes:
    if not field.is_set:
        return ()
    entries = field.closed("persistent", "class", example="attributes: {persistent: true}")
    persistent, storage_class = entries["persistent"], entries["class"].scalar()
    if client.verbatim:
        return by_key(Attribute(key, entry.text, entry.span) for key, entry in entries.items())

    # Go tests the word as written, so `yes` is not quite `true`, nor `no` quite `false`.
    word = persistent.text if persistent.is_present else "false"
    if word not in (*_PERSISTENT_WORDS, *_EPHEMERAL_WORDS):
        persistent.refuse_value("`true` or `false`, in lower case")
        return ()
    flag = Attribute("persistent", str(word in _PERSISTENT_WORDS).lower(), persistent.span)

    if word == "true" and not storage_class.text:
        return Attribute("class", _DEFAULT_CLASS, persistent.span), flag
    if not storage_class.is_present:
        if flag.value == "true":
            message = f"with {persistent.shown} the client fills in no `class`, so no provider bids"
            persistent.warn(Code.VOLUME_WITHOUT_CLASS, message, "write `persistent: true`")
        return (flag,)

    _check_class(storage_class, word, client)
    return Attribute("class", storage_class.text, storage_class.span), flag


def _check_class(field: Field, persistent_word: str, client: ClientRules) -> None:
    classes = (*PERSISTENT_CLASSES, RAM_CLASS) if client.ram_volumes else PERSISTENT_CLASSES
    if field.text not in classes:
        field.refuse_choice(classes)
    elif field.text == RAM_CLASS and persistent_word != "false":
        message = "a `ram` volume cannot be persistent"
        field.refuse(Code.CONFLICT, message, "write `persistent: false`")
    elif field.text != RAM_CLASS and persistent_word == "false":
        message = f"the class {field.shown} is for persistent volumes only"
        field.refuse(Code.CONFLICT, message, "write `persistent: true`, or remove `class`")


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
    wanted = entries["attributes"].entries("attributes: {host: akash}")
    auditors = struct(entries["signedBy"], "allOf", "anyOf", example="signedBy: {anyOf: [ADDRESS]}")
    all_of, any_of = auditors["allOf"].scalars(), auditors["anyOf"].scalars()
    pricing = entries["pricing"]
    return Placement(
        field,
        by_key(Attribute(key, _text(value, client), value.span) for key, value in wanted.items()),
        SignedBy(
            tuple(address.text for address in all_of),
            tuple(address.text for address in any_of),
            entries["signedBy"].span,
            places={address.text: address.span for address in (*any_of, *all_of)},
        ),
        {name: _price(price, client) for name, price in pricing.entries().items() if price.is_set},
        pricing,
    )


def _text(field: Field, client: ClientRules) -> str:
    return text_of(field.node) if client.has_schema else field.scalar().text


def _price(field: Field, client: ClientRules) -> Price:
    entries = struct(field, "denom", "amount", example="{denom: uact, amount: 1000}")
    denom, amount = entries["denom"], entries["amount"]

    if not (_DENOM if client.punctuated_denoms else _UNPUNCTUATED_DENOM).fullmatch(denom.text):
        denom.refuse_value("a denomination such as `uact`")
    if not client.has_schema and not (_AMOUNT.fullmatch(amount.text) and Decimal(amount.text)):
        expected = "a plain decimal above zero, with at most 18 places"
        amount.refuse_value(expected, "write it as in `1000` or `0.5`")
    return Price(Coin(Decimal(1 if amount.refused else amount.text), denom.text), amount, denom)
