"""Every name that a program may rely on. Run this file to add new ones to `promises.txt`."""

import inspect
import re
import typing
from enum import Enum

import attrs
import typer

import akash_sim
from akash_sim import testing
from akash_sim.cli import app
from build import ROOT
from schema import SCHEMA

PINNED = ROOT / "tests" / "stored" / "promises.txt"

# The first release did not export the classes of a report's rows, so it promised no name for them.
# Each label in the pinned file stands for whatever a program finds at this path.
ROWS = {
    "Cause": "LogReport.causes",
    "Cell": "MarketReport.cells",
    "Configuration": "DiffReport.old",
    "Consulted": "BidReport.sources",
    "DemandReport": "RayReport.demands",
    "Event": "LogReport.traces.events",
    "Explanation": "ExplainReport.explanations",
    "Fixing": "BidReport.fixing",
    "Gain": "MarketReport.by_order.changes",
    "Judged": "ScenarioReport.tests",
    "LineCounts": "LogReport.lines",
    "Listing": "MarketReport.listings",
    "LoggedOrder": "LogReport.orders",
    "Loss": "MarketReport.by_provider.losses",
    "NearMiss": "MarketReport.by_order.near_misses",
    "Offer": "Decision.offer",
    "OrderView": "MarketReport.by_order",
    "Outcome": "Difference.old",
    "Probe": "CheckReport.probes",
    "ProviderView": "MarketReport.by_provider",
    "RoomLeft": "GroupReport.room_left",
    "Seller": "MarketReport.sellers",
    "Stage": "MarketReport.by_order.funnel",
    "Tally": "MarketReport.by_order.funnel.alone",
    "Trace": "LogReport.traces",
    "Tried": "DiffReport.tried",
}


def _internal():
    """The attributes that the manual holds back, by class."""
    manual = (ROOT / "docs" / "library.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| (.*) \|$", manual.partition("## What is promised")[2], re.M)
    return {name: re.findall(r"`(\w+)`", attributes) for name, attributes in rows}


INTERNAL = _internal()


def commands():
    group = typer.main.get_command(app)
    return {name: group.get_command(None, name) for name in group.list_commands(None)}


def promises():
    return sorted({*_of_the_library(), *_of_the_commands(), *_of_the_json(SCHEMA["$defs"], "json")})


def _of_the_library():
    for module in (akash_sim, testing):
        for name in module.__all__:
            title, value = f"{module.__name__}.{name}", getattr(module, name)
            yield title
            if inspect.isclass(value):
                yield from (title + member for member in _of_a_class(value))
            elif inspect.isfunction(value):
                yield from (title + member for member in _of_a_function(value))
    for label, path in ROWS.items():
        yield from (f"row {label}{member}" for member in _of_a_class(class_at(path)))


def class_at(path):
    first, *attributes = path.split(".")
    kind = getattr(akash_sim, first)
    for attribute in attributes:
        (kind,) = classes_in(typing.get_type_hints(kind)[attribute])
    return kind


def classes_in(annotation):
    """Return the project's classes in a type, such as `Unit` in `tuple[Unit, ...] | None`."""
    if arguments := typing.get_args(annotation):
        return {kind for argument in arguments for kind in classes_in(argument)}
    is_ours = inspect.isclass(annotation) and annotation.__module__.startswith("akash_sim")
    return {annotation} if is_ours else set()


def _of_a_class(kind):
    if issubclass(kind, Enum):
        return [f".{member.name} = {member.value}" for member in kind]
    if typing.is_typeddict(kind):
        return [f"[{key}]" for key in kind.__annotations__]
    names = [each.name for each in attrs.fields(kind)] if attrs.has(kind) else []
    names += vars(kind()) if issubclass(kind, Exception) else vars(kind)
    internal = INTERNAL.get(kind.__name__, ())
    return [f".{name}" for name in names if not name.startswith("_") and name not in internal]


def _of_a_function(function):
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        is_required = each.default is each.empty
        if each.kind is each.VAR_KEYWORD:
            (options,) = typing.get_args(each.annotation)
            yield from (f"({key}=)" for key in options.__annotations__)
        elif each.kind is each.VAR_POSITIONAL:
            yield f"({position}: *{each.name})"
        elif each.kind is each.KEYWORD_ONLY:
            yield f"({each.name}=)" + (" required" if is_required else "")
        else:
            yield f"({position}: {each.name})" + (" required" if is_required else "")


def _of_the_commands():
    for name, command in commands().items():
        yield f"akash-sim {name}"
        for parameter in command.params:
            for flag in (each for each in parameter.opts if each.startswith("-")):
                choices = getattr(parameter.type, "choices", None) or [""]
                yield from (f"akash-sim {name} {flag} {choice}".strip() for choice in choices)


def _of_the_json(schemas, path):
    for name, schema in schemas.items():
        yield from _of_a_value(schema, f"{path}.{name}")


def _of_a_value(schema, path):
    yield path
    yield from (f"{path} = {value}" for value in schema.get("enum", ()))
    yield from _of_the_json(schema.get("properties", {}), path)
    for variant in schema.get("anyOf", ()):
        yield from _of_a_value(variant, path)
    if "items" in schema:
        yield from _of_a_value(schema["items"], path)


if __name__ == "__main__":
    pinned = PINNED.read_text().splitlines()
    new = sorted(set(promises()) - set(pinned))
    PINNED.write_text("".join(f"{line}\n" for line in (*pinned, *new)))
