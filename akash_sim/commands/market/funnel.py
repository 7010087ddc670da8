"""An order's requirements one by one, and how many providers pass each."""

from collections.abc import Iterator, Sequence

from akash_sim.commands.market.report import Stage, Tally, tally
from akash_sim.engine.gpus import intended_keys
from akash_sim.model import reasons
from akash_sim.model.attributes import format_attribute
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


@frozen
class _Requirement:
    name: str
    gate: Gate
    subject: object = None  # as `_subject_of` has it; None if any failure of the gate counts

    def verdict(self, decision: Decision) -> Verdict:
        steps = [decision.step(gate) for gate in self.gate.equivalent_gates]
        failed = (reason for step in steps if step.status is Status.FAIL for reason in step.reasons)
        if any(self.subject in (None, _subject_of(reason)) for reason in failed):
            return Verdict.DECLINE
        is_open = any(step.status in (Status.UNKNOWN, Status.SKIPPED) for step in steps)
        return Verdict.UNKNOWN if is_open else Verdict.BID


def funnel(order: Order, decisions: Sequence[Decision]) -> tuple[Stage, ...]:
    """Return the stages in the provider's own order. The last leaves those that bid, or may."""
    gates = list(Gate)
    requirements = sorted(_requirements(order), key=lambda required: gates.index(required.gate))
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
    for attribute in order.attributes:
        yield _Requirement(format_attribute(attribute), Gate.PROVIDER_ATTRIBUTES, attribute)
    units = order.units
    cards = {unit.gpu_attributes: unit for unit in units if unit.gpus and unit.gpu_attributes}
    for keys, unit in cards.items():
        names = card_names(tuple(intended_keys(unit))) or unit.gpu_attributes[0].key
        yield _Requirement(f"advertises {names}", Gate.CAPABILITIES, ("gpu", keys))
    volumes = (volume for unit in units for volume in unit.volumes if volume.attributes)
    for attributes, volume in {volume.attributes: volume for volume in volumes}.items():
        name = f"advertises {volume.storage_class or 'non-persistent'} storage"
        yield _Requirement(name, Gate.CAPABILITIES, ("volume", attributes))

    if order.signed_by.all_of or order.signed_by.any_of:
        yield _Requirement("signed by the auditors", Gate.AUDITORS)
    if order.leased_ips:
        yield _Requirement(counted(len(order.leased_ips), "leased IP"), Gate.LEASED_IPS)
    yield _Requirement("has room", Gate.CAPACITY)
    yield _Requirement("price within the ceiling", Gate.PRICING)
    yield from (_Requirement(name, gate) for gate, name in _RARE.items())


def _subject_of(reason: Reason) -> object:
    """Return what a reason is about, where one gate tests several requirements."""
    match reason:
        case reasons.AttributeUnmet(wanted):
            return wanted
        case reasons.GpuNotAdvertised(unit):
            return "gpu", unit.gpu_attributes
        case reasons.VolumeNotAdvertised(_, volume):
            return "volume", volume.attributes
        case _:
            return None
