"""Reading a scenario file: a provider, examples of what it should decide, and its properties."""

import re
from collections.abc import Callable
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from akash_sim.commands.test.properties import (
    EveryBidCanRun,
    EveryCardGetsABid,
    NoBidBelow,
    Property,
)
from akash_sim.inputs.format_table import is_scenario
from akash_sim.inputs.provider_file import parse_akt_usd
from akash_sim.inputs.values import ADDRESS, read_count, read_flag
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Code, Finding, InputError, Note
from akash_sim.model.rules import client_rules, provider_rules
from akash_sim.reading import (
    Entries,
    Field,
    Findings,
    peek,
    read_document,
    suggestion,
    unreadable_as_input_error,
)
from akash_sim.records import frozen
from akash_sim.source.parts import only_document
from akash_sim.source.text import Source, Span
from akash_sim.workloads.expectation import Expectation, Range

FORMAT_VERSION = 1

_FLAGS = ("idle", "via_console", "trial")
_TEXTS: dict[str, tuple[Callable[[str], object], str]] = {
    "provider_version": (provider_rules, "a version such as `0.16.2`"),
    "client_version": (client_rules, "`today`, `console` or a version such as `0.26.1`"),
    "akt_usd": (parse_akt_usd, "dollars above zero, such as `2.5`"),
    "owner": (ADDRESS.fullmatch, "an address that starts with `akash1`"),
}
_SETTINGS = (*_FLAGS, *_TEXTS)
_EXPECTED = ("verdict", "gate", "finding", "no_finding", "price", "usd_per_month", "may_decline")
_PROPERTIES = (EveryCardGetsABid.key, NoBidBelow.key, EveryBidCanRun.key)
_FLOOR = ("price", "usd_per_month", "per_gpu")
_AMOUNT = re.compile(r"[0-9]{1,20}(?:\.[0-9]{1,18})?")
_SECTION = re.compile(r"^(?:examples|properties):", re.MULTILINE)
_SMALLEST = Note(
    "the smallest one is:",
    ["format_version: 1", "provider: provider.yaml", f"properties: [{EveryCardGetsABid.key}]"],
)

_Member = TypeVar("_Member", bound=StrEnum)

Settings = dict[str, str | bool]
"""Options of a test, named as the keywords of `bid` are."""


@frozen
class Reference:
    """A file that the scenario names, or text that it holds."""

    file: Path | Source
    span: Span


@frozen(kw_only=True)
class Example:
    name: str
    span: Span
    provider: tuple[Reference, ...]
    settings: Settings
    sdl: Reference
    group: str | None
    expectation: Expectation


@frozen(kw_only=True)
class PropertyTest:
    """A test that a property holds."""

    name: str
    span: Span
    provider: tuple[Reference, ...]
    settings: Settings
    own_settings: Settings  # those that an example would not get from the top of the file
    rule: Property


Test = Example | PropertyTest


@frozen
class Scenario:
    source: Source
    path: Path | None  # None: it is no file that could be written to
    tests: tuple[Test, ...]  # the examples first


def holds_a_scenario(source: Source) -> bool:
    """Tell whether a file is a scenario, even a broken one, which must not be passed over."""
    if not any(key in source.text for key in ("format_version", "examples", "properties")):
        return False  # without the cost of parsing a large dump
    try:
        top = peek(Field(Findings(), read_document(source)[0]))
    except InputError:
        return bool(_SECTION.search(source.text))
    return is_scenario(top) or top["examples"].is_list or top["properties"].is_list


def read_scenario(source: Source, path: Path | None) -> Scenario:
    """Read a scenario, whose paths start at its folder. Raises `InputError` with every fault."""
    with unreadable_as_input_error():
        source = only_document(source)
    node, further = read_document(source)
    findings = Findings()
    root = Field(findings, node)
    _check_format(root, source)
    if further:
        message = "a scenario file holds one document, and a second starts here"
        findings.add(Finding(Code.WRONG_SHAPE, message, further))

    top = root.closed("format_version", "provider", "examples", "properties", *_SETTINGS)
    reader = _Reader(path.parent if path else Path(), top["provider"], _settings(top))
    examples = tuple(map(reader.example, top["examples"].items()))
    property_tests = tuple(map(reader.property_test, top["properties"].items()))
    if not examples and not property_tests and not findings.errors:
        root.refuse(Code.MISSING_VALUE, "this scenario has no `examples` and no `properties`")
    findings.accepted()
    return Scenario(source, path, (*examples, *property_tests))


