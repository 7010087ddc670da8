"""What a log shows: declines by their cause, one order in full, and a provider that is stuck."""

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from akash_sim.commands.bid.report import BidReport
from akash_sim.commands.logs.history import OrderHistory
from akash_sim.commands.logs.ledger import Ending, Ledger
from akash_sim.commands.logs.messages import Stage
from akash_sim.commands.logs.replay import Replay, Replayer, in_the_log
from akash_sim.commands.logs.report import Cause, Event, Trace
from akash_sim.commands.logs.scan import Scan
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid.blockers import LOWER_PRICE
from akash_sim.diagnose.bid.findings import diagnose
from akash_sim.diagnose.hardware.nodes import RESTART
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.wording import counted, span_of_minutes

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

_SILENT_MINUTES = 30
_RESTART_PROVIDER = "kubectl -n akash-services delete pod akash-provider-0"
_RPC = Note("check that the RPC node is in sync, then restart the provider:", [_RESTART_PROVIDER])
_STALLS = {
    Stage.DETECTED: ("The provider waits for the RPC node to send the order.", _RPC),
    Stage.FETCHED: ("The provider waits for the RPC node to send attributes or signatures.", _RPC),
    Stage.RESERVING: (
        "None was declined: the inventory service gives no answer. It waits for the inventory "
        "operator, or for the IP operator if that is on.",
        Note("look at the pods of both, and restart the one that is stuck, as with:", [RESTART]),
    ),
    Stage.RESERVED: (
        "No price comes, though a script has only ten seconds.",
        Note("restart the provider:", [_RESTART_PROVIDER]),
    ),
    Stage.SUBMITTED: ("The bid is sent, and the RPC node gives no answer.", _RPC),
}


def causes_and_disagreements(
    ledger: Ledger, replayer: Replayer
) -> tuple[list[Cause], list[Finding]]:
    """Return the causes of declines, most frequent first, and where the files disagree."""
    causes: dict[tuple[Gate | None, str], Cause] = {}
    explained: Counter[Ending] = Counter()
    left_over: dict[Ending, OrderHistory] = {}
    disagreements: dict[str, tuple[Finding, int]] = {}

    for (ending, *_), count in ledger.to_replay.items():
        replay = replayer.replay(count.last)
        if replay and replay.disagreement:
            _, earlier = disagreements.get(replay.disagreement.message, (None, 0))
            disagreements[replay.disagreement.message] = replay.disagreement, earlier + count.orders
        if replay and replay.findings:  # an order counts once, for its first blocker
            explained[ending] += count.orders
            _add(causes, _cause(count.last, count.orders, replay.label, replay.findings))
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
            findings = _without_a_replay(history, replayer)
            _add(causes, _cause(history, orders, label, findings))

    ranked = sorted(causes.values(), key=lambda cause: -cause.orders)
    return ranked, [_with_its_count(*disagreement) for disagreement in disagreements.values()]


def _with_its_count(finding: Finding, orders: int) -> Finding:
    note = f"The log shows this for {counted(orders, 'order')}."
    return evolve(finding, notes=[*finding.notes, note])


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


def _without_a_replay(history: OrderHistory, replayer: Replayer) -> tuple[Finding, ...]:
    """Return what the log's own words say of a decline, and how to learn more."""
    gate = history.progress.gate
    if gate in _UNEXPLAINED:
        finding = Finding(*_UNEXPLAINED[gate], help=_how_to_get(history.id))
    elif gate is Gate.MAX_PRICE or _LOW_CEILING in history.error:
        said = history.error or f"The price is {history.price or 'not logged'}."
        message = "the provider's price is above the order's ceiling"
        finding = Finding(Code.PRICE_ABOVE_CEILING, message, notes=[said])
    elif gate is Gate.CAPACITY:
        finding = _no_room(history, replayer.has_a_status)
    else:
        return ()
    return (in_the_log(finding, history),)


def _how_to_get(order_id: str) -> list[Note]:
    if "/" not in order_id:
        return []
    owner, dseq, gseq, oseq = order_id.split("/")
    query = f"--owner {owner} --dseq {dseq} --gseq {gseq} --oseq {oseq}"
    return [Note(_NEEDS_THE_ORDER, [f"provider-services query market order get {query}"])]


def _no_room(history: OrderHistory, has_a_status: bool) -> Finding:
    """Return the note on a lack of room that no replay explains. It asks for what is missing."""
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
    findings = replay.findings if replay else ()
    if history.progress.verdict is Verdict.DECLINE and not findings:
        findings = _without_a_replay(history, replayer)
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
    messages = {finding.message for finding in said}
    unsaid = (finding for finding in group.findings if finding.message not in messages)
    findings = tuple(in_the_log(cause, history) if cause.span else cause for cause in unsaid)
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


def about_health(scan: Scan) -> Iterator[Finding]:
    yield from _silence(scan)
    for stage, count in sorted(scan.ledger.stalls.at.items()):
        if stage in _STALLS:
            (note, remedy), last = _STALLS[stage], count.last
            stall = "stalls" if count.orders == 1 else "stall"
            message = f"{counted(count.orders, 'order')} {stall} after `{last.progress.message}`"
            finding = Finding(Code.ORDERS_STALL, message, notes=[note], help=[remedy])
            yield in_the_log(finding, last)

    if unexplained := scan.ledger.stalls.dropped_silently:
        yield warning(
            Code.PARTIAL_INPUT,
            f"the log gives no reason for {counted(unexplained, 'order')} "
            "that ended after `group fetched`",
            notes=["A decline for attributes or signatures is logged only at the level `debug`."],
            remedy="give the whole log, with no line filtered out",
        )


def _silence(scan: Scan) -> Iterator[Finding]:
    minutes = scan.clock.elapsed - (scan.last_arrival or 0)
    is_long = minutes >= _SILENT_MINUTES
    if scan.ledger.endings and (not is_long or scan.last_arrival is None):
        return
    when = "in the last" if scan.ledger.endings else "in the log's"
    yield Finding(
        Code.NO_ORDER_ARRIVES,
        f"no order arrives {when} {span_of_minutes(minutes)}",
        severity=Severity.ERROR if is_long else Severity.WARNING,
        notes=[
            "Orders come from the RPC node, and the provider logs each, whether or not it bids.",
            None if is_long else "That is a short time: a longer log would say more.",
        ],
        help=[_RPC],
    )
