"""Findings on the provider's health: its faults, stalled orders, silence, and leases that die.

Silence is diagnosed only where the lines were understood and no fault explains it.
"""

from collections.abc import Iterator, Sequence

from akash_sim.commands.logs.faults import Fault
from akash_sim.commands.logs.history import LONGEST_ERROR, error_in
from akash_sim.commands.logs.leases import LeaseHistory, Leases
from akash_sim.commands.logs.lines import body_of, message_of
from akash_sim.commands.logs.messages import Stage
from akash_sim.commands.logs.payloads import line_of
from akash_sim.commands.logs.report import LeaseCause
from akash_sim.commands.logs.scan import Scan
from akash_sim.commands.logs.vitals import SILENT_MINUTES, Sighting, Silence, is_grave
from akash_sim.diagnose.hardware.nodes import RESTART
from akash_sim.diagnose.running.commands import PROVIDER_LOG, RESTART_PROVIDER
from akash_sim.model.finding import Code, Finding, Note, Severity, gravest_first, warning
from akash_sim.model.wording import counted, listed, span_of_minutes
from akash_sim.source.secrets import masked

_RPC = Note("check that the RPC node is in sync, then restart the provider:", [RESTART_PROVIDER])
_WHOLE_LOG = Note("give the whole log, with no line filtered out:", [PROVIDER_LOG])
_STALLS = {
    Stage.DETECTED: ("The provider waits for the RPC node to send the order.", _RPC),
    Stage.FETCHED: ("The provider waits for the RPC node to send attributes or signatures.", _RPC),
    Stage.RESERVING: (
        "None was declined: the inventory service gives no answer. It waits for the inventory "
        "operator, or for the IP operator if that is on.",
        Note("look at the pods of both, and restart the one that is stuck, as with:", [RESTART]),
    ),
    Stage.RESERVED: (
        "No price comes or, if the log has no debug lines, the RPC node does not take the bid.",
        _RPC,
    ),
    Stage.SUBMITTED: ("The bid is sent, and the RPC node gives no answer.", _RPC),
}
_OUT_OF_ORDER = warning(
    Code.LOG_NOT_UNDERSTOOD,
    "the lines of this log are out of order, and could not be put back",
    notes=["An order's outcome may be missed, and nothing is said of silences or stalls."],
    remedy=Note("save it oldest first, as it comes from:", [PROVIDER_LOG]),
)
_MANY_TENANTS = 3  # so many do not all have the same trouble by chance
_TENANT_PODS = "kubectl get pods -A -l akash.network=true -o wide"


def about_health(scan: Scan) -> list[Finding]:
    sightings = scan.vitals.sightings
    standing = [
        fault
        for fault, sighting in sightings.items()
        if not sighting.is_over and is_grave(fault, sighting)
    ]
    findings = [_fault(*seen) for seen in sightings.items() if seen[1].was_grave]
    if scan.lines.understood < scan.lines.total / 2:
        findings.append(_unreadable(scan))
    elif scan.is_shuffled or scan.clock.has_run_backwards:
        findings.append(_OUT_OF_ORDER)
    else:
        if not any(fault.explains_silence for fault in standing):
            findings += (*_no_order_arrives(scan), *_stalls(scan))
        if not scan.unread_about_orders and not scan.traced:
            findings += _silences(scan.vitals.silences)
    return gravest_first([*findings, *_about_leases(scan.leases), *_dropped(scan)])


