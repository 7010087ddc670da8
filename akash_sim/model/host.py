"""What a tool saw on one machine. It can explain a result, and never adds a card to a node."""

from enum import StrEnum

from attrs import field

from akash_sim.records import frozen
from akash_sim.source.text import Span


class HostTool(StrEnum):
    NVIDIA_SMI = "nvidia-smi"
    LSPCI = "lspci"
    PSUTIL = "psutil"
    DEVICE_PLUGIN = "device-plugin"


class HostFault(StrEnum):
    OFF_THE_BUS = "off-the-bus"
    NO_DRIVER = "no-driver"
    NO_NVML = "no-nvml"
    NO_DEVICES = "no-devices"


@frozen
class HostCard:
    name: str | None = None  # the tool's own, which may be cut short
    pci_id: str | None = None  # `10de:20b2`
    mebibytes: int | None = None  # never the `ram` of a key: 24564 MiB is sold as 24Gi
    span: Span | None = field(default=None, eq=False, repr=False)


@frozen
class HostReport:
    tool: HostTool
    cards: tuple[HostCard, ...] = ()
    faults: tuple[HostFault, ...] = ()
    node: str | None = None  # None: it stands for the provider as a whole
    span: Span | None = field(default=None, eq=False, repr=False)  # the first fault, or card
