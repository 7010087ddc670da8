"""Findings for a gate that the inputs cannot settle, each with the way to settle it."""

from string import Template

from attrs import evolve

from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.running.commands import chain_query
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.missing import Missing
from akash_sim.model.order import ADDRESS_PREFIX, CONSOLE_AUDITOR
from akash_sim.model.reasons import NodesInDoubt
from akash_sim.model.wording import ticked

_GRPC_STATUS = "grpcurl -insecure $host:8444 akash.provider.v1.ProviderRPC.GetStatus"
_STATUS = "curl -sk https://$host:8443/status"


def _saved(*commands: str) -> Note:
    which = "this" if len(commands) == 1 else "one of these"
    return Note(f"save the output of {which}, and give that file too:", commands)


def _written(where: str, *lines: str) -> Note:
    return Note(f"or write it {where}:", lines)


# What is not known, and then the ways to supply it.
_Advice = tuple[str, *tuple[Note, ...]]

_FACTS: dict[Missing, _Advice] = {
    Missing.ATTRIBUTES: (
        "the provider's attributes on the chain are not known",
        _saved(chain_query("provider get $owner")),
        Note("or give Helm values with a valid `attributes` list, or pass `--live`"),
    ),
    Missing.NODES: (
        "no input describes the provider's nodes",
        _saved(_GRPC_STATUS, "kubectl describe nodes"),
        Note("or pass `--kube` or `--live`, or list `nodes` in the provider file"),
    ),
    Missing.POOLS: (
        "no input gives the size of the provider's persistent storage pools",
        _saved(_STATUS),
        _written("in the provider file's `cluster`", "storage: {beta3: {allocatable: 10Ti}}"),
    ),
    Missing.LEASED_IPS: (
        "no input says how many leased IPs are free",
        _saved(_GRPC_STATUS),
        _written("in the provider file's `cluster`", "leased_ips: {total: 4, in_use: 1}"),
    ),
    Missing.CARDS: (
        "the model, memory or interface of the GPUs is not known",
        _saved(_GRPC_STATUS, "kubectl get nodes --show-labels"),
        _written(
            "under the node's name in `nodes`",
            "gpus: [{model: a100, ram: 80Gi, interface: sxm, count: 4}]",
        ),
    ),
    Missing.PRICING: (
        "only the provider's own Helm values hold its prices",
        Note(
            "its operator can give them, or the output of:",
            ["helm -n akash-services get values akash-provider"],
        ),
    ),
    Missing.RECLAMATION: (
        "no input says what reclamation window the provider offers",
        _saved(_STATUS),
    ),
    Missing.GPU_COUNT: (
        "the real provider varies in which GPU resource it counts",
        Note("keep one GPU resource on the node: one that is 0 counts too"),
    ),
    Missing.INTERCONNECT: (
        "the interconnect fabric is not known",
        _saved(_GRPC_STATUS),
        _written("in the node (`{}` for none)", "interconnect: {fabric: infiniband}"),
    ),
    Missing.AKT_USD: (
        "the price in uakt depends on the dollar price of AKT",
        Note("pass it, as in `--akt-usd 2.5`, or set `pricing.akt_usd`"),
    ),
    Missing.SCRIPT_OUTPUT: (
        "the provider has a price script of its own, and none runs unless you ask",
        Note(
            "if you trust it, pass `--price-script PATH`, or `--run-embedded-script` "
            "if the values that you gave hold it"
        ),
        Note("if it prices as the stock script does, add:", ["pricing: {strategy: stock}"]),
    ),
    Missing.WHITELIST: (
        "the provider bids only for the tenants listed at `whitelist_url`",
        Note("to decide for a tenant who is listed, leave that key out of the file"),
    ),
}


# What a tenant can do in place of those: all of it is public.
_PUBLIC_STATUS = Note("pass `--live`, or save the output of this and give it too:", [_GRPC_STATUS])
_FOR_A_TENANT = {
    Missing.ATTRIBUTES: Note(
        "pass `--live`, or save the output of this and give it too:",
        [chain_query("provider get $owner")],
    ),
    Missing.AUDITS: _saved(chain_query("audit get $owner")),
    Missing.PRICING: Note(
        "its past bids show them: pass `--live`, or give a list of bids or a market snapshot"
    ),
    Missing.AKT_USD: Note("pass it, as in `--akt-usd 2.5`"),
}


def missing_fact(fact: Missing, case: Case, where: str = "") -> Finding:
    provider = case.provider
    message, *ways = _missing_audits(case) if fact is Missing.AUDITS else _FACTS[fact]
    if provider.is_from_public_records:
        ways = [_FOR_A_TENANT.get(fact, _PUBLIC_STATUS)]
        message = "the provider's prices are not public" if fact is Missing.PRICING else message
    if fact is Missing.NODES and provider.cluster.known_nodes:
        message = "the order fits none of the nodes that are given, but those are not all"

    def filled_in(command: str) -> str:
        owner, host = provider.owner or "ADDRESS", provider.hostname or "provider.DOMAIN"
        return Template(command).safe_substitute(owner=owner, host=host)

    remedies = [evolve(way, literals=map(filled_in, way.literals)) for way in ways]
    return Finding(Code.MISSING_FACT, message + where, severity=Severity.NOTE, help=remedies)


def _missing_audits(case: Case) -> _Advice:
    signed_by = case.order.signed_by
    named = (*signed_by.all_of, *signed_by.any_of)
    auditor = next((name for name in named if name.startswith(ADDRESS_PREFIX)), CONSOLE_AUDITOR)
    is_partial = case.provider.audits is not Missing.AUDITS
    example = "audits:", f"  {auditor}: {{host: akash}}"
    return (
        f"no input says {'all that' if is_partial else 'what'} auditors have signed",
        _saved(chain_query("audit get $owner")),
        _written("in the provider file (`{}` for none)", *example),
    )


def nodes_in_doubt(reason: NodesInDoubt, case: Case) -> Finding:
    names = ticked((node.name for node in reason.nodes), most=3)
    rules = case.provider.rules
    has_labels = reason.nodes[0].card_readings is not Missing.CARDS
    if reason.fact is Missing.CARDS and has_labels and not rules.inventory_operator:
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
