"""A workload as the text of an SDL."""

from typing import Any

import yaml

from akash_sim.model.attributes import RAM_CLASS
from akash_sim.model.gpu import ANY_MODEL, GpuKey
from akash_sim.model.money import plain
from akash_sim.model.provider import EPHEMERAL
from akash_sim.model.quantity import exact_size, format_duration
from akash_sim.workloads.workload import NOT_PERSISTENT, SDL_VENDOR, Mount, Service, Workload

Document = dict[str, Any]

_PLACEMENT = "dcloud"
_FIRST_PORT = 8000
_NEVER_FOLD = 10**6


class _OnOneLine(dict[str, Any]):
    pass


class _Number(str):
    """An amount keeps every digit, which a float would not."""


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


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
    document = {
        "version": version,
        "services": {
            name: _declaration(service, ips[name], workload.tee)
            for name, service in services.items()
        },
        "profiles": {
            "compute": {name: {"resources": _resources(each)} for name, each in services.items()},
            "placement": {_PLACEMENT: _placement(workload, services)},
        },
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
    """Padded, since the client numbers units in the order of their names."""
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
    disk = _OnOneLine(size=exact_size(service.disk))
    volumes = [_volume(name, mount) for name, mount in _mounts(service).items()]
    return _given(
        {
            "cpu": _OnOneLine(_given({"units": cpu, "attributes": architecture})),
            "memory": _OnOneLine(size=exact_size(service.memory)),
            "storage": [disk, *volumes] if volumes else disk,
            "gpu": service.gpus and _gpu(service),
        }
    )


def _volume(name: str, mount: Mount) -> Document:
    volume = _OnOneLine(name=name, size=exact_size(mount.size))
    if mount.kind == NOT_PERSISTENT:
        volume["attributes"] = {"persistent": False}
    elif mount.kind != EPHEMERAL:
        volume["attributes"] = {"persistent": mount.kind != RAM_CLASS, "class": mount.kind}
    return volume


def _gpu(service: Service) -> Document:
    is_any_card = all(key.model == ANY_MODEL for key in service.cards)
    cards = [] if is_any_card else [_card(key) for key in service.cards]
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
