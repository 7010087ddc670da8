"""An order: one placement group of an SDL, as providers see it."""

from collections.abc import Mapping
from decimal import Decimal, localcontext
from enum import Enum
from functools import cached_property

from attrs import field

from akash_sim.model.attributes import Attributes, value_of
from akash_sim.model.money import EXACT, Coin
from akash_sim.records import HasOrigin, frozen
from akash_sim.source.scalars import GO_TRUE
from akash_sim.source.text import Span

ARCHITECTURES = ("amd64", "arm64")
PERSISTENT_CLASSES = ("default", "beta1", "beta2", "beta3")
INTERCONNECT_GROUP = "interconnect/group"
INTERCONNECT_CAPABILITY = "capabilities/gpu-interconnect"
TEE_TYPE = "tee/type"
TEE_TYPES = ("cpu", "cpu-gpu")
FABRICS = ("infiniband", "roce")
ADDRESS_PREFIX = "akash1"
CONSOLE_AUDITOR = "akash1365yvmc4s7awdyj3n2sav7xfx76adc6dnmlx63"

_FABRIC_PINS = {f"{INTERCONNECT_CAPABILITY}/fabric/{fabric}": fabric for fabric in FABRICS}


class EndpointKind(Enum):
    SHARED_HTTP = 0
    RANDOM_PORT = 1
    LEASED_IP = 2


@frozen
class Endpoint:
    kind: EndpointKind
    sequence_number: int = 0
    span: Span | None = field(default=None, eq=False, repr=False)


@frozen
class Volume:
    """A disk of one replica."""

    name: str
    size: int
    attributes: Attributes = ()
    span: Span | None = field(default=None, eq=False, repr=False)

    persistent: bool = field(init=False, eq=False, repr=False)
    storage_class: str | None = field(init=False, eq=False, repr=False)

    @persistent.default
    def _persistent(self) -> bool:
        return value_of(self.attributes, "persistent") in GO_TRUE

    @storage_class.default
    def _storage_class(self) -> str | None:
        return value_of(self.attributes, "class")


@frozen
class Origin:
    """Where in its file a unit came from. None of this reaches the chain."""

    services: tuple[str, ...] = ()
    profile: Span | None = None
    cpu: Span | None = None
    memory: Span | None = None
    gpu: Span | None = None
    count: Span | None = None
    price: Span | None = None
    denom: Span | None = None


@frozen
class Unit:
    """A set of `count` equal replicas. Every amount is that of one replica."""

    id: int
    count: int
    price: Coin
    cpu: int  # millicores
    memory: int
    volumes: tuple[Volume, ...]
    gpus: int = 0
    gpu_attributes: Attributes = ()
    cpu_attributes: Attributes = ()
    endpoints: tuple[Endpoint, ...] = ()
    origin: Origin = field(default=Origin(), eq=False, repr=False)

    gpu_keys: Attributes = field(init=False, eq=False, repr=False)
    interconnect_group: str | None = field(init=False, eq=False, repr=False)
    leased_ips: frozenset[int] = field(init=False, eq=False, repr=False)

    @gpu_keys.default
    def _gpu_keys(self) -> Attributes:
        """Return the GPU attributes that name a card."""
        return tuple([wanted for wanted in self.gpu_attributes if wanted.key != INTERCONNECT_GROUP])

    @interconnect_group.default
    def _interconnect_group(self) -> str | None:
        return value_of(self.gpu_attributes, INTERCONNECT_GROUP)

    @leased_ips.default
    def _leased_ips(self) -> frozenset[int]:
        ips = [endpoint for endpoint in self.endpoints if endpoint.kind is EndpointKind.LEASED_IP]
        return frozenset([ip.sequence_number for ip in ips])

    @property
    def name(self) -> str:
        return "+".join(self.origin.services) or f"unit {self.id}"


@frozen
class SignedBy:
    all_of: tuple[str, ...] = ()
    any_of: tuple[str, ...] = ()
    span: Span | None = field(default=None, eq=False, repr=False)
    by_console: bool = field(default=False, eq=False, repr=False)  # it added its own auditor
    places: Mapping[str, Span] = field(factory=dict, eq=False, repr=False, kw_only=True)


@frozen
class Window:
    """A reclamation window: how much notice a provider gives before it takes a lease back."""

    nanoseconds: int
    span: Span | None = field(default=None, eq=False, repr=False)


@frozen
class ViaConsole:
    """The terms on which Console sends an SDL from a managed wallet."""

    is_trial: bool = False
    akt_usd: Decimal | None = None  # the rate at which it turns uakt into uact, if that is known


@frozen
class OrderId:
    """How the chain names an order."""

    owner: str
    dseq: str
    gseq: str
    oseq: str

    def __str__(self) -> str:
        return f"{self.owner}/{self.dseq}/{self.gseq}/{self.oseq}"


@frozen
class Order(HasOrigin):
    """One placement group, as the chain hands it to providers."""

    name: str
    units: tuple[Unit, ...]
    attributes: Attributes = ()
    signed_by: SignedBy = SignedBy()
    reclamation: Window | None = None
    span: Span | None = field(default=None, eq=False, repr=False)
    id: OrderId | None = field(default=None, eq=False, kw_only=True)  # once it is on the chain
    state: str | None = field(default=None, eq=False, kw_only=True)
    tenant: str | None = field(default=None, eq=False, repr=False, kw_only=True)  # of an SDL
    client_version: str | None = field(default=None, eq=False, repr=False, kw_only=True)
    via_console: ViaConsole | None = field(default=None, eq=False, repr=False, kw_only=True)

    @property
    def title(self) -> str:
        """The name, with the dseq for an order on the chain, as those mostly share their name."""
        return f"{self.name} (dseq {self.id.dseq})" if self.id else self.name

    @property
    def is_from_sdl(self) -> bool:
        return bool(self.units[0].origin.services)

    @property
    def denom(self) -> str:
        return self.units[0].price.denom

    @cached_property
    def ceiling(self) -> Coin:
        """The most that the tenant pays a block, for all replicas together."""
        with localcontext(EXACT):
            amount = sum((unit.price.amount * unit.count for unit in self.units), Decimal(0))
        return Coin(amount, self.denom)

    @cached_property
    def leased_ips(self) -> frozenset[int]:
        return frozenset().union(*(unit.leased_ips for unit in self.units))

    @cached_property
    def tee(self) -> str | None:
        kind = value_of(self.attributes, TEE_TYPE)
        return kind if kind in TEE_TYPES else None

    @property
    def fabric_pin(self) -> str | None:
        pins = (attribute.key for attribute in self.attributes if attribute.value == "true")
        return next((_FABRIC_PINS[key] for key in pins if key in _FABRIC_PINS), None)
