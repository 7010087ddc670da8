"""One SDL through the command line and through Console: who refuses it, and where they differ."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from attrs import evolve

from akash_sim.model.attributes import Attribute, Attributes, format_attribute
from akash_sim.model.finding import Code, Finding, InputError, Note, Severity, warning
from akash_sim.model.order import Order
from akash_sim.model.rules import CLIENTS_IN_USE, CONSOLE_CLIENT, TODAYS_CLIENT, ClientRules
from akash_sim.model.wording import counted
from akash_sim.sdl import Deployment, read_sdl
from akash_sim.source.text import Source

_OTHER = {TODAYS_CLIENT.preset: CONSOLE_CLIENT, CONSOLE_CLIENT.preset: TODAYS_CLIENT}


def other_than(client: ClientRules) -> ClientRules | None:
    """Return the other client that is in use today. One from the past has none."""
    return _OTHER.get(client.preset)


@lru_cache(maxsize=16)  # a fix is read to guard it, and again to decide it
def reading(source: Source, client: ClientRules) -> Deployment | InputError:
    try:
        return read_sdl(source, client)
    except InputError as refusal:
        return InputError(*refusal.findings)  # without the frames that raised it


def accepts(client: ClientRules, source: Source) -> bool:
    return isinstance(reading(source, client), Deployment)


def loses_a_client(before: Source, after: Source) -> bool:
    """Tell whether a client that accepted an SDL refuses it as edited."""
    return any(not accepts(client, after) and accepts(client, before) for client in CLIENTS_IN_USE)


def accepted_by(client: ClientRules, source: Source) -> Deployment:
    """Read an SDL. Raises `InputError`, which also says if the other client would accept it."""
    result, other = reading(source, client), other_than(client)
    if isinstance(result, Deployment):
        return result
    if other is None or not accepts(other, source):
        raise InputError(*result.findings)
    flag = "--via-console" if other is CONSOLE_CLIENT else f"--client-version {other.preset}"
    message = f"{client.name} refuses this SDL, and {other.name} accepts it"
    remedy = f"if you deploy with {other.name}, pass `{flag}`"
    note = Finding(Code.CLIENTS_DIFFER, message, severity=Severity.NOTE, help=[remedy])
    raise InputError(*result.findings, note)


def refused_by(other: ClientRules, refusal: InputError) -> Finding:
    """Return a warning that the client which was not chosen refuses the SDL."""
    first, *rest = (fault for fault in refusal.findings if fault.severity is Severity.ERROR)
    more = f"`akash-sim lint` shows {counted(len(rest), 'more fault')}." if rest else None
    return evolve(
        first,
        code=Code.OTHER_CLIENT_REFUSES,
        message=f"{other.name} refuses this SDL: {first.message}",
        severity=Severity.WARNING,
        notes=[more],
        quotes_line=first.code not in (Code.UNKNOWN_KEY, Code.DUPLICATE),  # it may hold a secret
    )


def differences(by_go: Sequence[Order], by_console: Sequence[Order]) -> Iterator[Finding]:
    """Yield what the two ask for differently, among the things that providers compare as text."""
    for ours, theirs in zip(by_go, by_console, strict=False):
        yield from _difference("placement attribute", ours.attributes, theirs.attributes)
        keys = {unit.origin.profile: unit.gpu_keys for unit in theirs.units}
        for unit in ours.units:
            yield from _difference("GPU", unit.gpu_keys, keys.get(unit.origin.profile, ()))


def _difference(what: str, by_go: Attributes, by_console: Attributes) -> Iterator[Finding]:
    only_go = [attribute for attribute in by_go if attribute not in by_console]
    only_console = [attribute for attribute in by_console if attribute not in by_go]
    if not only_go and not only_console:
        return

    def asked(client: ClientRules, attributes: list[Attribute]) -> Note:
        spelt = [wanted.key if what == "GPU" else format_attribute(wanted) for wanted in attributes]
        return Note(f"{client.name} asks for{':' if spelt else ' none'}", spelt)

    yield warning(
        Code.CLIENTS_DIFFER,
        f"the two clients read this {what} differently",
        (only_go or only_console)[0].span,
        "write it in quotes, as providers spell it" if what != "GPU" else None,
        notes=[asked(TODAYS_CLIENT, only_go), asked(CONSOLE_CLIENT, only_console)],
    )
