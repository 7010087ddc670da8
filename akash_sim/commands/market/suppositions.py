"""What an operator could bring about that is no edit to a file. Each is supposed, and simulated."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial

from attrs import evolve, field

from akash_sim.diagnose.bid.blockers import Blocker
from akash_sim.model import reasons
from akash_sim.model.attributes import STORAGE_CAPABILITY, Attribute, storage_slots
from akash_sim.model.cluster import StorageClasses, Supply
from akash_sim.model.finding import Code
from akash_sim.model.missing import Missing
from akash_sim.model.order import CONSOLE_AUDITOR
from akash_sim.model.provider import Provider, Rate, StockScript
from akash_sim.records import frozen

_PRICE_CUTS = (10, 25, 50)  # percent


@frozen
class SupposedChange:
    title: str
    applied_to: Callable[[Provider], Provider] = field(eq=False)
    goes_with_others: bool = True


def suppositions_for(blocker: Blocker, provider: Provider) -> Iterator[SupposedChange]:
    """None claims a place, or a card, that the provider does not have."""
    match blocker.reason:
        case reasons.NotSigned(_, unsigned):
            for auditor in unsigned:
                yield SupposedChange(_an_audit_by(auditor), partial(_signed, auditor))
        case reasons.VolumeNotAdvertised(_, volume) if volume.persistent and volume.storage_class:
            yield from _a_new_class(volume.storage_class, provider)
        case reasons.NoPool(name):
            yield from _a_new_class(name, provider)
        case reasons.IpOperatorOff() if isinstance(provider.cluster.leased_ips, Missing):
            yield SupposedChange("set up leased IPs", partial(evolve, ip_operator=True))
        case reasons.AboveCeiling() if isinstance(provider.pricing, StockScript):
            for percent in _PRICE_CUTS:
                title = f"lower every `price_target_*` by {percent}%"
                yield SupposedChange(title, partial(_cheaper, percent), goes_with_others=False)
        case _ if blocker.finding.code in (Code.NODES_BUSY, Code.STORAGE_POOL_FULL):
            title = "wait for the present leases to end"
            yield SupposedChange(title, _idle, goes_with_others=False)
        case _:
            pass


def _idle(provider: Provider) -> Provider:
    return evolve(provider, cluster=provider.cluster.idle())


def _an_audit_by(auditor: str) -> str:
    if auditor == CONSOLE_AUDITOR:
        return "pass the audit of Console's auditor; `check --audit-ready` says what it takes"
    return f"have {auditor} sign your attributes as they are now"


def _signed(auditor: str, provider: Provider) -> Provider:
    audits = {} if isinstance(provider.audits, Missing) else provider.audits
    return evolve(provider, audits={**audits, auditor: provider.known_attributes})


def _a_new_class(name: str, provider: Provider) -> Iterator[SupposedChange]:
    pools = provider.cluster.pools
    if isinstance(pools, Missing) or name not in pools:
        yield SupposedChange(f"set up and advertise `{name}` storage", partial(_with_class, name))


def _with_class(name: str, provider: Provider) -> Provider:
    """On every node, and with room enough."""
    cluster, slots = provider.cluster, storage_slots(provider.known_attributes)
    unused = next(number for number in range(1, len(slots) + 2) if str(number) not in slots)
    slot = f"{STORAGE_CAPABILITY}/{unused}"
    advertised = Attribute(f"{slot}/class", name), Attribute(f"{slot}/persistent", "true")
    if not isinstance(cluster.pools, Missing):
        cluster = evolve(cluster, pools={**cluster.pools, name: Supply()})
    if not isinstance(cluster.nodes, Missing):
        nodes = (
            node
            if node.storage_classes is None
            else evolve(node, storage_classes=node.storage_classes | {name})
            for node in cluster.nodes
        )
        cluster = evolve(cluster, nodes=tuple(nodes))
    cluster = evolve(cluster, classes=StorageClasses())
    return evolve(provider, attributes=(*provider.known_attributes, *advertised), cluster=cluster)


def _cheaper(percent: int, provider: Provider) -> Provider:
    def cut(rate: Rate) -> Rate:
        return evolve(rate, usd=rate.usd and rate.usd * (100 - percent) / Decimal(100))

    script = provider.pricing
    assert isinstance(script, StockScript), "only its rates are known"
    cheaper = evolve(
        script,
        cpu=cut(script.cpu),
        memory=cut(script.memory),
        endpoint=cut(script.endpoint),
        ip=cut(script.ip),
        storage={name: cut(rate) for name, rate in script.storage.items()},
        gpus={name: cut(rate) for name, rate in script.gpus.items()},
    )
    return evolve(provider, pricing=cheaper)
