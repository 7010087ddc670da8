"""What an SDL of one placement group asks for, in a form that is easy to vary, and its text."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import attrs
import yaml
from attrs import evolve

from akash_sim.engine.gpus import intended_keys
from akash_sim.model.attributes import RAM_CLASS, Attribute, value_of
from akash_sim.model.gpu import ANY_MODEL, GpuKey
from akash_sim.model.limits import MAX_UNIT_PRICE
from akash_sim.model.money import UACT, plain
from akash_sim.model.order import TEE_TYPE, Order, Unit, Volume
from akash_sim.model.provider import EPHEMERAL
from akash_sim.model.quantity import KI, MI, exact_size, format_duration
from akash_sim.records import frozen
from akash_sim.source.dumping import Dumper
from akash_sim.source.secrets import shown_value

SDL_VENDOR = "nvidia"  # an SDL can ask for no other
ANY_CARD = GpuKey(SDL_VENDOR, ANY_MODEL)

# A volume that says `persistent: false` and no class. Unlike a bare one, it must be advertised.
NOT_PERSISTENT = "non-persistent"

Pairs = tuple[tuple[str, str], ...]

Document = dict[str, Any]

_PLACEMENT = "dcloud"
_FIRST_PORT = 8000
_NEVER_FOLD = 10**6


@frozen
class Mount:
    """A volume beside the service's own disk."""

    kind: str  # a storage class, EPHEMERAL or NOT_PERSISTENT
    size: int = 128 * MI


@frozen(kw_only=True)
class Service:
    """One service. The defaults are the plain one: small, and with the highest ceiling there is."""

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

    def changing(self, index: int, **changes: Any) -> "Workload":
        """Return the workload with some fields of one service changed."""
        services = list(self.services)
        services[index] = evolve(services[index], **changes)
        return self.running(*services)

    def requiring(self, *pairs: tuple[str, str]) -> "Workload":
        return evolve(self, attributes=tuple(sorted(dict((*self.attributes, *pairs)).items())))


def pairs_of(attributes: Iterable[Attribute]) -> Pairs:
    """Return the keys and values, except where a YAML alias makes a secret the value."""
    return tuple(
        (attribute.key, attribute.value)
        for attribute in attributes
        if shown_value(attribute.value, attribute.span) == attribute.value
    )


def workload_of(order: Order) -> Workload:
    """Return the workload that is nearest to a real order. Images and variables are lost."""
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


class _OnOneLine(dict[str, Any]):
    """A mapping that is written in flow style."""


class _Number(str):
    """An amount that is written with every digit, which a float would not keep."""


class _Dumper(Dumper):
    """A writer with the representers below, which no other is to have."""


_Dumper.add_representer(
    _OnOneLine,
    lambda dumper, entries: dumper.represent_mapping("tag:yaml.org,2002:map", entries, True),
)
_Dumper.add_representer(
    _Number,
    lambda dumper, digits: dumper.represent_scalar(
        f"tag:yaml.org,2002:{'float' if '.' in digits else 'int'}", str(digits)
    ),
)


def sdl_text(workload: Workload, version: str = "2.0") -> str:
    services = dict(zip(_names(len(workload.services)), workload.services, strict=True))
    ips = {
        name: [f"{name}-ip-{number}" for number in range(1, service.ips + 1)]
        for name, service in services.items()
    }
    compute = {name: {"resources": _resources(service)} for name, service in services.items()}
    document = {
        "version": version,
        "services": {
            name: _declaration(service, ips[name], workload.tee)
            for name, service in services.items()
        },
        "profiles": {"compute": compute, "placement": {_PLACEMENT: _placement(workload, services)}},
        "deployment": {
            name: _OnOneLine({_PLACEMENT: {"profile": name, "count": service.count}})
            for name, service in services.items()
        },
        "endpoints": {ip: _OnOneLine(kind="ip") for names in ips.values() for ip in names},
        "reclamation": workload.window and _OnOneLine(min_window=format_duration(workload.window)),
    }
    return yaml.dump(_given(document), Dumper=_Dumper, sort_keys=False, width=_NEVER_FOLD)


def _given(entries: Document) -> Document:
    return {key: value for key, value in entries.items() if value}


def _names(count: int) -> list[str]:
    """Return names for services, padded since the client numbers units in the order of names."""
    if count == 1:
        return ["app"]
    return [f"app-{number:0{len(str(count))}}" for number in range(1, count + 1)]


def _declaration(service: Service, ips: list[str], tee: str | None) -> Document:
    ports = [80, *range(_FIRST_PORT, _FIRST_PORT + service.ports)]
    exposes = [_OnOneLine(port=port, to=[{"global": True}]) for port in ports]
    exposes += (_OnOneLine(port=443, to=[{"global": True, "ip": ip}]) for ip in ips)
    params = {
        "storage": {name: {"mount": f"/{name}"} for name in _mounts(service)},
        "tee": tee if tee == "cpu" or service.gpus else None,
    }
    return _given({"image": "nginx", "expose": exposes, "params": _OnOneLine(_given(params))})


def _mounts(service: Service) -> dict[str, Mount]:
    return {f"data-{number}": mount for number, mount in enumerate(service.mounts, start=1)}


def _resources(service: Service) -> Document:
    cpu = f"{service.cpu}m" if service.cpu % 1000 else service.cpu // 1000
    architecture = service.architecture and {"arch": service.architecture}
    disk = _OnOneLine(size=_size(service.disk))
    volumes = [_volume(name, mount) for name, mount in _mounts(service).items()]
    resources = {
        "cpu": _OnOneLine(_given({"units": cpu, "attributes": architecture})),
        "memory": _OnOneLine(size=_size(service.memory)),
        "storage": [disk, *volumes] if volumes else disk,
        "gpu": service.gpus and _gpu(service),
    }
    return _given(resources)


def _size(size: int) -> str:
    """Spell a size exactly, and with a unit, which Console demands."""
    spelt = exact_size(size)
    return spelt if isinstance(spelt, str) else f"{plain(Decimal(size) / KI)}Ki"


def _volume(name: str, mount: Mount) -> Document:
    volume = _OnOneLine(name=name, size=_size(mount.size))
    if mount.kind == NOT_PERSISTENT:
        volume["attributes"] = {"persistent": False}
    elif mount.kind != EPHEMERAL:
        volume["attributes"] = {"persistent": mount.kind != RAM_CLASS, "class": mount.kind}
    return volume


def _gpu(service: Service) -> Document:
    is_any_card = all(key.model == ANY_MODEL for key in service.cards)
    cards = None if is_any_card else [_card(key) for key in service.cards]
    attributes = _OnOneLine(vendor={SDL_VENDOR: cards})
    if service.interconnect:
        attributes["interconnect"] = []
    return {"units": service.gpus, "attributes": attributes}


def _card(key: GpuKey) -> Document:
    return _given({"model": key.model, "ram": key.ram, "interface": key.interface})


def _placement(workload: Workload, services: dict[str, Service]) -> Document:
    auditors = {"anyOf": list(workload.any_of), "allOf": list(workload.all_of)}
    prices = {
        name: _OnOneLine(denom=workload.denom, amount=_Number(plain(service.ceiling)))
        for name, service in services.items()
    }
    return _given(
        {"attributes": dict(workload.attributes), "signedBy": _given(auditors), "pricing": prices}
    )
