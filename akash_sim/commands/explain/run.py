"""The call for the catalogue of findings."""

from akash_sim.diagnose.catalogue import CATALOGUE, Explanation
from akash_sim.loading.options import checked_code
from akash_sim.model.finding import Report
from akash_sim.records import frozen


@frozen
class ExplainReport(Report):
    """What `explain` answers."""

    explanations: tuple[Explanation, ...]


def explain(code: str | None = None) -> ExplainReport:
    """Return what a finding's code means, or what they all do. Raises `InputError`."""
    entries = CATALOGUE.values() if code is None else [CATALOGUE[checked_code(code)]]
    return ExplainReport(tuple(entries))
