"""The declines of a log by their cause, and one order in full."""

from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from akash_sim.commands.bid.report import BidReport
from akash_sim.commands.logs.history import OrderHistory
from akash_sim.commands.logs.ledger import Ending, Ledger
from akash_sim.commands.logs.messages import UNSAID
from akash_sim.commands.logs.replay import Replay, Replayer, in_the_log
from akash_sim.commands.logs.report import Cause, Event, Trace
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.bid.blockers import LOWER_PRICE
from akash_sim.diagnose.bid.findings import diagnose
from akash_sim.diagnose.bid.prices import debug_output, own_order
from akash_sim.diagnose.running.commands import chain_query
from akash_sim.inputs.values import ADDRESS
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

_BY_A_REPLAY = "the log gives no reason, and this is where a replay stops"
_ONLY_UNITS = "the order requires no attribute or signature: the log shows only its resources"
_AS_IN_THE_FILES = "the provider was then as the log and the other inputs show it"
_MADE_BY_THE_SDL = "the SDL that is given is the one that made this order"

# What an error of the price script or of the chain means, by a part of its text.
_ERRORS = {
    "is not whitelisted": Finding(
        Code.TENANT_NOT_LISTED,
        "the price script refuses every tenant that the list at `whitelist_url` lacks",
        severity=Severity.WARNING,
        notes=["If it cannot fetch the list, it refuses them all."],
        help=["unless that is meant, take `whitelist_url` out of the values"],
    ),
    "denom in not supported: uact": Finding(
        Code.SCRIPT_TOO_OLD,
        "the price script is an old copy of the stock one, which refuses `uact`",
        notes=["Every order is priced in it. Upgrading the chart never replaces the script."],
        help=["pass the `price_script_generic.sh` of the current chart as `bidpricescript`"],
    ),
    "avoid bidding on the non-GPU requests": Finding(
        Code.SCRIPT_TOO_OLD,
        "the price script is the playbooks' old one, which refuses orders without a GPU",
        help=["pass the `price_script_generic.sh` of the current chart as `bidpricescript`"],
    ),
    "exec format error": Finding(
        Code.PRICING_FAILS,
        "the price script cannot be run",
        help=["`bidpricescript` must hold it in base64, and it must start with a `#!` line"],
    ),
    "DEBUG:": debug_output(None),
    "invalid decimal string": Finding(
        Code.PRICING_FAILS,
        "the price script prints something else than one plain number",
        help=["take `debug_bid_script` out of the values, or any other output out of the script"],
    ),
    "context deadline exceeded": Finding(
        Code.PRICING_FAILS,
        "the price script does not finish in time",
        help=["see what it fetches: the stock one asks for the price of AKT, and `whitelist_url`"],
    ),
    "owner and provider are the same account": own_order(None),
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
            cause = _cause(count.last, count.orders, replay.label, replay.findings)
            if replay.gate and not cause.gate:
                ledger.orders.gates_by_replay[count.last.id] = replay.gate
                cause = evolve(cause, gate=replay.gate, message=_BY_A_REPLAY)
            _add(causes, cause)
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
    said = ADDRESS.sub("ADDRESS", history.error) if orders > 1 else history.error
    error = f": {said}" if said and not label else ""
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
    elif gate is Gate.CAPACITY and not replayer.has_stuck_reservations:
        finding = _no_room(history, replayer.has_a_status)
    elif history.progress.message == UNSAID:
        finding = _reason_hidden(history, is_on_file=history.id in replayer.on_file)
    elif known := [part for part in _ERRORS if part in history.error]:
        finding = _ERRORS[known[0]]
        if finding.code is Code.PRICING_FAILS and gate is not Gate.PRICING:
            return ()
    else:
        return ()
    return (in_the_log(finding, history),)


def _reason_hidden(history: OrderHistory, is_on_file: bool) -> Finding:
    level = Note(
        "to have the reasons logged, put this in the values:",
        ['logging: {level: "bidengine-order:debug,*:info"}'],
    )
    replay = _how_to_get(history.id, "or save the order, and give it with the provider's files:")
    if is_on_file:
        replay = [Note("to replay it, give the provider's values and its audit record too")]
    return Finding(
        Code.MISSING_FACT,
        "at `logging.level: info`, a decline for attributes, capabilities or signatures is silent",
        severity=Severity.NOTE,
        notes=["That is the chart's default, and no fault: most orders are for other providers."],
        help=[level, *replay],
    )


def _how_to_get(order_id: str, text: str = _NEEDS_THE_ORDER) -> list[Note]:
    if "/" not in order_id:
        return []
    owner, dseq, gseq, oseq = order_id.split("/")
    query = f"--owner {owner} --dseq {dseq} --gseq {gseq} --oseq {oseq}"
    return [Note(text, [chain_query(f"market order get {query}")])]


def _no_room(history: OrderHistory, has_a_status: bool) -> Finding:
    """Return the note on a lack of room that no replay explains. It asks for what is missing."""
    if not history.units:
        why = "no input shows enough of what the order asks for"
        more = ["give the order from the chain, or a log at `logging.level: debug`"]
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
        order=evolve(history.as_logged(), stopped_at=(replay or history.progress).gate),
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
