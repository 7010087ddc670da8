"""The messages that tell of an order or a lease, and what each means for it."""

import re
from enum import Enum, IntEnum, auto

from akash_sim.commands.logs.report import Fate, LeaseCause
from akash_sim.model.decision import Gate


class Stage(IntEnum):
    """How far an order has come."""

    SEEN = auto()
    DETECTED = auto()
    FETCHED = auto()
    RESERVING = auto()
    RESERVED = auto()
    SUBMITTED = auto()
    BID = auto()


class Other(Enum):
    DECLINED = auto()  # without saying at which gate
    ENDED = auto()


class LeaseStep(Enum):
    WON = auto()
    MANIFEST = auto()
    CHECK = auto()  # with `ok` and `attempt`
    NO_REPLICA = auto()  # with `service`
    CLOSED = auto()
    LEFT_OPEN = auto()  # the provider could not close it on the chain


Meaning = Stage | Gate | Fate | Other

WANTED = "unable to fulfill: incompatible attributes for resources requirements"
REQUESTED = "reservation requested"
RESERVED = "Reservation fulfilled"
NO_ROOM = "insufficient capacity for reservation"
RESERVING_FAILED = "reserving resources"
WON = "lease won"
BID_COMPLETE, BID_FAILED = "bid complete", "bid failed"
SHUTTING_DOWN = "shutting down"
DUMP = "cluster resources"
UNSAID = "declined, for a reason that is logged only at `debug`"  # no line has this
OPENING = ("order detected", "group fetched")  # after a restart, the first is left out

# The meaning of `reserving resources` lies in its `err`. These stand for it, and are never shown.
NO_IPS = "reserving resources (no IPs)"
CANCELLED = "reserving resources (cancelled)"
OTHER_FAULT = "reserving resources (other fault)"
AS_WRITTEN = dict.fromkeys((NO_IPS, CANCELLED, OTHER_FAULT), RESERVING_FAILED)

MEANINGS: dict[str, Meaning] = {
    "order detected": Stage.DETECTED,
    "group fetched": Stage.FETCHED,
    "requesting reservation": Stage.RESERVING,
    REQUESTED: Stage.RESERVING,
    RESERVED: Stage.RESERVED,
    "submitting fulfillment": Stage.SUBMITTED,
    BID_COMPLETE: Stage.BID,
    "Fulfillment already exists": Stage.BID,  # from before a restart
    "unable to fulfill: incompatible provider attributes": Gate.PROVIDER_ATTRIBUTES,
    "unable to fulfill: incompatible order attributes": Gate.ORDER_ATTRIBUTES,
    WANTED: Gate.CAPABILITIES,
    "unable to fulfill: incompatible attributes": Gate.PROVIDER_ATTRIBUTES,  # as in 2021
    "unable to fulfill: group volumes count exceeds": Gate.VOLUME_COUNT,
    "attribute signature requirements not met": Gate.AUDITORS,
    "unable to fulfill: group validation error": Gate.GROUP_VALIDATION,
    "insufficient number of IP addresses available": Gate.LEASED_IPS,
    NO_ROOM: Gate.CAPACITY,
    "error calculating price": Gate.PRICING,
    "Unsupported Denomination": Gate.PRICING,
    "Price too high, not bidding": Gate.MAX_PRICE,
    BID_FAILED: Gate.CHAIN_BID,
    RESERVING_FAILED: Gate.CAPACITY,
    NO_IPS: Gate.LEASED_IPS,
    OTHER_FAULT: Other.DECLINED,
    CANCELLED: Other.ENDED,  # the provider is stopping, and no answer came
    "declined to bid": Other.DECLINED,
    "unable to fulfill: tenant is not allowlisted": Other.DECLINED,
    UNSAID: Other.DECLINED,
    "failure during checking should bid": Other.DECLINED,
    WON: Fate.WON,
    "lease lost": Fate.LOST,
    "order closed": Fate.CLOSED,
    "bid timeout, closing bid": Fate.TIMED_OUT,
    "unreserving reservation": Other.ENDED,
    SHUTTING_DOWN: Other.ENDED,
}
WITH_AN_ERROR = (
    "unable to fulfill: group validation error",
    "failure during checking should bid",
    "error calculating price",
    BID_FAILED,
    NO_IPS,
    OTHER_FAULT,
)
ENDINGS = frozenset(
    text for text, means in MEANINGS.items() if means is Other.ENDED or isinstance(means, Fate)
)
# A scan must check or keep the data of these as it passes them.
NEED_A_LOOK = frozenset(
    {REQUESTED, WANTED, RESERVED, NO_ROOM, RESERVING_FAILED, BID_COMPLETE, BID_FAILED, WON}
)
# Other parts of the provider log these too, with no order.
MAY_NAME_NO_ORDER = frozenset(
    {SHUTTING_DOWN, WON, "order closed", "insufficient number of IP addresses available"}
)
LOGGED_AT_DEBUG = tuple(Gate)[: list(Gate).index(Gate.LEASED_IPS)]
# `reservation requested` shows only the units of an order.
NEED_THE_WHOLE_ORDER = (Gate.PROVIDER_ATTRIBUTES, Gate.ORDER_ATTRIBUTES, Gate.AUDITORS)

