"""Versions as data: a few presets of named rules. No other module compares versions."""

import re
from typing import TypeVar

from attrs import evolve

from akash_sim.model.limits import Limits
from akash_sim.model.money import UACT
from akash_sim.model.quantity import GI, TI
from akash_sim.records import frozen

RAM_TOKEN_CLIENT = "0.30.2"  # the first client to write `/ram/` in a GPU key
RAM_TOKEN_PROVIDER = "0.5.0"  # the first provider to place such a key
INTERCONNECT_PROVIDER = "0.16.0"
RECLAMATION_PROVIDER = "0.14.0"

_LIMITS_2023 = Limits(
    cpu=256_000,
    memory=512 * GI,
    gpus=100,
    total_cpu=512_000,
    total_memory=1024 * GI,
    total_gpus=512,
    replicas=50,
    units=20,
)
_LIMITS_TODAY = Limits(
    cpu=384_000,
    memory=2 * TI,
    gpus=24,
    total_cpu=19_200_000,
    total_memory=100 * TI,
    total_gpus=1200,
)


@frozen(kw_only=True)
class ClientRules:
    preset: str
    version: str  # as the user gave it
    limits: Limits = _LIMITS_TODAY
    ram_token: bool = True
    ram_volumes: bool = True
    punctuated_denoms: bool = True  # `:`, `.` and `_`
    optional_mounts_in_2_1: bool = True
    long_timeouts: bool = True  # HTTP timeouts above a minute, and with a unit
    unknown_keys: frozenset[str] = frozenset()  # keys of today's SDL that came later
    has_schema: bool = False  # it types scalars as js-yaml does, and checks the whole file first
    rounds_up: bool = False  # sizes and CPU amounts, which may then have almost any unit
    verbatim: bool = False  # volumes and GPU keys go into the order as written, and unchecked
    merges_in_2_0: bool = False  # services that share a profile are one unit, as in SDL 2.1
    counts_every_service: bool = False  # once each, for leased IPs; else once for each placement
    validates: bool = True  # the groups and the manifest; else that is left to chain and provider

    @property
    def name(self) -> str:
        """The words by which a sentence refers to this client."""
        names = {"today": "the command line", "console": "Console"}
        return names.get(self.version, f"client {self.version}")


@frozen(kw_only=True)
class ProviderRules:
    preset: str
    version: str  # as the user gave it
    limits: Limits = _LIMITS_TODAY
    max_volumes: int = 4
    inventory_operator: bool = True  # else hand-set labels are the inventory: one model a node
    gpu_key_details: bool = True  # `ram` and `interface` in a key can be placed
    nodes_in_name_order: bool = True  # else in an order drawn anew for each unit
    ram_volumes_use_memory: bool = True
    script_sees_reservation: bool = True  # the chosen card and committed amounts, not the order
    taints_exclude: bool = False
    pressure_excludes: bool = False  # of memory, disk or PIDs, or a network that is unavailable
    only_running_pods_count: bool = False  # else every scheduled pod, in any phase
    pod_overhead_counts: bool = False
    uact_only: bool = True
    reclamation: bool = True
    free_ips_wrap: bool = False  # more in use than there are reads as plenty free
    tee: bool = True
    passthrough_gpus: bool = True  # `nvidia.com/pgpu` is counted
    pci_scan: bool = True  # cards are found even without `nvidia_drm`
    interconnect: bool = True
    cpu_architecture: bool = False
    minus_one_is_unlimited: bool = True
    # What the chart of this version does with `letsEncrypt.enabled: false`
    needs_lets_encrypt: bool = True  # it cannot be installed
    loses_variables: bool = False  # the container has only those of its ConfigMaps

    def takes_denom(self, denom: str) -> bool:
        return not self.uact_only or denom == UACT


