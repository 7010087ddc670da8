"""Storage attributes against the pools, both ways."""

from collections.abc import Iterator

from attrs import evolve

from akash_sim.diagnose.bid.capacity import why_no_pool
from akash_sim.diagnose.bid.storage import incomplete_slot, plan_slots
from akash_sim.diagnose.hardware.stock import claimed_classes, classes_for_sale, offers_class
from akash_sim.fixes.operator import finishing
from akash_sim.model.attributes import RAM_CLASS, Attribute, slot_for_class, storage_slots, unmet
from akash_sim.model.finding import Code, Finding, Severity, attributes_to_write
from akash_sim.model.missing import Missing
from akash_sim.model.order import PERSISTENT_CLASSES
from akash_sim.model.provider import Provider
from akash_sim.model.wording import ticked

_CLASSES = (*PERSISTENT_CLASSES, RAM_CLASS)


def check_storage(provider: Provider) -> Iterator[Finding]:
    if isinstance(provider.attributes, Missing):
        return
    claimed = claimed_classes(provider)
    names = [name for name in _CLASSES if name in claimed or name in classes_for_sale(provider)]
    slots = storage_slots(provider.attributes).values()
    kinds = {name: slot_for_class(name) for name in names}
    unsold = {
        name: kind for name, kind in kinds.items() if all(unmet(kind, slot) for slot in slots)
    }
    plans = plan_slots(unsold.values(), provider.attributes)

    for name, attribute in claimed.items():
        if name not in _CLASSES:
            message = "no SDL can ask for this storage class"
            remedy = f"the classes are {ticked(_CLASSES)}"
            yield Finding(Code.STORAGE_UNSOLD, message, attribute.span, help=[remedy])
        elif offers_class(name, provider) is False:
            yield _without_pool(name, attribute, provider)
            unsold.pop(name, None)

    for name, kind in unsold.items():
        plan = plans[kind]
        finding = (
            incomplete_slot(plan) if plan.begun else _unsold(name, plan.added, name in claimed)
        )
        yield evolve(finding, proposals=tuple(finishing(plan, provider)))


def _without_pool(name: str, attribute: Attribute, provider: Provider) -> Finding:
    pools = provider.cluster.pools
    if not isinstance(pools, Missing) and name in pools:
        return Finding(
            Code.STORAGE_NOT_MOUNTED,
            f"`{name}` is advertised and has a pool, but no node mounts it",
            attribute.span,
            help=["list it in the inventory operator's `cluster_storage`"],
        )
    cause, remedy = why_no_pool(name, provider.cluster.classes)
    message = f"`{name}` is advertised, but the cluster has no pool of that class"
    return Finding(Code.NO_STORAGE_POOL, message, attribute.span, notes=[cause], help=[remedy])


def _unsold(name: str, keys: tuple[Attribute, ...], is_claimed: bool) -> Finding:
    message = f"the cluster has `{name}` storage, and the provider does not advertise it"
    if is_claimed:
        message = f"the slot of `{name}` has a `persistent` that no volume of that class has"
    return Finding(
        Code.STORAGE_UNSOLD,
        message,
        severity=Severity.ERROR if is_claimed else Severity.WARNING,
        help=[attributes_to_write("add under `attributes`:", keys)],
    )
