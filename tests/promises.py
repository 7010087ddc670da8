"""Every name that a program may rely on. Run this file to print `stored/promises.txt`."""

import inspect
import typing
from enum import Enum

import attrs
import typer
from schema import SCHEMA

import akash_sim
from akash_sim import testing
from akash_sim.cli import app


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
            elif callable(value):
                yield from (title + member for member in _of_a_function(value))


def _of_a_class(kind):
    if issubclass(kind, Enum):
        return [f".{member.name} = {member.value}" for member in kind]
    if typing.is_typeddict(kind):
        return [f"[{key}]" for key in kind.__annotations__]
    fields = [each.name for each in attrs.fields(kind)] if attrs.has(kind) else []
    return [f".{name}" for name in (*fields, *vars(kind)) if not name.startswith("_")]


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