def _check_format(root: Field, source: Source) -> None:
    top = peek(Field(Findings(), root.node))
    if top.keys().isdisjoint(("provider", "examples", "properties")):
        message = f"`{source.name}` is not a scenario file: it has no `examples` or `properties`"
        raise InputError(Finding(Code.UNRECOGNISED_FILE, message, help=[_SMALLEST]))
    field = root.entries()["format_version"]
    version = read_count(field)
    if version is not None and version > FORMAT_VERSION:
        message = f"this file has format version {version}, and akash-sim reads {FORMAT_VERSION}"
        # Whatever else looks wrong may be right in that format.
        fault = Finding(Code.INVALID_VALUE, message, field.span, help=["upgrade akash-sim"])
        raise InputError(fault)
    if version != FORMAT_VERSION:
        field.refuse_value(f"`{FORMAT_VERSION}`", f"write `format_version: {FORMAT_VERSION}`")


@frozen
class _Reader:
    folder: Path
    provider: Field
    settings: Settings

    def example(self, item: Field) -> Example:
        entries = item.closed("name", "sdl", "provider", "group", "expect", *_SETTINGS)
        sdl, own = entries["sdl"], entries["provider"]
        group = entries["group"].scalar().text
        is_path = sdl.is_scalar and not _is_inline(sdl)
        about = sdl.text if is_path else f"the example on line {item.span.line}"
        return Example(
            name=_name(entries, f"{about}, group {group}" if group else about),
            span=item.span,
            provider=self._provider(own if own.is_present else self.provider),
            settings=self.settings | _settings(entries),
            sdl=self._reference(sdl, "the path of an SDL, or the SDL itself"),
            group=group or None,
            expectation=_expectation(entries["expect"]),
        )

    def property_test(self, item: Field) -> PropertyTest:
        known = ("name", "property", *_FLOOR, *_SETTINGS)
        entries = Entries(item) if item.is_scalar else item.closed(*known)
        rule = _property(item if item.is_scalar else entries["property"], entries)
        own = _settings(entries)
        return PropertyTest(
            name=_name(entries, rule.title),
            span=item.span,
            provider=self._provider(self.provider),
            settings=self.settings | own,
            own_settings=own,
            rule=rule,
        )

    def _provider(self, field: Field) -> tuple[Reference, ...]:
        what = "the path of a provider file, a list of paths, or the provider itself"
        fields = (field.items() if field.is_list else None) or [field]
        return tuple(self._reference(item, what) for item in fields)

    def _reference(self, field: Field, what: str) -> Reference:
        if _is_inline(field):
            return Reference(_inline(field), field.span)
        if not field.text:
            field.refuse_value(what)
        elif "://" in field.text:
            remedy = "save its answer beside the scenario, so that the test repeats"
            field.refuse(Code.INVALID_VALUE, "a scenario names files, and never a URL", remedy)
        return Reference(self.folder / field.text, field.span)


def _is_inline(field: Field) -> bool:
    """Tell whether a field holds the text itself. As a path, an error would echo its secrets."""
    return field.is_mapping or any(mark in field.text for mark in ("\n", "{", ": "))


def _inline(field: Field) -> Source:
    """Return inline text, indented as it is if it can be, so findings point into the scenario."""
    assert field.node, "only a value that is there is read as text"
    span = field.node.span
    first = span.first_line()
    if field.is_mapping:
        starts_its_line = not first.text[: span.start - first.start].strip()
        start = first.start if starts_its_line else span.start
        return Span(span.source, start, span.end).as_source()
    if span.text.startswith("|"):
        return Span(span.source, first.end, span.end).as_source()
    return Source(span.source.name, field.text, starts_at=(span.line, span.column))


