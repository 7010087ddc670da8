"""Node labels in the forms that people write, and what Akash's labels say."""

import re
from collections.abc import Iterator

from akash_sim.inputs.facts import NodeFacts
from akash_sim.model.cluster import Label
from akash_sim.model.finding import Code, Note
from akash_sim.model.gpu import LABEL_PREFIX, interface_family
from akash_sim.reading import Field
from akash_sim.records import frozen
from akash_sim.source.scalars import FALSE_WORDS
from akash_sim.source.text import Span

MANAGED = "akash.network"

_CLASS_LABEL = re.compile(r"[^/]*/capabilities\.storage\.class\.([^./]+)")
_GPU_LABEL = re.compile(r"[^/]*/capabilities\.gpu\.vendor\.([^./]+)\.model\.([^./]+)((?:\.[^/]*)?)")
_RAM = re.compile(r"(?:\.ram)?\.([0-9]+Gi)(?:\.|$)")
_INTERFACE = re.compile(r"\.interface\.([^.]+)")
_LABEL_IN_TEXT = re.compile(r"([^\s,=:]+)(?:(?:=|:[ \t]+)['\"]?([^\s,'\"]*)['\"]?)?")
_GPU_WORDS = re.compile(r"vendor[./].+[./]model[./].+")


@frozen
class GpuLabel:
    vendor: str
    model: str
    ram: str | None  # with or without its token: either way it describes the card
    interface: str | None
    count: int | None  # None: set by hand


def read_labels(field: Field) -> tuple[Label, ...]:
    """Read labels, each `key` or `key=value`, from a mapping, a list or lines of text."""
    return tuple({label.key: label for label in _labels(field)}.values())


def _labels(field: Field) -> Iterator[Label]:
    if field.is_list:
        for item in field.items():
            yield from _labels(item)
    elif field.is_scalar:
        for key, value in _LABEL_IN_TEXT.findall(re.sub("#.*", "", field.text)):
            whole_key = re.search(rf"{re.escape(key)}(?![\w./-])", field.span.text)
            span = field.span.part(*whole_key.span()) if whole_key else field.span
            yield _checked(Label(key, value, span), field)
    else:
        for key, entry in field.entries().items():
            yield _checked(Label(key, entry.scalar().text, entry.key_span), entry)


def _checked(label: Label, field: Field) -> Label:
    words = _GPU_WORDS.search(label.key) if len(label.key) < 400 else None
    if words and not _GPU_LABEL.fullmatch(label.key):
        respelt = LABEL_PREFIX + words.group().replace("/", ".")
        message = "this is not a GPU label that a provider knows, so it shows no card"
        field.warn(Code.IGNORED, message, Note("the label is spelt", [respelt]), label.span)
    return label


def gpu_labels(labels: tuple[Label, ...]) -> list[GpuLabel]:
    found = []
    for label in labels:
        if parts := _GPU_LABEL.fullmatch(label.key):
            vendor, model, rest = parts.groups()
            size, bus = _RAM.search(rest), _INTERFACE.search(rest)
            ram = size[1] if size else None
            interface = interface_family(bus[1]) if bus else None
            found.append(GpuLabel(vendor, model, ram, interface, _count(label)))
    return found


def cards_span(labels: tuple[Label, ...]) -> Span | None:
    return next((label.span for label in labels if _GPU_LABEL.fullmatch(label.key)), None)


def class_labels(labels: tuple[Label, ...]) -> dict[str, Label]:
    return {parts[1]: label for label in labels if (parts := _CLASS_LABEL.fullmatch(label.key))}


def mounted_classes(facts: NodeFacts) -> frozenset[str] | None:
    """Return the storage classes that a node mounts, or None if `facts` do not say."""
    if facts.storage_classes is not None:
        return facts.storage_classes
    labelled = class_labels(facts.labels or ())
    if labelled or any(label.key == MANAGED for label in facts.labels or ()):
        return frozenset(name for name, label in labelled.items() if _count(label) != 0)
    return None


def _count(label: Label) -> int | None:
    if label.value in FALSE_WORDS:
        return 0
    return int(label.value) if re.fullmatch("[0-9]{1,9}", label.value) else None
