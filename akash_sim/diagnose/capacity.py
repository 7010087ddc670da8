"""Findings for what no choice of node can help: limits, IPs, malformed keys and pools."""

from akash_sim.diagnose.case import Case
from akash_sim.model import reasons
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.limits import OutOfBounds
from akash_sim.model.missing import Missing
from akash_sim.model.order import ARCHITECTURES, INTERCONNECT_GROUP, EndpointKind, Order, Unit
from akash_sim.model.quantity import format_bytes_apart
from akash_sim.model.rules import INTERCONNECT_PROVIDER, ProviderRules
from akash_sim.model.wording import counted, ticked
from akash_sim.source.text import Span


def too_many_volumes(
    unit: Unit, rules: ProviderRules, severity: Severity = Severity.ERROR
) -> Finding:
    return Finding(
        Code.TOO_MANY_VOLUMES,
        f"`{unit.name}` has {len(unit.volumes)} volumes, "
        f"and provider {rules.version} takes at most {rules.max_volumes}",
        unit.origin.profile,
        severity=severity,
        help=["merge volumes: every kind counts, the root volume too, and no setting lifts this"],
    )


def volume_warnings(orders: tuple[Order, ...], rules: ProviderRules) -> list[Finding]:
    """For an SDL on its own: the client accepts what no provider will bid on."""
    units = (unit for order in orders for unit in order.units)
    over = (unit for unit in units if len(unit.volumes) > rules.max_volumes)
    return [too_many_volumes(unit, rules, Severity.WARNING) for unit in over]


def out_of_bounds(bound: OutOfBounds, case: Case) -> Finding:
    limits = f"That is a limit of provider {case.provider.rules.version}."
    return Finding(Code.OUT_OF_BOUNDS, str(bound), bound.span, notes=[limits])


def ip_operator_off(case: Case) -> Finding:
    return Finding(
        Code.IP_OPERATOR_OFF,
        "a leased IP is wanted, and the IP operator is off",
        _leased_ip_span(case.order),
        notes=[Note("the logged error is:", ["inventory error: no leased IPs available"])],
        help=["an operator with an IP pool sets `ipoperator: true`; the chart's default is false"],
    )


def not_enough_ips(reason: reasons.NotEnoughIps, case: Case) -> Finding:
    return Finding(
        Code.NOT_ENOUGH_IPS,
        f"the order wants {counted(reason.asked, 'leased IP')}; the pool has {reason.free} free",
        _leased_ip_span(case.order),
        help=["the operator can enlarge the IP pool; the tenant's ports can share one IP"],
    )


def _leased_ip_span(order: Order) -> Span | None:
    endpoints = (endpoint for unit in order.units for endpoint in unit.endpoints)
    return next(each.span for each in endpoints if each.kind is EndpointKind.LEASED_IP)


def malformed_key(reason: reasons.MalformedGpuKey, case: Case) -> Finding:
    key, span, rules = reason.attribute.key, reason.attribute.span, case.provider.rules
    if key == INTERCONNECT_GROUP:
        message = f"provider {rules.version} cannot place an order with `interconnect`"
        remedy = f"upgrade the provider to {INTERCONNECT_PROVIDER} or later"
        return Finding(Code.PROVIDER_TOO_OLD, message, span, help=[remedy])
    if "/interface/" in key and not rules.gpu_key_details:
        message = f"provider {rules.version} cannot place any GPU key with an `interface`"
        return Finding(Code.PROVIDER_TOO_OLD, message, span, help=["upgrade the provider"])
    return Finding(
        Code.GPU_KEY_MALFORMED,
        "the provider cannot parse this GPU key, so every node fails",
        span,
        notes=[Note("the key is:", [key])],
        help=["`model` is a name with no `/`; memory goes in `ram`, and the bus in `interface`"],
    )


def invalid_architecture(reason: reasons.InvalidArchitecture, case: Case) -> Finding:
    return Finding(
        Code.CPU_ARCH_INVALID,
        f"provider {case.provider.rules.version} knows no such `arch`, so every node fails",
        reason.attribute.span,
        help=[f"write {ticked(ARCHITECTURES, 'or')}"],
    )


def volume_without_class(reason: reasons.VolumeWithoutClass) -> Finding:
    return Finding(
        Code.VOLUME_WITHOUT_CLASS,
        f"the persistent volume `{reason.volume.name}` has no class that a provider can place",
        reason.volume.attributes[0].span,
        help=["write `persistent: true`, and a `class` such as `beta3`"],
    )


def no_pool(reason: reasons.NoPool, case: Case) -> Finding:
    pools = case.provider.cluster.pools
    held = [] if isinstance(pools, Missing) else sorted(pools)
    return Finding(
        Code.NO_STORAGE_POOL,
        f"the cluster has no storage pool of the class `{reason.storage_class}`",
        _class_span(case.order, reason.storage_class),
        notes=[f"It has {ticked(held)}." if held else "It has no pools at all."],
        help=[
            "a pool needs a Ceph or local-path StorageClass of that name, labelled "
            "`akash.network=true` and listed in the inventory operator's `cluster_storage`"
        ],
    )


def pool_too_small(reason: reasons.PoolTooSmall, case: Case) -> Finding:
    asked, free = format_bytes_apart(reason.asked, reason.free)
    return Finding(
        Code.STORAGE_POOL_FULL,
        f"the order needs {asked} of `{reason.storage_class}`, and the pool has {free} free",
        _class_span(case.order, reason.storage_class),
        notes=["Each replica takes its own copy of a volume."],
    )


def _class_span(order: Order, storage_class: str) -> Span | None:
    volumes = (volume for unit in order.units for volume in unit.volumes if volume.persistent)
    return next(each.attributes[0].span for each in volumes if each.storage_class == storage_class)


def invalid_interconnect_name(reason: reasons.InvalidInterconnectName) -> Finding:
    attribute = next(each for each in reason.unit.gpu_attributes if each.key == INTERCONNECT_GROUP)
    return Finding(
        Code.INTERCONNECT_NAME_INVALID,
        "the name of this interconnect group is not a Kubernetes label value",
        attribute.span,
        help=["use up to 63 letters, digits, `.`, `_` and `-`, with a letter or digit at each end"],
    )


def cluster_too_small(reason: reasons.ClusterTooSmall, case: Case) -> Finding:
    asked, free = reason.resource.format_apart(reason.asked, reason.free)
    message = f"all nodes together are short of {reason.resource.value}: {asked} asked, {free} free"
    return Finding(Code.CLUSTER_TOO_SMALL, message, case.order.span)
