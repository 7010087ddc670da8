"""The outcome of one order at one provider. The verdict is derived from the trace."""

from collections.abc import Iterable, Mapping
from enum import StrEnum

from akash_sim.model.gpu import GpuKey
from akash_sim.model.money import Coin
from akash_sim.model.order import Order, Unit
from akash_sim.model.placement import UnitPlacement
from akash_sim.model.reasons import Reason
from akash_sim.records import frozen


class Gate(StrEnum):
    """A check that an order must pass, in the order in which the provider makes them."""

    PROVIDER_ATTRIBUTES = "provider-attributes"
    ORDER_ATTRIBUTES = "order-attributes"
    CAPABILITIES = "capabilities"
    VOLUME_COUNT = "volume-count"
    AUDITORS = "auditors"
    GROUP_VALIDATION = "group-validation"
    LEASED_IPS = "leased-ips"
    CAPACITY = "capacity"
    PRICING = "pricing"
    MAX_PRICE = "max-price"
    CHAIN_BID = "chain-bid"

    __hash__ = str.__hash__  # Enum's own is written in Python

    @property
    def equivalent_gates(self) -> tuple["Gate", ...]:
        """This gate, or both price gates: a low ceiling fails either, depending on strategy."""
        prices = (Gate.PRICING, Gate.MAX_PRICE)
        return prices if self in prices else (self,)


class Status(StrEnum):
    """How a gate ended."""

    PASS = "pass"
    FAIL = "fail"
    UNKNOWN = "unknown"
    SKIPPED = "skipped"  # it needs the result of a gate that failed


class Verdict(StrEnum):
    """Whether a provider bids, strongest first: over several groups, the strongest wins."""

    DECLINE = "decline"
    UNKNOWN = "unknown"
    BID = "bid"

    @classmethod
    def overall(cls, verdicts: Iterable["Verdict"]) -> "Verdict":
        return min(verdicts, key=list(cls).index)


class RayVerdict(StrEnum):
    """What Ray does with a demand, strongest first: over several, the strongest wins."""

    REJECTED = "rejected"
    PENDING = "pending"
    UNKNOWN = "unknown"
    PLACED = "placed"


@frozen
class Step:
    """One gate, and why it did not pass."""

    gate: Gate
    status: Status
    reasons: tuple[Reason, ...] = ()

    @classmethod
    def of(
        cls, gate: Gate, failures: Iterable[Reason] = (), doubts: Iterable[Reason] = ()
    ) -> "Step":
        """Make a gate's step. One certain failure is enough, whatever else is in doubt."""
        if reasons := tuple(failures):
            return cls(gate, Status.FAIL, reasons)
        if reasons := tuple(doubts):
            return cls(gate, Status.UNKNOWN, reasons)
        return _PASSED[gate]


_PASSED = {gate: Step(gate, Status.PASS) for gate in Gate}


@frozen
class Offer:
    """Where a unit's replicas were reserved. Kubernetes later schedules them afresh."""

    unit: Unit
    gpu: GpuKey | None
    nodes: Mapping[str, int]


@frozen
class Decision:
    """The outcome of an order: a step for each gate, the placement and the price."""

    order: Order
    steps: tuple[Step, ...]
    placements: tuple[UnitPlacement, ...]  # in the order of placing, which is last unit first
    offer: tuple[Offer, ...] | None
    price: Coin | None

    @property
    def stopped_at(self) -> Gate | None:
        """The first gate that certainly fails."""
        for step in self.steps:
            if step.status is Status.FAIL:
                return step.gate
        return None

    @property
    def verdict(self) -> Verdict:
        if self.stopped_at:
            return Verdict.DECLINE
        in_doubt = any(step.status is Status.UNKNOWN for step in self.steps)
        return Verdict.UNKNOWN if in_doubt else Verdict.BID

    @property
    def passes_all_but_price(self) -> bool:
        others = (step for step in self.steps if step.gate not in Gate.PRICING.equivalent_gates)
        return all(step.status is Status.PASS for step in others)

    def step(self, gate: Gate) -> Step:
        return next(step for step in self.steps if step.gate is gate)
