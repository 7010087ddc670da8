"""The complete list of attributes for the hardware that the inputs show."""

from typing import Unpack

from attrs import evolve

from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.hardware.spelling import advertising, as_the_audit_wants, claimed_keys
from akash_sim.diagnose.running.cluster import about_the_cluster
from akash_sim.loading.inputs import load_provider
from akash_sim.loading.options import File, Options, ProviderOptions
from akash_sim.model.attributes import (
    RAM_CLASS,
    STORAGE_CAPABILITY,
    Attribute,
    Attributes,
    slot_for_class,
    value_of,
)
from akash_sim.model.finding import Code, Finding, Report, as_warnings, usage, warning
from akash_sim.model.gpu import keys_of
from akash_sim.model.missing import Missing
from akash_sim.model.order import PERSISTENT_CLASSES
from akash_sim.model.wording import listed
from akash_sim.records import frozen


@frozen(kw_only=True)
class AttributesReport(Report):
    """What `attributes` answers: the list for the hardware, and doubts about it."""

    attributes: Attributes
    findings: tuple[Finding, ...]


def attributes(*files: File, **options: Unpack[ProviderOptions]) -> AttributesReport:
    """Return the attributes that the hardware in `files` should advertise. Raises `InputError`."""
    loaded = load_provider(files, Options(**options))
    provider, hardware = loaded.merged.provider, loaded.merged.hardware
    has_nodes = not isinstance(provider.cluster.nodes, Missing)
    if not (has_nodes or provider.hosts or provider.cluster.totals):
        remedy = "give the gRPC status, `kubectl describe nodes` or `lspci -nn`, or pass `--kube`"
        raise loaded.missing_input(usage("no input shows any hardware", remedy))

    about_inputs = [*loaded.findings, *loaded.merged.findings]
    findings = [*_doubts_about(hardware), *about_the_cluster(hardware, about_inputs)]
    return AttributesReport(attributes=_attributes_for(hardware), findings=as_warnings(findings))


def _attributes_for(hardware: Hardware) -> Attributes:
    """Return the complete list. What the provider says of other things than hardware is kept."""
    claimed = claimed_keys(hardware)
    others = [
        evolve(attribute, value=attribute.meant or attribute.value)
        for attribute in hardware.provider.known_attributes
        if not attribute.key.startswith((STORAGE_CAPABILITY, "akash.network", "capabilities/gpu/"))
        and attribute not in claimed
    ]
    # The auditor wants `ram` in slot 2, after the first persistent class.
    slots = {2: RAM_CLASS, **dict(zip((1, 3, 4, 5), _persistent_classes(hardware), strict=False))}
    storage = [
        Attribute(f"{STORAGE_CAPABILITY}/{slot}/{attribute.key}", attribute.value)
        for slot, name in sorted(slots.items())
        for attribute in slot_for_class(name)
    ]
    keys = dict.fromkeys(key for card in hardware.cards_for_sale for key in keys_of(card))
    # Where some cards are not known, keys for them may be right, and are only respelt.
    if isinstance(hardware.cards, Missing):
        keys |= dict.fromkeys(claimed.values())
    for_the_audit = (
        attribute for attribute in map(as_the_audit_wants, keys) if attribute in claimed
    )
    gpus = dict.fromkeys([*map(advertising, keys), *for_the_audit])
    return (*(others or [Attribute("host", "akash")]), *storage, *gpus)


def _persistent_classes(hardware: Hardware) -> list[str]:
    cluster = hardware.provider.cluster
    if not isinstance(cluster.pools, Missing) or cluster.classes.are_all:
        return hardware.classes_for_sale
    mounted = {name for node in cluster.included_nodes for name in node.storage_classes or ()}
    claimed = {value_of(slot, "class") for slot in hardware.provider.advertised_storage}
    shown = {*mounted, *claimed, *hardware.classes_for_sale}
    possible = (name for name in PERSISTENT_CLASSES if name in shown)
    return [name for name in possible if not cluster.classes.why_no_pool(name)]


def _doubts_about(hardware: Hardware) -> list[Finding]:
    """Return reasons why the list may be incomplete, or not what the operator wants."""
    provider, cards = hardware.provider, hardware.cards_for_sale
    messages = [
        f"the memory or interface of the {card.model} is not known, so some keys are left out"
        for card in cards
        if not (card.ram and card.interface)
    ]
    nodes = provider.cluster.known_nodes
    unknown = [node.name for node in nodes if node.card_readings is Missing.CARDS]
    if unknown and not hardware.host_cards:
        messages.append(f"no input gives the model of the GPUs on {listed(unknown, most=3)}")
    seen = [card for host in provider.hosts for card in host.cards]
    if seen and not hardware.cards_seen and not any(card.pci_id for card in seen):
        how = "are known only by nvidia-smi's name" if cards else "have a name that the table lacks"
        messages.append(f"these cards {how}; only a PCI id is sure")
    remedy = "give the gRPC status, or the output of `lspci -nn`"
    findings = [warning(Code.MISSING_FACT, message, remedy=remedy) for message in messages]
    for model in dict.fromkeys(card.model for card in cards):
        if hardware.is_switched_off(model):
            message = f"the provider has switched the {model} off, and this list advertises it"
            findings.append(warning(Code.GPU_UNSOLD, message))
    kept = _persistent_classes(hardware)
    for name, attribute in hardware.claimed_classes.items():
        if name in PERSISTENT_CLASSES and name not in kept:
            message = f"`{name}` is left out, as the cluster cannot sell it now; `check` says why"
            findings.append(warning(Code.NO_STORAGE_POOL, message, attribute.span))
    return findings
