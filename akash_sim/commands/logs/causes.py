"""Declines counted by their cause, and one order in full with its replay."""

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from akash_sim.commands.bid.report import BidReport
from akash_sim.commands.logs.history import OrderHistory
from akash_sim.commands.logs.ledger import Ending, Ledger
from akash_sim.commands.logs.replay import Replay, Replayer, in_the_log
from akash_sim.commands.logs.report import Cause, Event, Trace
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid.blockers import LOWER_PRICE
from akash_sim.diagnose.bid.group import diagnose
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

_ONLY_UNITS = "the order requires no attribute or signature: the log shows only its resources"
_AS_IN_THE_FILES = "the provider was then as the log and the other inputs show it"
_MADE_BY_THE_SDL = "the SDL that is given is the one that made this order"


def causes_and_disagreements(
    ledger: Ledger, replayer: Replayer
) -> tuple[list[Cause], list[Finding]]:
    """The most frequent first. An order counts once, for its first blocker."""
    causes: dict[tuple[Gate | None, str], Cause] = {}
    explained: Counter[Ending] = Counter()
    left_over: dict[Ending, OrderHistory] = {}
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
        history, too_old = left_over.get(ending, count.last), ledger.not_replayed[ending]
        is_too_dear = gate is Gate.MAX_PRICE or _LOW_CEILING in error
        label = LOWER_PRICE if is_too_dear else None
        if too_old and explained[ending] and not label:
            older = _cause(history, too_old, None, ())
            _add(causes, evolve(older, message=f"{older.message} (older, and not replayed)"))
            explained[ending] += too_old
        if orders := count.orders - explained[ending]:
            findings = tuple(without_a_replay(history, replayer.has_a_status))
            _add(causes, _cause(history, orders, label, findings))

    ranked = sorted(causes.values(), key=lambda cause: -cause.orders)
    return ranked, [
        evolve(
            finding, notes=[*finding.notes, f"The log shows this for {counted(orders, 'order')}."]
        )
        for finding, orders in disagreements.values()
    ]


def findings_of(replay: Replay) -> tuple[Finding, ...]:
    return tuple(finding for _, finding in replay.blockers)


def _cause(
    history: OrderHistory, orders: int, label: str | None, findings: tuple[Finding, ...]
) -> Cause:
    error = f": {history.error}" if history.error and not label else ""
    return Cause(
        gate=history.progress.gate,
        message=history.progress.message + error,
        blocker=label,
        orders=orders,
        example=history.id,
        dseq=history.id.split("/")[1] if "/" in history.id else None,
        findings=findings,
    )


def _add(causes: dict[tuple[Gate | None, str], Cause], cause: Cause) -> None:
    key = cause.gate, cause.blocker or cause.message
    earlier = causes.get(key)
    causes[key] = evolve(cause, orders=cause.orders + earlier.orders) if earlier else cause


def without_a_replay(history: OrderHistory, has_a_status: bool) -> Iterator[Finding]:
    """What the log's own words say, and how to learn more."""
    if history.progress.gate in _UNEXPLAINED:
        code, message = _UNEXPLAINED[history.progress.gate]
        yield in_the_log(Finding(code, message, help=_how_to_get(history.id)), history)
    elif history.progress.gate is Gate.MAX_PRICE or _LOW_CEILING in history.error:
        said = history.error or f"The price is {history.price or 'not logged'}."
        message = "the provider's price is above the order's ceiling"
        yield in_the_log(Finding(Code.PRICE_ABOVE_CEILING, message, notes=[said]), history)
    elif history.progress.gate is Gate.CAPACITY:
        yield in_the_log(_no_room(history, has_a_status), history)


def _how_to_get(order_id: str) -> list[Note]:
    if "/" not in order_id:
        return []
    owner, dseq, gseq, oseq = order_id.split("/")
    query = f"--owner {owner} --dseq {dseq} --gseq {gseq} --oseq {oseq}"
    return [Note(_NEEDS_THE_ORDER, [f"provider-services query market order get {query}"])]


def _no_room(history: OrderHistory, has_a_status: bool) -> Finding:
    """It asks only for what has not been given."""
    if not history.units:
        why = "no input shows enough of what the order asks for"
        more = ["give the log with its debug lines"]
    elif not has_a_status:
        why = "no input shows enough of the provider's nodes"
        more = ["give its gRPC status too"]
    elif not history.dump:
        why = "no input shows the load at that moment"
        more = ["give the log from the last `cluster resources` line before this order"]
    else:
        why, more = "no input shows why", []
    message = f"the provider found no room, and {why}"
    return Finding(Code.MISSING_FACT, message, severity=Severity.NOTE, help=more)


def trace_of(history: OrderHistory, events: Sequence[Event], replayer: Replayer) -> Trace:
    replay = replayer.replay(history)
    findings = findings_of(replay) if replay else ()
    if history.progress.verdict is Verdict.DECLINE and not findings:
        findings = tuple(without_a_replay(history, replayer.has_a_status))
    if replay and replay.disagreement:
        findings += (replay.disagreement,)
    return Trace(
        order=history.as_logged(),
        events=tuple(events),
        findings=findings,
        replay=_as_report(replay, history, said=findings) if replay else None,
    )


def _as_report(replay: Replay, history: OrderHistory, said: Sequence[Finding]) -> BidReport:
    case = replay.case
    group = diagnose(case)
    messages = {each.message for each in said}
    unsaid = (each for each in group.findings if each.message not in messages)
    findings = tuple(in_the_log(each, history) if each.span else each for each in unsaid)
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
