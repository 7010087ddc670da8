"""The calls that take an SDL."""

import shlex
from collections.abc import Sequence
from os import PathLike
from typing import Unpack

from attrs import evolve

from akash_sim import fixes
from akash_sim.api.demand import deployment_in
from akash_sim.api.known import Known
from akash_sim.api.options import (
    ONLY_URLS,
    Choices,
    File,
    PricedOptions,
    Remote,
    as_argument,
    checked_client,
    checked_rules,
    checked_safety,
    usage,
    with_only_urls,
)
from akash_sim.api.sources import Sources
from akash_sim.api.workbench import Workbench
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid import capacity, order_slips
from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.group import diagnose
from akash_sim.diagnose.hardware import nodes
from akash_sim.diagnose.hardware.unseen_gpus import unseen_gpus
from akash_sim.diagnose.running.cluster import absent_nodes
from akash_sim.engine.room_left import room_left
from akash_sim.fixes.search import Bench, Edited, Trial, search
from akash_sim.inputs.read import Input
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, InputError, Note, as_warnings
from akash_sim.model.fix import Safety, Side
from akash_sim.model.gpu_table import built_in_table
from akash_sim.model.report import BidReport, Fixing, GroupReport, OrderReport
from akash_sim.model.rules import DEFAULT_PROVIDER, ClientRules
from akash_sim.model.wording import listed, ticked
from akash_sim.records import frozen
from akash_sim.sdl import Deployment, chain
from akash_sim.source.text import Source

_BID_USAGE = Note("run:", ["akash-sim bid deploy.yaml provider.yaml"])
_MOST_FIXED = 20  # groups of one report: each fix takes the files through the merge again


def bid(
    *files: File,
    client_version: str | None = None,
    via_console: bool = False,
    after_upgrade: bool = False,
    fix: str | PathLike[str] | None = None,
    unsafe_fixes: bool = False,
    **options: Unpack[PricedOptions],
) -> BidReport:
    """Would the provider bid on the SDL, at what price, and if not, why?

    `files` are one SDL or file of orders, and what is known of the provider, in any order. `fix`
    is one of them to edit; the report is then of the edited file. With `after_upgrade`, the
    attributes in the Helm values beat those on the chain. Raises `InputError`.
    """
    client, choices = checked_client(client_version), Choices(**options)
    safety = checked_safety(fix, unsafe_fixes)
    sources = Sources(files, choices.remote, choices.owner)
    _check_one_demand(sources)
    bidding = _Bidding(Workbench(sources, choices), client, via_console)
    if after_upgrade:
        bidding = bidding.upgraded()

    fixing = None
    if fix is not None:
        bidding, fixing = bidding.after_fixing(bidding.workbench.to_fix(fix), safety)
    deployment, known = bidding.state({})
    cases = bidding.cases(deployment, known)
    groups = [_with_room_left(diagnose(case), case) for case in cases]
    declined = [index for index, group in enumerate(groups) if group.verdict is Verdict.DECLINE]
    for index in declined[:_MOST_FIXED]:
        groups[index] = bidding.with_fixes(groups[index], index, cases[index])

    provider, orders = known.provider, deployment.orders
    wants_gpus = any(unit.gpus for each in orders for unit in each.units)
    runs_script = choices.price_script is not None or choices.run_embedded_script
    return BidReport(
        groups=tuple(groups),
        findings=(
            *_about_hardware(known, groups, wants_gpus),
            *chain.denom_warnings(orders, provider.rules),
            *order_slips.misspelt_auditors(orders),
            *deployment.findings,
            *bidding.workbench.sources.findings,
            *known.findings,
        ),
        assumptions=(
            *assumptions.about_orders(orders, provider.rules, client),
            *(assumptions.about_tenant(orders) if runs_script and not choices.tenant else ()),
            *assumptions.about_provider(provider, choices.idle),
            *assumptions.about_cases(cases),
        ),
        not_checked=assumptions.NOT_CHECKED,
        client=client,
        provider=provider,
        sources=sources.consulted,
        fixing=fixing,
    )


def _with_room_left(group: GroupReport, case: Case) -> GroupReport:
    if group.verdict is Verdict.DECLINE:
        return group
    return evolve(group, room_left=room_left(case.decision, case.provider))


def _check_one_demand(sources: Sources) -> None:
    demands = [each for each in sources.inputs if each.kind.is_order]
    if len(demands) > 1:
        names = ticked(each.name for each in demands)
        raise usage(f"{names} each hold an SDL or orders; give only one of them", _BID_USAGE)
    if not demands or not sources.about_provider:
        lacking = "no provider file is given" if demands else "no SDL is given"
        message = f"{lacking}; `bid` needs an SDL and a provider file"
        refusal = Finding(Code.USAGE, message, help=[_BID_USAGE, _market_usage(demands)])
        raise sources.lacking(InputError(refusal))


