"""Findings for what no choice of node can help: limits, IPs, malformed keys and pools."""

import shlex

from akash_sim.diagnose.bid.case import Case
from akash_sim.engine.gpus import has_malformed_ram
from akash_sim.model import reasons
from akash_sim.model.cluster import NoPoolCause, StorageClasses
from akash_sim.model.finding import Code, Finding, Note, as_warnings
from akash_sim.model.gpu import card_names
from akash_sim.model.limits import OutOfBounds
from akash_sim.model.missing import Missing
from akash_sim.model.order import ARCHITECTURES, INTERCONNECT_GROUP, EndpointKind, Order, Unit
from akash_sim.model.quantity import format_bytes_apart
from akash_sim.model.rules import INTERCONNECT_PROVIDER, ProviderRules
from akash_sim.model.wording import counted, listed, ticked, where
from akash_sim.source.text import Span


def too_many_volumes(unit: Unit, rules: ProviderRules) -> Finding:
    return Finding(
        Code.TOO_MANY_VOLUMES,
        f"`{unit.name}` has {len(unit.volumes)} volumes, "
        f"and provider {rules.version} takes at most {rules.max_volumes}",
        unit.origin.profile,
        help=["merge volumes: every kind counts, the root volume too, and no setting lifts this"],
    )


def volume_warnings(orders: tuple[Order, ...], rules: ProviderRules) -> tuple[Finding, ...]:
    """Warn of units with more volumes than any provider takes, as the client accepts them."""
    units = (unit for order in orders for unit in order.units)
    over = (unit for unit in units if len(unit.volumes) > rules.max_volumes)
    return as_warnings(too_many_volumes(unit, rules) for unit in over)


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
    pool = case.provider.cluster.leased_ips
    return Finding(
        Code.NOT_ENOUGH_IPS,
        f"the order wants {counted(reason.asked, 'leased IP')}; the pool has {reason.free} free",
        _leased_ip_span(case.order),
        notes=[_figure_at(None if isinstance(pool, Missing) else pool.span)],
        help=["the operator can enlarge the IP pool; the tenant's ports can share one IP"],
    )


def _leased_ip_span(order: Order) -> Span | None:
    endpoints = (endpoint for unit in order.units for endpoint in unit.endpoints)
    return next(endpoint.span for endpoint in endpoints if endpoint.kind is EndpointKind.LEASED_IP)


def malformed_key(reason: reasons.MalformedGpuKey, case: Case) -> Finding:
    key, span, rules = reason.attribute.key, reason.attribute.span, case.provider.rules
    if key == INTERCONNECT_GROUP:
        message = f"provider {rules.version} cannot place an order with `interconnect`"
        remedy = f"upgrade the provider to {INTERCONNECT_PROVIDER} or later"
        return Finding(Code.PROVIDER_TOO_OLD, message, span, help=[remedy])
    if "/interface/" in key and not rules.gpu_key_details:
        message = f"provider {rules.version} cannot place any GPU key with an `interface`"
        return Finding(Code.PROVIDER_TOO_OLD, message, span, help=["upgrade the provider"])
    remedy = "`model` is a name with no `/`; memory goes in `ram`, and the bus in `interface`"
    if has_malformed_ram(key):
        remedy = "write `ram` in whole gibibytes with the unit, as in `80Gi`"
    return Finding(
        Code.GPU_KEY_MALFORMED,
        "the provider cannot parse this GPU key, so every node fails",
        span,
        notes=[Note("the key is:", [key])],
        help=[remedy],
    )


def invalid_key(reason: reasons.InvalidAttributeKey) -> Finding:
    fault = "occurs twice" if reason.is_repeated else "is not a valid key"
    message = f"this {reason.resource} attribute {fault}, so the provider refuses the whole order"
    remedy = "a key starts with a letter, has letters, digits and `_/.-`, and may end in `*`"
    help = ["keep one of them" if reason.is_repeated else remedy]
    return Finding(Code.INVALID_VALUE, message, reason.attribute.span, help=help)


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
    name, pools = reason.storage_class, case.provider.cluster.pools
    held = None
    if not isinstance(pools, Missing):
        held = f"It has {ticked(sorted(pools))}." if pools else "It has no pools at all."
    cause, remedy = why_no_pool(name, case.provider.cluster.classes)
    return Finding(
        Code.NO_STORAGE_POOL,
        f"the cluster has no storage pool of the class `{name}`",
        _class_span(case.order, name),
        notes=[cause or held],
        help=[remedy],
    )