def _fault(fault: Fault, sighting: Sighting) -> Finding:
    name, number, row = entry = sighting.last
    error = error_in(entry)
    said = f"{message_of(row)}: {error}" if error else body_of(row).strip()
    lines = [masked(text)[:LONGEST_ERROR] for text in (said, *sighting.details)]
    which = f"the last of {sighting.lines:,} such lines" if sighting.lines > 1 else "the log"
    notes = [Note(f"{which} says:", rows=lines)]

    span = line_of(name, number)
    if sighting.is_over or not is_grave(fault, sighting):
        # A remedy with a command may disrupt, and the provider works again.
        severity = Severity.NOTE if fault.is_routine else Severity.WARNING
        remedy = None if isinstance(fault.remedy, Note) or fault.is_routine else fault.remedy
        return Finding(
            fault.code,
            f"for a time, {fault.message}",
            span,
            severity=severity,
            notes=[*notes, "Later lines show the provider at work again."],
            help=[remedy and f"if it comes back, {remedy}"],
        )
    severity = Severity.ERROR if fault.recovery else Severity.WARNING
    notes_in_full = [fault.effect, *notes]
    return Finding(
        fault.code, fault.message, span, severity=severity, notes=notes_in_full, help=[fault.remedy]
    )


def _unreadable(scan: Scan) -> Finding:
    lines = scan.lines
    return Finding(
        Code.LOG_NOT_UNDERSTOOD,
        f"akash-sim cannot read this log: it understood {lines.understood:,} "
        f"of {lines.total:,} lines",
        notes=["What is said here rests on those alone, and nothing on what seems to be missing."],
        help=[Note("save the log as it comes, with no other program's lines:", [PROVIDER_LOG])],
    )


def _stalls(scan: Scan) -> Iterator[Finding]:
    for stage, count in sorted(scan.ledger.stalls.at.items()):
        if stage in _STALLS and not scan.unread_about_orders:
            (note, remedy), last = _STALLS[stage], count.last
            stall = "stalls" if count.orders == 1 else "stall"
            message = f"{counted(count.orders, 'order')} {stall} after `{last.progress.message}`"
            span = line_of(*last.place)
            yield Finding(Code.ORDERS_STALL, message, span, notes=[note], help=[remedy])


def _dropped(scan: Scan) -> Iterator[Finding]:
    if unexplained := scan.ledger.stalls.dropped_silently:
        yield warning(
            Code.PARTIAL_INPUT,
            f"the log gives no reason for {counted(unexplained, 'order')} "
            "that ended after `group fetched`",
            notes=["A decline for attributes or signatures is logged only at the level `debug`."],
            remedy="give the whole log, with no line filtered out",
        )


def _no_order_arrives(scan: Scan) -> Iterator[Finding]:
    """Report that the log ends in silence, or why it cannot show whether orders arrive."""
    vitals, has_orders = scan.vitals, bool(scan.ledger.endings)
    minutes = scan.clock.elapsed - (vitals.last_arrival or 0)
    is_long = minutes >= SILENT_MINUTES
    if scan.traced or (has_orders and (not is_long or vitals.last_arrival is None)):
        return

    if doubt := _doubt_about_silence(scan, is_long):
        why, remedy = doubt
        message = f"this log cannot show whether orders arrive: {why}"
        yield warning(Code.PARTIAL_INPUT, message, remedy=remedy)
        return
    when = "in the last" if has_orders else "in the log's"
    yield Finding(
        Code.NO_ORDER_ARRIVES,
        f"no order arrives {when} {span_of_minutes(minutes)}",
        notes=[
            "Orders come from the RPC node, and the provider logs each, whether or not it bids.",
            "Its subscription dies without a word when that node restarts.",
        ],
        help=[_RPC],
    )


def _doubt_about_silence(scan: Scan, is_long: bool) -> tuple[str, Note] | None:
    vitals = scan.vitals
    if scan.unread_about_orders:
        return f"{counted(scan.unread_about_orders, 'line')} about them cannot be read", _WHOLE_LOG
    if not scan.clock.has_times:
        return "it has only lines without a time, as the start-up scripts print", _WHOLE_LOG
    if vitals.last_arrival is None and vitals.is_an_extract:
        return "it looks like an extract, as its lines are all about one thing", _WHOLE_LOG
    if not vitals.shows_routine:
        level = Note("give the whole log, at `logging.level: info` or `debug`:", [PROVIDER_LOG])
        return "it has only warnings and errors, and orders are logged at `info`", level
    if not is_long:
        longer = Note(f"give a log of {SILENT_MINUTES} minutes or more:", [PROVIDER_LOG])
        return f"it has none, but covers only {span_of_minutes(scan.clock.elapsed)}", longer
    return None


