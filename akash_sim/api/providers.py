"""The calls that take only what is known of a provider."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from os import PathLike
from typing import Unpack

from akash_sim import checks
from akash_sim.checks.attributes import attributes_for, doubts_about
from akash_sim.checks.probes import what_it_sells
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.hardware.stock import Hardware
from akash_sim.diagnose.running.cluster import about_the_cluster
from akash_sim.fixes.search import FixSearch, Trial, fix_file
from akash_sim.inputs.provider_file.snapshot import write_snapshot
from akash_sim.loading.inputs import LoadedInputs, load_provider
from akash_sim.loading.options import (
    File,
    Options,
    PricedOptions,
    ProviderOptions,
    checked_code,
    checked_safety,
)
from akash_sim.model.finding import InputError, as_warnings, usage
from akash_sim.model.fix import Fix, Safety, Side
from akash_sim.model.gpu_table import built_in_table
from akash_sim.model.missing import Missing
from akash_sim.model.report import AttributesReport, CheckReport, InventoryReport


def inventory(*files: File, **options: Unpack[ProviderOptions]) -> InventoryReport:
    """What the provider believes that it has. Raises `InputError`."""
    loaded = load_provider(files, Options(**options))
    known, idle = loaded.merged, loaded.options.idle
    provider, table = known.provider, known.table
    own_table = None if table is built_in_table() else table
    return InventoryReport(
        provider=provider,
        findings=as_warnings(
            about_the_cluster(known.hardware, [*loaded.findings, *known.findings])
        ),
        assumptions=tuple(assumptions.about_provider(provider, idle)),
        sources=loaded.sources,
        gpu_table=table,
        snapshot=partial(write_snapshot, known.facts, provider, own_table, idle),
    )


def attributes(*files: File, **options: Unpack[ProviderOptions]) -> AttributesReport:
    """The attributes that the hardware in `files` should advertise. Raises `InputError`."""
    loaded = load_provider(files, Options(**options))
    known = loaded.merged
    provider = known.provider
    has_nodes = not isinstance(provider.cluster.nodes, Missing)
    if not (has_nodes or provider.hosts or provider.cluster.totals):
        remedy = "give the gRPC status, `kubectl describe nodes` or `lspci -nn`, or pass `--kube`"
        raise loaded.lacking(usage("no input shows any hardware", remedy))
    shown = Hardware(provider, known.table)
    findings = [
        *doubts_about(shown),
        *about_the_cluster(known.hardware, [*loaded.findings, *known.findings]),
    ]
    return AttributesReport(attributes=attributes_for(shown), findings=as_warnings(findings))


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
    """Is the provider ready to earn?

    `fix` is a file to edit first. With `after_upgrade`, the attributes in the Helm values beat
    those on the chain. Raises `InputError`.
    """
    safety = checked_safety(fix, unsafe_fixes)
    ignored = frozenset(map(checked_code, [ignore] if isinstance(ignore, str) else ignore))
    loaded = load_provider(files, Options(**options))

    def evaluate(candidate: LoadedInputs) -> Trial:
        found = checks.run_checks(candidate, audit_ready)
        return checks.trial_of([finding for finding in found if finding.code not in ignored])

    fixing = None
    if after_upgrade:
        loaded = loaded.upgraded
    if fix is not None:
        fixing, loaded = fix_file(loaded, fix, evaluate, safety)

    found, hardware = checks.run_checks(loaded, audit_ready), loaded.merged.hardware
    heeded = tuple(finding for finding in found if finding.code not in ignored)
    has_proposals = any(finding.proposals for finding in heeded)
    return CheckReport(
        findings=heeded,
        fixes=_fixes(loaded.upgraded, evaluate) if has_proposals else (),
        probes=tuple(what_it_sells(hardware)),
        strict=strict,
        ignored=len(found) - len(heeded),
        assumptions=tuple(assumptions.about_settings(hardware.provider)),
        not_checked=tuple(checks.not_checked(hardware)),
        provider=hardware.provider,
        sources=loaded.sources,
        fixing=fixing,
    )


def _fixes(loaded: LoadedInputs, evaluate: Callable[[LoadedInputs], Trial]) -> tuple[Fix, ...]:
    """Return the best fix at each level of safety, unless a safer level has the same."""
    by_diff: dict[str, Fix] = {}
    with suppress(InputError):
        search = FixSearch(loaded, evaluate, evaluate(loaded), [Side.OPERATOR])
        for fix in filter(None, map(search.fix, Safety)):
            by_diff.setdefault(fix.diff, fix)
    return tuple(by_diff.values())