GIVEN_UP = "deployment failed.  closing lease."
# `sending withdraw` is left out: the provider withdraws from every lease now and then.
LEASE_MEANINGS: dict[str, LeaseStep | LeaseCause] = {
    WON: LeaseStep.WON,
    "manifest received": LeaseStep.MANIFEST,
    "check result": LeaseStep.CHECK,
    "service available replicas below target": LeaseStep.NO_REPLICA,
    "watchdog closing bid": LeaseCause.NO_MANIFEST,
    "invalid manifest": LeaseCause.WRONG_MANIFEST,
    "deployment version mismatch": LeaseCause.WRONG_MANIFEST,
    "applying ": LeaseCause.REFUSED,  # a deployment, a namespace and the like
    "deploying workload": LeaseCause.REFUSED,
    "execution error": LeaseCause.REFUSED,
    "deploy hostname reservation error": LeaseCause.HOSTNAME,
    GIVEN_UP: LeaseCause.NOT_READY,
    " ".join(GIVEN_UP.split()): LeaseCause.NOT_READY,  # as a web page shows it
    "lease is out of funds": LeaseCause.OUT_OF_FUNDS,
    "lease escrow closed": LeaseCause.ESCROW_CLOSED,
    "failed closing bid": LeaseStep.LEFT_OPEN,
    "closing deployment": LeaseStep.LEFT_OPEN,
    "bidding on lease closed": LeaseStep.CLOSED,
    "lease closed": LeaseStep.CLOSED,
    "deployment closed": LeaseStep.CLOSED,
    "tearing down lease": LeaseStep.CLOSED,
    "manager done": LeaseStep.CLOSED,
}

WAITS_ARE_OVER = "all waitables ready"
STARTING = "starting provider service"
# These may tell of a fault, though they are not logged as errors.
QUIET_FAULTS = (
    "couldn't check lease balance",
    "not yet ready",
    "dns discovery failed",
    "waiting for RPC node",
    "failed to obtain certificate",
    "failed to renew certificate",
)

_WRITTEN = [
    *(text for text in MEANINGS if text not in (*AS_WRITTEN, UNSAID)),
    *LEASE_MEANINGS,
    *QUIET_FAULTS,
    DUMP,
    WAITS_ARE_OVER,
    STARTING,
]
KNOWN = re.compile("|".join(map(re.escape, sorted(_WRITTEN, key=len, reverse=True))))


def why_reserving_failed(line: str) -> str:
    """Return the key in `MEANINGS` for a line with `reserving resources`."""
    if " IPs" in line:
        return NO_IPS
    if "insufficient capacity" in line:
        return RESERVING_FAILED
    return CANCELLED if "context canceled" in line else OTHER_FAULT
