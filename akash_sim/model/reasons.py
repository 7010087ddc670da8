"""Why a gate did not pass, as facts: asked, held, where. `diagnose` words them."""

from collections.abc import Mapping
from enum import Enum

from attrs import field

from akash_sim.model.attributes import Attribute, Attributes
from akash_sim.model.cluster import Node, Resource
from akash_sim.model.limits import OutOfBounds
from akash_sim.model.missing import Missing
from akash_sim.model.money import Coin
from akash_sim.model.order import Unit, Volume, Window
from akash_sim.model.placement import Need, UnitPlacement
from akash_sim.model.provider import (
    DoesNotStart,
    Rate,
    ScriptNotDecoded,
    ScriptResult,
    ScriptWithoutUact,
    Setting,
)
from akash_sim.records import frozen
from akash_sim.source.text import Span


@frozen
class AttributeUnmet:
    wanted: Attribute


@frozen
class OrderAttributeUnmet:
    demanded: Attribute


@frozen
class GpuNotAdvertised:
    unit: Unit


@frozen
class VolumeNotAdvertised:
    unit: Unit
    volume: Volume


@frozen
class TooManyVolumes:
    unit: Unit
    limit: int


@frozen
class NotSigned:
    """Auditors whose signatures fall short of what the order asks."""

    any_is_enough: bool
    unsigned: Mapping[str, Attributes | None]  # what each one lacks; None if it has no record


@frozen
class IpOperatorOff:
    pass


@frozen
class NotEnoughIps:
    asked: int
    free: int


@frozen
class MalformedGpuKey:
    unit: Unit
    attribute: Attribute


@frozen
class InvalidArchitecture:
    attribute: Attribute


@frozen
class VolumeWithoutClass:
    unit: Unit
    volume: Volume


@frozen
class NoPool:
    storage_class: str


@frozen
class PoolTooSmall:
    storage_class: str
    asked: int
    free: int


@frozen
class InvalidInterconnectName:
    unit: Unit


@frozen
class Unplaced:
    placement: UnitPlacement


@frozen
class ClusterTooSmall:
    resource: Resource | None  # None: persistent storage, of all classes together
    asked: int
    free: int
    span: Span | None = field(default=None, eq=False, repr=False)  # of a total that was given


@frozen
class NoSuchCard:
    """No kind of card in the cluster suits the need. The nodes themselves are not known."""

    need: Need


@frozen
class NodesInDoubt:
    fact: Missing
    nodes: tuple[Node, ...]


@frozen
class NodeOrderVaries:
    pass


@frozen
class NoStorageScale:
    storage_class: str
    volume: Volume


class BadPrice(Enum):
    ZERO = "zero"
    NEGATIVE = "negative"
    TOO_PRECISE = "too precise"
    TOO_LARGE = "too large"


@frozen
class ScriptFailed:
    """A custom script ran out of time, failed, or printed something that is no price."""

    result: ScriptResult


@frozen
class UnreadableRate:
    rate: Rate


@frozen
class DebugOutput:
    setting: Setting


@frozen
class DenomNotSupported:
    denom: str
    script: ScriptWithoutUact | None = None  # if a newer script would support it


@frozen
class AboveCeiling:
    price: Coin
    ceiling: Coin
    is_lowest: bool = False  # the price depends on the card, and this is the cheapest


@frozen
class DependsOnCard:
    pass


@frozen
class WindowTooShort:
    asked: Window
    offered: Window | None


@frozen
class WindowOutOfBounds:
    offered: Window


@frozen
class DepositRefused:
    setting: Setting


@frozen
class InvalidAttributeKey:
    resource: str  # `CPU`, `GPU` or `storage`
    attribute: Attribute
    is_repeated: bool


@frozen
class OwnOrder:
    """The order's owner is the provider itself."""


Reason = (
    Missing
    | AttributeUnmet
    | OrderAttributeUnmet
    | GpuNotAdvertised
    | VolumeNotAdvertised
    | TooManyVolumes
    | NotSigned
    | OutOfBounds
    | IpOperatorOff
    | NotEnoughIps
    | MalformedGpuKey
    | InvalidArchitecture
    | VolumeWithoutClass
    | NoPool
    | PoolTooSmall
    | InvalidInterconnectName
    | Unplaced
    | ClusterTooSmall
    | NoSuchCard
    | NodesInDoubt
    | NodeOrderVaries
    | DoesNotStart
    | ScriptNotDecoded
    | OwnOrder
    | InvalidAttributeKey
    | NoStorageScale
    | BadPrice
    | ScriptFailed
    | UnreadableRate
    | DebugOutput
    | DenomNotSupported
    | AboveCeiling
    | DependsOnCard
    | WindowTooShort
    | WindowOutOfBounds
    | DepositRefused
)
