"""The answer of `bid` as JSON."""

from akash_sim.commands.bid.report import BidReport
from akash_sim.diagnose.bid.obstacles import describe_obstacle
from akash_sim.diagnose.bid.summary import names_of_supplies
from akash_sim.model.cluster import Node
from akash_sim.model.decision import Offer
from akash_sim.model.finding import Finding
from akash_sim.model.missing import Missing
from akash_sim.model.placement import (
    ClassNotMounted,
    HoldsPeer,
    InterconnectDiffers,
    NoInterconnect,
    Obstacle,
    RoomLeft,
    Shortage,
    UnitPlacement,
    Visit,
    WrongArchitecture,
    WrongCards,
)
from akash_sim.model.report import GroupReport
from akash_sim.output.json import Json, fields, json_of

_OBSTACLE_KINDS = {
    Shortage: "shortage",
    WrongCards: "cards",
    ClassNotMounted: "storage-class",
    WrongArchitecture: "architecture",
    NoInterconnect: "no-interconnect",
    HoldsPeer: "holds-peer",
    InterconnectDiffers: "interconnect-differs",
    Missing: "unknown",
}


@json_of.register(BidReport)
def _report(report: BidReport) -> Json:
    return {
        "verdict": report.verdict,
        "client_version": report.client.version,
        "provider_version": report.provider.rules.version,
        "groups": [group_report(group, report.findings) for group in report.groups],
        **fields(report, "assumptions", "not_checked", "sources", "fixing"),
    }


def group_report(group: GroupReport, about_files: tuple[Finding, ...] = ()) -> Json:
    decision = group.decision
    return {
        "name": group.name,
        "order_id": decision.order.id and str(decision.order.id),
        **fields(group, "verdict", "headline", "stopped_at", "log", "price", "usd_per_month"),
        **fields(group, "quote", "likely"),
        "ceiling": decision.order.ceiling,
        "offer": decision.offer and map(_offer, decision.offer),
        "room_left": group.room_left and _room_left(group.room_left),
        "steps": [fields(step, "gate", "status") for step in decision.steps],
        "placement": map(_placement, decision.placements),
        "findings": (*group.findings, *about_files),
    }


def _room_left(room: RoomLeft) -> Json:
    bounds = fields(room, "may_be_fewer", "may_be_more")
    return {"copies": room.copies, "runs_out": names_of_supplies(room), **bounds}


def _offer(offer: Offer) -> Json:
    gpu = offer.gpu and str(offer.gpu)
    return {**fields(offer.unit, "id", "count"), "gpu": gpu, "nodes": dict(offer.nodes)}


def _placement(placement: UnitPlacement) -> Json:
    needs = {resource.name.lower(): amount for resource, amount in placement.need.amounts.items()}
    return {"id": placement.need.unit.id, "needs": needs, "nodes": map(_visit, placement.visits)}


def _visit(visit: Visit) -> Json:
    obstacles = [_obstacle(obstacle, visit.node) for obstacle in visit.obstacles]
    return {"name": visit.node.name, "placed": visit.placed, "obstacles": obstacles}


def _obstacle(obstacle: Obstacle, node: Node) -> Json:
    figures = {}
    if isinstance(obstacle, Shortage):
        figures = {"resource": obstacle.resource.name.lower(), **fields(obstacle, "asked", "free")}
    elif isinstance(obstacle, WrongCards):
        figures = fields(obstacle, "asked", "qualifying")
    _, message = describe_obstacle(obstacle, node)
    return {"kind": _OBSTACLE_KINDS[type(obstacle)], "message": message, **figures}
