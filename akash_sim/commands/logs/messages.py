"""The messages that tell of an order, and what each means for it."""

import re
from enum import Enum, IntEnum, auto

from akash_sim.commands.logs.report import Fate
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


Meaning = Stage | Gate | Fate | Other

WANTED = "unable to fulfill: incompatible attributes for resources requirements"
REQUESTED = "reservation requested"
RESERVED = "Reservation fulfilled"
NO_ROOM = "insufficient capacity for reservation"
RESERVING_FAILED = "reserving resources"
WON = "lease won"
DUMP = "cluster resources"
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
    "bid complete": Stage.BID,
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
    "bid failed": Gate.CHAIN_BID,
    RESERVING_FAILED: Gate.CAPACITY,
    NO_IPS: Gate.LEASED_IPS,
    OTHER_FAULT: Other.DECLINED,
    CANCELLED: Other.ENDED,  # the provider is stopping, and no answer came
    "declined to bid": Other.DECLINED,
    "failure during checking should bid": Other.DECLINED,
    WON: Fate.WON,
    "lease lost": Fate.LOST,
    "order closed": Fate.CLOSED,
    "bid timeout, closing bid": Fate.TIMED_OUT,
    "unreserving reservation": Other.ENDED,
    "shutting down": Other.ENDED,
}
WITH_AN_ERROR = (
    "unable to fulfill: group validation error",
    "failure during checking should bid",
    "error calculating price",
    "bid failed",
    NO_IPS,
    OTHER_FAULT,
)
ENDINGS = frozenset(
    text for text, means in MEANINGS.items() if means is Other.ENDED or isinstance(means, Fate)
)
# A scan must check or keep the data of these as it passes them.
NEED_A_LOOK = frozenset({REQUESTED, WANTED, RESERVED, NO_ROOM, RESERVING_FAILED})
# Other parts of the provider log these too, with no order.
MAY_NAME_NO_ORDER = frozenset(
    {"shutting down", WON, "order closed", "insufficient number of IP addresses available"}
)
# `reservation requested` shows only the units of an order.
NEED_THE_WHOLE_ORDER = (Gate.PROVIDER_ATTRIBUTES, Gate.ORDER_ATTRIBUTES, Gate.AUDITORS)

_WRITTEN = [DUMP, *(text for text in MEANINGS if text not in AS_WRITTEN)]
KNOWN = re.compile("|".join(map(re.escape, sorted(_WRITTEN, key=len, reverse=True))))


def why_reserving_failed(line: str) -> str:
    """Return the key in `MEANINGS` for a line with `reserving resources`."""
    if " IPs" in line:
        return NO_IPS
    if "insufficient capacity" in line:
        return RESERVING_FAILED
    return CANCELLED if "context canceled" in line else OTHER_FAULT
