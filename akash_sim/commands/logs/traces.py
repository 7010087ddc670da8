"""One order in full: its lines, what they mean, and its replay gate by gate."""

from collections.abc import Sequence

from attrs import evolve

from akash_sim.commands.bid.report import BidReport
from akash_sim.commands.logs.causes import findings_of, without_a_replay
from akash_sim.commands.logs.replay import Replay, Replayer, in_the_log
from akash_sim.commands.logs.report import Event, Trace
from akash_sim.commands.logs.story import Story
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid.group import diagnose
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Finding

_ONLY_UNITS = "the order requires no attribute or signature: the log shows only its resources"
_AS_IN_THE_FILES = "the provider was then as the log and the other inputs show it"
_MADE_BY_THE_SDL = "the SDL that is given is the one that made this order"


def trace_of(story: Story, events: Sequence[Event], replayer: Replayer) -> Trace:
    replay = replayer.replay(story)
    findings = findings_of(replay) if replay else ()
    if story.course.verdict is Verdict.DECLINE and not findings:
        findings = tuple(without_a_replay(story, replayer.has_a_status))
    if replay and replay.disagreement:
        findings += (replay.disagreement,)
    return Trace(
        order=story.as_logged(),
        events=tuple(events),
        findings=findings,
        replay=_as_report(replay, story, said=findings) if replay else None,
    )


def _as_report(replay: Replay, story: Story, said: Sequence[Finding]) -> BidReport:
    case = replay.case
    group = diagnose(case)
    messages = {each.message for each in said}
    unsaid = (each for each in group.findings if each.message not in messages)
    findings = tuple(in_the_log(each, story) if each.span else each for each in unsaid)
    about_replay = [_AS_IN_THE_FILES if replay.is_whole else _ONLY_UNITS]
    if case.order.is_from_sdl:
        about_replay = [_MADE_BY_THE_SDL]
    return BidReport(
        groups=(evolve(group, findings=findings),),
        findings=(),
        assumptions=(*about_replay, *assumptions.about_cases([case])),
        not_checked=assumptions.NOT_CHECKED,
        client=case.client,
        provider=case.provider,
        sources=(),
    )
