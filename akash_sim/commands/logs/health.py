"""What a log shows of the provider itself: that no order arrives, or that orders stall."""

from collections.abc import Iterator

from akash_sim.commands.logs.messages import Stage
from akash_sim.commands.logs.replay import in_the_log
from akash_sim.commands.logs.scan import Scan
from akash_sim.diagnose.hardware.nodes import RESTART
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.wording import counted, span_of_minutes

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


def about_health(scan: Scan) -> Iterator[Finding]:
    yield from _silence(scan)
    for stage, count in sorted(scan.ledger.stalls.at.items()):
        if stage in _STALLS:
            note, remedy = _STALLS[stage]
            stall = "stalls" if count.orders == 1 else "stall"
            finding = Finding(
                Code.ORDERS_STALL,
                f"{counted(count.orders, 'order')} {stall} after `{count.last.progress.message}`",
                notes=[note],
                help=[remedy],
            )
            yield in_the_log(finding, count.last)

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
