"""Bids that a provider makes, and that a tenant on Console never sees."""

from attrs import evolve

from akash_sim.diagnose.bid.case import Case
from akash_sim.engine import gates
from akash_sim.model.decision import Status, Verdict
from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.missing import Missing
from akash_sim.model.order import CONSOLE_AUDITOR, SignedBy
from akash_sim.model.wording import listed
from akash_sim.sdl.console.managed import CLOSED_TO_TRIALS


def hidden_by_console(case: Case) -> Finding | None:
    """Return why Console's tenants do not see this provider's bid, if that is certain."""
    if case.decision.verdict is Verdict.DECLINE or not case.order.is_from_sdl:
        return None
    return _for_want_of_an_audit(case) or _from_a_trial(case)


def _for_want_of_an_audit(case: Case) -> Finding | None:
    order = case.order
    # With other auditors in `anyOf` the provider bids, and Console asks only for some signature.
    attributes = () if order.via_console else order.attributes
    probe = evolve(order, attributes=attributes, signed_by=SignedBy(any_of=(CONSOLE_AUDITOR,)))
    if gates.auditors(probe, case.provider).status is not Status.FAIL:
        return None
    signed = "every attribute that the order requires" if attributes else "for this provider"
    return warning(
        Code.HIDDEN_BY_CONSOLE,
        "tenants on Console will never see this bid",
        remedy="deploy with the command line, or have the provider audited",
        notes=[f"Console's auditor has not signed {signed}."],
    )


def _from_a_trial(case: Case) -> Finding | None:
    console, offers = case.order.via_console, case.decision.offer
    if not (console and console.is_trial and any(unit.gpus for unit in case.order.units)):
        return None
    if offers:
        models = {offer.gpu.model for offer in offers if offer.gpu} & set(CLOSED_TO_TRIALS)
    else:  # whichever card it takes
        held = set() if isinstance(case.cards, Missing) else {card.model for card in case.cards}
        models = held if held <= set(CLOSED_TO_TRIALS) else set()
    if not models:
        return None
    message = (
        f"Console hides this bid from a free trial, as it offers the {listed(sorted(models), 'or')}"
    )
    return warning(Code.HIDDEN_BY_CONSOLE, message, remedy="add funds, which ends the trial")
