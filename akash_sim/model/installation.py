"""What Kubernetes shows of the provider's own pods, and of its operators'."""

from collections.abc import Mapping
from datetime import datetime
from enum import Enum

from attrs import field

from akash_sim.records import frozen
from akash_sim.source.text import Span

NAMESPACE = "akash-services"


class Component(Enum):
    """A part of a provider. Each value names it as a sentence would."""

    PROVIDER = "the provider"
    INVENTORY = "the inventory operator"
    HOSTNAME = "the hostname operator"
    IP = "the IP operator"
    DISCOVERY = "hardware discovery"


class Trouble(Enum):
    """Why a pod does no work."""

    UNSCHEDULED = "unscheduled"
    NO_IMAGE = "no image"
    INIT_WAITS = "init waits"
    INIT_FAILS = "init fails"
    CRASHES = "crashes"
    NOT_READY = "not ready"


@frozen
class LastRun:
    """How a container ended the last time."""

    exit_code: str
    reason: str
    seconds: float | None


@frozen(kw_only=True)
class PodState:
    name: str
    node: str
    trouble: Trouble | None
    status: str  # as `kubectl get pods` shows it
    message: str = ""  # Kubernetes' own, of a pod that is not scheduled
    container: str = ""  # the one in trouble
    restarts: int = 0
    last_run: LastRun | None = None
    running_since: datetime | None = None
    is_outdated: bool = False  # it has the settings of an earlier `helm upgrade`
    span: Span = field(eq=False, repr=False)


@frozen(kw_only=True)
class Part:
    """A component's pods, and its StatefulSet or Deployment if that is given."""

    pods: tuple[PodState, ...] = ()
    workload: str | None = None  # as kubectl names it: `deployment/operator-ip`
    wanted: int | None = None
    available: int | None = None
    span: Span = field(eq=False, repr=False)

    @property
    def is_up(self) -> bool:
        if self.wanted == 0:
            return False
        if self.pods:
            return any(pod.trouble is None for pod in self.pods)
        return self.available != 0


@frozen(kw_only=True)
class Installation:
    namespace: str = NAMESPACE
    parts: Mapping[Component, Part]
    is_whole: bool  # so a component that is not here is not installed
    shows_settings: bool = False  # all of them, and the script and the attributes too

    @property
    def discovered_nodes(self) -> frozenset[str] | None:
        """The nodes whose discovery pod runs, or None if the objects cannot tell."""
        discovery = self.parts.get(Component.DISCOVERY)
        if discovery is None or not self.is_whole:
            return None
        return frozenset(pod.node for pod in discovery.pods if pod.trouble is None)

    def that_stop_bids(self, needs_ip_operator: bool, needs_inventory: bool) -> list[Component]:
        """Return the components that are down or absent, though no bid is made without them."""
        if not self.parts:
            return []  # another cluster's objects, for all that they show
        needed = {
            Component.PROVIDER: True,
            Component.INVENTORY: needs_inventory,
            Component.HOSTNAME: True,
            Component.IP: needs_ip_operator,
        }
        components = (component for component, is_needed in needed.items() if is_needed)
        return [component for component in components if self._is_down(component)]

    def _is_down(self, component: Component) -> bool:
        part = self.parts.get(component)
        return self.is_whole if part is None else not part.is_up
