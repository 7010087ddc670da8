"""What one round of `watch` answers."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum

from attrs import field

from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Finding, Report
from akash_sim.model.report import LiveSource
from akash_sim.records import frozen

NO_CAUSE, UNREAD = "none", "unread"
# Every verdict with each cause that it can have.
OUTCOMES = (
    (Verdict.BID, NO_CAUSE),
    *((verdict, gate.value) for verdict in (Verdict.DECLINE, Verdict.UNKNOWN) for gate in Gate),
    (Verdict.UNKNOWN, UNREAD),
)


class ChangeKind(StrEnum):
    """What has changed between two rounds."""

    FOUND = "found"  # a finding has come
    GONE = "gone"
    DOWN = "down"  # a source fails
    UP = "up"
    MISSED = "missed"  # an order should have had a bid, and had none
    RESUMED = "resumed"  # the first bid after a miss
    MISJUDGED = "misjudged"  # the provider has bid otherwise than predicted


class Predicted(StrEnum):
    """What was predicted of an order on which the provider then bid."""

    THAT_BID = "that-bid"
    OTHER_PRICE = "other-price"
    DECLINE = "decline"
    NOTHING = "nothing"


@frozen
class WatchChange:
    """One thing that is new in a round, and the command that explains it."""

    kind: ChangeKind
    text: str
    command: str | None = None


@frozen(kw_only=True)
class BidTally:
    """The orders and the provider's bids since the first round."""

    orders: Counter[tuple[Verdict, str]] = field(factory=Counter)  # by verdict and cause
    bids: Counter[Predicted] = field(factory=Counter)
    missed: int = 0
    missed_in_a_row: int = 0


@frozen(kw_only=True)
class WatchReport(Report):
    """How the provider stands after a round of `watch`, and what has changed in that round."""

    number: int  # of the round, from 1
    finished: datetime
    owner: str | None
    changes: tuple[WatchChange, ...]
    findings: tuple[Finding, ...]
    sellable: Mapping[str, bool]  # by offer; one that is in doubt is left out
    sources_up: Mapping[LiveSource, bool]
    tally: BidTally
    bids_covered: int | None  # by the wallet
    rpc_block_age: float | None  # seconds
    assumptions: tuple[str, ...]
    not_checked: tuple[str, ...]
