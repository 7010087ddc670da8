"""What a comparison could not see, so that "no difference" claims no more than it shows."""

from collections.abc import Iterator

from akash_sim.commands.diff.comparison import Comparison
from akash_sim.model.cluster import Resource
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.missing import Missing
from akash_sim.workloads.workload import SDL_VENDOR

_UNSEEN = {
    Missing.ATTRIBUTES: "attributes, as no input has them",
    Missing.NODES: "room on the nodes: add the provider's status, or `kubectl describe nodes`",
    Missing.CARDS: "which cards the nodes hold: add the gRPC status, or kubectl's nodes",
    Missing.POOLS: "room in the storage pools: add the provider's status",
    Missing.LEASED_IPS: "free leased IPs: add the gRPC status",
    Missing.AUDITS: "signatures: add the output of `provider-services query audit get`",
    Missing.PRICING: "prices: add the Helm values",
    Missing.SCRIPT_OUTPUT: "prices, as a custom script sets them: pass `--run-embedded-script` "
    "or `--price-script` if you trust it",
    Missing.AKT_USD: "prices in uakt: pass `--akt-usd`",
    Missing.WHITELIST: "the tenants at `whitelist_url`",
}


def not_compared(comparison: Comparison) -> Iterator[str]:
    # Without the nodes, it says little more that pools and IPs are not known either.
    implied = (Missing.POOLS, Missing.LEASED_IPS) if Missing.NODES in comparison.doubts else ()
    for fact in Missing:
        if fact in comparison.doubts and fact not in implied:
            yield _UNSEEN.get(fact, f"the {fact.value}, which no input gives")

    nodes = [node for each in comparison.stocks for node in each.provider.cluster.included_nodes]
    if any(card.vendor != SDL_VENDOR for node in nodes for card in node.cards):
        yield "cards that are not NVIDIA's, which only an order from the chain can ask for"
    if any(
        node.supplies[Resource.GPU].allocated and not node.supplies[Resource.GPU].free
        for node in nodes
    ):
        yield "nodes whose GPUs are all in use: pass `--idle`"
    old_taints, new_taints = (
        {node.name: node.taints for node in each.provider.cluster.included_nodes if node.taints}
        for each in comparison.stocks
    )
    if old_taints != new_taints:
        yield "whether pods would start, though the taints differ: `akash-sim check` tells"


def nothing_sold(comparison: Comparison) -> list[Finding]:
    if any(counts[Verdict.BID] or counts[Verdict.UNKNOWN] for counts in comparison.verdicts):
        return []
    message = "both sides decline every order that was tried, so they cannot be told apart"
    remedy = "`akash-sim check` says why"
    return [warning(Code.NOTHING_COMPARED, message, remedy=remedy)]