def _silences(silences: Sequence[Silence]) -> Iterator[Finding]:
    if not silences:
        return
    longest, *others = sorted(silences, key=lambda silence: -silence.minutes)
    how = "after a restart" if longest.was_restarted else "with no restart in the log"
    more = f"{counted(len(others), 'other silence')} of {SILENT_MINUTES} minutes or more"
    yield warning(
        Code.ORDERS_PAUSED,
        f"no order came for {span_of_minutes(longest.minutes)}, "
        f"from {longest.began} to {longest.ended}",
        line_of(*longest.place),
        notes=[f"Orders came again {how}.", f"The log has {more}." if others else None],
        remedy="see if the RPC node was down or restarted then, or if the log lacks those lines",
    )


def _about_leases(leases: Leases) -> Iterator[Finding]:
    """Yield what the operator can do about leases. What tenants did is only counted."""

    def ended_by(cause: LeaseCause) -> list[LeaseHistory]:
        return [lease for lease in leases if lease.cause is cause]

    if len(leases.unanswered) >= _MANY_TENANTS and (unsent := ended_by(LeaseCause.NO_MANIFEST)):
        yield Finding(
            Code.NO_MANIFEST_COMES,
            f"the latest leases, of {len(leases.unanswered)} different tenants, got no manifest",
            line_of(*unsent[-1].place),
            notes=["One tenant may walk away. So many in a row cannot reach the provider."],
            help=[
                Note(
                    "check its DNS, firewall and certificate, from outside its network:",
                    ["curl -v -k https://provider.DOMAIN:8443/status"],
                )
            ],
        )
    if refused := ended_by(LeaseCause.REFUSED):
        errors = dict.fromkeys(masked(lease.error) for lease in reversed(refused) if lease.error)
        said = Note("it says:", rows=list(errors)[:3]) if errors else None
        remedy = "mend what the error names, in the cluster; the tenant cannot"
        yield _lease_finding("Kubernetes refuses the workload of", refused, said, remedy)
    if unready := ended_by(LeaseCause.NOT_READY):
        yield _never_ready(unready, is_most=2 * len(unready) > sum(1 for _ in leases))
    if left_open := [lease for lease in leases if lease.close_error is not None]:
        said = Note("the last error:", rows=[masked(left_open[-1].close_error or "not logged")])
        remedy = "close each bid by hand, with `provider-services tx market bid close`"
        what = "the provider could not tell the chain that it has closed"
        yield _lease_finding(what, left_open, said, remedy, Severity.WARNING)


def _never_ready(leases: list[LeaseHistory], is_most: bool) -> Finding:
    is_many = len({lease.tenant for lease in leases}) >= _MANY_TENANTS
    cause = "That is mostly the tenant's image or command."
    if is_many:
        cause = "With so many tenants, suspect a node or the storage."
    remedy = Note(
        "look at the pods; restarting the provider only resets its count:", [_TENANT_PODS]
    )
    # A large provider always has a few tenants whose image is broken.
    severity = (Severity.ERROR if is_most else Severity.WARNING) if is_many else Severity.NOTE
    return _lease_finding("pods do not become ready in", leases, cause, remedy, severity)


def _lease_finding(
    what: str,
    leases: list[LeaseHistory],
    note: Note | str | None,
    remedy: Note | str,
    severity: Severity | None = None,
) -> Finding:
    is_many = len({lease.tenant for lease in leases}) >= _MANY_TENANTS
    dseqs = listed((lease.id.split("/")[1] for lease in reversed(leases)), most=3)
    return Finding(
        Code.LEASES_FAIL,
        f"{what} {counted(len(leases), 'lease')}: dseq {dseqs}",
        line_of(*leases[-1].place),
        severity=severity or (Severity.ERROR if is_many else Severity.WARNING),
        notes=[note],
        help=[remedy],
    )
