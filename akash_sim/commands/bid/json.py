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
    WrongArchitecture,
    WrongCards,
)
from akash_sim.model.report import GroupReport
from akash_sim.output import json as values
from akash_sim.output.json import Json, json_of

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
def _bid_report(report: BidReport) -> Json:
    return {
        "verdict": report.verdict.value,
        "client_version": report.client.version,
        "provider_version": report.provider.rules.version,
        "groups": [group_report(group, report.findings) for group in report.groups],
        "assumptions": list(report.assumptions),
        "not_checked": list(report.not_checked),
        "sources": values.sources(report.sources),
        "fixing": values.fixing(report.fixing),
    }


def group_report(group: GroupReport, about_files: tuple[Finding, ...] = ()) -> Json:
    decision = group.decision
    return {
        "name": group.name,
        "order_id": decision.order.id and str(decision.order.id),
        "verdict": group.verdict.value,
        "headline": group.headline,
        "stopped_at": group.stopped_at and group.stopped_at.value,
        "log": group.log,
        "price": group.price and values.coin(group.price),
        "usd_per_month": values.dollars(group.usd_per_month),
        "ceiling": values.coin(decision.order.ceiling),
        "offer": decision.offer and [_offer(offer) for offer in decision.offer],
        "room_left": group.room_left and _room_left(group.room_left),
        "steps": [
            {"gate": step.gate.value, "status": step.status.value} for step in decision.steps
        ],
        "placement": [_placement(placement) for placement in decision.placements],
        "findings": values.findings((*group.findings, *about_files)),
    }


def _room_left(room: RoomLeft) -> Json:
    return {
        "copies": room.copies,
        "runs_out": names_of_supplies(room),
        "may_be_fewer": room.may_be_fewer,
        "may_be_more": room.may_be_more,
    }


def _offer(offer: Offer) -> Json:
    return {
        "id": offer.unit.id,
        "count": offer.unit.count,
        "gpu": offer.gpu and str(offer.gpu),
        "nodes": dict(offer.nodes),
    }


def _placement(placement: UnitPlacement) -> Json:
    return {
        "id": placement.need.unit.id,
        "needs": {values.resource(name): amount for name, amount in placement.need.amounts.items()},
        "nodes": [
            {
                "name": visit.node.name,
                "placed": visit.placed,
                "obstacles": [_obstacle(obstacle, visit.node) for obstacle in visit.obstacles],
            }
            for visit in placement.visits
        ],
    }


def _obstacle(obstacle: Obstacle, node: Node) -> Json:
    body: Json = {
        "kind": _OBSTACLE_KINDS[type(obstacle)],
        "message": describe_obstacle(obstacle, node).detail,
    }
    if isinstance(obstacle, Shortage):
        body.update(
            resource=values.resource(obstacle.resource), asked=obstacle.asked, free=obstacle.free
        )
    elif isinstance(obstacle, WrongCards):
        body.update(asked=obstacle.asked, qualifying=obstacle.qualifying)
    return body
