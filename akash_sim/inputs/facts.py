"""The facts that inputs give about a provider, before any version's rules are applied."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Generic, NamedTuple, TypeVar

import attrs
from attrs import field

from akash_sim.inputs.deployed.objects import ChartObjects
from akash_sim.model.attributes import Attributes
from akash_sim.model.cluster import (
    PASSTHROUGH_GPU,
    Holder,
    Interconnect,
    KubernetesView,
    Label,
    StorageClass,
    StuckReservations,
    Supply,
    Taint,
    Totals,
)
from akash_sim.model.finding import Finding
from akash_sim.model.gpu import Cards
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.installation import Installation
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.provider import HostReport, Setting
from akash_sim.model.report import Kind
from akash_sim.model.rules import ProviderRules
from akash_sim.reading import Field
from akash_sim.records import frozen
from akash_sim.source.text import Span

T = TypeVar("T")

# Kubernetes' names for what a node has.
CPU, MEMORY, EPHEMERAL_STORAGE = "cpu", "memory", "ephemeral-storage"
NVIDIA_GPU, AMD_GPU = "nvidia.com/gpu", "amd.com/gpu"
GPU_RESOURCES = {NVIDIA_GPU: "nvidia", PASSTHROUGH_GPU: "nvidia", AMD_GPU: "amd"}


def _in_any_order(value: object) -> object:
    """Return a key to compare by, so that files agree however they sort the same things."""
    return frozenset(value) if isinstance(value, tuple) else value


@attrs.frozen
class Stated(Generic[T]):
    """A value, and where an input states it."""

    value: T = field(eq=_in_any_order)
    span: Span = field(eq=False)


def stated(place: Field, read: Callable[[Field], T]) -> Stated[T] | None:
    """Read a value with its place. An empty key states nothing: none is spelt `{}` or `[]`."""
    return Stated(read(place), place.key_span) if place.is_set else None


@attrs.frozen(kw_only=True)
class NodeFacts:
    """A node as one input gives it. None is something that the input leaves out."""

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
    under_pressure: bool | None = None
    in_inventory: bool | None = None
    excluded: bool | None = None
    kubernetes: KubernetesView | None = None
    taints: tuple[Taint, ...] | None = None
    gaps: frozenset[Gap] = field(default=frozenset(), eq=False)
    span: Span = field(eq=False)
    cards_span: Span | None = field(default=None, eq=False)
    figure_spans: Mapping[str, Span] = field(factory=dict, eq=False)  # by resource name


def default_node_name(number: int, count: int) -> str:
    """Return a name for a nameless node, padded so that nodes are tried in their file's order."""
    return f"node-{number:0{len(str(count))}}"


class PodRequest(NamedTuple):
    """A kind of request by the pods on a node. Provider versions differ in which they count."""

    node: str
    is_running: bool
    part: str  # `containers`, `volumes` or `overhead`
    resource: str


@frozen(kw_only=True)
class OperatorSettings:
    excluded_nodes: tuple[re.Pattern[str], ...] = ()
    excluded_classes: tuple[tuple[re.Pattern[str], frozenset[str]], ...] = ()  # by node


@frozen(kw_only=True)
class Facts:
    """What one input says about a provider. None is a section that the input does not have."""

    kind: Kind
    gaps: frozenset[Gap] = frozenset()
    owner: Stated[str] | None = None
    host_uri: Stated[str] | None = None
    settings: Mapping[str, Setting] = field(factory=dict, repr=False)
    other_values: Mapping[str, Setting] = field(factory=dict, repr=False)  # no bid depends on them
    running_values: Mapping[str, Setting] = field(factory=dict, repr=False)  # the same, as deployed
    is_from_helm: bool = False  # the values that Helm has on record, and not a file kept by hand
    attributes: Stated[Attributes | Missing] | None = None
    running_version: Stated[ProviderRules] | None = None
    version: Stated[ProviderRules] | None = None
    image_version: Stated[ProviderRules] | None = None
    strategy: Stated[str] | None = None
    akt_usd: Stated[Decimal] | None = None
    order_attributes: Stated[Attributes] | None = None
    audits: Stated[Mapping[str, Attributes]] | None = None
    no_record_by: frozenset[str] = frozenset()  # auditors about whom the chain was asked by name
    gpu_table: Stated[GpuTable] | None = None
    hosts: tuple[HostReport, ...] = ()
    is_offline: bool = False  # as Console found it
    is_saved: bool = False  # it is from a market snapshot, so any other input is newer
    chart_objects: ChartObjects | None = field(default=None, repr=False)
    installation: Installation | None = None
    remarks: tuple[Finding, ...] = ()  # of interest only if this provider is the one wanted

    nodes: Stated[tuple[NodeFacts, ...]] | None = None
    nodes_keep_order: bool = False  # else the provider tries them by name
    nodes_are_named: bool = True
    node_labels: Stated[tuple[Label, ...]] | None = None
    pods: Stated[Counter[PodRequest]] | None = None
    pods_are_all: bool = True
    holders: tuple[Holder, ...] = ()
    pools: Stated[Mapping[str, Supply]] | None = None
    leased_ips: Stated[Supply] | None = None
    totals: Stated[Totals] | None = None
    free_cards: Stated[Cards] | None = None  # of the whole cluster, each with how many are free
    open_bid_gpus: Stated[int] | None = None
    stuck: StuckReservations | None = None
    storage_classes: Stated[Mapping[str, StorageClass]] | None = None
    offered_classes: Stated[frozenset[str]] | None = None
    operator_settings: Stated[OperatorSettings] | None = None

    @property
    def is_kept_by_hand(self) -> bool:
        return self.kind is Kind.PROVIDER_FILE and not self.is_from_helm

    @property
    def embedded_script(self) -> Setting | None:
        setting = self.settings.get("bidpricescript")
        return setting if setting and setting.text else None


NO_FACTS = Facts(kind=Kind.PROVIDER_FILE, gaps=frozenset({Gap.HELM_VALUES}))


@frozen
class ProviderList:
    """An input that may hold many providers, of which one is wanted."""

    by_owner: Mapping[str, Facts]
    span: Span
    otherwise: Facts | None = None  # what it says of a provider that it does not list
