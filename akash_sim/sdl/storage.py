"""The `storage` of a compute profile: its volumes, their attributes and their order."""

from akash_sim.model.attributes import RAM_CLASS, Attribute, Attributes
from akash_sim.model.finding import Code
from akash_sim.model.order import PERSISTENT_CLASSES, Volume
from akash_sim.model.quantity import GI
from akash_sim.model.rules import ClientRules
from akash_sim.reading import Field
from akash_sim.sdl.decoding import size, struct

DEFAULT_NAME = "default"

_DEFAULT_CLASS = "default"
_PERSISTENT_WORDS = {
    "true": True,
    "yes": True,
    "on": True,
    "false": False,
    "no": False,
    "off": False,
}


def decode_volumes(field: Field, client: ClientRules) -> tuple[Volume, ...]:
    if field.is_mapping:
        return (_volume(field, client, named=False),)
    if field.is_scalar:
        return ()

    volumes: dict[str, Volume] = {}
    for item in field.items(keep_null=True):
        volume = _volume(item, client, named=True)
        if volume.name in volumes:
            message = f"two volumes are named `{volume.name}`"
            item.refuse(Code.DUPLICATE, message, "give each volume a `name` of its own")
        volumes[volume.name] = volume
    ranked = sorted(enumerate(volumes.values()), key=lambda numbered: _rank(*numbered))
    return tuple(volume for _, volume in ranked)


def _rank(position: int, volume: Volume) -> tuple[int, bool, bool, str, int]:
    """Go's sort leaves equal volumes that are not persistent in reverse file order."""
    name = volume.name if volume.persistent else ""
    return volume.size, bool(volume.attributes), volume.persistent, name, -position


def _volume(field: Field, client: ClientRules, *, named: bool) -> Volume:
    entries = struct(field, "name", "size", "attributes", example="- size: 10Gi")
    name = entries["name"].scalar().text or DEFAULT_NAME
    if not named and name != DEFAULT_NAME:
        entries["name"].warn(
            Code.IGNORED,
            "the client ignores this name: a volume outside a list is always `default`",
            "make it a list item, with `- ` before its first key",
        )
        name = DEFAULT_NAME

    size_field = entries["size"]
    amount = size(size_field)
    return Volume(
        name,
        GI if size_field.refused else amount,
        _attributes(entries["attributes"], client),
        size_field.span,
    )


def _attributes(field: Field, client: ClientRules) -> Attributes:
    if not field.is_set:
        return ()
    entries = field.closed("persistent", "class", example="attributes: {persistent: true}")
    persistent, storage_class = entries["persistent"], entries["class"].scalar()

    # Go tests the word as written, so `yes` is not quite `true`, nor `no` quite `false`.
    word = persistent.text if persistent.is_present else "false"
    if word not in _PERSISTENT_WORDS:
        persistent.refuse_value("`true` or `false`, in lower case")
        return ()
    flag = Attribute("persistent", str(_PERSISTENT_WORDS[word]).lower(), persistent.span)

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
        field.refuse(
            Code.CONFLICT, "a `ram` volume cannot be persistent", "write `persistent: false`"
        )
    elif field.text != RAM_CLASS and persistent_word == "false":
        message = f"the class {field.shown} is for persistent volumes only"
        field.refuse(Code.CONFLICT, message, "write `persistent: true`, or remove `class`")
