"""What one file says about a provider, before any version's rules are applied."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Generic, TypeVar

from attrs import field, frozen

from akash_sim.model.attributes import Attributes
from akash_sim.model.cluster import Interconnect, Label, Supply, Taint
from akash_sim.model.gpu import Cards
from akash_sim.model.missing import Missing
from akash_sim.model.provider import Setting
from akash_sim.model.rules import ProviderRules
from akash_sim.reading import Field
from akash_sim.source.text import Span

T = TypeVar("T")


def _in_any_order(value: object) -> object:
    """Two files agree if they list the same things, however they sort them."""
    return frozenset(value) if isinstance(value, tuple) else value


@frozen
class Stated(Generic[T]):
    value: T = field(eq=_in_any_order)
    span: Span = field(eq=False)


def stated(place: Field, read: Callable[[Field], T]) -> Stated[T] | None:
    """A key with nothing after it states nothing: none is spelt `{}` or `[]`."""
    return Stated(read(place), place.key_span) if place.is_set else None


@frozen(kw_only=True)
class NodeFacts:
    """A node as it is written. None is a key that was left out."""

    name: str
    labels: tuple[Label, ...] | None = field(default=None, eq=_in_any_order)
    cards: Cards | None = None
    storage_classes: frozenset[str] | None = None
    interconnect: Stated[Interconnect | None] | None = None
    architecture: str | None = None
    allocatable: Mapping[str, int] | None = None  # by Kubernetes resource name
    allocated: Mapping[str, int] | None = None
    ready: bool | None = None
    cordoned: bool | None = None
    taints: tuple[Taint, ...] | None = None
    span: Span = field(eq=False)


@frozen(kw_only=True)
class Facts:
    """None is a section that the file does not have."""

    settings: Mapping[str, Setting] = field(factory=dict, repr=False)
    attributes: Stated[Attributes | Missing] | None = None
    version: Stated[ProviderRules] | None = None
    image_version: Stated[ProviderRules] | None = None
    strategy: Stated[str] | None = None
    akt_usd: Stated[Decimal] | None = None
    order_attributes: Stated[Attributes] | None = None
    audits: Stated[Mapping[str, Attributes]] | None = None
    nodes: tuple[NodeFacts, ...] | None = None
    node_labels: Stated[tuple[Label, ...]] | None = None
    pools: Stated[Mapping[str, Supply]] | None = None
    leased_ips: Stated[Supply] | None = None
