"""Deciding a logged order again, on what the log and the other inputs show of the provider."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from attrs import evolve, field

from akash_sim.commands.logs.disagreements import disagreement
from akash_sim.commands.logs.history import OrderHistory, Payload, payload_in
from akash_sim.commands.logs.messages import LOGGED_AT_DEBUG, NEED_THE_WHOLE_ORDER, UNSAID
from akash_sim.commands.logs.payloads import (
    Respelt,
    UnreadablePayloadError,
    attributes_in,
    cluster_in,
    line_of,
    order_in,
)
from akash_sim.diagnose.bid.blockers import blockers_of
from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.obstacles import describe_need, describe_visit, nearest_visits
from akash_sim.engine.placement import Room
from akash_sim.engine.room_left import after_reserving
from akash_sim.loading.provider import Simulation
from akash_sim.model.cluster import Cluster, Node, Resource
from akash_sim.model.decision import Gate, Status, Step
from akash_sim.model.finding import Code, Finding, Note
from akash_sim.model.gpu import card_names
from akash_sim.model.missing import Missing
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.reasons import NodesInDoubt
from akash_sim.model.wording import counted, listed, ticked
from akash_sim.records import frozen


@frozen(kw_only=True)
class Replay:
    case: Case
    is_whole: bool  # the order's requirements are known too
    gate: Gate | None  # that the log names, or where it names none, that the replay stops at
    findings: tuple[Finding, ...]  # of the blockers at that gate
    label: str | None  # of the first of those
    disagreement: Finding | None


@frozen
class Replayer:
    simulation: Simulation  # of the other inputs alone
    on_file: Mapping[str, Order]
    last_attributes: Payload | None
    is_idle: bool  # the user asked to leave the load out
    has_stuck_reservations: bool  # which take room that no input shows as taken
    # Most orders that lack room have the same open bids before them.
    _open_bids: dict[Payload, Order] = field(factory=dict, init=False)

    @property
    def has_a_status(self) -> bool:
        """Whether the other inputs show the load and the cards of every node."""
        cluster = self.simulation.provider.cluster
        readings = (node.card_readings for node in cluster.included_nodes)
        return _has_load(cluster) and not any(isinstance(cards, Missing) for cards in readings)

    def replay(self, history: OrderHistory) -> Replay | None:
        """Decide an order again. None if nothing that can be read shows what it asks for."""
        try:
            order = self.on_file.get(history.id) or order_in(history.group, history.units)
        except UnreadablePayloadError:
            return None
        is_whole = history.id in self.on_file or history.group is not None
        gate, provider = history.progress.gate, self._as_it_was(history)
        case = evolve(self.simulation, provider=provider).case(order)
        if history.progress.message == UNSAID and case.decision.stopped_at in LOGGED_AT_DEBUG:
            gate = case.decision.stopped_at

        blockers = _blockers_at(gate, case) if is_whole or gate not in NEED_THE_WHOLE_ORDER else []
        if gate is Gate.CAPACITY and not blockers:
            fits = case.decision.step(gate).status is Status.PASS
            blockers = self._held_by_other_orders(case, history) if fits else _other_cards(case)
        lack_is_explained = gate is Gate.CAPACITY and bool(blockers)
        is_excused = lack_is_explained or self._assumes_no_load(gate, history)
        differs = disagreement(history, case, self.simulation, is_whole, is_excused)
        return Replay(
            case=case,
            is_whole=is_whole,
            gate=gate,
            findings=tuple(in_the_log(finding, history) for _, finding in blockers),
            label=blockers[0][0] if blockers else None,
            disagreement=differs and in_the_log(differs, history),
        )

    def _as_it_was(self, history: OrderHistory) -> Provider:
        """Return the provider at an order's moment. What it logged of itself beats any file."""
        provider = self.simulation.provider
        lacks_attributes = isinstance(provider.attributes, Missing)
        have = history.attributes or (self.last_attributes if lacks_attributes else None)
        with suppress(UnreadablePayloadError):
            if have:
                # A finding then points into the file that can be edited, where that has the same.
                on_file = {attribute: attribute for attribute in provider.known_attributes}
                logged = tuple(on_file.get(pair, pair) for pair in attributes_in(have))
                provider = evolve(provider, attributes=logged)
        with suppress(UnreadablePayloadError):
            if dump := payload_in(history.dump, "dump"):
                dumped = cluster_in(dump, provider.rules)
                provider = evolve(provider, cluster=_with_figures_of(dumped, provider.cluster))
        return provider

    def _held_by_other_orders(self, case: Case, history: OrderHistory) -> list[tuple[str, Finding]]:
        """Return the blocker with the open bids and newer leases reserved, which a dump omits."""
        provider = case.provider
        held: Counter[str] = Counter()
        for units, has_won in history.held_since_the_dump() if history.dump else ():
            with suppress(UnreadablePayloadError):
                other = self._open_bids.get(units) or order_in(None, units)
                self._open_bids[units] = other
                decision = evolve(self.simulation, provider=provider).case(other).decision
                if decision.offer:
                    provider = after_reserving(decision, provider)
                    held["new lease" if has_won else "open bid"] += 1
        if not held:
            return []
        again = evolve(self.simulation, provider=provider).case(case.order)
        holders = listed(counted(number, kind) for kind, number in held.items())
        note = f"It would have fitted but for {holders} that held room then."
        label = f"room that {listed(f'{kind}s' for kind in sorted(held))} held"
        return [
            (label, evolve(finding, notes=[*finding.notes, note], help=()))
            for _, finding in _blockers_at(Gate.CAPACITY, again)[:1]
        ]

    def _assumes_no_load(self, gate: Gate | None, history: OrderHistory) -> bool:
        """Tell whether a gate is replayed without load, so that passing it proves nothing."""
        cluster = self.simulation.provider.cluster
        if gate is Gate.LEASED_IPS:
            ips = cluster.leased_ips
            return self.is_idle or (not isinstance(ips, Missing) and ips.allocated is None)
        is_unloaded = not history.dump and (self.is_idle or not _has_load(cluster))
        return gate is Gate.CAPACITY and (is_unloaded or self.has_stuck_reservations)


