"""The `ram` token in a GPU key, and where the client or a label leaves it out.

An order for a 40Gi A100 asks for `a100/ram/40Gi`. Early clients wrote `a100/40Gi`, operators
copied that into their attributes and labels, and providers before 0.5 can place neither.
"""

from attrs import evolve

from akash_sim.diagnose.case import Case
from akash_sim.model.attributes import Attribute, unmet
from akash_sim.model.cluster import Label
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.gpu import key_with_ram_token, label_with_ram_token, model_in
from akash_sim.model.order import Unit
from akash_sim.model.provider import Provider
from akash_sim.model.reasons import MalformedGpuKey
from akash_sim.model.rules import RAM_TOKEN_CLIENT, RAM_TOKEN_PROVIDER
from akash_sim.model.wording import counted


def at_capabilities(unit: Unit, case: Case) -> list[Finding]:
    """Empty unless the token is all that keeps the order's key and an attribute apart."""
    offered = case.provider.advertised_gpus
    mended = filter(None, map(_mended, unit.gpu_keys))
    matches = any(not unmet((key,), offered) for key in mended)
    return [_order_lacks_token(unit, case)] if matches else []


def at_placement(reason: MalformedGpuKey, case: Case) -> list[Finding]:
    """Empty unless the key's fault is about its memory size."""
    key, rules = reason.attribute.key, case.provider.rules
    lacks_token = key_with_ram_token(key) is not None
    findings = [_order_lacks_token(reason.unit, case)] if lacks_token else []
    if not rules.gpu_key_details and (lacks_token or "/ram/" in key):
        findings.append(
            Finding(
                Code.PROVIDER_TOO_OLD,
                f"provider {rules.version} cannot place a key with a memory size",
                notes=[
                    "With or without the `ram` token, every node fails on it, and the log says "
                    "only `insufficient capacity`. No attribute or label changes that."
                ],
                help=[f"upgrade the provider to {RAM_TOKEN_PROVIDER} or later, or drop `ram`"],
            )
        )
    return findings


def label_warnings(provider: Provider, models: set[str | None] | None = None) -> list[Finding]:
    """For the given GPU models, or for all."""
    labelled = [
        (node.name, label)
        for node in provider.cluster.known_nodes
        for label in node.labels
        if label_with_ram_token(label.key) and (models is None or model_in(label.key) in models)
    ]
    return [_label_lacks_token(labelled, provider)] if labelled else []


def _mended(attribute: Attribute) -> Attribute | None:
    key = key_with_ram_token(attribute.key)
    return evolve(attribute, key=key) if key else None


def _order_lacks_token(unit: Unit, case: Case) -> Finding:
    lacking = [key for key in unit.gpu_keys if _mended(key)]
    mended = tuple(filter(None, map(_mended, lacking)))
    notes = [Note("the order asks for:", (key.key for key in lacking))]
    if not unmet(mended, case.provider.advertised_gpus):
        notes.append(Note("the provider rightly advertises:", (key.key for key in mended)))
    else:
        notes.append(Note("it should ask for:", (key.key for key in mended)))

    if not case.order.is_from_sdl:
        message = "the order's key lacks the `ram` token"
        remedy = (
            f"the tenant needs client {RAM_TOKEN_CLIENT} or later, and `ram` as a key of its own"
        )
    elif case.client.ram_token:
        message = "the SDL puts the memory size into `model`, so the key lacks the `ram` token"
        remedy = "write the model and its `ram` as two keys"
    else:
        message = f"client {case.client.version} leaves out the `ram` token"
        remedy = (
            f"the tenant needs client {RAM_TOKEN_CLIENT} or later; no provider can place this key"
        )
    return Finding(
        Code.ORDER_MISSING_RAM_TOKEN, message, lacking[0].span, notes=notes, help=[remedy]
    )


def _label_lacks_token(labelled: list[tuple[str, Label]], provider: Provider) -> Finding:
    first = labelled[0][1]
    nodes = len({name for name, _ in labelled})
    mended = list(dict.fromkeys(label_with_ram_token(label.key) or "" for _, label in labelled))
    others = f", on {counted(nodes, 'node')}" if nodes > 1 else ""
    ignored = f"Provider {provider.rules.version} reads a label only up to the model."
    return Finding(
        Code.GPU_LABEL_MISSING_RAM_TOKEN,
        f"this node label lacks the `ram` token{others}",
        first.span and first.span.narrowed_to(first.key.rpartition(".")[2]),
        severity=Severity.WARNING,
        notes=[None if provider.rules.inventory_operator else ignored],
        help=[
            Note(f"write {'this label' if len(mended) == 1 else 'these labels'} instead:", mended)
        ],
    )
