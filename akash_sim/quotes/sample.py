"""One provider's bids as arrays: a row for each, the oldest first, and a column for each part."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from akash_sim.model.history import Bid
from akash_sim.model.quote import Rates
from akash_sim.quotes.defaults import BASE
from akash_sim.records import frozen

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]


@frozen(eq=False)
class Sample:
    parts: tuple[str, ...]
    amounts: Array
    prices: Array
    heights: Array

    @classmethod
    def of(cls, bids: Sequence[Bid], always: Iterable[str] = ()) -> "Sample":
        """Lay out bids. The parts `always` get a column even if no bid has them."""
        parts = tuple(sorted({*always, *(part for bid in bids for part, _ in bid.shape)}))
        shapes = ({BASE: 1.0, **dict(bid.shape)} for bid in bids)
        return cls(
            parts,
            np.array([[shape.get(part, 0.0) for part in parts] for shape in shapes]),
            np.array([float(bid.price) for bid in bids]),
            np.array([float(bid.height) for bid in bids]),
        )

    def __len__(self) -> int:
        return len(self.prices)

    def rows(self, chosen: slice | Mask) -> "Sample":
        return Sample(self.parts, self.amounts[chosen], self.prices[chosen], self.heights[chosen])

    def last(self, count: int) -> "Sample":
        return self.rows(slice(max(0, len(self) - count), None))

    @property
    def shapes(self) -> int:
        """How many different shapes of order the bids are on."""
        return len({row.tobytes() for row in self.amounts})

    def as_rates(self, rates: Array, doubt: Array, floor: float, is_sure: bool) -> Rates:
        newest = (self.heights[:, None] * (self.amounts > 0)).max(axis=0)
        return Rates(
            parts=self.parts,
            rates=tuple(rates.tolist()),
            doubt=tuple(map(tuple, doubt.tolist())),
            newest=tuple(map(int, newest)),
            bids=len(self),
            floor=floor,
            floor_is_sure=is_sure,
        )
