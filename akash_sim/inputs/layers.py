"""Values files that are given with `-f`, laid over one another as Helm does."""

from collections.abc import Sequence

from attrs import evolve

from akash_sim.inputs.facts import NO_FACTS
from akash_sim.inputs.format_table import format_of
from akash_sim.inputs.provider_file import read_provider_file
from akash_sim.inputs.read import Input
from akash_sim.model.finding import Code, Finding, Severity, usage
from akash_sim.model.report import Kind
from akash_sim.model.wording import counted, ticked
from akash_sim.reading import Entries, Field, Findings, peek, unreadable_as_input_error
from akash_sim.source import tree
from akash_sim.source.files import Loaded
from akash_sim.source.parts import only_document
from akash_sim.source.text import Source


def read_layer(loaded: Loaded) -> list[Input]:
    """Take a file as one layer. `layered` reads it, as it need not be whole by itself."""
    if isinstance(loaded, Source):
        with unreadable_as_input_error():
            loaded = only_document(loaded)
    format = format_of(loaded) if isinstance(loaded, Source) else None
    is_other = format is not None and format.kind not in (Kind.PROVIDER_FILE, Kind.REGISTRATION)
    if not isinstance(loaded, Source) or is_other:
        what = format.kind.value if format else Kind.KUBECTL.value
        raise usage(
            f"`-f` takes Helm values, and `{loaded.name}` holds {what}", "give it without `-f`"
        )
    return [Input(loaded.name, Kind.PROVIDER_FILE, NO_FACTS, own_text=loaded, is_layer=True)]


def layered(inputs: Sequence[Input]) -> tuple[Input, ...]:
    """Return the inputs with the facts of all layers in one of them. Raises `InputError`.

    That is the one whose attributes count, as a fix to them must go there.
    """
    layers = [given for given in inputs if given.is_layer]
    findings = Findings()
    root: tree.Node | None = None
    holder = next(iter(layers), None)
    for layer in layers:
        top = _top_of(layer, findings)
        if top is None:
            continue
        if root:
            _note_what_is_lost(peek(Field(Findings(), root)), top, findings)
        root = _merged(root, top.owner)
        holder = layer if "attributes" in top else holder
    if root is None:
        findings.accepted()
        return tuple(inputs)

    facts = read_provider_file(Field(findings, root))

    def read(layer: Input) -> Input:
        if layer is holder:
            return evolve(layer, content=facts, findings=findings.accepted())
        return evolve(layer, content=NO_FACTS, findings=())

    return tuple(read(given) if given.is_layer else given for given in inputs)


def _top_of(layer: Input, findings: Findings) -> Entries | None:
    assert layer.own_text, "a layer keeps its text"
    with unreadable_as_input_error():
        document = tree.parse_cached(layer.own_text)
    if document.further:
        message = "this file should hold one document, and a second starts here"
        findings.add(Finding(Code.WRONG_SHAPE, message, document.further))
    root = Field(findings, document.root)
    top = root.entries("price_target_cpu: 1.60", last_wins=True)
    return top if root.is_mapping else None  # Helm takes an empty file too


def _merged(earlier: tree.Node | None, later: Field) -> tree.Node | None:
    """Merge mappings key by key. Anything else replaces, and a null stays, as it unsets a key."""
    if not isinstance(earlier, tree.Mapping) or not isinstance(later.node, tree.Mapping):
        return later.node
    pairs = {
        name: (old.key, old.node) for name, old in peek(Field(later.findings, earlier)).items()
    }
    for name, new in peek(later).items():
        _, under = pairs.get(name, (None, None))
        pairs[name] = new.key, _merged(under, new)
    return evolve(later.node, pairs=[(key, node) for key, node in pairs.values() if key and node])


def _note_what_is_lost(earlier: Entries, later: Entries, findings: Findings) -> None:
    """Say where a later file drops entries that its author may have meant to add to."""
    for name in ("attributes", "price_target_gpu_mappings"):
        old, new = earlier[name], later[name]
        is_replaced = new.is_present and not (old.is_mapping and new.is_mapping)
        lost = [key for key in _keys_in(old) if key not in _keys_in(new)] if is_replaced else []
        if lost:
            what = counted(len(lost), "attribute" if name == "attributes" else "price")
            findings.add(
                Finding(
                    Code.IGNORED,
                    f"this `{name}` replaces that of {old.key_span} whole, which drops {what}",
                    new.key_span,
                    severity=Severity.WARNING,
                    notes=[f"Helm does not add one to the other. Gone: {ticked(lost, most=4)}."],
                    help=["to keep them, repeat them here"],
                )
            )


def _keys_in(field: Field) -> dict[str, None]:
    if field.is_list:
        keys = (peek(item)["key"] for item in field.items())
        return dict.fromkeys(key.text for key in keys if key.text and not key.is_secret)
    names = (item.partition("=")[0] for item in field.text.split(","))
    return dict.fromkeys(filter(None, names)) if not field.is_secret else {}