def _market_usage(demands: Sequence[Input]) -> Note | None:
    if not demands:
        return None
    command = shlex.join(["akash-sim", "market", as_argument(demands[0].name), "--live"])
    return Note("or ask which of the providers that Console lists would bid:", [command])


def _about_hardware(known: Known, groups: Sequence[GroupReport], wants_gpus: bool) -> list[Finding]:
    """Never as errors: the verdict has its own."""
    provider, table = known.provider, known.table
    found = unseen_gpus(provider, table) if wants_gpus else []
    found += (e for e in absent_nodes(provider) if e.code is Code.NODE_NOT_IN_INVENTORY)
    if any(each.code is Code.TOO_FEW_HEALTHY_GPUS for group in groups for each in group.findings):
        found = [each for each in found if each.code is not Code.GPU_UNHEALTHY]
    return [*as_warnings(found), *(nodes.about_gpus(provider, table) if wants_gpus else [])]


@frozen
class _Bidding:
    workbench: Workbench
    client: ClientRules
    via_console: bool
    registered: Source | None = None  # a file whose attributes are taken to be on the chain

    def state(self, edited: Edited) -> tuple[Deployment, Known]:
        demand = next(each for each in self.workbench.inputs(edited) if each.kind.is_order)
        deployment = deployment_in(demand, self.client, self.via_console)
        known = self.workbench.known(edited, registered=self.registered)
        known.require_one_provider()
        known.simulation(self.client).admit(deployment.orders)
        return deployment, known

    def cases(self, deployment: Deployment, known: Known, only: int | None = None) -> list[Case]:
        orders = deployment.orders if only is None else deployment.orders[only : only + 1]
        return list(map(known.simulation(self.client).case, orders))

    def bench(self, group: int | None, only: Source | None = None) -> Bench:
        """For one group or for all, and with only one file to edit or with all."""

        def trial(edited: Edited) -> Trial | None:
            try:
                cases = self.cases(*self.state(edited), only=group)
            except InputError:
                return None
            return fixes.trial_of(cases, self.workbench.editable(edited, only))

        return trial

    def upgraded(self, only: Source | None = None) -> "_Bidding":
        holder = self.workbench.editable({}, only).attributes
        return evolve(self, registered=holder or self.registered)

    def with_fixes(self, group: GroupReport, index: int, case: Case) -> GroupReport:
        start = fixes.trial_of([case], self.workbench.editable({}))
        benches = {Side.OPERATOR: self.upgraded().bench(index), Side.TENANT: self.bench(index)}
        found = fixes.fixes_for(start, benches)
        return fixes.with_fixes(group, tuple(map(self.workbench.with_its_file, found)))

    def after_fixing(self, file: Source, safety: Safety) -> tuple["_Bidding", Fixing]:
        bidding = self.upgraded(file)
        start = fixes.trial_of(bidding.cases(*bidding.state({})), self.workbench.editable({}, file))
        applied = search(bidding.bench(None, file), start, list(Side), safety)
        awaits_upgrade = bidding.state({})[1] is not self.state({})[1]
        if applied:
            self.workbench.save(applied)
            bidding = evolve(bidding, registered=bidding.registered and applied.edited[file])
        return bidding, Fixing(file.name, applied, awaits_upgrade)


def order(
    sdl: File,
    *,
    client_version: str | None = None,
    provider_version: str | None = None,
    via_console: bool = False,
    remote: Remote = ONLY_URLS,
) -> OrderReport:
    """The orders that an SDL makes. `provider_version` selects the chain. Raises `InputError`."""
    client = checked_client(client_version)
    rules = checked_rules(provider_version) or DEFAULT_PROVIDER
    sources = Sources([sdl], with_only_urls(remote))
    demands = [each for each in sources.inputs if each.kind.is_order]
    if len(demands) != 1:
        held = listed(each.kind.value for each in sources.inputs)
        remedy = "`akash-sim inventory` shows what is known of a provider"
        raise sources.lacking(usage(f"`order` needs one SDL, and this file holds {held}", remedy))

    deployment = deployment_in(demands[0], client, via_console)
    refusals = chain.refusals(deployment.orders, rules)
    return OrderReport(
        orders=deployment.orders,
        findings=(
            *as_warnings(refusals),
            *chain.denom_warnings(deployment.orders, rules),
            *capacity.volume_warnings(deployment.orders, rules),
            *dict.fromkeys(order_slips.misspelt_models(deployment.orders, built_in_table())),
            *order_slips.misspelt_auditors(deployment.orders),
            *deployment.findings,
            *sources.findings,
        ),
        assumptions=(*assumptions.about_client(client), *assumptions.about_version(rules)),
    )
