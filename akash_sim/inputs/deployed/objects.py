"""The Kubernetes objects of Akash's charts, and how they are told from all others."""

from collections.abc import Mapping

from attrs import field

from akash_sim.model.installation import Component
from akash_sim.reading import Field, Findings, peek
from akash_sim.records import frozen
from akash_sim.source import tree
from akash_sim.source.text import Source, Span

POD, CONFIG_MAP = "Pod", "ConfigMap"
WORKLOADS = ("StatefulSet", "Deployment")

_NAME, _INSTANCE = "app.kubernetes.io/name", "app.kubernetes.io/instance"
_BY_INSTANCE = {
    "inventory-service": Component.INVENTORY,
    "inventory-hardware-discovery": Component.DISCOVERY,
    "hostname-service": Component.HOSTNAME,
    "ip-service": Component.IP,
}
# Older charts have other labels. The first name that fits counts.
_BY_NAME = {
    "operator-inventory-hardware-discovery": Component.DISCOVERY,
    "operator-inventory": Component.INVENTORY,
    "operator-hostname": Component.HOSTNAME,
    "akash-hostname-operator": Component.HOSTNAME,
    "operator-ip": Component.IP,
    "akash-ip-operator": Component.IP,
}


@frozen(eq=False)
class ChartObject:
    kind: str
    namespace: str
    name: str
    component: Component | None  # None: a ConfigMap without labels
    node: tree.Node = field(repr=False)

    def at(self, *keys: str) -> Field:
        return at(Field(Findings(), self.node), *keys)


@frozen(eq=False)
class ChartObjects:
    """Those of one input."""

    objects: tuple[ChartObject, ...]
    is_whole: bool  # no filter has left out a provider or an operator
    span: Span


def component_of(namespace: str, name: str, labels: Mapping[str, object]) -> Component | None:
    if "akash" not in namespace + name and labels.get("app.kubernetes.io/part-of") != "provider":
        return None
    if labels.get(_NAME) == "provider" or labels.get("app") == "akash-provider":
        return Component.PROVIDER
    by_name = (component for start, component in _BY_NAME.items() if name.startswith(start))
    return _BY_INSTANCE.get(str(labels.get(_INSTANCE))) or next(by_name, None)


def chart_object(kind: str, node: tree.Node) -> ChartObject | None:
    """Return the object if it is, or may be, of one of Akash's charts."""
    metadata = at(Field(Findings(), node), "metadata")
    namespace, name = at(metadata, "namespace").text, at(metadata, "name").text
    labels = {key: value.text for key, value in peek(at(metadata, "labels")).items()}
    component = component_of(namespace, name, labels)
    may_hold_scripts = kind == CONFIG_MAP and name.endswith("-script")
    return (
        ChartObject(kind, namespace, name, component, node)
        if component or may_hold_scripts
        else None
    )


def at(field: Field, *keys: str) -> Field:
    """Return what lies under the keys. What has another shape reads as absent."""
    for key in keys:
        field = peek(field)[key]
    return field


def items_at(field: Field, *keys: str) -> list[Field]:
    found = at(field, *keys)
    return found.items() if found.is_list else []


def named(fields: list[Field], name: str, key: str = "name") -> Field | None:
    return next((field for field in fields if at(field, key).text == name), None)


def place_of(span: Span) -> Span:
    """Return the same line and column without their text, as these objects hold secrets."""
    return Source(span.source.name, "", starts_at=(span.line, span.column)).whole
