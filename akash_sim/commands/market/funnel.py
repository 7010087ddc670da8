"""An order's requirements one by one, and how many providers pass each."""

from collections.abc import Callable, Iterator, Sequence

from akash_sim.commands.market.report import Stage, Tally, tally
from akash_sim.engine.gpus import intended_keys
from akash_sim.model import reasons
from akash_sim.model.attributes import Attribute, Attributes, pair
from akash_sim.model.decision import Decision, Gate, Status, Verdict
from akash_sim.model.gpu import card_names
from akash_sim.model.order import Order
from akash_sim.model.reasons import Reason
from akash_sim.model.wording import counted
from akash_sim.records import frozen

# These are shown only if they stop someone.
_RARE = {
    Gate.ORDER_ATTRIBUTES: "the provider's own demands",
    Gate.VOLUME_COUNT: "the number of volumes",
    Gate.GROUP_VALIDATION: "the provider's limits",
    Gate.CHAIN_BID: "a bid that the chain takes",
}


def _any(reason: Reason) -> bool:
    return True


@frozen
class _Requirement:
    name: str
    gate: Gate
    is_failed_by: Callable[[Reason], bool] = _any

    def verdict(self, decision: Decision) -> Verdict:
        steps = [decision.step(each) for each in self.gate.with_its_twin]
        failures = (each for step in steps if step.status is Status.FAIL for each in step.reasons)
        if any(map(self.is_failed_by, failures)):
            return Verdict.DECLINE
        is_open = any(step.status in (Status.UNKNOWN, Status.SKIPPED) for step in steps)
        return Verdict.UNKNOWN if is_open else Verdict.BID


def funnel(order: Order, decisions: Sequence[Decision]) -> tuple[Stage, ...]:
    """In the provider's own order. The last stage leaves those that bid, or may."""
    requirements = sorted(_requirements(order), key=lambda each: list(Gate).index(each.gate))
    so_far = [Verdict.BID] * len(decisions)
    stages = []
    for requirement in requirements:
        verdicts = list(map(requirement.verdict, decisions))
        so_far = list(map(Verdict.overall, zip(so_far, verdicts, strict=True)))
        stage = Stage(requirement.name, requirement.gate, tally(verdicts), tally(so_far))
        if requirement.gate not in _RARE or stage.alone != Tally(len(decisions)):
            stages.append(stage)
    return tuple(stages)


def _requirements(order: Order) -> Iterator[_Requirement]:
    yield from map(_attribute, order.attributes)
    units = order.units
    cards = {unit.gpu_attributes: unit for unit in units if unit.gpus and unit.gpu_attributes}
    for keys, unit in cards.items():
        names = card_names(tuple(intended_keys(unit))) or unit.gpu_attributes[0].key
        yield _gpus(f"advertises {names}", keys)
    volumes = {each.attributes: each for unit in units for each in unit.volumes if each.attributes}
    for attributes, volume in volumes.items():
        yield _volume(f"advertises {volume.storage_class or 'non-persistent'} storage", attributes)

    if order.signed_by.all_of or order.signed_by.any_of:
        yield _Requirement("signed by the auditors", Gate.AUDITORS)
    if order.leased_ips:
        yield _Requirement(counted(len(order.leased_ips), "leased IP"), Gate.LEASED_IPS)
    yield _Requirement("has room", Gate.CAPACITY)
    yield _Requirement("price within the ceiling", Gate.PRICING)
    yield from (_Requirement(name, gate) for gate, name in _RARE.items())


def _attribute(wanted: Attribute) -> _Requirement:
    unmet = reasons.AttributeUnmet(wanted)
    return _Requirement(pair(wanted), Gate.PROVIDER_ATTRIBUTES, lambda reason: reason == unmet)


def _gpus(name: str, keys: Attributes) -> _Requirement:
    def is_failed_by(reason: Reason) -> bool:
        return isinstance(reason, reasons.GpuNotAdvertised) and reason.unit.gpu_attributes == keys

    return _Requirement(name, Gate.CAPABILITIES, is_failed_by)


def _volume(name: str, attributes: Attributes) -> _Requirement:
    def is_failed_by(reason: Reason) -> bool:
        return (
            isinstance(reason, reasons.VolumeNotAdvertised)
            and reason.volume.attributes == attributes
        )

    return _Requirement(name, Gate.CAPABILITIES, is_failed_by)