TODAYS_CLIENT = ClientRules(preset="today", version="today")
CONSOLE_CLIENT = ClientRules(
    preset="console",
    version="console",
    has_schema=True,
    rounds_up=True,
    verbatim=True,
    merges_in_2_0=True,
    counts_every_service=True,
    validates=False,
)
CLIENTS_IN_USE = (TODAYS_CLIENT, CONSOLE_CLIENT)
CLIENT_0_26_1 = ClientRules(
    preset="0.26.1",
    version="0.26.1",
    limits=_LIMITS_2023,
    ram_token=False,
    ram_volumes=False,
    punctuated_denoms=False,
    optional_mounts_in_2_1=False,
    long_timeouts=False,
    unknown_keys=frozenset(
        {
            "credentials",
            "interconnect",
            "interface",
            "permissions",
            "proxy_buffer_size",
            "reclamation",
            "tee",
        }
    ),
)


def _preset(name: str, base: ProviderRules) -> ProviderRules:
    return evolve(base, preset=name, version=name)


PROVIDER_0_16_2 = ProviderRules(preset="0.16.2", version="0.16.2")
PROVIDER_0_16_5 = evolve(
    _preset("0.16.5", PROVIDER_0_16_2),
    taints_exclude=True,
    cpu_architecture=True,
    minus_one_is_unlimited=False,
    needs_lets_encrypt=False,
)
PROVIDER_0_14_0 = evolve(
    _preset("0.14.0", PROVIDER_0_16_2),
    free_ips_wrap=True,
    tee=False,
    passthrough_gpus=False,
    pci_scan=False,
    interconnect=False,
)
PROVIDER_0_6_9 = evolve(
    _preset("0.6.9", PROVIDER_0_14_0),
    uact_only=False,
    reclamation=False,
    only_running_pods_count=True,
    needs_lets_encrypt=False,
    loses_variables=True,
)
PROVIDER_0_4_6 = evolve(
    _preset("0.4.6", PROVIDER_0_6_9),
    limits=_LIMITS_2023,
    max_volumes=2,
    inventory_operator=False,
    gpu_key_details=False,
    nodes_in_name_order=False,
    ram_volumes_use_memory=False,
    script_sees_reservation=False,
    taints_exclude=True,
    pressure_excludes=True,
    pod_overhead_counts=True,
)
DEFAULT_PROVIDER = PROVIDER_0_16_2
NEWEST_PROVIDER = PROVIDER_0_16_5  # what the newest Helm chart installs

# Each preset, under the first release that it stands for.
_CLIENTS = {(0, 0, 0): CLIENT_0_26_1, (0, 30, 2): TODAYS_CLIENT}
_PROVIDERS = {
    (0, 0, 0): PROVIDER_0_4_6,
    (0, 5, 0): evolve(PROVIDER_0_6_9, only_running_pods_count=False),
    (0, 6, 7): PROVIDER_0_6_9,
    (0, 6, 10): evolve(PROVIDER_0_6_9, only_running_pods_count=False),
    (0, 11, 0): PROVIDER_0_14_0,
    (0, 16, 0): PROVIDER_0_16_2,
    (0, 16, 5): PROVIDER_0_16_5,
}

_VERSION = re.compile(r"v?([0-9]{1,4})\.([0-9]{1,4})(?:\.([0-9]{1,4}))?(?:[-+][\w.+-]{1,40})?")
_Rules = TypeVar("_Rules", ClientRules, ProviderRules)


def client_rules(version: str) -> ClientRules | None:
    """Return the rules of a client release, or None if `version` is no version."""
    by_name = (client for client in CLIENTS_IN_USE if client.preset == version)
    return next(by_name, None) or _lookup(version, _CLIENTS)


def provider_rules(version: str) -> ProviderRules | None:
    """Return the rules of a provider release, or None if `version` is no version."""
    return _lookup(version, _PROVIDERS)


def _lookup(version: str, presets: dict[tuple[int, int, int], _Rules]) -> _Rules | None:
    found = _VERSION.fullmatch(version)
    if not found:
        return None
    release = tuple(int(part or 0) for part in found.groups())
    preset = presets[max(first for first in presets if first <= release)]
    return evolve(preset, version=version.removeprefix("v"))
