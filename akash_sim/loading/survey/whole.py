"""The whole of `--live` for a market: whom to ask, and in which order."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from akash_sim.engine import gates
from akash_sim.inputs.facts import Facts, ProviderList
from akash_sim.inputs.read import Input
from akash_sim.inputs.values import HOST_URI
from akash_sim.live.background import in_background
from akash_sim.loading.options import Options
from akash_sim.loading.progress import Progress, ProgressCounter
from akash_sim.loading.provider import merge_provider
from akash_sim.loading.sources import Fetcher
from akash_sim.loading.survey import LiveMarket
from akash_sim.loading.survey.auctions import history
from akash_sim.loading.survey.statuses import statuses
from akash_sim.model.decision import Status
from akash_sim.model.finding import InputError
from akash_sim.model.order import Order

_BY_ATTRIBUTES = (gates.provider_attributes, gates.capabilities, gates.auditors)


def survey(fetcher: Fetcher, orders: Sequence[Order] | None, progress: Progress | None) -> None:
    """Add Console's list, the past, and the status of those that may take one of the orders.

    With None for the orders, every provider that is online is asked.
    """
    with closing(LiveMarket(fetcher.remote)) as market:
        listing = market.providers()
        hosts = dict(_worth_asking(listing, orders))
        if listing:
            past = in_background(history, market, hosts)
            answers = statuses(market, hosts, ProgressCounter(progress, len(hosts)))
            fetcher.inputs += [*listing, *answers, *past.result()]
        fetcher.take_note(market.failures, market.ages)


def _worth_asking(
    listing: Sequence[Input], orders: Sequence[Order] | None
) -> Iterator[tuple[str, str]]:
    lists = (given.content for given in listing if isinstance(given.content, ProviderList))
    for owner, record in (entry for found in lists for entry in found.by_owner.items()):
        uri = record.host_uri.value if record.host_uri else ""
        if not record.is_offline and HOST_URI.fullmatch(uri) and _may_take_one(record, orders):
            yield owner, uri


def _may_take_one(record: Facts, orders: Sequence[Order] | None) -> bool:
    try:
        provider = merge_provider([record], Options(), None).provider
    except InputError:
        return False
    return orders is None or any(
        all(gate(order, provider).status is not Status.FAIL for gate in _BY_ATTRIBUTES)
        for order in orders
    )
