"""From reasons to edits, each tested by deciding again."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from akash_sim.diagnose.bid.case import Case, blockers
from akash_sim.diagnose.bid.summary import headline
from akash_sim.diagnose.running.pending_pods import will_not_run
from akash_sim.fixes import operator, tenant
from akash_sim.fixes.editing import Editable
from akash_sim.fixes.search import Bench, Trial, safest
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Severity
from akash_sim.model.fix import Fix, Safety, Side
from akash_sim.model.report import GroupReport
from akash_sim.model.wording import listed


def trial_of(cases: Sequence[Case], files: Editable) -> Trial:
    failures = [(reason, case) for case in cases for reason in blockers(case)]
    stops = [case.decision.stopped_at for case in cases if case.decision.stopped_at]
    verdict = Verdict.overall(case.decision.verdict for case in cases)
    worst = next(case for case in cases if case.decision.verdict is verdict)
    return Trial(
        files=files,
        options=[
            [*operator.for_reason(reason, case), *tenant.for_reason(reason, case)]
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


def fixes_for(start: Trial, benches: Mapping[Side, Bench]) -> tuple[Fix, ...]:
    """One for each side. If neither can clear every blocker alone, one for both together."""
    alone = [
        fix for side, bench in benches.items() if (fix := safest(bench, start, [side], Safety))
    ]
    if complete := tuple(fix for fix in alone if fix.is_complete):
        return complete
    together = safest(benches[Side.OPERATOR], start, list(Side), Safety)
    return (together,) if together and together.is_complete else tuple(alone)


def with_fixes(group: GroupReport, fixes: tuple[Fix, ...]) -> GroupReport:
    """Each blocker carries them, since one fix takes on all the blockers that it can."""
    findings = (
        evolve(each, fixes=fixes) if each.severity is Severity.ERROR else each
        for each in group.findings
    )
    return evolve(group, findings=tuple(findings), fixes=fixes)
