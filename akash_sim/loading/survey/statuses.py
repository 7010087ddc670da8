"""Asking many providers for their own status and version, all at once."""

import json
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from contextlib import suppress

from attrs import evolve

from akash_sim.inputs.facts import Facts, Stated
from akash_sim.inputs.read import Input
from akash_sim.live import SourceError, http, provider
from akash_sim.live.background import in_background, result_by
from akash_sim.loading.options import TO_NAME_THE_CHAIN
from akash_sim.loading.progress import ProgressCounter
from akash_sim.loading.survey import MOST_PROVIDERS, LiveMarket, read_answer
from akash_sim.model.report import Kind
from akash_sim.source.text import Source

_LAST_WORD = 1.5  # seconds for what only adds to a status, or stands in for it


def statuses(
    market: LiveMarket, hosts: Mapping[str, str], steps: ProgressCounter | None = None
) -> list[Input]:
    """Ask providers all at once, each by its address and URI. Console stands in for the silent."""
    if hosts and not market.remote.chain and not market.remote.insecure:
        cause = "no chain is at hand to check a certificate against"
        market.note_failure("no provider is asked", cause, TO_NAME_THE_CHAIN)
        return []
    deadline = market.deadline()
    asked = {
        owner: in_background(_ask, market, owner, uri, deadline)
        for owner, uri in list(hosts.items())[:MOST_PROVIDERS]
    }
    for uri in list(hosts.values())[MOST_PROVIDERS:]:
        _note_silent(
            market, uri, SourceError(f"only {MOST_PROVIDERS} providers are asked in a run")
        )

    inputs, stand_ins = [], []
    for owner, outcome in steps.counting(asked.items()) if steps else asked.items():
        try:
            inputs += result_by(outcome, deadline + 0.2)
        except SourceError as error:
            _note_silent(market, hosts[owner], error)
            stand_ins.append(in_background(_gpu_counts, market, owner))
    return inputs + _those_in_time(stand_ins, time.monotonic() + _LAST_WORD)


def status_of(market: LiveMarket, owner: str, uri: str) -> list[Input]:
    """Ask one provider for its status and version. Raises `SourceError`."""
    deadline = market.deadline()
    return result_by(in_background(_ask, market, owner, uri, deadline), deadline)


def _note_silent(market: LiveMarket, uri: str, error: SourceError) -> None:
    what = "only Console's totals are known of {0}"
    market.note_failure(what, error.cause, error.remedy, http.checked_url(uri).host)


def _ask(market: LiveMarket, owner: str, uri: str, deadline: float) -> list[Input]:
    remote, host = market.remote, http.checked_url(uri).host
    # A failure is remembered too, or each run would wait for the same dead providers.
    key = json.dumps(
        [owner, uri, remote.chain, remote.insecure, remote.allow_private, remote.timeout]
    )
    answer = market.session.remembered(
        key, lambda: json.dumps(_pages(market, owner, uri, deadline))
    )
    pages = json.loads(answer.text)
    if "cause" in pages:
        raise SourceError(**pages)
    market.note_age("the providers' own status", answer)
    inputs = read_answer(f"the status of {host}", pages["status"], Kind.GRPC_STATUS)
    with suppress(SourceError):  # Console has the version too
        inputs += read_answer(f"the version of {host}", pages["version"], Kind.VERSION)
    return [_of(owner, given) for given in inputs]


def _pages(market: LiveMarket, owner: str, uri: str, deadline: float) -> dict[str, str | None]:
    remote, url = market.remote, http.checked_url(uri)
    certificates = None
    if not remote.insecure:
        try:
            listing = provider.certificates_url(remote.chain or "", owner)
            certificates = market.session.get(listing, deadline).text
        except SourceError as error:
            raise SourceError(f"the chain did not give its certificate, as {error.cause}") from None
    try:
        address = provider.address_of(url.host, allow_private=remote.allow_private)
        gateway = provider.Gateway(url, address, certificates, deadline)
        version = in_background(gateway.version)
        pages: dict[str, str | None] = {"status": gateway.status(), "version": ""}
    except SourceError as error:
        return {"cause": error.cause, "remedy": error.remedy}
    with suppress(SourceError):
        pages["version"] = result_by(version, min(deadline, time.monotonic() + _LAST_WORD))
    return pages


def _gpu_counts(market: LiveMarket, owner: str) -> list[Input]:
    url, deadline = f"{market.console}/v1/gpu?provider={owner}", time.monotonic() + _LAST_WORD
    counts = read_answer(
        "Console's count of GPUs", market.session.get(url, deadline).text, Kind.GPU_COUNTS
    )
    return [_of(owner, given) for given in counts]


def _those_in_time(outcomes: Iterable[Future[list[Input]]], deadline: float) -> list[Input]:
    inputs = []
    for outcome in outcomes:
        with suppress(SourceError):
            inputs += result_by(outcome, deadline)
    return inputs


def _of(owner: str, given: Input) -> Input:
    """Tie an answer to the provider that was asked, whichever host it names itself."""
    assert isinstance(given.content, Facts), "as its kind says"
    named = Stated(owner, Source(given.name, owner).whole)
    return evolve(given, content=evolve(given.content, owner=named, host_uri=None))
