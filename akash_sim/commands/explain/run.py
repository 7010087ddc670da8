"""The call for the catalogue of findings."""

from akash_sim.diagnose.catalogue import CATALOGUE
from akash_sim.loading.options import checked_code
from akash_sim.model.report import ExplainReport


def explain(code: str | None = None) -> ExplainReport:
    """What a finding's code means, or what they all do. Raises `InputError`."""
    entries = CATALOGUE.values() if code is None else [CATALOGUE[checked_code(code)]]
    return ExplainReport(tuple(entries))
