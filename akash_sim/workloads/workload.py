"""What an SDL of one placement group asks for, in a form that is easy to vary."""

from decimal import Decimal

import attrs
from attrs import evolve

from akash_sim.engine.gpus import intended_keys
from akash_sim.model.attributes import Attributes, value_of
from akash_sim.model.gpu import ANY_MODEL, GpuKey
from akash_sim.model.limits import MAX_UNIT_PRICE
from akash_sim.model.money import UACT
from akash_sim.model.order import TEE_TYPE, Order, Unit, Volume
from akash_sim.model.provider import EPHEMERAL
from akash_sim.model.quantity import MI
from akash_sim.records import frozen
from akash_sim.source.secrets import shown_value

SDL_VENDOR = "nvidia"  # an SDL can ask for no other
ANY_CARD = GpuKey(SDL_VENDOR, ANY_MODEL)

# A volume that says `persistent: false` and no class. Unlike a bare one, it must be advertised.
NOT_PERSISTENT = "non-persistent"

Pairs = tuple[tuple[str, str], ...]


@frozen
class Mount:
    """A volume beside the service's own disk."""

    kind: str  # a storage class, EPHEMERAL or NOT_PERSISTENT
    size: int = 128 * MI


@frozen(kw_only=True)
class Service:
    """The defaults are the plain service: small, and with the highest ceiling that there is."""

    cpu: int = 100
    memory: int = 128 * MI
    disk: int = 128 * MI
    mounts: tuple[Mount, ...] = ()
    gpus: int = 0
    cards: tuple[GpuKey, ...] = ()
    interconnect: bool = False
    architecture: str | None = None
    ports: int = 0  # beside the HTTP route that every SDL must have
    ips: int = 0
    count: int = 1
    ceiling: Decimal = Decimal(MAX_UNIT_PRICE)  # of one replica


PLAIN = Service()


@attrs.frozen(kw_only=True, cache_hash=True)
class Workload:
    services: tuple[Service, ...] = (PLAIN,)
    attributes: Pairs = ()
    any_of: tuple[str, ...] = ()
    all_of: tuple[str, ...] = ()
    tee: str | None = None
    window: int | None = None  # of reclamation, in nanoseconds
    denom: str = UACT

    def running(self, *services: Service) -> "Workload":
        return evolve(self, services=services)

    def requiring(self, *pairs: tuple[str, str]) -> "Workload":
        return evolve(self, attributes=tuple(sorted(dict((*self.attributes, *pairs)).items())))


def pairs_of(attributes: Attributes) -> Pairs:
    """Without any whose value is a secret's, by way of a YAML alias."""
    return tuple(
        (each.key, each.value)
        for each in attributes
        if shown_value(each.value, each.span) == each.value
    )


def workload_of(order: Order) -> Workload:
    """As near as a workload can come to a real order. Images and variables are left behind."""
    return Workload(
        services=tuple(_service_of(unit) for unit in order.units if unit.count),
        attributes=tuple(pair for pair in pairs_of(order.attributes) if pair[0] != TEE_TYPE),
        any_of=order.signed_by.any_of,
        all_of=order.signed_by.all_of,
        tee=order.tee,
        window=order.reclamation.nanoseconds if order.reclamation else None,
        denom=order.denom,
    )


def _service_of(unit: Unit) -> Service:
    disk = next((volume for volume in unit.volumes if not volume.attributes), None)
    ips = len(unit.leased_ips)
    return Service(
        cpu=unit.cpu,
        memory=unit.memory,
        disk=disk.size if disk else PLAIN.disk,
        mounts=tuple(_mount_of(volume) for volume in unit.volumes if volume is not disk),
        gpus=unit.gpus,
        cards=tuple(intended_keys(unit)),
        interconnect=unit.interconnect_group is not None,
        architecture=value_of(unit.cpu_attributes, "arch"),
        ports=max(0, len(unit.endpoints) - 1 - 2 * ips),  # a leased IP is two endpoints
        ips=ips,
        count=unit.count,
        ceiling=unit.price.amount,
    )


def _mount_of(volume: Volume) -> Mount:
    kind = volume.storage_class or (NOT_PERSISTENT if volume.attributes else EPHEMERAL)
    return Mount(kind, volume.size)
