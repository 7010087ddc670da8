"""Declines counted by their cause, and disagreements counted by their kind."""

from collections import Counter
from collections.abc import Iterator

from attrs import evolve

from akash_sim.commands.logs.ledger import Ending, Ledger
from akash_sim.commands.logs.replay import Replay, Replayer, in_the_log
from akash_sim.commands.logs.report import Cause
from akash_sim.commands.logs.story import Story
from akash_sim.diagnose.bid.blockers import LOWER_PRICE
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.wording import counted

_LOW_CEILING = "requested rate is too low"
_NEEDS_THE_ORDER = (
    "the log does not say which; save the order, and give it with the provider's files:"
)
_UNEXPLAINED = {
    Gate.PROVIDER_ATTRIBUTES: (
        Code.ATTRIBUTE_UNMET,
        "the order requires an attribute that the provider lacks",
    ),
    Gate.ORDER_ATTRIBUTES: (
        Code.ORDER_ATTRIBUTE_UNMET,
        "the order lacks an attribute that the provider requires",
    ),
    Gate.AUDITORS: (Code.NOT_SIGNED, "the order requires a signature that the provider lacks"),
    Gate.CAPABILITIES: (
        Code.GPU_NOT_ADVERTISED,
        "the order asks for a card or class that is not advertised",
    ),
}


def causes_and_disagreements(
    ledger: Ledger, replayer: Replayer
) -> tuple[list[Cause], list[Finding]]:
    """The most frequent first. An order counts once, for its first blocker."""
    causes: dict[tuple[Gate | None, str], Cause] = {}
    explained: Counter[Ending] = Counter()
    left_over: dict[Ending, Story] = {}
    disagreements: dict[str, tuple[Finding, int]] = {}

    for (ending, *_), count in ledger.to_replay.items():
        replay = replayer.replay(count.last)
        if replay and replay.disagreement:
            _, earlier = disagreements.get(replay.disagreement.message, (None, 0))
            disagreements[replay.disagreement.message] = replay.disagreement, earlier + count.orders
        if replay and replay.blockers:
            explained[ending] += count.orders
            first, _ = replay.blockers[0]
            _add(causes, _cause(count.last, count.orders, first, findings_of(replay)))
        else:
            left_over[ending] = count.last

    for ending, count in ledger.endings.items():
        verdict, gate, _, error = ending
        if verdict is not Verdict.DECLINE:
            continue
        story, too_old = left_over.get(ending, count.last), ledger.not_replayed[ending]
        is_too_dear = gate is Gate.MAX_PRICE or _LOW_CEILING in error
        label = LOWER_PRICE if is_too_dear else None
        if too_old and explained[ending] and not label:
            older = _cause(story, too_old, None, ())
            _add(causes, evolve(older, message=f"{older.message} (older, and not replayed)"))
            explained[ending] += too_old
        if orders := count.orders - explained[ending]:
            findings = tuple(without_a_replay(story, replayer.has_a_status))
            _add(causes, _cause(story, orders, label, findings))

    ranked = sorted(causes.values(), key=lambda cause: -cause.orders)
    return ranked, [
        evolve(
            finding, notes=[*finding.notes, f"The log shows this for {counted(orders, 'order')}."]
        )
        for finding, orders in disagreements.values()
    ]


def findings_of(replay: Replay) -> tuple[Finding, ...]:
    return tuple(finding for _, finding in replay.blockers)


def _cause(story: Story, orders: int, label: str | None, findings: tuple[Finding, ...]) -> Cause:
    error = f": {story.error}" if story.error and not label else ""
    return Cause(
        gate=story.course.gate,
        message=story.course.message + error,
        blocker=label,
        orders=orders,
        example=story.id,
        dseq=story.id.split("/")[1] if "/" in story.id else None,
        findings=findings,
    )


def _add(causes: dict[tuple[Gate | None, str], Cause], cause: Cause) -> None:
    key = cause.gate, cause.blocker or cause.message
    earlier = causes.get(key)
    causes[key] = evolve(cause, orders=cause.orders + earlier.orders) if earlier else cause


def without_a_replay(story: Story, has_a_status: bool) -> Iterator[Finding]:
    """What the log's own words say, and how to learn more."""
    if story.course.gate in _UNEXPLAINED:
        code, message = _UNEXPLAINED[story.course.gate]
        yield in_the_log(Finding(code, message, help=_how_to_get(story.id)), story)
    elif story.course.gate is Gate.MAX_PRICE or _LOW_CEILING in story.error:
        said = story.error or f"The price is {story.price or 'not logged'}."
        message = "the provider's price is above the order's ceiling"
        yield in_the_log(Finding(Code.PRICE_ABOVE_CEILING, message, notes=[said]), story)
    elif story.course.gate is Gate.CAPACITY:
        yield in_the_log(_no_room(story, has_a_status), story)


def _how_to_get(order_id: str) -> list[Note]:
    if "/" not in order_id:
        return []
    owner, dseq, gseq, oseq = order_id.split("/")
    query = f"--owner {owner} --dseq {dseq} --gseq {gseq} --oseq {oseq}"
    return [Note(_NEEDS_THE_ORDER, [f"provider-services query market order get {query}"])]


def _no_room(story: Story, has_a_status: bool) -> Finding:
    """It asks only for what has not been given."""
    if not story.units:
        why = "no input shows enough of what the order asks for"
        more = ["give the log with its debug lines"]
    elif not has_a_status:
        why = "no input shows enough of the provider's nodes"
        more = ["give its gRPC status too"]
    elif not story.dump:
        why = "no input shows the load at that moment"
        more = ["give the log from the last `cluster resources` line before this order"]
    else:
        why, more = "no input shows why", []
    message = f"the provider found no room, and {why}"
    return Finding(Code.MISSING_FACT, message, severity=Severity.NOTE, help=more)
