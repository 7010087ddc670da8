"""Many SDLs and lists of orders: each order once, and without those that cannot be read."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from akash_sim.inputs.formats.orders import read_orders
from akash_sim.inputs.read import Input
from akash_sim.loading.inputs import load
from akash_sim.loading.options import File, Options, Remote, for_orders
from akash_sim.loading.provider import OrderSource, demand_in
from akash_sim.model.finding import Code, Finding, InputError, Severity, usage, warning
from akash_sim.model.order import Order, OrderId
from akash_sim.model.report import Kind
from akash_sim.model.wording import counted
from akash_sim.reading import Field, Findings, read_document
from akash_sim.source.files import files_in, is_folder
from akash_sim.source.paste import ellipses
from akash_sim.source.text import Source


def without_odd_orders(refusal: InputError) -> Input | None:
    """Return a refused list without its odd orders, or None if it has other faults too.

    Anyone can place an order, so one that is odd must not spoil the list.
    """
    span = refusal.findings[0].span
    if span is None or ellipses(span.source):
        return None
    try:
        root, _ = read_document(span.source)
        items = Field(Findings(), root).entries()["orders"].items()
    except InputError:
        return None

    orders: list[Order] = []
    faults: list[Finding] = []
    left_out: list[Finding] = []
    for item in items:
        own = Findings()
        try:
            read = read_orders(evolve(item, findings=own))
            own.accepted()
        except InputError as error:
            faults += error.findings
            fault = evolve(error.findings[0], severity=Severity.WARNING, quotes_line=False)
            left_out.append(evolve(fault, message=f"this order is left out: {fault.message}"))
        else:
            orders += read

    of_the_list = [finding for finding in refusal.findings if finding not in faults]
    if not orders or any(finding.severity is Severity.ERROR for finding in of_the_list):
        return None
    warnings = (finding for finding in of_the_list if finding.severity is Severity.WARNING)
    return Input(span.source.name, Kind.ORDERS, tuple(orders), (*warnings, *left_out))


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
