"""Many SDLs and lists of orders: each order once, and without those that cannot be read."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from akash_sim.inputs.read import Input
from akash_sim.loading.inputs import load
from akash_sim.loading.options import File, Options, Remote, for_orders
from akash_sim.loading.provider import OrderSource, demand_in
from akash_sim.model.finding import Code, Finding, InputError, usage, warning
from akash_sim.model.order import OrderId
from akash_sim.model.wording import counted
from akash_sim.source.files import files_in, is_folder
from akash_sim.source.text import Source


def each_order_once(inputs: Iterable[Input]) -> tuple[list[Input], list[Finding]]:
    """Keep the first order of each id, and warn of the rest. Lists saved over time overlap."""
    seen: set[OrderId] = set()
    kept, warnings = [], []
    for given in inputs:
        if not isinstance(given.content, tuple):
            kept.append(given)
            continue

        fresh = []
        for order in given.content:
            if order.id not in seen:
                fresh.append(order)
            if order.id:
                seen.add(order.id)
        if fresh:
            kept.append(evolve(given, content=tuple(fresh)))
        if repeats := len(given.content) - len(fresh):
            message = f"`{given.name}` repeats {counted(repeats, 'order')}; each counts once"
            warnings.append(warning(Code.IGNORED, message))
    return kept, warnings


class NamedDemand(NamedTuple):
    name: str
    demand: OrderSource


def demands_in(
    given: Iterable[File] | File, remote: Remote
) -> tuple[list[NamedDemand], list[Finding]]:
    """Read files and folders of SDLs and orders. Only in a folder is any other file passed over."""
    options = Options(remote=for_orders(remote))
    found: list[NamedDemand] = []
    skipped: list[Finding] = []
    for file in dict.fromkeys([given] if isinstance(given, str | PathLike | Source) else given):
        if isinstance(file, Source) or not is_folder(file):
            found += _demands_of(file, options)
            continue
        found_before = len(found)
        for path in files_in(Path(file)):
            try:
                found += _demands_of(path, options)
            except InputError as error:
                skipped.append(as_skipped(str(path), error.findings[0]))
        if len(found) == found_before:
            raise usage(f"`{file}` holds no SDL and no orders")
    return found, skipped


def _demands_of(file: File, options: Options) -> list[NamedDemand]:
    loaded = load([file], options)
    if not loaded.demands:
        held = (
            f"`{given.name}` holds {given.kind.value}, and no orders" for given in loaded.inputs
        )
        raise loaded.missing_input(usage(next(held, "no orders are given")))
    return [NamedDemand(given.name, demand_in(given)) for given in loaded.demands]


def as_skipped(name: str, fault: Finding) -> Finding:
    message = f"`{name}` is left out: {fault.message}"
    return warning(Code.FILE_SKIPPED, message, fault.span, quotes_line=False)
