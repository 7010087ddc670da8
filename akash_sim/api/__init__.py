"""Files in, reports out: all that the command line can do.

The modules that are not imported here are slow to import, so `akash_sim` does that on first use.
"""

from akash_sim.api.bids import bid, order
from akash_sim.api.options import checked_code
from akash_sim.api.providers import attributes, check, inventory
from akash_sim.diagnose.catalogue import CATALOGUE
from akash_sim.model.report import ExplainReport

__all__ = ["attributes", "bid", "check", "explain", "inventory", "order"]


def explain(code: str | None = None) -> ExplainReport:
    """What a finding's code means, or what they all do. Raises `InputError`."""
    entries = CATALOGUE.values() if code is None else [CATALOGUE[checked_code(code)]]
    return ExplainReport(tuple(entries))
