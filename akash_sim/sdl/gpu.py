"""The `gpu` of a compute profile, and the attribute keys that it makes."""

from akash_sim.model.attributes import WANTED_KEY, Attribute, Attributes, by_key
from akash_sim.model.finding import Code
from akash_sim.model.gpu import (
    ANY_MODEL,
    INTERFACES,
    GpuKey,
    interface_family,
    ram_meant,
    whole_gibibytes,
)
from akash_sim.model.order import INTERCONNECT_GROUP
from akash_sim.model.quantity import BINARY_SUFFIXES, GI, sdl_size
from akash_sim.model.rules import ClientRules
from akash_sim.reading import Entries, Field
from akash_sim.records import frozen
from akash_sim.sdl.decoding import refuse_size, respelling, struct

AUTO_GROUP = "auto"

_VENDOR = "nvidia"  # the only one that the client reads
_ANY_CARD = str(GpuKey(_VENDOR, ANY_MODEL))
_WHERE_MODELS_GO = "a card is named as in `attributes: {vendor: {nvidia: [{model: a100}]}}`"


@frozen
class Gpu:
    units: int
    attributes: Attributes
    units_field: Field
    interconnect_field: Field


def decode_gpu(field: Field, client: ClientRules) -> Gpu:
    if field.is_scalar:
        message = f"`gpu` is {field.shown}, which the client reads as no GPU at all"
        field.warn(Code.IGNORED, message, "write `gpu` as a mapping of `units` and `attributes`")

    entries = _last_wins(field, ("units", "attributes"))
    units_field = entries["units"]
    units = _units(units_field)
    known = ("vendor",) if "interconnect" in client.unknown_keys else ("vendor", "interconnect")
    attribute_entries = _last_wins(entries["attributes"], known)

    attributes: list[Attribute] = []
    if attribute_entries.owner.is_set:
        attributes += _cards(attribute_entries["vendor"], client)
    elif (units or _is_quoted(units_field, client)) and not field.refused:
        message = "a GPU needs `attributes` that name its vendor"
        remedy = "for any NVIDIA card, add `attributes: {vendor: {nvidia: }}`"
        units_field.refuse(Code.MISSING_VALUE, message, remedy)

    interconnect = attribute_entries["interconnect"]
    if interconnect.is_present:
        group = _interconnect_group(interconnect)
        attributes.append(Attribute(INTERCONNECT_GROUP, group, interconnect.key_span))
        if not units and not units_field.refused:
            interconnect.refuse(Code.CONFLICT, "`interconnect` needs at least one GPU unit")
    return Gpu(units, by_key(attributes), units_field, interconnect)


def _is_quoted(units: Field, client: ClientRules) -> bool:
    """Tell whether the client holds `units` as text, which to it is never zero."""
    return client.has_schema and units.is_set and not units.is_plain


def _last_wins(field: Field, known: tuple[str, ...]) -> Entries:
    """Return entries as Go walks them by hand: a scalar has none, and `<<` is an unknown key."""
    entries = Entries(field)
    if not field.is_set or field.is_scalar or (field.is_list and not field.items(keep_null=True)):
        return entries
    for entry in field.pairs():
        if entry.key_text not in known:
            misplaced = entry.key_text in ("model", "ram", "interface", _VENDOR)
            entry.refuse_key(known, _WHERE_MODELS_GO if misplaced else None)
            field.refused = True  # whatever now seems missing is most likely this key
            continue
        if earlier := entries.get(entry.key_text):
            earlier.warn_replaced(entry)
        entries[entry.key_text] = entry
    return entries


def _units(field: Field) -> int:
    if not field.is_set:
        return 0
    digits = field.text.lstrip("0") or "0"
    if field.text.isascii() and field.text.isdigit() and len(digits) <= 20 and int(digits) < 2**64:
        return int(digits)
    field.refuse_value("a whole number of GPUs")
    return 0


def _cards(vendor: Field, client: ClientRules) -> list[Attribute]:
    if not vendor.is_set:
        vendor.refuse(Code.MISSING_VALUE, "the GPU `attributes` name no `vendor`", _WHERE_MODELS_GO)
        return []

    vendors = vendor.entries("vendor: {nvidia: [{model: a100}]}")
    if client.verbatim and vendors[_VENDOR].is_set:
        return _verbatim_cards(vendors[_VENDOR])

    keys: dict[str, Attribute] = {}
    for item in vendors[_VENDOR].items():
        attribute = _card(item, client)
        if item.refused:
            continue
        if attribute.key in keys:
            message = f"this card makes the key `{attribute.key}` a second time"
            item.refuse(Code.DUPLICATE, message, "remove one of the two")
        keys[attribute.key] = attribute

    for name, other in vendors.items():
        if name != _VENDOR:
            outcome = "it is dropped" if keys else "the order asks for any NVIDIA card"
            remedy = "write `nvidia` in lower case" if name.lower() == _VENDOR else None
            message = f"the client reads only the vendor `nvidia`, not {other.name}: {outcome}"
            other.warn(Code.GPU_VENDOR_IGNORED, message, remedy, other.key_span)
    return list(keys.values()) or [Attribute(_ANY_CARD, "true", vendors[_VENDOR].key_span)]


