"""The fixes for an order that a provider declines."""

from collections.abc import Sequence
from functools import partial

from attrs import evolve

from akash_sim.diagnose.bid.case import Case, certain_causes
from akash_sim.diagnose.bid.summary import headline
from akash_sim.diagnose.running.pending_pods import will_not_run
from akash_sim.fixes import operator, tenant
from akash_sim.fixes.search import FixSearch, Trial
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Finding, InputError, Severity
from akash_sim.model.fix import Fix, Keep, Side
from akash_sim.model.report import GroupReport
from akash_sim.model.wording import listed
from akash_sim.sdl import chain


def _trial_of(cases: Sequence[Case], keep: frozenset[Keep]) -> Trial:
    failures = [(reason, case) for case in cases for reason in certain_causes(case)]
    stops = [case.decision.stopped_at for case in cases if case.decision.stopped_at]
    verdict = Verdict.overall(case.decision.verdict for case in cases)
    worst = next(case for case in cases if case.decision.verdict is verdict)
    return Trial(
        options=[
            [*operator.for_reason(reason, case), *tenant.for_reason(reason, case, keep)]
            for reason, case in failures
        ],
        score=(len(stops), len(failures), -sum(map(list(Gate).index, stops))),
        is_clear=not stops,
        verdict=verdict,
        outcome=_outcome(worst),
    )


def _outcome(case: Case) -> str:
    decision = case.decision
    if decision.verdict is Verdict.DECLINE:
        return f"still declines, as {headline(case)}"
    if decision.verdict is Verdict.UNKNOWN:
        return headline(case)
    nodes = dict.fromkeys(name for offer in decision.offer or () for name in offer.nodes)
    doubt = ", though the pod would stay Pending" if will_not_run(case) else ""
    return f"bids on {listed(nodes, most=3)} at {headline(case)}{doubt}"


def evaluate(loaded: LoadedInputs, group: int | None = None) -> Trial:
    """Decide one group again, or all of them."""
    return _trial_of(loaded.cases(group), loaded.options.keep)


def evaluate_with_denom(loaded: LoadedInputs) -> Trial:
    """Decide every group again, and count a denomination that the chain refuses as a fault."""
    trial, denoms = evaluate(loaded), _about_the_denom(loaded)
    return evolve(
        trial,
        options=[*trial.options, *denoms.options],
        score=(*trial.score, *denoms.score),
        is_clear=trial.is_clear and denoms.is_clear,
    )


def _about_the_denom(loaded: LoadedInputs) -> Trial:
    found = chain.denom_warnings(loaded.deployment.orders, loaded.merged.provider.rules)
    proposals = [proposal for finding in found for proposal in finding.proposals]
    options = [[proposal] for proposal in proposals if not proposal.touches & loaded.options.keep]
    return evolve(evaluate(loaded), options=options, score=(len(options),), is_clear=not options)


def with_its_fix(denom_warning: Finding, loaded: LoadedInputs) -> Finding:
    search = FixSearch(loaded, _about_the_denom, _about_the_denom(loaded), [Side.TENANT])
    return evolve(denom_warning, fixes=tuple(filter(None, [search.safest_fix()])))


def with_fixes(group: GroupReport, index: int, case: Case, loaded: LoadedInputs) -> GroupReport:
    """Return the report with tested fixes. Each blocker carries them, as a fix takes on all."""
    fixes = _fixes_for(loaded, index, _trial_of([case], loaded.options.keep))
    findings = (
        evolve(finding, fixes=fixes) if finding.severity is Severity.ERROR else finding
        for finding in group.findings
    )
    return evolve(group, findings=tuple(findings), fixes=fixes)


def _fixes_for(loaded: LoadedInputs, group: int, as_given: Trial) -> tuple[Fix, ...]:
    """Return a fix for each side. If neither clears every blocker alone, one for both together."""
    decide = partial(evaluate, group=group)
    for_tenant = FixSearch(loaded, decide, as_given, [Side.TENANT]).safest_fix()
    try:
        upgraded = decide(loaded.upgraded)
    except InputError:
        return (for_tenant,) if for_tenant else ()

    search = FixSearch(loaded.upgraded, decide, upgraded, [Side.OPERATOR], to_beat=as_given)
    alone = [fix for fix in (search.safest_fix(), for_tenant) if fix]
    if complete := tuple(fix for fix in alone if fix.is_complete):
        return complete
    together = evolve(search, sides=list(Side)).safest_fix()
    return (together,) if together and together.is_complete else tuple(alone)