def _has_load(cluster: Cluster) -> bool:
    cpus = [node.supplies[Resource.CPU] for node in cluster.included_nodes]
    return bool(cpus) and all(cpu.allocated is not None for cpu in cpus)


def _with_figures_of(dumped: Cluster, known: Cluster) -> Cluster:
    """Join a dump's figures of that moment to the cards and classes of a status or kubectl."""
    by_name = {node.name: node for node in known.known_nodes}

    def joined(node: Node) -> Node:
        other = by_name.get(node.name)
        if other is None:
            return node
        supplies = {**other.supplies, **node.supplies}
        return evolve(other, supplies=supplies, exclusion=None, span=node.span)

    nodes = tuple(map(joined, dumped.known_nodes))
    return evolve(known, nodes=nodes, pools=dumped.pools, totals=None)


def _blockers_at(gate: Gate | None, case: Case) -> list[tuple[str, Finding]]:
    if gate is None:
        return []
    gates, decision = gate.equivalent_gates, case.decision
    # With only this gate left, no failure before it is taken for its cause.
    steps = (step if step.gate in gates else Step.of(step.gate) for step in decision.steps)
    alone = evolve(case, decision=evolve(decision, steps=tuple(steps)))
    return [(blocker.label, blocker.finding) for blocker in blockers_of(alone)]


def _other_cards(case: Case) -> list[tuple[str, Finding]]:
    """Return a blocker on the unknown cards of nodes that had room, as the provider found none."""
    reasons = case.decision.step(Gate.CAPACITY).reasons
    doubts = (reason for reason in reasons if isinstance(reason, NodesInDoubt))
    doubt = next((doubt for doubt in doubts if doubt.fact is Missing.CARDS), None)
    unplaced = (placement for placement in case.decision.placements if not placement.is_complete)
    placement = next((placement for placement in unplaced if placement.need.unit.gpus), None)
    if doubt is None or placement is None:
        return []

    need, nodes = placement.need, doubt.nodes
    others = (visit for visit in nearest_visits(placement) if visit.node not in nodes)
    rows = list(map(describe_visit, others))
    cards, names = card_names(need.gpu_keys), ticked((node.name for node in nodes), most=3)
    idle = case.provider.cluster.idle().included_nodes
    had_room = {node.name for node in nodes}
    when_idle = Room(tuple(node for node in idle if node.name not in had_room))
    finding = Finding(
        Code.NODES_BUSY if when_idle.most_replicas(need) >= need.unit.count else Code.NO_NODE_FITS,
        f"only {names} had room, and most likely no {cards}",
        need.unit.origin.gpu,
        notes=[
            f"Each replica needs {describe_need(need)}.",
            Note("the other nodes:", rows=rows) if rows else None,
            "No input names their cards. Or else open bids held them at that moment.",
        ],
        help=["to be sure, give the gRPC status or `kubectl describe nodes` too"],
    )
    return [(f"{cards}, which the nodes with room seem to lack", finding)]


def in_the_log(finding: Finding, history: OrderHistory) -> Finding:
    """Point a finding at its line of the log, unless it points into another file."""
    span = finding.span
    if span and not isinstance(span.source, Respelt):
        return finding
    name, line = (span.source.name, span.line) if span else history.place
    return evolve(finding, span=line_of(name, line), quotes_line=False)
