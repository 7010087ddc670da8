"""Findings about a whole cluster, and about nodes that it does not sell."""

import shlex
from collections.abc import Sequence

from akash_sim.diagnose.hardware import nodes
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.hardware.nodes import at_most_a_few
from akash_sim.diagnose.hardware.unseen_gpus import unseen_gpus
from akash_sim.diagnose.running.held_room import held_room
from akash_sim.diagnose.running.pending_pods import short_of
from akash_sim.model.cluster import Exclusion, Resource
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.provider import Provider
from akash_sim.model.wording import listed


def absent_nodes(provider: Provider) -> list[Finding]:
    findings = []
    for node in provider.cluster.known_nodes:
        has_gpus = bool(node.cards or node.supplies[Resource.GPU].total)
        name = shlex.quote(node.name)
        severity = Severity.ERROR if has_gpus else Severity.WARNING
        if node.exclusion is Exclusion.NOT_READY:
            code = Code.NODE_NOT_READY
            state = "is not Ready"
            remedy = Note("see why:", [f"kubectl describe node {name}"])
        elif node.exclusion is Exclusion.NOT_LISTED:
            code = Code.NODE_NOT_IN_INVENTORY
            state = "is Ready, but not in the provider's inventory"
            pods = "kubectl -n akash-services get pods -o wide"
            remedy = Note("unless `exclude.nodes` names it, see if its discovery pod runs:", [pods])
        elif node.exclusion and (lacking := listed(short_of(node))):
            code = Code.NODE_NOT_IN_INVENTORY
            state = f"is short of {lacking}"
            remedy = Note(f"free up {lacking} there; a taint that is removed by hand comes back")
        elif node.exclusion is Exclusion.CORDONED and has_gpus:
            code, state, severity = Code.NODE_NOT_READY, "is cordoned", Severity.WARNING
            remedy = Note("once it is meant to sell again:", [f"kubectl uncordon {name}"])
        elif node.exclusion is Exclusion.TAINTED and has_gpus:
            code, state, severity = Code.NODE_NOT_READY, "is tainted", Severity.WARNING
            remedy = Note(
                "if it is meant to sell, see its taints:", [f"kubectl describe node {name}"]
            )
        else:
            continue
        message = f"{node.name} {state}, so nothing on it can be sold"
        findings.append(
            Finding(code, message, node.span, severity=severity, help=[remedy], quotes_line=False)
        )
    return at_most_a_few(findings)


def about_the_cluster(hardware: Hardware, about_inputs: Sequence[Finding]) -> list[Finding]:
    """Return what looks wrong in the cluster, with the findings about its files in their place."""
    provider, table = hardware.provider, hardware.table
    return [
        *unseen_gpus(provider, table),
        *held_room(provider.cluster),
        *absent_nodes(provider),
        *about_inputs,
        *nodes.label_warnings(provider),
        *nodes.about_figures(provider, already=about_inputs),
        *nodes.about_gpus(provider, table),
    ]
