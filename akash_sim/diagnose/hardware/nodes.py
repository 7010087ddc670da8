"""What looks wrong in the nodes as they were described, whatever the order."""

import re
from collections.abc import Iterable, Iterator

from akash_sim.inputs.labels import gpu_labels
from akash_sim.model.cluster import Node
from akash_sim.model.finding import Code, Finding, Note, Severity, warning
from akash_sim.model.gpu import label_with_ram_token, model_in
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.provider import Provider
from akash_sim.model.wording import counted, listed

RESTART = "kubectl -n akash-services rollout restart deployment/operator-inventory"
RESTART_ADVICE = Note("restart the inventory operator:", [RESTART])

_MOST_NODES = 5  # of each kind of finding; a cluster that has more has one cause for them all

_SPELT_LIKE_A_MODEL = re.compile(r"[a-z][a-z0-9]*")
_SET_BY_HAND = Finding(
    Code.LABELS_SET_BY_HAND,
    "GPU labels without a count were set by hand",
    severity=Severity.NOTE,
    notes=[
        "They are taken as a description of the hardware. On a real node the inventory "
        "operator replaces them with what it finds."
    ],
)


def at_most_a_few(findings: list[Finding]) -> list[Finding]:
    kept = []
    for code in dict.fromkeys(finding.code for finding in findings):
        alike = [finding for finding in findings if finding.code is code]
        kept += alike[:_MOST_NODES]
        if more := len(alike[_MOST_NODES:]):
            message = f"the same holds of {counted(more, 'more node')}"
            kept.append(Finding(code, message, severity=alike[-1].severity))
    return kept


def about_figures(provider: Provider, already: Iterable[Finding]) -> Iterator[Finding]:
    """Warn of each overdrawn node, unless a figure below zero in its file is `already` named."""
    spans = (finding.span for finding in already if finding.code is Code.FIGURE_BELOW_ZERO)
    named = {span.source for span in spans if span}
    for node in provider.cluster.known_nodes:
        overdrawn = {
            resource.value: supply.span or node.span
            for resource, supply in node.supplies.items()
            if supply.is_overdrawn or (supply.allocatable or 0) < 0
        }
        span = next(iter(overdrawn.values()), None)
        if overdrawn and not (span and span.source in named):
            what = listed(overdrawn)
            message = f"this node has more {what} in use than there is, so none is free"
            remedy = "if you wrote this, a bare CPU figure is cores, and a bare size is bytes"
            yield warning(Code.NODE_OVERDRAWN, message, span, remedy)


def about_gpus(provider: Provider, table: GpuTable) -> Iterator[Finding]:
    """Yield what is odd about the names, counts and labels of the nodes' GPUs."""
    nodes = provider.cluster.known_nodes
    for node in nodes:
        yield from _oddly_named(node, table)

    message = "this node has several GPU resources, and the provider counts one of them at random"
    for node in nodes:
        if node.gpu_count_varies:
            yield warning(Code.GPU_COUNT_AMBIGUOUS, message, node.span)

    labels = (label for node in nodes for label in gpu_labels(node.labels))
    if provider.rules.inventory_operator and any(label.count is None for label in labels):
        yield _SET_BY_HAND


def _oddly_named(node: Node, table: GpuTable) -> Iterator[Finding]:
    # A card is real even if the table lacks it, but no provider spells one as nvidia-smi does.
    for model in dict.fromkeys(card.model for card in node.cards):
        if model not in table.models and not _SPELT_LIKE_A_MODEL.fullmatch(model):
            meant = table.respelt(model)
            message = f"no provider calls a card `{model}`"
            remedy = f"did you mean `{meant}`?" if meant else "write it as in `rtx4090`"
            yield warning(Code.GPU_MODEL_MISSPELT, message, node.span, remedy)


def label_warnings(provider: Provider, models: set[str | None] | None = None) -> Iterator[Finding]:
    """Warn of node labels that lack the `ram` token: those of the given GPU models, or of all."""
    labelled = [
        (node.name, label)
        for node in provider.cluster.known_nodes
        for label in node.labels
        if label_with_ram_token(label.key) and (models is None or model_in(label.key) in models)
    ]
    if not labelled:
        return

    first = labelled[0][1]
    nodes = len({name for name, _ in labelled})
    mended = list(dict.fromkeys(label_with_ram_token(label.key) or "" for _, label in labelled))
    others = f", on {counted(nodes, 'node')}" if nodes > 1 else ""
    which = "this label" if len(mended) == 1 else "these labels"
    ignored = f"Provider {provider.rules.version} reads a label only up to the model."
    yield warning(
        Code.GPU_LABEL_MISSING_RAM_TOKEN,
        f"this node label lacks the `ram` token{others}",
        first.span and first.span.narrowed_to(first.key.rpartition(".")[2]),
        notes=[None if provider.rules.inventory_operator else ignored],
        remedy=Note(f"write {which} instead:", mended),
    )
