"""Running every check on a provider, and testing fixes for what they find."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from os import PathLike
from typing import Unpack

from akash_sim.commands.check import checks
from akash_sim.commands.check.probes import small_orders, unexplained_declines, what_it_sells
from akash_sim.commands.check.report import CheckReport, Probe
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.running.vitals import about_vitals
from akash_sim.fixes.search import FixSearch, Trial, about_the_search, fix_file
from akash_sim.loading.inputs import LoadedInputs, load_provider
from akash_sim.loading.newest import under_the_newest
from akash_sim.loading.options import (
    File,
    Options,
    PricedOptions,
    checked_codes,
    checked_safety,
)
from akash_sim.model.finding import Finding, InputError, Severity, gravest_first
from akash_sim.model.fix import Fix, Safety, Side
from akash_sim.model.vitals import Vitals


def check(
    *files: File,
    strict: bool = False,
    ignore: Iterable[str] = (),
    audit_ready: bool = False,
    after_upgrade: bool = False,
    fix: str | PathLike[str] | None = None,
    unsafe_fixes: bool = False,
    **options: Unpack[PricedOptions],
) -> CheckReport:
    """Check whether the provider is ready to earn.

    `fix` is a file to edit first. With `after_upgrade`, the attributes in the Helm values beat
    those on the chain. Raises `InputError`.
    """
    safety = checked_safety(fix, unsafe_fixes)
    ignored = checked_codes(ignore)
    loaded = load_provider(files, Options(**options))

    def evaluate(candidate: LoadedInputs) -> Trial:
        found = checks.run_checks(candidate, audit_ready)
        return checks.trial_of([finding for finding in found if finding.code not in ignored])

    fixing = None
    if fix is not None:
        fixing, loaded = fix_file(loaded, fix, evaluate, safety)
    if after_upgrade:
        loaded = loaded.upgraded

    vitals, hardware = _vitals(loaded), loaded.merged.hardware
    found, probes = examine(loaded, vitals, audit_ready)
    heeded = tuple(finding for finding in gravest_first(found) if finding.code not in ignored)
    mendable = sum(bool(finding.proposals) for finding in heeded)
    return CheckReport(
        findings=heeded,
        fixes=_fixes(loaded.upgraded, evaluate) if mendable else (),
        probes=probes,
        strict=strict,
        ignored=len(found) - len(heeded),
        assumptions=tuple(assumptions.about_settings(hardware.provider)),
        not_checked=(*checks.not_checked(hardware, vitals), *about_the_search(mendable)),
        provider=loaded.with_origin(hardware.provider),
        sources=loaded.sources,
        fixing=fixing,
    )


def examine(
    loaded: LoadedInputs, vitals: Vitals | None, audit_ready: bool
) -> tuple[list[Finding], tuple[Probe, ...]]:
    """Return all that is found, and the small orders that were tried. Raises `InputError`."""
    found, hardware = checks.run_checks(loaded, audit_ready), loaded.merged.hardware
    probes = tuple(what_it_sells(hardware))
    if all(finding.severity is not Severity.ERROR for finding in found):
        found += unexplained_declines(probes, hardware.provider)
    found += under_the_newest(loaded, small_orders(hardware), Severity.NOTE)
    return [*(about_vitals(vitals, hardware.provider) if vitals else ()), *found], probes


def _vitals(loaded: LoadedInputs) -> Vitals | None:
    if not loaded.options.remote.live:
        return None

    from akash_sim.loading.vitals import read_vitals, rpc_node_in  # httpx is slow to import

    owner = loaded.simulation().provider.owner
    return read_vitals(loaded.options.remote, owner, rpc_node_in(loaded.merged.facts))


def _fixes(loaded: LoadedInputs, evaluate: Callable[[LoadedInputs], Trial]) -> tuple[Fix, ...]:
    """Return the best fix at each level of safety, unless a safer level has the same."""
    by_diff: dict[str, Fix] = {}
    with suppress(InputError):
        search = FixSearch(loaded, evaluate, evaluate(loaded), [Side.OPERATOR])
        for fix in filter(None, map(search.fix, Safety)):
            by_diff.setdefault(fix.diff, fix)
    return tuple(by_diff.values())
