"""Findings for a bid that the provider sends and the chain refuses."""

from akash_sim.diagnose.bid.case import Case
from akash_sim.model import reasons
from akash_sim.model.finding import Code, Finding
from akash_sim.model.limits import WINDOW_BOUNDS
from akash_sim.model.provider import DEFAULT_DEPOSIT, MIN_DEPOSIT
from akash_sim.model.quantity import format_duration
from akash_sim.model.rules import RECLAMATION_PROVIDER


def window_too_short(reason: reasons.WindowTooShort, case: Case) -> Finding:
    asked = format_duration(reason.asked.nanoseconds)
    offered = format_duration(reason.offered.nanoseconds) if reason.offered else "none"
    remedy = f"the operator can set `reclamationWindow: {asked}`"
    if not case.provider.rules.reclamation:
        remedy = f"no provider before {RECLAMATION_PROVIDER} can offer one"
    return Finding(
        Code.RECLAMATION_WINDOW,
        f"the order requires a reclamation window of {asked}, and the provider offers {offered}",
        reason.asked.span,
        help=[remedy],
    )


def window_out_of_bounds(reason: reasons.WindowOutOfBounds) -> Finding:
    offered = format_duration(reason.offered.nanoseconds)
    return Finding(
        Code.RECLAMATION_WINDOW,
        f"a reclamation window of {offered} makes the chain refuse every bid",
        reason.offered.span,
        help=[f"set it from {WINDOW_BOUNDS}, or remove it"],
    )


def deposit_refused(reason: reasons.DepositRefused) -> Finding:
    return Finding(
        Code.BID_DEPOSIT,
        f"the chain refuses every bid: the deposit must be at least {MIN_DEPOSIT} uakt or uact",
        reason.setting.span,
        help=[f"write `{reason.setting.name}: {DEFAULT_DEPOSIT.text}`"],
    )
