"""The orders to decide: those that an SDL makes, or those that the chain holds."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from akash_sim.api.options import File, Remote, usage, with_only_urls
from akash_sim.api.sources import Sources
from akash_sim.inputs.read import Input
from akash_sim.model.finding import Code, Finding, InputError, Severity
from akash_sim.model.rules import ClientRules
from akash_sim.sdl import Deployment
from akash_sim.simulation import Demand, deployment_of
from akash_sim.source.files import files_in, is_folder
from akash_sim.source.text import Source


def demand_in(given: Input) -> Demand:
    assert isinstance(given.content, Source | tuple), "the input is an SDL or orders"
    return given.content


def deployment_in(given: Input, client: ClientRules, via_console: bool) -> Deployment:
    deployment = deployment_of(demand_in(given), client, via_console)
    if not via_console or isinstance(given.content, Source):
        return deployment
    message = f"`--via-console` changes nothing: `{given.name}` holds the orders as they were sent"
    return evolve(deployment, findings=(Finding(Code.IGNORED, message, severity=Severity.WARNING),))


class Named(NamedTuple):
    name: str
    demand: Demand


def demands_in(given: Iterable[File] | File, remote: Remote) -> tuple[list[Named], list[Finding]]:
    """Files and folders of SDLs and orders. Only in a folder is any other file passed over."""
    only_urls = with_only_urls(remote)
    found: list[Named] = []
    skipped: list[Finding] = []
    for file in dict.fromkeys([given] if isinstance(given, str | PathLike | Source) else given):
        if isinstance(file, Source) or not is_folder(file):
            found += _demands_of(file, only_urls)
            continue
        found_before = len(found)
        for path in files_in(Path(file)):
            try:
                found += _demands_of(path, only_urls)
            except InputError as error:
                skipped.append(as_skipped(str(path), error.findings[0]))
        if len(found) == found_before:
            raise usage(f"`{file}` holds no SDL and no orders")
    return found, skipped


def _demands_of(file: File, remote: Remote) -> list[Named]:
    sources = Sources([file], remote)
    demands = [Named(each.name, demand_in(each)) for each in sources.inputs if each.kind.is_order]
    if not demands:
        held = (f"`{each.name}` holds {each.kind.value}, and no orders" for each in sources.inputs)
        raise sources.lacking(usage(next(held, "no orders are given")))
    return demands


def as_skipped(name: str, fault: Finding) -> Finding:
    message = f"`{name}` is left out: {fault.message}"
    return Finding(
        Code.FILE_SKIPPED, message, fault.span, severity=Severity.WARNING, quotes_line=False
    )
