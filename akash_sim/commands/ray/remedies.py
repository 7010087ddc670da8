"""What might help a demand, and trying it."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from attrs import evolve

from akash_sim.commands.ray.cluster import Demand, Setup
from akash_sim.commands.ray.decision import autoscaling_helps, decide, refusal
from akash_sim.commands.ray.inputs import setup_in
from akash_sim.fixes.editing import editors_for
from akash_sim.model.decision import RayVerdict
from akash_sim.model.finding import Finding, InputError
from akash_sim.model.fix import Change, EditableFiles, Fix, Safety, Side
from akash_sim.model.wording import listed
from akash_sim.records import frozen
from akash_sim.source.diff import FileDiff
from akash_sim.source.edits import EditError

MOST_TRIED = 12  # remedies, each alone: every trial reads the whole manifest again


@frozen
class Remedy:
    """Edits to the manifest, or else a change that is supposed. It is shown only if it helps."""

    title: str
    edits: tuple[Change, ...] = ()
    of_setup: Callable[[Setup], Setup] = lambda setup: setup
    of_demand: Callable[[Demand], Demand] = lambda demand: demand
    combines: bool = False  # with the remedies for other causes, if none is enough alone
    restarts_pods: bool = False  # so what runs now says nothing of them


def _together(parts: Sequence[Remedy]) -> Remedy:
    titles = [part.title for part in parts]
    return Remedy(
        ", and ".join(titles) if len(titles) < 4 else listed(titles, most=3),
        tuple(edit for part in parts for edit in part.edits),
        lambda setup: reduce(lambda changed, part: part.of_setup(changed), parts, setup),
        lambda demand: reduce(lambda changed, part: part.of_demand(changed), parts, demand),
        restarts_pods=any(part.restarts_pods for part in parts),
    )


Diagnosis = tuple[Finding, list[Remedy]]


def tested(remedies: Sequence[Remedy], setup: Setup, demand: Demand) -> tuple[Fix, ...]:
    """Return a fix for each remedy that helps. If none that combines does, try those together."""
    fixes = [fix for remedy in remedies[:MOST_TRIED] for fix in _tried(remedy, setup, demand)]
    parts = [remedy for remedy in remedies if remedy.combines]
    if len(parts) > 1 and {fix.title for fix in fixes}.isdisjoint(part.title for part in parts):
        fixes += _tried(_together(parts), setup, demand)
    return tuple(fixes)


def _tried(remedy: Remedy, setup: Setup, demand: Demand) -> Iterator[Fix]:
    diffs: tuple[FileDiff, ...] = ()
    if remedy.edits and setup.plan:
        before = setup.plan.span.source
        try:
            (editor,) = editors_for(remedy.edits, EditableFiles(values=[before]))
            edit = editor.result()
            edited, diffs = setup_in([edit.after]), (edit.diff(),)
        except (EditError, InputError):
            return
        setup = edited if remedy.restarts_pods else evolve(setup, plan=edited.plan)
    setup, demand = remedy.of_setup(setup), evolve(remedy.of_demand(demand), reported=None)
    if refusal(demand):
        return

    fit = decide(setup, demand)
    hosts = listed((fit.nodes[index].name for index in fit.placement.hosts or ()), most=3)
    outcomes = {
        RayVerdict.PLACED: f"placed on {hosts}",
        RayVerdict.UNKNOWN: "no blocker is left, but the inputs cannot show that it fits",
    }
    autoscales = diffs and setup.plan and setup.plan.autoscales
    grows_enough = autoscales and autoscaling_helps(setup, demand)
    if diffs and not remedy.restarts_pods and not grows_enough:
        return  # the pods that are there stay as they are, so only new ones could help
    if grows_enough:
        outcomes[RayVerdict.PENDING] = "placed once the autoscaler has added pods"
    if fit.verdict in outcomes:
        yield Fix(
            title=remedy.title,
            sides=(Side.OPERATOR,),
            safety=Safety.ADVICE,
            diffs=diffs,
            outcome=outcomes[fit.verdict],
            verdict_after=fit.verdict,
            is_complete=fit.verdict is not RayVerdict.UNKNOWN,
        )
