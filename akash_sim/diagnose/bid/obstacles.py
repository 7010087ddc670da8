"""Words for what a replica needs, and for what kept it off a node."""

from akash_sim.model.cluster import Interconnect, Node, Resource
from akash_sim.model.gpu import card_names
from akash_sim.model.missing import Missing
from akash_sim.model.placement import (
    ClassNotMounted,
    HoldsPeer,
    InterconnectDiffers,
    Need,
    NoInterconnect,
    Obstacle,
    Shortage,
    UnitPlacement,
    Visit,
    WrongArchitecture,
    WrongCards,
)
from akash_sim.model.wording import counted, listed
from akash_sim.source.text import Span

_NEAREST = 3


def describe_need(need: Need) -> str:
    parts = []
    for resource, amount in need.amounts.items():
        if resource is Resource.GPU:
            parts.append(f"{counted(amount, 'GPU')} ({card_names(need.gpu_keys)})")
        elif resource is Resource.INTERCONNECT:
            parts.append(counted(amount, "interconnect handle"))
        else:
            parts.append(f"{resource.format(amount)} {resource.value}")
    return listed([*parts, *(f"the class {name}" for name in need.storage_classes)])


def describe_visit(visit: Visit) -> str:
    stops = "; ".join(detail for _, detail in describe_obstacles(visit))
    if not visit.placed:
        return f"{visit.node.name}: {stops}"
    return f"{visit.node.name}: takes {visit.placed}" + (f", then {stops}" if stops else "")


def evidence(visit: Visit) -> Span | None:
    """Return where an input gives the fact that stops the node first."""
    node = visit.node
    if any(isinstance(obstacle, WrongCards) for obstacle in visit.obstacles):
        return node.cards_span or node.span
    if visit.shortages:
        return node.supplies[visit.shortages[0].resource].span
    return node.span if visit.obstacles else None


def describe_obstacles(visit: Visit) -> list[tuple[str, str]]:
    """Describe what stops a node. If it has the wrong cards, nothing else is of interest."""
    wrong_cards = [obstacle for obstacle in visit.obstacles if isinstance(obstacle, WrongCards)]
    return [describe_obstacle(obstacle, visit.node) for obstacle in wrong_cards or visit.obstacles]


def describe_obstacle(obstacle: Obstacle, node: Node) -> tuple[str, str]:
    """Return words to follow a count of nodes that are stopped alike, and words for this node."""
    match obstacle:
        case Shortage(resource, asked, free):
            asked_text, free_text = resource.format_apart(asked, free)
            figures = f"{asked_text} asked, {free_text} free{_of_total(resource, node)}"
            return f"short of {resource.value}", f"{resource.value} {figures}"
        case WrongCards() if not node.cards:
            has_gpus = node.supplies[Resource.GPU].allocatable
            return "without a GPU", "its GPUs name no model" if has_gpus else "no GPU"
        case WrongCards(_, asked, qualifying):
            held = f"has {listed(map(str, node.cards), most=3)}"
            if not qualifying:
                return "with other cards", f"other cards; {held}"
            return "with too few such cards", f"{asked} such cards asked; {held}"
        case ClassNotMounted(name):
            return f"not mounting {name}", f"does not mount the class {name}"
        case WrongArchitecture(wanted):
            return f"not {wanted}", f"{wanted} asked, is {node.architecture}"
        case NoInterconnect(fabric) if isinstance(node.interconnect, Interconnect):
            return "on another fabric", f"{fabric} asked, is on {node.interconnect.fabric}"
        case NoInterconnect():
            return "without interconnect", "no interconnect"
        case HoldsPeer(group):
            return "holding a peer", f"already holds a member of the group `{group}`"
        case InterconnectDiffers(first):
            return "with other adapters", f"its adapters differ from those of {first.name}"
        case Missing():
            return "in doubt", f"not enough is known of its {obstacle.value}"


def _of_total(resource: Resource, node: Node) -> str:
    """Word the node's total, which tells one that is busy from one that is too small."""
    supply = node.supplies[resource]
    total = f" of {resource.format(supply.total or 0)}"
    return f"{total} (overdrawn)" if supply.is_overdrawn else total


def nearest_visits(placement: UnitPlacement) -> list[Visit]:
    return sorted(placement.visits, key=_distance)[:_NEAREST]


def _distance(visit: Visit) -> tuple[bool, int, float]:
    """Rank a node by how little it lacks. One with the wrong cards will never do, so it is last."""
    shortfall = sum(1 - shortage.free / shortage.asked for shortage in visit.shortages)
    return visit.lacks_the_card, len(visit.obstacles), shortfall
