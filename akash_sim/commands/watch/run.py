"""The rounds of `watch`."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import count
from typing import Unpack

from attrs import evolve

from akash_sim.commands.watch.auctions import NEW_SECONDS, Auctions
from akash_sim.commands.watch.reading import Reader, Reading
from akash_sim.commands.watch.report import WatchChange, WatchReport
from akash_sim.commands.watch.standing import Standing
from akash_sim.live import SourceError
from akash_sim.loading.options import (
    DEFAULT_GRACE,
    ONLY_URLS,
    TO_NAME_THE_CHAIN,
    File,
    Options,
    PricedOptions,
    checked_codes,
)
from akash_sim.loading.sources import name_of
from akash_sim.model.finding import usage
from akash_sim.model.report import LiveSource
from akash_sim.source.files import STANDARD_INPUT


def watch(
    *files: File,
    ignore: Iterable[str] = (),
    grace: float = DEFAULT_GRACE,
    **options: Unpack[PricedOptions],
) -> Iterator[WatchReport]:
    """Watch a provider: each `next` asks its sources and the chain again, and reports.

    The caller sets the pace. `grace` is the seconds that an order must have been open before a
    missing bid counts. Bad input raises `InputError`, but only up to the first round.
    """
    options["remote"] = evolve(options.get("remote", ONLY_URLS), live=True)
    settings = Options(**options)
    if STANDARD_INPUT in (*files, *settings.values):
        raise usage("`watch` reads its files again and again, so it cannot take `-`")
    if settings.idle:
        raise usage("`watch` needs the real load, so it cannot take `idle`")
    if not 0 < grace <= NEW_SECONDS:
        raise usage(f"`--grace` must be above 0 and at most {NEW_SECONDS} seconds")
    if not settings.remote.chain:
        raise usage("`watch` needs the chain, for its orders and bids", TO_NAME_THE_CHAIN)

    arguments = _arguments_of_bid(files, settings)
    auctions = Auctions(settings.remote.chain, settings.remote.timeout, grace, arguments)
    return _rounds(Reader(files, settings, checked_codes(ignore)), auctions)


def _rounds(reader: Reader, auctions: Auctions) -> Iterator[WatchReport]:
    standing = Standing()
    for number in count(1):
        reading = reader.read()
        about_orders, failure = _follow(auctions, reading, reader.owner)
        changes = list(standing.note_sources(reading.outcomes | {LiveSource.CHAIN: failure}))
        changes += standing.note_findings(reading.findings)
        standing.note_offers(reading.sellable)

        yield WatchReport(
            number=number,
            finished=datetime.now(UTC),
            owner=reader.owner,
            changes=(*changes, *about_orders),
            findings=tuple(standing.findings),
            sellable=standing.sellable,
            sources_up=standing.sources_up,
            tally=auctions.tally,
            bids_covered=reading.bids_covered,
            rpc_block_age=reading.vitals.rpc.age if reading.vitals.rpc else None,
            assumptions=reading.assumptions,
            not_checked=reading.not_checked,
        )


def _follow(
    auctions: Auctions, reading: Reading, owner: str | None
) -> tuple[list[WatchChange], str | None]:
    """Return what is new of the orders, and why the chain counts as down, if it does."""
    auctions.note_the_provider(reading)
    tip, failure = reading.vitals.chain, reading.outcomes[LiveSource.CHAIN]
    if tip is None or tip.is_stale:
        return [], failure
    if owner is None:
        return [], "no bid can be looked for without the provider's address; pass `--owner ADDRESS`"
    changes = []
    try:
        for change in auctions.follow(tip.height, owner):
            changes.append(change)  # one by one, to keep those before a failure
    except SourceError as error:
        failure = error.cause
    return changes, failure


def _arguments_of_bid(files: Sequence[File], options: Options) -> str:
    """Spell the arguments with which `bid` sees the provider as this `watch` does."""
    words = [*map(name_of, files)]
    for layer in options.values:
        words += "-f", name_of(layer)
    for flag, value in (
        ("--owner", options.owner),
        ("--provider-version", options.provider_version),
        ("--price-script", options.price_script),
        ("--context", options.remote.context),
        ("--provider-url", options.remote.provider_url),
    ):
        words += (flag, name_of(value)) if value else ()
    switches = {
        "--run-embedded-script": options.run_embedded_script,
        "--insecure": options.remote.insecure,
        "--kube": options.remote.kube,
        "--live": True,
    }
    return shlex.join([*words, *(flag for flag, is_on in switches.items() if is_on)])
