"""Deciding the orders of one SDL at one provider."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Unpack

from attrs import evolve

from akash_sim.commands.bid.report import BidReport
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid import order_slips
from akash_sim.diagnose.bid.case import Case, certain_causes
from akash_sim.diagnose.bid.findings import diagnose
from akash_sim.diagnose.bid.hidden import hidden_by_console
from akash_sim.diagnose.hardware import nodes
from akash_sim.diagnose.hardware.unseen_gpus import unseen_gpus
from akash_sim.diagnose.running.cluster import absent_nodes
from akash_sim.diagnose.running.held_room import held_room
from akash_sim.inputs.merge.owners import owner_of
from akash_sim.inputs.read import Input
from akash_sim.loading.inputs import LoadedInputs, fetcher_for, load_values
from akash_sim.loading.newest import under_the_newest
from akash_sim.loading.options import File, Options, OrderOptions, checked_safety
from akash_sim.loading.other_client import with_the_other_client
from akash_sim.loading.provider import LoadedProvider, demand_in
from akash_sim.loading.sources import about_providers
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, InputError, Note, as_warnings, usage
from akash_sim.model.missing import Missing
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.report import GroupReport
from akash_sim.model.wording import as_argument, ticked
from akash_sim.sdl import chain

_BID_USAGE = Note("run:", ["akash-sim bid deploy.yaml provider.yaml"])
_ONLY_THE_OPERATOR = "only the operator can mend this; `akash-sim check` tells them how"
_MOST_FIXED = 20  # groups of one report: each fix takes the files through the merge again


def bid(
    *files: File,
    after_upgrade: bool = False,
    fix: str | PathLike[str] | None = None,
    unsafe_fixes: bool = False,
    keep: Iterable[str] | str | None = None,
    **options: Unpack[OrderOptions],
) -> BidReport:
    """Decide whether the provider bids on the SDL, at what price, and if not, why.

    `files` are one SDL or file of orders, and what is known of the provider, in any order. `fix`
    is one of them to edit; the report is then of the edited file. With `after_upgrade`, the
    attributes in the Helm values beat those on the chain. `keep` names what no advice may take
    from the workload. Raises `InputError`.
    """
    safety = checked_safety(fix, unsafe_fixes)
    loaded = _load(files, Options(keep=keep, **options))
    _check_one_demand(loaded)
    if after_upgrade:
        loaded = loaded.upgraded
    if fix is None:
        return _report(loaded)

    from akash_sim.commands.bid.fixes import evaluate, evaluate_with_denom
    from akash_sim.fixes.search import fix_file

    fixing, fixed = fix_file(loaded, fix, evaluate_with_denom if unsafe_fixes else evaluate, safety)
    return evolve(_report(fixed), fixing=fixing)


def _load(files: Iterable[File], options: Options) -> LoadedInputs:
    """Load the inputs. For someone else's provider, `--live` also fetches the bids that it made."""
    fetcher, options = fetcher_for(files, options)
    if options.remote.live:
        fetcher.look_up(options.owner)
        about = [given for given in fetcher.inputs if given.is_of_providers]
        owner = options.owner or owner_of(about_providers(about))
        if owner and options.remote.chain and all(given.kind.is_public for given in about):
            fetcher.ask_for_the_past([owner])
    return LoadedInputs.of(fetcher, options)


def simulate(order: Order, provider: Provider) -> BidReport:
    """Answer as `bid` does, for values that are already loaded. No file is read or written.

    A fix is an edit to a file, so it is offered only for an order that `order` returned, or a
    report's provider, as they are. Raises `InputError` if the chain refuses the order.
    """
    for value, kind in ((order, Order), (provider, Provider)):
        if not isinstance(value, kind):
            raise TypeError(f"expected {kind.__name__}, and got {type(value).__name__}")
    return _report(*load_values(order, provider))


def _report(loaded: LoadedInputs, only: int | None = None) -> BidReport:
    """Decide each order, or the one at an index, and find fixes for those that are declined."""
    cases = loaded.cases(only)
    groups = [_with_its_quote(_group_report(case), case, loaded) for case in cases]
    declined = [index for index, group in enumerate(groups) if group.verdict is Verdict.DECLINE]
    not_searched: list[str] = []
    for index in declined[:_MOST_FIXED]:
        from akash_sim.commands.bid.fixes import with_fixes
        from akash_sim.fixes.search import about_the_search

        groups[index] = with_fixes(groups[index], only or index, cases[index], loaded)
        not_searched += about_the_search(len(certain_causes(cases[index])))
    if len(declined) > _MOST_FIXED:
        not_searched.append(f"fixes for more than the first {_MOST_FIXED} orders that are declined")

    options, provider = loaded.options, loaded.merged.provider
    orders = loaded.deployment.orders if only is None else (loaded.deployment.orders[only],)
    wants_gpus = any(unit.gpus for order in orders for unit in order.units)
    has_no_tenant = options.runs_script and not options.tenant
    return BidReport(
        groups=tuple(groups),
        findings=(
            *under_the_newest(loaded, orders),
            *_about_hardware(loaded.merged, groups, wants_gpus),
            *_about_the_denom(orders, loaded),
            *order_slips.misspelt_auditors(orders),
            *_about_the_sdl(loaded),
            *loaded.findings,
            *loaded.merged.findings,
        ),
        assumptions=(
            *assumptions.about_orders(orders, provider.rules, options.client),
            *(assumptions.about_tenant(orders) if has_no_tenant else ()),
            *assumptions.about_provider(provider, options.idle),
            *assumptions.about_cases(cases),
            *_about_history(loaded),
        ),
        not_checked=(*assumptions.NOT_CHECKED, *dict.fromkeys(not_searched)),
        client=options.client,
        provider=loaded.with_origin(provider),
        sources=loaded.sources,
    )


