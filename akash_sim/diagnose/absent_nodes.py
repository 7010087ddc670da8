"""Nodes that are left out of the inventory, though nobody chose to leave them out."""

import shlex

from akash_sim.diagnose.node_findings import at_most_a_few
from akash_sim.model.cluster import Exclusion, Resource
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.provider import Provider


def absent_nodes(provider: Provider) -> list[Finding]:
    findings = []
    for node in provider.cluster.known_nodes:
        has_gpus = bool(node.cards or node.supplies[Resource.GPU].total)
        severity = Severity.ERROR if has_gpus else Severity.WARNING
        if node.exclusion is Exclusion.NOT_READY:
            code = Code.NODE_NOT_READY
            state = "is not Ready"
            remedy = Note("see why:", [f"kubectl describe node {shlex.quote(node.name)}"])
        elif node.exclusion is Exclusion.NOT_LISTED:
            code = Code.NODE_NOT_IN_INVENTORY
            state = "is Ready, but not in the provider's inventory"
            pods = "kubectl -n akash-services get pods -o wide"
            remedy = Note("unless `exclude.nodes` names it, see if its discovery pod runs:", [pods])
        else:
            continue
        message = f"{node.name} {state}, so nothing on it can be sold"
        findings.append(
            Finding(code, message, node.span, severity=severity, help=[remedy], quotes_line=False)
        )
    return at_most_a_few(findings)
