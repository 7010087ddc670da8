"""From a file's text to what it holds: take off a paste's marks, recognise, and read."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve

from akash_sim.inputs import formats
from akash_sim.inputs.facts import Facts, ProviderList
from akash_sim.inputs.format_table import Content, ReaderInput, format_of, parsed
from akash_sim.inputs.helm import PRICE_TARGETS
from akash_sim.inputs.values import cut_off, unquoted_error
from akash_sim.model.finding import Code, Finding, InputError, Severity
from akash_sim.model.report import Kind
from akash_sim.reading import Field, Findings, peek, read_document, unreadable_as_input_error
from akash_sim.records import frozen
from akash_sim.source import tree
from akash_sim.source.files import Loaded
from akash_sim.source.parts import is_one_document, is_only_words, parts_of
from akash_sim.source.paste import Piece, ellipses, first_mark, pieces_of
from akash_sim.source.secrets import masked
from akash_sim.source.text import Source, Span

if TYPE_CHECKING:
    from akash_sim.source.long_list import LongList

# A top-level key, what it is a sign of, and the kinds of input that have it.
_TELLING_KEYS: dict[str, tuple[str, *tuple[Kind, ...]]] = {
    **dict.fromkeys(
        ("from", "domain", *PRICE_TARGETS),
        ("Helm values", Kind.PROVIDER_FILE, Kind.OPERATOR_SETTINGS),
    ),
    "host_uri": ("a provider's record", Kind.CHAIN_RECORD),
    "providers": ("a list from the chain", Kind.CHAIN_RECORD, Kind.AUDITS, Kind.PROVIDER_FILE),
    "orders": ("orders", Kind.ORDERS),
    "inventoryConfig": ("the inventory operator's values", Kind.OPERATOR_SETTINGS),
}
_MARKET_SNAPSHOT = re.compile(r'"market_snapshot"\s*:\s*[0-9]')
_ERROR_MESSAGE = re.compile(
    r'\s*(?:(?:[Ee]rror|curl)(?: from server[^:\n]*)?: (.*)|\{\s*"code":\s*\d+,\s*"message":(.*))'
)


@frozen
class Input:
    name: str
    kind: Kind
    content: Content
    findings: tuple[Finding, ...] = ()
    own_text: Source | None = None  # of the kinds of file that a fix can be written for
    argument: object = None  # the file or URL as the caller gave it
    path: Path | None = None  # if it is the user's own file, which `--fix` may rewrite
    is_layer: bool = False  # it was given with `-f`

    @property
    def is_of_providers(self) -> bool:
        return isinstance(self.content, Facts | ProviderList)

    @property
    def has_attributes(self) -> bool:
        return isinstance(self.content, Facts) and self.content.attributes is not None


def read_inputs(loaded: Loaded, asked_for: str | None = None) -> list[Input]:
    """Return what a file holds: one input for each command in a paste. Raises `InputError`.

    `asked_for` is a kind of Kubernetes object, if `loaded` answers our own request for all of them.
    """
    if not isinstance(loaded, Source):
        return [_read_long_list(loaded, asked_for)]
    if _MARKET_SNAPSHOT.search(loaded.text):
        findings, kind = Findings(), Kind.MARKET_SNAPSHOT
        providers, history = formats.market_snapshot.read_market_snapshot(loaded, findings)
        findings.accepted()  # what it may warn of was said when it was saved
        stale = tuple(formats.market_snapshot.if_stale(loaded.name, history))
        return [Input(loaded.name, kind, providers, stale), Input(loaded.name, kind, history)]

    pieces = pieces_of(loaded)
    is_clean = len(pieces) == 1 and pieces[0].source is loaded
    if (not is_clean or not is_one_document(loaded)) and _is_of_kind(loaded, Kind.SDL):
        if "\n\xa0" in loaded.text:  # indented so, it parses with every line at the top level
            raise _pasted_sdl(loaded)
        # What looked like the marks of a paste was inside its values.
        return [Input(loaded.name, Kind.SDL, loaded, own_text=loaded)]

    parts = [part for piece in pieces for part in _outputs_in(piece)]
    inputs: list[Input] = []
    unread: list[Finding] = []
    for part in parts:
        if len(parts) > 1 and not format_of(part.source) and _may_be_words(part):
            continue
        try:
            inputs.append(_read(part.source, part.command or loaded.name, asked_for))
        except InputError as error:
            is_beside = part.may_be_prose and not format_of(part.source)
            if error.findings[0].code is not Code.UNRECOGNISED_FILE and not is_beside:
                raise
            unread += error.findings
            continue
        if inputs[-1].kind is Kind.SDL and part.source is not loaded:
            raise _pasted_sdl(loaded)
    if not inputs:
        raise InputError(*unread) if unread else _nothing_in(loaded)

    # In a session, one command of no use does not spoil the others.
    warnings = (evolve(fault, severity=Severity.WARNING, help=()) for fault in unread)
    return [evolve(inputs[0], findings=(*inputs[0].findings, *warnings)), *inputs[1:]]


def _read_long_list(items: "LongList", asked_for: str | None) -> Input:
    findings = Findings()
    content: Content
    with unreadable_as_input_error():
        if items.key == "items":
            kind, content = Kind.KUBECTL, formats.kubectl.read_long_list(items, findings, asked_for)
        else:
            kind, content = Kind[items.key.upper()], formats.bids.read_long_list(items, findings)
    return Input(items.name, kind, content, findings.accepted())


def _is_of_kind(source: Source, kind: Kind) -> bool:
    format = format_of(source)
    return format is not None and format.kind is kind


def _outputs_in(piece: Piece) -> list[Piece]:
    if is_one_document(piece.source) and format_of(piece.source):
        return [piece]

    from akash_sim.inputs.unrecognised import SIGNS

    parts = parts_of(piece, SIGNS)
    if _is_of_kind(piece.source, Kind.PLUGIN_LOG):  # it prints its own settings, as JSON
        return [part for part in parts if format_of(part.source)] or [piece]
    return parts


def _may_be_words(part: Piece) -> bool:
    is_an_answer = part.command and not part.may_be_prose
    return (
        not is_an_answer
        and is_only_words(part.source)
        and not _ERROR_MESSAGE.match(part.source.text, 0, 2000)
    )


def _nothing_in(source: Source) -> InputError:
    if not pieces_of(source):
        return InputError(Finding(Code.UNREADABLE_FILE, f"`{source.name}` is empty"))
    message = f"`{source.name}` has words, and no output that akash-sim reads"
    return InputError(Finding(Code.UNRECOGNISED_FILE, message))


def _read(source: Source, request: str, asked_for: str | None) -> Input:
    format, findings = format_of(source), Findings()
    is_sdl = format is not None and format.kind is Kind.SDL
    if not is_sdl and (cut := _first_cut(source)):
        raise cut_off(cut, f"`{cut.text}` stands here for lines that were left out")
    if format is None:
        return _in_place_of_an_answer(source, request)

    kind = format.kind
    root = partial(_root, source, kind, findings)
    content = format.read(ReaderInput(source, findings, request, asked_for, root))
    is_written = kind in (Kind.SDL, Kind.PROVIDER_FILE, Kind.REGISTRATION)
    return Input(source.name, kind, content, findings.accepted(), source if is_written else None)


def _root(source: Source, kind: Kind, findings: Findings) -> Field:
    node, further = read_document(source)
    if further:
        message = "this file should hold one document, and a second starts here"
        remedy = "remove any `---` above it, and indent it like the first line"
        findings.add(Finding(Code.WRONG_SHAPE, message, further, help=[remedy]))
    root = Field(findings, node)
    _refuse_a_second_kind(root, kind)
    return root


def _refuse_a_second_kind(root: Field, kind: Kind) -> None:
    """Refuse the keys of another kind of input: two YAML files run together still parse."""
    top = peek(Field(Findings(), root.node))
    for key, (what, *kinds) in _TELLING_KEYS.items():
        if key in top and kind not in kinds:
            message = f"this file holds {kind.value}, and {what} too"
            remedy = "give each as a file of its own"
            raise unquoted_error(Code.WRONG_SHAPE, message, top[key].key_span, remedy)


def _first_cut(source: Source) -> Span | None:
    """Return the first `...` that stands for lines that were left out.

    In YAML, it may also end the document, or be a line of some long text.
    """
    document = parsed(source)
    for line in ellipses(source):
        if document is None or document.root is None:
            return line
        scalar = tree.scalar_at(document.root, line.start)
        ends_it = line.start >= document.root.end and not document.further
        if not ends_it and (scalar is None or scalar.plain):
            return line
    return None


def _in_place_of_an_answer(source: Source, request: str) -> Input:
    """Read the error by which the chain says that nobody has signed. Refuse any other text."""
    error = _ERROR_MESSAGE.match(source.text, 0, 2000)
    if error and formats.chain.NO_RECORD.search(error.group()) and "provider get" not in request:
        message = "`address not found` is taken as the answer to `audit get`: no signatures"
        note = Finding(Code.PARTIAL_INPUT, message, source.whole, severity=Severity.NOTE)
        facts = formats.chain.no_records(source.whole, request)
        return Input(source.name, Kind.AUDITS, facts, (note,))
    if error:
        message = f"`{source.name}` holds an error message, and not the answer to its command"
        said = masked(error[1] or error[2]).strip()[:200]
        raise InputError(
            Finding(Code.SOURCE_FAILED, message, source.whole, notes=[said], quotes_line=False)
        )
    if source.text.lstrip().startswith("{"):
        read_document(source)  # if the JSON is broken, that says more than any guess at its kind

    from akash_sim.inputs.unrecognised import unrecognised

    raise unrecognised(source)


def _pasted_sdl(source: Source) -> InputError:
    """Return the error for an SDL with a paste's marks, which the real client does not take off."""
    found = first_mark(source)
    if found is None:
        read_document(source)
    mark, span = found or ("text before it", source.whole)
    message = f"the client refuses this SDL as it is saved: it has {mark}"
    remedy = "save only the SDL itself, as plain text"
    return unquoted_error(Code.PASTED_SDL, message, span, remedy)