def _group_report(case: Case) -> GroupReport:
    group = diagnose(case)
    if case.provider.is_from_public_records:
        group = evolve(group, findings=tuple(map(_as_a_tenant_reads_it, group.findings)))
    if group.verdict is Verdict.DECLINE:
        return group

    from akash_sim.engine.room_left import room_left  # which a decline does not need

    findings = (*filter(None, [hidden_by_console(case)]), *group.findings)
    return evolve(group, findings=findings, room_left=room_left(case.decision, case.provider))


def _with_its_quote(group: GroupReport, case: Case, loaded: LoadedInputs) -> GroupReport:
    """Add what the provider's past bids say, where its price settings are not known."""
    if group.verdict is Verdict.DECLINE or case.provider.pricing is not Missing.PRICING:
        return group

    from akash_sim.diagnose.bid.unknowns import missing_fact
    from akash_sim.diagnose.quotes import about_the_ceiling
    from akash_sim.quotes import Quoter

    quote = (
        Quoter(loaded.history, loaded.deployment.orders).for_case(case) if loaded.history else None
    )
    answered = missing_fact(Missing.PRICING, case) if quote and quote.low else None
    others = (finding for finding in group.findings if finding != answered)
    findings = (*about_the_ceiling(case.order, quote), *others)
    return evolve(group, quote=quote, findings=findings)


def _as_a_tenant_reads_it(finding: Finding) -> Finding:
    """Say whose `attributes` the help means, as an SDL has those too."""
    notes = (
        evolve(note, text=f"for the operator: {note.text}") if note.keys else note
        for note in finding.help
    )
    return evolve(finding, help=notes)


def _about_the_denom(orders: tuple[Order, ...], loaded: LoadedInputs) -> Iterator[Finding]:
    for finding in chain.denom_warnings(orders, loaded.merged.provider.rules):
        from akash_sim.commands.bid.fixes import with_its_fix

        yield with_its_fix(finding, loaded) if finding.proposals else finding


def _about_the_sdl(loaded: LoadedInputs) -> list[Finding]:
    demand = demand_in(loaded.demands[0]) if loaded.demands else ()
    warnings = loaded.deployment.findings
    return with_the_other_client(warnings, demand, loaded.options, [loaded.simulation()])


def _about_history(loaded: LoadedInputs) -> list[str]:
    if loaded.history is None:
        return []

    from akash_sim.diagnose.quotes import about_history

    return about_history(loaded.history)


def _check_one_demand(loaded: LoadedInputs) -> None:
    demands = loaded.demands
    if len(demands) > 1:
        names = ticked(demand.name for demand in demands)
        message = f"{names} each hold an SDL or orders; give only one of them"
        raise usage(message, _BID_USAGE, demands[1].name)
    if not demands or not loaded.has_provider:
        lacking = "no provider file is given" if demands else "no SDL is given"
        message = f"{lacking}; `bid` needs an SDL and a provider file"
        refusal = Finding(Code.USAGE, message, help=[_BID_USAGE, _market_usage(demands)])
        raise loaded.missing_input(InputError(refusal))


def _market_usage(demands: Sequence[Input]) -> Note | None:
    if not demands:
        return None
    command = shlex.join(["akash-sim", "market", as_argument(demands[0].name), "--live"])
    return Note("or ask which of the providers that Console lists would bid:", [command])


def _about_hardware(
    merged: LoadedProvider, groups: Sequence[GroupReport], wants_gpus: bool
) -> list[Finding]:
    """Return faults of the hardware that bear on the orders. Only the verdict has errors."""
    provider, table = merged.provider, merged.table
    found = unseen_gpus(provider, table) if wants_gpus else []
    absent = absent_nodes(provider)
    found += (finding for finding in absent if finding.code is Code.NODE_NOT_IN_INVENTORY)
    codes = {finding.code for group in groups for finding in group.findings}
    if wants_gpus:
        found += (finding for finding in held_room(provider.cluster) if finding.code not in codes)
    if Code.TOO_FEW_HEALTHY_GPUS in codes:
        found = [finding for finding in found if finding.code is not Code.GPU_UNHEALTHY]
    found = [*as_warnings(found), *(nodes.about_gpus(provider, table) if wants_gpus else [])]
    if provider.is_from_public_records:  # their remedies all need the cluster
        return [evolve(finding, help=[_ONLY_THE_OPERATOR]) for finding in found]
    return found
