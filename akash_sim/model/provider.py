"""A provider: what it advertises, what it has, and how it prices."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from enum import Enum, StrEnum
from functools import cached_property

from attrs import field

from akash_sim.model.attributes import Attribute, Attributes, gpu_capabilities, storage_slots
from akash_sim.model.cluster import Cluster
from akash_sim.model.installation import Component, Installation
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.order import Window
from akash_sim.model.rules import DEFAULT_PROVIDER, ProviderRules
from akash_sim.records import HasOrigin, frozen
from akash_sim.source.text import Span

EPHEMERAL = "ephemeral"  # the class under which a volume without one is priced
MIN_DEPOSIT = 500_000  # uakt or uact
SCRIPT_SECONDS = 10  # the provider's default, which the chart does not change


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
    ON_NOUVEAU = "on-nouveau"
    ON_VFIO = "on-vfio"


@frozen
class HostCard:
    name: str | None = None  # the tool's own, which may be cut short
    pci_id: str | None = None  # `10de:20b2`
    mebibytes: int | None = None  # never the `ram` of a key: 24564 MiB is sold as 24Gi
    span: Span | None = field(default=None, eq=False, repr=False)


@frozen
class HostReport:
    """What a tool saw on one machine. It can explain a result, and never adds a card to a node."""

    tool: HostTool
    cards: tuple[HostCard, ...] = ()
    faults: tuple[HostFault, ...] = ()
    node: str | None = None  # None: it stands for the provider as a whole
    span: Span | None = field(default=None, eq=False, repr=False)  # the first fault, or card


@frozen
class Setting:
    """A Helm value as it reaches the provider's environment."""

    name: str
    text: str
    span: Span | None = field(default=None, eq=False, repr=False)


DEFAULT_DEPOSIT = Setting("bidmindeposit", f"{MIN_DEPOSIT}uakt")


@frozen(kw_only=True)
class ScalePricing:
    cpu: Decimal  # a millicore
    memory: Decimal  # a mebibyte, and likewise storage
    storage: Mapping[str, Decimal]
    endpoint: Decimal
    ip: Decimal


@frozen
class RandomPricing:
    pass


@frozen
class Rate:
    """A rate in US dollars a month, as the stock script reads it."""

    name: str
    usd: Decimal | None  # None: the script's calculator cannot read it
    span: Span | None = field(default=None, eq=False, repr=False)


@frozen(kw_only=True)
class StockScript:
    cpu: Rate  # a core
    memory: Rate  # a gibibyte, and likewise storage
    storage: Mapping[str, Rate]  # a class that is not here is free
    endpoint: Rate
    ip: Rate
    gpus: Mapping[str, Rate]
    debug: Setting | None = None
    has_whitelist: bool = False
    assumed: bool = False  # the values name no script; the install guide passes it separately


@frozen
class ScriptCall:
    """What the provider hands to a price script for one order."""

    input: str
    owner: str | None  # None: the order is not on the chain yet
    denom: str


@frozen
class ScriptResult:
    status: int | None  # None: it ran out of time
    output: str = ""
    errors: str = ""


@frozen
class CustomScript:
    run: Callable[[ScriptCall], ScriptResult] | None = None  # None: it may not be run


@frozen
class ScriptWithoutUact:
    """An old copy of the stock script. It prices other denominations as `otherwise` does."""

    otherwise: StockScript | CustomScript
    span: Span | None = field(default=None, eq=False, repr=False)


@frozen
class ScriptNotDecoded:
    """A `bidpricescript` that is not base64. The pod gets Helm's error text for a script."""

    span: Span | None = field(default=None, eq=False, repr=False)


class StartupError(Enum):
    """Why the provider exits at start-up. Each value is what it prints."""

    NOT_A_NUMBER = "not a valid bid price"
    NEGATIVE = "bid price cannot be a negative number"
    ALL_ZERO = "at least one bid price must be a non-zero number"


@frozen
class DoesNotStart:
    """Scale settings on which the provider exits at once."""

    error: StartupError
    setting: Setting


Pricing = (
    ScalePricing
    | RandomPricing
    | StockScript
    | ScriptWithoutUact
    | CustomScript
    | ScriptNotDecoded
    | DoesNotStart
)


@frozen
class Overcommit:
    """The commit levels: at level 2 the provider sets aside half of what is asked."""

    cpu: int = 1
    memory: int = 1
    storage: int = 1


@frozen(kw_only=True)
class Provider(HasOrigin):
    """All that a decision needs of a provider. What no input gives is a member of `Missing`."""

    pricing: Pricing | Missing
    attributes: Attributes | Missing = Missing.ATTRIBUTES
    order_attributes: Attributes = ()
    audits: Mapping[str, Attributes] | Missing = Missing.AUDITS
    no_record_by: frozenset[str] = field(default=frozenset(), repr=False)  # auditors, asked by name
    cluster: Cluster = field(factory=Cluster)
    akt_usd: Decimal | None = None
    overcommit: Overcommit = Overcommit()
    ip_operator: bool | Missing = False
    reclamation_window: Window | Missing | None = None
    bid_deposit: Setting = DEFAULT_DEPOSIT
    rules: ProviderRules = DEFAULT_PROVIDER
    owner: str | None = None
    hostname: str | None = field(default=None, eq=False)  # only for commands that are suggested
    hosts: tuple[HostReport, ...] = ()
    gaps: frozenset[Gap] = frozenset()
    installation: Installation | None = field(default=None, eq=False, repr=False)
    # No input is the operator's own, so whoever asks is a tenant, and cannot reach the cluster.
    is_from_public_records: bool = field(default=False, eq=False, repr=False)

    @property
    def components_down(self) -> list[Component]:
        """The parts of it that do not run, though no bid is made without them."""
        if self.installation is None:
            return []
        return self.installation.that_stop_bids(
            needs_ip_operator=self.ip_operator is True,
            needs_inventory=self.rules.inventory_operator,
        )

    @property
    def known_attributes(self) -> Attributes:
        return () if isinstance(self.attributes, Missing) else self.attributes

    @cached_property
    def advertised(self) -> frozenset[Attribute]:
        return frozenset(self.known_attributes)

    @cached_property
    def advertised_gpus(self) -> frozenset[Attribute]:
        return frozenset(gpu_capabilities(self.known_attributes))

    @cached_property
    def advertised_storage(self) -> tuple[Attributes, ...]:
        return tuple(storage_slots(self.known_attributes).values())