def why_no_pool(name: str, classes: StorageClasses) -> tuple[str | None, Note | str]:
    needs = (
        "a pool needs a Ceph or local-path StorageClass of that name, labelled "
        "`akash.network=true` and listed in the inventory operator's `cluster_storage`"
    )
    known = classes.known.get(name)
    its_class = f"Its StorageClass{where(known.span if known else None)}"
    match classes.why_no_pool(name):
        case NoPoolCause.NO_SUCH_CLASS:
            return "No StorageClass has that name.", needs
        case NoPoolCause.OTHER_PROVISIONER:
            return f"{its_class} has a provisioner whose size the provider cannot tell.", needs
        case NoPoolCause.NOT_LABELLED:
            command = f"kubectl label storageclass {shlex.quote(name)} akash.network=true"
            return f"{its_class} lacks the label `akash.network=true`.", Note("run:", [command])
        case NoPoolCause.NOT_OFFERED:
            remedy = "add it there, and upgrade the inventory operator's chart"
            return "The inventory operator's `cluster_storage` does not list it.", remedy
        case None:
            return None, needs


def pool_too_small(reason: reasons.PoolTooSmall, case: Case) -> Finding:
    asked, free = format_bytes_apart(reason.asked, reason.free)
    pools = case.provider.cluster.pools
    pool = None if isinstance(pools, Missing) else pools[reason.storage_class].span
    return Finding(
        Code.STORAGE_POOL_FULL,
        f"the order needs {asked} of `{reason.storage_class}`, and the pool has {free} free",
        _class_span(case.order, reason.storage_class),
        notes=["Each replica takes its own copy of a volume.", _figure_at(pool)],
    )


def _class_span(order: Order, name: str) -> Span | None:
    volumes = (volume for unit in order.units for volume in unit.volumes if volume.persistent)
    return next(volume.attributes[0].span for volume in volumes if volume.storage_class == name)


def invalid_interconnect_name(reason: reasons.InvalidInterconnectName) -> Finding:
    attributes = reason.unit.gpu_attributes
    return Finding(
        Code.INTERCONNECT_NAME_INVALID,
        "the name of this interconnect group is not a Kubernetes label value",
        next(attribute.span for attribute in attributes if attribute.key == INTERCONNECT_GROUP),
        help=["use up to 63 letters, digits, `.`, `_` and `-`, with a letter or digit at each end"],
    )


def cluster_too_small(reason: reasons.ClusterTooSmall, case: Case) -> Finding:
    resource = reason.resource
    apart = resource.format_apart if resource else format_bytes_apart
    asked, free = apart(reason.asked, reason.free)
    what = resource.value if resource else "persistent storage"
    message = f"the whole cluster is short of {what}: {asked} asked, {free} free"
    notes = [_figure_at(reason.span)]
    if (total := beyond_even_idle(reason, case)) is not None:
        notes.append(f"It has {apart(reason.asked, total)[1]} in all, so waiting cannot help.")
    return Finding(Code.CLUSTER_TOO_SMALL, message, case.order.span, notes=notes)


def beyond_even_idle(reason: reasons.ClusterTooSmall, case: Case) -> int | None:
    """Return the cluster's total, if that is known and is less than is asked."""
    totals = case.provider.cluster.totals
    if totals is None:
        return None
    supply = totals.supplies.get(reason.resource) if reason.resource else totals.persistent
    total = supply.total if supply else None
    return total if total is not None and total < reason.asked else None


def no_such_card(reason: reasons.NoSuchCard, case: Case) -> Finding:
    totals, need = case.provider.cluster.totals, reason.need
    held = listed(map(str, totals.cards or ()), most=5) if totals else ""
    return Finding(
        Code.CLUSTER_TOO_SMALL,
        f"the whole cluster has no {card_names(need.gpu_keys)}",
        need.unit.gpu_keys[0].span,
        notes=[f"It has {held or 'no GPU'}{where(totals.span if totals else None)}."],
        help=["the tenant can ask for a card that the cluster has"],
    )


def _figure_at(span: Span | None) -> str | None:
    return f"That figure is from {span}." if span else None
