"""Every name that a program may rely on. Run this file to print `stored/promises.txt`."""

import inspect
import re
import typing
from enum import Enum
from pathlib import Path

import attrs
import typer

import akash_sim
from akash_sim import testing
from akash_sim.cli import app
from akash_sim.model import comparison, log, market, ray, report, scenario
from akash_sim.model.decision import Offer
from akash_sim.model.placement import RoomLeft
from schema import SCHEMA


def _internal():
    """The attributes that the manual holds back, by class."""
    manual = (Path(__file__).parents[2] / "docs" / "library.md").read_text()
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
    for row in _rows():
        yield from (f"row {row.__name__}{member}" for member in _of_a_class(row))


def _rows():
    """What the reports hold. A program reads these without naming them."""
    for module in (comparison, log, market, ray, report, scenario):
        own = (each for each in vars(module).values() if attrs.has(each))
        own = (each for each in own if each.__module__ == module.__name__)
        yield from (each for each in own if each.__name__ not in akash_sim.__all__)
    yield from (Offer, RoomLeft)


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
    print(*promises(), sep="\n")
