"""Findings for a gate that the inputs cannot settle, each with the way to settle it."""

from akash_sim.diagnose.case import Case
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.missing import Missing
from akash_sim.model.reasons import NodesInDoubt
from akash_sim.model.wording import ticked


def _add(*lines: str) -> Note:
    return Note("add to the provider file, with your own figures:", lines)


def _add_to_cluster(line: str) -> Note:
    return Note("add under `cluster:` in the provider file, with your own figures:", [line])


def _shown_by(command: str) -> Note:
    return Note("copy the facts from the output of:", [command])


_FACTS: dict[Missing, tuple[str, tuple[Note, ...]]] = {
    Missing.ATTRIBUTES: (
        "the provider's attributes on the chain are not known",
        (
            Note(
                "give a valid list in the provider file:",
                ["attributes: [{key: host, value: akash}]"],
            ),
            _shown_by("provider-services query provider get ADDRESS"),
        ),
    ),
    Missing.NODES: (
        "no file describes the provider's nodes",
        (
            _add(
                "nodes:",
                "  - name: gpu-1",
                "    allocatable: {cpu: 64, memory: 512Gi, ephemeral-storage: 2Ti}",
                "    gpus: [{model: a100, ram: 80Gi, count: 4}]",
            ),
            _shown_by("kubectl describe nodes"),
        ),
    ),
    Missing.POOLS: (
        "no file gives the provider's persistent storage pools",
        (
            _add_to_cluster("storage: {beta3: {allocatable: 10Ti}}"),
            _shown_by("curl -sk https://provider.DOMAIN:8443/status"),
        ),
    ),
    Missing.LEASED_IPS: (
        "no file says how many leased IPs are free",
        (
            _add_to_cluster("leased_ips: {total: 4, in_use: 1}"),
            _shown_by(
                "grpcurl -insecure provider.DOMAIN:8444 akash.provider.v1.ProviderRPC.GetStatus"
            ),
        ),
    ),
    Missing.CARDS: (
        "the model, memory or interface of the GPUs is not known",
        (
            Note(
                "give the node its `labels`, or its cards (`[]` for none):",
                ["gpus: [{model: a100, ram: 80Gi, interface: sxm, count: 4}]"],
            ),
            _shown_by("kubectl get nodes --show-labels"),
        ),
    ),
    Missing.GPU_COUNT: (
        "the real provider varies in which GPU resource it counts",
        (Note("keep one GPU resource on the node: one that is 0 counts too"),),
    ),
    Missing.INTERCONNECT: (
        "the interconnect fabric is not known",
        (
            Note(
                "add to the node (`{}` for none):",
                ["interconnect: {fabric: infiniband, hca_prefixes: [mlx5]}"],
            ),
            Note(
                "on the host, this shows the fabric:",
                ["cat /sys/class/infiniband/*/ports/1/link_layer"],
            ),
        ),
    ),
    Missing.AKT_USD: (
        "the price in uakt depends on the dollar price of AKT",
        (Note("pass it, as in `--akt-usd 2.5`, or set `pricing.akt_usd`"),),
    ),
    Missing.SCRIPT_OUTPUT: (
        "`bidpricescript` holds a script that is not known, and akash-sim runs no scripts",
        (Note("if it prices as the stock script does, add:", ["pricing: {strategy: stock}"]),),
    ),
    Missing.WHITELIST: (
        "the provider bids only for the tenants listed at `whitelist_url`",
        (Note("to decide for a tenant who is listed, leave that key out of the file"),),
    ),
}


def missing_fact(fact: Missing, case: Case, where: str = "") -> Finding:
    message, remedy = _missing_audits(case) if fact is Missing.AUDITS else _FACTS[fact]
    return Finding(Code.MISSING_FACT, message + where, severity=Severity.NOTE, help=remedy)


def _missing_audits(case: Case) -> tuple[str, tuple[Note, ...]]:
    signed_by = case.order.signed_by
    auditor = (*signed_by.all_of, *signed_by.any_of)[0]
    text = "add what each has signed to the provider file, or `audits: {}` for none:"
    return "no file says what auditors have signed", (
        Note(text, ["audits:", f"  {auditor}: {{host: akash}}"]),
        _shown_by("provider-services query audit get ADDRESS"),
    )


def nodes_in_doubt(reason: NodesInDoubt, case: Case) -> Finding:
    names = ticked((node.name for node in reason.nodes), most=3)
    rules = case.provider.rules
    if reason.fact is Missing.CARDS and not rules.inventory_operator:
        return Finding(
            Code.OUTCOME_VARIES,
            f"the real provider varies: labels name more than one GPU model on {names}",
            reason.nodes[0].span,
            severity=Severity.NOTE,
            notes=[f"Provider {rules.version} takes one of them at random at each inventory poll."],
            help=["keep one model label on each node"],
        )
    return missing_fact(reason.fact, case, f" for {names}")


def node_order_varies(case: Case) -> Finding:
    return Finding(
        Code.OUTCOME_VARIES,
        f"the real provider varies: {case.provider.rules.version} tries its nodes in random order",
        severity=Severity.NOTE,
        notes=["With several services, or a choice of GPU models, the order can decide the bid."],
        help=["a later provider tries them in the order of their names"],
    )