def _name(entries: Entries, otherwise: str) -> str:
    return " ".join(entries["name"].scalar().text.split()) or otherwise


def _settings(entries: Entries) -> Settings:
    settings: Settings = {}
    for name in _FLAGS:
        if entries[name].is_set:
            settings[name] = bool(read_flag(entries[name]))
    for name, (is_valid, expected) in _TEXTS.items():
        if entries[name].is_set:
            settings[name] = entries[name].text
            if not is_valid(entries[name].text):
                entries[name].refuse_value(expected)
    return settings


def _expectation(field: Field) -> Expectation:
    entries = field.closed(*_EXPECTED, example="expect: {verdict: bid}")
    expectation = Expectation(
        verdict=_member(entries["verdict"], Verdict),
        gate=_member(entries["gate"], Gate),
        findings=_codes(entries["finding"]),
        no_findings=_codes(entries["no_finding"]),
        price=_range(entries["price"]),
        usd_per_month=_range(entries["usd_per_month"]),
        may_decline=bool(read_flag(entries["may_decline"])),
    )
    has_faults = any(entry.refused for entry in entries.values())
    if expectation in (Expectation(), Expectation(may_decline=True)) and not has_faults:
        message = "this example expects nothing, so it could never fail"
        field.refuse(Code.MISSING_VALUE, message, "write `expect: {verdict: bid}`, for one")
    if expectation.gate and expectation.verdict not in (None, Verdict.DECLINE):
        entries["gate"].refuse(Code.CONFLICT, "only a decline stops at a `gate`")
    return expectation


def _member(field: Field, members: type[_Member]) -> _Member | None:
    if field.text in list(members):
        return members(field.text)
    if field.is_set:
        field.refuse_choice(list(members))
    return None


def _codes(field: Field) -> tuple[Code, ...]:
    if not field.is_set:
        return ()

    fields = field.scalars() if field.is_list else [field]
    for item in fields:
        if item.text not in list(Code):
            remedy = suggestion(item.text, list(Code)) or "`akash-sim explain` lists them"
            item.refuse_value("the code of a finding", remedy)
            field.refused = True
    return tuple(Code(item.text) for item in fields if not item.refused)


def _range(field: Field) -> Range | None:
    if not field.is_set:
        return None
    if field.is_scalar:
        return Range(_amount(field), _amount(field))
    entries = field.closed("min", "max", example="{min: 900, max: 1000}")
    least, most = _amount(entries["min"]), _amount(entries["max"])
    if not entries:
        field.refuse(Code.MISSING_VALUE, f"{field.name} has no `min` and no `max`")
    elif least is not None and most is not None and least > most:
        entries["min"].refuse(Code.CONFLICT, "`min` is above `max`")
    return Range(least, most)


def _amount(field: Field) -> Decimal | None:
    if _AMOUNT.fullmatch(field.text):
        return Decimal(field.text)
    if field.is_present:
        field.refuse_value("a plain number, such as `900` or `0.5`")
    return None


def _property(key: Field, entries: Entries) -> Property:
    if key.text == NoBidBelow.key:
        return _floor(key, entries)
    if key.text not in _PROPERTIES:
        key.refuse_choice(_PROPERTIES)
    for name in _FLOOR:
        if name in entries and not key.refused:
            entries[name].refuse(Code.UNKNOWN_KEY, f"only `{NoBidBelow.key}` takes `{name}`")
    return EveryBidCanRun() if key.text == EveryBidCanRun.key else EveryCardGetsABid()


def _floor(key: Field, entries: Entries) -> NoBidBelow:
    in_dollars = "usd_per_month" in entries
    if in_dollars == ("price" in entries):
        message = f"`{NoBidBelow.key}` needs one floor: `usd_per_month`, or `price` for a block"
        remedy = f"write `- {{property: {NoBidBelow.key}, usd_per_month: 900, per_gpu: a100}}`"
        key.refuse(Code.MISSING_VALUE, message, remedy)
    floor = _amount(entries["usd_per_month" if in_dollars else "price"])
    per_gpu = entries["per_gpu"].scalar().text.lower()
    return NoBidBelow(floor or Decimal(0), in_dollars, per_gpu or None)