def _verbatim_cards(cards: Field) -> list[Attribute]:
    keys = []
    for item in cards.items():
        entries = item.entries()
        model = entries["model"].text if "model" in entries else "undefined"
        key = str(GpuKey(_VENDOR, model, entries["ram"].text, entries["interface"].text))
        if not entries["model"].text:
            _warn_of_no_model(item, key)
        ram = entries["ram"]
        if (meant := ram_meant(ram.text)) and meant != ram.text:
            message = f"Console asks for {ram.shown} in these very letters, so no provider bids"
            mend = respelling(ram, meant, "spell sizes as both clients read them")
            ram.warn(Code.GPU_RAM_MISSPELT, message, f"write `{meant}`", mend=mend)
        keys.append(Attribute(key, "true", entries["model"].span))
    if not keys:
        message = "with `nvidia: []` Console names no vendor at all, and not any NVIDIA card"
        cards.warn(Code.GPU_MODEL_MISSING, message, "name a model, or remove the `[]` for any")
    return keys


def _warn_of_no_model(card: Field, key: str) -> None:
    message = f"this card has no `model`, so the order asks for `{key}`, which no provider has"
    card.warn(Code.GPU_MODEL_MISSING, message, "name a model, or leave `nvidia:` empty for any")


def _card(item: Field, client: ClientRules) -> Attribute:
    entries = struct(item, "model", "ram", "interface", client=client, example="- model: a100")
    model, ram, interface = entries["model"].scalar(), entries["ram"], entries["interface"]

    key = f"vendor/{_VENDOR}/model/{model.text}"
    if ram.scalar().is_set:
        key += f"/ram/{_ram(ram)}" if client.ram_token else f"/{_ram(ram)}"
    if interface.is_set:
        key += f"/interface/{_interface(interface)}"

    if not WANTED_KEY.fullmatch(key):
        remedy = "a model has letters, digits, `.`, `-` and `_`, as in `rtx4090`"
        if model.text == ANY_MODEL:
            remedy = "`*` cannot be combined with `ram` or `interface`: list the models"
        model.refuse(Code.INVALID_VALUE, f"the model {model.shown} makes no valid GPU key", remedy)
    elif not model.text and not model.refused:
        _warn_of_no_model(item, key)
    item.refused |= model.refused or ram.refused or interface.refused
    lacks_token = ram.is_set and not client.ram_token
    return Attribute(key, "true", (ram if lacks_token else model).span)


def _ram(field: Field) -> str:
    ram = whole_gibibytes(field.text)
    if ram is None:
        refuse_size(field, "write GPU memory in gibibytes, as in `80Gi`", is_binary=True)
        return "0Gi"
    if (sdl_size(field.text, BINARY_SUFFIXES) or 0) % GI:
        remedy = "a card's memory must equal it exactly; write that in whole `Gi`"
        mend = None
        if field.text.isdigit() and ram == "0Gi":
            remedy = f"a bare number is bytes: write `{field.text}Gi`"
            mend = respelling(field, f"{field.text}Gi", "give the card's memory its unit")
        effect = ", so no provider bids" if ram == "0Gi" else ""
        message = f"the client turns {field.shown} into `{ram}`{effect}"
        field.warn(Code.GPU_RAM_ROUNDED, message, remedy, mend=mend)
    return ram


def _interface(field: Field) -> str:
    if field.text in INTERFACES:
        return field.text
    family = interface_family(field.text)
    field.refuse_value("`pcie` or `sxm`", f"write `{family}`" if family in INTERFACES else None)
    return INTERFACES[0]


def _interconnect_group(field: Field) -> str:
    if field.is_list and not field.items(keep_null=True):
        return AUTO_GROUP
    if not field.is_mapping:
        field.refuse_shape("`[]` or `{group: NAME}`", None)
        return AUTO_GROUP

    group = struct(field, "group")["group"].scalar()
    if not group.text:
        group.refuse_value("a name")
    elif group.text == AUTO_GROUP:
        remedy = "write `interconnect: []`, or choose another name"
        group.refuse(Code.INVALID_VALUE, "the group name `auto` is reserved", remedy)
    return group.text
