"""What a provider needs of the chain to bid at all: money, and an RPC node that keeps up."""

from collections.abc import Mapping

from attrs import field

from akash_sim.model.report import Outcomes
from akash_sim.records import frozen

# Ten blocks. By then many a tenant has chosen among the bids that came in time.
STALE_SECONDS = 60


@frozen
class Tip:
    """The newest block that a node has."""

    height: int
    age: float  # seconds, by this machine's clock
    is_catching_up: bool = False

    @property
    def is_stale(self) -> bool:
        return self.is_catching_up or self.age > STALE_SECONDS


@frozen(kw_only=True)
class Vitals:
    """The wallet and the nodes. None is what was not asked, or did not answer."""

    balances: Mapping[str, int] | None = None  # by denomination
    chain: Tip | None = None  # of the REST node that akash-sim asks
    rpc: Tip | None = None  # of the node that the provider uses
    outcomes: Outcomes = field(factory=dict)
    unasked: tuple[str, ...] = ()  # what is not checked, and how to have it checked
