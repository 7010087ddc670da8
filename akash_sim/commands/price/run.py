"""Prices from public bids: quotes for a tenant, and a replay for an operator."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from os import PathLike
from typing import Unpack

from attrs import evolve

from akash_sim.commands.price import quoting, what_if
from akash_sim.commands.price.auctions import Choices, auctions_in, with_all_their_bids
from akash_sim.commands.price.for_operator import Replayer
from akash_sim.commands.price.replay import Bidder
from akash_sim.commands.price.report import PriceReport
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.quotes import about_history
from akash_sim.fixes.search import FixSearch, fix_file
from akash_sim.inputs.facts import ProviderList
from akash_sim.inputs.merge.owners import records_in
from akash_sim.inputs.values import host_of
from akash_sim.loading.inputs import LoadedInputs, fetcher_for, load_provider
from akash_sim.loading.options import File, Options, OrderOptions, checked_safety
from akash_sim.loading.orders import each_order_once
from akash_sim.loading.progress import Progress
from akash_sim.loading.provider import demand_in, deployment_of
from akash_sim.loading.sources import about_providers, name_of
from akash_sim.model.finding import Code, Finding, InputError, Note, Severity, usage, warning
from akash_sim.model.fix import Safety, Side
from akash_sim.model.history import History
from akash_sim.model.missing import Missing
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.rules import DEFAULT_PROVIDER
from akash_sim.model.wording import counted
from akash_sim.quotes import Quoter
from akash_sim.sdl import chain

_LIST_BIDS = "provider-services query market bid list --state active --gseq 0 --oseq 0 -o json"
_OF_A_REPLAY = (
    "you start idle, and each lease that you win holds its room for as long as the real one ran",
    "tenants choose among bids as they did in these auctions, and rivals keep their prices",
    "an order with no known lease earns nothing, and one with no bid is not known at all",
)


def price(
    *files: File,
    add_node: File | None = None,
    fix: str | PathLike[str] | None = None,
    unsafe_fixes: bool = False,
    progress: Progress | None = None,
    **options: Unpack[OrderOptions],
) -> PriceReport:
    """Quote orders from past bids and, given an operator's own values, replay the auctions.

    `add_node` is a provider file with the nodes to try adding. `fix` is the values file to which
    better prices are written. Raises `InputError`.
    """
    safety = checked_safety(fix, unsafe_fixes)
    loaded = _load(files, Options(**options))
    history, (orders, remarks) = _history(loaded), _orders(loaded)
    quoter, is_operator = Quoter(history, orders), _has_own_files(loaded)
    if not is_operator and (add_node or fix):
        raise usage("`--add-node` and `--fix` need your Helm values among the files")
    if not is_operator and not orders:
        raise usage("no SDL, order or Helm values are given, so there is nothing to price")

    # For an operator, the orders that have bids are there to be replayed.
    past = {bid.order for bid in history.bids} if is_operator else set()
    report = PriceReport(
        orders=tuple(quoting.quoted(order, quoter) for order in orders if order.id not in past),
        standings=(),
        replay=None,
        fixes=(),
        findings=(*remarks, *loaded.findings),
        assumptions=tuple(about_history(history)),
        ages=loaded.ages,
    )
    if not is_operator:
        caveat = "a quote does not say that the provider would bid: `akash-sim market` does"
        return evolve(report, assumptions=(*report.assumptions, caveat))

    report, replayer = _with_a_replay(report, loaded, quoter, add_node, progress)
    if fix is not None:
        if replayer is None:
            raise usage("`--fix` needs past auctions to test prices on")
        fixing, fixed = fix_file(loaded, fix, replayer.evaluate, safety)
        if fixing.applied:
            report, _ = _with_a_replay(evolve(report, fixes=()), fixed, quoter, add_node, progress)
            return evolve(report, fixing=fixing)
        report = evolve(report, fixing=fixing)
    if replayer and replayer.better_prices:
        search = FixSearch(loaded, replayer.evaluate, replayer.evaluate(loaded), [Side.OPERATOR])
        report = evolve(report, fixes=tuple(filter(None, [search.fix(Safety.UNSAFE)])))
    return report


def _load(files: Iterable[File], options: Options) -> LoadedInputs:
    fetcher, options = fetcher_for(files, options)
    if options.remote.live:
        if any(given.is_of_providers for given in fetcher.inputs):
            with suppress(InputError):  # values with no domain and no address
                fetcher.look_up(options.owner)
        fetcher.ask_for_the_past()
    return LoadedInputs.of(fetcher, options)


def _history(loaded: LoadedInputs) -> History:
    """Return the past, with the host of each provider that any input names."""
    if loaded.history is None or not loaded.history.has_prices:
        remedy = Note("pass `--live`, or give a market snapshot or the output of:", [_LIST_BIDS])
        refusal = usage("no bid in uact is given, and prices are learnt from those", remedy)
        raise loaded.missing_input(refusal)
    records = (record for record in records_in(about_providers(loaded.inputs)) if record.owner)
    hosts = {
        record.owner.value: host
        for record in records
        if record.owner and (host := host_of(record.host_uri))
    }
    return evolve(loaded.history, hosts={**loaded.history.hosts, **hosts})


def _orders(loaded: LoadedInputs) -> tuple[list[Order], list[Finding]]:
    (demands, remarks), options = each_order_once(loaded.demands), loaded.options
    orders: list[Order] = []
    for given in demands:
        deployment = deployment_of(demand_in(given), options.client, options.console)
        if refusals := chain.refusals(deployment.orders, DEFAULT_PROVIDER):
            raise InputError(*refusals)
        orders += deployment.orders
        remarks += deployment.findings
    return orders, remarks


def _has_own_files(loaded: LoadedInputs) -> bool:
    files = (given for given in loaded.inputs if not isinstance(given.content, ProviderList))
    return any(given.is_of_providers and not given.kind.is_public for given in files)


def _with_a_replay(
    report: PriceReport,
    loaded: LoadedInputs,
    quoter: Quoter,
    add_node: File | None,
    progress: Progress | None,
) -> tuple[PriceReport, Replayer | None]:
    merged, history = loaded.merged, quoter.history
    provider = merged.provider
    if isinstance(provider.pricing, Missing):
        raise usage("no input has your prices", "give your Helm values too")
    listed, by_the_bot = auctions_in(history, [*history.orders(), *quoter.orders])
    auctions = with_all_their_bids(listed, provider.owner)
    grown, assumed = (
        what_if.with_nodes(merged, _added(add_node), quoter) if add_node else (None, [])
    )

    replayer = (
        Replayer(Bidder(provider, auctions, Choices.of(auctions), history.height), progress)
        if auctions
        else None
    )
    if by_the_bot:
        assumed.append(f"{counted(by_the_bot, 'order')} of Console's pricing bot are no demand")
    own = (finding for finding in merged.findings if finding.code is not Code.WHICH_PROVIDER)
    replayed = evolve(
        report,
        standings=tuple(quoting.standings(merged.hardware, quoter)),
        replay=replayer.replay(grown) if replayer else None,
        findings=tuple(
            dict.fromkeys(
                [
                    *_partial(len(listed), len(auctions)),
                    *_lacking(provider, bool(listed)),
                    *report.findings,
                    *own,
                ]
            )
        ),
        assumptions=tuple(
            dict.fromkeys(
                [
                    *report.assumptions,
                    *assumptions.about_settings(provider),
                    *(_OF_A_REPLAY if auctions else ()),
                    *assumed,
                ]
            )
        ),
    )
    return replayed, replayer


def _partial(listed: int, replayed: int) -> Iterator[Finding]:
    if replayed < listed:
        left_out = f"{listed - replayed} of {counted(listed, 'auction')}"
        message = f"{left_out} are not replayed, as other providers' bids seem to be lacking"
        remedy = "give the bids on each order, and not those of one provider"
        yield warning(Code.MISSING_FACT, message, remedy=remedy)


def _added(file: File) -> Provider:
    provider = load_provider([file], Options()).merged.provider
    if not provider.cluster.included_nodes:
        example = "nodes: [{gpus: [{model: h100, count: 8}], allocatable: {cpu: 96, memory: 1Ti}}]"
        raise usage(f"`{name_of(file)}` has no node to add", Note("write it as in:", [example]))
    return provider


def _lacking(provider: Provider, has_auctions: bool) -> Iterator[Finding]:
    """Yield what keeps the replay from an answer, or from a right one."""
    lacks = (
        (
            not has_auctions,
            "no auction is replayed, as no input has both an order and its bids",
            "pass `--live`, or give a market snapshot or the chain's orders",
        ),
        (
            has_auctions and isinstance(provider.cluster.nodes, Missing),
            "no input describes your nodes, so no bid is certain",
            "pass `--kube` or `--live`, or give your gRPC status",
        ),
        (
            has_auctions and isinstance(provider.audits, Missing),
            "no input says what auditors have signed, so their orders are left open",
            "pass `--live`, or give your audit record",
        ),
        (
            provider.owner is None,
            "your address is not known, so any bids of your own count as a rival's",
            "pass `--owner ADDRESS`",
        ),
    )
    for is_lacking, message, remedy in lacks:
        if is_lacking:
            yield Finding(Code.MISSING_FACT, message, severity=Severity.NOTE, help=[remedy])
