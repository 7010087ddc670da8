"""A decision's reasons, worded as findings: one for each cause, however many gates it fails."""

from typing import assert_never

from akash_sim.diagnose import bid
from akash_sim.diagnose.bid.case import Case, root_causes
from akash_sim.diagnose.bid.summary import failure_message, headline
from akash_sim.diagnose.hardware import nodes, spelling
from akash_sim.diagnose.hardware.spelling import Slip
from akash_sim.diagnose.running.pending_pods import will_not_run
from akash_sim.model import reasons
from akash_sim.model.finding import Finding, Severity, gravest_first
from akash_sim.model.gpu import model_in
from akash_sim.model.limits import OutOfBounds
from akash_sim.model.missing import Missing
from akash_sim.model.provider import DoesNotStart, ScriptNotDecoded
from akash_sim.model.report import GroupReport


def diagnose(case: Case) -> GroupReport:
    decision = case.decision
    found = [finding for reason in root_causes(case) for finding in findings_for(reason, case)]
    found += _spelling_warnings(case, already=found)
    if not decision.stopped_at:
        found += will_not_run(case)
    price = decision.price
    return GroupReport(
        decision=decision,
        headline=headline(case),
        findings=tuple(gravest_first(found)),
        failure_message=failure_message(decision),
        usd_per_month=price.usd_per_month(case.provider.akt_usd) if price else None,
    )


def _spelling_warnings(case: Case, already: list[Finding]) -> list[Finding]:
    """Warn of keys and labels of the order's models that lack the `ram` token and stop nothing."""
    models = {model_in(key.key) for unit in case.order.units for key in unit.gpu_keys}
    written = {key for finding in already for key in finding.keys_to_write}
    mistakes = [
        mistake
        for mistake in spelling.mistakes_in(case.advertised, case.hardware)
        if mistake.key.model in models
        and mistake.slip is Slip.RAM_TOKEN
        and mistake.meant.key not in written
    ]
    warnings = [spelling.misspelt(alike, Severity.WARNING) for alike in spelling.by_cause(mistakes)]
    return [*warnings, *nodes.label_warnings(case.provider, models)]


def findings_for(reason: reasons.Reason, case: Case) -> list[Finding]:
    match reason:
        case reasons.AttributeUnmet():
            return [bid.attributes.attribute_unmet(reason, case)]
        case reasons.OrderAttributeUnmet():
            return [bid.attributes.order_attribute_unmet(reason, case)]
        case reasons.GpuNotAdvertised(unit):
            return [bid.gpus.gpu_not_advertised(unit, case)]
        case reasons.VolumeNotAdvertised():
            return [bid.storage.volume_not_advertised(reason, case)]
        case reasons.NotSigned():
            return [bid.attributes.not_signed(reason, case)]
        case reasons.TooManyVolumes(unit):
            return [bid.capacity.too_many_volumes(unit, case.provider.rules)]
        case OutOfBounds():
            return [bid.capacity.out_of_bounds(reason, case)]
        case reasons.InvalidAttributeKey():
            return [bid.capacity.invalid_key(reason)]
        case reasons.IpOperatorOff():
            return [bid.capacity.ip_operator_off(case)]
        case reasons.NotEnoughIps():
            return [bid.capacity.not_enough_ips(reason, case)]
        case reasons.MalformedGpuKey():
            findings = bid.gpus.about_memory_size(reason, case)
            return findings or [bid.capacity.malformed_key(reason, case)]
        case reasons.InvalidArchitecture():
            return [bid.capacity.invalid_architecture(reason, case)]
        case reasons.VolumeWithoutClass():
            return [bid.capacity.volume_without_class(reason)]
        case reasons.NoPool():
            return [bid.capacity.no_pool(reason, case)]
        case reasons.PoolTooSmall():
            return [bid.capacity.pool_too_small(reason, case)]
        case reasons.InvalidInterconnectName():
            return [bid.capacity.invalid_interconnect_name(reason)]
        case reasons.ClusterTooSmall():
            return [bid.capacity.cluster_too_small(reason, case)]
        case reasons.NoSuchCard():
            return [bid.capacity.no_such_card(reason, case)]
        case reasons.Unplaced():
            first = next(root for root in root_causes(case) if isinstance(root, reasons.Unplaced))
            return [bid.placement.unplaced(reason, case, in_full=reason is first)]
        case reasons.AboveCeiling():
            return [bid.prices.above_ceiling(reason, case)]
        case DoesNotStart():
            return [bid.prices.does_not_start(reason)]
        case ScriptNotDecoded():
            return [bid.prices.script_not_decoded(reason)]
        case reasons.OwnOrder():
            return [bid.prices.own_order(case.order.span)]
        case reasons.NoStorageScale(name, volume):
            span = volume.attributes[0].span if volume.attributes else volume.span
            return [bid.prices.no_storage_scale(name, span)]
        case reasons.BadPrice():
            return [bid.prices.bad_price(reason)]
        case reasons.ScriptFailed(result):
            return [bid.prices.script_failed(result)]
        case reasons.UnreadableRate(rate):
            return [bid.prices.unreadable_rate(rate)]
        case reasons.DebugOutput(setting):
            return [bid.prices.debug_output(setting.span)]
        case reasons.DenomNotSupported():
            return [bid.prices.denom_not_supported(reason, case)]
        case reasons.WindowTooShort():
            return [bid.prices.window_too_short(reason, case)]
        case reasons.WindowOutOfBounds():
            return [bid.prices.window_out_of_bounds(reason)]
        case reasons.DepositRefused():
            return [bid.prices.deposit_refused(reason)]
        case Missing():
            return [bid.unknowns.missing_fact(reason, case)]
        case reasons.NodesInDoubt():
            return [bid.unknowns.nodes_in_doubt(reason, case)]
        case reasons.NodeOrderVaries():
            return [bid.unknowns.node_order_varies(case)]
        case reasons.DependsOnCard():
            return []  # the capacity gate has said why no card was chosen
        case _:
            assert_never(reason)
