"""Walking a YAML tree as Go's decoder does, gathering every fault on the way.

A `Field` that has the wrong shape is reported once and then reads as absent, so a reader can
carry on without checking each step.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from attrs import define, evolve, field

from akash_sim.model.finding import Code, Finding, InputError, Note, Severity
from akash_sim.model.fix import Proposal
from akash_sim.model.wording import nearest, ticked
from akash_sim.source import tree
from akash_sim.source.secrets import is_secret, quote
from akash_sim.source.text import CutOffJsonError, Source, Span, UnreadableError

MAX_FAULTS = 100

_Record = TypeVar("_Record")


class Findings:
    """The findings that a reader gathers about its input, each only once."""

    def __init__(self) -> None:
        self._found: dict[Finding, None] = {}
        self.errors = 0

    def add(self, finding: Finding) -> None:
        if finding in self._found:
            return
        self._found[finding] = None
        self.errors += finding.severity is Severity.ERROR
        if self.errors == MAX_FAULTS:
            message = f"stopped reading after {MAX_FAULTS} faults"
            last = Finding(Code.USAGE, message, severity=Severity.NOTE)
            raise InputError(*self.in_file_order(), last)

    def leave_out(self, what: str, records: Sequence[Sequence[Finding]], has_others: bool) -> None:
        """Warn of the records of a list that have faults, as one must not hide all the others.

        If there are no others, or the list is cut off, the faults stand as errors.
        """
        for faults in records:
            first = faults[0]
            if has_others and first.code is not Code.CUT_OFF:
                message = f"this {what} is left out: {first.message}"
                self.add(
                    evolve(first, message=message, severity=Severity.WARNING, quotes_line=False)
                )
            else:
                for fault in faults:
                    self.add(fault)

    def in_file_order(self) -> tuple[Finding, ...]:
        """Return the errors and then the other findings, each in the order of the file."""
        return tuple(sorted(self._found, key=_position))

    def accepted(self) -> tuple[Finding, ...]:
        """Return the findings, or raise `InputError` with all of them if one is an error."""
        if self.errors:
            raise InputError(*self.in_file_order())
        return self.in_file_order()


def _position(finding: Finding) -> tuple[bool, str, int, int]:
    span = finding.span
    place = (span.source.name, span.line, span.column) if span else ("", 0, 0)
    return finding.severity is not Severity.ERROR, *place


def unreadable(error: UnreadableError) -> InputError:
    code = Code.CUT_OFF if isinstance(error, CutOffJsonError) else Code.UNREADABLE_FILE
    return InputError(Finding(code, error.message, error.span, help=[error.remedy]))


@contextmanager
def unreadable_as_input_error() -> Iterator[None]:
    """Turn an `UnreadableError` into an `InputError`, which `source` lies too low to raise."""
    try:
        yield
    except UnreadableError as error:
        raise unreadable(error) from None


def read_document(source: Source) -> tuple[tree.Node, Span | None]:
    """Return the root of the first document, and where a second one starts."""
    with unreadable_as_input_error():
        document = tree.parse_cached(source)
    if document.root is None or document.root.is_null:
        what = "starts with an empty document" if document.further else "is empty"
        raise InputError(Finding(Code.UNREADABLE_FILE, f"`{source.name}` {what}"))
    return document.root, document.further


@define(eq=False)
class Field:
    """A place in a document: a key and its value, a list item, or a key that is not there."""

    findings: Findings
    node: tree.Node | None  # None: absent
    parent: "Field | None" = None
    key: tree.Scalar | None = None
    key_text: str = ""  # an absent field has this too
    # A fault is reported for this place, or explains it, so nothing more is said of it.
    refused: bool = False

    # Readers ask for these several times a field, so they are no properties.
    is_set: bool = field(init=False)  # null counts as omitted
    is_scalar: bool = field(init=False)
    text: str = field(init=False)  # the scalar as written; empty for anything else

    def __attrs_post_init__(self) -> None:
        node = self.node
        self.is_set = node is not None and not node.is_null
        if self.is_set and type(node) is tree.Scalar:
            self.is_scalar, self.text = True, node.text
        else:
            self.is_scalar, self.text = False, ""

    @property
    def is_present(self) -> bool:
        return self.node is not None

    @property
    def is_plain(self) -> bool:
        return isinstance(self.node, tree.Scalar) and self.node.plain

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, tree.Sequence)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, tree.Mapping)

    @property
    def is_secret(self) -> bool:
        return isinstance(self.node, tree.Scalar) and is_secret(self.node)

    @property
    def name(self) -> str:
        """The words by which a message refers to this place."""
        if self.key:
            return "a key" if is_secret(self.key) else quote(self.key)
        if self.key_text:
            return f"`{self.key_text}`"
        return f"an item of {self.parent.name}" if self.parent else "the file"

    @property
    def shown(self) -> str:
        """The words by which a message refers to the value."""
        if isinstance(self.node, tree.Scalar) and self.is_set:
            return quote(self.node)
        if isinstance(self.node, tree.Cycle):
            return "an alias that contains itself"
        if self.is_mapping:
            return "a mapping"
        return "a list" if self.is_list else "empty"

    @property
    def span(self) -> Span:
        """The span of a scalar value, else of the key, else of the nearest written thing."""
        return self.node.span if self.node and self.is_scalar else self.key_span

    @property
    def key_span(self) -> Span:
        if written := self.key or self.node:
            return written.span
        assert self.parent, "the root is always present"
        return self.parent.key_span

    def refuse(
        self,
        code: Code,
        message: str,
        remedy: Note | str | None = None,
        span: Span | None = None,
        *,
        mend: Proposal | None = None,
    ) -> None:
        """Report a fault, unless this field has one already: the second would only follow."""
        if not self.refused:
            self.refused = True
            self.findings.add(self._finding(code, message, remedy, span, mend))

    def refuse_value(self, expected: str, remedy: str | None = None) -> None:
        if self.is_set:
            message = f"{self.name} must be {expected}, not {self.shown}"
            self.refuse(Code.INVALID_VALUE if self.is_scalar else Code.WRONG_SHAPE, message, remedy)
        else:
            where = f" from {self.parent.name}" if self.parent else ""
            message = f"{self.name} is {'empty' if self.node else f'missing{where}'}"
            self.refuse(Code.MISSING_VALUE, f"{message}: it must be {expected}", remedy)

    def refuse_shape(self, expected: str, remedy: str | None) -> None:
        """Report a wrong shape. `remedy` must not use the value: it is shown for a secret too."""
        if not self.refused:
            self.refused = True
            found = "a single value" if self.is_secret else self.shown
            message = f"{self.name} must be {expected}, not {found}"
            self.findings.add(Finding(Code.WRONG_SHAPE, message, self.span, help=[remedy]))

    def refuse_choice(self, choices: Sequence[str]) -> None:
        self.refuse_value(ticked(choices, "or", most=12), suggestion(self.text, choices))

    def refuse_key(self, known: Collection[str], remedy: str | None = None) -> None:
        parent = self.parent
        where = f"in {parent.name}" if parent and parent.parent else "at the top level"
        all_keys = f"the keys are {ticked(known, most=12)}"
        remedy = remedy or suggestion(self.key_text, known) or all_keys
        self.refuse(Code.UNKNOWN_KEY, f"{self.name} is not allowed {where}", remedy, self.key_span)

    def warn(
        self,
        code: Code,
        message: str,
        remedy: Note | str | None = None,
        span: Span | None = None,
        *,
        mend: Proposal | None = None,
    ) -> None:
        finding = self._finding(code, message, remedy, span, mend)
        self.findings.add(evolve(finding, severity=Severity.WARNING))

    def warn_replaced(self, later: "Field") -> None:
        message = f"{self.name} is ignored: line {later.key_span.line} sets it again"
        self.warn(Code.IGNORED, message, span=self.key_span)

    def _finding(
        self,
        code: Code,
        message: str,
        remedy: Note | str | None,
        span: Span | None,
        mend: Proposal | None,
    ) -> Finding:
        """Return a finding here. A secret gets no remedy, as a remedy may respell the value."""
        help = [None if self.is_secret else remedy]
        return Finding(
            code, message, span or self.span, help=help, proposals=(mend,) if mend else ()
        )

    def scalar(self) -> "Field":
        """Return this field, and refuse it unless it is a single value or unset."""
        if self.is_set and not self.is_scalar:
            self.refuse_value("a single value")
        return self

    def items(self, example: str | None = None, *, keep_null: bool = False) -> list["Field"]:
        if not isinstance(self.node, tree.Sequence):
            if self.is_set:
                remedy = f"write it as `{example}`" if example else "start each item with `- `"
                self.refuse_shape("a list", remedy)
            return []
        findings, items = self.findings, self.node.items
        return [Field(findings, item, self) for item in items if keep_null or not item.is_null]

    def records(self, read: Callable[["Field"], _Record], what: str) -> list[_Record]:
        """Read a list's items, and leave out with a warning each that has a fault."""
        results = [item.apart(read) for item in self.items()]
        records = [record for found, _ in results for record in found]
        self.findings.leave_out(what, [faults for _, faults in results if faults], bool(records))
        return records

    def apart(
        self, read: Callable[["Field"], _Record]
    ) -> tuple[list[_Record], tuple[Finding, ...]]:
        """Read a record. Return it, or else its faults, which are not reported."""
        own = evolve(self, findings=Findings())
        try:
            record, remarks = read(own), own.findings.accepted()
        except InputError as error:
            return [], error.findings
        for remark in remarks:
            self.findings.add(remark)
        return [record], ()

    def scalars(self) -> list["Field"]:
        return [item.scalar() for item in self.items()] if self.is_set else []

    def texts(self) -> tuple[str, ...]:
        return tuple([item.text for item in self.scalars()])

    def pairs(self, example: str | None = None) -> list["Field"]:
        """Return a mapping's entries as written, with repeated keys and `<<` left in."""
        if not isinstance(self.node, tree.Mapping):
            self._refuse_as_mapping(example)
            return []
        pairs = []
        for key, value in self.node.pairs:
            if isinstance(key, tree.Scalar):
                pairs.append(Field(self.findings, value, self, key, key.text))
            else:
                self._refuse_compound_key(key)
        return pairs

    def entries(self, example: str | None = None, *, last_wins: bool = False) -> "Entries":
        """Return a mapping's entries with `<<` merged in. By default a repeated key is a fault."""
        entries = Entries(self)
        if not isinstance(self.node, tree.Mapping):
            self._refuse_as_mapping(example)
            return entries
        for key, value in self.node.pairs:
            if not isinstance(key, tree.Scalar):
                self._refuse_compound_key(key)
                continue
            name = key.text
            entry = Field(self.findings, value, self, key, name)
            if name in entries:
                entry._report_repeat(entries[name], last_wins)
            if not key.is_null:
                entries[name] = entry

        if "<<" in entries and (merge := entries["<<"]).key and merge.key.plain:
            del entries["<<"]
            for source in merge._merge_sources():
                for name, entry in source.entries(last_wins=last_wins).items():
                    entry.parent = self
                    entries.setdefault(name, entry)
        return entries

    def closed(self, *known: str, example: str | None = None) -> "Entries":
        """Return a mapping's entries, and refuse every key that is not `known`."""
        entries = self.entries(example)
        for name, entry in entries.items():
            if name not in known:
                entry.refuse_key(known)
        return entries

    def _refuse_as_mapping(self, example: str | None) -> None:
        if self.is_set:
            self.refuse_shape("a mapping", example and f"write it as `{example}`")

    def _refuse_compound_key(self, key: tree.Node) -> None:
        message = f"a key in {self.name} is not a single value"
        self.findings.add(Finding(Code.WRONG_SHAPE, message, key.span))

    def _report_repeat(self, earlier: "Field", last_wins: bool) -> None:
        if last_wins:
            earlier.warn_replaced(self)
        else:
            message = f"{self.name} is already defined on line {earlier.key_span.line}"
            self.findings.add(Finding(Code.DUPLICATE, message, self.key_span))

    def _merge_sources(self) -> Iterator["Field"]:
        for source in self.items(keep_null=True) if self.is_list else [self]:
            if source.is_mapping:
                yield source
            else:
                self.refuse_shape("a mapping or a list of mappings", None)


class Entries(dict[str, Field]):
    """A mapping's fields by key. Asking for one that is not there gives an absent field."""

    __slots__ = ("owner",)

    def __init__(self, owner: Field) -> None:
        self.owner = owner

    def __missing__(self, key: str) -> Field:
        owner = self.owner
        return Field(owner.findings, None, owner, None, key, owner.refused)


def suggestion(word: str, choices: Collection[str]) -> str | None:
    choice = nearest(word, choices)
    return f"did you mean `{choice}`?" if choice else None


def peek(field: Field) -> Entries:
    """Return a mapping's entries, and leave its faults for the reader to report."""
    return field.entries(last_wins=True) if field.is_mapping else Entries(field)
