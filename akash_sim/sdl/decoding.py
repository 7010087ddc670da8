"""How the Go client converts a field, by the type that it lands in."""

from collections.abc import Collection

from akash_sim.model.finding import Code
from akash_sim.model.fix import Proposal, Rewrite, Safety, Side
from akash_sim.model.quantity import BINARY_SUFFIXES, DECIMAL_SUFFIXES, GI, respelt_size, sdl_size
from akash_sim.model.rules import ClientRules
from akash_sim.model.wording import ticked
from akash_sim.reading import Entries, Field, suggestion
from akash_sim.source.scalars import FALSE_WORDS, TRUE_WORDS, yaml_boolean, yaml_number

MAX_UINT32 = 2**32 - 1

_SIZE_SUFFIXES = BINARY_SUFFIXES | DECIMAL_SUFFIXES

# What people write, mostly from Compose and Kubernetes, for a key that the SDL has.
_MEANT = {
    "vram": "ram",
    "memory": "ram",
    "environment": "env",
    "cmd": "command",
    "entrypoint": "command",
    "ports": "expose",
    "replicas": "count",
    "protocol": "proto",
    "depends_on": "dependencies",
    "depends-on": "dependencies",
}
_WHERE_KEYS_BELONG = {
    "cpu": "directly under `resources`",
    "memory": "directly under `resources`",
    "gpu": "directly under `resources`",
    "storage": "directly under `resources`, and its mounts under the service's `params`",
    "persistent": "under the volume's `attributes`",
    "class": "under the volume's `attributes`",
    "signedBy": "directly under the placement",
    "count": "under `deployment`; the number of GPUs is `gpu.units`",
    "global": "in an item of `to`",
    "ip": "in an item of `to`",
}


def struct(
    field: Field, *known: str, client: ClientRules | None = None, example: str | None = None
) -> Entries:
    """Return a mapping's entries, and warn of the unknown keys that Go skips without a word."""
    entries = field.entries(example)
    for name in entries:
        if name not in known:
            _warn_ignored(entries[name], known)
    if client:
        for name in client.unknown_keys:
            if name in known and (entry := entries.pop(name, None)):
                message = f"client {client.version} does not know {entry.name} and ignores it"
                entry.warn(Code.IGNORED, message, span=entry.key_span)
    return entries


def _warn_ignored(entry: Field, known: tuple[str, ...]) -> None:
    name = entry.key_text
    if name.startswith("x-") or (entry.node and entry.node.anchored):
        return  # put there on purpose, to hold an anchor
    message = f"the client ignores {entry.name} here, so it has no effect"
    entry.warn(Code.IGNORED, message, what_was_meant(name, known), entry.key_span)


def what_was_meant(key: str, known: Collection[str]) -> str | None:
    """Return a remedy for a key that is none of those that its mapping has."""
    if _MEANT.get(key) in known:
        return f"did you mean `{_MEANT[key]}`?"
    if key in _WHERE_KEYS_BELONG:
        return f"`{key}` belongs {_WHERE_KEYS_BELONG[key]}"
    return suggestion(key, known)


def choices(name: str, names: Collection[str]) -> str | None:
    """Return a remedy for a name that is none of those that the file defines."""
    return suggestion(name, names) or (f"it has {ticked(names)}" if names else None)


def respelling(field: Field, text: str, title: str, *, quoted: bool = False) -> Proposal:
    """Propose to write a value otherwise, and to mean the same by it."""
    return Proposal(title, Side.TENANT, Safety.SAFE, (Rewrite(field.span, text, quoted=quoted),))


def unsigned(field: Field) -> int:
    if not field.is_set:
        return 0
    number = yaml_number(field.text)
    if number is None or not 0 <= number < MAX_UINT32 + 1:
        remedy = "write `port` and `as` separately" if ":" in field.text else None
        field.refuse_value(f"a whole number from 0 to {MAX_UINT32}", remedy)
        return 0
    if not field.is_plain:
        field.refuse(Code.INVALID_VALUE, f"{field.name} must not be quoted", "remove the quotes")
        return 0

    text, whole = field.text, int(number)
    is_octal = text[0] == "0" and text.isdigit() and text.lstrip("0") != str(whole).lstrip("0")
    if is_octal or number != whole:
        field.warn(Code.NUMBER_CHANGED, f"the client reads {field.shown} as {whole}")
    return whole


def boolean(field: Field) -> bool:
    if not field.is_set:
        return False
    value = yaml_boolean(field.text)
    if value is None:
        field.refuse_value("`true` or `false`")
    elif not field.is_plain and field.text in TRUE_WORDS | FALSE_WORDS:
        field.refuse(Code.INVALID_VALUE, f"{field.name} must not be quoted", "remove the quotes")
    return bool(value)


def size(field: Field) -> int:
    """Return the bytes of memory or storage. A size that was refused reads as a valid one."""
    amount = sdl_size(field.text, _SIZE_SUFFIXES) if field.scalar().is_set else 0
    if amount is None:
        refuse_size(field, "write a number and a unit, as in `512Mi`, `2Gi` or `1Ti`")
    return GI if amount is None or field.refused else amount


def refuse_size(field: Field, general_remedy: str, *, is_binary: bool = False) -> None:
    """Refuse a size. With `is_binary` it is that of a card, for which `80GB` means `80Gi`."""
    message = f"{field.shown} is not a size that the client can read"
    respelt = respelt_size(field.text)
    if respelt is None:
        field.refuse(Code.INVALID_QUANTITY, message, general_remedy)
        return

    remedy = f"write `{respelt}`"
    if not is_binary and "i" not in field.text.lower():
        # Console reads `2GB` as `2G`, and a safe fix does not change what its tenants get.
        respelt = respelt.removesuffix("i").replace("K", "k")
        remedy += f", or `{respelt}` for powers of 1000"
    mend = respelling(field, respelt, "spell sizes as both clients read them")
    field.refuse(Code.INVALID_QUANTITY, message, remedy, mend=mend)
