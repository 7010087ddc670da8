"""Where the log says one thing, and the simulation of the other inputs another."""

from decimal import Decimal

from attrs import evolve

from akash_sim.commands.logs.history import OrderHistory, OrderProgress
from akash_sim.commands.logs.messages import LOGGED_AT_DEBUG, NEED_THE_WHOLE_ORDER, UNSAID, Stage
from akash_sim.diagnose.bid.blockers import blockers_of
from akash_sim.diagnose.bid.case import Case
from akash_sim.engine.gpus import names_one_model
from akash_sim.loading.provider import Simulation
from akash_sim.model.decision import Gate, Status
from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.money import plain
from akash_sim.model.provider import RandomPricing

_GATES = list(Gate)
_ATTRIBUTES = "the provider reads its attributes from the chain, and only when it starts"
_PRICES = "the running provider may have other values, or another script, than these files"
_WHY = {
    Gate.PROVIDER_ATTRIBUTES: _ATTRIBUTES,
    Gate.CAPABILITIES: _ATTRIBUTES,
    Gate.AUDITORS: "the signatures may have changed since",
    Gate.LEASED_IPS: "the IPs in use may have changed since, or the IP operator was off",
    Gate.CAPACITY: "the load may have been higher then, or no node with room mounts the class; "
    "if it stays so, `akash-sim check --kube` looks for the cause",
    Gate.PRICING: _PRICES,
    Gate.MAX_PRICE: _PRICES,
}


def disagreement(
    history: OrderHistory, as_it_was: Case, files: Simulation, is_whole: bool, is_excused: bool
) -> Finding | None:
    """Return a warning if the log contradicts the files, or the case with the log's facts too.

    A decline `is_excused` if a load that the simulation lacks would account for it.
    """
    # Load comes and goes, so only an order that could never fit speaks against a bid.
    idle = evolve(files, provider=evolve(files.provider, cluster=files.provider.cluster.idle()))
    by_files = idle.case(as_it_was.order)
    known = [gate for gate in Gate if is_whole or gate not in NEED_THE_WHOLE_ORDER]

    for gate in _passed(history.progress):
        if gate in known and by_files.decision.step(gate).status is Status.FAIL:
            labels = (blocker.label for blocker in blockers_of(by_files))
            note = f"By the files it is stopped as it asks for {next(labels, 'more')}."
            message = f"an order passed `{gate}` in the log, and fails there by the files"
            return _finding(message, gate, note)

    is_let_through = all(
        by_files.decision.step(gate).status is Status.PASS for gate in LOGGED_AT_DEBUG
    )
    if history.progress.message == UNSAID and is_let_through:
        message = (
            "an order was declined at its first gates in the log, and passes them by the files"
        )
        return _finding(message, Gate.PROVIDER_ATTRIBUTES, "")

    failed = history.progress.gate
    if failed and failed in known and failed is not Gate.CHAIN_BID and not is_excused:
        case = by_files if failed in (Gate.CAPABILITIES, Gate.PROVIDER_ATTRIBUTES) else as_it_was
        if all(case.decision.step(gate).status is Status.PASS for gate in failed.equivalent_gates):
            by = "the files" if case is by_files else "the simulation"
            message = f"an order failed `{failed}` in the log, and passes there by {by}"
            return _finding(message, failed, history.error)
    return _other_price(history, as_it_was)


def _passed(progress: OrderProgress) -> list[Gate]:
    """Return the gates that the log shows an order to have passed."""
    if progress.gate:
        # The chain has its own reasons, such as an empty wallet, which no file shows.
        return _GATES[: min(_GATES.index(progress.gate), _GATES.index(Gate.PRICING))]
    first_open = {
        Stage.RESERVING: Gate.LEASED_IPS,
        Stage.RESERVED: Gate.PRICING,
        Stage.SUBMITTED: Gate.CHAIN_BID,
    }.get(progress.stage, _GATES[0])
    return _GATES if progress.stage is Stage.BID else _GATES[: _GATES.index(first_open)]


def _other_price(history: OrderHistory, case: Case) -> Finding | None:
    price = case.decision.price
    if not history.price or price is None or isinstance(case.provider.pricing, RandomPricing):
        return None
    needs = (placement.need for placement in case.decision.placements)
    if any(need.unit.gpus and not names_one_model(need.gpu_keys) for need in needs):
        return None  # with a choice of cards, the price moves with what is free

    amount = history.price.removesuffix(price.denom)
    if not amount[-1:].isdigit() or amount == history.price or Decimal(amount) == price.amount:
        return None
    logged = f"{plain(Decimal(amount))} {price.denom}"
    note = f"It is {logged} in the log, and {price.digits} by the files."
    return _finding("a price in the log is not the one that the files give", Gate.PRICING, note)


def _finding(message: str, gate: Gate, note: str) -> Finding:
    remedy = _WHY.get(gate, "the provider may be of another version: see `--provider-version`")
    return warning(Code.LOG_DISAGREES, message, remedy=remedy, notes=[note])
