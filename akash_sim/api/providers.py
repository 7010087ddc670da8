"""The calls that take only what is known of a provider."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from typing import Unpack

from akash_sim import checks
from akash_sim.api.options import (
    Choices,
    File,
    PricedOptions,
    ProviderOptions,
    checked_code,
    checked_safety,
    usage,
)
from akash_sim.api.sources import Sources
from akash_sim.api.workbench import Workbench
from akash_sim.checks.attributes import attributes_for, doubts_about
from akash_sim.checks.probes import what_it_sells
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.hardware.stock import Hardware
from akash_sim.diagnose.running.cluster import about_the_cluster
from akash_sim.diagnose.running.pending_pods import tainted_nodes
from akash_sim.fixes.search import Edited, Trial, search
from akash_sim.inputs.provider_file.snapshot import write_snapshot
from akash_sim.model.finding import Finding, InputError, as_warnings
from akash_sim.model.fix import Fix, Safety, Side
from akash_sim.model.gpu_table import built_in_table
from akash_sim.model.missing import Missing
from akash_sim.model.report import AttributesReport, CheckReport, Fixing, InventoryReport
from akash_sim.source.text import Source


def workbench_of(files: Iterable[File], choices: Choices) -> Workbench:
    sources = Sources(files, choices.remote, choices.owner)
    if demands := [each for each in sources.inputs if each.kind.is_order]:
        message = f"`{demands[0].name}` holds {demands[0].kind.value}, and nothing of a provider"
        raise usage(message, "`akash-sim order` shows the orders in it")
    if not sources.about_provider:
        raise sources.lacking(usage("no provider file is given"))
    return Workbench(sources, choices)


def inventory(*files: File, **options: Unpack[ProviderOptions]) -> InventoryReport:
    """What the provider believes that it has. Raises `InputError`."""
    choices = Choices(**options)
    workbench = workbench_of(files, choices)
    known = workbench.known({})
    provider, table = known.provider, known.table
    own_table = None if table is built_in_table() else table
    return InventoryReport(
        provider=provider,
        findings=as_warnings(
            about_the_cluster(known.hardware, [*workbench.sources.findings, *known.findings])
        ),
        assumptions=tuple(assumptions.about_provider(provider, choices.idle)),
        sources=workbench.sources.consulted,
        gpu_table=table,
        snapshot=partial(write_snapshot, known.facts, provider, own_table, choices.idle),
    )


def attributes(*files: File, **options: Unpack[ProviderOptions]) -> AttributesReport:
    """The attributes that the hardware in `files` should advertise. Raises `InputError`."""
    workbench = workbench_of(files, Choices(**options))
    known = workbench.known({})
    provider = known.provider
    has_nodes = not isinstance(provider.cluster.nodes, Missing)
    if not (has_nodes or provider.hosts or provider.cluster.totals):
        remedy = "give the gRPC status, `kubectl describe nodes` or `lspci -nn`, or pass `--kube`"
        raise workbench.sources.lacking(usage("no input shows any hardware", remedy))
    shown = Hardware(provider, known.table)
    findings = [
        *doubts_about(shown),
        *about_the_cluster(known.hardware, [*workbench.sources.findings, *known.findings]),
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
    choices, safety = Choices(**options), checked_safety(fix, unsafe_fixes)
    ignored = frozenset(map(checked_code, [ignore] if isinstance(ignore, str) else ignore))
    workbench = workbench_of(files, choices)

    def findings_of(edited: Edited, registered: Source | None) -> list[Finding]:
        known = workbench.known(edited, registered=registered)
        known.require_one_provider()
        read = [finding for each in workbench.inputs(edited) for finding in each.findings]
        about = about_the_cluster(
            known.hardware, [*workbench.sources.failures, *read, *known.findings]
        )
        about += tainted_nodes(known.provider)
        return checks.run_checks(
            Hardware(known.provider, known.table), known.facts, about, audit_ready
        )

    def tested_fix(level: Safety, only: Source | None) -> Fix | None:
        def trial(edited: Edited) -> Trial | None:
            try:
                found = findings_of(edited, workbench.editable({}, only).attributes)
            except InputError:
                return None
            heeded = [each for each in found if each.code not in ignored]
            return checks.trial_of(heeded, workbench.editable(edited, only))

        start = trial({})
        return search(trial, start, [Side.OPERATOR], level) if start else None

    fixing = None
    registered = workbench.editable({}).attributes if after_upgrade else None
    if fix is not None:
        file = workbench.to_fix(fix)
        applied, registered = tested_fix(safety, file), workbench.editable({}, file).attributes
        awaits_upgrade = workbench.known({}, registered=registered) is not workbench.known({})
        if applied:
            workbench.save(applied)
            registered = registered and applied.edited[file]
        fixing = Fixing(file.name, applied, awaits_upgrade)

    found, known = findings_of({}, registered), workbench.known({}, registered=registered)
    heeded = tuple(each for each in found if each.code not in ignored)
    levels = Safety if any(each.proposals for each in heeded) else ()
    by_diff: dict[str, Fix] = {}
    for offered in filter(None, (tested_fix(level, None) for level in levels)):
        by_diff.setdefault(offered.diff, workbench.with_its_file(offered))
    shown = Hardware(known.provider, known.table)
    return CheckReport(
        findings=heeded,
        fixes=tuple(by_diff.values()),
        probes=tuple(what_it_sells(shown)),
        strict=strict,
        ignored=len(found) - len(heeded),
        assumptions=tuple(assumptions.about_settings(known.provider)),
        not_checked=tuple(checks.not_checked(shown)),
        provider=known.provider,
        sources=workbench.sources.consulted,
        fixing=fixing,
    )
